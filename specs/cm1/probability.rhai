// Looks for a probability in free text. One statement of it must be right, and none wrong.

fn probability() { setting("favourable").to_float() / setting("possible") }

// What a line states as a probability. Each claim is a share of one, and the size of its last digit.
fn claims_in(line, is_answer_line) {
    let found = numbers(line);
    let claims = [];
    let at = 0;
    while at < found.len {
        let number = found[at];
        let next = if at + 1 < found.len { found[at + 1] };
        if next != () && next.value > 0 && is_fraction(number, next) {
            claims.push(fraction(number, next));
            at += 1;
        } else if has(number.after, `^ ?(%|pour ?cent|per ?cent|p\. ?cent|‰|pour mille)`) {
            let scale = if has(number.after, `^ ?(‰|pour mille)`) { 1000.0 } else { 100.0 };
            // "× 100 %" is part of a formula.
            if number.value != 100 || !has(number.before, `[*x×] ?$`) {
                claims.push(scaled(number, scale));
            }
        } else if number.step < 1 || (is_answer_line && is_stated_as_result(number)) {
            let in_percent = has(number.before, `%[^0-9]*$|pourcent|pour cent|percent`) && number.value > 1;
            if in_percent || number.value <= 1 || (is_answer_line && is_stated_as_result(number)) {
                claims.push(scaled(number, if in_percent { 100.0 } else { 1.0 }));
            }
        }
        at += 1;
    }
    claims
}

// "20/216", "20 sur 216", "20 lancers réussis sur un total de 216", "1 chance sur 10,8".
fn is_fraction(first, second) {
    has(first.after, `^ ?[/÷] ?[0-9]|^ [^0-9,.;:=]{0,60}?\b(sur|parmi|out of|of|in|among|divisee?s? par) [^0-9,.;:=]{0,20}[0-9]`)
        && !has(first.after, `^ ?(%|des?\b|dice|faces|ou plus|or more|et plus)`)
        && first.value != setting("threshold") && !has(second.after, `^ ?(faces|des\b|dice)`)
}

fn fraction(top, bottom) {
    let claim = #{ text: `${top.text}/${bottom.text}`, value: top.value / bottom.value, step: 0.0 };
    if bottom.value == 100 || bottom.value == 1000 || bottom.value == 10000 {
        claim.step = top.step / bottom.value;
    } else if top.value == 1 && shows(bottom, 1.0 / probability()) {
        // "1 chance sur 10,8" is exact, and "1 sur 11" is close.
        if bottom.step < 1 { claim.value = probability(); } else { claim.is_rough = true; }
    }
    claim
}

fn scaled(number, scale) {
    #{ text: number.text + if scale == 100 { " %" } else { "" }, value: number.value / scale, step: number.step / scale }
}

// The "0" of "Probabilité : 0", which integer division leaves, as opposed to a count that stands nearby.
fn is_stated_as_result(number) {
    let known = [setting("favourable"), setting("possible"), setting("threshold")].map(|count| count.to_float());
    has(number.before, `(=|:|\best( de)?|\bvaut|\bsoit|\bis) *$`) && has(number.after, `^ ?[.!)]? *$`)
        && !known.contains(number.value)
        && !has(number.before, `(moyenne|esperance|mean|average|total|nombre|faces|des|echecs?)\b[^0-9]{0,25}$`)
}

// "right", "rough" (true, but too coarse to count), "complement" or "wrong".
fn standing(claim) {
    if claim.is_rough == true { return "rough"; }
    if shows(claim, probability()) && claim.value > 0 {
        return if claim.step < 0.05 { "right" } else { "rough" };
    }
    if shows(claim, 1.0 - probability()) && claim.value > 0 && claim.value < 1 { "complement" } else { "wrong" }
}

fn speaks_of_failure(line) {
    has(line, `echec|echou|\bratee?[rs]?\b|\bpas\b|\bnon\b|sinon|contr(e|aire)\b|complement|inverse|inferieur|moins (de|que)|dessous|reste|refus|perd|\b14\b|< ?15|fail|\bnot\b|less than|below|under|otherwise`)
}

