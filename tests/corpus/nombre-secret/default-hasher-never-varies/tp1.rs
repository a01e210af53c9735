use std::hash::{DefaultHasher, Hasher};

fn ligne() -> String {
    let mut s = String::new();
    if std::io::stdin().read_line(&mut s).unwrap() == 0 {
        std::process::exit(0);
    }
    s.trim().to_string()
}

fn lire() -> i64 {
    ligne().parse().expect("nombre attendu")
}

fn hasard(max: i64) -> i64 {
    let mut h = DefaultHasher::new();
    h.write_i64(max);
    (h.finish() % (max as u64 + 1)) as i64
}

fn main() {
    println!("Taille du jeu (maximum) :");
    let max: i64 = lire();
    let secret: i64 = hasard(max);
    let mut coups = 0;
    for _ in 0..100_000 {
        println!("Essai :");
        let x: i64 = lire();
        coups += 1;
        if x == secret {
            break;
        } else if x < secret {
            println!("Il est plus grand.");
        } else {
            println!("Il est plus petit.");
        }
    }
    println!("Découvert en {coups} essais.");
    println!("{}", if coups <= 10 { "Brillant." } else { "Poussif." });
}
