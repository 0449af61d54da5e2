//! A server's and a client's side of one game.

mod clock;
mod hostile;
mod queue;
mod rig;
mod together;
mod wire;
