//! Shots that are judged as their shooter saw them.
