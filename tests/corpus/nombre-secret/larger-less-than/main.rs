extern crate rust_hepia_lib;

fn partie() {
    println!("Pick a ceiling for the game:");
    let max: i64 = rust_hepia_lib::read_int();
    let secret: i64 = rust_hepia_lib::gen(0, max + 1);
    let mut coups = 0;
    let mut fini = false;
    while !fini {
        println!("Your try?");
        let essai: i64 = rust_hepia_lib::read_int();
        coups = coups + 1;
        match essai.cmp(&secret) {
            std::cmp::Ordering::Less => { println!("The answer is greater than that."); }
            std::cmp::Ordering::Greater => { println!("The answer is less than that."); }
            std::cmp::Ordering::Equal => fini = true,
        }
    }
    println!("Spot on, the answer was {secret}.\nRounds played: {coups}");
    if coups <= 6 {
        println!("That was quick.");
    } else {
        println!("That took forever.");
    }
}

fn main() {
    println!("Hi there!");
    loop {
        partie();
        println!("Another round? (yes/no)");
        let mut r = String::new();
        std::io::stdin().read_line(&mut r).unwrap();
        if !r.trim().to_lowercase().starts_with(['o', 'y', '1']) { break; }
    }
}
