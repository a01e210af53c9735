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
    println!("Ohé moussaillon, devine combien j'ai de pièces.");
    println!("Combien en tient le coffre au plus ?");
    let maxi: i64 = lire();
    let alea: i64 = hasard(0, maxi + 1);
    let mut cpt = 1;
    println!("Alors ?");
    let mut x: i64 = lire();
    while x != alea {
        if alea > x { println!("Arr, j'en ai plus que ça !"); } else { println!("Arr, j'en ai moins que ça !"); }
        println!("Alors ?");
        x = lire();
        cpt += 1;
    }
    println!("Mille sabords, {alea} pièces, c'est ça ! Et en {cpt} coups.");
    if cpt <= 9 {
        println!("Te voilà capitaine.");
    } else {
        println!("Va laver le pont.");
    }
}
