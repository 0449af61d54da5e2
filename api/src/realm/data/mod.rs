//! `data`: the sections of the mods' data files.

mod convert;
mod tables;

use std::cell::{Cell, Ref, RefCell};
use std::sync::Arc;

use tidelock_vfs::data::{self, Data, Layer, Place, Role};
use tidelock_vfs::{Problem, Vfs};

pub use convert::Converter;

use super::Realm;
use crate::declare::{Record, Result, alias, namespace};
use crate::vm::{Table, Value};

/// The data as one realm has it.
pub struct Sections {
    /// Shared with the other realm until a script changes it.
    data: RefCell<Arc<Data>>,
    pub tables: tables::Tables,
    /// The size of what scripts have added.
    added: Cell<usize>,
    /// What scripts have found wrong in the files while the simulation loads.
    held: RefCell<Vec<Problem>>,
}

impl Sections {
    pub(super) fn new(vfs: &Vfs) -> Self {
        let (tables, added, held) = Default::default();
        Self { data: RefCell::new(vfs.data().clone()), tables, added, held }
    }

    pub fn get(&self) -> Ref<'_, Arc<Data>> {
        self.data.borrow()
    }

    /// Takes another realm's data, before any script has run.
    pub(super) fn replace(&self, data: Arc<Data>) {
        self.data.replace(data);
    }

    /// All that is wrong with the data, for when the mods have loaded.
    pub fn take_problems(&self) -> Vec<Problem> {
        [self.get().problems(), &self.held.take()].concat()
    }
}

impl Realm {
    /// Whether top-level code is running for the first time, rather than in a file first required during play.
    pub(super) fn is_declaring(&self) -> bool {
        self.is_loading() && self.baseline.borrow().is_none() && !self.is_job()
    }

    fn report_data(&self, problems: impl IntoIterator<Item = Problem>) {
        for problem in problems {
            if !self.is_simulation || !self.is_declaring() {
                self.setup.output.problem(problem);
            } else if self.data.held.borrow().len() < 1000 {
                self.data.held.borrow_mut().push(problem);
            }
        }
    }

    fn change_section(&self, name: &str, keys: &Table, role: Role) -> Result {
        if !self.is_declaring() {
            return Err("data can only be changed while mods load\n\
                help: move this to the top level of the script, or of a file required there"
                .into());
        }
        let Problem { mod_id, file, line, .. } = self.here(Problem::note(""));
        let mod_id = mod_id.unwrap_or_default();
        let place =
            Place { file: file.as_ref().unwrap_or(&mod_id)[..].into(), mod_id: mod_id.into(), line: line.unwrap_or(1) };
        data::check_name(name).map_err(|problem| problem.message)?;
        let keys = convert::keys_of(keys, &place, &self.data.added)?;
        let layer = Layer::of_script(name, role, keys, place, self.owner());
        let changed = Arc::make_mut(&mut self.data.data.borrow_mut()).apply(layer);
        changed.iter().for_each(|name| self.refresh_section(name));
        Ok(())
    }
}

/// The result of `data.origin`.
pub static ORIGIN: Record = Record {
    name: "Origin",
    doc: "Where a key got its value.",
    keys: &[
        ("mod", "string", "The id of the mod that set it."),
        ("file", "string", "The file, as `MOD_ID/PATH`."),
        ("line", "integer", "The line."),
    ],
};

alias!(Origin(Table) = "Origin");
alias!(Section(Table) = "table");

/// The key with a name, or at a path such as `gait.speed`.
fn key_at<'a>(keys: &'a data::Keys, path: &str) -> Option<&'a data::Key> {
    keys.get(path).map(|key| &**key).or_else(|| {
        let (name, rest) = path.split_once('.')?;
        if let data::Value::Table(inner) = &keys.get(name)?.value { key_at(inner, rest) } else { None }
    })
}

namespace!(
    /// The sections of all mods' `data/` files. Their names ignore case, and their tables are read-only.
    pub static DATA: Namespace<Realm> = Functions("data");

    /// Returns a section, or `nil`. It is the same table each time, and follows edits to the files.
    ///
    /// With `defaults`, returns a new table, even if there is no such section: a key has the type of its default, and
    /// the default's value if the section lacks it.
    ///
    /// ```lua
    /// local rifle = data.get("long_rifle", { damage = 10, ammo = { "ball" }, muzzle = vector.create(0, 0, -1) })
    /// print(rifle.damage, #rifle.ammo)
    /// ```
    fn get(realm: &Realm, section: String, defaults: Option<Table>) -> Option<Section> {
        let Some(defaults) = defaults else { return realm.section_table(&section).map(Section) };
        let (data, none, mut converter) =
            (realm.data.get().clone(), data::Keys::new(), Converter::with_defaults(&realm.vm));
        let table = converter.table(data.section(&section).map_or(&none, |section| &section.keys), Some(&defaults));
        realm.report_data(converter.misfits);
        Some(Section(table))
    }

    /// Returns the names of all sections, or of those that inherit from `parent`, directly or not; sorted, and in
    /// lower case.
    fn sections(realm: &Realm, parent: Option<String>) -> Vec<String> {
        let data = realm.data.get();
        let sections = parent.map_or_else(|| data.sections().collect(), |parent| data.heirs(&parent));
        sections.into_iter().map(|section| section.name.clone()).collect()
    }

    /// Reads one file from any folder, with its includes and patches. Returns its sections by their names in lower
    /// case, or `nil` and the reason.
    fn load(realm: &Realm, path: String) -> (Option<Section>, Option<String>) {
        let data = match Data::load_file(&realm.setup.vfs, &realm.asset_path(&path)) {
            Ok(data) => data,
            Err(problem) => return (None, Some(problem.message)),
        };
        realm.report_data(data.problems().iter().cloned());
        let (sections, mut converter) = (realm.vm.table(), Converter::read_only(&realm.vm));
        data.sections().for_each(|section| sections.set_field(&section.name, converter.table(&section.keys, None)));
        (Some(Section(sections.frozen())), None)
    }

    /// Returns where a key, own or inherited, was last set, or `nil`. Dots lead into tables, as in `"gait.speed"`.
    /// With no key, returns where the section is defined.
    fn origin(realm: &Realm, section: String, key: Option<String>) -> Option<Origin> {
        let (data, vm) = (realm.data.get().clone(), &realm.vm);
        let section = data.section(&section)?;
        let place = key.map_or(Some(&section.place), |key| Some(&key_at(&section.keys, &key)?.place))?;
        let line = Value::Number(place.line.into());
        Some(Origin(vm.record([("mod", vm.string(&*place.mod_id)), ("file", vm.string(&*place.file)), ("line", line)])))
    }

    /// Defines a section while mods load, as a data file of this mod would. `extends` names its parents.
    ///
    /// ```lua
    /// for level = 1, 3 do
    ///     data.add("potion_" .. level, { healing = 10 * level })
    /// end
    /// ```
    fn add(realm: &Realm, section: String, keys: Section) -> Result {
        realm.change_section(&section, &keys.0, Role::Define)
    }

    /// Changes a section while mods load, and so those that inherit from it. Tables merge by key; lists are replaced.
    fn patch(realm: &Realm, section: String, keys: Section) -> Result {
        realm.change_section(&section, &keys.0, Role::Patch)
    }
);
