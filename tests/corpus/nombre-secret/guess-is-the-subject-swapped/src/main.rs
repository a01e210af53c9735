use rust_hepia_lib::{gen, read_int};

fn main() {
    println!("Borne du jeu ?");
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
            println!("{x} est plus grand que le nombre secret");
        } else {
            println!("{x} est plus petit que le nombre secret");
        }
    }
    println!("Trouvé après {coups} coups");
    println!("{}", if coups <= 10 { "Joli." } else { "Longuet." });
}
