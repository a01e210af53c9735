function-missing = `{ $name }` is missing from your code, or has another name.
wrong-value = `{ $call }` returns { $actual } instead of { $expected }.
wrong-long-value = `{ $call }` does not return the value expected.
wrong-exception = `{ $call }` raises { $actual } instead of { $expected }.
no-exception = `{ $call }` returns { $actual }, where it must fail with `{ $expected }`.
panic-expected = This test must panic, with a message that holds “{ $message }”.
assertion-false = `{ $expression }` is false.
comparison-false = `{ $expression }` is false: the left side is { $left }, and the right side is { $right }.
ended-in-call = The program ended in the middle of the test. A function must return, and not exit.
memory-outside-container = The program uses an item that its container does not have: an index out of bounds, or an empty container.
leak = { $blocks ->
    [one] One block of memory was allocated and never freed.
   *[other] { $blocks } blocks of memory were allocated and never freed.
    }
leak-here = { $blocks ->
    [one] one block allocated here was never freed.
   *[other] { $blocks } blocks allocated here were never freed.
    }
leak-check = All the memory that is allocated is freed
warning-check = The compiler gives no warning
spec-no-tests = { $name } holds no test that its framework would find, or cannot be parsed.
spec-case-fails-reference = `{ $case }` cannot call the reference either: { $cause }
spec-value-unknown = `{ $case }` gives a value that cannot be shown, and so cannot be compared. Call one of its fields or methods.
spec-call-needs-reference = a call without `returns` or `raises` needs `reference:` at the top of the spec.
doctor-cpp = C++ compiler
doctor-cpp-remedy = Install g++, or name a compiler in the variable CXX. Only C++ exercises need it.
doctor-python = Python
doctor-python-remedy = Install python3, 3.9 or later, with the system's packages. Only Python exercises need it.
