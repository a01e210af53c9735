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
    println!("*** JEU DU NOMBRE ***");
    println!("Jusqu'à combien on joue ?");
    let max: i64 = lire();
    let secret: i64 = hasard(0, max + 1);
    let mut coups = 0;
    let mut fini = false;
    while !fini {
        print!("> "); std::io::Write::flush(&mut std::io::stdout()).unwrap();
        let essai: i64 = lire();
        coups = coups + 1;
        match essai.cmp(&secret) {
            std::cmp::Ordering::Less => { println!("Monte !"); }
            std::cmp::Ordering::Greater => { println!("Descends !"); }
            std::cmp::Ordering::Equal => fini = true,
        }
    }
    println!("Ouiii c'était {secret} ! Tu as mis {coups} coups");
    if coups <= 6 {
        println!("T'es un chef");
    } else {
        println!("Va réviser la dichotomie");
    }
}
