//! The game's state, from a server to each client.

mod budget;
mod convergence;
mod cues;
mod hostile;
mod motion;
mod rig;
