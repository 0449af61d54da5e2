//! The profiler.
