//! Runs a Lua file on bare Luau, for the benchmark to compare with: `plain_luau FILE [ARGUMENT...]`.
//!
//! It is the Luau that Tidelock uses, with native code, the same compiler options and trusted libraries. It has Luau's
//! own order of keys, a real `os.clock`, and no limits. The arguments are the chunk's `...`.

use mlua::chunk::Compiler;
use mlua::{Lua, Variadic};

/// mlua turns these on for its inliner, and Tidelock leaves them off.
const FLAGS: [&str; 5] =
    ["LuauCallFeedback", "LuauEmitCallFeedback", "LuauCIProto", "LuauPromoteProto", "LuauVirtualBcBuilder"];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let file = arguments.next().ok_or("usage: plain_luau FILE [ARGUMENT...]")?;
    let lua = Lua::new();
    for flag in FLAGS {
        // Luau may no longer have it.
        _ = Lua::set_fflag(flag, false);
    }
    lua.sandbox(true)?;
    lua.set_compiler(Compiler::new().set_optimization_level(1).set_debug_level(2).set_type_info_level(1));
    lua.load(std::fs::read(&file)?).set_name(format!("@{file}")).call::<()>(Variadic::from_iter(arguments))?;
    Ok(())
}
