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
        let n = b - a + 1;
        let p = 1i64 << n.ilog2();
        let m = a + (p - 1).min(n - (p / 2).max(1));
        println!("Je tente {m}");
        match ligne().as_str() {
            "plus petit" => b = m - 1,
            "plus grand" => a = m + 1,
            _ => break,
        }
    }
}
