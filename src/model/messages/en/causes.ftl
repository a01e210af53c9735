repair = { $shown ->
    [swap] the program passes everything if `{ $before }` becomes `{ $after }`.
    [diff] the program passes everything with this change.
    [lines] look at these lines: small changes to them are enough to pass everything.
    [gap] look around this line: one more statement there is enough to pass everything.
   *[line] look at this line: a small change to it is enough to pass everything.
    }{ $has_input ->
    [true] { " " }The input “{ $input }” shows the fault.
   *[false] { "" }
    }{ $cause ->
    [none] { "" }
   *[some] { " " }Cause: { known-cause }
    }{ $tests_only ->
    [true] { " " }It was tried on the tests only, so other inputs may still fail.
   *[false] { "" }
    }
class-repair = One small change is enough: `{ $before }` becomes `{ $after }`.
class-repair-other = A small change, on one line or a few, is enough to pass everything.

fails-only = Of { $tried } inputs tried, the only ones that fail are { fails-only-property }. The smallest is “{ $input }”.
class-fails-only = The only inputs that fail are { fails-only-property }.
fails-only-property = { $property ->
    [one-item] those with a single item
    [zero] those with a zero
    [all-negative] those whose numbers are all negative
    [negative] those with a negative number
    [all-equal] those whose values are all equal
    [tie] those where two values are equal
    [decimals] those with decimals
    [even] even numbers
    [odd] odd numbers
    [at-least] numbers from { $bound } up
    [at-most] numbers up to { $bound }
    [largest-first] those that start with their largest value
    [largest-last] those that end with their largest value
    [smallest-first] those that start with their smallest value
    [smallest-last] those that end with their smallest value
    [capitals] those with a capital letter
    [spaces] those with a space
    [digits] those with a digit
   *[empty] the empty ones
    }

