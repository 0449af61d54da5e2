//! One table for each section, made when a script first asks for it.
//!
//! Each such table, and each table in it, has a name: the section's, then the keys that lead to it. A save lists these
//! names, and a restore gives back the table that has the name now. So a section that play has put in a variable is
//! still the one that `data.get` returns, and has the edited file's values.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Converter;
use crate::realm::Realm;
use crate::vm::{Table, Value};

/// Stands between the parts of a name.
const SEPARATOR: char = '\0';

#[derive(Default)]
pub struct Tables {
    by_section: RefCell<FxHashMap<String, Table>>,
    /// By address, which the table is held here to keep.
    names: RefCell<FxHashMap<usize, (Table, Rc<str>)>>,
}

impl Tables {
    pub fn name_of(&self, address: usize) -> Option<Rc<str>> {
        self.names.borrow().get(&address).map(|(_, name)| name.clone())
    }

    /// Whether a value is a section's table, or a table in one.
    pub fn holds(&self, value: &Value) -> bool {
        value.address().is_some_and(|address| self.names.borrow().contains_key(&address))
    }

    /// The address and name of each table.
    pub fn names(&self) -> Vec<(usize, Rc<str>)> {
        self.names.borrow().iter().map(|(address, (_, name))| (*address, name.clone())).collect()
    }

    /// Names a table. One whose section is gone keeps its name this way, and so is found again if that returns.
    pub fn name(&self, table: &Table, name: &str) {
        self.names.borrow_mut().insert(table.address(), (table.clone(), name.into()));
    }

    /// Gives `table` the contents of `new`, keeping the tables in it, and names them all. The two may be the same.
    fn fill(&self, table: &Table, new: &Table, name: &str) {
        self.name(table, name);
        let dropped: Vec<_> = table.keys().filter(|key| new.get(key).is_nil()).collect();
        dropped.iter().for_each(|key| table.set(key, Value::Nil));
        for (key, mut value) in new.entries().collect::<Vec<_>>() {
            if let Value::Table(new) = &value {
                let inner = table.get(&key).into_table().unwrap_or_else(|| new.clone());
                let step = key.to_text().unwrap_or_else(|| key.as_number().unwrap_or_default().to_string());
                self.fill(&inner, new, &format!("{name}{SEPARATOR}{step}"));
                value = inner.into();
            }
            table.set(&key, value);
        }
    }
}

impl Realm {
    /// The table of a section.
    pub(super) fn section_table(&self, name: &str) -> Option<Table> {
        let (data, tables) = (self.data.get().clone(), &self.data.tables);
        let section = data.section(name)?;
        let known = tables.by_section.borrow().get(&section.name).cloned();
        known.or_else(|| {
            let table = Converter::read_only(&self.vm).table(&section.keys, None);
            tables.fill(&table, &table, &section.name);
            tables.by_section.borrow_mut().insert(section.name.clone(), table.clone());
            Some(table)
        })
    }

    /// Brings a patch to the table that earlier scripts may hold.
    pub(super) fn refresh_section(&self, name: &str) {
        let (data, known) = (self.data.get().clone(), self.data.tables.by_section.borrow().get(name).cloned());
        if let Some((table, section)) = known.zip(data.section(name)) {
            self.data.tables.fill(&table, &Converter::read_only(&self.vm).table(&section.keys, None), name);
        }
    }

    /// The table that has a name now.
    pub fn data_table_named(&self, name: &str) -> Option<Table> {
        let mut steps = name.split(SEPARATOR);
        let section = self.section_table(steps.next()?)?;
        steps.try_fold(section, |table, step| {
            if table.at(1).is_nil() { table.field(step) } else { table.at(step.parse::<u32>().ok()? as usize) }
                .into_table()
        })
    }
}
