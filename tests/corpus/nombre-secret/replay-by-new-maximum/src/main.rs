use rust_hepia_lib::{gen, read_int};

fn main() {
    let mut record = u32::MAX;
    println!("Entrez un maximum :");
    for _ in 0..100 {
        let max: i32 = read_int();
        if max < 0 { break; }
        let s: i32 = gen(0, max + 1);
        let mut k = 0;
        for _ in 0..100_000 {
            println!("Entrez un nombre :");
            let x: i32 = read_int();
            k += 1;
            if x == s { break; }
            println!("Cherche plus {} !", if x < s { "haut" } else { "bas" });
        }
        record = record.min(k);
        println!("Yes ! {k} coups (record : {record}).");
        println!("{}", if k <= 10 { "Trop fort." } else { "Trop lent." });
        println!("Pour rejouer, entrez un nouveau maximum (-1 pour quitter) :");
    }
}
