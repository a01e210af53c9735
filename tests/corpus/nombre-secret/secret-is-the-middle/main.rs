extern crate rust_hepia_lib;

fn main() {
    println!("Le nombre secret");
    println!("On va jusqu'à ?");
    let borne: i64 = rust_hepia_lib::read_int();
    let mystere: i64 = borne / 2;
    let mut compteur = 0;
    let mut fini = false;
    while !fini {
        println!("Tu penses à ?");
        let nb: i64 = rust_hepia_lib::read_int();
        compteur = compteur + 1;
        match nb.cmp(&mystere) {
            std::cmp::Ordering::Less => { println!("Un peu plus haut"); }
            std::cmp::Ordering::Greater => { println!("Un peu plus bas"); }
            std::cmp::Ordering::Equal => fini = true,
        }
    }
    println!("Tout juste, en {compteur} coups");
    if compteur <= 7 {
        println!("Malin");
    } else {
        println!("Distrait");
    }
}
