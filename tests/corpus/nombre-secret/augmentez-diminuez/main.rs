extern crate rust_hepia_lib;

fn main() {
    println!("TP1 - groupe 2");
    println!("Veuillez saisir la valeur maximale :");
    let m: i64 = rust_hepia_lib::read_int();
    let s: i64 = rust_hepia_lib::gen(0, m + 1);
    let mut n = 0;
    let mut fini = false;
    while !fini {
        println!("Veuillez saisir une proposition :");
        let g: i64 = rust_hepia_lib::read_int();
        n = n + 1;
        match g.cmp(&s) {
            std::cmp::Ordering::Less => { println!("Incorrect. Augmentez votre valeur."); }
            std::cmp::Ordering::Greater => { println!("Incorrect. Diminuez votre valeur."); }
            std::cmp::Ordering::Equal => fini = true,
        }
    }
    println!("Valeur correcte. Propositions saisies : {n}.");
    if n <= 5 {
        println!("Appréciation : très bien.");
    } else {
        println!("Appréciation : insuffisant.");
    }
}
