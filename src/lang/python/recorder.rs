//! Makes a Python program tell its steps: its main file becomes a call of `assets/recorder.py`.

use crate::lang::recorder::with_files;
use crate::model::source::{Sources, folder_of};

const RECORDER: &str = include_str!("assets/recorder.py");

pub fn record(sources: &Sources, code: &[(String, String)]) -> Option<Sources> {
    // The steps of several threads or processes would read as those of one.
    let is_parallel = |(_, text): &(_, String)| {
        ["threading", "multiprocessing", "concurrent", "fork("]
            .iter()
            .any(|word| text.contains(word))
    };
    let (main, _) = code.first()?;
    if code.iter().any(is_parallel) {
        return None;
    }
    let names: Vec<_> = code.iter().map(|(name, _)| name).collect();
    // A list of strings reads the same in JSON and in Python.
    let names = serde_json::to_string(&names).ok()?;
    let beside = |name: &str| format!("{}{name}", folder_of(main));
    let (_, original) = sources.files.iter().find(|(name, _)| name == main)?;
    let call = format!("exec(__import__('bareme_recorder').start(__file__, {names}))\n");
    let files = vec![
        (main.clone(), call),
        (beside("bareme_recorder.py"), RECORDER.to_owned()),
    ];
    let mut recorded = with_files(sources, files);
    recorded
        .files
        .push((beside("bareme_recorded.txt"), original.clone()));
    Some(recorded)
}
