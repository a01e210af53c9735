//! Generated mazes: the right ones all pass, and those with a fault that can be observed all fail.

use std::collections::HashSet;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use crate::programs::bundled;

type Cell = (i32, i32);

const STEPS: [Cell; 4] = [(-1, 0), (1, 0), (0, 1), (0, -1)];

struct Maze {
    walls: HashSet<Cell>,
    start: Cell,
    /// The empty cells that can be reached.
    reached: Vec<Cell>,
}

fn is_inside((row, column): Cell) -> bool {
    (0..10).contains(&row) && (0..10).contains(&column)
}

fn neighbours((row, column): Cell) -> impl Iterator<Item = Cell> {
    STEPS
        .into_iter()
        .map(move |(down, right)| (row + down, column + right))
}

impl Maze {
    /// One with an exit, and with a wall that can be met from two sides.
    fn draw(random: &mut ChaCha8Rng) -> Self {
        loop {
            let density = random.random_range(0.05..0.5);
            let walls: HashSet<Cell> = (0..100)
                .map(|at| (at / 10, at % 10))
                .filter(|_| random.random_bool(density))
                .collect();
            let start = (random.random_range(0..10), random.random_range(0..10));
            let (mut reached, mut next) = (vec![start], 0);
            while let Some(&cell) = reached.get(next) {
                let found: Vec<_> = neighbours(cell)
                    .filter(|near| {
                        is_inside(*near) && !walls.contains(near) && !reached.contains(near)
                    })
                    .collect();
                reached.extend(found);
                next += 1;
            }
            let maze = Self {
                walls,
                start,
                reached,
            };
            if !maze.walls.contains(&start)
                && maze
                    .reached
                    .iter()
                    .any(|&cell| !neighbours(cell).all(is_inside))
                && maze.two_sided_wall().is_some()
            {
                return maze;
            }
        }
    }

    /// A wall, and one of at least two cells from which it can be met.
    fn two_sided_wall(&self) -> Option<(Cell, Cell)> {
        let sides = |wall: Cell| {
            neighbours(wall)
                .filter(|side| self.reached.contains(side))
                .collect::<Vec<_>>()
        };
        let walls = self
            .reached
            .iter()
            .rev()
            .flat_map(|&cell| neighbours(cell))
            .filter(|cell| self.walls.contains(cell));
        walls
            .map(|wall| (wall, sides(wall)))
            .find(|(_, sides)| sides.len() > 1)
            .map(|(wall, sides)| (wall, sides[0]))
    }

    /// `twist` is C that runs once the order is read, and may spoil `full`, `out`, `turns` or the position.
    fn source(&self, twist: &str) -> String {
        let cells: String = (0..100)
            .map(|at| {
                if self.walls.contains(&(at / 10, at % 10)) {
                    '#'
                } else {
                    '.'
                }
            })
            .collect();
        let (row, column) = self.start;
        format!(
            r#"#include <stdio.h>
            int main(void) {{
                int row = {row}, column = {column}, turns = 0; char order;
                while (printf("Vers où ? ") && scanf(" %c", &order) == 1) {{
                    int r = row + (order == 'S') - (order == 'N'), c = column + (order == 'E') - (order == 'O');
                    int out = r < 0 || r > 9 || c < 0 || c > 9, full = !out && "{cells}"[10 * r + c] == '#';
                    turns++; {twist}
                    if (out) return !printf("Vous êtes sorti au bout de %d tours.\n", turns);
                    puts(full ? "Bloqué" : "OK");
                    if (!full) row = r, column = c;
                }}
                return 0;
            }}"#
        )
    }

    fn fault(&self, nth: u64) -> String {
        let (wall, side) = self.two_sided_wall().unwrap();
        let at_wall = format!(
            "r == {} && c == {} && row == {} && column == {}",
            wall.0, wall.1, side.0, side.1
        );
        let (row, column) = self.start;
        match nth % 8 {
            0 => format!("if ({at_wall}) full = 0;"),
            1 => format!("if ({at_wall}) out = 1;"),
            2 => format!("if (r == {row} && c == {column}) full = 1;"),
            3 => "if (out) out = 0, full = 1;".to_owned(),
            4 => "if (full) turns--;".to_owned(),
            5 => "turns = (signed char)turns;".to_owned(),
            6 => "if (out) out = 0, r = (r + 10) % 10, c = (c + 10) % 10;".to_owned(),
            _ => "if (full) row = r, column = c;".to_owned(),
        }
    }
}

#[test]
fn right_mazes_pass_and_faulty_ones_fail() {
    (0..24).into_par_iter().for_each(|seed| {
        let maze = Maze::draw(&mut ChaCha8Rng::seed_from_u64(seed));
        for (source, status) in [
            (maze.source(""), "passed"),
            (maze.source(&maze.fault(seed)), "failed"),
        ] {
            assert_eq!(
                bundled("cm1", "exo5", "exo5.c", &source).json["status"],
                status,
                "{source}"
            );
        }
    });
}

#[test]
fn a_failure_comes_with_a_short_proof_and_the_map() {
    let maze = Maze::draw(&mut ChaCha8Rng::seed_from_u64(0));
    let report = bundled("cm1", "exo5", "exo5.c", &maze.source(&maze.fault(2)));
    let map = report.finding("wrong-output")["detail"].as_str().unwrap();
    assert!(map.contains('?') && map.contains('.'), "{map}");
    assert!(
        report.check(report.failed_checks()[0])["transcript"]
            .as_array()
            .unwrap()
            .len()
            < 20
    );
}
