placeholder-digit = ‹digit›
placeholder-number = ‹a number›
placeholder-letter = ‹letter›
placeholder-word = ‹a word›
placeholder-character = ‹character›
placeholder-text = ‹some text›
source-not-utf8 = { $name } is not in UTF-8, which the compiler requires. It was built with its accented letters unreadable: save it as UTF-8.
