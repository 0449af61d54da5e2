//! `jobs.run`.
