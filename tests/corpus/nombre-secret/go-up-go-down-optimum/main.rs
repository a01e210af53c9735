extern crate rust_hepia_lib;

fn main() {
    println!("Guessing game (binary search is your friend)");
    print!("max = "); std::io::Write::flush(&mut std::io::stdout()).unwrap();
    let limit: i64 = rust_hepia_lib::read_int();
    let target: i64 = rust_hepia_lib::gen(0, limit + 1);
    let mut tries = 1;
    print!("guess = "); std::io::Write::flush(&mut std::io::stdout()).unwrap();
    let mut guess: i64 = rust_hepia_lib::read_int();
    while guess != target {
        if target > guess { println!("wrong, go up"); } else { println!("wrong, go down"); }
        print!("guess = "); std::io::Write::flush(&mut std::io::stdout()).unwrap();
        guess = rust_hepia_lib::read_int();
        tries += 1;
    }
    println!("correct ({tries} moves)");
    let opt = ((limit + 1) as f64).log2().floor() as i64 + 1;
    println!("An optimal player needs at most {opt} moves.");
}
