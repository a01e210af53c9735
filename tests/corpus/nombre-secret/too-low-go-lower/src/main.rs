use rust_hepia_lib::{gen, read_int};

fn main() {
    println!("Largest value?");
    let max: i64 = read_int();
    let secret: i64 = gen(0, max + 1);
    let mut coups = 0;
    for _ in 0..100_000 {
        println!("Your move:");
        let x: i64 = read_int();
        coups += 1;
        if x == secret {
            break;
        } else if x < secret {
            println!("Too low, go lower.");
        } else {
            println!("Too high, go higher.");
        }
    }
    println!("You win after {coups} moves.");
    println!("{}", if coups <= 10 { "Neat." } else { "Slow." });
}
