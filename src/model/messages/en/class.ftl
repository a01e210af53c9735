## Pages

page-back = The class
page-dialogue = The whole dialogue
page-overridden = The teacher has set or changed this mark. The automatic mark was { $mark }.
index-students = Students
index-review = To review
index-review-none = Nothing awaits review.
index-histogram = Marks
index-causes = Failures by cause
index-causes-none = Nothing failed.
index-causes-how = Each cause is worded as for the first of its students.
index-causes-rare = Rarer causes
index-rates = Pass rate of each check
index-look-alikes = Look-alikes
index-look-alikes-none = No two submissions are alike.
index-late = late
index-automatic = automatic: { $mark }
cause-gist = Found { $actual } instead of { $expected }
student-count = { $count ->
    [one] { $count } student
   *[other] { $count } students
    }

## Tables

column-id = Id
column-name = Name
column-mark = Mark
column-max = Out of
column-automatic = Automatic mark
column-pending = Pending
column-status = Status
column-comment = Comment
standing-perfect = full marks
standing-graded = graded
standing-incomplete = incomplete
overrides-header = student,exercise,mark,comment

## The terminal

class-graded = { $students }: mean { $mean }, median { $median }, out of { $max }.
class-graded-none = { $students }, and no mark is final yet.
class-common-causes = Most common failures:
class-look-alikes = { $count ->
    [one] One group of look-alikes is listed in the report.
   *[other] { $count } groups of look-alikes are listed in the report.
    }
class-and-more = and { $count } more
class-open = Open { $path }
class-shard-written = Shard { $index } of { $count }: { $students } in { $path }. Join the shards with `bareme merge`.
class-ignored = Not a submission, so not graded: { $names }
class-only-submitted = Handed in, but on no row of the worksheet under that name and number: { $names }
class-only-listed = On the worksheet with no submission, and left as they are: { $names }
submission-empty = The submission is empty, or holds no file that can be graded.

## Errors

class-unconfined = this kernel cannot fully confine the students' programs, which could read each other's work or change your files. See `bareme doctor` for the remedy, or pass --no-sandbox on a machine that you can throw away.
class-not-a-class = { $path } is neither a folder nor an archive. To grade one file, use `bareme check`.
class-one-submission = { $path } holds { $name }, so it looks like one submission. Use `bareme check`, or give the folder that holds the whole class.
class-nobody = no submission was found in { $path }. It should hold a folder or an archive for each student.
class-too-large = { $path } holds more than { $entries } files or { $gib } GiB. Split the class.
class-folder-in-the-way = { $path } was not written by bareme, and would be replaced. Move it, or choose another --out.
class-out-is-input = --out must not be the folder of the submissions.
class-out-busy = another bareme is writing to { $path }.
table-too-large = it is over the limit of { $mib } MiB.
table-column-twice = two columns are named “{ $name }”.
table-open-quote = a quotation mark is opened and never closed.
table-extra-cells = this row has more cells than the header. Put quotes around a cell that holds the separator.
worksheet-no-header = no row names the columns Identifier and Grade (or Identifiant and Note). Give the grading worksheet downloaded from Moodle, in English or French.
worksheet-no-maximum = there is no “Maximum grade” column. Set the activity to be graded in points, not on a scale, and download the worksheet again.
worksheet-bad-maximum = “{ $value }” is not a maximum grade.
overrides-no-header = the header is missing. Begin with this line: student,exercise,mark,comment
overrides-unknown-student = no submission has the id or the name “{ $student }”. The mark of a student who handed nothing in goes straight into the worksheet.
overrides-namesakes = several students are named “{ $student }”. Give one of their ids: { $ids }.
overrides-twice = this student and exercise are already on line { $line }. Keep one line.
merge-not-results = { $path } is not a results.json of `bareme grade`: { $cause }
merge-newer = { $path } has format { $version }, from a later release. Update bareme.
merge-mismatch = { $path } and { $first } do not come from the same assignment, seed, class, number of shards and release of bareme.
merge-twice = shard { $index } is given twice, the second time as { $path }.
merge-missing = these shards of { $count } are missing: { $missing }.
overrides-other-separator = “{ $text }” is not a student. Use the same separator on this line as in the header.
