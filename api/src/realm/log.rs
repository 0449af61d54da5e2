//! `print`, `tostring` and `log`.

use tracing::Level;

use super::Realm;
use crate::declare::{Rest, Result, namespace};
use crate::vm::{Str, Value};

/// One line of output is cut here.
pub(super) const MOST_LINE: usize = 16 << 20;

impl Realm {
    /// What `tostring` gives. It must be called from a host function, since it may run `__tostring`.
    pub fn text_of(&self, value: &Value) -> Result<Str> {
        if value.address().is_none() {
            return Ok(self.vm.primitive_text(value));
        }
        let metamethod = value.as_table().and_then(|table| table.metatable()?.field("__tostring").into_function());
        if let Some(metamethod) = metamethod {
            let result =
                self.vm.call_through(&metamethod, std::slice::from_ref(value)).into_iter().next().unwrap_or_default();
            let is_text = matches!(result, Value::String(_) | Value::Number(_));
            return is_text
                .then(|| self.vm.primitive_text(&result))
                .ok_or_else(|| "`__tostring` must return a string".into());
        }
        // An object made while loading is made again at each load, and cannot take its number from the saved count.
        let serials = self.serials.borrow();
        let birth = self.vm.birth(value.address().unwrap_or(0)).filter(|_| self.is_loading() && !self.is_job());
        let serial = birth.map(|birth| birth.order as f64 + 4_294_967_296.0).or_else(|| serials.get(value).as_number());
        let serial = serial.unwrap_or_else(|| {
            let serial = serials.field("count").as_number().unwrap_or(0.0) + 1.0;
            serials.set_field("count", serial);
            serial
        });
        serials.set(value, serial);
        Ok(self.vm.str(format!("{}: 0x{:016x}", value.type_name(), serial as u64)))
    }

    pub(super) fn line(&self, values: &[Value], separator: Option<u8>) -> Result<Vec<u8>> {
        let mut line = Vec::new();
        for (index, value) in values.iter().enumerate() {
            line.extend(separator.filter(|_| index > 0));
            let text = self.text_of(value)?;
            line.extend_from_slice(&text.bytes()[..text.bytes().len().min(MOST_LINE.saturating_sub(line.len()))]);
        }
        Ok(line)
    }

    fn log(&self, level: Level, values: Rest) -> Result {
        let line = self.line(&values.0, Some(b' '))?;
        self.setup.output.log(level, &self.mods[self.calling_mod()].id, &String::from_utf8_lossy(&line));
        Ok(())
    }
}

namespace!(
    /// Text.
    pub static PRINT: Namespace<Realm> = Functions("");

    /// Writes one line to standard output, with tabs between the values.
    fn print(realm: &Realm, values: Rest) -> Result {
        realm.setup.output.print(&realm.line(&values.0, Some(b'\t'))?);
        Ok(())
    }

    /// Turns a value into text. An object shows a serial number, which saves keep, rather than an address.
    fn tostring(realm: &Realm, value: Value) -> Result<Str> {
        realm.text_of(&value)
    }
);

namespace!(
    /// Lines for the console and standard error, each marked with its mod.
    pub static LOG: Namespace<Realm> = Functions("log");

    /// Logs news.
    fn info(realm: &Realm, values: Rest) -> Result {
        realm.log(Level::INFO, values)
    }

    /// Logs something that may be wrong.
    fn warn(realm: &Realm, values: Rest) -> Result {
        realm.log(Level::WARN, values)
    }

    /// Logs something that is wrong. The callback goes on.
    fn error(realm: &Realm, values: Rest) -> Result {
        realm.log(Level::ERROR, values)
    }
);
