use rust_hepia_lib::{gen, read_int};

fn main() {
    println!("Votre maximum ?");
    let max: i64 = read_int();
    let secret: i64 = gen(0, 100 + 1);
    let mut coups = 0;
    for _ in 0..100_000 {
        println!("Un nombre de 0 à {max} :");
        let x: i64 = read_int();
        coups += 1;
        if x == secret {
            break;
        } else if x < secret {
            println!("Trop bas.");
        } else {
            println!("Trop haut.");
        }
    }
    println!("Victoire en {coups} coups.");
    println!("{}", if coups <= 10 { "Superbe." } else { "Passable." });
}
