//! Levels that are a grid of sectors.
