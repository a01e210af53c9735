starter-holds-answers = the starter's folder holds the spec or the solutions. Give it a folder of its own.
pack-holds-solution = the students' pack would hold the reference solution, as { $name }.
