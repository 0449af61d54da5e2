//! Tests of the whole program and of the embedding library, on mods that the tests write.

mod animation;
mod api_fuzz;
mod bisect;
mod body_files;
mod cameras;
mod check;
mod command_line;
mod console;
mod containment;
mod damaged_saves;
mod data;
mod debugger;
mod edited_callbacks;
mod editor;
mod edits;
mod effects;
mod embedding;
mod examples;
mod floods;
mod frame_loop;
mod help;
mod input;
mod interface;
mod jobs;
mod key_order;
mod levels;
mod libraries;
mod library;
mod manual;
mod matches;
mod menus;
mod messages;
mod migrations;
mod missing_mods;
mod mod_tools;
mod models;
mod navigation;
mod network;
mod new_mods;
mod offline;
mod outpost;
mod profiler;
#[cfg(target_os = "linux")]
mod progress;
mod random_programs;
mod realms;
mod replays;
mod samples;
mod save_faults;
mod save_tools;
mod script_errors;
mod scripts;
mod sharing;
mod sound;
mod stdlib;
mod streaming;
mod support;
mod testing;
mod trial;
mod tutorial;
mod values;
mod watching;
#[cfg(target_os = "linux")]
mod window;
#[cfg(target_os = "linux")]
mod window_keys;
#[cfg(target_os = "linux")]
mod window_menus;
#[cfg(target_os = "linux")]
mod x_server;
