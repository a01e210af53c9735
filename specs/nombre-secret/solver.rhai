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
            fail("solver", #{
                code: "stops-too-soon", kind: "ended-early", args: #{ maximum: maximum, secret: secret },
                fr: `Avec le maximum ${maximum} et le secret ${secret}, le solveur s'arrête sans avoir lu « gagné ».`,
                en: `With the maximum ${maximum} and the secret ${secret}, the solver stops without having read “gagné”.`,
            }, game);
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

// Too many secrets to try them all; but with the least total, no game is longer than the tree is deep.
let large = setting("large-maximum");
let depth = least_total(large + 1) - least_total(large);
for secret in [0, 1, large / 3, large * 2 / 3, large - 1, large] {
    let played = play(large, secret);
    if played == () { return; }
    if played.guesses > depth {
        fail("solver", #{
            code: "game-too-long", args: #{ maximum: large, secret: secret },
            fr: `Avec le maximum ${large}, le solveur joue ${played.guesses} coups pour trouver ${secret}, alors que ${depth} suffisent toujours.`,
            en: `With the maximum ${large}, the solver takes ${played.guesses} guesses to find ${secret}, where ${depth} are always enough.`,
        }, played.game);
        return;
    }
}
pass("solver");
