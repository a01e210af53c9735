// Marks a guessing game in the student's own words. One seed always gives one secret, so the secret
// can be found first, and every reply then checked against it.
//
// `this` is the player of player.rhai.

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
            fr: "Chaque essai manqué doit recevoir une indication, dans un seul sens.",
            en: "Each miss must get a hint, and it must point one way only.",
        }, if low == "both" || (high != "both" && is_silent[0] != has_constant_hint) { pair.low.game } else { pair.high.game });
        this.is_readable = false;
        return this.when_low.len > 0 && this.when_high.len > 0;
    }
    if low == () || high == () || low == "unsure" || high == "unsure" {
        this.is_readable = false;
        this.is_doubtful = true;
        review("hints", #{
            code: "unreadable-hints",
            fr: `Le correcteur ne sait pas lire ces indications. Un essai trop petit reçoit « ${this.quoted(pair.low.reply)} », un essai trop grand « ${this.quoted(pair.high.reply)} ».`,
            en: `The grader cannot read these hints. A guess that is too low gets “${this.quoted(pair.low.reply)}”, and one that is too high “${this.quoted(pair.high.reply)}”.`,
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

for hinted in endings {
    if !player.hints_at_the_win(hinted) { continue; }
    player.object("hints", #{
        code: "hint-on-win",
        fr: `${hinted.secret} est le secret, et reçoit pourtant une indication.`,
        en: `${hinted.secret} is the secret, and yet it gets a hint.`,
    }, hinted.game);
}
pass("game", endings[min(2, endings.len - 1)].game);
pass("hints");
let has_varied = player.judge_secrecy(known);
if player.reads_maximum && has_varied { player.judge_range(); }
player.judge_count(endings + if objected("game") || objected("hints") { [] } else { player.play_repeats(known[2 % known.len]) });
player.judge_comment(endings);
