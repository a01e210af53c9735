use std::io::Read;

fn ligne() -> String {
    let mut s = String::new();
    if std::io::stdin().read_line(&mut s).unwrap() == 0 {
        std::process::exit(0);
    }
    s.trim().to_string()
}

fn entier(max: u64) -> u64 {
    loop {
        match ligne().parse::<u64>() {
            Ok(n) if n <= max => return n,
            Ok(_) => println!("Valeur trop grande, restez entre 0 et {max}."),
            Err(_) => println!("Un entier positif, s'il vous plaît."),
        }
    }
}

fn main() {
    println!("Choisissez la borne :");
    let max = entier(u32::MAX as u64);
    let mut octets = [0u8; 8];
    std::fs::File::open("/dev/urandom").unwrap().read_exact(&mut octets).unwrap();
    let secret = u64::from_le_bytes(octets) % (max + 1);
    let mut n = 0;
    loop {
        println!("Devinez :");
        let x = entier(max);
        n += 1;
        if x == secret { break; }
        println!("Mon nombre est plus {} que le vôtre.", if secret > x { "grand" } else { "petit" });
    }
    println!("Vous m'avez eu. Total des coups :\n{n}");
    println!("Niveau : {}", match n { 1..=4 => "voyant", 5..=12 => "confirmé", _ => "débutant" });
}
