// Reads what a maze program says. `this` is the exploration of maze.rhai.

const ORDERS = ["N", "S", "E", "O"];

// A text without its numbers, so that "Tour 3 : vers où ?" is the same prompt at every turn.
fn shape(text) { join(lines(without(text, `[0-9]+`)), "\n") }

fn open(seed) {
    let game = start(seed);
    if says(lines(game.output).pop() ?? "", "pause") { game.send(""); }
    game
}

// Orders are typed without Enter to judge the rest of a program that takes Enter for an order.
fn give(game, order) {
    if this.in_lower_case { order = order.to_lower(); }
    if this.without_enter { game.press(order) } else { game.send(order) }
}

// Whether some walk gets two different replies, or leads out.
fn reacts() {
    for order in ORDERS {
        let game = this.open(0);
        let first = this.signature(this.give(game, "N"));
        for turn in 0..=SIZE { if this.signature(this.give(game, order)) != first || !game.waiting { return true; } }
    }
    false
}

// A maze that takes only small letters is played in them.
fn probe_case(game) {
    if this.reacts() { return; }
    this.in_lower_case = true;
    this.in_lower_case = this.reacts();
    if this.in_lower_case { fail("presentation", "capitals-ignored", game); }
}

fn times_prompted(text) { if this.prompt == "" { 0 } else { shape(text).split(this.prompt).len - 1 } }

// The lines of a turn that are not its prompt.
fn reply_lines(text) {
    let opening = this.opening;
    let said = if this.prompt == "" { shape(text) } else { join(shape(text).split(this.prompt), "\n") };
    lines(said).filter(|line| !opening.contains(line))
}

// The words that tell one reply from another, whatever the direction.
fn signature(text) {
    this.reply_lines(text).map(|line| words(line).filter(|word| !says(word, "direction"))).find(|said| said.len > 0)
}

// "moved", "refused", "out", or `()` for words that are not the sheet's.
fn meaning(text) {
    let said = join(this.reply_lines(text), "\n");
    let meaning = ["out", "refused", "moved"].find(|list| says(said, list));
    meaning ?? if says(said, "won") && this.times_prompted(text) == 0 { "out" }
}

// With words that are not the sheet's, we may be the ones who misread. An order repeated more times than
// the grid is wide ends against a wall, or outside: that shows how a refusal reads.
fn learn_refusals() {
    doubt();
    this.refusals = [];
    for order in ORDERS {
        let game = this.open(0);
        for turn in 0..=SIZE { this.give(game, order); }
        if game.waiting { this.refusals.push(this.signature(game.output)); }
        game.stop();
    }
}

// What a turn means, for a program that is still waiting. Each new text has its presentation judged.
fn read(text, game) {
    // Most programs repeat themselves to the letter.
    let known = this.known[text] ?? this.known[shape(text)];
    if known != () { return known; }
    let meaning = this.meaning(text);
    if meaning == () && this.refusals == () { this.learn_refusals(); }
    meaning = meaning ?? if this.refusals.contains(this.signature(text)) { "refused" } else { "moved" };
    if meaning != "out" { judge_presentation(this.fault_of_turn(text, meaning), text, game); }
    this.known[shape(text)] = meaning;
    if this.known.len() < 20 { this.known[text] = meaning; }
    meaning
}

fn judge_presentation(fault, text, game) {
    if shows_grid(text, SIZE) { fault = "maze-displayed"; }
    if fault != () && !objected("presentation") { fail("presentation", fault, game); }
}

fn fault_of_turn(text, meaning) {
    let word = if meaning == "moved" { "OK" } else { "Bloqué" };
    let reply = lines(text).get(0) ?? "";
    let prompt = lines(text).extract(1).map(|line| shape(line));
    let opening = this.opening;
    if !matches(reply, word) { return reason("other-words", #{ word: word }) + #{ expected: word, actual: reply }; }
    if prompt.len == 0 { return "no-prompt"; }
    let usual = max(1, this.times_prompted(join(opening, "\n")));
    if this.times_prompted(join(prompt, "\n")) > usual { return "prompt-repeated"; }
    if prompt.len > 1 && prompt.some(|line| !opening.contains(line)) { "extra-line" }
}

fn fault_of_farewell(text) {
    let count = integers(text).get(0) ?? "N";
    let expected = `Vous êtes sorti au bout de ${count} ${if count == 1 { "{{tours|tour}}" } else { "tours" }}.`;
    if !matches(text, expected) { reason("other-farewell") + #{ expected: expected, actual: text } }
}

// Gives one order with Enter and without. If Enter alone earns a second prompt, it was read as an order.
fn probe_enter() {
    for order in ORDERS {
        let game = this.open(0);
        let with_enter = this.times_prompted(game.send(order));
        if !game.waiting { continue; }
        let without_enter = this.times_prompted(this.open(0).press(order));
        this.without_enter = without_enter > 0 && with_enter > without_enter;
        return if this.without_enter { fail("presentation", "newline-as-order", game) };
    }
}
