//! A server: its players, its console and its end.
