// Reads a hint in free French or English. Patterns are matched against folded text: lower case, no accents.

fn big() { `grande?s?|haute?|elevee?|grosse|gros|forte?|large|big|high|great|much` }
fn small() { `petite?s?|basse|bas|faible|peu|small|low|little` }

// The clauses of a text, with each number turned to "#".
fn clauses(text) {
    text.replace("\n", ";");
    let blanked = join(split_at_each(`§${text}§`, `[0-9]+`), " # ");
    let unknown = `(secret\w*|myst\w+|cible|target|\?\?+)`;
    // Between a number and the secret, a sign is a word. Elsewhere it is a prompt or an ornament.
    if has(blanked, `${unknown} *[<>] *#|# *[<>] *(le )?(nombre )?${unknown}`) && !has(blanked, `[<>]=? *${unknown} *[<>]`) {
        blanked = signs_as_words(blanked, unknown);
    }
    split_at_each(blanked, `[.!?:;,()\[\]\n>*=|§→«»"]+|\s(et|and|mais|but|donc|so|alors)\s`).map(|clause| join(clause.split(), " "))
}

fn signs_as_words(text, unknown) {
    for sign in [["<", "inferieur"], [">", "superieur"]] {
        let first = first_match(text, `${unknown} *${sign[0]} *#`);
        let second = first_match(text, `# *${sign[0]} *(le )?(nombre )?${unknown}`);
        if first != () { text.replace(first, `secret est ${sign[1]} a #;`); }
        if second != () { text.replace(second, `# est ${sign[1]} au secret;`); }
    }
    text
}

// A clause with its shorthand and its slips of the pen put right.
fn respelt(clause) {
    let shorthand = #{ c: "c'est", "c'et": "c'est", cest: "c'est", its: "it's", tro: "trop", plu: "plus", moin: "moins", davantage: "plus" };
    let spelt = clause.split().map(|word| {
        // An enum's name, printed as it is: "TropPetit".
        let glued = capture(word, `^(trop|too|plus)_?(${big()}|${small()})$`);
        if glued != () { return `${glued[1]} ${glued[2]}`; }
        shorthand[word] ?? ["grand", "petit", "superieur", "inferieur", "secret"].find(|right| misspelt(word, right)) ?? word
    });
    for at in 1..spelt.len {
        if spelt[at - 1] == "to" && has(spelt[at], `^(${big()}|${small()})$`) { spelt[at - 1] = "too"; }
    }
    join(spelt, " ")
}

// Where a clause sends the player: "up", "down", "unsure", or `()` if it is no hint. A comparison
// that names no subject is "bigger" or "smaller": only the program's behaviour says which way it goes.
fn direction(written) {
    let clause = respelt(written);
    if has(clause, `\b(plus|grand|petit|haut|bas|higher|lower|high|low|more|bigger|smaller) (ou|or) `) { return; }

    let excess = capture(clause, `^(.*)\b(?:trop|too) (?:(${big()})|(${small()}))\b`);
    if excess != () {
        if has(excess[1], `\b(pas|not|n't) $`) || subject(excess[1]) == "secret" { return "unsure"; }
        return if excess[2] != "" { "down" } else { "up" };
    }
    if has(clause, `(^|est |es |peu |beaucoup )trop$|\b(pas (si|aussi)|not (so|that|as)) (${big()})\b|pas assez (${small()})\b|not (${small()}) enough`) { return "down"; }
    if has(clause, `pas (assez|suffisant)($| (${big()})\b)|not ((${big()}) )?enough|\b(pas (si|aussi)|not (so|that|as)) (${small()})\b`) { return "up"; }
    if has(clause, `\b((re)?monte[zr]?|augmente[zr]?|increase|go up)\b|^up$|vers le haut`) { return "up"; }
    if has(clause, `\b((re)?descend(s|ez|re)?|diminue[zr]?|baisse[zr]?|redui(s|sez|re)|decrease|go down)\b|^down$|vers le bas`) { return "down"; }
    if has(clause, `\b(as|avez) depasse|^depasse$|\bovershot\b`) { return "down"; }
    if has(clause, `\bundershot\b`) { return "up"; }
    comparison(clause)
}

