//! Going through a table in the order of its keys.
