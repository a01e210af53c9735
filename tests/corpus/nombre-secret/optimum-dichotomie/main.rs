extern crate rust_hepia_lib;

fn main() {
    println!("Nombre max :");
    let m: i64 = rust_hepia_lib::read_int();
    let s: i64 = rust_hepia_lib::gen(0, m + 1);
    let mut n = 1;
    println!("Nombre entre 0 et {m} :");
    let mut g: i64 = rust_hepia_lib::read_int();
    while g != s {
        if s > g { println!("Il est plus grand que ça."); } else { println!("Il est plus petit que ça."); }
        println!("Nombre entre 0 et {m} :");
        g = rust_hepia_lib::read_int();
        n += 1;
    }
    println!("Gagné en {n} coups.");
    let opt = ((m + 1) as f64).log2().floor() as i64 + 1;
    println!("Par dichotomie il faut au plus {opt} coups.");
}
