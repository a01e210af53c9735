extern crate rust_hepia_lib;

fn partie() {
    print!("🔢 Max : "); std::io::Write::flush(&mut std::io::stdout()).unwrap();
    let limit: i64 = rust_hepia_lib::read_int();
    let target: i64 = rust_hepia_lib::gen(0, limit + 1);
    let mut tries = 0;
    loop {
        print!("👉 "); std::io::Write::flush(&mut std::io::stdout()).unwrap();
        let guess: i64 = rust_hepia_lib::read_int();
        tries += 1;
        if guess < target {
            println!("⬆️ Plus grand");
        } else if guess > target {
            println!("⬇️ Plus petit");
        } else {
            break;
        }
    }
    println!("🎉 Trouvé en {tries} essai(s) 🎉");
    if tries <= 8 {
        println!("🏆 Champion");
    } else {
        println!("🐌 Escargot");
    }
}

fn main() {
    println!("🎲 Nombre mystère 🎲");
    loop {
        partie();
        print!("🔁 Rejouer ? (oui/non) "); std::io::Write::flush(&mut std::io::stdout()).unwrap();
        let mut r = String::new();
        std::io::stdin().read_line(&mut r).unwrap();
        if !r.trim().to_lowercase().starts_with(['o', 'y', '1']) { break; }
    }
}
