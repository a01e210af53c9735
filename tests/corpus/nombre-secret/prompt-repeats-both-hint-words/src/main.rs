use rust_hepia_lib::{gen, read_int};

fn main() {
    println!("Maximum (par exemple 100) :");
    let max: i32 = read_int();
    let s: i32 = gen(0, max + 1);
    let mut c = 0;
    for _ in 0..100_000 {
        println!("Proposez un nombre, je dirai plus petit ou plus grand :");
        let x: i32 = read_int();
        c += 1;
        if x == s { break; }
        println!("=> PLUS {}", if s > x { "GRAND" } else { "PETIT" });
    }
    println!("=> GAGNE EN {c:02} COUPS");
    println!("La dichotomie demande au plus {} coups.", (max + 1).ilog2() + 1);
}
