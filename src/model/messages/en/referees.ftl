referee-bad-import = `{ $name }` cannot be imported: a script imports up to { $most } files, each named from the spec's folder and inside it.
referee-constant-twice = the constant `{ $name }` is also defined in another file of this referee.
referee-needs-function = the script must define the function `{ $name }`, with { $count ->
    [0] no parameter
   *[other] { $count } parameter
    }.
model-too-large = a model plays from 1 to { $games } games, of 1 to { $turns } turns.
words-bad-phrase = `{ $phrase }` is not a phrase. It needs a word, has two `...` at most, and each choice in `a|b` is one word or an earlier `@list` of single words.
reply-needs-words = `reply` needs two lists at least under `words`, to tell one reply from another.
answer-bad-value = `{ $value }` is not a number. Write it as 42, 1.5, 25% or 3/8.
draw-bad-bounds = `from` and `to` must be two whole numbers in order, not `{ $from }` and `{ $to }`.
answer-wrong = The program states { $found }, where { $expected } is expected.
answer-too-coarse = { $found } is rounded too much: the value is { $expected }. Print more decimals.
answer-other-form = { $found } is the right value, but not in the form asked for. Write it as in { $example }.
answer-absent = The program does not state the value expected, { $expected }.
answer-may-be-estimated = The value has few digits, and the program may draw at random. A teacher will check that it is computed exactly.
answer-estimated = The value is estimated from random draws. It must be computed exactly.
answer-among-others = The right value, { $expected }, is in the output, but nothing marks it as the answer.
reply-wrong = The reply means “{ $found }”, where “{ $expected }” is expected.
reply-denies = The reply denies “{ $expected }”, which is the right answer.
reply-absent = The program gives no reply, where “{ $expected }” is expected.
reply-ambiguous = The reply says several things at once ({ $found }). It should mean “{ $expected }”.
reply-unknown = The grader does not know these words. The reply should mean “{ $expected }”.
draw-outside = The program draws { $found }, which is outside the range from { $low } to { $high }.
draw-constant = The program shows the same number on every run: it must be drawn at random.
draw-misses-low = In { $runs } runs the lowest number drawn is { $found }, but the range starts at { $low }.
draw-misses-high = In { $runs } runs the highest number drawn is { $found }, but the range goes up to { $high }, included.
draw-unclear = The grader cannot tell which number of the output is the one drawn.
