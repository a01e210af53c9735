// Learns how to play a student's game from the way it behaves. `this` is the player.

import "hints" as hints;

fn new_player() {
    #{
        // The answers that lead to the first guess, "max" among them, and the highest number worth guessing.
        way: [], top: MAXIMUM, is_probing: true,
        // The clauses seen in any miss, in all, only after a low guess or a high one, and those given as hints.
        usual: [], constant: [], when_low: [], when_high: [], hints: [],
        // How each clause reads, whether the words give the direction, and what each reading means here.
        readings: #{}, is_readable: true,
        means: #{ up: "up", down: "down", both: "both", bigger: "up", smaller: "down" },
        // Whether a hint was false, after which no search may rely on them; and the turns that showed a secret.
        has_lied: false, leaks: #{},
        // The first game whose winning guess got a hint.
        hinted_win: (),
    }
}

fn question_in(text) { lines(text).filter(|line| words(line).len > 0).pop() ?? "" }

// What to answer a question that is neither a guess nor the maximum, the likeliest first.
fn answers_to(text) {
    let answers = [];
    for kind in [["name", "Camille"], ["minimum", "0"], ["tries", "1000"], ["pause", ""], ["yes-no", "o", "oui", "y", "1"]] {
        if says(question_in(text), `asks-${kind[0]}`) { answers += kind.extract(1); }
    }
    if answers.len > 0 || says(question_in(text), "asks-maximum") { return answers; }
    let letter = capture(question_in(text), `[\[(]([a-z])[\]) ]|\b([b-z]) (?:pour|to|for)\b`);
    if letter != () { return [letter[1] + letter[2], (letter[1] + letter[2]).to_upper()]; }
    let is_list = has(text, `(?s)\b1\b.*\b2\b`) || has(text, `(?m)^\W*1\W.*\n\W*[0q]\W`);
    if is_list || says(question_in(text), "asks-menu") { ["1", "2", "3", "jouer", "play"] } else { [] }
}

