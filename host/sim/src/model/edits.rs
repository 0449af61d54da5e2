//! Changes to single slots. They are noted key by key, so that they outlast an edit to the class's model.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Model, ModelPart};

/// A set of the keys of a slot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SlotKeys(u16);

macro_rules! slot_keys {
    ($($bit:literal $key:ident),*) => {
        impl SlotKeys {
            /// Those of [`ModelPart`]'s fields that `is_given` picks by name.
            pub fn of(is_given: impl Fn(&str) -> bool) -> Self {
                Self($(u16::from(is_given(stringify!($key))) << $bit)|*)
            }

            fn copy(self, from: &ModelPart, to: &mut ModelPart) {
                $(if self.0 & (1 << $bit) != 0 {
                    to.$key.clone_from(&from.$key);
                })*
            }
        }
    };
}

slot_keys!(
    0 parent, 1 content, 2 color, 3 offset, 4 rotation, 5 scale, 6 glow, 7 additive, 8 visible, 9 texture, 10 tiling,
    11 sway, 12 near, 13 far
);

/// What a script has done to one slot of its class's model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Edit {
    slot: Arc<str>,
    changed: SlotKeys,
    /// The class's slot of this name is left out.
    is_removed: bool,
    /// The slot of this name is the entity's own.
    is_added: bool,
}

impl Model {
    fn edit(&self, name: &str) -> Option<&Edit> {
        self.edits.iter().flatten().find(|edit| *edit.slot == *name)
    }

    fn note(&mut self, name: &Arc<str>, change: impl FnOnce(&mut Edit)) {
        let Some(edits) = &mut self.edits else { return };
        let at = edits.iter().position(|edit| edit.slot == *name).unwrap_or_else(|| {
            edits.push(Edit { slot: name.clone(), changed: SlotKeys::default(), is_removed: false, is_added: false });
            edits.len() - 1
        });
        change(&mut edits[at]);
    }

    /// Puts a named slot, whose `changed` keys a script gave, in the place of its namesake, or else at the end.
    pub fn set_slot(&mut self, part: ModelPart, changed: SlotKeys) {
        let Some(name) = part.name.clone() else { return };
        match self.find(&name) {
            Some(at) => {
                self.parts[at] = part;
                self.note(&name, |edit| edit.changed.0 |= changed.0);
            }
            None => {
                self.parts.push(part);
                self.note(&name, |edit| edit.is_added = true);
            }
        }
    }

    /// Removes a slot, and the slots that hang from it.
    pub fn remove_slot(&mut self, slot: usize) {
        let doomed = self.subtree(slot);
        let removed: Vec<_> = doomed.into_iter().rev().map(|at| self.parts.remove(at)).collect();
        for name in removed.iter().filter_map(|part| part.name.as_ref()) {
            // A slot with no name is always the class's, and only its parent's note can keep it out.
            let had_nameless = removed.iter().any(|part| part.name.is_none() && part.parent.as_ref() == Some(name));
            self.note(name, |edit| {
                edit.is_removed |= !edit.is_added || had_nameless;
                (edit.is_added, edit.changed) = (false, SlotKeys::default());
            });
        }
        self.edits
            .iter_mut()
            .for_each(|edits| edits.retain(|edit| edit.is_added || edit.is_removed || edit.changed.0 != 0));
    }

    /// The same edits, made to the model that the class has now; `None` if it has no edits, or they give this model.
    pub(crate) fn rebased(&self, of_class: Option<&Model>) -> Option<Model> {
        let mut edits = self.edits.clone()?;
        let mut model = of_class.cloned().unwrap_or_default();
        let is_replaced = |name: &str| self.edit(name).is_some_and(|edit| edit.is_removed || edit.is_added);
        edits.iter_mut().for_each(|edit| edit.is_removed |= edit.is_added && model.find(&edit.slot).is_some());
        model.parts.retain(|part| match (&part.name, &part.parent) {
            (Some(name), _) => !is_replaced(name),
            (None, parent) => !parent.as_ref().and_then(|name| self.edit(name)).is_some_and(|edit| edit.is_removed),
        });
        for own in &self.parts {
            let Some(edit) = own.name.as_ref().and_then(|name| self.edit(name)) else { continue };
            match model.find(&edit.slot) {
                Some(at) => edit.changed.copy(own, &mut model.parts[at]),
                None if edit.is_added => model.parts.push(own.clone()),
                None => {}
            }
        }
        model.edits = Some(edits);
        (model != *self && model.check().is_ok()).then_some(model)
    }
}
