extern crate rust_hepia_lib;

fn partie() {
    print!("MAXIMUM : "); std::io::Write::flush(&mut std::io::stdout()).unwrap();
    let limit: i64 = rust_hepia_lib::read_int();
    let target: i64 = rust_hepia_lib::gen(0, limit + 1);
    let mut tries = 0;
    let mut fini = false;
    while !fini {
        print!("NOMBRE : "); std::io::Write::flush(&mut std::io::stdout()).unwrap();
        let guess: i64 = rust_hepia_lib::read_int();
        tries = tries + 1;
        match guess.cmp(&target) {
            std::cmp::Ordering::Less => { println!("--> TROP BAS <--"); }
            std::cmp::Ordering::Greater => { println!("--> TROP HAUT <--"); }
            std::cmp::Ordering::Equal => fini = true,
        }
    }
    println!("VICTOIRE !!! SCORE = {tries}");
    if tries <= 8 {
        println!("EXCELLENT");
    } else {
        println!("MEDIOCRE");
    }
}

fn main() {
    loop {
        partie();
        println!("ENCORE ? 1 = OUI, 0 = NON");
        let mut r = String::new();
        std::io::stdin().read_line(&mut r).unwrap();
        if !r.trim().to_lowercase().starts_with(['o', 'y', '1']) { break; }
    }
}
