//! Tests of the network, all on loopback.

mod download;
mod replication;
mod session;
mod transport;
