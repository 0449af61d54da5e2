//! The mod manager: a draft of which mods load, in what order and with what settings, and what would come of it.

mod explain;
mod list;
mod settings;

use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use tidelock_vfs::{Catalog, Manifest, Origin, Plan, Problem, Selection, Setting};

use crate::Host;
use crate::game::Settings;
use crate::host::{ModChoice, edit_choices};
use crate::launch::scan;

/// The least time between two looks into the mods folders.
const SCAN_INTERVAL: Duration = Duration::from_millis(700);
/// Looking takes at most one part in this many of a core's time.
const SCAN_SHARE: u32 = 10;

#[derive(Clone, PartialEq)]
struct Entry {
    manifest: Manifest,
    origin: Origin,
    fault: Option<Problem>,
    /// How the command line asked for it, if it did.
    named_as: Option<String>,
    is_on: bool,
    was_on: bool,
}

pub(super) struct Manager {
    catalog: Catalog,
    entries: Vec<Entry>,
    /// Whether the game has every enabled mod, rather than a list of its own.
    follows_choices: bool,
    is_reordered: bool,
    /// The settings that have been changed, as typed.
    settings: Settings,
    /// What the draft would load.
    plan: Result<Plan, Vec<Problem>>,
    /// The files and the data keys that several of those mods set, each with them. The last wins.
    contested: [Vec<(String, Vec<String>)>; 2],
    scanning: Option<JoinHandle<(Catalog, Duration)>>,
    next_scan: Instant,
}

impl Manager {
    pub fn new(host: &Host) -> Self {
        let mut manager = Self {
            catalog: scan(&host.config.mods_dirs),
            entries: Vec::new(),
            follows_choices: host.game.selection.takes_all_enabled() || host.is_at_title && host.config.mods.is_empty(),
            is_reordered: false,
            settings: Settings::new(),
            plan: Err(Vec::new()),
            contested: Default::default(),
            scanning: None,
            next_scan: Instant::now() + SCAN_INTERVAL,
        };
        manager.entries = manager.installed(host);
        manager.replan();
        manager
    }

    /// Every mod, as the game and the disk have it.
    fn installed(&self, host: &Host) -> Vec<Entry> {
        let (plan, found) = (&host.game.plan, self.catalog.mods());
        let mut entries = Vec::new();
        for loaded in plan.vfs.mods().iter().filter(|_| !self.follows_choices) {
            let is_installed = found.iter().any(|it| it.id == loaded.id && it.origin == loaded.origin);
            let path = loaded.origin.path().filter(|_| !is_installed).map(|path| path.display().to_string());
            let named_as = loaded.named.then(|| path.unwrap_or_else(|| loaded.id.clone()));
            let (manifest, origin) = (loaded.manifest.clone(), loaded.origin.clone());
            entries.push(Entry { manifest, origin, fault: None, named_as, is_on: true, was_on: true });
        }
        for it in found {
            let is_on = if self.follows_choices {
                it.manifest.enabled
            } else {
                plan.skipped.iter().any(|skipped| skipped.id == it.id)
            };
            if entries.iter().all(|entry| entry.manifest.id != it.id) {
                let (manifest, origin, fault) = (it.manifest.clone(), it.origin.clone(), it.fault.clone());
                entries.push(Entry { manifest, origin, fault, named_as: None, is_on, was_on: is_on });
            }
        }
        entries
    }

    /// Notices mods that come and go. The disk is read on another thread.
    pub fn watch(&mut self, host: &Host) {
        if let Some(thread) = self.scanning.take_if(|thread| thread.is_finished()) {
            let Ok((catalog, time)) = thread.join() else { return };
            (self.catalog, self.next_scan) = (catalog, Instant::now() + SCAN_INTERVAL.max(time * SCAN_SHARE));
            self.take_in(host);
        } else if self.scanning.is_none() && Instant::now() >= self.next_scan {
            let (dirs, began) = (host.config.mods_dirs.clone(), Instant::now());
            self.scanning = std::thread::Builder::new().spawn(move || (scan(&dirs), began.elapsed())).ok();
        }
    }

