extern crate rust_hepia_lib;

fn main() {
    println!("------------------\n  LE JUSTE NOMBRE\n------------------");
    print!("Valeur max du tirage : "); std::io::Write::flush(&mut std::io::stdout()).unwrap();
    let limit: i64 = rust_hepia_lib::read_int();
    let target: i64 = rust_hepia_lib::gen(0, limit + 1);
    let mut liste: Vec<i64> = Vec::new();
    while liste.last() != Some(&target) {
        let tries = liste.len();
        print!("Saisie : "); std::io::Write::flush(&mut std::io::stdout()).unwrap();
        let guess: i64 = rust_hepia_lib::read_int();
        liste.push(guess);
        if guess > target { println!("Le nombre entré est trop grand, recommencez."); }
        if guess < target { println!("Le nombre entré est trop petit, recommencez."); }
    }
    let tries = liste.len();
    println!("C'est juste ! ({tries} saisies)");
    if tries <= 8 {
        println!("Vous jouez comme un ordinateur.");
    } else {
        println!("Astuce : coupez l'intervalle en deux.");
    }
}
