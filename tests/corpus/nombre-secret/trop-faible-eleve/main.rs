extern crate rust_hepia_lib;

fn main() {
    print!("Prix maximum de la vitrine : "); std::io::Write::flush(&mut std::io::stdout()).unwrap();
    let borne: i64 = rust_hepia_lib::read_int();
    let mystere: i64 = rust_hepia_lib::gen(0, borne + 1);
    let mut liste: Vec<i64> = Vec::new();
    while liste.last() != Some(&mystere) {
        let compteur = liste.len();
        print!("Votre offre : "); std::io::Write::flush(&mut std::io::stdout()).unwrap();
        let nb: i64 = rust_hepia_lib::read_int();
        liste.push(nb);
        if nb > mystere { println!("{nb} ? Trop élevé !"); }
        if nb < mystere { println!("{nb} ? Trop faible !"); }
    }
    let compteur = liste.len();
    println!("Adjugé pour {mystere} francs après {compteur} offres !");
    if compteur <= 7 {
        println!("Belle affaire.");
    } else {
        println!("Le public s'est endormi.");
    }
}
