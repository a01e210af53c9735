use devinette::{commentaire, Partie};

fn main() {
    println!("Quel maximum ?");
    let mut partie = Partie::new(rust_hepia_lib::read_int());
    for _ in 0..100_000 {
        println!("Votre idée ?");
        match partie.essayer(rust_hepia_lib::read_int()) {
            Some(indice) => println!("{indice}"),
            None => break,
        }
    }
    println!("Réussi en {} coups. {}", partie.coups, commentaire(partie.coups));
}
