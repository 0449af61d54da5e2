//! Play over the network, all on loopback.

mod chat;
mod joining;
mod lag;
mod menus;
mod prediction;
#[path = "../support/relay.rs"]
mod relay;
mod remote;
#[path = "../support/relay.rs"]
mod relay;
mod replicated;
mod serving;
mod support;
mod together;
