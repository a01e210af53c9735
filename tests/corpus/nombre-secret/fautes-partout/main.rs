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
    println!("Bienvenu dans mon jeux");
    println!("Entré le nombre maximun");
    let limit: i64 = lire();
    let target: i64 = hasard(0, limit + 1);
    let mut liste: Vec<i64> = Vec::new();
    while liste.last() != Some(&target) {
        let tries = liste.len();
        println!("Entré un nombre");
        let guess: i64 = lire();
        liste.push(guess);
        if guess > target { println!("Le nombre secret est plus petit"); }
        if guess < target { println!("Le nombre secret est plus grend"); }
    }
    let tries = liste.len();
    println!("Bravo vous avez trouver en {tries} coup");
    if tries <= 8 {
        println!("vous ete fort");
    } else {
        println!("vous pouver faire mieu");
    }
}
