//! The debugger, through its protocol.

mod breakpoints;
mod connections;
pub mod editor;
mod looking;
mod stepping;

use self::editor::Editor;
use crate::support::{Live, Sandbox};

/// A headless game of the mod `m`, which waits for its editor's [`Editor::start`].
fn debug(sandbox: &Sandbox, options: &str) -> (Live, Editor) {
    let mut game = sandbox.spawn(&format!("m --headless --threads 1 --debug 0 --debug-wait {options}"));
    let editor = Editor::attach(&mut game);
    (game, editor)
}

/// The same, stopped at a line of `m/init.lua`, with no breakpoint left.
fn stopped_at(sandbox: &Sandbox, line: u32, options: &str) -> (Live, Editor) {
    let (game, mut editor) = debug(sandbox, options);
    editor.break_at("m/init.lua", &[line]);
    assert!(editor.start().stops().ends_with(&format!(":{line}")));
    editor.break_at("m/init.lua", &[]);
    (game, editor)
}
