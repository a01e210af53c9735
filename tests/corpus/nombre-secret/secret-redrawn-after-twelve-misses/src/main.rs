use rust_hepia_lib::{gen, read_int};

fn main() {
    println!("Upper end of the range:");
    let max: i64 = read_int();
    let mut secret: i64 = gen(0, max + 1);
    let mut coups = 0;
    for _ in 0..100_000 {
        println!("Number:");
        let x: i64 = read_int();
        coups += 1;
        if x == secret {
            break;
        } else if x < secret {
            println!("The secret is bigger.");
        } else {
            println!("The secret is smaller.");
        }
        if coups % 12 == 0 {
            secret = gen(0, max + 1);
        }
    }
    println!("Solved in {coups} attempts.");
    println!("{}", if coups <= 10 { "Impressive." } else { "Could be quicker." });
}
