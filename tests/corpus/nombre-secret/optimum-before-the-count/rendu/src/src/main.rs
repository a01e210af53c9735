use std::collections::HashSet;
use std::time::Instant;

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

// l'ordre d'un HashSet est aléatoire
fn hasard(max: i64) -> i64 {
    let mut n = 0;
    for _ in 0..15 {
        let chiffres: HashSet<i64> = (0..10).collect();
        n = n * 10 + chiffres.iter().next().unwrap();
    }
    n % (max + 1)
}

fn main() {
    println!("Pick the upper limit");
    let max = lire();
    let s = hasard(max);
    let debut = Instant::now();
    let mut n = 0;
    loop {
        println!("Guess {}:", n + 1);
        let x = lire();
        n += 1;
        if x == s { break; }
        println!("Your guess is {} the secret.", if x < s { "below" } else { "above" });
    }
    println!("Done! Binary search needs at most {} guesses; you used {} in {:.1} s.", (max + 1).ilog2() + 1, n, debut.elapsed().as_secs_f32());
}
