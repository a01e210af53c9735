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
    println!("I am thinking of a number. Can you read my mind?");
    println!("How big can it be?");
    let max: i64 = lire();
    let secret: i64 = hasard(0, max + 1);
    let mut coups = 1;
    println!("What is my number?");
    let mut essai: i64 = lire();
    while essai != secret {
        if secret > essai { println!("Nope, mine is bigger than {essai}."); } else { println!("Nope, mine is smaller than {essai}."); }
        println!("What is my number?");
        essai = lire();
        coups += 1;
    }
    println!("Yes! {secret} is my number. That took you {coups} attempts.");
    if coups <= 6 {
        println!("Are you a wizard?");
    } else {
        println!("My cat is faster.");
    }
}
