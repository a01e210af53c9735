## What the whole class fails

alarm-nobody-hands-in = Nobody has handed in { $exercise } under the name that the assignment asks for.
alarm-nobody-builds = Nobody's { $exercise } builds, out of { $count } handed in.
alarm-nobody-passes = In { $exercise }, nobody passes { $checks }.
alarm-check = “{ $name }”
alarm-remedy = The fault may be the assignment's. Run `bareme verify` on it before you publish these marks.

## Downloads

submission-online-text = The work is online text, which could not be graded as it stands.
submission-unrecognised = It holds none of the files asked for, like most of this class: the layout may have been misread.
class-last-attempt = Several attempts were handed in, and only the last is graded: { $names }
class-no-group-number = Moodle cannot take these teams' feedback from the zip, because they have no group number. Attach it by hand: { $names }
class-nothing-found = nobody in { $path } has a file that the assignment asks for ({ $wanted }): “{ $student }” was taken for a student, with { $found }. Check the assignment. If the layout was misread, put each student's files in a folder of their own.
table-not-xlsx = this is not a workbook that can be read. Save it as .xlsx, or as CSV in UTF-8.
