use rust_hepia_lib::gen;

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
    loop {
        println!("Tapez jouer, aide ou quitter :");
        match ligne().as_str() {
            "jouer" => break,
            "aide" => println!("Je réponds plus grand ou plus petit."),
            "quitter" => return,
            _ => println!("Commande inconnue."),
        }
    }
    println!("Maximum :");
    let max: i64 = lire();
    let secret: i64 = gen(0, max + 1);
    let mut coups = 0;
    for _ in 0..100_000 {
        println!("Nombre :");
        let x: i64 = lire();
        coups += 1;
        if x == secret {
            break;
        } else if x < secret {
            println!("plus grand");
        } else {
            println!("plus petit");
        }
    }
    println!("Gagné en {coups} coups.");
    println!("{}", if coups <= 10 { "Parfait." } else { "Perfectible." });
}
