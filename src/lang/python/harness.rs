//! Starts one of our scripts on a student's files, so that a whole class shares the time it takes to load.

use serde_json::Value;

use crate::lang::Recipe;
use crate::lang::tool::PRODUCTS;
use crate::model::launch::Program;

const START: (&str, &str) = ("bareme_start.py", include_str!("assets/bareme_start.py"));

/// `python` has no script yet, and gets the first of `scripts`. That one learns of its run through `settings` alone.
pub fn running(
    mut python: Program,
    recipe: &Recipe,
    scripts: &[(&str, &str)],
    settings: &Value,
) -> Program {
    let placed =
        |(name, text): (&str, &str)| (format!("{PRODUCTS}/{name}"), text.as_bytes().into());
    let shared = scripts.iter().copied().chain([START]).map(placed);
    python.args.push(placed(scripts[0]).0);
    // What a class shares is loaded outside the sandbox, where a spec's flags must run no code.
    if recipe.flags.is_empty() {
        python.harness.extend(shared);
    } else {
        python.files.extend(shared);
    }
    python
        .files
        .push(placed(("settings.json", &settings.to_string())));
    python
}
