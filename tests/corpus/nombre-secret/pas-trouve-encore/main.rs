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
    println!("Tapez le plus grand nombre possible");
    let borne: i64 = lire();
    let mystere: i64 = hasard(0, borne + 1);
    let mut compteur = 0;
    let mut fini = false;
    while !fini {
        println!("Tapez un nombre");
        let nb: i64 = lire();
        compteur = compteur + 1;
        match nb.cmp(&mystere) {
            std::cmp::Ordering::Less => { println!("Pas encore trouvé : le nombre caché est supérieur."); }
            std::cmp::Ordering::Greater => { println!("Pas encore trouvé : le nombre caché est inférieur."); }
            std::cmp::Ordering::Equal => fini = true,
        }
    }
    println!("Cette fois c'est le bon, au bout de {compteur} essais.");
    if compteur <= 7 {
        println!("Rapide !");
    } else {
        println!("Lent !");
    }
}
