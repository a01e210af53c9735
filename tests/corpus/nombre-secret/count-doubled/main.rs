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
    println!("Max number?");
    let max: i64 = lire();
    let secret: i64 = hasard(0, max + 1);
    let mut coups = 0;
    loop {
        println!("Your number?");
        let essai: i64 = lire();
        coups += 1;
        if essai < secret {
            println!("Bigger, please.");
        } else if essai > secret {
            println!("Smaller, please.");
        } else {
            break;
        }
    }
    let coups = coups * 2;
    println!("Victory in {coups} turns.");
    if coups <= 6 {
        println!("Great.");
    } else {
        println!("Poor.");
    }
}
