emptied-all-noticed = { $count ->
    [one] The reference's function cannot be emptied unnoticed.
   *[other] None of the reference's { $count } functions can be emptied unnoticed.
    }
emptied-unnoticed = With an empty `{ $function }`, the reference still passes every check of { $exercise }. Add a case that needs what it does.
emptied-passes = With all its functions emptied, the reference still passes in { $exercise }: { $checks }. Give each a case that doing nothing fails.
all-answers-pass = A program that prints every expected answer at once passes in { $exercise }: { $checks }. Write out what follows the answer, have the referee refuse a second answer, or use `answer` or `reply`.
new-no-call = { $exercise } has no scenario yet, because no function took sample values. Add `calls` to its assignment.yaml.
new-uncalled = These functions took no sample values, so add `calls` for them: { $names }.
import-no-tests = { $path } holds no test. Give a folder of .in and .out files, a vpl_evaluate.cases, an autograding.json, or a framework's files.
import-none-fits = no test of { $path } can be taken over, since each runs a command of its own or expects nothing: { $names }.
import-too-large = { $path } holds more than { $most } files or { $mib } MiB. Give the folder of the tests alone.
import-no-output = { $name } has no .out or .ans file of the same name beside it.
import-no-input = { $name } is left out: it has no .in file of the same name beside it.
import-left-out = “{ $name }” is left out: it runs a command of its own, belongs to one variation, or expects nothing.
import-bad-json = this is not GitHub Classroom's autograding.json: { $cause }
import-several-programs = the solution holds several programs: { $names }. With --tests, give --from the one that they test.
import-solution-fails = The solution does not pass: { $checks }. To see why: bareme verify { $word }
