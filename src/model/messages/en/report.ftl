mark = Mark: { $mark }
mark-review = A teacher has to look at the points pending.
mark-error = The points pending could not be judged, through no fault of the work.
with-pending = { $mark } (+ { $pending } pending)
with-cases = { $name } ({ $passed } of { $total } cases)
worth = { $points } pt
bonus-exercise = { $name } (bonus)
status-passed = passed
status-failed = failed
status-missing = missing
status-review = to review
status-error = error
status-skipped = skipped
expected = expected
actual = actual
nothing = (nothing)
replay = To play it yourself: { $command }
same-cause = Same cause as in “{ $check }”.
in-case = Case { $case }: { $cause }
alike-cases = { $count ->
    [one] The same in one other case: { $cases }
   *[other] The same in { $count } other cases: { $cases }
    }
capped = The exercise is capped at { $limit } pt because this failed: “{ $check }”.
rescued = The program builds only after a repair ({ $repairs }), and keeps { $percent }% of its points.
repair-spaces = no-break spaces replaced
repair-c99 = C99 allowed
repair-windows = Windows functions supplied
hidden-check = Hidden check { $number }
hidden-details = The details of this check are hidden.
memory-check = No access outside an array or a variable
construct-name-loop = loop
construct-name-recursion = recursion
construct-name-array = array
construct-name-function = function
construct-name-global = global
