// Plays whole games against a known secret, checking every reply. `this` is the player.

// With words that we cannot read, we may be the ones at fault: a teacher decides.
fn object(check, reason, game) {
    if objected(check) { return; }
    if !this.is_doubtful || game.crashed { fail(check, reason, game); } else { review(check, reason, game); }
}

fn explain_no_secret(search, maximum) {
    if search.game.crashed {
        fail("game", search.game);
    } else if search.beyond == true {
        this.object("range", outside_the_range(maximum), search.game);
    } else {
        this.object("game", #{
            code: "never-found",
            fr: `Aucun nombre de 0 à ${maximum} ne termine cette partie.`,
            en: `No number from 0 to ${maximum} ends this game.`,
        }, search.game);
    }
}

fn outside_the_range(maximum) {
    #{
        code: "secret-outside", args: #{ maximum: maximum },
        fr: `Avec le maximum ${maximum}, les indications envoient hors de l'intervalle de 0 à ${maximum}.`,
        en: `With the maximum ${maximum}, the hints lead outside the range from 0 to ${maximum}.`,
    }
}

// Every number outside `low` to `high`, closing in on them from both sides.
fn misses_around(low, high, maximum) {
    let misses = [];
    for distance in range(maximum, 0, -1) {
        misses += [low - distance, high + distance].filter(|guess| guess >= 0 && guess <= maximum);
    }
    misses
}

// Plays a game of `length` guesses that close in on a known secret. Returns how it ended, if it did so rightly.
fn play(known, length) {
    let maximum = setting("maximum");
    let secret = known.secret;
    let misses = misses_around(secret, secret, maximum);
    let game = this.open(known.seed, maximum).game;
    misses = misses.extract(misses.len - length + 1);
    let has_lied = false;
    for (guess, before) in misses {
        let reply = game.send(guess);
        if this.is_over(reply, game.waiting) {
            // After a false hint, the secret may well have changed.
            if !has_lied { this.object("game", ends_before_found(game, secret, guess, before + 1), game); }
            return;
        }
        if this.meaning(reply) == if guess < secret { "up" } else { "down" } {
            this.remember_hints(reply);
        } else {
            has_lied = true;
            this.has_lied = true;
            this.object("hints", false_hint(secret, guess), game);
        }
    }
    let reply = game.send(secret);
    if !this.is_over(reply, game.waiting) {
        this.object("hints", false_hint(secret, secret), game);
        return;
    }
    this.judge_stop(game, reply, secret);
    game.stop();
    if !game.crashed { #{ game: game, reply: reply, length: length, secret: secret, misses: misses } }
}

fn ends_before_found(game, secret, guess, count) {
    #{
        code: "ends-before-found", kind: if game.waiting { "wrong-output" } else { "ended-early" },
        fr: `Le secret est ${secret}, et le coup n°${count} (${guess}) ${if game.waiting { "ne reçoit pas d'indication" } else { "termine la partie" }}.`,
        en: `The secret is ${secret}, and guess no. ${count} (${guess}) ${if game.waiting { "gets no hint" } else { "ends the game" }}.`,
    }
}

// A summary of the game may recall the hints that earlier guesses got, or count them.
fn hints_at_the_win(ending) {
    let hints = this.hints;
    let misses = ending.misses;
    lines(ending.reply).some(|line| {
        clauses(line).some(|clause| hints.contains(clause))
            && !has(line, `[0-9] (fois|times?)\b`)
            && !integers(line).some(|number| misses.contains(number))
    })
}

fn false_hint(secret, guess) {
    #{
        code: "false-hint", args: #{ secret: secret, guess: guess },
        fr: `Le secret de cette partie est ${secret}, et la réponse à ${guess} le contredit : l'indication est fausse, ou le secret change en cours de partie.`,
        en: `The secret of this game is ${secret}, and the reply to ${guess} contradicts it: the hint is false, or the secret changes during the game.`,
    }
}

// After the win, the program ends, waits for Enter, or offers another game.
fn judge_stop(game, reply, secret) {
    if game.crashed {
        if !objected("game") { fail("game", game); }
        return;
    }
    let question = last_line(reply);
    if !game.waiting || offers_another_game(reply) || (asks_something_else(reply) && this.prelude.len > 0) { return; }
    let constant = this.constant;
    let asks_for_a_guess = clauses(question).all(|clause| constant.contains(clause));
    if !asks_for_a_guess && (speaks_of_maximum(question) || has(question, `continue|encore|again|quit|\?\s*$`)) && !has(question, `appuy|press`) { return; }
    if game.finish() == () {
        this.object("game", #{
            code: "does-not-stop", kind: "wants-input",
            fr: `Le secret ${secret} est trouvé, mais le programme attend encore une saisie.`,
            en: `The secret ${secret} has been found, but the program still waits for input.`,
        }, game);
    }
}
