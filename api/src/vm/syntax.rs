//! Facts about a script's text, from Luau's own lexer and parser. Positions are byte offsets.

use std::ffi::{c_int, c_void};
use std::ops::Range;

use super::ffi;

/// One thing that the parser found.
pub enum Fact {
    /// The script does not parse; no other fact is reported.
    Mistake { line: u32, message: String },
    /// A generic `for` loop over anything but `ipairs(...)`: from `for` to after `in`, its `do`, and its end.
    Loop { head: Range<usize>, body: usize, end: usize, names: String },
    /// A top-level local variable that no later one hides. An alias starts as a value made somewhere else. Data
    /// is neither `const`, a function, nor short for a global such as `math.sqrt`.
    Variable { name: String, alias: bool, data: bool },
    /// The next function reported uses this top-level variable.
    Use(String),
    /// A function, from its parameters to its end, reported when it ends. The label says what it is assigned or
    /// passed to.
    Function { text: Range<usize>, depth: usize, label: String },
    /// The start of the script's final `return`.
    Return(usize),
    /// A field that has the name of an entity's vector, read into a variable or for arithmetic.
    Vector(Range<usize>),
    /// A use of a global.
    Global { name: String, line: u32, assigned: bool },
}

type Listener<'a> = &'a mut dyn FnMut(c_int, [usize; 5], &[u8]);

unsafe extern "C" fn sink(context: *mut c_void, fact: c_int, numbers: *const [usize; 5], text: *const u8, size: usize) {
    // SAFETY: `listen` passes a listener as the context, and the rest is valid during the call.
    unsafe { (*context.cast::<Listener>())(fact, *numbers, ffi::array(text, size)) }
}

pub(super) fn listen(
    reader: unsafe extern "C-unwind" fn(*const u8, usize, ffi::Sink, *mut c_void),
    text: &[u8],
    mut to: Listener,
) {
    // SAFETY: the text and the listener outlive the call.
    unsafe { reader(text.as_ptr(), text.len(), sink, (&raw mut to).cast()) }
}

/// The tokens of a script, without its comments.
pub fn tokens(source: &[u8]) -> Vec<Range<usize>> {
    let mut tokens = Vec::new();
    listen(ffi::tl_tokens, source, &mut |_, [start, end, ..], _| tokens.push(start..end.clamp(start, source.len())));
    tokens
}

/// Parses a script.
pub fn facts(source: &[u8]) -> Vec<Fact> {
    let mut facts = Vec::new();
    listen(ffi::tl_outline, source, &mut |fact, [a, b, c, d, _], text| {
        let text = String::from_utf8_lossy(text).into_owned();
        facts.push(match fact {
            1 => Fact::Mistake { line: a as u32, message: text },
            2 => Fact::Loop { head: a..b, body: c, end: d, names: text },
            3 => Fact::Variable { name: text, alias: a != 0, data: b != 0 },
            4 => Fact::Use(text),
            5 => Fact::Function { text: a..b, depth: c, label: text },
            6 => Fact::Return(a),
            7 => Fact::Vector(a..b),
            _ => Fact::Global { name: text, line: a as u32, assigned: b != 0 },
        });
    });
    facts
}
