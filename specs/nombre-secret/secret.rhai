// Marks a guessing game in the student's own words. One seed always gives one secret, so the secret
// can be found first, and every reply then checked against it.
//
// `this` is the player of player.rhai.

// With words that we cannot read, we may be the ones at fault: a teacher decides.
fn object(check, reason, game) {
    if objected(check) { return; }
    if !this.is_doubtful || game.crashed { fail(check, reason, game); } else { review(check, reason, game); }
}

fn cannot_drive(game) {
    review("game", #{
        code: "cannot-drive",
        fr: "Le programme ne commence pas par lire le maximum puis un premier essai, et le correcteur ne sait pas y jouer.",
        en: "The program does not begin by reading the maximum and then a first guess, and the grader cannot play it.",
    }, game);
}

// True if the first number typed is taken as a guess.
fn skips_the_maximum() {
    this.reads_maximum = false;
    let pairs = this.sample(setting("maximum"));
    let readings = if pairs.len > 0 { [this.reading(pairs[0].low.reply), this.reading(pairs[0].high.reply)] } else { [(), ()] };
    this.reads_maximum = readings.contains(()) || readings[0] == readings[1];
    if !this.reads_maximum {
        fail("range", #{
            code: "maximum-not-read",
            fr: "Le programme doit commencer par demander le maximum.",
            en: "The program must begin by asking for the maximum.",
        }, pairs[0].low.game);
    }
    !this.reads_maximum
}

// Says why no low guess was told from a high one.
fn explain_sameness() {
    let sample = this.last_sample;
    if sample.game.crashed || !sample.goes_on {
        fail("game", sample.game);
        return;
    }
    // Another question may stand between the maximum and the guesses.
    let opened = this.open(1, setting("maximum"));
    let game = opened.game;
    let is_understood = speaks_of_maximum(opened.said) && !asks_something_else(game.output);
    if is_understood && clauses(game.send(50)) == clauses(game.send(50)) || this.reading(sample.reply) != () {
        fail("hints", #{
            code: "same-reply",
            fr: "La réponse est la même pour un essai trop petit et pour un essai trop grand.",
            en: "The reply is the same for a guess that is too low and for one that is too high.",
        }, sample.game);
    } else {
        cannot_drive(game);
    }
}

// Checks that the words say what the behaviour has shown. False if the game cannot be played on.
fn judge_words(pair) {
    let low = this.reading(pair.low.reply);
    let high = this.reading(pair.high.reply);
    let constant = this.constant;
    let is_silent = [pair.low, pair.high].map(|played| clauses(played.reply).all(|clause| constant.contains(clause)));
    // A hint that is always printed makes the other side look silent, and this one double.
    let has_constant_hint = constant.some(|clause| direction(clause) != ());
    if low == "both" || high == "both" || is_silent.contains(true) {
        fail("hints", #{
            code: "not-one-hint",
            fr: "Chaque essai manqué doit recevoir une indication, et une seule.",
            en: "Each miss must get one hint, and only one.",
        }, if low == "both" || (high != "both" && is_silent[0] != has_constant_hint) { pair.low.game } else { pair.high.game });
        this.is_readable = false;
        return this.when_low.len > 0 && this.when_high.len > 0;
    }
    if low == () || high == () || low == "unsure" || high == "unsure" {
        this.is_readable = false;
        this.is_doubtful = true;
        review("hints", #{
            code: "unreadable-hints",
            fr: `Le correcteur ne sait pas lire ces indications. Un essai trop petit reçoit « ${join(this.when_low, ", ")} », un essai trop grand « ${join(this.when_high, ", ")} ».`,
            en: `The grader cannot read these hints. A guess that is too low gets “${join(this.when_low, ", ")}”, and one that is too high “${join(this.when_high, ", ")}”.`,
        }, pair.low.game);
        return this.when_low.len > 0 && this.when_high.len > 0;
    }
    if low == "smaller" || high == "bigger" { this.bigger_means = "down"; }
    this.is_reversed = low == "down" || high == "up";
    if this.is_reversed || this.meaning(pair.low.reply) == this.meaning(pair.high.reply) {
        let is_low_wrong = low == "down";
        fail("hints", #{
            code: "hints-reversed",
            fr: `Cet essai est trop ${if is_low_wrong { "petit" } else { "grand" }}, mais l'indication envoie dans le mauvais sens.`,
            en: `This guess is too ${if is_low_wrong { "low" } else { "high" }}, but the hint points the wrong way.`,
        }, if is_low_wrong { pair.low.game } else { pair.high.game });
    }
    this.meaning(pair.low.reply) == "up" && this.meaning(pair.high.reply) == "down"
}

// A secret that our seed does not fix cannot be known in advance.
fn is_repeatable(maximum) {
    for seed in 1..=3 {
        let transcripts = [];
        for twice in 0..2 {
            let game = this.open(seed, maximum).game;
            transcripts.push([50, 25, 75, 12, 88, 37, 63].map(|guess| game.send(guess * maximum / 100)));
            game.stop();
            if game.crashed { return true; }
        }
        if transcripts[0] != transcripts[1] { return false; }
    }
    true
}

