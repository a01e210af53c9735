// Marks a maze that the student invented: tries every direction from every cell that can be reached,
// starting again after each exit, and asks whether one grid explains all the replies.
//
// `this` is the exploration: a reader, a map, and the game in progress.

fn restart() {
    if this.game != () { this.game.stop(); }
    // A new seed each time, so that a grid drawn at random gives itself away.
    this.runs += 1;
    this.game = start(this.runs);
    this.at = this.map.start;
    this.turns = 0;
}

// Gives one order, and returns "moved", "refused", "out", or "over" when the game broke off.
fn order(direction) {
    let game = this.game;
    let text = this.reader.give(game, orders()[direction]);
    this.turns += 1;
    if game.crashed {
        // Most likely on reading beyond the grid, so go on as if this were the way out.
        if !objected("frame") { fail("frame", game); }
        this.has_crashed = true;
        return "out";
    }
    let meaning = if game.waiting { this.reader.read(text, game) } else { this.reader.meaning(text) };
    if game.waiting && meaning != "out" {
        return meaning;
    }
    if meaning == "moved" || meaning == "refused" {
        if integers(text).len == 0 {
            fail("moves", game);
            return "over";
        }
    }
    this.judge_exit(text);
    "out"
}

fn judge_exit(text) {
    let game = this.game;
    let farewell = game.finish();
    if farewell != () {
        this.reader.judge_farewell(farewell, game);
    } else if !objected("frame") {
        fail("frame", #{
            code: "does-not-stop", kind: "wants-input",
            fr: "Le joueur est sorti, mais le programme ne s'arrête pas.",
            en: "The player is out, but the program does not stop.",
        }, game);
    }
    let counts = integers(first_match(text, `au bout de ?[^ ]*`) ?? text);
    this.has_left = true;
    if !counts.contains(this.turns) && (this.miscount == () || this.turns < this.miscount.turns) {
        this.miscount = #{ game: game, turns: this.turns, shown: if counts.len > 0 { counts[-1] } };
    }
}

// Gives one order and puts the reply on the map. False when the map can no longer be trusted.
fn step(direction) {
    let from = this.at;
    let cell = from + this.map.steps[direction];
    let known = this.map.kinds[cell];
    let kind = switch this.order(direction) { "moved" => empty(), "refused" => full(), "out" => outside(), _ => () };
    if kind == () || (known != unknown() && known != kind) {
        this.conflict = #{ game: this.game, from: from, direction: direction, cell: cell, known: known, kind: kind };
        return false;
    }
    this.map.record(from, direction, kind);
    if kind == empty() { this.at = cell; }
    known != unknown() || !this.map.is_too_large()
}

fn follow(route) {
    for direction in route {
        if !this.step(direction) { return false; }
    }
    true
}

fn map_everything() {
    loop {
        if !this.game.waiting { this.restart(); }
        let route = this.map.route(this.at, ());
        if route == () { return true; }
        if !this.follow(route) { return false; }
        let direction = 0;
        while (this.map.tried[this.at] >> direction) % 2 == 1 { direction += 1; }
        if !this.step(direction) { return false; }
    }
}

// Wanders inside, then leaves: the map must hold, and the count too, however long the game.
fn stroll(length) {
    this.restart();
    for turn in 0..length {
        let direction = draw(0, 3);
        if this.map.kinds[this.at + this.map.steps[direction]] != outside() && !this.step(direction) { return false; }
    }
    let exits = this.map.exits;
    exits.len == 0 || this.follow(this.map.route_into(this.at, exits[draw(0, exits.len - 1)]))
}

// Plays these orders in a new game, away from the map, and returns what each reply meant.
fn replay(route) {
    this.restart();
    let meanings = [];
    for direction in route {
        if this.game.waiting { meanings.push(this.order(direction)); }
    }
    meanings
}

