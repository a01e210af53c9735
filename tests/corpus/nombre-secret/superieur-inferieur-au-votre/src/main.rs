use rust_hepia_lib::{gen, read_int};

fn main() {
    println!("Borne supérieure ?");
    let borne: u32 = read_int();
    let cache: u32 = gen(0, borne + 1);
    let mut n = 0;
    for _ in 0..100_000 {
        println!("À vous :");
        let p: u32 = read_int();
        n += 1;
        if p == cache { break; }
        let mot = if cache > p { "supérieur" } else { "inférieur" };
        println!("Le nombre caché est {mot} à votre proposition.");
    }
    println!("Exact ! Il vous a fallu {n} proposition(s).");
    if n > 12 {
        println!("C'est trop ! Visez un score plus petit.");
    } else {
        println!("Vous êtes le plus grand des devins.");
    }
}
