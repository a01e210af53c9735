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
    println!("Plafond :");
    let m: i64 = lire();
    let s: i64 = hasard(0, m + 1);
    let mut n = 0;
    let mut fini = false;
    while !fini {
        println!("Essai :");
        let g: i64 = lire();
        n = n + 1;
        match g.cmp(&s) {
            std::cmp::Ordering::Less => { println!("Ta proposition est trop haute."); }
            std::cmp::Ordering::Greater => { println!("Ta proposition est trop basse."); }
            std::cmp::Ordering::Equal => fini = true,
        }
    }
    println!("Super, {n} essais.");
    if n <= 5 {
        println!("Efficace.");
    } else {
        println!("Pas terrible.");
    }
}
