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
    println!("max?");
    let maxi: i64 = lire();
    let alea: i64 = hasard(0, maxi + 1);
    let mut cpt = 0;
    let mut fini = false;
    while !fini {
        let x: i64 = lire();
        cpt = cpt + 1;
        match x.cmp(&alea) {
            std::cmp::Ordering::Less => { println!("c plus"); }
            std::cmp::Ordering::Greater => { println!("c moins"); }
            std::cmp::Ordering::Equal => fini = true,
        }
    }
    println!("gg {cpt} coups");
    if cpt <= 9 {
        println!("trop fort");
    } else {
        println!("trop nul");
    }
}
