use rust_hepia_lib::{gen, read_int};

fn main() {
    println!("Valeur maximale du jeu :");
    let max: i64 = read_int();
    let secret: i64 = gen(0, max + 1);
    let (mut a, mut b, mut tour) = (0, max, 1);
    for _ in 0..100_000 {
        println!("Coup n°{tour} [{a} - {b}] :");
        let x: i64 = read_int();
        if x == secret { break; }
        if x < secret {
            println!("C'est plus !");
            a = a.max(x + 1);
        } else {
            println!("C'est moins !");
            b = b.min(x - 1);
        }
        tour += 1;
    }
    println!("Victoire au {tour}e coup !");
    println!("{}", if tour <= 8 { "On ne fait pas plus rapide." } else { "Il fallait moins de coups." });
}
