//! A client's guess at its own movement.

mod pair;
mod players;
mod steps;

/// A player among steps, walls, slopes, a low roof and a pond with a bank.
const YARD: &str = include_str!("prediction/yard.lua");
const CAMERA: &str = "require('@std/players/client')";
