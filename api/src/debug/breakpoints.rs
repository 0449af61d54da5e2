//! Breakpoints. They belong to paths, and are put into each copy of a file as it loads, so they outlast any VM.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use super::evaluate::{Context, TOO_COSTLY};
use super::{Cause, Debugger, Target, sources, stack, values};
use crate::code::{Unit, bytecode};
use crate::realm::Realm;
use crate::vm::{Proto, Spot};

/// A breakpoint, as the user sets it.
pub struct Breakpoint {
    /// What [`Cause::Breakpoint`] and [`Frontend::placed`](super::Frontend::placed) call it.
    pub id: u32,
    /// It goes on the first line from this one that has code.
    pub line: u32,
    /// An expression that must be true.
    pub condition: Option<String>,
    /// What to print in place of stopping, with expressions in braces.
    pub message: Option<String>,
}

struct Placed {
    asked: Breakpoint,
    line: Cell<Option<u32>>,
}

/// By path.
#[derive(Default)]
pub(super) struct Breakpoints(RefCell<BTreeMap<String, Vec<Rc<Placed>>>>);

/// The breakpoints in one realm's code, by tag and line.
#[derive(Default)]
pub(super) struct Marks(RefCell<BTreeMap<(usize, u32), AtLine>>);

/// The breakpoints that have come to rest on one line.
type AtLine = Vec<Rc<Placed>>;

impl Breakpoints {
    pub fn paths(&self) -> Vec<String> {
        self.0.borrow().keys().cloned().collect()
    }
}

/// For each line that has code, the first instruction that each function has on it.
fn lines_of(unit: &Unit) -> BTreeMap<u32, Vec<(&Proto, u32)>> {
    let mut lines = BTreeMap::<_, Vec<(&Proto, u32)>>::new();
    let functions = (0..=unit.main().index()).filter(|index| Some(*index) != unit.outline().showcase);
    for proto in functions.filter_map(|index| unit.proto(index)) {
        for pc in bytecode::stops(proto) {
            let starts = lines.entry(proto.line_at(pc)).or_default();
            if starts.last().is_none_or(|(last, _)| last.index() != proto.index()) {
                starts.push((proto, pc));
            }
        }
    }
    lines.split_off(&(stack::last_line(unit) + 1));
    lines
}

impl Marks {
    /// Returns the breakpoints that are on another line than they were.
    fn add(&self, unit: &Unit, breakpoints: &[Rc<Placed>]) -> Vec<(u32, u32)> {
        let (lines, mut moved) = (lines_of(unit), Vec::new());
        for breakpoint in breakpoints {
            let Some((&line, starts)) = lines.range(breakpoint.asked.line..).next() else { continue };
            starts.iter().for_each(|(proto, pc)| proto.set_breakpoint(*pc, true));
            self.0.borrow_mut().entry((unit.main().tag(), line)).or_default().push(breakpoint.clone());
            moved.extend((breakpoint.line.replace(Some(line)) != Some(line)).then_some((breakpoint.asked.id, line)));
        }
        moved
    }

    fn remove(&self, realm: &Realm, breakpoints: &[Rc<Placed>]) {
        self.0.borrow_mut().retain(|(tag, line), here| {
            here.retain(|kept| !breakpoints.iter().any(|gone| Rc::ptr_eq(gone, kept)));
            if let Some(unit) = realm.code.unit(*tag).filter(|_| here.is_empty()) {
                lines_of(&unit)[line].iter().for_each(|(proto, pc)| proto.set_breakpoint(*pc, false));
            }
            !here.is_empty()
        });
    }
}

/// Splits a log point's message into text, the first expression in braces, and the rest.
fn split_message(message: &str) -> Option<(&str, &str, &str)> {
    let (text, rest) = message.split_once('{')?;
    let mut open = 1;
    let end = rest.bytes().position(|byte| {
        open += i32::from(byte == b'{') - i32::from(byte == b'}');
        open == 0
    })?;
    Some((text, &rest[..end], &rest[end + 1..]))
}

/// Fills in a log point's message. A mistake is part of the text, but what would crawl at every hit is an error.
fn fill(context: &Context, mut message: &str) -> Result<String, String> {
    let mut line = String::new();
    while let Some((text, expression, rest)) = split_message(message) {
        line += text;
        line += &match context.value_of(expression) {
            Ok(value) => values::as_text(&context.realm, &value),
            Err(why) if why == TOO_COSTLY => return Err(why),
            Err(why) => format!("<{why}>"),
        };
        message = rest;
    }
    Ok(line + message)
}

impl Debugger {
    /// Replaces the breakpoints of a file, given by its place on disk or as `MOD_ID/PATH`. Returns the line of each;
    /// `None` if the file has not loaded, or has no code from there on.
    pub fn set_breakpoints(&self, path: &str, breakpoints: Vec<Breakpoint>) -> Vec<Option<u32>> {
        let new: Vec<_> =
            breakpoints.into_iter().map(|asked| Rc::new(Placed { asked, line: Cell::new(None) })).collect();
        let old = self.breakpoints.0.borrow_mut().insert(path.to_owned(), new.clone()).unwrap_or_default();
        for (target, realm) in self.realms() {
            target.marks.remove(&realm, &old);
            for unit in sources::units(&realm).filter(|unit| !new.is_empty() && sources::is_meant(&realm, unit, path)) {
                target.marks.add(&unit, &new);
            }
        }
        new.iter().map(|breakpoint| breakpoint.line.get()).collect()
    }

    pub(super) fn clear_breakpoints(&self) {
        let all: Vec<_> = self.breakpoints.0.take().into_values().flatten().collect();
        self.realms().iter().for_each(|(target, realm)| target.marks.remove(realm, &all));
    }

    pub(super) fn mark_loaded(&self, target: &Target, realm: &Realm, tag: usize) {
        let Some(unit) = realm.code.unit(tag) else { return };
        for (path, breakpoints) in self.breakpoints.0.borrow().iter() {
            if !breakpoints.is_empty() && sources::is_meant(realm, &unit, path) {
                target.marks.add(&unit, breakpoints).into_iter().for_each(|(id, line)| self.frontend.placed(id, line));
            }
        }
    }

    /// Runs the conditions and log points of a line, and says whether to stop there.
    pub(super) fn hit(&self, target: &Target, realm: &Rc<Realm>, spot: Spot) -> Option<Cause> {
        let here = target.marks.0.borrow().get(&(spot.tag, spot.line))?.clone();
        realm.vm.aside(|| {
            let context = Context { realm: realm.clone(), frame: stack::running_frames(realm).into_iter().next() };
            let stops = |breakpoint: &&Rc<Placed>| {
                self.stops_at(&context, &breakpoint.asked).unwrap_or_else(|why| {
                    self.frontend.print(&format!("the breakpoint on line {} failed: {why}", spot.line));
                    true
                })
            };
            let stopping: Vec<_> = here.iter().filter(stops).collect();
            stopping.first().map(|breakpoint| Cause::Breakpoint(breakpoint.asked.id))
        })
    }

    fn stops_at(&self, context: &Context, breakpoint: &Breakpoint) -> Result<bool, String> {
        if let Some(condition) = &breakpoint.condition
            && !context.value_of(condition)?.is_true()
        {
            return Ok(false);
        }
        let Some(message) = &breakpoint.message else { return Ok(true) };
        self.frontend.print(&fill(context, message)?);
        Ok(false)
    }
}
