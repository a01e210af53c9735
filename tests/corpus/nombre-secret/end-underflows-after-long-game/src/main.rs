use rust_hepia_lib::{gen, read_int};

fn main() {
    println!("Nombre limite :");
    let max: i64 = read_int();
    let secret: i64 = gen(0, max + 1);
    let mut coups = 0;
    for _ in 0..100_000 {
        println!("Proposition :");
        let x: i64 = read_int();
        coups += 1;
        if x == secret {
            break;
        } else if x < secret {
            println!("Trop faible.");
        } else {
            println!("Trop grand.");
        }
    }
    println!("Trouvé en {coups} coups.");
    let note: u32 = 20 - coups;
    println!("{}", if note >= 10 { "Vous avez la moyenne." } else { "Insuffisant." });
}
