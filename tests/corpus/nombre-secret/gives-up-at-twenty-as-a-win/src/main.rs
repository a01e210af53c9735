use rust_hepia_lib::{gen, read_int};

fn main() {
    println!("Maximum de la partie :");
    let max: i64 = read_int();
    let secret: i64 = gen(0, max + 1);
    let mut coups = 0;
    for _ in 0..100_000 {
        println!("Votre coup :");
        let x: i64 = read_int();
        coups += 1;
        if x == secret || coups == 20 {
            break;
        }
        println!("C'est {}.", if x < secret { "plus" } else { "moins" });
    }
    println!("Bravo, trouvé en {coups} coups !");
    println!("{}", if coups <= 10 { "Remarquable." } else { "Ordinaire." });
}
