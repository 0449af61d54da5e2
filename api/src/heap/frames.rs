//! Restoring coroutines. The shape of each frame comes from the compiled code, never from the save.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use tidelock_store::{self as store, Node, ThreadStatus};

use super::Restorer;
use super::baseline::{Sleeper, SleepingFrame};
use crate::code::bytecode::{self, Pause, Trust};
use crate::declare::Result;
use crate::vm::{FrameImage, Function, Link, Thread, Value, Variable};

const NONSENSE: &str = "a suspended task does not fit its code";

type Trusted = Vec<(Range<usize>, usize, Trust)>;

/// The points at which each function can be suspended, by its tag and index.
#[derive(Default)]
pub struct Pauses {
    known: FxHashMap<(usize, usize), Vec<Pause>>,
    trusted: FxHashMap<(usize, usize), Trusted>,
    /// Whether a frame of one function can go on in another.
    alike: FxHashMap<[(usize, usize); 2], bool>,
}

impl Pauses {
    pub fn at(&mut self, function: &Function, pc: u32) -> Option<Pause> {
        let proto = function.proto()?;
        let pauses = self.known.entry((proto.tag(), proto.index())).or_insert_with(|| bytecode::pauses(&proto));
        pauses.binary_search_by_key(&pc, |pause| pause.pc).ok().map(|index| pauses[index])
    }

    /// Whether the registers that the interpreter trusts hold what it expects, and no closure can change them.
    fn is_trustworthy(&mut self, frame: &FrameImage, is_shared: impl Fn(usize) -> bool) -> bool {
        let (Some(proto), Some(pause)) = (frame.function.proto(), self.at(&frame.function, frame.pc)) else {
            return true;
        };
        let trusted = self.trusted.entry((proto.tag(), proto.index())).or_insert_with(|| bytecode::trusted(&proto));
        let applies = |(pcs, first, _): &&(Range<usize>, usize, Trust)| {
            pcs.contains(&(frame.pc as usize)) && pause.live[first / 64] >> (first % 64) & 1 != 0
        };
        trusted.iter().filter(applies).all(|&(_, first, trust)| {
            let registers = first..first + if trust == Trust::List { 1 } else { 3 };
            let fits = match (trust, frame.slots.get(registers.clone())) {
                (Trust::Numbers, Some(slots)) => slots.iter().all(|slot| slot.as_number().is_some()),
                (Trust::Iteration, Some([Value::Nil, Value::Table(_), position])) => {
                    matches!(position, Value::Cursor(_))
                }
                (Trust::Iteration, Some(_)) => true,
                (Trust::List, Some([Value::Table(table)])) => !table.is_frozen(),
                _ => false,
            };
            fits && !registers.into_iter().any(&is_shared)
        })
    }
}

/// A coroutine that waits for its variables to have their values.
pub struct Rebuild {
    thread: Thread,
    frames: Vec<(FrameImage, Link)>,
    open: Vec<(u32, u32, Variable)>,
}

impl Rebuild {
    pub fn run(self, pauses: &mut Pauses) -> Result {
        let shared: FxHashSet<_> = self.open.iter().map(|(frame, slot, _)| (*frame as usize, *slot as usize)).collect();
        let mut frames = self.frames.iter().enumerate();
        let is_sound =
            frames.all(|(index, (frame, _))| pauses.is_trustworthy(frame, |slot| shared.contains(&(index, slot))));
        if is_sound && self.thread.rebuild(&self.frames, &self.open) { Ok(()) } else { Err(NONSENSE.into()) }
    }
}

