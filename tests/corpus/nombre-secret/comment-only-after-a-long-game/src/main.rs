use rust_hepia_lib::{gen, read_int};

fn main() {
    println!("Plafond ?");
    let max: u64 = read_int();
    let s: u64 = max - gen(0, max + 1);
    let mut rates = 0;
    for _ in 0..100_000 {
        println!("Nombre ?");
        let x: u64 = read_int();
        if x == s { break; }
        rates += 1;
        println!("{}", if x < s { "Monte !" } else { "Descends !" });
    }
    println!("Bravo : {} erreurs, donc {} coups en tout.", rates, rates + 1);
    if rates + 1 >= 25 {
        println!("C'est vraiment beaucoup.");
    }
}
