extern crate rust_hepia_lib;

fn main() {
    println!("Nombre limite");
    let maxi: i64 = rust_hepia_lib::read_int();
    let alea: i64 = rust_hepia_lib::gen(0, maxi + 1);
    let mut cpt = 1;
    println!("Propose");
    let mut x: i64 = rust_hepia_lib::read_int();
    while x != alea {
        if alea > x { println!("C'est plus, réessaye"); } else { println!("C'est plus, réessaye"); }
        println!("Propose");
        x = rust_hepia_lib::read_int();
        cpt += 1;
    }
    println!("Gagner ! {cpt} essais");
    if cpt <= 9 {
        println!("Bien");
    } else {
        println!("Moyen");
    }
}
