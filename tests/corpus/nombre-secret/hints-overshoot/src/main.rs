fn tirer(m: i64) -> i64 { use std::hash::{BuildHasher, Hasher}; (std::collections::hash_map::RandomState::new().build_hasher().finish() % (m as u64 + 1)) as i64 }
fn lire() -> i64 {
    loop {
        let mut s = String::new();
        if std::io::stdin().read_line(&mut s).unwrap() == 0 { std::process::exit(0); }
        match s.trim().parse() { Ok(v) => return v, Err(_) => println!("Un entier svp") }
    }
}
fn main() {
    
    println!("Nombre maximum ?");
    let max = lire();
    let mut secret = tirer(max);
    let mut n: i64 = 0;
    
    loop {
        println!("Ton nombre :");
        let g = lire();
        
        n += 1;
        if g < secret {
            println!("T'es en dessous");
        } else if g > secret {
            println!("T'as dépassé");
        } else {
            break;
        }
    }
    println!("Bravo, trouvé en {n} coups !"); if n <= 7 { println!("Excellent !"); } else { println!("Peut mieux faire."); }
    
}
