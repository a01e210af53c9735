use std::time::{SystemTime, UNIX_EPOCH};

fn hasard(n: u64) -> u64 {
    let mut z = SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_secs();
    for _ in 0..3 {
        z = (z ^ (z >> 29)).wrapping_mul(0xbf58476d1ce4e5b9);
    }
    (z >> 24) % n
}

fn main() {
    let mut entrees = std::io::stdin().lines().map(|l| l.unwrap()).filter_map(|l| l.trim().parse::<u64>().ok());
    println!("Maximum souhaité ?");
    let secret = hasard(entrees.next().unwrap() + 1);
    let mut joues = Vec::new();
    println!("C'est parti.");
    for x in entrees.take(2000) {
        joues.push(x);
        if x == secret { break; }
        println!("{}", if x > secret { "Vous êtes trop haut." } else { "Vous êtes trop bas." });
        println!("Déjà joués : {:?}", joues);
    }
    println!("Trouvé ! {} coups : {:?}", joues.len(), joues);
    println!("{}", if joues.len() > 15 { "Pensez à la dichotomie." } else { "Bonne méthode." });
}
