//! Folding repeated problems into one.

use std::collections::{BTreeSet, HashMap};
use std::hash::{BuildHasher, RandomState};

use tidelock_vfs::{Problem, Severity};

use super::render::{LONGEST_TEXT, clip};
use crate::ErrorReport;

/// How many different errors are told apart at one place in a mod.
const MOST_AT_A_PLACE: usize = 16;
/// How many are told apart in all. Later ones are counted by mod.
const MOST_IN_ALL: usize = 5000;

/// Counts errors, and decides which problems are news.
#[derive(Default)]
pub(super) struct Faults {
    errors: Vec<ErrorReport>,
    /// The positions of those that have happened unseen.
    folded: BTreeSet<usize>,
    /// By a hash of the place: a hash of each error's gist, and its position in `errors`.
    places: HashMap<u64, Vec<(u64, usize)>>,
    /// The number of the showing at which each problem was last shown.
    shown: HashMap<u64, u64>,
    showings: u64,
    /// Showings up to these numbers do not count: for good, and during the present request.
    forgotten: u64,
    before_request: u64,
    hasher: RandomState,
}

impl Faults {
    pub fn errors(&self) -> &[ErrorReport] {
        &self.errors
    }

    /// The errors that have happened more often than they were shown.
    pub fn folded(&self) -> Vec<ErrorReport> {
        self.folded.iter().map(|&index| self.errors[index].clone()).collect()
    }

    /// Returns whether the problem should be shown, and an error's position.
    pub fn take_in(&mut self, problem: &Problem) -> (bool, Option<usize>) {
        let key = match problem.severity {
            Severity::Error => self.count(problem) as u64,
            _ => self.hasher.hash_one((&problem.mod_id, &problem.file, problem.line, &problem.message)),
        };
        if self.shown.len() > 4 * MOST_IN_ALL {
            self.shown.retain(|&key, _| key < self.errors.len() as u64);
        }
        let last = self.shown.entry(key).or_default();
        let is_news = *last <= self.forgotten.max(self.before_request);
        if is_news {
            self.showings += 1;
            *last = self.showings;
        } else if problem.severity == Severity::Error {
            self.folded.insert(key as usize);
        }
        (is_news, (problem.severity == Severity::Error).then_some(key as usize))
    }

    pub fn forget(&mut self) {
        self.forgotten = self.showings;
    }

    pub fn begin_request(&mut self) -> u64 {
        std::mem::replace(&mut self.before_request, self.showings)
    }

    pub fn end_request(&mut self, outer: u64) {
        self.before_request = outer;
    }

    /// Returns the error's position.
    fn count(&mut self, problem: &Problem) -> usize {
        let Problem { mod_id, file, line, message, trace, .. } = problem;
        let message = clip(message, LONGEST_TEXT);
        let mut place = match line {
            Some(_) => self.hasher.hash_one((mod_id, file, line)),
            None => self.hasher.hash_one((mod_id, file, message)),
        };
        if self.errors.len() >= MOST_IN_ALL && !self.places.contains_key(&place) {
            place = self.hasher.hash_one(mod_id);
        }
        // An error that names the tick or the entity is still the same error.
        let gist = self.hasher.hash_one(message.replace(|letter: char| letter.is_ascii_digit(), ""));
        let known = self.places.entry(place).or_default();
        let same = known.iter().find(|(known, _)| *known == gist).or(known.get(MOST_AT_A_PLACE - 1));
        let index = same.map_or(self.errors.len(), |&(_, index)| index);
        if index == self.errors.len() {
            known.push((gist, index));
            self.errors.push(ErrorReport {
                mod_id: mod_id.clone(),
                file: file.clone(),
                line: *line,
                message: message.to_owned(),
                trace: trace.as_deref().map(|trace| clip(trace, LONGEST_TEXT).to_owned()),
                count: 0,
            });
        }
        self.errors[index].count += 1;
        index
    }
}
