extern crate rust_hepia_lib;

fn main() {
    println!("Limite supérieure ?");
    let max: i64 = rust_hepia_lib::read_int();
    let secret: i64 = rust_hepia_lib::gen(0, max + 1);
    let mut coups = 0;
    loop {
        println!("Proposition ?");
        let essai: i64 = rust_hepia_lib::read_int();
        coups += 1;
        if essai < secret {
            println!("Perdu, c'est plus grand.");
        } else if essai > secret {
            println!("Perdu, c'est plus petit.");
        } else {
            break;
        }
    }
    println!("{coups} coups pour découvrir le {secret}.");
    if coups <= 6 {
        println!("Chapeau bas.");
    } else {
        println!("La patience paie.");
    }
}
