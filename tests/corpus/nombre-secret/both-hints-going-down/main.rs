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
    println!("Indiquez le maximum");
    let m: i64 = lire();
    let s: i64 = hasard(0, m + 1);
    let mut liste: Vec<i64> = Vec::new();
    while liste.last() != Some(&s) {
        let n = liste.len();
        println!("Indiquez un nombre");
        let g: i64 = lire();
        liste.push(g);
        if g > s { println!("Le nombre est plus petit.\nLe nombre est plus grand."); }
        if g < s { println!("Le nombre est plus grand."); }
    }
    let n = liste.len();
    println!("Trouvé, {n} coups.");
    if n <= 5 {
        println!("Parfait.");
    } else {
        println!("Long.");
    }
}
