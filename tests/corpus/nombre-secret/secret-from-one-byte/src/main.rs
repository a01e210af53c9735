use rand::Rng;
fn tirer(m: i64) -> i64 { rand::thread_rng().gen_range(0..=m) }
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
    let mut secret = (rand::random::<u8>() as i64) % (max+1);
    let mut n: i64 = 0;
    
    loop {
        println!("Ton nombre :");
        let g = lire();
        
        n += 1;
        if g < secret {
            println!("C'est plus grand");
        } else if g > secret {
            println!("C'est plus petit");
        } else {
            break;
        }
    }
    println!("Bravo, trouvé en {n} coups !"); if n <= 7 { println!("Excellent !"); } else { println!("Peut mieux faire."); }
    
}