impl<'a> Restorer<'a> {
    fn saved_function(&self, value: store::Value) -> Option<&'a store::Function> {
        match value {
            store::Value::Node(id) if let Node::Function(function) = self.graph.node(id) => Some(function),
            _ => None,
        }
    }

    /// The function that a frame goes on in: the new one if only lines or constants differ, else the old one.
    fn frame_function(&mut self, value: store::Value) -> Result<Function> {
        let function = self.value(value)?.into_function().ok_or(NONSENSE)?;
        let (Some(saved), Some(new)) = (self.saved_function(value), function.proto()) else { return Ok(function) };
        let old = self.old_proto(saved)?;
        let pair = [&old, &new].map(|proto| (proto.tag(), proto.index()));
        if pair[0] == pair[1]
            || *self.pauses.alike.entry(pair).or_insert_with(|| bytecode::same_but_for_constants(&old, &new))
        {
            return Ok(function);
        }
        let twin = self.make_old_function(saved)?;
        self.fill_function(saved, &twin).map(|()| twin)
    }

    fn link(&mut self, frame: &FrameImage, is_innermost: bool) -> Option<Link> {
        let FrameImage { function, varargs, slots, pc, .. } = frame;
        if let Some(proto) = function.proto() {
            let pause = self.pauses.at(function, *pc)?;
            return (pause.slots == slots.len() && (proto.parameters().1 || varargs.is_empty())).then_some(pause.link);
        }
        let hosts = self.realm.hosts.borrow();
        match (hosts.name_of(function.address()).map(|name| &**name), &slots[..], varargs.is_empty()) {
            (Some("pcall"), [], true) | (Some("xpcall"), [Value::Function(_)], true) => Some(Link::Protected),
            (_, [], true) if is_innermost && !function.has_continuation() => Some(Link::Yield),
            _ => None,
        }
    }

    pub(super) fn plan_thread(&mut self, saved: &store::Thread, thread: Thread) -> Result {
        if saved.status != ThreadStatus::Suspended {
            let first = saved.frames.first().filter(|_| saved.status == ThreadStatus::Fresh);
            thread.reset(
                first.map(|frame| self.value(frame.function)).transpose()?.and_then(Value::into_function).as_ref(),
            );
            return Ok(());
        }
        let open =
            saved.open.iter().map(|&(frame, slot, cell)| Ok((frame, slot, self.value(store::Value::Node(cell))?)));
        let open: Vec<_> = open.collect::<Result<_>>()?;
        for frame in &saved.frames {
            if let Some(function) = self.saved_function(frame.function)
                && self.is_asleep(function)?
            {
                return self.put_to_sleep(saved, thread, open);
            }
        }
        let mut frames = Vec::with_capacity(saved.frames.len());
        for (index, frame) in saved.frames.iter().enumerate() {
            let (function, varargs, slots) =
                (self.frame_function(frame.function)?, self.values(frame.varargs)?, self.values(frame.slots)?);
            let image = FrameImage { function, varargs, slots, pc: frame.pc, line: frame.line };
            let link = self.link(&image, index + 1 == saved.frames.len()).ok_or(NONSENSE)?;
            frames.push((image, link));
        }
        let open = open.into_iter().filter_map(|(frame, slot, cell)| {
            if let Value::Variable(cell) = cell { Some((frame, slot, cell)) } else { None }
        });
        self.rebuilds.push(Rebuild { thread, frames, open: open.collect() });
        Ok(())
    }

    /// Leaves a coroutine that is inside a missing mod's code empty, and keeps its frames aside.
    fn put_to_sleep(&mut self, saved: &store::Thread, thread: Thread, open: Vec<(u32, u32, Value)>) -> Result {
        let frames = saved.frames.iter().map(|frame| {
            let (varargs, slots, locals) =
                (self.values(frame.varargs)?, self.values(frame.slots)?, self.values(frame.locals)?);
            Ok(SleepingFrame {
                function: self.value(frame.function)?,
                varargs,
                slots,
                locals,
                pc: frame.pc,
                line: frame.line,
            })
        });
        let sleeper = Sleeper::Thread { frames: frames.collect::<Result<_>>()?, open };
        thread.reset(None);
        let thread = Value::from(thread);
        self.sleepers.extend(thread.address().map(|address| (address, (thread.clone(), sleeper))));
        Ok(())
    }
}
