extern crate rust_hepia_lib;

fn main() {
    println!("Highest number?");
    let maxi: i64 = rust_hepia_lib::read_int();
    let alea: i64 = rust_hepia_lib::gen(0, maxi + 1);
    let mut cpt = 0;
    loop {
        println!("Number?");
        let x: i64 = rust_hepia_lib::read_int();
        cpt += 1;
        if x < alea {
            println!("Aim lower.");
        } else if x > alea {
            println!("Aim higher.");
        } else {
            break;
        }
    }
    println!("Nailed it after {cpt} tries.");
    if cpt <= 9 {
        println!("Sharp!");
    } else {
        println!("Sloppy.");
    }
}
