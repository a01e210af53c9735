wrong-errors = What the program wrote to standard error is not what is expected.
folder-not-made = The program did not make the folder { $name }.
file-not-asked-for = The program left { $name }, which should not be there.
file-not-plain = { $name } should be an ordinary file.
file-not-executable = The file { $name } should be executable.
file-executable = The file { $name } should not be executable.
link-not-made = { $name } should be a symbolic link to `{ $expected }`.
wrong-link-target = The link { $name } points to `{ $actual }`, and should point to `{ $expected }`.
race-check = No two threads use a variable at once without a lock
data-race = Two threads use the same memory here, one of them writes to it, and nothing makes either wait for the other.
races-unchecked = This program cannot be built or run under the thread sanitizer, although a right one can.
skipped-no-thread-sanitizer = Skipped: the compiler's thread sanitizer is missing or cannot start here.
spec-bad-variable = `{ $name }` cannot be set: a name is not empty, holds no `=`, and is not `LD_PRELOAD`.
spec-build-limit-in-scenario = `build` belongs in the exercise's `limits`, since one build serves all its scenarios.
interrupt-ignored = Ctrl-C should end the program, which goes on as if the key had not been pressed.
interrupt-perhaps-ignored = After Ctrl-C, the program goes on to its end as if the key had not been pressed. The exercise has no reference solution to say whether it should.
child-crashed = A child process crashed, and so did not finish its work.
