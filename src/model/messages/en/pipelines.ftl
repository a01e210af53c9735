whole-exercise = The exercise as a whole
overview-columns = | Exercise | Result | Points |
report-cut = The report is cut here, to fit. The job's log holds all of it.
grade-withheld = No grade is recorded for this submission. Tell your teacher.
not-judged = the work could not be judged: { $cause }
formats-share-output = only one report can go to standard output. Name a file for the others, as in --format junit=report.xml.
format-over-source = { $path } is a source file, and a report would replace it. Give the report another name.
formats-share-file = two reports cannot both be written to { $path }.
min-score-too-high = --min-score { $asked } is out of reach: the most that can be earned is { $most }.
binary-not-linux = { $path } is not a 64-bit Linux program. Give --binary a build of bareme.
binary-too-new = Warning: this bareme needs glibc { $needs }, and the platform may only have { $offered }. Give --binary a static build (see docs/install.md).
binary-other-processor = Warning: this bareme is not built for x86-64, which the platform most likely runs. Give --binary one that is.
export-has-no-job = --min-score makes a CI job pass, and `export { $target }` writes none.
export-over-spec = the export would replace its own source, { $path }. Choose another folder with --out.
export-would-replace = nothing was written, because these files would be replaced or removed: { $paths }. Add --force, or choose another folder with --out.
exported-github = Commit what { $folder } holds, .bareme and .github included, at the root of the students' template repository.
exported-gitlab = Commit what { $folder } holds, .bareme and .gitlab-ci.yml included, at the root of the students' template project.
exported-gradescope = Upload autograder.zip from { $folder } under “Configure Autograder”. It holds the hidden checks: keep it from students.
exported-vpl = Upload both files from { $folder } under “Execution files”, then turn on “Evaluate” and “Automatic grade”. They hold the hidden checks: keep them from students.
exported-student = Hand out { $folder }, with its .bareme folder. In it, students run: bareme check .bareme
help-usage = Usage:
help-commands = Commands
help-examples = Examples:
help-default = { "[" }default: { $value }]
help-values = { "[" }possible values: { $values }]
help-exit-status =
    Exit status: 0 all passed; 1 something failed, is missing or needs review;
    2 wrong call or bad spec; 3 the grader or its machine is at fault.
grade-provisional = The score recorded is provisional: it holds only the points confirmed. Tell your teacher.
