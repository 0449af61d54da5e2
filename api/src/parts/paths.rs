//! The paths in models. Each starts at the mod whose file wrote it, so tables get full ones before they are merged.

use tidelock_sim::Model;

use super::overlay_model;
use crate::realm::Realm;
use crate::vm::{Table, Value};

/// The keys that may hold a path.
const PATHS: [&str; 4] = ["file", "texture", "clips", "sound"];
/// The keys that may hold a table with such keys.
const TABLES: [&str; 5] = ["light", "emitter", "fog", "water", "sound"];

impl Realm {
    fn media_path(&self, owner: usize, path: &str) -> String {
        if path.starts_with("camera:") { path.into() } else { self.asset_path_in(owner, path) }
    }

    /// A model from the calling mod, with full paths.
    pub fn rooted(&self, mut model: Model) -> Model {
        model.files_mut().for_each(|path| *path = self.media_path(self.calling_mod(), path).into());
        model
    }

    /// A copy of the table of a model, with full paths. `owner` gives the mod that wrote each of its keys.
    pub fn rooted_table(&self, model: &Table, owner: &dyn Fn(&str) -> usize) -> Table {
        let copy = self.rooted_slot(model, owner);
        if let Some(parts) = model.field("parts").into_table().filter(|parts| !parts.at(1).is_nil()) {
            let rooted = |part: Value| match part.as_table() {
                Some(table) => self.rooted_slot(table, &|_| owner("parts")).into(),
                None => part,
            };
            copy.set_field("parts", self.vm.list(parts.sequence().take(Model::MOST_SLOTS + 1).map(rooted)));
        }
        copy
    }

    fn rooted_slot(&self, slot: &Table, owner: &dyn Fn(&str) -> usize) -> Table {
        let copy_of = |table: &Table, owner: &dyn Fn(&str) -> usize| {
            let copy = overlay_model(None, table);
            for key in PATHS {
                if let Some(path) = table.field(key).as_str() {
                    copy.set_field(key, self.vm.string(self.media_path(owner(key), &path.text())));
                }
            }
            copy
        };
        let copy = copy_of(slot, owner);
        for key in TABLES {
            if let Some(inner) = slot.field(key).as_table() {
                copy.set_field(key, copy_of(inner, &|_| owner(key)));
            }
        }
        copy
    }
}
