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
    println!("Entrez la borne");
    let borne: i64 = lire();
    let mystere: i64 = hasard(0, borne + 1);
    let mut compteur = 1;
    println!("A vous");
    let mut nb: i64 = lire();
    while nb != mystere {
        if mystere > nb { println!("Bien tenté, mais c'est plus."); } else { println!("Bien tenté, mais c'est moins."); }
        println!("A vous");
        nb = lire();
        compteur += 1;
    }
    println!("Félicitation !\nCoups joués ..... {compteur}");
    if compteur <= 7 {
        println!("Note : 6/6");
    } else {
        println!("Note : 3/6, dommage");
    }
}