fn explain_no_secret(search, maximum) {
    if search.game.crashed {
        fail("game", search.game);
    } else if search.beyond {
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

// Plays a game of `length` guesses that close in on a known secret. Returns how it ended, if it did so rightly.
fn play(known, length) {
    let maximum = setting("maximum");
    let secret = known.secret;
    let misses = [];
    for distance in range(maximum, 0, -1) {
        misses += [secret - distance, secret + distance].filter(|guess| guess >= 0 && guess <= maximum);
    }
    let game = this.open(known.seed, maximum).game;
    for guess in misses.extract(misses.len - length + 1) {
        let reply = game.send(guess);
        if this.is_over(reply, game.waiting) {
            this.object("game", #{
                code: "ends-before-found", kind: if game.waiting { "wrong-output" } else { "ended-early" },
                fr: `Le secret est ${secret}, et ${guess} termine la partie ou ne reçoit pas d'indication.`,
                en: `The secret is ${secret}, and ${guess} ends the game or gets no hint.`,
            }, game);
            return;
        }
        if this.meaning(reply) != if guess < secret { "up" } else { "down" } {
            this.has_lied = true;
            this.object("hints", false_hint(secret, guess), game);
            return;
        }
        this.remember_hints(reply);
    }
    let reply = game.send(secret);
    if !this.is_over(reply, game.waiting) {
        this.object("hints", false_hint(secret, secret), game);
        return;
    }
    this.judge_stop(game, reply, secret);
    game.stop();
    if !game.crashed { #{ game: game, reply: reply, length: length, secret: secret } }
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
        fail("secrecy", #{
            code: "secret-shown",
            fr: `Le programme dévoile le secret (ici ${missed[0].secret}) avant qu'il soit trouvé.`,
            en: `The program gives the secret away (here ${missed[0].secret}) before it is found.`,
        }, missed[0].misses[0].game);
    }
    pass("secrecy");
    secrets.some(|secret| secret != first_secret)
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
            let guess = (low + high) / 2;
            if game.ended { return false; }
            let reply = game.send(guess);
            if game.crashed {
                fail("range", game);
                return true;
            }
            if this.is_over(reply, game.waiting) {
                if game.waiting && clauses(reply) == question { return false; }
                if !seen.contains(guess) { seen.push(guess); }
                break;
            }
            if this.meaning(reply) == "up" { low = guess + 1; } else { high = guess - 1; }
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

fn judge_range(known) {
    let maximum = setting("maximum");
    if !this.judge_ends(2) && !this.judge_ends(10) {
        review("range", #{
            code: "small-maximum-refused",
            fr: "Le programme refuse les petits maximums, qui servent à vérifier les bornes.",
            en: "The program refuses small maxima, which are how the ends are checked.",
        }, this.open(1, 2).game);
    }
    // A draw can be right for a small maximum and still ignore a large one.
    let played = ();
    let is_high = known.some(|found| found.secret > maximum / 2);
    for seed in 200..230 {
        if is_high { break; }
        played = this.try_once(seed, maximum, maximum / 2);
        is_high = this.meaning(played.reply) == "up";
    }
    if !is_high {
        this.object("range", #{
            code: "maximum-ignored",
            fr: `Avec le maximum ${maximum}, le secret ne dépasse jamais ${maximum / 2}.`,
            en: `With the maximum ${maximum}, the secret is never above ${maximum / 2}.`,
        }, played.game);
    }
    pass("range");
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

let maximum = setting("maximum");
let player = new_player();
let first = start();
if !first.waiting {
    fail("game", first);
    return;
}
first.stop();
if !player.find_prelude(first.output) {
    cannot_drive(first);
    return;
}
if player.prelude.len == 0 && !has(first.output, `max|borne|limit|bound`) { player.skips_the_maximum(); }

let pairs = player.sample(maximum);
if pairs.len == 0 {
    player.explain_sameness();
    return;
}
player.learn(pairs);
if !player.judge_words(pairs[0]) { return; }
if !player.is_repeatable(maximum) {
    review("game", #{
        code: "not-repeatable",
        fr: "Le secret vient d'une source de hasard que le correcteur ne peut pas fixer.",
        en: "The secret comes from a source of chance that the grader cannot fix.",
    }, first);
    return;
}

let known = [];
for seed in 1..=6 {
    let search = player.find_secret(seed, maximum);
    if search.secret == () {
        player.explain_no_secret(search, maximum);
        if search.beyond != true { return; }
    } else {
        known.push(search);
    }
}
if known.len < 2 { return; }

// Short games first, for a short proof. The last one tries every number.
let endings = [];
for game in [[0, 1], [0, 2], [0, 4], [1, 3], [1, 9], [0, setting("long-game")], [1, 41], [0, maximum + 1]] {
    let ending = player.play(known[game[0]], game[1]);
    if ending != () { endings.push(ending); }
}
if endings.len == 0 { return; }

let hints = player.hints;
let hinted = endings.find(|ending| clauses(ending.reply).some(|clause| hints.contains(clause)));
if hinted != () {
    player.object("hints", #{
        code: "hint-on-win",
        fr: `${hinted.secret} est le secret, et reçoit pourtant une indication.`,
        en: `${hinted.secret} is the secret, and yet it gets a hint.`,
    }, hinted.game);
}
pass("game", endings[min(2, endings.len - 1)].game);
pass("hints");
let has_varied = player.judge_secrecy(known);
if player.reads_maximum && has_varied && !player.has_lied { player.judge_range(known); }
player.judge_count(endings + if objected("game") || objected("hints") { [] } else { player.play_repeats(known[2 % known.len]) });
player.judge_comment(endings);
