## The term

term-title = The term
term-headline = { $students } and { $count ->
    [one] one assignment
   *[other] { $count } assignments
    }: mean { $mean }, { $scale }.
term-out-of = out of { $to }
term-from-to = on a scale from { $from } to { $to }
term-copy = { $first } and { $name } hold the same work of the same assignment, which so counts twice.
term-doubt = These may be one person, and have no grade until that is settled: { $names }
term-once = Found in one assignment only, and given 0 in the others. Each may be a team, or a student under another name: { $names }
term-other-account = Taken for different people, since one name has two accounts: { $names }
term-how-to-settle = To settle it, give each person a list under `same` in the course's file, with what is in brackets above: `same: [[anne@example.com, out/tp2#17]]`.
term-waiting = A review in { $path } could change the grade of: { $names }
term-slipping-names = Slipping: { $names }
term-slipping = Slipping
term-slipping-how = Their last two marks are both 20% of the points below their earlier ones, and the class has not fallen with them.
term-nobody = Nobody.
term-recurring = Mistakes that keep coming back
term-recurring-how = Made by one student in several assignments.
term-no-mistake = None.
term-mistake-build = The program does not build.
term-mistake-crash = The program crashes.
term-mistake-memory = The program misuses memory.
term-mistake-endless = The program runs or prints for too long.
term-search = Search by name
term-legend = Groups and assignments are in percent. A dash is work not handed in, a struck mark is dropped, and the dotted line is the class's median.
term-course = Over the term
term-status-doubt = to identify
term-status-review = to review
column-email = E-mail

## Errors

term-version = this is version { $version }, and only version 1 is known.
term-bad-weight = the group “{ $id }” needs a weight, such as 40.
term-no-weight = no group has any weight.
term-nothing-left = the group “{ $id }” needs more `results` than it drops.
term-twice = “{ $name }” is listed twice.
term-same-activity = “{ $first }” and “{ $name }” were pulled from the same Moodle assignment. Keep one.
term-same-unknown = under `same`, “{ $name }” is nobody. Give a name, an e-mail address, or a folder and an id as in out/tp2#17.
term-same-twice = under `same`, [{ $names }] has two hand-ins in { $path }. Give a folder and an id as in out/tp2#17.
term-shard = { $path } is a shard. Join the shards with `bareme merge` first.
term-no-points = { $path } is out of no points.
term-out-is-results = { $path } holds a class's results, which would be overwritten. Choose another --out.
