use rust_hepia_lib::{gen, read_int};

fn main() {
    println!("Indiquez le maximum.");
    let max: i64 = read_int();
    let secret: i64 = dbg!(gen(0, max + 1));
    let mut coups = 0;
    for _ in 0..100_000 {
        println!("Indiquez un nombre.");
        let x: i64 = read_int();
        coups += 1;
        if x == secret {
            break;
        } else if x < secret {
            println!("Votre nombre est trop petit.");
        } else {
            println!("Votre nombre est trop grand.");
        }
    }
    println!("Juste ! Coups : {coups}");
    println!("{}", if coups <= 10 { "Bon score." } else { "Score faible." });
}
