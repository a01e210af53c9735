// Marks a maze that the student invented: tries every direction from every cell that can be reached,
// starting again after each exit, and asks whether one grid explains all the replies.
//
// `this` is the exploration. A cell is numbered 1000 * row + column, from a start in the middle, and
// `this.cells` holds the order that first met each, with its reply.

const START = 500500;
const STEPS = #{ N: -1000, S: 1000, E: 1, O: -1 };
const SIGNS = #{ moved: ".", refused: "#", out: "*" };

fn restart() {
    this.game?.stop();
    // A new seed each time, so that a grid drawn at random gives itself away.
    this.runs += 1;
    this += #{ game: this.open(this.runs), at: START, orders: "" };
}

// Gives one order, and returns "moved", "refused" or "out".
fn order(order) {
    let game = this.game;
    this.said = this.give(game, order);
    this.orders += order;
    // A crash is most likely on reading beyond the grid, so go on as if this were the way out.
    if game.crashed { object("frame", game); return "out"; }
    let meaning = if game.waiting { this.read(this.said, game) } else { this.meaning(this.said) };
    if game.waiting && meaning != "out" { return meaning; }
    if (meaning ?? "out") != "out" && integers(this.said).len == 0 { fail("moves", game); exit(); }
    let farewell = game.finish();
    if farewell == () { object("frame", reason("does-not-stop") + #{ kind: "wants-input" }, game); }
    if farewell != () { judge_presentation(fault_of_farewell(farewell), farewell, game); }
    game.stop();
    this.has_left = true;
    let counts = integers(first_match(this.said, `au bout de ?[^ ]*`) ?? this.said);
    if !counts.contains(this.orders.len) && this.orders.len < (this.miscount?.facts?.expected ?? START) {
        this.miscount = #{ game: game, facts: #{ expected: this.orders.len, actual: counts.pop() } };
    }
    "out"
}

// Gives one order and puts the reply on the map. If that contradicts the map, the game is given up.
fn step(order) {
    let cell = this.at + STEPS[order];
    let met = #{ cell: cell, from: this.at, order: order, kind: this.order(order) };
    met += #{ said: lines(this.said).get(0) ?? "", game: this.game, route: this.orders.sub_string(-40) };
    let known = this.cells[`${cell}`];
    if known == () {
        this.cells[`${cell}`] = met;
        if met.kind == "out" { this.exits.push(met); } else { this.widen(cell); }
    } else if known.kind != met.kind && this.conflict == () {
        this.conflict = met;
    }
    this.map.record(this.at, order, if met.kind == "moved" { cell });
    if !this.fits() { this.game.stop(); } else if met.kind == "moved" { this.at = cell; }
}

fn fits() { this.conflict == () && this.spans.all(|span| span[1] - span[0] < SIZE) }

// `this.spans` holds the first and last row, then column, of the cells that are inside.
fn widen(cell) {
    for (at, axis) in [cell / 1000, cell % 1000] {
        this.spans[axis] = [min(this.spans[axis][0], at), max(this.spans[axis][1], at)];
    }
}

fn follow(route) { for order in route { if this.game.waiting { this.step(order); } } }

// The shortest way to give an order again.
fn route_to(from, met) { (this.map.route(from, met.from) ?? []) + [met.order] }

fn map_everything() {
    while this.fits() {
        if !this.game.waiting { this.restart(); }
        let route = this.map.explore(this.at);
        if route != () { this.follow(route); } else if this.at != START { this.game.stop(); } else { return; }
    }
}

// A maze that fits no map may still count its turns right. Each order is tried in a game of its own.
fn seek_exit() {
    let map = atlas(ORDERS);
    while !this.has_left && this.runs < 8 * SIZE * SIZE {
        let route = map.explore(START) ?? return;
        let cell = route.reduce(|cell, order| cell + STEPS[order], START);
        let has_moved = this.replay(route).get(route.len - 1) == "moved";
        map.record(cell - STEPS[route[-1]], route[-1], if has_moved { cell });
    }
}

// Wanders inside, then leaves: the map must hold, and the count too, however long the game.
fn stroll(length) {
    this.restart();
    for turn in 0..length {
        let order = ORDERS[draw(0, 3)];
        if this.cells[`${this.at + STEPS[order]}`]?.kind != "out" { this.follow([order]); }
    }
    if this.exits.len > 0 { this.follow(this.route_to(this.at, this.exits[draw(0, this.exits.len - 1)])); }
}

// Plays these orders in a new game, away from the map, and returns what each reply meant.
fn replay(route) {
    this.restart();
    let meanings = [];
    for order in route { if this.game.waiting { meanings.push(this.order(order)); } }
    meanings
}

// An exit that no frame can explain, given the cells and the exits before it.
fn misplaced_exit() {
    // The rows where the top of the frame can be, and the columns for its left side.
    let ranges = this.spans.map(|span| [span[1] - SIZE + 1, span[0]]);
    for met in this.exits {
        let axis = if abs(STEPS[met.order]) == 1 { 1 } else { 0 };
        let edge = [met.cell / 1000, met.cell % 1000][axis] + if STEPS[met.order] < 0 { 1 } else { -SIZE };
        if edge < ranges[axis][0] || edge > ranges[axis][1] { return met; }
        ranges[axis] = [edge, edge];
    }
}

fn with_map(name, facts, marked) {
    let marks = this.cells.values().map(|met| {
        let sign = if met.cell == START { "@" } else { SIGNS[met.kind] };
        [met.cell / 1000, met.cell % 1000, if met.cell == marked { "?" } else { sign }]
    });
    reason(name, facts + #{ size: SIZE, key: reason("key") }) + #{ detail: sketch(marks) }
}

// A reply in words, with the fewest orders that bring it again. `this.game` is then its proof.
fn retell(met) {
    if met.from == () { return reason("start"); }
    let route = this.route_to(START, met);
    if this.replay(route).get(route.len - 1) != met.kind {
        route = (if met.route.len < 40 { met.route } else { "…" + met.route }).to_chars();
        this.game = met.game;
    }
    reason(met.kind, #{ orders: route, reply: met.said })
}

fn explain_conflict(second) {
    let first = this.cells[`${second.cell}`];
    let fault = if first.kind == "out" || second.kind == "out" {
        ["frame", "exit-inconsistent"]
    } else if first.kind == "moved" && this.cells[`${second.from}`].from == second.cell {
        ["moves", "no-step-back"]
    } else if first.order == second.order { ["moves", "position-lost"] } else { ["walls", "one-sided-wall"] };
    let facts = #{ first: this.retell(first) };
    facts.second = this.retell(second);
    object(fault[0], this.with_map(fault[1], facts, second.cell), this.game);
}

fn judge_map() {
    let misplaced = this.misplaced_exit();
    if this.fits() && misplaced == () {
        if !this.has_left && !objected("frame") { this.replay(ORDERS); }
        return if !this.has_left { object("frame", this.with_map("no-exit", #{}, ()), this.game) };
    }
    if failing_is_enough() { fail("moves", this.game); exit(); }
    let last_mapped = this.game;
    this.seek_exit();
    // Two games of one walk must be alike.
    for walk in 0..9 {
        let route = blob(30).to_array().map(|turn| ORDERS[draw(0, 3)]);
        let first = this.replay(route);
        let second = this.replay(route);
        if first == second { continue; }
        this.runs -= 1;
        this.replay(route.extract(0, first.index_of(|meaning, at| meaning != second.get(at)) + 1));
        return object("moves", "changes-between-runs", this.game);
    }
    if this.conflict != () { return this.explain_conflict(this.conflict); }
    if !this.fits() { return object("frame", this.with_map("too-large", #{}, ()), last_mapped); }
    let facts = #{ first: this.retell(misplaced) };
    object("frame", this.with_map("exit-off-frame", facts, misplaced.cell), this.game);
}

fn judge_turns() {
    // The shortest games make the plainest proof: straight out, then with one refused move.
    this.without_enter = false;
    for met in this.exits.extract(0, 1) {
        this.replay(this.route_to(START, met));
        for order in ORDERS {
            let is_refused = this.cells[`${START + STEPS[order]}`]?.kind == "refused";
            if this.miscount != () && is_refused { this.replay([order] + this.route_to(START, met)); }
        }
    }
    if this.miscount == () { return pass("turns"); }
    let name = if this.miscount.facts.actual == () { "no-turn-count" } else { "turn-count" };
    fail("turns", reason(name, this.miscount.facts), this.miscount.game);
}

let maze = #{ map: atlas(ORDERS), cells: #{}, exits: [], spans: [[500, 500], [500, 500]], runs: 0, known: #{} };
maze += #{ has_left: false, without_enter: false, in_lower_case: false };
maze.cells[`${START}`] = #{ cell: START, kind: "moved" };
let first = maze.open(0);
if !first.waiting { return fail("moves", first); }
maze.opening = lines(shape(first.transcript));
maze.prompt = maze.opening.get(-1) ?? "";
judge_presentation(if maze.prompt == "" { "no-prompt" }, first.transcript, first);
if lines(first.send("N")).len == 0 && first.waiting && maze.prompt != "" {
    return fail("moves", reason("no-reply") + #{ kind: "wants-input" }, first);
}
maze.probe_enter();
maze.probe_case(first);
maze.restart();
maze.map_everything();
// 300 turns overflow a counter kept in a char.
for length in [300, 20, 20, 20] { if maze.fits() { maze.stroll(length); } }
maze.judge_map();

let is_sound = !objected("moves") && !objected("walls") && !objected("frame");
let kinds = maze.cells.values().filter(|met| met.cell != START).map(|met| met.kind);
if is_sound && !kinds.contains("refused") { review("walls", maze.with_map("no-wall", #{}, ()), maze.game); }
// A program that has never both accepted and refused a move has shown nothing to give points for.
if !is_sound && !(kinds.contains("refused") && kinds.contains("moved")) { return; }
for check in ["moves", "walls", "presentation"] { pass(check); }
if maze.has_left { pass("frame"); maze.judge_turns(); }
