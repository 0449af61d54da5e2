//! Plays ten seconds of some mods from Rust: `cargo run --example embed -- outpost`.

use std::rc::Rc;

use tidelock::{Config, Host, Listener, TICK_RATE};

/// Marks what scripts print. Log lines and problems are left to go where they usually do.
struct Quoting;

impl Listener for Quoting {
    fn print(&self, line: &[u8]) {
        println!("lua> {}", String::from_utf8_lossy(line));
    }
}

fn main() -> Result<(), tidelock::Error> {
    let mut config = Config::new(std::env::args().skip(1));
    config.seed = 7;
    config.listener = Rc::new(Quoting);
    let mut host = Host::new(config)?;
    for _ in 0..10 * TICK_RATE {
        host.tick()?;
    }
    host.command("lua print(world.count(), 'entities')");
    println!("tick {}, hash {}", host.current_tick(), host.state_hash());
    host.shutdown()
}
