//! Compiling a script, and the outline that comes with it.

use std::ffi::CStr;
use std::ops::Range;

use super::rewrite::{self, Edits};
use crate::vm::Bytecode;
use crate::vm::syntax::{self, Fact};

/// Namespaces whose fields change, so that a script must read them each time.
const LIVE: [&CStr; 7] = [c"camera", c"game", c"hud", c"input", c"locale", c"physics", c"weather"];

/// Longer texts would take seconds to compile, with no interrupt.
const MOST_BYTES: usize = 16 << 20;
const MOST_TOKENS: usize = 2_000_000;
/// Functions and `for ... in` loops, each of which costs as much as some fifty tokens.
const MOST_BLOCKS: usize = 20_000;
/// A function's text is hashed once more for each function around it.
const MOST_HASHED: usize = 64 << 20;

/// Why a script does not compile.
#[derive(Clone, Debug)]
pub struct SyntaxError {
    pub line: u32,
    pub message: String,
}

/// What is known of one function without running it.
#[derive(Default)]
pub struct FunctionOutline {
    /// A hash of its tokens, so blind to comments, layout and name.
    pub print: u64,
    /// What it is assigned or passed to.
    pub label: String,
    /// The functions written directly inside it.
    pub children: Vec<usize>,
    /// The file's variables that it uses.
    pub uses: Vec<String>,
    depth: usize,
}

/// A use of a global.
pub struct GlobalUse {
    pub name: String,
    pub line: u32,
    pub assigned: bool,
}

/// What is known of a script without running it.
#[derive(Default)]
pub struct Outline {
    /// In the order in which they end, so the whole chunk last.
    pub functions: Vec<FunctionOutline>,
    /// The top-level variables in order, and whether each starts as another's value.
    pub variables: Vec<(String, bool)>,
    pub globals: Vec<GlobalUse>,
    /// In a file, the function that shows the host its variables. It is never called.
    pub showcase: Option<usize>,
}

/// A compiled script.
pub struct Compiled {
    pub bytecode: Bytecode,
    pub outline: Outline,
}

/// A hash that saves may hold.
pub fn fingerprint(hasher: &blake3::Hasher) -> u64 {
    u64::from_le_bytes(*hasher.finalize().as_bytes().first_chunk().expect("a hash has 32 bytes"))
}

fn print_of(source: &[u8], tokens: &[Range<usize>], text: Range<usize>) -> u64 {
    let first = tokens.partition_point(|token| token.start < text.start);
    let mut bytes = Vec::with_capacity(text.len());
    for token in tokens[first..].iter().take_while(|token| token.end <= text.end) {
        bytes.extend_from_slice(&source[token.clone()]);
        bytes.push(0);
    }
    fingerprint(blake3::Hasher::new().update(&bytes))
}

pub(super) fn compile_anew(text: &str, is_file: bool) -> Result<Compiled, SyntaxError> {
    let refuse = |message: &str| Err(SyntaxError { line: 1, message: message.into() });
    if text.len() > MOST_BYTES {
        return refuse("the script is larger than 16 MiB; split it, or keep the data in a file for `vfs.read`");
    }
    if text.starts_with('\x1b') || text.contains('\0') && text.as_bytes()[0] < 9 {
        return refuse("this is compiled code, and only source can be loaded");
    }
    // Luau would take it for the end of the text, and silently drop the rest.
    if let Some((before, _)) = text.split_once('\0') {
        let message = "this line has a zero byte, so the file may be damaged; in a string, write `\\0`".into();
        return Err(SyntaxError { line: 1 + before.matches('\n').count() as u32, message });
    }
    let source = rewrite::lua_habits(text.as_bytes());
    let tokens = syntax::tokens(&source);
    let facts = if tokens.len() > MOST_TOKENS { Vec::new() } else { syntax::facts(&source) };
    let blocks = facts.iter().filter_map(|fact| match fact {
        Fact::Function { text, .. } => Some(text.len()),
        Fact::Loop { .. } => Some(0),
        _ => None,
    });
    if tokens.len() > MOST_TOKENS || blocks.clone().count() > MOST_BLOCKS || blocks.sum::<usize>() > MOST_HASHED {
        return refuse(
            "the script has over 2,000,000 tokens, over 20,000 functions and loops, or nests too much; split it",
        );
    }
    let mut edits = Edits::new(&source, &tokens, is_file);
    let (mut outline, mut uses) = (Outline::default(), Vec::new());
    // The function that shows the host the file's variables comes before the final `return`.
    let (mut end, mut before_end) = (source.len(), 0);
    for fact in facts {
        match fact {
            Fact::Mistake { line, message } => return Err(SyntaxError { line, message }),
            Fact::Loop { head, body, end, names } => edits.order_loop(head, body, end, &names),
            Fact::Variable { name, alias, data } if is_file => {
                edits.mention_variable(&name, data);
                outline.variables.push((name, alias));
            }
            Fact::Use(name) if is_file => uses.push(name),
            Fact::Variable { .. } | Fact::Use(_) => {}
            Fact::Return(start) => end = start,
            Fact::Vector(field) => edits.expect_vector(field),
            Fact::Global { name, line, assigned } => outline.globals.push(GlobalUse { name, line, assigned }),
            Fact::Function { text, depth, label } => {
                before_end += usize::from(text.start < end);
                let (print, uses) = (print_of(&source, &tokens, text), std::mem::take(&mut uses));
                outline.functions.push(FunctionOutline { print, label, uses, depth, children: Vec::new() });
            }
        }
    }
    if is_file {
        edits.show_variables(end);
        outline.showcase = Some(before_end);
        let label = "(variables)".into();
        outline.functions.insert(before_end, FunctionOutline { label, depth: 1, ..Default::default() });
    }
    outline.functions.push(FunctionOutline { print: 1, ..Default::default() });

    let mut orphans: Vec<usize> = Vec::new();
    for index in 0..outline.functions.len() {
        let depth = outline.functions[index].depth;
        let first = orphans.iter().rposition(|&orphan| outline.functions[orphan].depth <= depth).map_or(0, |at| at + 1);
        outline.functions[index].children = orphans.split_off(first);
        orphans.push(index);
    }
    let bytecode = Bytecode::compile(&edits.apply(), &LIVE, is_file && super::coverage::is_on())
        .map_err(|(line, message)| SyntaxError { line, message })?;
    Ok(Compiled { bytecode, outline })
}
