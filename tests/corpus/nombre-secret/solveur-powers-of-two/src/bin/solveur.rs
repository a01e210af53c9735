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
    for _ in 0..200 {
        let m = a + (1i64 << (b - a + 1).ilog2()) - 1;
        println!("Je tente {m}");
        match ligne().as_str() {
            "plus petit" => b = m - 1,
            "plus grand" => a = m + 1,
            _ => break,
        }
    }
}
