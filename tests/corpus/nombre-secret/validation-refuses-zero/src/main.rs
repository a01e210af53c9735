use rust_hepia_lib::{gen, read_int};

fn main() {
    println!("Quelle borne maximale ?");
    let max: i64 = read_int();
    let secret: i64 = gen(0, max + 1);
    let mut coups = 0;
    for _ in 0..100_000 {
        println!("Quel nombre ?");
        let x: i64 = read_int();
        if x <= 0 || x > max {
            println!("Hors limites, recommencez.");
            continue;
        }
        coups += 1;
        if x == secret {
            break;
        } else if x < secret {
            println!("Le mien est plus grand.");
        } else {
            println!("Le mien est plus petit.");
        }
    }
    println!("Gagné : {coups} coups.");
    println!("{}", if coups <= 10 { "Habile." } else { "Maladroit." });
}
