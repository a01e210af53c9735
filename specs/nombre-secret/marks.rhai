// Marks the secrecy, the range, the count and the comment. `this` is the player.

// Returns whether the secret varies.
fn judge_secrecy(known) {
    let secrets = known.map(|found| found.secret);
    let first_secret = secrets[0];
    let missed = known.filter(|found| found.misses.len > 0);
    let gives_away = |found| {
        let miss = found.misses[0];
        integers(miss.said + "\n" + miss.reply).contains(found.secret) || integers(miss.reply).map(|number| abs(number)).contains(abs(found.secret - miss.guess))
    };
    if secrets.all(|secret| secret == first_secret) {
        fail("secrecy", #{
            code: "secret-never-varies", args: #{ secret: secrets[0] },
            fr: `Le secret vaut ${secrets[0]} à chaque exécution : il doit être tiré au hasard.`,
            en: `The secret is ${secrets[0]} on every run: it must be drawn at random.`,
        }, this.try_once(known[0].seed, setting("maximum"), secrets[0]).game);
    } else if missed.len >= 4 && missed.all(gives_away) {
        fail("secrecy", secret_shown(missed[0].secret), missed[0].misses[0].game);
    } else {
        this.look_for_late_leak(known);
    }
    pass("secrecy");
    secrets.some(|secret| secret != first_secret)
}

fn secret_shown(secret) {
    #{
        code: "secret-shown",
        fr: `Le programme dévoile le secret (ici ${secret}) avant qu'il soit trouvé.`,
        en: `The program gives the secret away (here ${secret}) before it is found.`,
    }
}

// Gives the same misses to three games. A turn at which each shows its own secret is no coincidence.
fn look_for_late_leak(known) {
    let maximum = setting("maximum");
    known.sort(|a, b| a.secret - b.secret);
    known.dedup(|a, b| a.secret == b.secret);
    if known.len < 3 { return; }
    let three = known.extract(0, 3);
    for at in 1..known.len - 2 {
        if known[at + 2].secret - known[at].secret < three[2].secret - three[0].secret { three = known.extract(at, 3); }
    }
    let misses = misses_around(three[0].secret, three[2].secret, maximum);
    let games = [];
    for found in three { games.push(this.open(found.seed, maximum).game); }
    for guess in misses.extract(0, setting("long-game")) {
        let shown = [];
        for at in 0..3 { shown.push(integers(games[at].send(guess))); }
        if games.some(|game| !game.waiting) || objected("game") { break; }
        if [0, 1, 2].all(|at| shown[at].contains(three[at].secret) && !shown.all(|numbers| numbers.contains(three[at].secret))) {
            fail("secrecy", secret_shown(three[0].secret), games[0]);
            break;
        }
    }
    for game in games { game.stop(); }
}

// Draws secrets under a small maximum until both ends have shown. False if the program refuses that maximum.
//
// An end is drawn once in maximum + 1, or half as often by a program that rounds: over 32 times that
// many seeds, a right program misses one less than once in a million.
fn judge_ends(maximum) {
    let seen = [];
    let game = ();
    for seed in 100..100 + 32 * (maximum + 1) {
        game = this.open(seed, maximum).game;
        let question = clauses(game.output);
        let low = 0;
        let high = maximum;
        while low <= high {
            let guess = if this.has_lied { low } else { (low + high) / 2 };
            if game.ended { return false; }
            let reply = game.send(guess);
            if has_broken_off(game, reply) {
                fail("range", game);
                return true;
            }
            if this.is_over(reply, game.waiting) {
                if game.waiting && clauses(reply) == question { return false; }
                if !seen.contains(guess) { seen.push(guess); }
                break;
            }
            if this.has_lied || this.meaning(reply) == "up" { low = guess + 1; } else { high = guess - 1; }
        }
        game.stop();
        if low > high {
            this.object("range", outside_the_range(maximum), game);
            return true;
        }
        // Keep drawing for a while, in case a secret beyond the maximum turns up.
        if seed >= 148 && seen.contains(0) && seen.contains(maximum) { break; }
    }
    for end in [maximum, 0].filter(|end| !seen.contains(end)) {
        this.object("range", #{
            code: if end == 0 { "zero-never-drawn" } else { "maximum-never-drawn" }, args: #{ maximum: maximum },
            fr: `Avec le maximum ${maximum}, le secret ne vaut jamais ${end}, en ${32 * (maximum + 1)} parties. Les deux bornes doivent pouvoir sortir.`,
            en: `With the maximum ${maximum}, the secret is never ${end}, in ${32 * (maximum + 1)} games. Both ends must be possible.`,
        }, game);
    }
    true
}

fn judge_range() {
    let maximum = setting("maximum");
    if !this.judge_ends(2) && !this.judge_ends(10) {
        review("range", #{
            code: "small-maximum-refused",
            fr: "Le programme refuse les petits maximums, qui servent à vérifier les bornes.",
            en: "The program refuses small maxima, which are how the ends are checked.",
        }, this.open(1, 2).game);
    }
    // A draw can be right for a small maximum and still ignore a large one.
    for large in [maximum] + integers(`${setting("large-maxima")}`) {
        if objected("range") || !this.judge_upper_half(large) { break; }
    }
    pass("range");
}