    fn take_in(&mut self, host: &Host) {
        let mut entries = self.installed(host);
        for entry in &mut entries {
            match self.place_of(&entry.manifest.id).map(|place| &self.entries[place]) {
                Some(old) if old.is_on != old.was_on => entry.is_on = old.is_on,
                Some(_) => {}
                None => host.voice.reply(&format!("found the mod `{}`", entry.manifest.id)),
            }
        }
        entries.sort_by_cached_key(|entry| self.place_of(&entry.manifest.id).unwrap_or(usize::MAX));
        if entries != self.entries {
            self.entries = entries;
            self.replan();
        }
    }

    fn place_of(&self, id: &str) -> Option<usize> {
        self.entries.iter().position(|entry| entry.manifest.id == id)
    }

    fn selection(&self) -> Selection {
        let chosen = || self.entries.iter().filter(|entry| entry.is_on);
        Selection {
            named: chosen().filter_map(|entry| entry.named_as.clone()).collect(),
            wanted: chosen().map(|entry| entry.manifest.id.clone()).collect(),
            is_exact: true,
            ..Selection::default()
        }
    }

    fn replan(&mut self) {
        self.plan = self.catalog.select(&self.selection());
        self.contested =
            self.plan.as_ref().map(|plan| [plan.vfs.contested(), plan.vfs.data().contested()]).unwrap_or_default();
    }

    fn toggle(&mut self, place: usize) {
        self.entries[place].is_on ^= true;
        self.replan();
    }

    /// Moves a mod a step, if there is room, and returns its place.
    fn shift(&mut self, place: usize, step: i32) -> usize {
        let new = place.saturating_add_signed(step as isize).min(self.entries.len() - 1);
        self.entries.swap(place, new);
        self.is_reordered |= new != place;
        self.replan();
        new
    }

    /// The value that the game has for a setting, as it would be typed.
    fn present_value(host: &Host, id: &str, name: &str, setting: &Setting) -> String {
        let running = host.game.setup.settings.get(id).and_then(|values| Some(values.get(name)?.to_string()));
        let chosen = || host.chosen.get(id)?.get(name).filter(|text| setting.parse(text).is_ok()).cloned();
        running.or_else(chosen).unwrap_or_else(|| setting.default.to_string())
    }

    /// Whether the player has changed anything that is not applied.
    pub fn is_changed(&self) -> bool {
        self.is_reordered
            || self.entries.iter().any(|entry| entry.is_on != entry.was_on)
            || self.settings.values().any(|values| !values.is_empty())
    }

    /// Gives the game the draft, and stores it if that works.
    pub fn apply(&mut self, host: &mut Host) -> Result<(), Vec<Problem>> {
        for Entry { manifest, .. } in &self.entries {
            for (name, text) in self.settings.get(&manifest.id).into_iter().flatten() {
                if let Some(Err(why)) = manifest.settings.get(name).map(|setting| setting.parse(text)) {
                    return Err(vec![Problem::error(format!("cannot set `{}.{name}`: {why}", manifest.id))]);
                }
            }
        }
        let ids = self.plan.clone()?.vfs.mods().iter().map(|loaded| loaded.id.clone()).collect();
        let choice = ModChoice { selection: self.selection(), ids, settings: self.settings.clone() };
        host.choose_mods(choice).map_err(|error| error.problems)?;
        let stored = self.store(host);
        if self.follows_choices && stored.is_ok() {
            host.game.selection = Selection::default();
        }
        *self = Self::new(host);
        stored.map_err(|problem| host.voice.fail(problem).problems)
    }

    fn store(&self, host: &Host) -> Result<(), Problem> {
        let toggled: Vec<&Entry> = self.entries.iter().filter(|entry| entry.is_on != entry.was_on).collect();
        let Some(folder) = host.config.mods_dirs.first().filter(|_| self.is_reordered || !toggled.is_empty()) else {
            return Ok(());
        };
        edit_choices(folder, |choices| {
            toggled.iter().for_each(|entry| choices.set(&entry.manifest.id, entry.is_on));
            if self.is_reordered {
                choices.set_order(&Vec::from_iter(self.entries.iter().map(|entry| entry.manifest.id.clone())));
            }
        })
    }
}
