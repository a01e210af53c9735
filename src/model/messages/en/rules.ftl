rule-function-missing = The function `{ $name }` is missing.
construct-missing-in = `{ $function }`, or a function that it calls, must use one of these: { $constructs }.
construct-forbidden-in = `{ $construct }` is not allowed in `{ $function }`, nor in the functions that it calls.
construct-perhaps-reached = `{ $construct }` is not allowed in `{ $function }`, and the grader cannot tell whether `{ $function }` calls this code.
linter-remark = Style: { $remark }
linter-more-remarks = The linter has { $count ->
        [one] one more remark
       *[other] { $count } more remarks
    }.
linter-failed = the linter failed without a remark of the form FILE:LINE: MESSAGE. It said: { $cause }
spec-bad-function = `{ $value }` is not the name of one function, such as count or Stack.push.