// The same orders under other seeds. Returns a game that went differently, if one did.
fn game_that_differs() {
    for walk in 0..3 {
        let route = [];
        for turn in 0..30 { route.push(draw(0, 3)); }
        let first = this.replay(route);
        for other in 0..3 {
            let second = this.replay(route);
            let same = 0;
            while same < min(first.len, second.len) && first[same] == second[same] { same += 1; }
            if first != second {
                this.runs -= 1;
                this.replay(route.extract(0, same + 1));
                return this.game;
            }
        }
    }
}

fn spelt(route) { join(route.map(|direction| orders()[direction]), " ") }

// With words that are not the sheet's, we may be the ones who misread: a teacher decides.
fn object(check, reason, marked, game) {
    reason.detail = this.map.drawing(marked);
    reason.fr += " Sur la carte : @ départ, . vide, # pleine, * sortie" + if marked == () { "." } else { ", ? la case en cause." };
    reason.en += " On the map: @ start, . empty, # full, * exit" + if marked == () { "." } else { ", ? the cell in question." };
    if this.reader.refusals != () && this.map.moves > 0 { review(check, reason, game); } else { fail(check, reason, game); }
}

fn explain_conflict() {
    let conflict = this.conflict;
    let cell = conflict.cell;
    let map = this.map;
    let first = if cell == map.start || conflict.known == outside() { [] } else { map.route_into(map.start, cell) };
    let reached = if first.len == 0 { map.start } else if conflict.known == empty() { cell } else { cell - map.steps[map.met_going[cell]] };
    let route = first + (map.route(reached, conflict.from) ?? []) + [conflict.direction];

    // A short proof is better than the whole exploration, when it shows the same thing.
    let meanings = this.replay(route);
    let seen = ["", "moved", "refused", "out"][conflict.kind];
    let is_proof = meanings.len == route.len && meanings[-1] == seen;
    let game = if is_proof { this.game } else { conflict.game };
    let fr = if is_proof { `Avec les ordres ${spelt(route)}, le dernier` } else { "Le dernier ordre" };
    let en = if is_proof { `With the orders ${spelt(route)}, the last one` } else { "The last order" };
    fr += ` ${["", "est accepté", "est refusé", "fait sortir"][conflict.kind]} alors qu'il mène à une case ${["", "vide", "pleine", "hors du cadre"][conflict.known]}.`;
    en += ` ${["", "is accepted", "is refused", "leaves the maze"][conflict.kind]} although it leads to a cell that is ${["", "empty", "full", "outside the frame"][conflict.known]}.`;

    let is_same_order = cell != map.start && map.met_going[cell] == conflict.direction;
    let is_step_back = conflict.known == empty() && conflict.from != map.start && map.met_going[conflict.from] == (conflict.direction ^ 1);
    let verdict = if conflict.kind == outside() || conflict.known == outside() {
        ["frame", "exit-inconsistent"]
    } else if is_same_order || is_step_back {
        ["moves", if is_step_back { "no-step-back" } else { "position-lost" }]
    } else {
        ["walls", "one-sided-wall"]
    };
    this.object(verdict[0], #{ code: verdict[1], fr: fr, en: en }, cell, game);
}

fn judge_frame(is_complete) {
    let size = setting("size");
    let misplaced = this.map.misplaced_exit();
    if this.map.is_too_large() {
        this.object("frame", #{
            code: "too-large",
            fr: `Les cases rencontrées ne tiennent pas dans une grille de ${size} sur ${size} : franchir le cadre doit faire sortir.`,
            en: `The cells met do not fit in a ${size} by ${size} grid: crossing the frame must be the way out.`,
        }, (), this.last_mapped);
    } else if misplaced != () {
        let route = this.map.route_into(this.map.start, misplaced);
        this.replay(route);
        this.object("frame", #{
            code: "exit-off-frame",
            fr: `Les ordres ${spelt(route)} font sortir, mais aucun cadre de ${size} sur ${size} ne convient à la fois à cette sortie et au reste de la carte : on ne sort qu'en quittant la grille.`,
            en: `The orders ${spelt(route)} lead out, but no ${size} by ${size} frame fits both this exit and the rest of the map: the only way out is to leave the grid.`,
        }, misplaced, this.game);
    } else if is_complete && !this.has_left {
        this.replay([0, 1, 2, 3]);
        this.object("frame", #{
            code: "no-exit",
            fr: "Toutes les directions ont été essayées depuis toutes les cases accessibles : aucune ne fait sortir.",
            en: "Every direction was tried from every cell that can be reached: none leads out.",
        }, (), this.game);
    }
}

