extern crate rust_hepia_lib;

fn partie() {
    print!("Limit: "); std::io::Write::flush(&mut std::io::stdout()).unwrap();
    let maxi: i64 = rust_hepia_lib::read_int();
    let alea: i64 = rust_hepia_lib::gen(0, maxi + 1);
    let mut cpt = 0;
    let mut fini = false;
    while !fini {
        print!("Enter guess: "); std::io::Write::flush(&mut std::io::stdout()).unwrap();
        let x: i64 = rust_hepia_lib::read_int();
        cpt = cpt + 1;
        match x.cmp(&alea) {
            std::cmp::Ordering::Less => { println!("Guess higher"); }
            std::cmp::Ordering::Greater => { println!("Guess lower"); }
            std::cmp::Ordering::Equal => fini = true,
        }
    }
    let cpt = cpt + 1;
    println!("Congrats! Number of guesses: {cpt}");
    if cpt <= 9 {
        println!("Amazing");
    } else {
        println!("Keep practising");
    }
}

fn main() {
    println!("Secret number game");
    loop {
        partie();
        println!("Again? y/n");
        let mut r = String::new();
        std::io::stdin().read_line(&mut r).unwrap();
        if !r.trim().to_lowercase().starts_with(['o', 'y', '1']) { break; }
    }
}