fn comparison(clause) {
    let more = `plus (?:${big()})|moins (?:${small()})|superieure?|au.dessus|au.dela|higher|greater|bigger|larger|above`;
    let less = `plus (?:${small()})|moins (?:${big()})|inferieure?|(?:en|au).dessous|en.deca|lower|smaller|below`;
    let lead = `^(|.*\b(?:est|is|'s|ai|have|got|faut|essaie[sz]?|essaye[sz]?|try|vise[sz]?|peu|beaucoup|bien|encore|much|bit|lot|non|no|nope|rate) )`;
    let found = capture(clause, `^(.*?)\b(?:(${more})|(${less}))\b(.*)$`)
        ?? capture(clause, lead + `(?:(plus|more|\+)|(moins|less|-))(| (?:que|than) .*| de #)$`);
    if found == () { return; }
    let before = found[1];
    let after = found[4];
    // "Plus que 3 essais" counts tries.
    if has(after, `^ (que|than|de) # (essai|coup|tentative|chance|vie|tries|guess|attempt)`) { return; }
    if has(before, `\b(pas|not|n't) $`) { return "unsure"; }

    let is_more = found[2] != "";
    let about = subject(before) ?? compared_subject(after) ?? default_subject(before, found[2] + found[3]);
    switch about {
        "secret" | "advice" => if is_more { "up" } else { "down" },
        "guess" => if is_more { "down" } else { "up" },
        _ => if is_more { "bigger" } else { "smaller" },
    }
}

fn secret_words() {
    `secrete?|myster\w*|cachee?|cherche\w*|recherche\w*|a deviner|a trouver|attendue?|mon|ma|my|mien|mine|solution|cible|target|hidden|the answer|la reponse|thinking|pense|tiree?|genere|aleatoire|j'ai|i (picked|chose|have)|(bon|right|correct) (nombre|number)|to (guess|find)|looking for|(doi[st]|devez) (deviner|trouver)`
}

fn guess_words() {
    `votre|ton|ta|your|proposition|proposee?|saisie?|entree?|tapee?|donnee?|essai|tentative|guess|guessed|entered|typed|input|tu es|t'es|vous etes|you are|you're|(tu as|vous avez) choisi`
}

// What the words before a comparison say that it is about: "secret", "guess", "advice", or `()`.
fn subject(before) {
    // Advice points to the secret: "essayez plus grand", "ton nombre doit être plus grand".
    if has(before, `\b(doi[st]|devez|devr\w+|faut|faudr\w+|must|should|needs? to)\b( \w+){0,4} $`) && !has(before, `\b(est|is)\b`) { return "advice"; }
    if !has(before, `\b(est|es|etes|etait|etais|trouve|situe|semble|is|are|was|were|lies|guessed|as|avez)\b|'re\b|'s\b`) {
        return if has(before, `\b(essaie\w*|essaye\w*|reessa\w+|vise\w*|cherche\w*|tente\w*|propose[sz]?|choisis\w*|entrez|va|allez|try|go|aim|think|pick|choose|enter)\b|^guess\b`) { "advice" };
    }
    // When both are named, the verb belongs to the nearer.
    let secret_end = (first_match(before, `^.*\b(?:${secret_words()})\b`) ?? "").len;
    let guess_end = (first_match(before, `^.*\b(?:${guess_words()})\b|^(?:.* )?# (?:est|is|etait|was)\b`) ?? "").len;
    if secret_end > 0 && secret_end >= guess_end { "secret" } else if guess_end > 0 { "guess" }
}

// "… que le secret" speaks of the guess, and "… que 50" of the secret.
fn compared_subject(after) {
    if has(after, `\b(${secret_words()})\b|^ (que le|than the|au|du) (nombre|number)$`) {
        "guess"
    } else if has(after, `^ (que|than|a|de|#)\b.*(#|\b(ca|cela|that|this|${guess_words()})\b)|^ #`) {
        "secret"
    }
}

// "C'est plus grand" and "plus haut" speak of the secret. "Plus grand" alone may go either way.
fn default_subject(before, comparative) {
    if has(before, `\b(c'est|il est|it's|it is|(le|la) (nombre|chiffre|valeur) (est|se trouve|se situe)|(the )?number is)\b`) && !has(before, `\b(that|this) number`)
        || (!has(before, `\b(est|is)\b`) && has(comparative, `^(plus|moins|more|less|\+|-|higher|lower)$|haut|bas`)) {
        "secret"
    }
}

// Whether a text shows that a game is over, although the program has not ended.
fn offers_another_game(text) {
    has(text, `(rejou|recommenc|refaire)[^\n]*\?|(pour|veux|voulez.vous) (rejou|recommenc)|(nouvelle|autre|encore une) (partie|manche)|on remet|revanche|play again|replay|restart|(another|new|one more) (game|round)|\b(o|y|oui|yes) ?/ ?(n|non|no)\b`)
}

fn congratulates(text) {
    has(text, `bravo|gagnee?\b|felicit|bingo|victoire|congrat|\b(win|won)\b|well done|\b(as|avez) trouve|\bgot it`) && !has(text, `presque|almost|\b(pas|not|n't|jamais|bientot)( \w+){0,2} (gagne|trouve|win|won|got)|to win`)
}
