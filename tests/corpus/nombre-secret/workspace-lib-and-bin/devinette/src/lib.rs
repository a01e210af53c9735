pub struct Partie {
    secret: i32,
    pub coups: u32,
}

impl Partie {
    pub fn new(max: i32) -> Partie {
        Partie { secret: rust_hepia_lib::gen(0, max + 1), coups: 0 }
    }

    pub fn essayer(&mut self, x: i32) -> Option<&'static str> {
        self.coups += 1;
        if x == self.secret {
            None
        } else if x < self.secret {
            Some("Non, il est plus élevé.")
        } else {
            Some("Non, il est moins élevé.")
        }
    }
}

pub fn commentaire(coups: u32) -> &'static str {
    if coups < 12 { "Efficace." } else { "Ce total est trop élevé." }
}
