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

fn partie() {
    println!("Quel est le maximum ?");
    let maxi: i64 = lire();
    let alea: i64 = hasard(0, maxi + 1);
    let mut liste: Vec<i64> = Vec::new();
    while liste.last() != Some(&alea) {
        let cpt = liste.len();
        println!("Quel est le nombre ?");
        let x: i64 = lire();
        liste.push(x);
        if x > alea { println!("Vous êtes au-dessus du nombre secret."); }
        if x < alea { println!("Vous êtes en dessous du nombre secret."); }
    }
    let cpt = liste.len();
    println!("Vous avez réussi au coup numéro {cpt}.");
    if cpt <= 9 {
        println!("Joli parcours.");
    } else {
        println!("Parcours du combattant.");
    }
}

fn main() {
    loop {
        partie();
        println!("Voulez-vous refaire une partie ?");
        let mut r = String::new();
        std::io::stdin().read_line(&mut r).unwrap();
        if !r.trim().to_lowercase().starts_with(['o', 'y', '1']) { break; }
    }
}
