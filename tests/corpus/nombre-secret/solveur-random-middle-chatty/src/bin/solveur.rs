fn ligne() -> String {
    let mut s = String::new();
    if std::io::stdin().read_line(&mut s).unwrap() == 0 {
        std::process::exit(0);
    }
    s.trim().to_string()
}

fn main() {
    println!("Quel est le maximum ?");
    let max: i64 = ligne().parse().unwrap();
    let (mut a, mut b) = (0i64, max);
    let mut coups = 0;
    for _ in 0..200 {
        let m: i64 = (a + b + rust_hepia_lib::gen(0i64, 2)) / 2;
        coups += 1;
        println!("Il reste {} candidats. Est-ce {m}?", b - a + 1);
        print!("(plus petit / plus grand / gagné) > ");
        match ligne().as_str() {
            "plus petit" => b = m - 1,
            "plus grand" => a = m + 1,
            _ => break,
        }
    }
    println!("Trouvé en {coups} coups sur 0..={max}.");
}
