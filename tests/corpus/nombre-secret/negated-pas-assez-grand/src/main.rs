use rand::Rng;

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
    println!("On joue de 0 à combien ?");
    let max = lire();
    let secret = rand::thread_rng().gen_range(0..max + 1);
    let mut essais = 1;
    println!("Ton nombre ?");
    let mut x = lire();
    while x != secret {
        println!("{}", if x < secret { "Pas assez grand..." } else { "Trop grand..." });
        println!("Ton nombre ?");
        x = lire();
        essais += 1;
    }
    println!("Dans le mille, en {essais} essais.");
    println!("{}", if essais < 11 { "Pas trop mal !" } else { "Pas assez rapide !" });
}