// Looks for a secret in the upper half. False if the program says that it does not take that maximum.
fn judge_upper_half(maximum) {
    let usual = this.try_once(200, setting("maximum"), 0);
    let game = ();
    let without_hint = 0;
    for seed in 200..230 {
        let played = this.try_once(seed, maximum, maximum / 2);
        game = played.game;
        if has_broken_off(game, played.reply) {
            fail("range", game);
            return false;
        }
        let meaning = if played.goes_on { this.meaning(played.reply) };
        if meaning == () { without_hint += 1; }
        if without_hint > 3 || clauses(played.said) != clauses(usual.said) { return false; }
        if meaning == "up" { return true; }
    }
    this.object("range", #{
        code: "maximum-ignored", args: #{ maximum: maximum },
        fr: `Avec le maximum ${maximum}, le secret ne dépasse jamais ${maximum / 2}, en 30 parties.`,
        en: `With the maximum ${maximum}, the secret is never above ${maximum / 2}, in 30 games.`,
    }, game);
    true
}

// The numbers of an ending, without those of the sentences that every turn prints.
fn own_numbers(ending) {
    integers(join(this.without_constants(split_at_each(ending.reply, `[!?\n]+|\.\s`)), " ; "))
}

// The same miss, eight times. Each counts, unless the program tells the player that it noticed.
fn play_repeats(known) {
    let game = this.open(known.seed, setting("maximum")).game;
    let replies = [];
    for turn in 0..8 { replies.push(clauses(game.send(if known.secret == 50 { 51 } else { 50 }))); }
    let ending = #{ game: game, reply: game.send(known.secret), length: 9, secret: known.secret };
    game.stop();
    if replies[0] == replies[1] && replies[0] == replies[7] { [ending] } else { [] }
}

fn judge_count(endings) {
    let spelt = ["", `\b(premiere?|un|une|first|one|single|once|direct\w*|emblee)\b`, `\b(deux\w*|seconde?|two|twice)\b`, `\b(trois\w*|three|third)\b`];
    let wrong = endings.filter(|ending| !integers(ending.reply).contains(ending.length) && !(ending.length <= 3 && has(ending.reply, spelt[ending.length])));
    // A running count that is right does not excuse a final one that is off by one.
    for slip in [-1, 1] {
        let longer = endings.filter(|ending| ending.length > 3);
        let is_off = longer.len > 0;
        for ending in longer {
            let own = this.own_numbers(ending);
            is_off = is_off && own.contains(ending.length + slip) && (!own.contains(ending.length) || ending.length == ending.secret);
        }
        if is_off && wrong.len == 0 { wrong = longer; }
    }
    if wrong.len > 0 {
        let ending = wrong.find(|ending| ending.length > 1) ?? wrong[0];
        this.object("count", #{
            code: "guess-count", args: #{ expected: ending.length },
            fr: `Le secret est trouvé au coup n°${ending.length}, et la fin n'affiche pas ce nombre. Le coup gagnant compte aussi.`,
            en: `The secret is found on guess no. ${ending.length}, and the end does not show that number. The winning guess counts too.`,
        }, ending.game);
    }
    pass("count");
}

// What an ending says, apart from its numbers and their plurals.
fn gist(reply) {
    let grammar = `\b(a|ont|est|sont|etait|etaient|was|were|is|are|has|have|er|ere|e|eme|ieme|st|nd|rd|th|s|un|une|deux|trois|one|two|three|seule?)\b`;
    let stems = words(without(reply, grammar)).map(|word| without(word, `(ies|y|sses|ss|es|e|s|x|ent)$`));
    stems.sort();
    stems.dedup();
    // Stars and smileys are a comment too.
    [stems, without(reply, `[\w\s,.'\[\]/%-]|\(s\)`)]
}

fn states_the_optimum(long) {
    let optimum = (setting("maximum") + 1).to_float().log(2.0);
    let near_optimum = numbers(long.reply).some(|number| abs(number.value - optimum) < 1.5 && number.value != long.secret);
    has(long.reply, `dichotom|binary search|recherche binaire|bisect|log ?2|(coup|divis)\w* .{0,30}(en|par) deux|halv|milieu|middle`)
        || (near_optimum && has(long.reply, `optim|ideal|minim|maxim|au (plus|mieux|pire)|suffi|theori|moyenne|parfait|meilleur|possible|pouv|peut|aurai|auriez|necessaire|best|at most|average|perfect|enough|could|need|par\b|objectif|worst`))
}

fn judge_comment(endings) {
    let long = endings.filter(|ending| ending.length >= 30);
    if long.len == 0 { return; }
    // Games of one secret, so that nothing but their length tells them apart.
    let secret = long[0].secret;
    let gists = endings.filter(|ending| ending.secret == secret).map(|ending| gist(ending.reply));
    gists.dedup();
    let varies = gists.len > 1;
    if !varies && !long.all(|ending| states_the_optimum(ending)) {
        this.object("comment", #{
            code: "no-comment",
            fr: "La fin dit la même chose après une partie très courte et après une très longue, et ne donne pas le nombre de coups optimal.",
            en: "The end says the same after a very short game and after a very long one, and does not state the optimal number of guesses.",
        }, long[0].game);
    }
    pass("comment");
}
