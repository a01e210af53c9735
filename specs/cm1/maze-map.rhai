// The map that the replies draw. `this` is a map, made by `new_map`.
//
// The start is unknown, so the map is a square twice as wide as the grid, with the start in its
// middle. A cell is an index in it, and a direction an index in `orders()`.

fn orders() { ["N", "S", "E", "O"] }
fn unknown() { 0 }
fn empty() { 1 }
fn full() { 2 }
fn outside() { 3 }

fn new_map() {
    let size = setting("size");
    let width = 2 * size + 1;
    let start = size * width + size;
    let kinds = blob(width * width);
    kinds[start] = empty();
    #{
        width: width, start: start, steps: [-width, width, 1, -1], kinds: kinds,
        // For each cell: a bit for each direction tried from it, and the direction that first met it.
        tried: blob(width * width), met_going: blob(width * width),
        // The first and last row, then column, of the cells that are inside.
        rows: [size, size], columns: [size, size],
        exits: [], walls: 0, moves: 0,
    }
}

fn record(from, direction, kind) {
    let cell = from + this.steps[direction];
    this.tried[from] |= 1 << direction;
    if this.kinds[cell] != unknown() { return; }
    this.kinds[cell] = kind;
    this.met_going[cell] = direction;
    if kind == outside() {
        this.exits.push(cell);
        return;
    }
    if kind == full() { this.walls += 1; } else { this.moves += 1; }
    let row = cell / this.width;
    let column = cell % this.width;
    this.rows = [min(this.rows[0], row), max(this.rows[1], row)];
    this.columns = [min(this.columns[0], column), max(this.columns[1], column)];
}

fn is_too_large() {
    max(this.rows[1] - this.rows[0], this.columns[1] - this.columns[0]) >= this.width / 2
}

// The shortest way through empty cells to `goal`, or with `()` to a cell that has a direction left to try.
fn route(from, goal) {
    if goal == () && this.tried[from] != 15 { return []; }
    let arrived_going = blob(this.kinds.len, 255);
    let queue = [from];
    let next = 0;
    while next < queue.len {
        let cell = queue[next];
        next += 1;
        if cell == goal || (goal == () && this.tried[cell] != 15) {
            let route = [];
            while cell != from {
                route.insert(0, arrived_going[cell]);
                cell -= this.steps[arrived_going[cell]];
            }
            return route;
        }
        for direction in 0..4 {
            let neighbour = cell + this.steps[direction];
            if this.kinds[neighbour] == 1 && arrived_going[neighbour] == 255 && neighbour != from {
                arrived_going[neighbour] = direction;
                queue.push(neighbour);
            }
        }
    }
}

// The way to meet a cell as it was first met.
fn route_into(from, cell) {
    let direction = this.met_going[cell];
    (this.route(from, cell - this.steps[direction]) ?? []) + [direction]
}

// An exit that no frame can explain, given the cells and the exits before it.
fn misplaced_exit() {
    let size = this.width / 2;
    // The rows where the top of the frame can be, and the columns for its left side.
    let ranges = [[this.rows[1] - size + 1, this.rows[0]], [this.columns[1] - size + 1, this.columns[0]]];
    for cell in this.exits {
        let direction = this.met_going[cell];
        let axis = direction / 2;
        let place = if axis == 0 { cell / this.width } else { cell % this.width };
        let edge = if this.steps[direction] < 0 { place + 1 } else { place - size };
        if edge < ranges[axis][0] || edge > ranges[axis][1] { return cell; }
        ranges[axis] = [edge, edge];
    }
}

fn drawing(marked) {
    let text = "";
    for row in max(0, this.rows[0] - 1)..min(this.width, this.rows[1] + 2) {
        let line = "";
        for column in max(0, this.columns[0] - 1)..min(this.width, this.columns[1] + 2) {
            let cell = row * this.width + column;
            line += if cell == marked { "? " } else if cell == this.start { "@ " } else { ["  ", ". ", "# ", "* "][this.kinds[cell]] };
        }
        if lines(line).len > 0 { text += line + "\n"; }
    }
    text
}
