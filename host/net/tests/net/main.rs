//! Tests of the network, all on loopback.

mod download;
#[path = "../../../../tests/support/relay.rs"]
mod relay;
mod replication;
mod session;
mod transport;

use proptest::test_runner::{Config, RngSeed};

/// The same cases in every run.
fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..Config::default() }
}
