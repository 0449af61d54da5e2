//! A server's and a client's side of one game.
