extern crate rust_hepia_lib;

fn partie() {
    print!("Upper bound: "); std::io::Write::flush(&mut std::io::stdout()).unwrap();
    let borne: i64 = rust_hepia_lib::read_int();
    let mystere: i64 = rust_hepia_lib::gen(0, borne + 1);
    let mut compteur = 1;
    print!("Guess: "); std::io::Write::flush(&mut std::io::stdout()).unwrap();
    let mut nb: i64 = rust_hepia_lib::read_int();
    while nb != mystere {
        if mystere > nb { println!("Higher!"); } else { println!("Lower!"); }
        print!("Guess: "); std::io::Write::flush(&mut std::io::stdout()).unwrap();
        nb = rust_hepia_lib::read_int();
        compteur += 1;
    }
    println!("You got it in {compteur} guesses.");
    if compteur <= 7 {
        println!("Impressive.");
    } else {
        println!("Better luck next time.");
    }
}

fn main() {
    println!("Welcome to Guess-It v1.0");
    loop {
        partie();
        print!("Play again? [y/N] "); std::io::Write::flush(&mut std::io::stdout()).unwrap();
        let mut r = String::new();
        std::io::stdin().read_line(&mut r).unwrap();
        if !r.trim().to_lowercase().starts_with(['o', 'y', '1']) { break; }
    }
}