fn judge_turns() {
    // The shortest games make the plainest proof: straight out, then with one refused move.
    if this.map.exits.len > 0 {
        let route = this.map.route_into(this.map.start, this.map.exits[0]);
        this.reader.without_enter = false;
        this.replay(route);
        for direction in 0..4 {
            if this.miscount != () && this.map.kinds[this.map.start + this.map.steps[direction]] == full() {
                this.replay([direction] + route);
            }
        }
    }
    let miscount = this.miscount;
    if miscount == () {
        pass("turns");
        return;
    }
    fail("turns", #{
        code: "turn-count", args: #{ expected: miscount.turns, actual: miscount.shown ?? "" },
        fr: `Le joueur sort à son ordre n°${miscount.turns}, mais le programme annonce ${miscount.shown ?? "une sortie sans le nombre de tours"}. Chaque ordre est un tour, même refusé, et le dernier aussi.`,
        en: `The player leaves on order no. ${miscount.turns}, but the program announces ${miscount.shown ?? "no number of turns"}. Every order is a turn, refused ones and the last included.`,
    }, miscount.game);
}

let first = start();
if !first.waiting {
    fail("moves", first);
    return;
}
let maze = #{ reader: new_reader(first.output), map: new_map(), runs: 0, game: (), has_left: false, has_crashed: false };
maze.reader.judge_opening(first.output, first);
if lines(first.send("N")).len == 0 && first.waiting && maze.reader.prompt != "" {
    fail("moves", #{
        code: "no-reply", kind: "wants-input",
        fr: "Le programme attend une autre saisie au lieu de répondre à l'ordre.",
        en: "The program waits for more input instead of replying to the order.",
    }, first);
    return;
}
first.stop();
maze.reader.probe_enter();

maze.restart();
let is_complete = maze.map_everything();
maze.last_mapped = maze.game;
if is_complete {
    // 300 turns overflow a counter kept in a char.
    maze.stroll(300) && maze.stroll(20) && maze.stroll(20) && maze.stroll(20);
}
if objected("moves") { return; }

let looks_wrong = maze.conflict != () || maze.map.is_too_large() || maze.map.misplaced_exit() != ();
let differing = if looks_wrong { maze.game_that_differs() };
if differing != () {
    maze.object("moves", #{
        code: "changes-between-runs",
        fr: "Les mêmes ordres reçoivent d'autres réponses d'une exécution à l'autre : la grille et le départ doivent être fixes.",
        en: "The same orders get other replies from one run to the next: the grid and the start must be fixed.",
    }, (), differing);
} else if maze.conflict != () {
    maze.explain_conflict();
} else if !maze.has_crashed {
    maze.judge_frame(is_complete);
}

// An exploration that was cut short has yet to find an exit, for the count.
for attempt in 0..3 {
    if !is_complete && !maze.has_left {
        let route = [];
        for turn in 0..400 { route.push(draw(0, 3)); }
        maze.replay(route);
    }
}

let is_sound = !objected("moves") && !objected("walls") && !objected("frame");
if maze.map.walls == 0 && is_sound {
    review("walls", #{
        code: "no-wall", detail: maze.map.drawing(()),
        fr: "Aucun mur ne peut être rencontré : rien ne montre qu'un déplacement peut être refusé.",
        en: "No wall can ever be met: nothing shows that a move can be refused.",
    }, maze.game);
}
// A program that has never both accepted and refused a move has shown nothing to give points for.
if is_sound || (maze.map.walls > 0 && maze.map.moves > 0) {
    pass("moves");
    pass("walls");
    pass("presentation");
    if maze.has_left {
        pass("frame");
        maze.judge_turns();
    }
}
