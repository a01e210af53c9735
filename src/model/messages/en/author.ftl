starter-holds-answers = the starter's folder holds the spec or the solutions. Give it a folder of its own.
pack-holds-solution = the students' pack would hold the reference solution, as { $name }. If that file is meant to be given whole, list under `source` the files that students write too.

verify-which = there is no assignment.yaml here. Name the assignment to verify.
needs-checkout = the solutions of { $name } are not in this program. Run this in a checkout of bareme, or write ./{ $name } for a folder of your own.
verify-needs-reference = this needs a solution: add `reference:`, with its folder, at the top of the spec.
verify-rest-skipped = The other proofs wait for a reference that passes.
verify-sound = The spec is sound.
verify-sound-but = The spec is sound, with { $count ->
    [one] one warning
   *[other] { $count } warnings
    }.
verify-unsound = { $count ->
    [one] One problem
   *[other] { $count } problems
    } to mend.
reference-unbuilt = The reference is missing or does not build.
reference-loses = The reference loses points under seed { $seed }.
reference-earns = The reference earns everything under { $count ->
    [one] one seed
   *[other] { $count } seeds
    }.
reference-repeats = It repeats itself under one seed.
reference-varies = The reference does not repeat itself under one seed: { $checks }.
alternative-earns = The right solution { $name } earns everything.
alternative-loses = The right solution { $name } loses points under seed { $seed }.
sanitizers-clean = It passes under the address and undefined-behaviour sanitizers.
sanitizers-object = The reference fails under the sanitizers.
sanitizers-absent = This machine has no sanitizers.
limits-roomy = It needs less than half of its limits.
limits-close = The reference needs over half of its time, memory or output in: { $exercises }. Raise `limits`.
wrong-none = There is no known-wrong solution.
wrong-caught = { $name } is caught ({ $score } / { $max }), { $found }
wrong-passes = The wrong solution { $name } passes every check.
wrong-differs = { $name } declares `{ $declared }` and gets `{ $found }`.
wrong-score = { $name } earns { $score } and declares { $declared }.
wrong-undeclared = The wrong solution { $name } needs a { $name }.yaml beside it, with `fails: [the ids of the checks]`.
wrong-same-name = it has the same name as { $other }. Put the files of one solution in a folder.
wrong-no-source = this solution has no { $name }.
wrong-passage-count = the passage to replace must be in the solution once, and is there { $count } times: { $passage }
starter-earns-little = The starter code earns { $score } pt.
starter-earns = The starter code earns { $score } / { $max } in { $exercise }, from: { $checks }.
starter-error = The starter code cannot be judged.
empty-earns-little = An empty program earns { $score } pt.
empty-earns = An empty program earns { $score } / { $max } in { $exercise }, from: { $checks }. Give a `cap` and no weight to a check that doing nothing passes.
empty-error = An empty program cannot be judged.
lint-clean = The points add up, every check can fail, and no translation is missing.
lint-points = The exercises add up to { $sum } points, and the spec announces { $announced }.
lint-cannot-fail = No output can fail the check { $check }.
lint-folded = “dialogue: >” joins its lines into one; “dialogue: |” keeps them (line { $lines }).
lint-translation = A translation is missing: { $places }.
lint-stale-passage = { $exercise } marks as free a passage that is not in the reference: { $passage }
mutant-unjudged = A mutant of { $file }, at line { $line }, cannot be judged.
mutants-none = There is no mutant: only C and Rust are mutated.
mutants-all-killed = All { $total } mutants are killed, leaving aside { $free } in free passages.
mutants-some-survive = { $killed } of { $total } mutants are killed ({ $percent }%), leaving aside { $free } in free passages. The survivors follow.
mutants-too-many-survive = Only { $killed } of { $total } mutants are killed ({ $percent }%, under { $least }%), leaving aside { $free } in free passages. For each survivor below, add a scenario or, if it is still a right answer, list its passage under `free`.

new-exists = { $path } already exists. Choose another name.
new-no-program = the solution holds no program: a C or Rust file with a main, or a .py, .sh, .js, .rb or .pl script.
new-unbuilt = The solution does not build, so nothing was made.
new-made = { $path } is made. Read its assignment.yaml, then:
    {"  "}bareme record { $word }
    {"  "}bareme verify { $word } --mutate
new-unplayed = { $exercise } has no scenario yet, because trial input did not take it to its end. Play one: bareme record { $word } --exercise { $exercise }
new-scenarios-comment = [[text]] is typed, {"{{*}}"} is any text in a line. `bareme record` adds a scenario here.
new-wrong-readme = Known-wrong solutions, for `bareme verify`. Each is a `NAME.yaml` such as this:

    {"    "}fails: [first]
    {"    "}replace:
    {"      "}"a passage of the reference": "the mistake"

    Without `replace`, put the solution beside it, as `NAME.c` or in a folder `NAME/`.
record-start = Playing the reference of { $exercise }. Ctrl-D ends its input; Ctrl-C gives up.
record-saved = The scenario { $id } is added to { $path }.
record-nothing = Nothing is recorded.
record-cannot-append = the scenario cannot be added to this layout of YAML, so the file is unchanged. Paste it from above.

watching = Watching for changes. Ctrl-C stops.
pack-needs-name = the archive is called { $archive }: give your name, without a slash, with --name.
pack-nothing = No source file was found, so no archive is written.
pack-written = { $path } is ready to hand in. It holds:
pack-written-anyway = { $path } is written, though not everything passes. It holds:
