// Plays the game's side against the student's solver, for every secret of several maxima.

// The least total of guesses over `count` secrets: a balanced tree has 1 at depth 1, 2 at depth 2, and so on.
fn least_total(count) {
    let total = 0;
    let depth = 1;
    while count > 0 {
        let at_this_depth = min(count, 1 << (depth - 1));
        total += depth * at_this_depth;
        count -= at_this_depth;
        depth += 1;
    }
    total
}

// The game and its number of guesses, or `()` once the solver has been failed.
fn play(maximum, secret) {
    let game = start();
    let text = game.send(maximum);
    for guesses in 1..=maximum + 5 {
        let guess = integers(text).pop();
        if !game.waiting {
            fail("solver", game);
            return;
        } else if guess == () {
            fail("solver", #{
                code: "no-guess",
                fr: "Le solveur attend une réponse sans avoir affiché de nombre.",
                en: "The solver waits for an answer without having printed a number.",
            }, game);
            return;
        } else if guess != secret {
            text = game.send(if secret < guess { "plus petit" } else { "plus grand" });
            continue;
        }
        game.send("gagné");
        if game.finish() != () { return #{ game: game, guesses: guesses }; }
        fail("solver", game);
        return;
    }
    fail("solver", #{
        code: "never-finds", args: #{ maximum: maximum, secret: secret },
        fr: `Avec le maximum ${maximum}, le solveur ne propose jamais le secret ${secret}.`,
        en: `With the maximum ${maximum}, the solver never guesses the secret ${secret}.`,
    }, game);
}

for maximum in integers(`${setting("maxima")}`) {
    let total = 0;
    let longest = #{ guesses: 0 };
    for secret in 0..=maximum {
        let played = play(maximum, secret);
        if played == () { return; }
        total += played.guesses;
        if played.guesses > longest.guesses { longest = played; }
    }
    let least = least_total(maximum + 1);
    if total > least {
        fail("solver", #{
            code: "not-optimal", args: #{ maximum: maximum, total: total, least: least },
            fr: `Pour les secrets de 0 à ${maximum}, le solveur joue ${total} coups en tout, alors que ${least} suffisent. Voici sa plus longue partie.`,
            en: `Over the secrets from 0 to ${maximum}, the solver makes ${total} guesses in all, where ${least} are enough. Here is its longest game.`,
        }, longest.game);
        return;
    }
}
pass("solver");
