//! Play over the network, all on loopback.

mod chat;
mod joining;
mod lag;
mod menus;
mod prediction;
#[path = "../support/relay.rs"]
mod relay;
mod remote;
mod replicated;
mod serving;
mod support;
mod together;
