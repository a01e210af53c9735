// Plays the game's side against the student's solver, for every secret of several maxima.

// The least total of guesses over `count` secrets: a balanced tree has 1 at depth 1, 2 at depth 2, and so on.
fn least_total(count) {
    if count == 0 { 0 } else { count + least_total(count / 2) + least_total((count - 1) / 2) }
}

// The game and its number of guesses. A fault of the solver ends the script.
fn play(maximum, secret) {
    let game = start();
    let text = game.send(maximum);
    let facts = #{ maximum: maximum, secret: secret };
    let fault = reason("never-finds", facts);
    for guesses in 1..=maximum + 5 {
        let guess = integers(text).pop();
        if !game.waiting || guess == () {
            fault = if game.waiting { "no-guess" } else { reason("stops-too-soon", facts) + #{ kind: "ended-early" } };
            break;
        } else if guess == secret {
            game.send("gagné");
            if game.finish() != () { return #{ game: game, guesses: guesses }; }
            fail("solver", game);
            exit();
        }
        text = game.send(if secret < guess { "plus petit" } else { "plus grand" });
    }
    fail("solver", fault, game);
    exit();
}

for maximum in integers(`${MAXIMA}`) {
    let facts = #{ maximum: maximum, total: 0, least: least_total(maximum + 1) };
    let longest = #{ guesses: 0 };
    for secret in 0..=maximum {
        let played = play(maximum, secret);
        facts.total += played.guesses;
        if played.guesses > longest.guesses { longest = played; }
    }
    if facts.total > facts.least { return fail("solver", reason("not-optimal", facts), longest.game); }
}

// Too many secrets to try them all; but with the least total, no game is longer than the tree is deep.
let depth = 0;
while (LARGE_MAXIMUM + 1) >> depth > 0 { depth += 1; }
for secret in [0, 1, LARGE_MAXIMUM / 3, LARGE_MAXIMUM * 2 / 3, LARGE_MAXIMUM - 1, LARGE_MAXIMUM] {
    let played = play(LARGE_MAXIMUM, secret);
    let facts = #{ maximum: LARGE_MAXIMUM, secret: secret, guesses: played.guesses, enough: depth };
    if played.guesses > depth { return fail("solver", reason("game-too-long", facts), played.game); }
}
pass("solver");
