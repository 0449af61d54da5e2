//! Changes made to a script before Luau compiles it. None moves a line.
//!
//! Saved tasks resume in the result, so changing what is written here changes the save format.

use std::ops::Range;

use crate::vm::syntax;

/// Replacements of parts of one text.
pub struct Edits<'a> {
    source: &'a [u8],
    list: Vec<(Range<usize>, String)>,
    /// How to reach a host function. Strings are the one thing in reach of a chunk that has its own globals.
    host: &'static str,
    rawget: &'static str,
    mentions: String,
}

impl<'a> Edits<'a> {
    pub fn new(source: &'a [u8], tokens: &[Range<usize>], is_file: bool) -> Self {
        let word = |token: &Range<usize>| &source[token.clone()];
        let hides_rawget = tokens
            .windows(3)
            .any(|three| word(&three[1]) == b"rawget" && (word(&three[0]) == b"function" || word(&three[2]) != b"("));
        // A chunk that mentions `setfenv` never shares one closure between two evaluations of `function`. After a
        // load it could not share the same one.
        let list = vec![(0..0, "if false then setfenv() end ".into())];
        let host = if is_file { "" } else { "(\"\")." };
        let rawget = if is_file && !hides_rawget { "rawget" } else { "__rawget" };
        Self { source, list, host, rawget, mentions: String::new() }
    }

    /// Makes a `for` loop ask `__iterate` what to go over. For a table, that is its sorted keys.
    pub fn order_loop(&mut self, head: Range<usize>, body: usize, end: usize, names: &str) {
        let Self { host, rawget, .. } = *self;
        let slots: Vec<_> = (1..=names.split(',').count().max(2)).map(|slot| format!("__for_{slot}")).collect();
        let slots = slots.join(",");
        self.list.push((head, format!("do local __for_t,__for_f,__for_s,__for_c={host}__iterate(")));
        let fetch = format!(
            "if __for_t then __for_1=__for_2 __for_2={host}{rawget}(__for_t,__for_1) if __for_2==nil then continue end end"
        );
        let start = format!(")for {slots} in __for_f,__for_s,__for_c do {fetch} local {names}={slots};");
        self.list.push((body..body + 2, start));
        self.list.push((end..end, " end ".into()));
    }

    /// Tells native code to expect a vector, where it would expect a number and call a helper for each operation. It
    /// changes no instruction, and any other value still works.
    pub fn expect_vector(&mut self, field: Range<usize>) {
        self.list.extend([(field.start..field.start, "(".into()), (field.end..field.end, "::vector)".into())]);
    }

    /// Notes a top-level variable. Data is assigned, so that the compiler never folds it into a constant: it must keep
    /// its value when an edit removes its last assignment, and old code must see it change.
    pub fn mention_variable(&mut self, name: &str, is_data: bool) {
        self.mentions += &if is_data { format!("{name}={name} ") } else { format!("__variables({name}) ") };
    }

    /// Hands the host a closure over all top-level variables.
    pub fn show_variables(&mut self, at: usize) {
        let gap = if at == self.source.len() { "\n" } else { " " };
        self.list.push((at..at, format!("{gap}__variables(function() {}end) ", self.mentions)));
    }

    pub fn apply(self) -> Vec<u8> {
        replace(self.source, self.list)
    }
}

fn replace(source: &[u8], mut edits: Vec<(Range<usize>, String)>) -> Vec<u8> {
    edits.sort_by_key(|(range, _)| (range.start, range.end));
    let (mut result, mut done) = (Vec::with_capacity(source.len() + 256), 0);
    for (range, text) in edits {
        result.extend_from_slice(&source[done..range.start]);
        result.extend_from_slice(text.as_bytes());
        result.extend(source[range.clone()].iter().filter(|byte| **byte == b'\n'));
        done = range.end;
    }
    result.extend_from_slice(&source[done..]);
    result
}

/// An open block, as far as `goto` cares.
enum Block {
    /// Between `for` or `while` and `do`.
    LoopHead,
    /// With the first token of each `goto` that leaves it.
    Loop(Vec<usize>),
    Function,
    Other,
}

/// Whether an `if` after this token is Luau's `if` expression, which has no `end`.
fn precedes_value(token: &[u8]) -> bool {
    matches!(token, b".." | b"return" | b"and" | b"or" | b"not")
        || token.len() <= 3 && token.last().is_some_and(|last| b"=(,{[+-*/%^<".contains(last))
}

/// Turns two habits into Luau: a `#!` line, and `goto` to a label that ends the loop's body.
pub fn lua_habits(source: &[u8]) -> Vec<u8> {
    let mut source = source.to_vec();
    if source.starts_with(b"#!") {
        source.splice(..2, *b"-- ");
    }
    if memchr::memmem::find(&source, b"::").is_none() {
        return source;
    }
    let tokens = syntax::tokens(&source);
    let word = |index: usize| tokens.get(index).map_or(&[][..], |token| &source[token.clone()]);
    let after_label =
        |at: usize| (word(at) == b"::" && word(at + 2) == b"::").then(|| at + 3 + usize::from(word(at + 3) == b";"));
    let (mut blocks, mut edits, mut label_end) = (Vec::new(), Vec::new(), 0);
    for index in 0..tokens.len() {
        // Each `goto` searches the open blocks, and the parser refuses this many anyway.
        if blocks.len() > 1000 {
            break;
        }
        match (word(index), blocks.last_mut()) {
            (b"for" | b"while", _) => blocks.push(Block::LoopHead),
            (b"do", Some(head @ Block::LoopHead)) => *head = Block::Loop(Vec::new()),
            (b"if", _) if index > 0 && precedes_value(word(index - 1)) => {}
            (b"do" | b"if", _) => blocks.push(Block::Other),
            (b"repeat", _) => blocks.push(Block::Loop(Vec::new())),
            (b"function", _) => blocks.push(Block::Function),
            (b"end" | b"until", _) => _ = blocks.pop(),
            (b"goto", _) => {
                if let Some(Block::Loop(jumps)) = blocks.iter_mut().rfind(|block| !matches!(block, Block::Other)) {
                    jumps.push(index);
                }
            }
            (b"::", Some(Block::Loop(jumps))) if word(index + 2) == b"::" && index >= label_end => {
                label_end = index + 3;
                let last = index + 2 + usize::from(word(index + 3) == b";");
                let next = std::iter::successors(Some(index), |at| after_label(*at)).take(16).last();
                if next.is_some_and(|next| matches!(word(next), b"end" | b"until")) {
                    edits.push((tokens[index].start..tokens[last].end, " ".into()));
                    for jump in jumps.extract_if(.., |jump| word(*jump + 1) == word(index + 1)) {
                        edits.push((tokens[jump].start..tokens[jump + 1].end, "do continue end".into()));
                    }
                }
            }
            _ => {}
        }
    }
    replace(&source, edits)
}
