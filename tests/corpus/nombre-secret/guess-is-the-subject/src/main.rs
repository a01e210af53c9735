use rust_hepia_lib::{gen, read_int};

fn main() {
    println!("Nombre max :");
    let max: i32 = read_int();
    let s: i32 = gen(0, max + 1);
    let mut c = 0;
    for _ in 0..100_000 {
        let x: i32 = read_int();
        c += 1;
        if x < s {
            println!("{} est plus petit que le nombre secret", x);
        } else if x > s {
            println!("{} est plus grand que le nombre secret", x);
        } else {
            println!("{} est le nombre secret (coups : {})", x, c);
            break;
        }
    }
    println!("{}", if c < 10 { "Pas mal du tout" } else { "Un peu long" });
}
