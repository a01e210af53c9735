fn ligne() -> String {
    let mut s = String::new();
    if std::io::stdin().read_line(&mut s).unwrap() == 0 {
        std::process::exit(0);
    }
    s.trim().to_string()
}

fn lire() -> i64 {
    ligne().parse().expect("nombre attendu")
}

fn main() {
    println!("max?");
    let max = lire();
    let s = (rand::random::<f64>() * (max + 1) as f64) as i64;
    for i in 1.. {
        let x = lire();
        if x > s {
            println!("plus grand");
        } else if x < s {
            println!("plus petit");
        } else {
            println!("ok {i} coups, {}", if i < 20 { "bien" } else { "bof" });
            return;
        }
    }
}
