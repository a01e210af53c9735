extern crate rust_hepia_lib;

fn main() {
    println!("Borne maximum ?");
    let m: i64 = rust_hepia_lib::read_int();
    let s: i64 = rust_hepia_lib::gen(0, m + 1);
    let mut n = 0;
    loop {
        println!("Ton idée ?");
        let g: i64 = rust_hepia_lib::read_int();
        n += 1;
        if g < s {
            println!("C'est au-dessus.");
        } else if g > s {
            println!("C'est en dessous.");
        } else {
            break;
        }
    }
    println!("Dans le mille ! {n} tentatives.");
    if n <= 5 {
        println!("Quel flair.");
    } else {
        println!("Un peu laborieux.");
    }
}
