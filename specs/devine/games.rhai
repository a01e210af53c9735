// Writes out whole games as dialogues, which are then played like those of the spec.

// The dialogue of a game with these guesses. It stops where the game does.
fn dialogue(secret, guesses) {
    let text = "Deviner le nombre entre 1 et 1000 (0 pour abandonner) :\n";
    let left = 10;
    for guess in guesses {
        text += `[[${guess}]]` + "\n";
        if guess == secret {
            return text + "C'est gagne !\n";
        } else if guess == 0 {
            text += "Abandon !\n";
            break;
        } else if guess < 1 || guess > 1000 {
            text += "Essai non pris en compte !\n";
        } else {
            left -= 1;
            let way = if guess < secret { "plus" } else { "moins" };
            let tries = if left > 1 { "essais" } else { "{{essais|essai}}" };
            text += `C'est ${way} ! Il te reste ${left} ${tries}...` + "\n";
            if left == 0 { break; }
        }
    }
    text + `C'est perdu, le nombre a devine etait : ${secret} !` + "\n"
}

fn game(check, secret, guesses) {
    expect_dialogue(check, dialogue(secret, guesses), #{ rand: [secret - 1] });
}

fn random_guess(secret) {
    switch draw(0, 9) {
        0 => draw(-5000, -1),
        1 => draw(1001, 70000),
        2 => secret - 1,
        3 => secret + 1,
        _ => draw(1, 1000),
    }
}

let nine_misses = [100, 900, 200, 800, 300, 700, 400, 600, 499];

game("bounds", 500, [1, 1000, 2, 999, 500]);

let refused = [-1, 1001, -1, 1001, -2, 1002, -1000, 2000, 100000, -1, 66000, -65000];
game("out-of-range", 500, refused + nine_misses + [1001, -1, 501]);

game("first-or-last", 500, [500]);
game("first-or-last", 500, nine_misses + [500]);

game("giving-up", 500, [0]);
game("giving-up", 500, nine_misses + [0]);

game("extreme-secrets", 1, [2, 1000, -1, 1]);
game("extreme-secrets", 1000, [999, 1, 1001, 1000]);

// A number that was already tried is a miss like any other.
game("random-games", 500, [5, 5, 900, 5, 900, 900, 500]);
for round in 0..setting("random-games") {
    let secret = draw(2, 999);
    let guesses = [];
    for turn in 0..draw(2, 14) {
        guesses.push(random_guess(secret));
    }
    game("random-games", secret, guesses + [if round % 2 == 0 { secret } else { 0 }]);
}
