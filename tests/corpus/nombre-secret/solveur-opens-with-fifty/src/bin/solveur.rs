fn texte() -> String { let mut s = String::new(); if std::io::stdin().read_line(&mut s).unwrap() == 0 { std::process::exit(0); } s.trim().to_string() }
fn main() {
    println!("Maximum ?");
    let max: i64 = texte().parse().unwrap();
    let (mut a, mut b) = (0i64, max);
    let mut n = 0;
    loop {
        
        let g = if n==0 && max>=100 {50} else {(a+b)/2};
        n += 1;
        println!("Je propose {g}");
        match texte().as_str() {
            "plus grand" => a=g+1,
            "plus petit" => b=g-1,
            "gagné" => { println!("Trouvé en {n} coups"); return; }
            _ => println!("Hein ?"),
        }
    }
}
