// The sheet's game, one reply at a time. `this` is the state of a game.

fn begin() {
    if !("secret" in this) { this.secret = draw(2, 999); }
    this.left = 10;
    this.rand = [this.secret - 1];
    "Deviner le nombre entre 1 et 1000 (0 pour abandonner) :\n"
}

fn step(guess) {
    let defeat = `C'est perdu, le nombre a devine etait : ${this.secret} !` + "\n";
    this.over = guess == this.secret || guess == 0;
    if guess == this.secret { return "C'est gagne !\n"; }
    if guess == 0 { return "Abandon !\n" + defeat; }
    if guess < 1 || guess > 1000 { return "Essai non pris en compte !\n"; }
    this.left -= 1;
    this.over = this.left == 0;
    let way = if guess < this.secret { "plus" } else { "moins" };
    let tries = if this.left > 1 { "essais" } else { "{{essais|essai}}" };
    `C'est ${way} ! Il te reste ${this.left} ${tries}...` + "\n" + if this.over { defeat } else { "" }
}

// Mostly misses, with the numbers where programs go wrong.
fn pick() {
    let edges = [draw(-5000, -1), draw(1001, 70000), this.secret - 1, this.secret + 1];
    if draw(0, 7) == 0 { [this.secret, 0][draw(0, 1)] } else { edges.get(draw(0, 9)) ?? draw(1, 1000) }
}
