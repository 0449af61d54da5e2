//! Collecting garbage in bounded steps.