known-cause = { $cause ->
    [assignment-in-condition] `=` gives a value, and `==` compares. Write `==` in this condition.
    [comparison-as-statement] `==` only compares, and changes nothing. Write `=` to give a value.
    [empty-body] the `;` after the parenthesis ends this statement, so the block below does not depend on it. Remove that `;`.
    [missing-semicolon] a `;` is missing at the end of this statement.
    [missing-brace] the file ends inside a block: a closing brace is missing, here or above.
    [missing-header] `{ $name }` comes from a header that is not included. Add `#include { $other }` at the top.
    [misspelt-name] nothing is called `{ $name }`. Did you mean `{ $other }`?
    [undeclared-name] `{ $name }` does not exist at this point. Check its spelling, or create it before this line and outside any inner block.
    [undeclared-function] the function `{ $name }` is not known at this point. Check its spelling, include its header, or declare it above.
    [missing-ampersand] scanf needs the address of the variable: put `&` before its name.
    [format-mismatch] the format `{ $name }` does not fit a value of type `{ $other }`. An int takes %d, a long %ld, a string %s, and a float %f; to read a double, use %lf.
    [format-lacks-value] the format has more `%` than there are values after it. Give one value for each.
    [format-extra-value] a value after the format has no `%` to go with it. Add one for each value.
    [strings-compared] `==` compares where two strings are, not what they hold. Use `strcmp(a, b) == 0`, from <string.h>.
    [string-for-character] double quotes make a string. A single character goes between single quotes, as in 'a'.
    [local-address] this refers to a local variable, which no longer exists once its block ends. Return the value itself, or let the caller provide the space.
    [missing-return] the function can get here without returning a value. End each of its paths with `return`.
    [missing-break] this `case` runs on into the next one. End it with `break;`.
    [missing-else] this `if` is also tried when the one before it was true, so both can run. Write `else if`.
    [integer-division] both sides of this `/` are whole numbers, so the decimals are lost. Convert one before dividing: `(double)a / b`, and not `(double)(a / b)`.
    [index-tested-late] the item is read before its index is tested. Put the tests of the index first.
    [array-assigned] `=` cannot copy an array. Use strcpy for a string, or copy item by item.
    [signed-overflow] `{ $name }` is too large for the type `{ $other }`. Use a wider type, such as `long long`.
    [missing-argument] `{ $name }` is a null pointer when that argument is not given. Check `argc` first.
    [file-not-open] the file was not opened: fopen returned NULL. Check its name, and test what fopen returns.
    [null-pointer] `{ $name }` is a null pointer here. Make it point to something, or test it, before using it.
    [unterminated-string] a string here is read past what was put in it. End it with '\0' after its last character.
    [unset-variable] a variable declared here is read before it is given a value. Give it one.
    [unset-array] an array declared here is read before it is filled. Give its items a value.
    [text-in-scanf] scanf expects to read the text of its format too. Keep only the `%` conversions in it.
    [word-for-line] `%s` reads one word, and stops at the first space. Read the whole line.
    [digit-for-its-value] the character '7' is not the number 7. Compare a character with '7', and subtract '0' to get its value.
    [ignores-end-of-input] this loop waits for a character that may never come. Stop it at `EOF` too.
    [array-sized-too-soon] this array gets its size before that size is read. Declare it after the read.
    [chained-comparison] `a < x < b` compares `b` with the 0 or 1 that `a < x` gives. Write `a < x && x < b`.
    [comparison-not-repeated] a value alone is not a test, and counts as true. Write the whole comparison for each value.
    [extreme-starts-from-number] a maximum or a minimum that starts from a fixed number can stay there. Start from the first item.
    [variable-hides-function] this variable has the name of a function of Python, which can then no longer be called. Rename it.
    [endless-loop] this loop never ends. Check what should get the program out of it.
    [endless-loop-with] this loop does not end: it keeps coming back to the same state, with { $name }. Check what should make its condition false.
    [scanf-trailing-space] a \n or a space at the end of a scanf format makes it wait for the next input. Remove it.
    [scanf-reads-newline] scanf("%c") also reads the newline left by the previous input. Write scanf(" %c"), with a space.
    [getchar-reads-newline] getchar() also reads the newline that ends each input. Skip it, or use scanf(" %c").
    [rand-without-srand] rand() is called without srand(), so it gives the same numbers on every run. Call srand(time(NULL)) once, at the start.
    [reads-past-the-items] the result depends on an item of `{ $name }` that was never set. Check its indexes, and where the loops start and stop.
    [no-first-value] the result depends on a value that was never set. Check that these get a first value before they are compared: { $name }.
    [read-before-set] `{ $name }` may be read before it is given a value. It can be 0 by luck on your machine, but not here: initialise it.
    [unread-input] scanf cannot read “{ $name }” as a number, leaves it unread, and so fails on it for ever. Test its result, and skip the rest of the line.
    [missing-newline] a line of the output is not ended. Print \n after it.
    [unwanted-text] this prints words that are not in the expected output. Print only what is asked for.
    [trailing-separator] this also prints its separator after the last item. Print it only between items.
    [wrong-spacing] the output is right but for its spaces and line ends, which first differ where this line prints.
    [number-format] the number is not printed with the digits expected. Set them in the format, as in %02d or %.2f.
    [parse-without-trim] the line that was read still ends in its newline, so it is not a number. Write `.trim().parse()`.
    [string-never-cleared] read_line adds to the String, which still holds the earlier input. Call `.clear()` on it before each read.
    [unsigned-underflow] this subtraction goes below what its type can hold; an unsigned one stops at 0. Compare first, or use a signed type.
    [arithmetic-overflow] this result is too large for its type. Use a wider one, such as `i64` or `u64`.
    [index-past-the-end] the index is { $name }, but there are only { $other } items. Indexes go from 0 to the length minus 1.
    [division-by-zero] this divides by zero. Test the divisor first.
    [unwrap-on-none] `unwrap` is called where there is no value. Handle `None` with `match` or `if let`.
    [not-mutable] `{ $name }` is changed here, so it must be declared as `mut { $name }`.
    [used-after-move] `{ $name }` was given away above, and can no longer be used. Lend it there with `&{ $name }`, or `.clone()` it.
    [borrowed-twice] `{ $name }` is changed or moved while a reference to it is still in use. Finish with that reference first, or copy the value.
    [semicolon-drops-value] this function must return a value, but the `;` after its last expression throws it away. Remove that `;`.
    [type-mismatch] a value of type `{ $name }` is needed here, and this one is `{ $other }`. Rust converts nothing by itself: use `as` between numbers, `&` to lend, or `.to_string()`.
    [mixed-arithmetic] `{ $name }` and `{ $other }` cannot be used in one operation. Convert one of them, as in `x as f64`.
    [index-not-usize] an index must be a `usize`, and this one is `{ $name }`. Write `as usize` after it.
    [text-for-number] text and a number are mixed here. Convert the text with int() or float(), or the number with str(). What input() gives is always text.
    [none-used] a value here is None. That is what a function gives when it has no `return`, and so do sort() and append().
    [not-a-number] “{ $name }” cannot be converted like this. Use split() for several numbers on a line, and float() for decimals.
    [local-before-assignment] `{ $name }` is read before this function has given it a value. Set it first, or pass it as a parameter.
    [index-out-of-range] there is no item at this index. Indexes go from 0 to the length minus 1, and an empty list has none.
    [missing-key] the dictionary has no key { $name }. Test it with `in` first, or use `.get`.
    [endless-recursion] the function calls itself too many times over. Check that the case which should stop it is reached, and soon enough.
    [missing-colon] a `:` is missing at the end of this line.
    [wrong-indentation] this line is not indented as its block needs. Use four spaces for each level.
    [missing-import] `{ $name }` is not imported. Add `{ $other }` at the top.
    [unknown-type] no class is called `{ $name }` here. Check its spelling and its capitals, or import it.
    [unknown-method] there is no method `{ $name }` here that takes these arguments. Check its spelling, its capitals and what it is called on.
    [maybe-unset] on some path, `{ $name }` gets here without a value. Give it one.
    [declared-twice] `{ $name }` is declared already. To change its value, leave the type out; for another variable, pick another name.
    [lossy-conversion] a `{ $other }` does not always fit in a `{ $name }`. Use the type `{ $other }`, or convert with `({ $name })`.
    [wrong-type] a value of type `{ $name }` is needed here, and this one is `{ $other }`.
    [needs-an-object] `{ $name }` belongs to an object, and there is none here. Create one with `new`, or declare `static` what is used here.
    [unhandled-exception] this can throw `{ $name }`. Put it in a `try` with a `catch`, or add `throws { $name }` to the method.
    [private-member] `{ $name }` is private to the class `{ $other }`. Go through one of its public methods.
    [null-reference] `{ $name }` is null here. Give it an object first, or test it.
    [input-of-another-type] what was typed is not the kind of number that this line reads.
    [unreadable-number] “{ $name }” cannot be read as this kind of number.
    [changed-in-its-loop] the collection is changed while this loop goes through it. Loop over a copy, or use `removeIf`.
    [unclosed-quote] a quote is opened and never closed, here or above.
    [unclosed-block] the script ends inside a block: a `fi`, a `done`, an `esac` or a closing sign is missing, here or above.
    [space-in-assignment] with spaces around `=`, the name is taken for a command. Write `name=value`.
    [bracket-without-space] `[` is a command: it needs a space after it, and `]` one before it.
    [only-in-bash] `{ $name }` belongs to bash, and the first line asks for sh. Start with `#!/bin/bash`.
    [empty-in-test] an empty variable leaves nothing in this test. Put it between double quotes.
    [module-hidden] your file { $name }.py has the name of a library module, so `import` may take one for the other. Rename it.
    [undefined-name] nothing is called `{ $name }` at this point. Check its spelling, and that it is defined or imported before this line runs.
    [empty-sequence] `{ $name }` is empty here, so it has no item to give.
    [makefile-needs-tab] in a Makefile, the line of a command starts with a tab, and not with spaces.
    [return-inside-loop] this `return` is inside the loop, so the function ends before the loop has done all its turns. Move it out, after the loop.
    [prints-instead-of-returning] the function prints its result, where it must give it back with `return`.
    [in-place-result-used] this method changes the list itself, and gives None. Call it on its own, then use the list.
    [call-without-parentheses] without `()`, this method is not called.
    [result-dropped] this makes a new value, which is then lost. Store it in a variable.
    [list-changed-in-loop] the list changes while this loop goes through it, so items are skipped or repeated. Go through a copy.
    [shadowed-variable] this `let` makes a new variable, which is gone at the end of the block. Remove `let` to change the one that exists.
   *[other] the mistake is on this line.
    }

mutant-scenario = This scenario kills it, if the exercise allows its input:
