//! Chat, the scoreboard and spectators.
