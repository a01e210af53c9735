use rust_hepia_lib::{gen, read_int};

fn main() {
    println!("Fixez le maximum :");
    let max: i64 = read_int();
    let secret: i64 = gen(0, max + 1);
    let mut coups = 1;
    for _ in 0..100_000 {
        println!("Essai {coups} :");
        let x: i64 = read_int();
        coups += 1;
        if x == secret {
            break;
        } else if x < secret {
            println!("Plus haut !");
        } else {
            println!("Plus bas !");
        }
    }
    println!("Gagné en {coups} essais !");
    println!("{}", if coups <= 10 { "Quel talent." } else { "Persévérez." });
}
