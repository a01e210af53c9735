# Each student's file is the reference with their own choice of these rewrites, their own names and their own comment.
# In `calls`, TOOL is the program at `path`, and any other program lies beside it.

cm1:
  spec: specs/cm1
  reference: reference/cm1
  comment: "/* Student NUMBER */\n"
  files:
    exo1.c:
      rewrite:
        - ['puts("( ( o o ) )");', 'printf("( ( %c %c ) )\n", 111, 111);']
        - ['return EXIT_SUCCESS;', 'return 0;']
        - ['puts("   .-\"-.");', 'printf("%8s\n", ".-\"-.");']
        - ['main(void)', 'main()']
        - ['puts("  \\ .-. /");', 'fputs("  \\ .-. /\n", stdout);']
        - ['puts(" /       \\");', 'printf(" /%8s\n", "\\");']
    # The sheet leaves only the four types free.
    exo2.c:
      rewrite:
        - [double a, float a]
        - [unsigned int b, unsigned b]
        - [char c, int c]
        - [short int d, short d]
    exo3.c:
      rename: [c]
      rewrite:
        - ['puts("autre")', 'printf("%s\n", "autre")']
        - ["c >= 'a' && c <= 'z'", "c > 96 && c < 123"]
        - ["c == 'a' || c == 'e'", "c == 'e' || c == 'a'"]
        - [getchar(), fgetc(stdin)]
        - [" || c == 'y'", ""]
        - ['puts("voyelle")', 'fputs("voyelle\n", stdout)']
    exo4.c:
      rename: [favorables, total]
      rewrite:
        - [">= SEUIL", "> SEUIL - 1"]
        - ["for (a = 1; a <= FACES; a++)", "for (a = FACES; a > 0; a--)"]
        - ["(double) favorables", "(float) favorables"]
        - ["for (b = 1; b <= FACES; b++)", "for (b = FACES; b > 0; b--)"]
        - ["a + b + c", "c + b + a"]
        - ["for (c = 1; c <= FACES; c++)", "for (c = FACES; c > 0; c--)"]
    exo5.c:
      rename: [ligne, colonne, tours, ordre]
      rewrite:
        - ['"#.#......#"', '"#........#"']
        - ['puts("OK")', 'printf("%s\n", "OK")']
        - ['"#.....####"', '"#.....#.##"']
        - ["l < 0 || l >= TAILLE || c < 0", "c < 0 || l < 0 || l >= TAILLE"]
        - ["== PLEINE", "!= '.'"]
        - ["&ordre) == 1", "&ordre) > 0"]
  plain:
    name: five gcc calls
    path: command -v gcc
    calls:
      - TOOL -ansi -pedantic exo1.c -o exo1
      - TOOL -ansi -pedantic exo2.c -o exo2
      - TOOL -ansi -pedantic exo3.c -o exo3
      - TOOL -ansi -pedantic exo4.c -o exo4
      - TOOL -ansi -pedantic exo5.c -o exo5

# Four lists of headers.
polynomial:
  spec: examples/polynomial
  reference: examples/polynomial/reference
  comment: "// Student NUMBER\n"
  files:
    polynomial.hpp:
      rename: [terms]
      rewrite:
        - ["#include <cstddef>\n", ""]
        - ["#include <vector>\n", "#include <iostream>\n#include <vector>\n"]
    polynomial.cpp:
      rename: [terms, value, sum, power]
      rewrite:
        - ["terms.pop_back()", "terms.resize(terms.size() - 1)"]
        - ["value * x + *term", "*term + x * value"]
        - ["if (terms.empty())", "if (terms.size() == 0)"]
        - ["sum[power] +=", "sum.at(power) +="]
        - ["terms.back() == 0", "terms[terms.size() - 1] == 0"]
        - ["std::max(terms.size(), other.terms.size())", "terms.size() + other.terms.size()"]
  plain:
    name: one g++ call
    path: command -v g++
    append:
      main.cpp: |
        #include "polynomial.hpp"
        #include <iostream>
        int main() { std::cout << (Polynomial({1, 2}) + Polynomial({1, 1, 5}))(2) << '\n'; }
    calls: [TOOL polynomial.cpp main.cpp -o program]

words:
  spec: examples/words
  reference: examples/words/reference
  comment: "# Student NUMBER\n"
  files:
    words.py:
      rename: [counts, word, words]
      rewrite:
        - ["counts.get(word, 0) + 1", "1 + counts.setdefault(word, 0)"]
        - ["if not words:", "if len(words) == 0:"]
        - ["text.lower().split()", "map(str.lower, text.split())"]
        - ["sum(len(word) for word in words)", "len(''.join(words))"]
        - ["sorted(counts, key=lambda word: (-counts[word], word))", "sorted(sorted(counts), key=lambda word: -counts[word])"]
        - ["= {}", "= dict()"]
  plain:
    name: pytest
    path: python3 -c 'import pytest, sys; print(sys.executable)'
    copy: [test_words.py]
    calls: [TOOL -m pytest -q]

intervals:
  spec: examples/intervals
  reference: examples/intervals/reference
  comment: "// Student NUMBER\n"
  files:
    lib.rs:
      rename: [merged, next, last]
      rewrite:
        - ["self.end - self.start", "(self.start - self.end).abs()"]
        - ["self.start.max(other.start)", "std::cmp::max(other.start, self.start)"]
        - ["(start <= end).then_some(Self { start, end })", "if start > end { None } else { Some(Self::new(start, end)) }"]
        - ["sort_by_key(|interval| interval.start)", "sort_by(|a, b| a.start.cmp(&b.start))"]
        - ["Vec::new()", "Vec::with_capacity(intervals.len())"]
        - ["assert!(start <= end,", "assert!(end >= start,"]
  plain:
    name: rustc --test
    path: echo "$(rustc --print sysroot)/bin/rustc"
    copy: [tests.rs]
    append: {lib.rs: "#[cfg(test)]\nmod tests;\n"}
    calls: [TOOL --edition=2021 --test lib.rs]

bank:
  spec: examples/bank
  reference: examples/bank/reference
  comment: "// Student NUMBER\n"
  files:
    Account.java:
      rename: [sum, to]
      rewrite:
        - ["balance < 0", "balance <= -1"]
        - ["sum > balance", "balance - sum < 0"]
        - ["balance -= sum", "balance = balance() - sum"]
        - ["IllegalArgumentException()", 'IllegalArgumentException("negative")']
        - ["to.balance += sum", "to.balance = sum + to.balance()"]
        - ["public class", "public final class"]
  plain:
    name: javac and JUnit's console
    path: realpath "$(PATH=$JAVA_HOME/bin:$PATH command -v javac)"
    copy: [AccountTest.java]
    append:
      junit: >-
        -cp .:/usr/share/java/junit-jupiter-api.jar:/usr/share/java/junit-jupiter-engine.jar:/usr/share/java/junit-jupiter-params.jar:/usr/share/java/junit-platform-commons.jar:/usr/share/java/junit-platform-engine.jar:/usr/share/java/junit-platform-launcher.jar:/usr/share/java/junit-platform-console.jar:/usr/share/java/junit-platform-reporting.jar:/usr/share/java/opentest4j.jar:/usr/share/java/opentest4j-reporting-events.jar:/usr/share/java/opentest4j-reporting-schema.jar:/usr/share/java/apiguardian-api.jar:/usr/share/java/univocity-parsers.jar:/usr/share/java/picocli.jar
    calls:
      - TOOL @junit Account.java AccountTest.java
      - java @junit org.junit.platform.console.ConsoleLauncher --select-class AccountTest
