//! The names that a script mentions, from Luau's own parser.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::ffi;
use super::syntax::listen;

/// A use of a global, or of a field of one, directly or through a local that stands for it.
pub struct Use {
    /// Such as `timer.after`.
    pub path: String,
    pub line: u32,
    pub is_assigned: bool,
    /// Whether the script only asks if it is there, as in `if setfenv then` and `unpack or table.unpack`.
    pub is_tested: bool,
    /// Whether it is inside a call of `pcall`.
    pub is_protected: bool,
    /// In the condition of an `if`, the last line of that statement.
    pub guards_until: Option<u32>,
}

/// A string that is written out as an argument, or as the value of a key.
pub struct Literal {
    /// A function's path, `:method`, `=key`, or `_G` for an assignment to `_G[...]`.
    pub taker: String,
    /// Among the arguments, from 0.
    pub position: usize,
    pub text: String,
    pub line: u32,
    /// Whether the script is prepared for the call to give `nil`.
    pub is_tested: bool,
    /// Whether it is inside a call of `pcall`.
    pub is_protected: bool,
}

/// All that one script mentions.
#[derive(Default)]
pub struct Mentions {
    pub uses: Vec<Use>,
    pub literals: Vec<Literal>,
    /// The takers whose first argument is, at least once, not written out.
    pub computed: BTreeSet<String>,
    /// The keys that it gives to any table.
    pub keys: BTreeSet<String>,
    /// Those of them that may hold a function.
    pub methods: BTreeSet<String>,
    pub locals: BTreeSet<String>,
    /// The last names of its functions that hand a parameter to `pcall`.
    pub catchers: BTreeSet<String>,
    /// The lines of each function that is written as an argument, after the last name of what takes it.
    callbacks: Vec<(String, RangeInclusive<u32>)>,
}

impl Mentions {
    /// Counts the callbacks that are given to any of `catchers` as being inside a `pcall`.
    pub fn protect(&mut self, catchers: &BTreeSet<String>) {
        for (_, lines) in self.callbacks.iter().filter(|(taker, _)| catchers.contains(taker)) {
            self.uses.iter_mut().for_each(|it| it.is_protected |= lines.contains(&it.line));
            self.literals.iter_mut().for_each(|it| it.is_protected |= lines.contains(&it.line));
        }
    }
}

/// Reads a script. One that does not parse mentions nothing.
pub fn mentions(source: &[u8]) -> Mentions {
    let mut found = Mentions::default();
    listen(ffi::tl_mentions, source, &mut |kind, [line, tested, protection, number, _], text| {
        let (text, line) = (String::from_utf8_lossy(text).into_owned(), line as u32);
        let (is_tested, is_protected) = (tested != 0, protection != 0);
        match kind {
            0 | 1 => {
                let (is_assigned, guards_until) = (kind == 1, (number != 0).then_some(number as u32));
                found.uses.push(Use { path: text, line, is_assigned, is_tested, is_protected, guards_until });
            }
            2 => {
                let (taker, text) = text.split_once('\0').unwrap_or_default();
                let (taker, text) = (taker.into(), text.into());
                found.literals.push(Literal { taker, position: number, text, line, is_tested, is_protected });
            }
            3 => _ = found.computed.insert(text),
            4 => _ = found.keys.insert(text),
            5 => _ = (found.keys.insert(text.clone()), found.methods.insert(text)),
            6 => _ = found.locals.insert(text),
            7 => _ = found.catchers.insert(text),
            _ => found.callbacks.push((text, line..=number as u32)),
        }
    });
    found
}
