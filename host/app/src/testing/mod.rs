//! Finding the tests of mods, playing each in a game of its own, and reporting on them.

mod coverage;
mod find;
mod hearing;
mod junit;
mod play;

use std::time::Duration;

pub(crate) use self::coverage::Measured;
pub(crate) use self::find::{Suite, TestFile, suites};
pub(crate) use self::junit::junit;
pub(crate) use self::play::Runner;

/// What made a test fail.
#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub message: String,
    /// With its place and its line of source.
    pub rendered: String,
}

/// How a test went.
#[derive(Debug)]
pub(crate) enum Verdict {
    Passed,
    /// With the reason, which may be empty.
    Skipped(String),
    Failed(Vec<Fault>),
}

/// One test that has had its turn. A file that does not load counts as one that has failed.
#[derive(Debug)]
pub(crate) struct Outcome {
    /// The `MOD_ID/PATH` of its file.
    pub file: String,
    pub name: String,
    pub line: Option<u32>,
    pub verdict: Verdict,
    pub time: Duration,
    /// What mods said with `log.error`, which fails no test.
    pub logged_errors: Vec<String>,
    /// The start of what it printed.
    pub printed: String,
}

/// How many tests passed, failed and were skipped.
pub(crate) fn tally(outcomes: &[Outcome]) -> [usize; 3] {
    let mut counts = [0; 3];
    for outcome in outcomes {
        counts[match outcome.verdict {
            Verdict::Passed => 0,
            Verdict::Failed(_) => 1,
            Verdict::Skipped(_) => 2,
        }] += 1;
    }
    counts
}
