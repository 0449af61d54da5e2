//! `io`: the two output streams, which many libraries mention as they load. There are no files.

use std::cell::RefCell;
use std::rc::Rc;

use tracing::Level;

use super::Realm;
use super::log::MOST_LINE;
use crate::declare::{Rest, Result, bind, describe, namespace};
use crate::vm::Value;

const STREAMS: [&str; 2] = ["stdout", "stderr"];

/// What each stream has been given since its last line end, and by which mod.
#[derive(Default)]
pub struct Lines([RefCell<(usize, Vec<u8>)>; 2]);

impl Realm {
    fn end_line(&self, stream: usize) {
        let (owner, line) = self.unfinished_lines.0[stream].take();
        match stream {
            0 => self.setup.output.print(&line),
            _ => self.setup.output.log(Level::WARN, &self.mods[owner].id, &String::from_utf8_lossy(&line)),
        }
    }

    /// Shows what was written with no line end.
    pub(super) fn finish_lines(&self) {
        let is_waiting = |stream: &usize| !self.unfinished_lines.0[*stream].borrow().1.is_empty();
        (0..STREAMS.len()).filter(is_waiting).for_each(|stream| self.end_line(stream));
    }

    fn write(&self, stream: usize, values: &[Value]) -> Result {
        if let Some(odd) = values.iter().find(|value| !matches!(value, Value::String(_) | Value::Number(_))) {
            return Err(format!("only strings and numbers can be written, not {}", describe(odd)));
        }
        let (text, writer) = (self.line(values, None)?, self.calling_mod());
        for (index, piece) in text.splitn(1 << 16, |byte| *byte == b'\n').enumerate() {
            if index > 0 {
                self.end_line(stream);
            }
            let (owner, line) = &mut *self.unfinished_lines.0[stream].borrow_mut();
            *owner = writer;
            line.extend_from_slice(&piece[..piece.len().min(MOST_LINE.saturating_sub(line.len()))]);
        }
        Ok(())
    }
}

namespace!(
    /// Output, for libraries that expect it. `io.stdout` and `io.stderr` have the methods `write` and `flush`; what
    /// goes to the second is logged as a warning. There are no files.
    pub static IO: Namespace<Realm> = Functions("io");

    /// Writes strings and numbers to standard output. A line appears when it ends, or else after the tick or frame.
    fn write(realm: &Realm, values: Rest) -> Result {
        realm.write(0, &values.0)
    }
);

pub(super) fn install(realm: &Rc<Realm>) {
    for (stream, name) in STREAMS.into_iter().enumerate() {
        let write = bind(realm, "write", move |realm, call| {
            realm.write(stream, &Vec::from_iter((1..call.len()).map(|position| call.argument(position))))?;
            call.give(call.argument(0));
            Ok(())
        });
        let flush = bind(realm, "flush", |_, _| Ok(()));
        let file = realm.vm.record([("write", write.into()), ("flush", flush.into())]);
        file.set_metatable(Some(&realm.metatable(name, [])));
        realm.libraries.child("io").set_field(name, file);
    }
}
