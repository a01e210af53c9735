placeholder-digit = ‹digit›
placeholder-number = ‹a number›
placeholder-letter = ‹letter›
placeholder-word = ‹a word›
placeholder-character = ‹character›
placeholder-text = ‹some text›
