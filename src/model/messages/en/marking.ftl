## Rubrics, lateness and decisions

by-hand = A teacher marks this.
failed-by-teacher = A teacher has judged that this check fails.
review-rubric = The rubric is to be marked.
review-conflict = Two markers disagree.
review-stale = The work has changed since it was marked.
review-total = total
review-stray = has no { $name }, and gets no points for it, but handed in { $found }.
class-to-review = { $students } to review, at the desk or in { $path }:
class-rubric = The rubric is to be marked for { $students }.
class-desk = To mark in the browser: bareme review { $path }
class-no-time = The time of these hand-ins is unknown, so lateness costs them nothing: { $names }
class-other-maximum = The worksheet is out of { $maximum }, and gets grades on a scale that ends at { $highest }. Set the activity's maximum to { $highest }.
column-grade = Grade
column-late = Days late
index-review-how = These marks stay empty until you settle them, with `bareme review` or in the overrides file.
index-search = Search by name or number

page-previous = Previous
page-next = Next
page-line = line { $line }
page-passed = { $count ->
    [one] ✔ One check passed
   *[other] ✔ { $count } checks passed
    }
page-grade = Grade: { $grade }, on a scale from { $from } to { $to }
page-late = { $days ->
    [one] One day late
   *[other] { $days } days late
    } (due { $due }): { $percent }% off, which is { $points } pt.
page-extension = Extension until { $due }.
page-changed = The teacher has changed this mark by { $change }.
page-picked = The teacher chose to grade { $path }.
page-candidate = { $path } would earn { $mark }
page-not-graded = { $path } was not graded
page-last-attempt = This is the last of several attempts.
page-members-differ = Not all members of the team have this mark. Your own is in the gradebook.
page-conflict = Conflict. { $marker } decided: { $decision }
page-stale = On earlier work, { $marker } decided: { $decision }

## Errors

bad-date = “{ $value }” is not a date that can be read in one way only. Write it as 2026-03-02T23:59.
spec-empty-rubric = a rubric needs a criterion that has some weight.
spec-bad-scale = `from` and `to` must differ, and `step` must lie between 0.01 and that difference.
worksheet-below-scale = the maximum grade is { $value }, but the assignment's scale reaches { $highest }. Change the activity's maximum, and download the worksheet again.
overrides-unknown-column = the column “{ $name }” is unknown. The columns are student, exercise, check, file, line, mark, comment and due.
overrides-bad-mark = “{ $value }” is not a mark from 0 to { $max }, nor a change such as -2 or -20%.
decision-unknown-check = this exercise has no check “{ $id }”. It has: { $known }.
decision-needs-exercise = say which exercise this is in: { $known }.
decision-bad-line = “{ $value }” is not the number of a line.
decision-long-comment = a comment can be { $most } bytes long at most.
decision-nothing-due = an extension needs a `late` key in the assignment.
decisions-damaged = this line is not a decision ({ $cause }). Mend it, or delete it.
