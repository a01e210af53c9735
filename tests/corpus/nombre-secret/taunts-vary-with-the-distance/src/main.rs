use rust_hepia_lib::{gen, read_int};

const HAUT: [&str; 3] = ["C'est plus grand.", "Trop petit, mon ami.", "Essaie un nombre plus grand."];
const BAS: [&str; 3] = ["C'est plus petit.", "Trop grand, mon ami.", "Essaie un nombre plus petit."];

fn main() {
    println!("Donne-moi la limite :");
    let max: i64 = read_int();
    let s: i64 = gen(0, max + 1);
    let mut c = 0;
    for _ in 0..100_000 {
        println!("Alors ?");
        let x: i64 = read_int();
        c += 1;
        if x == s { break; }
        let phrase = if x < s { HAUT[c % 3] } else { BAS[c % 3] };
        println!("{phrase}{}", if (x - s).abs() < 4 { " Tu as presque trouvé !" } else { "" });
        if c % 5 == 0 {
            println!("Pas encore gagné, courage.");
        }
    }
    println!("Et voilà 🎉 {c} coups.");
    println!("{}", if c > 13 { "Je n'y croyais plus." } else { "Rien à redire." });
}
