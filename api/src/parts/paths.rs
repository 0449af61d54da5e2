//! The paths in models. Each starts at the mod whose file wrote it, so tables get full ones before they are merged.

use tidelock_sim::Model;

use super::overlay_model;
use crate::realm::Realm;
use crate::vm::Table;

impl Realm {
    fn media_path(&self, owner: usize, path: &str) -> String {
        if tidelock_assets::is_camera_path(path) { path.into() } else { self.asset_path_in(owner, path) }
    }

    /// A model from the calling mod, with full paths.
    pub fn rooted(&self, mut model: Model) -> Model {
        model.files_mut().for_each(|path| *path = self.media_path(self.calling_mod(), path).into());
        model
    }

    /// A copy of the table of a model, with full paths. `owner` gives the mod that wrote each of its keys.
    pub fn rooted_table(&self, model: &Table, owner: &dyn Fn(&str) -> usize) -> Table {
        let mut root = |top: &str, _, path: &str| self.media_path(owner(top), path);
        Walk { change: &mut root, entries: 0 }.copy(model, None, "", 0)
    }
}

/// What a path in a model names.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Media {
    Model,
    Image,
    Sound,
    Clips,
}

/// The paths in the table of a model.
pub fn paths_in(model: &Table) -> Vec<(Media, String)> {
    let mut found = Vec::new();
    let mut note = |_: &str, media, path: &str| {
        found.push((media, path.to_owned()));
        String::new()
    };
    Walk { change: &mut note, entries: 0 }.copy(model, None, "", 0);
    found
}

/// Copies the table of a model, and changes its paths. Tables may hold themselves, so it goes only so far.
struct Walk<'a> {
    /// Takes the model's key that a path lies under, what the path names, and the path.
    change: &'a mut dyn FnMut(&str, Media, &str) -> String,
    /// How many have been copied.
    entries: usize,
}

impl Walk<'_> {
    const MOST_DEPTH: usize = 5;
    /// More than the slots of any model hold, with their emitters.
    const MOST_ENTRIES: usize = 512 * Model::MOST_SLOTS;

    /// `table` lies under the key `within`, and under the model's key `top`.
    fn copy(&mut self, table: &Table, top: Option<&str>, within: &str, depth: usize) -> Table {
        let (vm, copy) = (table.vm(), overlay_model(None, table));
        self.entries += 1 + table.keys().count();
        for key in ["file", "texture", "clips", "sound"] {
            let media = match (key, within) {
                ("sound", _) | ("file", "sound") => Media::Sound,
                ("file", "" | "parts") => Media::Model,
                ("clips", _) => Media::Clips,
                _ => Media::Image,
            };
            if let Some(path) = table.field(key).as_str().filter(|path| path.bytes().len() <= 1 << 12) {
                copy.set_field(key, vm.string((self.change)(top.unwrap_or(key), media, &path.text())));
            }
        }
        let may_descend = |walk: &Self| depth < Self::MOST_DEPTH && walk.entries < Self::MOST_ENTRIES;
        for key in ["parts", "light", "emitter", "fog", "water", "sound"] {
            if let Some(inner) = table.field(key).as_table().filter(|_| may_descend(self)) {
                copy.set_field(key, self.copy(inner, top.or(Some(key)), key, depth + 1));
            }
        }
        for (index, item) in table.sequence().enumerate().take(Model::MOST_SLOTS) {
            if let Some(inner) = item.as_table().filter(|_| may_descend(self)) {
                copy.set_at(index + 1, self.copy(inner, top, within, depth + 1));
            }
        }
        copy
    }
}
