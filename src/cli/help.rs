//! `--help`, with its examples, in the user's language. `help.yaml` holds the examples and the French.

use std::collections::HashMap;
use std::env;

use clap::builder::StyledStr;
use clap::{Arg, Command, CommandFactory, ValueEnum};
use serde::Deserialize;

use super::Cli;
use crate::model::messages::{Lang, Text, say};

#[derive(Default, Deserialize)]
struct Catalogue {
    /// For each command, its example calls and what they do.
    examples: HashMap<String, Vec<(String, Text)>>,
    /// By the English text, so that one that is reworded shows in English rather than out of date.
    french: HashMap<String, String>,
}

impl Catalogue {
    fn load() -> Self {
        serde_yaml::from_str(include_str!("help.yaml")).unwrap_or_default()
    }

    fn with_examples(&self, command: Command, lang: Lang) -> Command {
        let heading = command.get_styles().get_header();
        let mut text = format!("{heading}{}{heading:#}", say!(lang, "help-examples"));
        for (call, purpose) in self.examples.get(command.get_name()).into_iter().flatten() {
            text += &format!("\n  # {}\n  {call}\n", purpose.get(lang));
        }
        if matches!(command.get_name(), "bareme" | "check") {
            text += &format!("\n{}", say!(lang, "help-exit-status"));
        }
        command
            .after_help(text)
            .mut_subcommands(|inner| self.with_examples(inner, lang))
    }

    fn translate(&self, english: Option<&StyledStr>) -> String {
        let english = english.map(StyledStr::to_string).unwrap_or_default();
        self.french.get(&english).cloned().unwrap_or(english)
    }

    fn in_french(&self, command: Command) -> Command {
        let (about, heading) = (
            self.translate(command.get_about()),
            *command.get_styles().get_header(),
        );
        let usage = format!(
            "{heading}{}{heading:#} {{usage}}",
            say!(Lang::Fr, "help-usage")
        );
        command
            .about(about)
            .help_template(format!(
                "{{about-with-newline}}\n{usage}\n\n{{all-args}}{{after-help}}"
            ))
            .subcommand_help_heading(say!(Lang::Fr, "help-commands"))
            .mut_args(|arg| self.arg_in_french(arg))
            .mut_subcommands(|inner| self.in_french(inner))
    }

    fn arg_in_french(&self, arg: Arg) -> Arg {
        let help = self.translate(arg.get_help());
        if !arg.get_action().takes_values() {
            return arg.help(help);
        }
        let default = arg
            .get_default_values()
            .first()
            .map(|value| value.to_string_lossy());
        let default = default.map(|value| say!(Lang::Fr, "help-default", value = value));
        let values: Vec<_> = arg
            .get_possible_values()
            .iter()
            .map(|value| value.get_name().to_owned())
            .collect();
        let values = (!values.is_empty() && !arg.is_hide_possible_values_set())
            .then(|| say!(Lang::Fr, "help-values", values = values));
        let parts: Vec<_> = [Some(help), default, values]
            .into_iter()
            .flatten()
            .collect();
        arg.help(parts.join(" "))
            .hide_default_value(true)
            .hide_possible_values(true)
    }
}

pub fn command(lang: Lang) -> Command {
    let catalogue = Catalogue::load();
    let mut command = catalogue.with_examples(Cli::command(), lang);
    // This adds clap's own arguments, which need translating too.
    command.build();
    if lang == Lang::Fr {
        catalogue.in_french(command)
    } else {
        command
    }
}

/// The language of a call that clap has refused, or answered with help, before reading `--lang`.
pub fn asked_lang() -> Lang {
    let words: Vec<_> = env::args_os()
        .map(|word| word.to_string_lossy().into_owned())
        .collect();
    let mut parts = words
        .iter()
        .flat_map(|word| word.splitn(2, '='))
        .skip_while(|&part| part != "--lang");
    parts
        .nth(1)
        .and_then(|code| Lang::from_str(code, true).ok())
        .unwrap_or_else(Lang::from_locale)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    fn texts(command: &Command) -> BTreeSet<String> {
        let own = command
            .get_arguments()
            .filter_map(Arg::get_help)
            .chain(command.get_about());
        own.map(StyledStr::to_string)
            .chain(command.get_subcommands().flat_map(texts))
            .collect()
    }

    #[test]
    fn help_yaml_translates_every_text_and_no_other() {
        let (used, known) = (
            texts(&command(Lang::En)),
            Catalogue::load().french.into_keys().collect(),
        );
        assert_eq!(
            used.symmetric_difference(&known).collect::<Vec<_>>(),
            [""; 0]
        );
    }

    #[test]
    fn every_example_is_a_valid_call() {
        let examples = Catalogue::load().examples;
        assert!(!examples.is_empty());
        for (call, _) in examples.values().flatten() {
            let words = shlex::split(call)
                .unwrap()
                .into_iter()
                .take_while(|word| !["|", ">"].contains(&&**word));
            assert_eq!(
                Cli::command()
                    .try_get_matches_from(words)
                    .err()
                    .map(|error| error.to_string()),
                None
            );
        }
    }
}
