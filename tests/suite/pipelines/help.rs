//! `--help`, the manual and the completions.

use super::*;

fn output(desk: &Desk, words: &str) -> String {
    let (exit, text) = finished(desk.bareme(words).output().unwrap());
    assert_eq!(exit, 0, "{words}");
    text
}

fn commands(desk: &Desk) -> Vec<String> {
    let help = output(desk, "--help");
    let listed = help
        .lines()
        .skip_while(|&line| line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    listed
        .filter_map(|line| line.split_whitespace().next())
        .filter(|&name| name != "help")
        .map(Into::into)
        .collect()
}

#[test]
fn every_command_has_examples_in_both_languages() {
    let desk = Desk::new();
    let commands = commands(&desk);
    assert!(commands.len() >= 14);
    for name in commands {
        let example = format!("bareme {name}");
        for (lang, heading) in [("en", "Examples:"), ("fr", "Exemples :")] {
            let help = output(&desk, &format!("{name} --help --lang {lang}"));
            assert!(
                help.split_once(heading)
                    .is_some_and(|(_, rest)| rest.contains(&example)),
                "{help}"
            );
        }
    }
}

#[test]
fn help_follows_the_locale_unless_told_otherwise() {
    let desk = Desk::new();
    let in_french_locale = |words| {
        finished(
            desk.bareme(words)
                .env("LC_ALL", "fr_CH.UTF-8")
                .output()
                .unwrap(),
        )
        .1
    };
    let help = in_french_locale("check -h");
    assert!(
        help.contains("Corriger un rendu") && !help.contains("Usage") && !help.contains("default"),
        "{help}"
    );
    assert!(in_french_locale("--lang=EN check -h").contains("Grade one submission"));
}

#[test]
fn a_wrong_call_is_refused_in_the_users_language() {
    for (words, expected) in [
        ("check", "il manque <ASSIGNMENT>."),
        (
            "check cm1 --sed 3",
            "« --sed » n'est pas attendu ici. Essayez : --seed.",
        ),
        ("chec", "« chec » n'est pas attendu ici. Essayez :"),
        (
            "check cm1 --seed x",
            "« x » n'est pas une valeur de --seed <N>.",
        ),
        ("check cm1 --format xml", "Essayez : text, json,"),
        ("check cm1 --seed", "--seed <N> demande une valeur."),
        ("check cm1 --seed 1 --seed 2", "qu'une fois."),
        (
            "grade cm1 a --out b --shard 1/2 --worksheet c",
            "ne va pas avec --worksheet",
        ),
        ("check --lang en", "required arguments"),
    ] {
        let desk = Desk::new();
        let mut call = desk.bareme(words);
        call.env("LC_ALL", "fr_CH.UTF-8")
            .assert()
            .code(2)
            .stderr(predicates::str::contains(expected));
    }
}

#[test]
#[ignore = "needs groff, which .ci/run installs"]
fn the_manual_has_a_page_for_each_command_that_groff_accepts() {
    let desk = Desk::new();
    output(&desk, "man --out man");
    assert_eq!(desk.read("man/bareme.1"), output(&desk, "man"));
    for name in commands(&desk) {
        let page = format!("man/bareme-{name}.1");
        let typeset = desk
            .command("groff")
            .args(["-k", "-man", "-Tutf8", "-P-cbou", &page])
            .output()
            .unwrap();
        assert_eq!(String::from_utf8_lossy(&typeset.stderr), "");
        assert!(finished(typeset).1.contains(&format!("bareme {name}")));
    }
}

#[test]
fn bash_completes_commands_assignments_and_formats() {
    let desk = Desk::new();
    desk.write("completions", output(&desk, "completions bash"));
    for (typed, offered) in [
        ("exp", "export"),
        ("check dev", "devine"),
        ("check cm1 --format ju", "junit"),
    ] {
        let script = format!(
            r#". ./completions; COMP_WORDS=(bareme {typed}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            _bareme bareme "${{COMP_WORDS[-1]}}" "${{COMP_WORDS[-2]}}"; echo "${{COMPREPLY[@]}}""#
        );
        assert_eq!(
            finished(desk.command("bash").args(["-c", &script]).output().unwrap())
                .1
                .trim(),
            offered
        );
    }
    for shell in ["zsh", "fish"] {
        assert!(output(&desk, &format!("completions {shell}")).contains("min-score"));
    }
}
