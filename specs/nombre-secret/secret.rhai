// Marks a guessing game in the student's own words. One seed always gives one secret, so the secret
// can be found first, and every reply then checked against it. `this` is the player of player.rhai.

// Checks that the words say what the behaviour has shown. False if they cannot be relied on.
fn judge_words(pair) {
    let low = this.reading(pair.low.reply);
    let high = this.reading(pair.high.reply);
    let own = #{ low: news(lines(pair.low.reply), this.constant), high: news(lines(pair.high.reply), this.constant) };
    // A hint that is always printed makes the other side look silent, and this one double.
    let has_constant_hint = this.constant.some(|clause| hints::direction(clause) != ());
    let is_silent = (own.low == "" || own.high == "") && (low ?? high) != ();
    if low == "both" || high == "both" || is_silent {
        let is_low = low == "both" || high != "both" && (own.low == "") != has_constant_hint;
        object("hints", "not-one-hint", if is_low { pair.low.game } else { pair.high.game });
    } else if [low, high].some(|way| way == () || way == "unsure") {
        doubt();
        object("hints", reason("unreadable-hints", own), pair.low.game);
    } else {
        if low == "smaller" || high == "bigger" { this.means += #{ bigger: "down", smaller: "up" }; }
        if low == "down" || high == "up" { this.means += #{ up: "down", down: "up" }; }
        let is_sound = this.meaning(pair.low.reply) == "up" && this.meaning(pair.high.reply) == "down";
        if low == "down" { object("hints", "hints-reversed-low", pair.low.game); }
        if high == "up" || !is_sound { object("hints", "hints-reversed", pair.high.game); }
        return is_sound;
    }
    false
}

// Numbers that close in on the secret from both sides, repeated if need be. The ends of the range are judged apart.
fn misses(secret, count) {
    let top = this.top;
    let misses = [];
    for distance in 1..min(top, count + 1) {
        misses = [secret - distance, secret + distance].filter(|guess| guess > 0 && guess < top) + misses;
    }
    while misses.len < count { misses += misses; }
    misses.extract(misses.len - count)
}

// Plays these misses and then the secret, checking every reply. Returns how it ended, if it did so rightly.
fn play(known, misses) {
    let secret = known.secret;
    let game = this.open(known.seed, MAXIMUM);
    for (guess, before) in misses + [secret] {
        let facts = #{ secret: secret, guess: guess, turn: before + 1 };
        let reply = game.send(guess);
        let is_true = guess != secret && this.meaning(reply) == if guess < secret { "up" } else { "down" };
        // Beside a true hint, "bravo" is only encouragement.
        let goes_on = is_true && game.waiting && !says(reply, "another-game");
        if !goes_on && this.is_over(reply, game.waiting) {
            let ending = #{ game: game, reply: reply, secret: secret, misses: misses, length: before + 1 };
            if guess == secret { return this.conclude(ending); }
            // After a false hint the secret may well have changed, unless games always end at this turn.
            let is_proved = !this.has_lied || this.longest == before || game.crashed;
            this.longest = before;
            let kind = #{ kind: if game.waiting { "wrong-output" } else { "ended-early" } };
            return if is_proved { object("game", reason("ends-before-found", facts) + kind, game) };
        } else if !is_true {
            this.has_lied = true;
            object("hints", reason("false-hint", facts), game);
        }
        for clause in lines(news(clauses(reply), this.constant + this.hints)) {
            if this.meaning(clause) != () { this.hints.push(clause); }
        }
        // Two games that each show their own secret at one turn are no coincidence, unless it has been deduced.
        let shows = integers(reply).contains(secret) && misses.extract(0, before + 1).all(|n| abs(n - secret) > 1);
        if shows && (this.leaks[`${before}`] ?? secret) != secret { this.leak = #{ secret: secret, game: game }; }
        if shows { this.leaks[`${before}`] = secret; }
    }
}

// After the win, the program ends, waits for Enter, or offers another game. The count may come only then.
fn conclude(ending) {
    let game = ending.game;
    let facts = #{ secret: ending.secret };
    for line in lines(ending.reply) {
        // A summary of the game may recall the hints that earlier guesses got, or count them.
        let is_summary = has(line, `[0-9] (fois|times?)\b`) || integers(line).some(|n| ending.misses.contains(n));
        let is_hint = lines(news(clauses(line), this.hints)) != clauses(line);
        if is_hint && !is_summary { this.hinted_win = this.hinted_win ?? ending; }
    }
    let news = news(lines(ending.reply), this.usual);
    let asks_anew = says(news, "another-game") || says(question_in(news), "asks-maximum") || answers_to(news).len > 0;
    if game.waiting && !asks_anew && this.meaning(game.again().send(this.misses(ending.secret, 1)[0])) != () {
        object("game", reason("does-not-stop", facts) + #{ kind: "wants-input" }, game);
    }
    ending.reply += "\n" + (game.decline() ?? "");
    // A program that we could not bring to its end may have had more to say.
    if game.waiting && !objected("game") && integers(ending.reply).all(|n| n == facts.secret) { doubt(); }
    game.stop();
    if game.crashed { object("game", game); } else { ending }
}

// A slip, and so judged last: a check keeps its first objection, and a false hint costs more.
fn judge_hinted_win() {
    let ending = this.hinted_win ?? return;
    object("hints", reason("hint-on-win", #{ secret: ending.secret }) + #{ keeps: 0.5 }, ending.game);
}

fn judge_secrecy(known) {
    let missed = known.filter(|found| found.miss != ());
    let gives_away = |found| {
        integers(found.miss.said + found.miss.reply).contains(found.secret)
            || integers(found.miss.reply).some(|number| abs(number) == abs(found.secret - found.miss.guess))
    };
    let leak = if missed.len >= 4 && missed.all(gives_away) { missed[0] + missed[0].miss } else { this.leak };
    if leak != () { object("secrecy", reason("secret-shown", #{ secret: leak.secret }), leak.game); }
    pass("secrecy");
}

// Draws secrets under a small maximum until both ends have shown. False if the program refuses that maximum.
fn judge_ends(maximum) {
    let usual = clauses(this.try_once(100, MAXIMUM, 1).said);
    let small = this.try_once(100, maximum, 1);
    if clauses(small.said) != usual && news(clauses(small.reply), clauses(small.said)) == "" { return false; }
    let secrets = draws(0, maximum);
    while secrets.wants_more {
        let found = this.find_secret(100 + secrets.count, maximum, maximum);
        if found.secret == () && found.game.crashed { object("range", found.game); return true; }
        secrets.add(found.secret ?? -1);
    }
    let faults = #{ outside: "secret-outside", "misses-low": "zero-never-drawn", "misses-high": "maximum-never-drawn" };
    let facts = #{ maximum: maximum, games: secrets.count };
    if secrets.flaw == () { return true; }
    object("range", reason(faults[secrets.flaw] ?? "ends-never-drawn", facts), this.last.game);
    true
}

// Looks for a secret in the upper half, unless the program says that it does not take that maximum.
fn judge_upper_half(maximum) {
    let usual = clauses(this.try_once(200, MAXIMUM, 1).said);
    let hints = 0;
    for seed in 200..230 {
        let played = this.try_once(seed, maximum, maximum / 2);
        if played.is_broken { return object("range", played.game); }
        if clauses(played.said) != usual || this.meaning(played.reply) == "up" { return; }
        if this.meaning(played.reply) == "down" { hints += 1; }
    }
    let facts = #{ maximum: maximum, half: maximum / 2 };
    if hints > 20 { object("range", reason("maximum-ignored", facts), this.last.game); }
}

fn judge_range(known) {
    if !objected("range") && !this.judge_ends(2) && !this.judge_ends(10) {
        review("range", "small-maximum-refused", this.last.game);
    }
    // A draw can be right for a small maximum and still ignore a large one.
    for large in [MAXIMUM] + integers(`${LARGE_MAXIMA}`) { if !objected("range") { this.judge_upper_half(large); } }
    // The ends are guesses like any other.
    for guess in [0, MAXIMUM].filter(|guess| guess != known.secret && !objected("range") && !objected("hints")) {
        let played = this.try_once(known.seed, MAXIMUM, guess);
        if !this.is_over(played.reply, played.goes_on) { this.play(known, [guess]); continue; }
        object("range", reason("end-refused", #{ guess: guess }), played.game);
    }
    pass("range");
}

fn judge_count(endings) {
    let wrong = endings.filter(|ending| !integers(ending.reply).contains(ending.length));
    wrong.retain(|ending| ending.length > 3 || !says(ending.reply, `${ending.length}`));
    // A running count that is right does not excuse a final one that is off by one.
    let longer = endings.filter(|ending| ending.length > 3 && ending.length != ending.secret);
    let prompts = this.constant;
    let shows = |ending, n| integers(news(split_at_each(ending.reply, `[!?\n]+|\.\s`), prompts)).contains(n);
    let is_off = |slip| longer.all(|end| shows.call(end, end.length + slip) && !shows.call(end, end.length));
    let slip = if longer.len > 0 { [-1, 1].find(is_off) };
    let ending = if slip != () { longer[0] } else { wrong.find(|ending| ending.length > 1) ?? wrong.get(0) };
    let name = switch slip { -1 => "guess-count-low", 1 => "guess-count-high", _ => "guess-count" };
    if ending != () { object("count", reason(name, #{ expected: ending.length }), ending.game); }
    pass("count");
}

// `endings` are games of one secret, the shortest first, so that nothing but their length tells them apart.
fn judge_comment(endings) {
    let long = endings[-1];
    let optimum = (this.top + 1).to_float().log(2.0);
    let is_near = numbers(long.reply).some(|number| abs(number.value - optimum) < 1.5 && number.value != long.secret);
    let states_optimum = says(long.reply, "bisection") || is_near && says(long.reply, "optimum");
    if !states_optimum && endings.all(|ending| gist(ending.reply) == gist(long.reply)) {
        // Only a fault that is charged elsewhere keeps the long game from being played.
        return if long.length >= LONG_GAME { object("comment", "no-comment", long.game) };
    }
    let short = clauses(join(endings.filter(|ending| ending.length <= 4).map(|ending| ending.reply), "\n"));
    let of_short = news(short, clauses(long.reply));
    let of_long = news(clauses(long.reply), short);
    let is_praised = which(of_long, ["praise", "blame"]) == "praise";
    let is_kind = |text| says(text, "praise") || says(text, "approval");
    if long.length >= LONG_GAME && is_praised && !says(of_short, "praise") {
        if !says(of_short, "blame") { doubt(); }
        object("comment", reason("long-game-praised", #{ length: long.length }), long.game);
    } else if long.length >= LONG_GAME && !says(of_long, "blame") && !is_kind.call(of_short) {
        // One side reads the wrong way round, and the other is in words that we do not know.
        if says(of_short, "blame") || is_kind.call(of_long) {
            review("comment", reason("comments-swapped", #{ length: long.length }), long.game);
        }
    }
    pass("comment");
}

let player = new_player();
let first = start();
if !first.waiting { return fail("game", first); }
let way = player.find_way() ?? return review("game", "cannot-drive", first);
let pair = way.pairs.get(0) ?? #{ low: way.last, high: way.last };
// A menu may have led to another game than the sheet's, and a question between guesses would put us out of step.
let maxima_read = way.answers.filter(|answer| answer == "max").len;
let is_asked = says(way.last.said, "asks-maximum") || way.pairs.len > 0 || player.reading(way.last.reply) != ();
if way.is_risky || !way.is_plain && maxima_read != 1 || !is_asked { doubt(); }
if says(question_in(pair.low.reply), "asks-yes-no") { doubt(); }
if !pair.low.goes_on { return object("game", way.last.game); }
player += #{ way: way.answers, top: way.top, is_probing: false };
player.learn(if way.pairs.len > 0 { way.pairs } else { [pair] });
player.is_readable = way.pairs.len > 0 && player.judge_words(pair);
player.has_lied = !player.is_readable && (player.when_low.len == 0 || player.when_high.len == 0);

let known = [];
for seed in 1..=6 {
    let found = player.find_secret(seed, MAXIMUM, player.top);
    // A secret that our seed does not fix cannot be known in advance.
    let is_repeatable = found.game.crashed || found.game.again().transcript == found.game.transcript;
    if !is_repeatable { return review("game", "not-repeatable", first); }
    if found.secret != () { known.push(found); continue; }
    if found.game.crashed { object("game", found.game); continue; }
    if way.pairs.len == 0 && player.reading(way.last.reply) == () { return review("game", "cannot-drive", first); }
    let fault = if found.is_beyond { ["range", "secret-outside"] } else { ["game", "never-found"] };
    object(fault[0], reason(fault[1], #{ maximum: player.top }), found.game);
}
if way.pairs.len == 0 { object("hints", "same-reply", pair.low.game); }
if maxima_read == 0 { object("range", "maximum-not-read", pair.low.game); }
if player.top > MAXIMUM { object("range", reason("secret-outside", #{ maximum: MAXIMUM }), pair.high.game); }
if known.len < 2 { return; }

// Short games first, for a short proof. The last one tries every number.
let endings = [];
for game in [[0, 1], [0, 2], [0, 4], [1, 3], [1, 9], [0, LONG_GAME], [1, LONG_GAME], [2, min(player.top, 100) - 1]] {
    let found = known[game[0] % known.len];
    endings.push(player.play(found, player.misses(found.secret, game[1] - 1)));
}
// Under a limit on tries, the longest game allowed stands in for the long one.
if (player.longest ?? 0) > 4 {
    endings.push(player.play(known[0], player.misses(known[0].secret, player.longest - 1)));
}
endings.retain(|ending| ending != ());
// Nothing is earned by what was hardly seen: a game must have lasted a few guesses.
let proof = endings.find(|ending| ending.length > 2);
if proof == () && objected("game") { return player.judge_hinted_win(); }
let first_secret = known[0].secret;
if known.all(|found| found.secret == first_secret) {
    object("secrecy", reason("secret-never-varies", #{ secret: first_secret }), known[0].game);
} else {
    player.judge_secrecy(known);
    player.judge_range(known[0]);
}
if proof == () { return player.judge_hinted_win(); }
pass("game", proof.game);
pass("hints");
// A repeated guess counts, unless the program tells the player that it noticed.
let miss = player.misses(known[1].secret, 1)[0];
let game = player.open(known[1].seed, MAXIMUM);
let counts_repeats = !objected("game") && !objected("hints") && player.hinted_win == () && clauses(game.send(miss)) == clauses(game.send(miss));
let counted = endings.filter(|ending| counts_repeats || ending.length < player.top - 1);
if counts_repeats { counted.push(player.play(known[1], [miss, miss, miss, miss, miss, miss, miss, miss])); }
player.judge_hinted_win();
player.judge_count(counted.filter(|ending| ending != ()));
endings.retain(|ending| ending.secret == first_secret);
if endings.len > 0 { player.judge_comment(endings); }
