//! Times bareme beside the plain tools and beside check50, in one run, and prints the ratios.
//!
//! `cargo bench --bench speed -- [ROW...] [OPTIONS]`. `docs/benchmarks.md` has the method.

mod classes;
mod timing;
mod workload;

use std::path::{Path, PathBuf};
use std::process::Command;

use clap::{Parser, ValueEnum};

use classes::Class;
use timing::{Cost, in_parallel, median_of, time};
use workload::Bench;

const LARGE_CLASS: usize = 1200;
const DIALOGUES: usize = 500;

#[derive(Clone, Copy, ValueEnum)]
enum Row {
    Cm1,
    Polynomial,
    Words,
    Intervals,
    Bank,
    /// A mostly faulty cm1 class, against a right one
    Faulty,
    /// One submission of devine and of cm1
    Single,
    /// One dialogue, one maze and one Rust build
    Parts,
    Mutate,
    /// A cm1 class of 1,200, then the same again from the cache
    Large,
}

#[derive(Parser)]
struct Args {
    /// What to measure. With none, everything
    rows: Vec<Row>,
    /// The size of a class
    #[arg(long, default_value_t = 40)]
    students: usize,
    /// How many times a class is timed
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..))]
    rounds: u8,
    /// The bareme to time, in place of the one that cargo has built
    #[arg(long, value_name = "PATH", default_value = env!("CARGO_BIN_EXE_bareme"))]
    binary: PathBuf,
    /// A folder with check50 checks in devine/ and cm1/. Without it, check50 is left out
    #[arg(long, value_name = "DIR")]
    check50: Option<PathBuf>,
    /// Passed by cargo
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() {
    let args = Args::parse();
    let absolute = |path: &PathBuf| path.canonicalize().expect("no such path");
    let bench = Bench::new(absolute(&args.binary), args.check50.as_ref().map(absolute));
    let rows = match &args.rows[..] {
        [] => Row::value_variants(),
        rows => rows,
    };
    for chosen in rows {
        match chosen {
            Row::Cm1 => against_plain_tool(&bench, &args, "cm1"),
            Row::Polynomial => against_plain_tool(&bench, &args, "polynomial"),
            Row::Words => against_plain_tool(&bench, &args, "words"),
            Row::Intervals => against_plain_tool(&bench, &args, "intervals"),
            Row::Bank => against_plain_tool(&bench, &args, "bank"),
            Row::Faulty => faulty_class(&bench, &args),
            Row::Single => single_submissions(&bench),
            Row::Parts => {
                dialogue(&bench);
                after_compiling(&bench);
            }
            Row::Mutate => mutation(&bench),
            Row::Large => large_class(&bench),
        }
    }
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

fn grade(bench: &Bench, class: &Class, out: &Path) -> Command {
    let mut command = bench.bareme(&["grade", &class.spec()]);
    command.arg(&class.folder).arg("--out").arg(out);
    command
}

/// With an empty cache. A class that is marked wrongly is no result.
fn grading(bench: &Bench, class: &Class) -> Cost {
    let out = bench.fresh_folder();
    let cost = Cost::of(|| _ = time(&mut grade(bench, class, &out)));
    class.assert_marks(&out);
    cost
}

/// The two take turns, so that a shared machine's slow spells fall on both sides of the ratio.
fn compare(args: &Args, names: [&str; 2], ours: impl Fn() -> Cost, theirs: impl Fn() -> Cost) {
    let rounds = (0..args.rounds).map(|_| (ours(), theirs()));
    let (ours, theirs): (Vec<_>, Vec<_>) = rounds.unzip();
    let (ours, theirs) = (Cost::median(&ours), Cost::median(&theirs));
    println!("{} {}, against {}", args.students, names[0], names[1]);
    for (clock, ours, theirs) in [
        ("wall", ours.wall, theirs.wall),
        ("processor", ours.processor, theirs.processor),
    ] {
        let ratio = ours / theirs;
        println!("  {clock:<10} {ours:>7.2} s against {theirs:>7.2} s: {ratio:.2} times");
    }
}

fn against_plain_tool(bench: &Bench, args: &Args, name: &str) {
    let class = Class::right(name, args.students, bench.fresh_folder());
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let plain = || {
        let jobs = class.plain_jobs(&bench.fresh_folder());
        Cost::of(|| in_parallel(cores, jobs))
    };
    compare(args, [name, class.tool()], || grading(bench, &class), plain);
}

fn faulty_class(bench: &Bench, args: &Args) {
    let faulty = Class::mostly_faulty(args.students, bench.fresh_folder());
    let right = Class::right("cm1", args.students, bench.fresh_folder());
    let names = ["mostly faulty cm1", "right ones"];
    compare(
        args,
        names,
        || grading(bench, &faulty),
        || grading(bench, &right),
    );
}

fn large_class(bench: &Bench) {
    let class = Class::right("cm1", LARGE_CLASS, bench.fresh_folder());
    let cache = bench.fresh_folder();
    for work in ["1,200 cm1 submissions", "  the same again, from the cache"] {
        let out = bench.fresh_folder();
        let timed = time(grade(bench, &class, &out).env("XDG_CACHE_HOME", &cache));
        class.assert_marks(&out);
        let remark = format!("the grader peaks at {} MB", timed.peak_kib / 1000);
        row(work, timed.seconds, &remark);
    }
}
