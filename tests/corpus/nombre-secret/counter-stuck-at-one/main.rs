extern crate rust_hepia_lib;

fn main() {
    println!("Taille du jeu (max) :");
    let maxi: i64 = rust_hepia_lib::read_int();
    let alea: i64 = rust_hepia_lib::gen(0, maxi + 1);
    let mut liste: Vec<i64> = Vec::new();
    while liste.last() != Some(&alea) {
        let cpt = liste.len();
        println!("Nombre :");
        let x: i64 = rust_hepia_lib::read_int();
        liste.push(x);
        if x > alea { println!("Plus petit que {x}"); }
        if x < alea { println!("Plus grand que {x}"); }
    }
    let cpt = liste.len();
    let cpt = 1;
    println!("Vous avez deviné en {cpt} coup(s)");
    if cpt <= 9 {
        println!("Incroyable");
    } else {
        println!("Passable");
    }
}
