## Moodle's web services

moodle-user = Your user name on { $site }:
moodle-password = Password:
moodle-no-token = set MOODLE_TOKEN, or run this on a terminal to log in.
moodle-bad-address = give the address of the assignment's page, such as https://moodle.example.org/mod/assign/view.php?id=9
moodle-not-https = { $host } would get your token in clear. Give its https address.
moodle-unreachable = { $site } could not be reached: { $cause }. Run this again to go on from here.
moodle-status = { $site } answered with status { $status }. Run this again to go on from here.
moodle-redirects = { $site } redirects to another address, and your token is not sent there. Give the address that your browser shows once you are logged in.
moodle-no-services = { $site } does not answer as Moodle's web services do. Check the address, or ask its administrator to enable web services for mobile devices.
moodle-odd-reply = { $site } gave a reply that cannot be read: { $cause }
moodle-bad-token = { $site } does not accept this token, which may have expired. Set MOODLE_TOKEN to a new one, or unset it to log in.
moodle-bad-login = { $site } refuses this user name or password. If you log in through your institution, set MOODLE_TOKEN instead.
moodle-not-a-teacher = { $site } does not let this account mark that assignment.
moodle-no-assignment = { $site } has no assignment at that address.
moodle-not-points = that assignment of { $site } is not graded in points. Change its type of grade.
moodle-refuses = { $site } refuses: { $cause }

pull-done = { $title }: { $count ->
    [one] one hand-in
   *[other] { $count } hand-ins
    }, of which { $changed } new or changed.
pull-own-dates = With an extension or a due date of their own: { $names }
pull-drafts = Drafts, never submitted: { $names }
pull-reopened = Reopened and still empty, so the attempt before is taken: { $names }
pull-absent = Nothing handed in: { $names }
pull-only-graded = Moodle had no hand-in of these at the last pull, so `push` sends them nothing: { $names }
pull-missing = Some files could not be fetched, so these will need a review: { $names }
pull-next = To grade them: bareme grade ASSIGNMENT { $path } --out results
pull-not-empty = { $path } holds files that `bareme pull` did not write. Choose another --out.
pull-other-assignment = { $path } holds another assignment, “{ $title }”. Choose another --out.
pull-other-source = { $path } holds the results of another Moodle assignment, or of a class that numbers its students differently: a download and a pull do. Choose another --out.
pull-below-scale = the assignment is out of { $maximum } on Moodle, but its scale reaches { $highest }. Change the maximum there, and pull again.
pull-unfinished = { $path } is from a `bareme pull` that was cut off. Run it again.

push-not-pulled = { $path } does not hold the results of a class that `bareme pull` brought. For a download, upload worksheet.csv and feedback.zip in Moodle.
push-other-maximum = the assignment was out of { $before } on Moodle, and is now out of { $now }. Pull and grade again.
push-grading-form = the assignment has a rubric or a marking guide on Moodle, which would drop these grades. Set it to simple direct grading.
push-heading = { $title }, on { $site }, out of { $maximum }:
push-new = { $name }: { $grade }
push-replace = { $name }: { $before } → { $grade }
push-feedback = { $name }: still { $grade }, with new feedback
push-replaces-feedback = This replaces the comment and feedback files that these may have on Moodle: { $names }
push-no-comments = Feedback comments are off in this assignment, so Moodle will not keep them.
push-no-files = Feedback files are off in this assignment, so the pages are not sent.
push-ask = Send { $count ->
    [one] this mark
   *[other] these { $count } marks
    }? Moodle may notify each student. [y/N]
push-not-sent = Nothing was sent. To send without being asked, add --yes.
push-nothing = There is nothing to send.
push-sent = Sent and read back: { $count }.
push-unchanged = Already on Moodle: { $count }.
push-awaits-review = Not sent, since they await review: { $names }
push-keeps-earlier = Not sent, since they await review. Moodle still has an earlier mark for them: { $names }
push-smaller-scale = The spec's scale stops at { $best }, so full marks will read { $best } out of { $maximum }. Set the assignment's maximum grade to { $best }, then pull and grade again.
push-hand-in-changed = Not sent, since the hand-in or its due date has changed on Moodle. Pull and grade again: { $names }
push-mark-changed = Not sent, since the mark or its feedback has changed on Moodle. To replace it all the same, pull and grade again: { $names }
push-corrected = Not sent again, since the mark was changed on Moodle afterwards: { $names }
push-hidden = Not sent, since the marking workflow hides the mark that they may have. Set their state to Released, or enter the marks on Moodle: { $names }
push-left = Not sent, since they are no longer in the course: { $names }
push-dropped = Moodle took the comment and dropped the grade, which may be locked or overridden in its gradebook: { $names }
