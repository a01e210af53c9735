extern crate rust_hepia_lib;

fn main() {
    println!("Jeu de devinette");
    println!("Fixez le maximum");
    let max: i64 = rust_hepia_lib::read_int();
    let secret: i64 = rust_hepia_lib::gen(0, max);
    let mut coups = 1;
    println!("Devinez");
    let mut essai: i64 = rust_hepia_lib::read_int();
    while essai != secret {
        if secret > essai { println!("Cherchez plus haut"); } else { println!("Cherchez plus bas"); }
        println!("Devinez");
        essai = rust_hepia_lib::read_int();
        coups += 1;
    }
    println!("Enfin ! {coups} tentatives");
    if coups <= 6 {
        println!("Brillant");
    } else {
        println!("Poussif");
    }
}
