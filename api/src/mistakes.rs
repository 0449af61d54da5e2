//! Telling a modder of a wrong name. An error of the API is a message, which may end in `\nhelp: ` and what to do.

use tidelock_vfs::{Problem, suggest};

/// A shorter name is one letter away from other words: `tick` from `kick`.
const DISTINCTIVE: usize = 8;

/// The message of an error of the API, and any help.
pub fn split_help(why: &str) -> (&str, Option<&str>) {
    why.split_once("\nhelp: ").map_or((why, None), |(message, help)| (message, Some(help)))
}

/// An error of the API, as a report.
pub fn problem_from(why: &str) -> Problem {
    let (message, help) = split_help(why);
    Problem { help: help.map(Into::into), ..Problem::error(message) }
}

/// The end of an error that offers a name; empty if there is none to offer.
pub fn did_you_mean(guess: Option<&str>) -> String {
    guess.map_or(String::new(), |name| format!("\nhelp: did you mean `{name}`?"))
}

/// A name without its mod.
pub fn bare(name: &str) -> &str {
    name.rsplit(':').next().unwrap_or(name)
}

/// The same name as another mod has it.
pub fn namesake<'a>(name: &str, mut known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    known.find(|known| bare(known) == bare(name))
}

/// The error for a name that was never declared.
pub fn unknown<'a>(what: &str, name: &str, known: impl Iterator<Item = &'a str> + Clone) -> String {
    let guess = namesake(name, known.clone()).or_else(|| suggest(name, known));
    format!("unknown {what} `{name}`{}", did_you_mean(guess))
}

/// Whether `name` can hardly be anything but a slip in typing `meant`.
pub fn is_slip(name: &str, meant: &str) -> bool {
    let letters = |word: &str| word.to_lowercase().replace(['_', '-', ' '], "");
    let is_other_word = meant.len() < DISTINCTIVE && strsim::hamming(name, meant) == Ok(1);
    letters(name) == letters(meant) || strsim::osa_distance(name, meant) == 1 && !is_other_word
}
