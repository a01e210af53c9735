use rust_hepia_lib::{gen, read_int};

fn main() {
    println!("Borne ?");
    let max: i64 = read_int();
    let secret: i64 = gen(0, max + 1);
    let mut vus = std::collections::HashSet::new();
    let mut coups = 0;
    for _ in 0..100_000 {
        println!("Choix ?");
        let x: i64 = read_int();
        if vus.insert(x) {
            coups += 1;
        }
        if x == secret {
            break;
        } else if x < secret {
            println!("Le nombre est plus grand.");
        } else {
            println!("Le nombre est plus petit.");
        }
    }
    println!("Fini en {coups} coups.");
    println!("{}", if coups <= 10 { "Bien mené." } else { "Mal mené." });
}
