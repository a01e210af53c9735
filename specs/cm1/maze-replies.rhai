// Reads what a maze program says. `this` is a reader, made by `new_reader`.

fn new_reader(opening) {
    let opening_lines = lines(opening).map(|line| shape(line));
    #{
        opening_lines: opening_lines,
        prompt: if opening_lines.len > 0 { opening_lines[-1] } else { "" },
        // Type orders without Enter, to judge the rest of a program that takes Enter for an order.
        without_enter: false,
        // What the program says of a refused move, when those are not the sheet's words.
        refusals: (),
        known: #{},
    }
}

// A text without its numbers, so that "Tour 3 : vers où ?" is the same prompt at every turn.
fn shape(text) {
    let bare = without(text, `[0-9]+`);
    bare.trim();
    bare
}

fn give(game, order) {
    if this.without_enter { game.press(order) } else { game.send(order) }
}

fn times_prompted(text) {
    if this.prompt == "" { 0 } else { shape(text).split(this.prompt).len - 1 }
}

// The lines of a turn that are not its prompt.
fn reply_lines(text) {
    let said = shape(text);
    if this.prompt != "" { said.replace(this.prompt, "\n"); }
    let opening = this.opening_lines;
    let kept = [];
    for line in lines(said) {
        if !opening.contains(line) { kept.push(line); }
    }
    kept
}

// The words that tell one reply from another, whatever the direction.
fn signature(text) {
    for line in this.reply_lines(text) {
        let said = words(without(line, `\b(nord|sud|est|ouest|north|south|east|west|au|a|le|l|[nseo])\b`));
        if said.len > 0 { return join(said, " "); }
    }
    ""
}

// "moved", "refused", "out", or "other" for words that are not the sheet's.
fn meaning(text) {
    let said = join(this.reply_lines(text), "\n");
    if has(said, `\bau bout de\b|\b(etes|es) sortie?\b`) {
        "out"
    } else if has(said, `\bblo(qu|ck)`) {
        "refused"
    } else if has(said, `\bok\b`) {
        "moved"
    } else if has(said, `gagn|bravo|felicit|victoire|\bw[io]n\b|escaped|congrat`) && this.times_prompted(text) == 0 {
        "out"
    } else {
        "other"
    }
}

// An order repeated more times than the grid is wide ends against a wall, or outside.
fn learn_refusals() {
    this.refusals = [];
    for order in ["N", "S", "E", "O"] {
        let game = start();
        let text = "";
        for turn in 0..=setting("size") { text = this.give(game, order); }
        if game.waiting { this.refusals.push(this.signature(text)); }
        game.stop();
    }
}

// What a turn means, for a program that is still waiting. Each new text has its presentation judged.
fn read(text, game) {
    // Most programs repeat themselves to the letter.
    if text in this.known { return this.known[text]; }
    let key = shape(text);
    if key in this.known { return this.known[key]; }
    let meaning = this.meaning(text);
    if meaning == "other" {
        if this.refusals == () { this.learn_refusals(); }
        let signature = this.signature(text);
        meaning = if this.refusals.contains(signature) { "refused" } else { "moved" };
    }
    if meaning != "out" && !objected("presentation") {
        this.judge_turn(text, if meaning == "moved" { "OK" } else { "Bloqué" }, game);
    }
    if this.known.len() < 50 {
        this.known[key] = meaning;
        this.known[text] = meaning;
    }
    meaning
}

// Ten long lines in a row, all written with a handful of signs.
fn draws_a_grid(text) {
    let size = setting("size");
    let rows = lines(text);
    for first in 0..max(0, min(rows.len, 60) - size + 1) {
        let window = rows.extract(first, size);
        let signs = without(join(window.map(|row| without(row, `^[0-9]{1,2}[ :|]`)), ""), `\s`).to_chars();
        signs.sort();
        signs.dedup();
        if signs.len <= 6 && window.filter(|row| row.len >= size).len >= size - 2 { return true; }
    }
    false
}

fn judge_opening(text, game) {
    if draws_a_grid(text) {
        fail("presentation", maze_displayed(), game);
    } else if this.prompt == "" {
        fail("presentation", no_prompt(), game);
    }
}

fn judge_turn(text, word, game) {
    let said = lines(text);
    let prompt = said.extract(1).map(|line| shape(line));
    let opening = this.opening_lines;
    if draws_a_grid(text) {
        fail("presentation", maze_displayed(), game);
    } else if said.len == 0 || !matches(said[0], word) {
        fail("presentation", #{
            code: "other-words", expected: word, actual: if said.len > 0 { said[0] } else { "" },
            fr: `La réponse à cet ordre doit être « ${word} », seule sur sa ligne.`,
            en: `The reply to this order must be “${word}”, alone on its line.`,
        }, game);
    } else if prompt.len == 0 {
        fail("presentation", no_prompt(), game);
    } else if this.times_prompted(join(prompt, "\n")) > max(1, this.times_prompted(join(opening, "\n"))) {
        fail("presentation", #{
            code: "prompt-repeated",
            fr: "L'invite s'affiche plusieurs fois pour un seul ordre.",
            en: "The prompt is printed more than once for a single order.",
        }, game);
    } else if prompt.len > 1 && prompt.some(|line| !opening.contains(line)) {
        fail("presentation", #{
            code: "extra-line",
            fr: "Ce tour affiche une ligne en plus de la réponse et de l'invite.",
            en: "This turn prints a line besides the reply and the prompt.",
        }, game);
    }
}

fn judge_farewell(text, game) {
    let count = first_match(text, `[0-9]+`) ?? "N";
    let turns = if count == "0" || count == "1" { "{{tours|tour}}" } else { "tours" };
    let expected = `Vous êtes sorti au bout de ${count} ${turns}.`;
    if draws_a_grid(text) {
        fail("presentation", maze_displayed(), game);
    } else if !matches(text, expected) && !objected("presentation") {
        fail("presentation", #{
            code: "other-farewell", expected: expected, actual: text,
            fr: "L'ordre qui fait sortir doit recevoir la phrase du sujet, et elle seule.",
            en: "The order that leaves must get the sheet's sentence, and nothing else.",
        }, game);
    }
}

// Gives one order with Enter and without. If Enter alone earns a second prompt, it was read as an order.
fn probe_enter() {
    for order in ["N", "S", "E", "O"] {
        let game = start();
        let with_enter = game.send(order);
        let bare = start();
        let without_enter = bare.press(order);
        let is_conclusive = game.waiting;
        let prompts = this.times_prompted(without_enter);
        game.stop();
        bare.stop();
        if is_conclusive && prompts > 0 && this.times_prompted(with_enter) > prompts {
            this.without_enter = true;
            fail("presentation", #{
                code: "newline-as-order",
                fr: "Le retour à la ligne qui suit un ordre est lu comme un second ordre : l'invite s'affiche deux fois.",
                en: "The newline that follows an order is read as a second order: the prompt is printed twice.",
            }, game);
        }
        if is_conclusive { return; }
    }
}

fn maze_displayed() {
    #{ code: "maze-displayed", fr: "Le labyrinthe est affiché : le joueur ne doit pas le voir.", en: "The maze is displayed: the player must not see it." }
}

fn no_prompt() {
    #{ code: "no-prompt", fr: "Chaque ordre doit être demandé par une invite, comme « Vers où ? ».", en: "Each order must be asked for by a prompt, such as “Vers où ?”." }
}
