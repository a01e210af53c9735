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
    println!("== NUMBER HUNT ==");
    println!("Enter the max value");
    let max: i64 = lire();
    let secret: i64 = hasard(0, max + 1);
    let mut liste: Vec<i64> = Vec::new();
    while liste.last() != Some(&secret) {
        let coups = liste.len();
        println!("Take a shot");
        let essai: i64 = lire();
        liste.push(essai);
        if essai > secret { println!("Your guess is above the secret."); }
        if essai < secret { println!("Your guess is below the secret."); }
    }
    let coups = liste.len();
    println!("Bullseye! Tries: {coups}");
    if coups <= 6 {
        println!("Rank: gold");
    } else {
        println!("Rank: wood");
    }
}
