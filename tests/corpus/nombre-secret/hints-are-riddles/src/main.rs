use rust_hepia_lib::{gen, read_int};

fn main() {
    println!("Maximum, moussaillon ?");
    let max: i64 = read_int();
    let secret: i64 = gen(0, max + 1);
    let mut coups = 0;
    for _ in 0..100_000 {
        println!("Ton nombre ?");
        let x: i64 = read_int();
        coups += 1;
        if x == secret {
            break;
        } else if x < secret {
            println!("Cap sur le ciel !");
        } else {
            println!("Cap sur les abysses !");
        }
    }
    println!("Trésor trouvé en {coups} coups.");
    println!("{}", if coups <= 10 { "Digne d'un capitaine." } else { "Va frotter le pont." });
}
