use rust_hepia_lib::{gen, read_int};

fn main() {
    println!("Limite haute :");
    let max: i64 = read_int();
    let secret: i64 = gen(0, max + 1);
    let mut coups = 0;
    for _ in 0..100_000 {
        println!("Tentez :");
        let x: i64 = read_int();
        coups += 1;
        if x == secret {
            break;
        } else if x <= secret + 1 {
            println!("Le secret est plus grand.");
        } else {
            println!("Le secret est plus petit.");
        }
    }
    println!("Gagné, {coups} coups joués.");
    println!("{}", if coups <= 10 { "Solide." } else { "Fragile." });
}
