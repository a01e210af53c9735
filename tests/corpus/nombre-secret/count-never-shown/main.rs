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
    println!("Top of the range:");
    let limit: i64 = lire();
    let target: i64 = hasard(0, limit + 1);
    let mut tries = 0;
    let mut fini = false;
    while !fini {
        println!("Have a go:");
        let guess: i64 = lire();
        tries = tries + 1;
        match guess.cmp(&target) {
            std::cmp::Ordering::Less => { println!("That's too low, sorry."); }
            std::cmp::Ordering::Greater => { println!("That's too high, sorry."); }
            std::cmp::Ordering::Equal => fini = true,
        }
    }
    println!("You found it!");
    if tries <= 8 {
        println!("Fast work.");
    } else {
        println!("Slow work.");
    }
}
