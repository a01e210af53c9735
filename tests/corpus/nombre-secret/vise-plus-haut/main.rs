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

fn partie() {
    print!("Choisis la limite : "); std::io::Write::flush(&mut std::io::stdout()).unwrap();
    let maxi: i64 = lire();
    let alea: i64 = hasard(0, maxi + 1);
    let mut cpt = 0;
    loop {
        print!("Tir : "); std::io::Write::flush(&mut std::io::stdout()).unwrap();
        let x: i64 = lire();
        cpt += 1;
        if x < alea {
            println!("Raté, vise plus haut.");
        } else if x > alea {
            println!("Raté, vise plus bas.");
        } else {
            break;
        }
    }
    println!("Touché ! Nombre de tirs : {cpt}");
    if cpt <= 9 {
        println!("Tireur d'élite.");
    } else {
        println!("Il faut des lunettes.");
    }
}

fn main() {
    loop {
        partie();
        println!("Une autre ? (o/n)");
        let mut r = String::new();
        std::io::stdin().read_line(&mut r).unwrap();
        if !r.trim().to_lowercase().starts_with(['o', 'y', '1']) { break; }
    }
}
