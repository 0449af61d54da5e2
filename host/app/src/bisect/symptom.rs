//! What makes two faults the same one.

use std::time::Duration;

use tidelock_vfs::Problem;

pub(super) enum Symptom {
    Error(Signature),
    /// Any tick that takes longer than this.
    SlowTick(Duration),
}

impl Symptom {
    pub fn mod_id(&self) -> Option<&str> {
        match self {
            Self::Error(signature) => signature.mod_id.as_deref(),
            Self::SlowTick(_) => None,
        }
    }
}

/// An error, less all that changes when other mods come and go.
#[derive(Clone, PartialEq)]
pub(super) struct Signature {
    mod_id: Option<String>,
    place: Option<(Option<String>, Option<u32>)>,
    gist: String,
}

impl Signature {
    pub fn of(error: &Problem) -> Self {
        // A mod is suspended at whatever line it had come to.
        let is_suspension = error.message.contains(" is suspended");
        let place = (!is_suspension).then(|| (error.file.clone(), error.line));
        Self { mod_id: error.mod_id.clone(), place, gist: without_numbers(&error.message) }
    }
}

/// Ticks, ids, positions and addresses become `#`. The digits of a name, as in `gun2`, stay.
fn without_numbers(message: &str) -> String {
    let is_of_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let mut gist = String::new();
    for piece in message.split_inclusive(|letter| !is_of_word(letter)) {
        if piece.starts_with(|letter: char| letter.is_ascii_digit()) {
            // A sign, a fraction and an exponent belong to the number.
            gist.truncate(gist.trim_end_matches(['#', '.', '-', '+']).len());
            gist.extend(["#", piece.trim_start_matches(is_of_word)]);
        } else {
            gist += piece;
        }
    }
    gist
}
