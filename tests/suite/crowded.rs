//! A submission with very many files is marked, or sent to review. It never gets 0 for that.

use crate::programs::{c_program, with_spec};
use crate::support::Desk;

fn beside(keys: &str, name: impl Fn(usize) -> String) -> Desk {
    let desk = with_spec(&format!("{keys}, scenarios: [{{id: a, output: '42'}}]"));
    desk.write(
        "work/m.c",
        c_program("#include \"outer.h\"\n// main\nprintf(\"%d\", N);"),
    )
    .write(
        "work/outer.h",
        "#define INNER \"z/inner.h\"\n#include INNER\n",
    )
    .write("work/z/inner.h", "#define N 42\n");
    for number in 0..2100 {
        desk.write(&format!("work/{}", name(number)), "#include \"0.h\"\n");
    }
    desk
}

const BY_COMMANDS: &str = "source: m.c, build: cc m.c -o p, run: ./p";

#[test]
fn headers_that_nothing_includes_are_left_out() {
    for keys in ["language: c", BY_COMMANDS] {
        let desk = beside(keys, |number| format!("{}/{number}.h", number % 70));
        desk.check("spec work").assert_status("passed");
    }
}

#[test]
fn too_many_files_that_a_build_may_need_go_to_review() {
    let desk = beside(BY_COMMANDS, |number| format!("{number}.txt"));
    desk.check("spec work")
        .assert_status("review")
        .finding("too-many-files");
}
