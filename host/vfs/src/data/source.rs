//! One file as it is being read: its text, its lines and its problems.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use super::{Key, Place, Value};
use crate::{Problem, Vfs, limits};

/// Beyond this many, more problems in one file help nobody.
pub(super) const MOST_PROBLEMS: usize = 100;

pub(super) struct Source {
    /// Empty if the file cannot be read.
    pub text: String,
    start: Place,
    line_ends: Vec<usize>,
    problems: RefCell<Vec<Problem>>,
    is_left_out: Cell<bool>,
}

impl Source {
    /// Reads a file that exists.
    pub fn read(vfs: &Vfs, path: &str) -> Self {
        let start = Place { mod_id: vfs.provider(path).unwrap_or_default().into(), file: path.into(), line: 1 };
        let text = vfs.read_text(path).and_then(|text| {
            let limit = limits::spell(limits::DATA_FILE_BYTES);
            let refusal = Problem::error(format!("this file is larger than the limit of {limit}")).help("split it");
            if text.len() as u64 > limits::DATA_FILE_BYTES { Err(start.blame(refusal)) } else { Ok(text) }
        });
        let (text, problems) = text.map_or_else(|problem| (String::new(), vec![problem]), |text| (text, Vec::new()));
        let line_ends = text.match_indices('\n').map(|(at, _)| at).collect();
        Self { text, start, line_ends, is_left_out: Cell::new(!problems.is_empty()), problems: RefCell::new(problems) }
    }

    pub fn path(&self) -> &str {
        &self.start.file
    }

    /// The place of the byte at `offset`.
    pub fn place(&self, offset: usize) -> Place {
        Place { line: 1 + self.line_ends.partition_point(|end| *end < offset) as u32, ..self.start.clone() }
    }

    pub fn key(&self, offset: usize, value: Value) -> Arc<Key> {
        Arc::new(Key { value, place: self.place(offset) })
    }

    pub fn report(&self, place: &Place, problem: Problem) {
        let mut problems = self.problems.borrow_mut();
        if problems.len() < MOST_PROBLEMS {
            problems.push(place.blame(problem));
        } else if problems.len() == MOST_PROBLEMS {
            problems.push(place.blame(Problem::error("this file has more problems than are shown")));
        }
    }

    /// Reports why nothing in the file can be used.
    pub fn leave_out(&self, place: &Place, problem: Problem) {
        self.is_left_out.set(true);
        self.report(place, problem);
    }

    pub fn is_left_out(&self) -> bool {
        self.is_left_out.get()
    }

    /// The problems, by line.
    pub fn finish(self) -> Vec<Problem> {
        let mut problems = self.problems.into_inner();
        problems.sort_by_key(|problem| problem.line);
        problems
    }
}

/// The refusal of tables or elements that lie too deep.
pub(super) fn too_deep() -> Problem {
    Problem::error(format!("this is nested deeper than the limit of {}", limits::NESTING))
}
