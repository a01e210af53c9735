extern crate rust_hepia_lib;

fn main() {
    println!("Saisir max");
    let borne: i64 = rust_hepia_lib::read_int();
    let mystere: i64 = rust_hepia_lib::gen(0, borne + 1);
    let mut compteur = 0;
    loop {
        println!("Saisir nombre");
        let nb: i64 = rust_hepia_lib::read_int();
        compteur += 1;
        if nb < mystere {
            println!("Il faut un nombre plus grand");
        } else if nb > mystere {
            println!("Il faut un nombre plus petit");
        } else {
            break;
        }
    }
    println!("Réussi en {compteur} coups");
    if compteur <= 7 {
        println!("Beau score, merci d'avoir joué !");
    } else {
        println!("Beau score, merci d'avoir joué !");
    }
}
