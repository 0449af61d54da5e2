//! Tests of the whole program and of the embedding library, on mods that the tests write.

mod command_line;
mod console;
mod embedding;
mod frame_loop;
mod manual;
mod messages;
mod replays;
mod save_faults;
mod save_tools;
mod support;
mod watching;
