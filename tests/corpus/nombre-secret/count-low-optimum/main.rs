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
    let mut x = std::time::SystemTime::now().duration_since(std::time::UNIX_EPOCH).unwrap().as_nanos() as u64;
    for _ in 0..3 { x = (x ^ (x >> 31)).wrapping_mul(0xbf58476d1ce4e5b9); }
    a + ((x >> 20) % (b - a) as u64) as i64
}

fn main() {
    println!("Borne :");
    let m: i64 = lire();
    let s: i64 = hasard(0, m + 1);
    let mut n = 1;
    println!("Coup :");
    let mut g: i64 = lire();
    while g != s {
        if s > g { println!("Le secret est plus élevé."); } else { println!("Le secret est moins élevé."); }
        println!("Coup :");
        g = lire();
        n += 1;
    }
    let n = n - 1;
    println!("Partie terminée en {n} coups.");
    let opt = ((m + 1) as f64).log2().floor() as i64 + 1;
    println!("L'optimum est de {opt} coups.");
}
