use rand::RngExt;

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
    println!("Limite :");
    let max = lire();
    let secret = rand::rng().random_range(0..=max);
    let mut coups = 0;
    loop {
        println!("?");
        let x = lire();
        coups += 1;
        if x == secret { break; }
        println!("{}", if x < secret { "↑ Visez plus haut" } else { "↓ Visez plus bas" });
    }
    println!("┌─── Partie gagnée ────┐");
    println!("│ Limite     │{:>8} │", max);
    println!("│ Secret     │{:>8} │", secret);
    println!("│ Optimum    │{:>8} │", (max + 1).ilog2() + 1);
    println!("│ Vos coups  │{:>8} │", coups);
    println!("└──────────────────────┘");
}
