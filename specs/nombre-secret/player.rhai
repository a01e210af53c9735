// Learns how to play a student's game from the way it behaves. `this` is a player, made by `new_player`.

fn new_player() {
    #{
        // What to type before the maximum, and whether a maximum is read at all.
        prelude: [], reads_maximum: true,
        // Clauses that follow any miss, and those that follow only a low guess or only a high one.
        constant: [], when_low: [], when_high: [],
        // How a clause reads, once read, and the clauses that were given as hints.
        directions: #{}, hints: [],
        // Whether the words give the direction, whether we may have misread them, whether they lie,
        // and what a bare "plus grand" means here.
        is_readable: true, is_doubtful: false, is_reversed: false, bigger_means: "up",
        // Whether a single hint was false, after which no search may rely on them.
        has_lied: false,
    }
}

fn last_line(text) { lines(text).pop() ?? "" }

fn speaks_of_maximum(text) {
    has(text, `max|borne|limit|bound|jusqu|range|intervalle|plage|plafond|upper|highest|largest|biggest|up to|how (high|far|big)|le plus (grand|haut)|entre 0 et *(\.|\?|combien|quel)`)
}

fn asks_something_else(text) {
    let question = last_line(text);
    has(question, `\b(nom|prenom|name|pseudo|appelles?|appelez|qui es|who are|minim\w+|min|inferieure?|lower|difficult\w+|niveau|level|mode|langue|language)\b`) && !has(question, `max`)
        || (!speaks_of_maximum(question) && (has(text, `(?m)^\W*1\W.*\n\W*[20q]\W`) || has(question, `\b(menu|appuy\w+|press|prets?|ready)\b|\b[oy] ?/ ?n\b`)))
}

// Answers up to two questions, a name or a menu, to get to the one about the maximum. False if we cannot.
fn find_prelude(opening) {
    if !asks_something_else(opening) { return true; }
    let text = opening;
    let game = start();
    for question in 0..2 {
        let asked = last_line(text);
        if has(asked, `minim|\bmin\b|inferieur|lower|difficult|niveau|level`) { break; }
        let answer = if has(asked, `nom\b|name|pseudo|appel|qui es|who are`) {
            "Camille"
        } else if has(asked, `appuy|press`) {
            ""
        } else {
            (first_match(asked, `\b[oy] ?/ ?n\b`) ?? "1").sub_string(0, 1)
        };
        this.prelude.push(answer);
        text = game.send(answer);
        if game.waiting && speaks_of_maximum(last_line(text)) && !asks_something_else(text) {
            game.stop();
            return true;
        }
    }
    game.stop();
    false
}

// Starts a game, up to its first guess. `said` is everything printed so far.
fn open(seed, maximum) {
    let game = start(seed);
    let said = game.output;
    for answer in this.prelude { said += game.send(answer); }
    if this.reads_maximum { said += game.send(maximum); }
    #{ game: game, said: said }
}

// A new game of one guess.
fn try_once(seed, maximum, guess) {
    let opened = this.open(seed, maximum);
    let game = opened.game;
    let was_waiting = game.waiting;
    let reply = game.send(guess);
    let played = #{ game: game, said: opened.said, reply: reply, was_waiting: was_waiting, goes_on: game.waiting };
    game.stop();
    played
}

// The direction that a reply gives: as `direction`, or "both".
fn reading(reply) {
    let found = [];
    for clause in clauses(reply) {
        if this.constant.contains(clause) { continue; }
        if !(clause in this.directions) { this.directions[clause] = direction(clause); }
        let direction = this.directions[clause];
        if direction != () && !found.contains(direction) { found.push(direction); }
    }
    let plain = found.filter(|direction| direction == "up" || direction == "down");
    if plain.len > 0 { found = plain; }
    if found.len > 1 { if found.contains("unsure") { "unsure" } else { "both" } } else { found.pop() }
}