// Starts a game, up to its first guess.
fn open(seed, maximum) {
    let game = start(#{ seed: seed, probe: this.is_probing });
    for answer in this.way { game.send(if answer == "max" { maximum } else { answer }); }
    game
}

// A new game of one guess. A crash after the win costs, but does not break the game off.
fn try_once(seed, maximum, guess) {
    let game = this.open(seed, maximum);
    this.last = #{ game: game, said: game.transcript, guess: guess, reply: game.send(guess), goes_on: game.waiting };
    this.last.is_broken = game.crashed && !says(this.last.reply, "won");
    game.stop();
    this.last
}

// The direction that a reply's words give.
fn reading(reply) {
    let ways = [];
    for clause in clauses(reply) {
        if !(clause in this.readings) { this.readings[clause] = hints::direction(clause); }
        if this.readings[clause] != () && !this.constant.contains(clause) { ways.push(this.readings[clause]); }
    }
    hints::agreed(ways)
}

// Where the program means the secret to be, even if its words say the opposite: "up", "down", "both" or `()`.
fn meaning(reply) {
    // A passing remark that reads as a second hint does not outweigh the program's usual one.
    if this.is_readable && this.reading(reply) != "both" { return this.means[this.reading(reply) ?? ""]; }
    let said = clauses(reply);
    let sides = [this.when_low, this.when_high].map(|side| side.some(|clause| said.contains(clause)));
    if sides[0] != sides[1] { return if sides[0] { "up" } else { "down" }; }
    if sides[0] || this.is_readable { "both" }
}

// The pieces of text that hold a clause which is not among those known.
fn news(pieces, known) { join(pieces.filter(|piece| !clauses(piece).all(|clause| known.contains(clause))), "\n") }
fn tells_the_end(text) { says(text, "another-game") || says(text, "won") && !says(text, "not-yet") }

// Whether a reply ends the game. A program that is still there may be offering another.
fn is_over(reply, goes_on) {
    let news = news(lines(reply), this.usual);
    !goes_on || news != "" && (this.meaning(reply) == () || tells_the_end(news))
}

// A guess near 0 is too low and one near the top too high, whatever the program calls it.
// Returns such pairs of games, one seed each, whose replies differ.
fn sample(top) {
    let pairs = [];
    for seed in 1..=8 {
        let low = this.try_once(seed, MAXIMUM, 1);
        let high = if low.is_broken { low } else { this.try_once(seed, MAXIMUM, top - 1) };
        let is_guess = this.way.contains("max") || this.reading(low.reply + "\n" + high.reply) != ();
        if high.is_broken || !is_guess || pairs.len == 3 { break; }
        let are_misses = low.goes_on && high.goes_on && tells_the_end(low.reply) == tells_the_end(high.reply);
        if are_misses && clauses(low.reply) != clauses(high.reply) { pairs.push(#{ low: low, high: high }); }
    }
    pairs
}

// Samples the game after a way's answers. It may have a range of its own: the one that it states, or a usual one.
fn try_way(way, opening) {
    let stated = integers(opening).filter(|number| number >= 10 && number <= 1000000).extract(-1);
    for top in if way.answers.contains("max") { [MAXIMUM, 1000] } else { stated + [100, 1000, 10] } {
        let found = way + #{ top: top, pairs: this.sample(top), last: this.last };
        found.hinted = this.reading(found.pairs.get(0)?.low?.reply ?? "") != ();
        found.is_read = found.hinted && this.reading(found.pairs[0].high.reply) != ();
        if way.top == () || found.is_read && found.pairs.len > way.pairs.len { way = found; }
        if way.is_read && way.pairs.len == 3 || this.last.is_broken { break; }
    }
    way
}

// Tries short series of answers, a name or a menu, until a low guess and a high one both get a hint. Failing
// that, returns the likeliest. A way `is_plain` if the program plainly asked for each answer, and `is_sure` if
// it then asks for no other. It `is_risky` if the maximum went, after a menu, to a question that we did not know.
fn find_way() {
    let ways = [#{ answers: [], is_plain: true, is_risky: false }];
    let likeliest = ();
    for at in 0..30 {
        let way = ways.get(at) ?? break;
        this += #{ way: way.answers, is_probing: true };
        let game = this.open(1, MAXIMUM);
        let answers = answers_to(game.output);
        way.is_sure = way.is_plain && way.answers.contains("max") && (answers.len == 0 || !game.waiting);
        this.is_probing = !way.is_sure;
        if game.waiting || way.is_sure { way = this.try_way(way, game.transcript); } else { continue; }
        if way.is_read && !way.is_risky { return way; }
        if way.is_sure && (way.last.is_broken || this.reading(way.last.reply) != ()) { return way; }
        if way.is_sure || way.answers.contains("max") && way.pairs.len > 0 { likeliest = likeliest ?? way; }
        if !game.waiting || way.is_read || way.answers.len == 4 { continue; }
        let asks_maximum = says(question_in(game.output), "asks-maximum") || at == 0 && answers.len == 0;
        for answer in answers + ["max"] {
            let is_plain = if answer == "max" { asks_maximum && answers.len == 0 } else { answer in ["Camille", ""] };
            let is_risky = way.is_risky || answer == "max" && !asks_maximum && !way.is_plain;
            ways.push(#{ answers: way.answers + [answer], is_plain: way.is_plain && is_plain, is_risky: is_risky });
        }
    }
    likeliest
}

fn learn(pairs) {
    for (pair, index) in pairs {
        let low = clauses(pair.low.reply);
        let high = clauses(pair.high.reply);
        if index == 0 { this += #{ when_low: low, when_high: high }; }
        this.when_low.retain(|clause| low.contains(clause) && !high.contains(clause));
        this.when_high.retain(|clause| high.contains(clause) && !low.contains(clause));
        this.constant += low.filter(|clause| high.contains(clause));
        this.usual += low + high;
    }
}

// Finds a seed's secret by bisection, with a new game for each guess, so that it works even if the game itself
// has a fault. If the hints lead nowhere, every number is tried. `is_beyond` says that they led out of the range.
fn find_secret(seed, maximum, top) {
    let low = 0;
    let high = top;
    let miss = ();
    for candidate in range(min(top, 1000) + 30, -1, -1) {
        let bisects = candidate > min(top, 1000);
        if bisects && (low > high || this.has_lied) { continue; }
        let played = this.try_once(seed, maximum, if bisects { (low + high) / 2 } else { candidate });
        if played.is_broken { return #{ game: played.game }; }
        if this.is_over(played.reply, played.goes_on) {
            return played + #{ seed: seed, secret: played.guess, miss: miss };
        }
        miss = miss ?? played;
        if !bisects { continue; }
        if this.meaning(played.reply) == "up" { low = played.guess + 1; } else { high = played.guess - 1; }
    }
    #{ game: miss.game, is_beyond: low > top || high < 0 }
}
