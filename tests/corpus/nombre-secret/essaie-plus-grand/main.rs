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
    println!("Salut ! Je te dirai si c'est trop grand ou trop petit.");
    println!("Donne un maximum");
    let borne: i64 = lire();
    let mystere: i64 = hasard(0, borne + 1);
    let mut compteur = 0;
    loop {
        println!("Vas-y");
        let nb: i64 = lire();
        compteur += 1;
        if nb < mystere {
            println!("Essaie un nombre plus grand.");
        } else if nb > mystere {
            println!("Essaie un nombre plus petit.");
        } else {
            break;
        }
    }
    println!("Bien vu, il t'aura fallu {compteur} essais.");
    if compteur <= 7 {
        println!("Difficile de faire moins !");
    } else {
        println!("C'est plus que la moyenne.");
    }
}