// A line about something else: another sum, a mean, a single roll, a total of 100 %.
fn is_an_aside(line) {
    let threshold = setting("threshold");
    let sums = capture(line, `(somme|force|total|score|sum|obtenir|exactement|p ?\()[^0-9<>]{0,14}([0-9]{1,6})\b[^/]`);
    (sums != () && parse_int(sums[2]) != threshold && parse_int(sums[2]) <= 18 && !integers(line).contains(threshold) && parse_int(sums[2]) > 3)
        || has(line, `exactement|exactly|moyenne|esperance|\bmean\b|average|chaque|\beach\b|seconde|temps|duree|\btime\b|version|verification`)
}

// A line with its numbers blanked. Three lines of one shape are a table, or a running count.
fn shape(line) { without(line, `[0-9.,#*| ]+`) }

let game = start();
let output = game.finish();
if output == () {
    fail("probability", game);
    return;
}

// A long listing of rolls comes before the answer.
output.crop(max(0, output.len - 20000));
let all_lines = lines(output);
let shapes = #{};
for line in all_lines {
    shapes[shape(line)] = (shapes[shape(line)] ?? 0) + 1;
}

let right = [];
let wrong = [];
let rough = [];
let in_table = [];
for (line, index) in all_lines {
    // A label can stand alone on the line above its value.
    let label = if index > 0 && numbers(line).len > 0 && words(line).len == 0 && has(all_lines[index - 1], `[:=] *$`) { all_lines[index - 1] } else { "" };
    let text = label + " " + line;
    let is_table_row = shapes[shape(line)] >= 3;
    let is_last_row = index + 1 == all_lines.len || shape(all_lines[index + 1]) != shape(line);
    let is_answer_line = !is_table_row && (has(text, `proba|chance|odds|resultat|\bp ?[(=]|pourcentage|ratio|rapport|216 ?=`) || all_lines.len == 1);
    for claim in claims_in(text, is_answer_line) {
        let verdict = standing(claim);
        if is_table_row {
            if verdict == "right" {
                if is_last_row || integers(line).contains(setting("threshold")) { right.push(claim); } else { in_table.push(claim); }
            }
        } else if verdict == "right" || (verdict == "complement" && speaks_of_failure(text)) {
            right.push(claim);
        } else if verdict == "rough" {
            rough.push(claim);
        } else if !is_an_aside(text) && !(claim.value == 1 && has(text, `total|216 ?(/|sur) ?216`)) {
            wrong.push(claim);
        }
    }
}

if wrong.len > 0 {
    let stated = wrong[-1].text;
    fail("probability", #{
        code: "wrong-value", args: #{ found: stated },
        fr: `Le programme affiche ${stated}, qui n'est pas la probabilité d'obtenir au moins 15.`,
        en: `The program prints ${stated}, which is not the probability of rolling at least 15.`,
    }, game);
} else if right.len > 0 {
    pass("probability", game);
} else if rough.len > 0 {
    fail("probability", #{
        code: "too-coarse", args: #{ found: rough[0].text },
        fr: `${rough[0].text} est trop arrondi : affichez au moins deux décimales.`,
        en: `${rough[0].text} is rounded too much: print two decimals at least.`,
    }, game);
} else if has(output, `\b(sur|parmi|out of|among) (les |un total de |the )?${setting("possible")}\b[^=]{0,80}\b${setting("favourable")}\b`) {
    // "Sur 216 lancers, 20 atteignent 15" is the fraction, the other way round.
    pass("probability", game);
} else if in_table.len > 0 {
    review("probability", #{
        code: "among-others",
        fr: "La bonne valeur figure dans un tableau, mais rien ne la désigne comme la réponse.",
        en: "The right value is in a table, but nothing marks it as the answer.",
    }, game);
} else {
    fail("probability", #{
        code: "no-probability",
        fr: "La probabilité n'est pas affichée : on attend un nombre à virgule, un pourcentage ou une fraction.",
        en: "The probability is not printed: a decimal number, a percentage or a fraction is expected.",
    }, game);
}
