extern crate rust_hepia_lib;

/// Chaque coup de la dichotomie divise par deux les nombres possibles.
fn coups_par_dichotomie(maximum: i64) -> u32 {
    (maximum + 1).ilog2() + 1
}

fn main() {
    println!("Quel est le nombre maximum ?");
    let maximum: i64 = rust_hepia_lib::read_int();
    // La borne du haut est exclue.
    let secret = rust_hepia_lib::gen(0, maximum + 1);

    let mut coups = 0;
    loop {
        println!("Votre essai ?");
        let essai: i64 = rust_hepia_lib::read_int();
        coups += 1;
        if essai == secret {
            break;
        }
        if essai < secret {
            println!("Le nombre secret est plus grand.");
        } else {
            println!("Le nombre secret est plus petit.");
        }
    }

    println!("Bravo ! Nombre de coups : {coups}");
    if coups <= coups_par_dichotomie(maximum) {
        println!("Vous avez joué aussi bien qu'un ordinateur.");
    } else {
        println!("On peut aller plus vite.");
    }
}
