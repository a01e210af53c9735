extern crate rust_hepia_lib;

fn lire_reponse() -> String {
    let mut ligne = String::new();
    std::io::stdin().read_line(&mut ligne).expect("lecture impossible");
    ligne.trim().to_string()
}

fn main() {
    println!("Quel est le nombre maximum ?");
    let mut bas = 0;
    let mut haut: i64 = rust_hepia_lib::read_int();

    loop {
        // Le milieu laisse le moins de nombres possibles, quelle que soit la réponse.
        let essai = (bas + haut) / 2;
        println!("Je propose {essai}");
        match lire_reponse().as_str() {
            "plus petit" => haut = essai - 1,
            "plus grand" => bas = essai + 1,
            _ => break,
        }
    }
}
