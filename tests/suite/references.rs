//! The reference solutions earn everything, and rexpect confirms that they do what the sheets show.

use predicates::str::contains;
use rexpect::session::{PtySession, spawn_command};

use crate::programs::{compile, printed};
use crate::support::{Desk, reference, repository};

fn check_reference(name: &str) -> crate::support::Report {
    Desk::new().check(&format!(
        "{name} '{}'",
        repository().join("reference").join(name).display()
    ))
}

#[test]
fn each_earns_everything_from_any_folder() {
    for (name, score) in [("devine", 20.0), ("cm1", 20.0), ("nombre-secret", 22.0)] {
        let report = check_reference(name);
        report.assert_status("passed");
        assert_eq!(
            (report.score(), report.exit, &report.json["max"]),
            (score, 0, &20.into()),
            "{name}"
        );
        assert_eq!(report.findings().count(), 0, "{name}");
    }
}

#[test]
fn the_sheets_three_games_are_played_with_its_secrets() {
    let report = check_reference("devine");
    assert!(printed(&report, "defeat").ends_with("etait : 179 !\n"));
    assert!(
        printed(&report, "abandon")
            .ends_with("Abandon !\n\nC'est perdu, le nombre a devine etait : 252 !\n")
    );
    let victory = report.check("victory")["transcript"].as_array().unwrap();
    assert_eq!(
        victory[victory.len() - 2],
        serde_json::json!({"from": "user", "text": "667\n"})
    );
}

fn spawn(desk: &Desk, source: &str, extra: &str) -> PtySession {
    desk.write("main.c", reference(source));
    compile(
        desk,
        "gcc",
        &format!("-Wall -Wextra -Werror -Wno-unknown-pragmas main.c {extra} -o program"),
    );
    spawn_command(
        desk.command(desk.path("program").to_str().unwrap()),
        Some(60_000),
    )
    .unwrap()
}

#[test]
fn rexpect_replays_the_sheets_games() {
    let defeat: Vec<_> = (1..=10)
        .map(|guess| {
            (
                guess,
                format!("C'est plus ! Il te reste {} essais...", 10 - guess),
            )
        })
        .collect();
    let abandon = [
        (-1, "Essai non pris en compte !"),
        (1001, "Essai non pris en compte !"),
        (500, "moins ! Il te reste 9"),
        (1, "plus ! Il te reste 8"),
        (0, "Abandon !"),
    ];
    let hints = [
        (500, "plus"),
        (750, "moins"),
        (600, "plus"),
        (675, "moins"),
        (635, "plus"),
        (655, "plus"),
        (665, "plus"),
        (670, "moins"),
        (668, "moins"),
        (667, "gagne"),
    ];
    let victory = hints
        .map(|(guess, word)| (guess, format!("C'est {word} !")))
        .to_vec();
    for (secret, turns) in [
        (179, defeat),
        (
            252,
            abandon
                .map(|(guess, reply)| (guess, reply.to_owned()))
                .to_vec(),
        ),
        (667, victory),
    ] {
        let desk = Desk::new();
        desk.write(
            "rand.c",
            format!("int rand(void) {{ return {secret} - 1; }}"),
        );
        let mut game = spawn(&desk, "devine/devine.c", "rand.c");
        game.exp_string("Deviner le nombre entre 1 et 1000 (0 pour abandonner) :")
            .unwrap();
        // rexpect polls slowly, so type ahead and then read the replies in order.
        turns
            .iter()
            .for_each(|(guess, _)| _ = game.send_line(&guess.to_string()).unwrap());
        turns
            .iter()
            .for_each(|(_, reply)| _ = game.exp_string(reply).unwrap());
        assert_eq!(
            game.exp_eof()
                .unwrap()
                .contains(&format!("etait : {secret} !")),
            secret != 667
        );
    }
}

#[test]
fn rexpect_leaves_the_maze_as_the_sheet_does() {
    let walk = "NSEENEEEEESSOOOSOOOOSSEESEEESEENNNOOO".to_owned();
    let escape = "NOOOOSSEESSOOO";
    let orders = format!(
        "{walk}{}{escape}O",
        "S".repeat(76 - walk.len() - escape.len() - 1)
    );
    let desk = Desk::new();
    let mut maze = spawn(&desk, "cm1/exo5.c", "-ansi -pedantic");
    orders
        .chars()
        .for_each(|order| _ = maze.send_line(&order.to_string()).unwrap());
    for reply in ["? Bloqu", "? OK", "? OK", "sorti au bout de 76 tours."] {
        maze.exp_string(reply).unwrap();
    }
}

#[test]
fn rexpect_sorts_a_character() {
    let desk = Desk::new();
    let mut program = spawn(&desk, "cm1/exo3.c", "-ansi -pedantic");
    program.exp_string("re : ").unwrap();
    program.send_line("g").unwrap();
    assert_eq!(program.exp_eof().unwrap().trim(), "minuscule");
}

#[test]
fn they_are_free_of_warnings() {
    let desk = Desk::new();
    for number in 1..=5 {
        desk.write("main.c", reference(&format!("cm1/exo{number}.c")));
        compile(
            &desk,
            "gcc",
            "-ansi -pedantic -Wall -Wextra -Werror -fsyntax-only main.c",
        );
    }
}

#[test]
fn list_names_them() {
    Desk::new()
        .bareme("list")
        .assert()
        .success()
        .stdout(contains("cm1"))
        .stdout(contains("solveur"))
        .stdout(contains("devine"));
}

#[test]
fn the_grader_knows_no_exercise() {
    let words = regex::Regex::new(r"(?i)maze|labyrinth|vowel|voyelle|guess|secret number").unwrap();
    for file in walkdir::WalkDir::new(repository().join("src"))
        .into_iter()
        .flatten()
    {
        let text = std::fs::read_to_string(file.path()).unwrap_or_default();
        assert_eq!(
            words.find(&text).map(|word| word.as_str()),
            None,
            "{}",
            file.path().display()
        );
    }
}

#[test]
fn a_bundled_name_warns_of_the_folder_that_it_hides() {
    let desk = Desk::new();
    desk.write("devine/assignment.yaml", "version: 1\n")
        .write("work/a/notes.txt", "");
    let check = desk.bareme("check devine work").assert();
    check.stderr(contains("write `./devine`"));
}
