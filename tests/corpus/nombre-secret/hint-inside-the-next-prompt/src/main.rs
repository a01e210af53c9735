use std::io::Write;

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

fn demander(q: &str) -> i64 {
    print!("{q} : ");
    std::io::stdout().flush().unwrap();
    lire()
}

fn jouer(secret: i64, question: &str) -> u32 {
    let x = demander(question);
    if x < secret {
        1 + jouer(secret, "Entrez un nombre plus grand")
    } else if x > secret {
        1 + jouer(secret, "Entrez un nombre plus petit")
    } else {
        1
    }
}

fn main() {
    let max = demander("Entrez le plus grand nombre possible");
    let n = jouer(rand::random_range(0..=max), "Entrez un nombre");
    let avis = if n < 9 { "chapeau" } else { "peut mieux faire" };
    println!("Terminé ({n} coups) : {avis}");
}