// Where the program means the secret to be, even if its words say the opposite: "up", "down", "both" or `()`.
fn meaning(reply) {
    if !this.is_readable {
        let said = clauses(reply);
        let is_low = this.when_low.some(|clause| said.contains(clause));
        let is_high = this.when_high.some(|clause| said.contains(clause));
        return if is_low && is_high { "both" } else if is_low { "up" } else if is_high { "down" };
    }
    switch this.reading(reply) {
        "up" => if this.is_reversed { "down" } else { "up" },
        "down" => if this.is_reversed { "up" } else { "down" },
        "bigger" => this.bigger_means,
        "smaller" => if this.bigger_means == "up" { "down" } else { "up" },
        "both" => "both",
        _ => (),
    }
}

// The pieces of a reply that are not what every miss prints.
fn without_constants(pieces) {
    let constant = this.constant;
    pieces.filter(|piece| !clauses(piece).all(|clause| constant.contains(clause)))
}

// A reply's own lines, as they were printed.
fn quoted(reply) { join(this.without_constants(lines(reply)), " ") }

// Whether a reply ends the game. A program that is still there may be offering another.
fn is_over(reply, goes_on) {
    if !goes_on { return true; }
    let news = join(this.without_constants(lines(reply)), "\n");
    this.meaning(reply) == () || offers_another_game(news) || congratulates(news)
}

// Notes which clauses of a miss are its hint.
fn remember_hints(reply) {
    for clause in clauses(reply) {
        let is_hint = if this.is_readable { this.directions[clause] != () } else { (this.when_low + this.when_high).contains(clause) };
        if is_hint && !this.constant.contains(clause) && !this.hints.contains(clause) { this.hints.push(clause); }
    }
}

// A guess near 0 is too low and one near the maximum too high, whatever the program calls it.
// Returns such pairs of games, one seed each, whose replies differ.
fn sample(maximum) {
    let pairs = [];
    for seed in 1..=10 {
        let low = this.try_once(seed, maximum, 1);
        let high = this.try_once(seed, maximum, maximum - 1);
        this.last_sample = high;
        if !low.was_waiting || low.game.crashed || high.game.crashed {
            this.last_sample = if high.game.crashed { high } else { low };
            return [];
        }
        let is_won = offers_another_game(low.reply) != offers_another_game(high.reply) || congratulates(low.reply) != congratulates(high.reply);
        if low.goes_on && high.goes_on && !is_won && clauses(low.reply) != clauses(high.reply) {
            pairs.push(#{ low: low, high: high });
            if pairs.len == 3 { break; }
        }
    }
    pairs
}

fn learn(pairs) {
    for (pair, index) in pairs {
        let low = clauses(pair.low.reply);
        let high = clauses(pair.high.reply);
        let earlier_low = if index == 0 { low } else { this.when_low };
        let earlier_high = if index == 0 { high } else { this.when_high };
        this.constant += low.filter(|clause| high.contains(clause));
        this.when_low = earlier_low.filter(|clause| low.contains(clause) && !high.contains(clause));
        this.when_high = earlier_high.filter(|clause| high.contains(clause) && !low.contains(clause));
    }
}

// A crash after the win costs, but the secret was found.
fn has_broken_off(game, reply) { game.crashed && !congratulates(reply) }

// Finds a seed's secret by bisection, with a new game for each guess, so that it works even if the
// game itself has a fault. Without a secret, `beyond` says whether the hints led out of the range.
fn find_secret(seed, maximum) {
    let low = 0;
    let high = maximum;
    let misses = [];
    loop {
        let guess = (low + high) / 2;
        let played = this.try_once(seed, maximum, guess);
        if has_broken_off(played.game, played.reply) { return #{ game: played.game }; }
        if this.is_over(played.reply, played.goes_on) { return #{ seed: seed, secret: guess, misses: misses }; }
        misses.push(#{ guess: guess, said: played.said, reply: played.reply, game: played.game });
        if this.meaning(played.reply) == "up" { low = guess + 1; } else { high = guess - 1; }
        if low <= high { continue; }
        // A false hint has led us astray, or no number wins.
        for candidate in 0..=maximum {
            let attempt = this.try_once(seed, maximum, candidate);
            if has_broken_off(attempt.game, attempt.reply) { return #{ game: attempt.game }; }
            if this.is_over(attempt.reply, attempt.goes_on) { return #{ seed: seed, secret: candidate, misses: misses }; }
        }
        return #{ game: played.game, beyond: low > maximum || high < 0 };
    }
}
