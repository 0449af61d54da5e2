//! Tests of the network, all on loopback.

mod download;
#[path = "../../../../tests/support/relay.rs"]
mod relay;
mod replication;
mod session;
mod transport;
