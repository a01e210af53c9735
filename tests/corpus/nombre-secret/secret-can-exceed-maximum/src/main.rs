use rand::Rng;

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

fn main() {
    println!("Jusqu'où ?");
    let max: i64 = lire();
    let secret: i64 = rand::rng().random_range(0..=max + 1);
    let mut coups = 0;
    for _ in 0..100_000 {
        println!("Je t'écoute :");
        let x: i64 = lire();
        coups += 1;
        if x == secret {
            break;
        } else if x < secret {
            println!("C'est plus.");
        } else {
            println!("C'est moins.");
        }
    }
    println!("Bien vu, {coups} coups.");
    println!("{}", if coups <= 10 { "Top." } else { "Moyen." });
}
