extern crate rust_hepia_lib;

fn main() {
    println!("Maximum du jeu ?");
    let max: i64 = rust_hepia_lib::read_int();
    let secret: i64 = rust_hepia_lib::gen(0, max + 1);
    println!("[test] nombre tiré = {secret}");
    let mut liste: Vec<i64> = Vec::new();
    while liste.last() != Some(&secret) {
        let coups = liste.len();
        println!("Votre choix ?");
        let essai: i64 = rust_hepia_lib::read_int();
        liste.push(essai);
        if essai > secret { println!("C'est plus petit !"); }
        if essai < secret { println!("C'est plus grand !"); }
    }
    let coups = liste.len();
    println!("Bingo en {coups} coups");
    if coups <= 6 {
        println!("Top");
    } else {
        println!("Flop");
    }
}
