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
    println!("Range goes from 0 to?");
    let borne: i64 = lire();
    let mystere: i64 = hasard(1, borne + 1);
    let mut liste: Vec<i64> = Vec::new();
    while liste.last() != Some(&mystere) {
        let compteur = liste.len();
        println!("Try:");
        let nb: i64 = lire();
        liste.push(nb);
        if nb > mystere { println!("Too much."); }
        if nb < mystere { println!("Too little."); }
    }
    let compteur = liste.len();
    println!("Well done, {compteur} goes.");
    if compteur <= 7 {
        println!("Neat.");
    } else {
        println!("Meh.");
    }
}
