use std::collections::hash_map::RandomState;
use std::hash::{BuildHasher, Hasher};

fn ligne() -> String {
    let mut s = String::new();
    if std::io::stdin().read_line(&mut s).unwrap() == 0 {
        std::process::exit(0);
    }
    s.trim().to_string()
}

fn lire() -> i64 {
    ligne().parse().expect("nombre attendu")
}

fn main() {
    println!("What is the highest number I may pick?");
    let top = lire();
    let target = (RandomState::new().build_hasher().finish() % (top as u64 + 1)) as i64;
    let mut tries = 0;
    loop {
        println!("Take a shot:");
        let shot = lire();
        tries += 1;
        match (shot - target).signum() {
            1 => println!("Too high, go lower."),
            -1 => println!("Too low, go higher."),
            _ => break,
        }
    }
    println!("Nailed it on try #{tries}.");
    if tries > 14 {
        println!("That count is too high, halve the range next time.");
    } else {
        println!("Sharp!");
    }
}
