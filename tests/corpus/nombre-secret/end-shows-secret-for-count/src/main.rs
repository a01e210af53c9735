use rust_hepia_lib::{gen, read_int};

fn main() {
    println!("Choisis un maximum");
    let max: i64 = read_int();
    let secret: i64 = gen(0, max + 1);
    let mut coups = 0;
    for _ in 0..100_000 {
        println!("Choisis un nombre");
        let x: i64 = read_int();
        coups += 1;
        if x == secret {
            break;
        } else if x < secret {
            println!("trop petit");
        } else {
            println!("trop grand");
        }
    }
    println!("Tu as trouvé en {} coups", secret);
    println!("{}", if coups <= 10 { "La classe." } else { "Tu as traîné." });
}
