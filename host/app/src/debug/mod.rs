//! `--debug`: the debugger of the scripts, served to an editor over the Debug Adapter Protocol.

mod adapter;
mod requests;
mod wire;

use std::ffi::OsString;
use std::net::{Ipv4Addr, TcpListener};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use clap::Args;
use tidelock_api::debug::Debugger;
use tidelock_vfs::Problem;

use self::adapter::Adapter;
use crate::Listener;
use crate::frame::Pane;
use crate::voice::Terminal;

const DEFAULT_PORT: u16 = 7780;

#[derive(Clone, Copy, Debug, Args)]
pub(crate) struct DebugArgs {
    /// Let an editor debug the scripts, at this port of 127.0.0.1; 0 takes any that is free [default: 7780]
    #[arg(long, value_name = "PORT")]
    debug: Option<Option<u16>>,
    /// The same, and start only once an editor has attached
    #[arg(long)]
    debug_wait: bool,
}

impl DebugArgs {
    /// `None` unless the debugger was asked for.
    fn port(self) -> Option<u16> {
        (self.debug.is_some() || self.debug_wait).then(|| self.debug.flatten().unwrap_or(DEFAULT_PORT))
    }

    /// Keeps `--debug` from taking the mod or the address that follows it for a port.
    pub fn supply_port(arguments: &mut [OsString]) {
        for place in 1..arguments.len() {
            let is_number = arguments[place].as_encoded_bytes().iter().all(u8::is_ascii_digit);
            if arguments[place - 1] == "--debug" && !is_number {
                arguments[place - 1] = format!("--debug={DEFAULT_PORT}").into();
            }
        }
    }
}

/// Serves this thread's debugger, if it has one. Returns how long that has held the game since the last call.
pub(crate) fn between_frames() -> Duration {
    Debugger::current().map_or(Duration::ZERO, |debugger| debugger.between_frames())
}

/// The games of this thread can be debugged until this is dropped.
pub(crate) struct Debugging {
    adapter: Rc<Adapter>,
    _debugger: Rc<Debugger>,
}

impl Debugging {
    /// Listens, if that was asked for, and waits for an editor if that was too. `signals` gives the flag that they set.
    pub fn open(
        args: DebugArgs,
        signals: fn() -> Arc<AtomicBool>,
        pane: Option<&Pane>,
    ) -> Result<Option<Self>, Problem> {
        let Some(port) = args.port() else { return Ok(None) };
        let listen = |listener: TcpListener| Ok((listener.local_addr()?, wire::listen(listener)?));
        let (address, arrivals) = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).and_then(listen).map_err(|error| {
            Problem::error(format!("the debugger cannot listen on 127.0.0.1:{port}: {error}"))
                .help("choose another port with `--debug PORT`, or any that is free with `--debug 0`")
        })?;
        let adapter = Rc::new(Adapter::new(arrivals, signals(), pane.map(Pane::freezer)));
        let debugger = Debugger::start(adapter.clone());
        tracing::info!("the debugger listens on {address}");
        if args.debug_wait {
            tracing::info!("waiting for an editor to attach");
            adapter.wait(&debugger);
        }
        Ok(Some(Self { adapter, _debugger: debugger }))
    }

    /// Whether a signal has come, which the game will not hear of if it has yet to start.
    pub fn is_interrupted(&self) -> bool {
        self.adapter.is_ending()
    }

    /// Does as the program does, and shows the editor each problem too.
    pub fn listener(&self) -> Rc<dyn Listener> {
        self.adapter.clone()
    }
}

impl Drop for Debugging {
    fn drop(&mut self) {
        self.adapter.finish();
    }
}

impl Listener for Adapter {
    fn problem(&self, problem: &Problem, rendered: &str) {
        self.output("stderr", rendered);
        Terminal.problem(problem, rendered);
    }
}
