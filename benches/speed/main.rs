//! Times bareme beside check50 and beside the compiler alone, in one run, and prints the ratios.
//!
//! `cargo bench --bench speed -- [--check50 DIR] [--no-large]`. `docs/benchmarks.md` has the method.

mod timing;
mod workload;

use std::path::PathBuf;

use clap::Parser;

use timing::{Timed, in_parallel, median, median_of, time};
use workload::Bench;

const CLASS: usize = 120;
const CLASS_REPEATS: usize = 5;
const LARGE_CLASS: usize = 1200;
const DIALOGUES: usize = 500;

#[derive(Parser)]
struct Args {
    /// A folder with check50 checks in devine/ and cm1/. Without it, check50 is left out
    #[arg(long, value_name = "DIR")]
    check50: Option<PathBuf>,
    /// Leave out the class of 1,200, which takes minutes
    #[arg(long)]
    no_large: bool,
    /// Passed by cargo
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() {
    let args = Args::parse();
    let bench = Bench::new(
        args.check50
            .map(|checks| checks.canonicalize().expect("no such folder")),
    );
    single_submissions(&bench);
    dialogue(&bench);
    after_compiling(&bench);
    mutation(&bench);
    classes(&bench, !args.no_large);
}

fn row(work: &str, seconds: f64, remark: &str) {
    println!("{work:<46} {:>10.2} ms  {remark}", seconds * 1000.0);
}

fn against(ours: f64, check50: Option<f64>) -> String {
    check50.map_or(String::new(), |theirs| {
        format!(
            "{:.1} times faster than check50's {theirs:.2} s",
            theirs / ours
        )
    })
}

fn single_submissions(bench: &Bench) {
    let three_dialogues = bench.sheet_dialogues_only();
    for (work, spec, assignment) in [
        (
            "devine, the sheet's three dialogues",
            &*three_dialogues,
            "devine",
        ),
        ("devine, full spec", "devine", "devine"),
        ("cm1, full spec", "cm1", "cm1"),
    ] {
        let ours = median_of(|| {
            time(
                bench
                    .bareme(&["check", spec])
                    .arg(bench.submission(assignment)),
            )
        });
        let theirs = bench.has_check50().then(|| {
            median_of(|| time(&mut bench.check50(assignment, &bench.submission(assignment))))
        });
        row(work, ours, &against(ours, theirs));
    }
}

/// The difference between many dialogues and one leaves out the grader's own start.
fn dialogue(bench: &Bench) {
    let program = bench.compiled("devine/devine.c");
    let [forked, fresh] = ["", "forks"].map(|without| {
        let [one, many] = [1, DIALOGUES + 1].map(|count| {
            let mut check = bench.bareme(&["check", &bench.ten_turn_dialogues(count), "--exe"]);
            check.arg(&program).env("BAREME_DISABLE", without);
            median_of(|| time(&mut check))
        });
        (many - one) / DIALOGUES as f64
    });
    let remark = format!("{:.2} times a fresh start", forked / fresh);
    row("one more ten-turn dialogue, forked", forked, &remark);
    row("  started afresh, sandbox included", fresh, "");
}

fn mutation(bench: &Bench) {
    let mut verify = bench.bareme(&["verify", "cm1", "--mutate"]);
    let seconds = time(verify.current_dir(env!("CARGO_MANIFEST_DIR"))).seconds;
    row("verify cm1 --mutate", seconds, "");
}

fn after_compiling(bench: &Bench) {
    let program = bench.compiled("cm1/exo5.c");
    let maze = median_of(|| {
        time(
            bench
                .bareme(&["check", "cm1", "--exercise", "exo5", "--exe"])
                .arg(&program),
        )
    });
    row("one maze, already compiled", maze, "");

    let warm = bench.fresh_folder();
    let check = |spec: &str| {
        median_of(|| {
            time(
                bench
                    .bareme(&["check", spec])
                    .arg(bench.submission("nombre-secret"))
                    .env("XDG_CACHE_HOME", &warm),
            )
        })
    };
    row(
        "one Rust build, crates cached",
        check(&bench.rust_build_only()),
        "",
    );
    row(
        "nombre-secret, full spec, crates cached",
        check("nombre-secret"),
        "",
    );
}

fn classes(bench: &Bench, with_large: bool) {
    let (class, students) = bench.class(CLASS);
    let grade = |class: &PathBuf, cache: &PathBuf| -> Timed {
        time(
            bench
                .bareme(&["grade", "cm1"])
                .arg(class)
                .arg("--out")
                .arg(bench.fresh_folder())
                .env("XDG_CACHE_HOME", cache),
        )
    };
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let compile = |flags, sources| {
        in_parallel(
            cores,
            students
                .iter()
                .flat_map(|student| bench.compiler_calls(student, flags, sources))
                .collect(),
        )
    };
    // In turns, so that a shared machine's slow spells fall on both sides of the ratio.
    let caches = [(); CLASS_REPEATS].map(|()| bench.fresh_folder());
    let rounds = caches
        .each_ref()
        .map(|cache| (grade(&class, cache).seconds, compile(&[], &[1, 2, 3, 4, 5])));
    let first = median(rounds.map(|(grading, _)| grading));
    let plain = median(rounds.map(|(_, compiling)| compiling));
    let all = plain + compile(&["-fsanitize=address"], &[5]);
    let theirs = bench.has_check50().then(|| {
        in_parallel(
            8,
            students
                .iter()
                .map(|student| bench.check50("cm1", student))
                .collect(),
        )
    });
    row("120 cm1 submissions", first, &against(first, theirs));
    row(
        "  their five plain gcc calls alone",
        plain,
        &format!("grading takes {:.2} times this", first / plain),
    );
    row(
        "  with exo5's sanitized build",
        all,
        &format!("grading takes {:.2} times this", first / all),
    );

    let faulty = grade(&bench.faulty_class(CLASS), &bench.fresh_folder()).seconds;
    let remark = format!("{:.2} times the right ones", faulty / first);
    row("120 mostly faulty cm1 submissions", faulty, &remark);

    let again = median_of(|| grade(&class, &caches[0]));
    row(
        "the same class again",
        again,
        &format!("{:.0} times faster than its first run", first / again),
    );
    if with_large {
        let large = grade(&bench.class(LARGE_CLASS).0, &bench.fresh_folder());
        let remark = format!(
            "{:.1} times the 120; the grader peaks at {} MB",
            large.seconds / first,
            large.peak_kib / 1000
        );
        row("1,200 cm1 submissions", large.seconds, &remark);
    }
}
