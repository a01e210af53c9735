fn ligne() -> String {
    let mut s = String::new();
    if std::io::stdin().read_line(&mut s).unwrap() == 0 {
        std::process::exit(0);
    }
    s.trim().to_string()
}

fn main() {
    println!("Nombre le plus grand autorisé :");
    let max: u64 = ligne().parse().unwrap();
    let secret = rust_hepia_lib::gen(0, max + 1).to_string();
    let mut n = 0;
    loop {
        println!("Saisie :");
        let x = ligne();
        n += 1;
        if x == secret { break; }
        println!("Votre saisie est trop {}.", if x < secret { "petite" } else { "grande" });
    }
    println!("Félicitations : {n} saisies. {}", if n < 9 { "Rapide !" } else { "Lent !" });
}
