use rust_hepia_lib::{gen, read_int};

fn main() {
    println!("Maximum ?");
    let max: i64 = read_int();
    let secret: i64 = gen(0, max + 1);
    let mut coups = 0;
    for _ in 0..100_000 {
        println!("Nombre ?");
        let x: i64 = read_int();
        coups += 1;
        if x == secret {
            break;
        } else if x < secret {
            println!("C'est plus grand.");
        } else {
            println!("C'est plus petit.");
        }
    }
    println!("Gagné en {coups} coups.");
    println!("{}", if coups <= 10 { "Très bien." } else { "Trop long." });
}
