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
    print!("Upper bound: "); std::io::Write::flush(&mut std::io::stdout()).unwrap();
    let borne: i64 = lire();
    let mystere: i64 = hasard(0, borne + 1);
    let mut compteur = 1;
    print!("Guess: "); std::io::Write::flush(&mut std::io::stdout()).unwrap();
    let mut nb: i64 = lire();
    while nb != mystere {
        if mystere > nb { println!("Higher!"); } else { println!("Lower!"); }
        print!("Guess: "); std::io::Write::flush(&mut std::io::stdout()).unwrap();
        nb = lire();
        compteur += 1;
    }
    println!("You got it in {compteur} guesses.");
    if compteur <= 7 {
        println!("Impressive.");
    } else {
        println!("Better luck next time.");
    }
}

fn main() {
    println!("Welcome to Guess-It v1.0");
    loop {
        partie();
        print!("Play again? [y/N] "); std::io::Write::flush(&mut std::io::stdout()).unwrap();
        let mut r = String::new();
        std::io::stdin().read_line(&mut r).unwrap();
        if !r.trim().to_lowercase().starts_with(['o', 'y', '1']) { break; }
    }
}
