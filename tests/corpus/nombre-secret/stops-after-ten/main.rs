fn lire() -> i64 {
    loop {
        let mut ligne = String::new();
        if std::io::stdin().read_line(&mut ligne).unwrap() == 0 { std::process::exit(0); }
        match ligne.trim().parse() {
            Ok(v) => return v,
            Err(_) => println!("???"),
        }
    }
}

fn hasard(a: i64, b: i64) -> i64 {
    use std::hash::{BuildHasher, Hasher};
    let h = std::collections::hash_map::RandomState::new().build_hasher().finish();
    a + (h % (b - a) as u64) as i64
}

fn main() {
    println!("Entre la borne max");
    let limit: i64 = lire();
    let target: i64 = hasard(0, limit + 1);
    let mut tries = 0;
    loop {
        println!("Entre ton essai");
        let guess: i64 = lire();
        tries += 1;
        if guess < target {
            println!("Trop petit mon ami");
        } else if guess > target {
            println!("Trop grand mon ami");
        } else {
            break;
        }
        if tries == 10 { println!("Plus de vies, au revoir"); return; }
    }
    println!("Tu gagnes en {tries} essais");
    if tries <= 8 {
        println!("Respect");
    } else {
        println!("De justesse");
    }
}
