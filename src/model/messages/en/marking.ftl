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
review-several = Several files could be the one to grade: { $files }. Pick one.
review-line-gone = A comment has lost its line.
review-orphaned = A decision is on “{ $name }”, which the assignment no longer has.
review-had-no-points = “{ $name }” had no points when it was marked, and now has some.
not-regraded = The checks of this exercise have changed since this work was last graded.
class-kept = These were not graded this time, and keep their earlier results: { $names }
class-replaced-work = These have other work in this input than the folder held, and are now graded on it: { $names }
class-superseded = This input has the work that a resubmission replaced, so it is left aside. If the assignment has changed, grade the resubmission again too: { $names }
class-other-hand-in = The worksheet dates another hand-in than the one that is graded, which keeps its own time. Download their work again, and grade it with that worksheet: { $names }
class-redated = The worksheet gives these another time, which now counts, but their work has not changed. Check that the download is as recent as the worksheet: { $names }
class-withdrawn = { $count ->
    [one] One row is no longer in { $file } as it was, and is withdrawn
   *[other] { $count } rows are no longer in { $file } as they were, and are withdrawn
    }. { $rows }
merge-older-copy = { $path } dates from before a regrade, so only its decisions were taken.
class-regrade = Since these decisions were made:
effect-rescaled = { $place } was out of { $from }, and is now out of { $to }. What was decided is rescaled, and keeps its share.
effect-overtaken = { $place } has { $mark } by hand, which is now below the automatic { $automatic } / { $max }.
effect-twice = { $place } has { $mark } by hand, and its automatic mark has since risen to { $automatic } / { $max }.
effect-level = { $place }: the level that was given has changed in the rubric. The mark keeps its share.
effect-pick = { $place }: { $path } was picked, and is no longer among the files to choose from.
page-lines = lines { $first } to { $last }
page-private = private note
page-comes-to = { $words } · comes to { $points } here
page-line-gone = The line of this comment is not in the file that is graded. { $marker } decided: { $decision }
page-comment-disputed = Two markers gave this comment different points. Settle that under Comments. { $marker } decided: { $decision }
page-orphaned = On something that the assignment no longer has, { $marker } decided: { $decision }
page-had-no-points = When this had no points, { $marker } decided: { $decision }

## Errors

bad-date = “{ $value }” is not a date that can be read in one way only. Write it as 2026-03-02T23:59.
spec-empty-rubric = a rubric needs a criterion that has some weight.
spec-bad-levels = give one level at least, each with its words and a share of its own, as in {"{"}0%: They mislead, 100%: All are clear{"}"}.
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
decision-needs-points = this has no mark yet for a change to apply to. Give its points, from 0 to { $max }.
decision-no-such-line = the file has no such line. Reload the page.
decision-early-extension = an extension must end after the due date, { $due }.
decisions-newer = this line was written by a later release of bareme. Install that one.
regrade-other-assignment = { $path } holds the results of another assignment, “{ $id }”. Give another --out. If it is the same assignment, give it that `id` again.
regrade-shard = { $path } holds the results of a whole class, which a shard would replace. Give another --out, then `bareme merge` the shards into it.
regrade-other-class = { $path } holds another class: number { $id } is { $before } there, and { $now } here. Give another --out. If only the name has changed, first copy `decisions/` into that new folder.
merge-copies-differ = { $path } and { $first } were graded apart, and differ in their students, their work, their automatic marks or their dates. Copy the files of one's `decisions/` beside the other's, and grade the newest work into that folder. If only their worksheets differ, give the newer to --worksheet.
