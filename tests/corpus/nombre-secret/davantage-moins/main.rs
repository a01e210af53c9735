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
    println!("Jusqu'où ?");
    let m: i64 = lire();
    let s: i64 = hasard(0, m + 1);
    let mut n = 0;
    loop {
        println!("Dis un nombre entre 0 et {m}");
        let g: i64 = lire();
        n += 1;
        if g < s {
            println!("Non, c'est davantage.");
        } else if g > s {
            println!("Non, c'est moins.");
        } else {
            break;
        }
    }
    println!("Exact ! Total des essais : {n}");
    if n <= 5 {
        println!("Rien à redire.");
    } else {
        println!("Peut mieux faire.");
    }
}
