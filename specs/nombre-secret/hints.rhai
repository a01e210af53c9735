// Reads a hint in free French or English, with the word lists of assignment.yaml.

// Where a clause sends the player: "up", "down", "unsure", or `()` if it is no hint. A comparison
// that names no subject is "bigger" or "smaller": only the program's behaviour says which way it goes.
fn direction(clause) {
    if says(clause, "both-ways") { return; }
    let ways = [];
    for found in mentions(clause, ["no-hint", "up", "down", "higher", "lower", "bigger", "smaller"]) {
        if found.list != "no-hint" { ways.push(way_of(found)); }
    }
    agreed(ways)
}

// What several readings say together, which may be "both".
fn agreed(ways) {
    let plain = ways.filter(|way| way == "up" || way == "down" || way == "both");
    if plain.len > 0 { ways = plain; }
    let first = ways.get(0);
    if ways.all(|way| way == first) { first } else if ways.contains("unsure") { "unsure" } else { "both" }
}

fn way_of(found) {
    let about = subject(found.before);
    let is_plain = found.list == "up" || found.list == "down";
    if found.negated || (is_plain && about == "secret" && says(found.text, "too")) { return "unsure"; }
    if is_plain { return found.list; }
    // "… que le secret" speaks of the guess, and "… que 50" of the secret.
    if about == () && says(`${found.text} ${found.after}`, "than") {
        let other = mentions(found.after, ["secret", "the-number", "guess", "that"]).get(0)?.list;
        if other != () { about = if other == "secret" || other == "the-number" { "guess" } else { "secret" }; }
    }
    // "C'est plus grand" and "plus haut" speak of the secret. "Plus grand" alone may go either way.
    let is_advice = (found.list == "higher" || found.list == "lower") && !says(found.before, "is");
    if about == () && (is_advice || says(found.before, "it-is")) { about = "secret"; }
    let is_more = found.list == "higher" || found.list == "bigger";
    if about == () { return if is_more { "bigger" } else { "smaller" }; }
    if is_more == (about == "guess") { "down" } else { "up" }
}

// What the words before a comparison say that it is about: "secret", "guess", "advice", or `()`.
fn subject(before) {
    // Advice points to the secret: "essayez plus grand", "ton nombre doit être plus grand".
    if !says(before, "is") { return if says(before, "advice") { "advice" }; }
    // When both are named, the verb belongs to the nearer.
    mentions(before, ["secret", "guess"]).pop()?.list
}
