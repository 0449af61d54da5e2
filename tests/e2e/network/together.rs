//! Whole games between real processes.
