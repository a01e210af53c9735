extern crate rust_hepia_lib;

fn main() {
    println!("Enter the number maximum please");
    let m: i64 = rust_hepia_lib::read_int();
    let s: i64 = rust_hepia_lib::gen(0, m + 1);
    let mut liste: Vec<i64> = Vec::new();
    while liste.last() != Some(&s) {
        let n = liste.len();
        println!("Enter you're guess");
        let g: i64 = rust_hepia_lib::read_int();
        liste.push(g);
        if g > s { println!("Its to big"); }
        if g < s { println!("Its to small"); }
    }
    let n = liste.len();
    println!("You have win in {n} trys");
    if n <= 5 {
        println!("Very good job");
    } else {
        println!("Is not very good");
    }
}
