//! The game's state, from a server to each client.
