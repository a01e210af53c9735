fn ligne() -> String {
    let mut s = String::new();
    if std::io::stdin().read_line(&mut s).unwrap() == 0 { std::process::exit(0); }
    s.trim().to_string()
}
fn main() {
    println!("Pense à un nombre. Maximum ?");
    let mut haut: i64 = ligne().parse().unwrap();
    let mut bas: i64 = 0;
    loop {
        let x = bas + (haut - bas) / 2;
        println!("Serait-ce {} ? (plus petit / plus grand / gagné)", x);
        let r = ligne();
        if r.contains("petit") { haut = x - 1; }
        else if r.contains("grand") { bas = x + 1; }
        else { println!("Je suis trop fort."); break; }
    }
}
