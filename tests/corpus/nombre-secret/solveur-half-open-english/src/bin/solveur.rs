fn ligne() -> String {
    let mut s = String::new();
    if std::io::stdin().read_line(&mut s).unwrap() == 0 {
        std::process::exit(0);
    }
    s.trim().to_string()
}

fn main() {
    println!("Think of a number. What is the maximum?");
    let max: i64 = ligne().parse().unwrap();
    let (mut a, mut b) = (0i64, max + 1);
    for _ in 0..200 {
        let m = a + (b - a) / 2;
        println!("Range {a}-{}: my guess is {m}.", b - 1);
        match ligne().as_str() {
            "plus petit" => b = m,
            "plus grand" => a = m + 1,
            _ => break,
        }
    }
    println!("Good game!");
}
