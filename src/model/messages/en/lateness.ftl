## Lateness

class-drafts = Marked from a draft, which was never submitted: { $names }
late-less-on-platform = Moodle finds these less late than the assignment's due date ({ $due }) makes them, so its count is used. Its date or its time zone is another: { $names }
late-more-on-platform = Moodle finds these later than the assignment's due date ({ $due }) makes them, and its count is not used. Its date or its time zone is another: { $names }
late-unconfirmed = Moodle calls nobody late, and may have no due date. These are charged for coming after { $due }, on the clock of whoever downloaded the worksheet: { $names }
late-unread = Moodle calls these late in words that could not be read. They are charged for coming after { $due }, on the clock of whoever downloaded the worksheet: { $names }
late-assumed-zone = The assignment has no `zone`, so the course is taken to be at { $clock }. These hand-ins were dated on another clock: { $names }
late-new-work = This work is newer than the folder's worksheet, so its time is unknown and lateness costs nothing. Give a new one to --worksheet: { $names }
page-draft = This is a draft, which was never submitted.

## Errors

spec-ambiguous-rate = “{ $value }” could mean points, a percentage or a share. Write a percentage, as in 10%.
spec-bad-zone = “{ $value }” is not a time zone. Name it by a city, as in Europe/Paris or America/Toronto.
spec-bad-grace = “{ $value }” is not a delay. Give whole minutes, hours or days, as in 15min, 2h or 1d.
table-too-many-cells = it has more than { $most } cells.
worksheet-doubtful-identifier = column { $number }, “{ $name }”, should hold Moodle's identifiers, such as “Participant 12”. Give the grading worksheet with its columns as they were downloaded.
worksheet-doubtful-grade = which of these columns are the grade and its maximum cannot be told: { $names }. Set the activity to be graded in points, not on a scale, and give the worksheet with its columns as they were downloaded.
worksheet-doubtful-time = column { $number }, “{ $name }”, may or may not be the time of the hand-in. If it is, call it “Last modified (submission)”, or download the worksheet again in English or French.
worksheet-doubtful-status = column { $number }, “{ $name }”, may or may not be the status, which has the extensions. Download the worksheet again in English or French.
worksheet-doubtful-comment = column { $number }, “{ $name }”, may or may not be the one for feedback comments. Delete the columns that were added, or download the worksheet again in English or French.
