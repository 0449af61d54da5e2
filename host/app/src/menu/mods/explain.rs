//! What the mod manager says of a mod, and of conflicts.

use egui::{Color32, Ui};
use tidelock_ui::theme::{ACCENT, ERROR, FAINT, GOOD, INK, WARNING};
use tidelock_vfs::{Mod, Origin, Plan, Severity};

use super::{Entry, Manager};
use crate::Host;
use crate::interface::Words;
use crate::menu::look::{caption, paragraph};
use crate::menu::plainly;

/// The most lines of one kind about a mod.
const MOST_SHOWN: usize = 6;

/// Something that mods disagree about.
pub(super) struct Conflict {
    /// The key of the name of its kind.
    pub kind: &'static str,
    pub subject: String,
    pub outcome: String,
}

fn reason_skipped<'a>(plan: &'a Plan, id: &str) -> Option<&'a str> {
    plan.skipped.iter().find(|skipped| skipped.id == id).map(|skipped| skipped.reason.as_str())
}

fn facts(ui: &mut Ui, title: &str, lines: impl Iterator<Item = String>, color: Color32) {
    for (place, text) in lines.take(MOST_SHOWN + 1).enumerate() {
        if place == 0 {
            caption(ui, title);
        }
        paragraph(ui, if place < MOST_SHOWN { text.as_str() } else { "…" }, 15.0, color);
    }
}

impl Manager {
    /// The mods that the draft would load, in order.
    pub(super) fn loading(&self) -> &[Mod] {
        self.plan.as_ref().map(|plan| plan.vfs.mods()).unwrap_or_default()
    }

    /// Why the game skipped a mod, for as long as the draft is what the game tried.
    pub(super) fn failure<'a>(&self, id: &str, host: &'a Host) -> Option<&'a str> {
        reason_skipped(&host.game.plan, id).filter(|_| !self.is_changed())
    }

    /// The key of a word for what becomes of a mod, its colour, and the reason if it cannot load.
    pub(super) fn status<'a>(&'a self, entry: &'a Entry, host: &'a Host) -> (&'static str, Color32, &'a str) {
        let id = entry.manifest.id.as_str();
        let [loads, runs] = [self.loading(), host.game.plan.vfs.mods()].map(|mods| mods.iter().any(|it| it.id == id));
        let skipped = self.plan.as_ref().ok().and_then(|plan| reason_skipped(plan, id));
        let failed = self.failure(id, host).filter(|_| loads);
        match (&entry.fault, skipped.or(failed)) {
            (Some(fault), _) => ("mods-broken", ERROR, &fault.message),
            (None, Some(reason)) => ("mods-skipped", WARNING, reason),
            _ if self.plan.is_err() && entry.is_on => ("mods-blocked", WARNING, ""),
            _ if loads && runs && host.game.usage().any(|it| it.id == id && it.suspended) => {
                ("mods-suspended", ERROR, "")
            }
            _ if loads && runs => (if entry.is_on { "mods-running" } else { "mods-needed" }, GOOD, ""),
            _ if loads => ("mods-will-load", ACCENT, ""),
            _ if runs => ("mods-will-stop", ACCENT, ""),
            _ => ("mods-off", FAINT, ""),
        }
    }

    /// All conflicts, or those that one mod has a part in.
    pub(super) fn conflicts<'a>(
        &'a self,
        only: Option<&'a str>,
        words: &'a Words,
    ) -> impl Iterator<Item = Conflict> + 'a {
        let concerns = move |id: &String| only.is_none_or(|only| only == id);
        let pairs = self
            .entries
            .iter()
            .flat_map(|entry| entry.manifest.conflicts.iter().map(|other| (&entry.manifest.id, other)));
        let declared =
            pairs.filter(move |(id, other)| (concerns(id) || concerns(other)) && self.place_of(other).is_some());
        let declared = declared.map(|(id, other)| Conflict {
            kind: "mods-declared",
            subject: words.with("mods-excludes", &[("name", id.clone().into()), ("other", other.clone().into())]),
            outcome: match self.loading().iter().find(|it| it.id == *id || it.id == *other) {
                Some(winner) => words.with("mods-only-loads", &[("name", winner.id.clone().into())]),
                None => words.get("mods-neither-loads"),
            },
        });
        let contested =
            ["mods-file", "mods-data-key"].into_iter().zip(&self.contested).flat_map(move |(kind, list)| {
                list.iter().filter(move |(_, mods)| mods.iter().any(concerns)).filter_map(move |(subject, mods)| {
                    let (winner, losers) = mods.split_last()?;
                    let outcome = words
                        .with("mods-wins", &[("name", winner.clone().into()), ("others", losers.join(", ").into())]);
                    Some(Conflict { kind, subject: subject.clone(), outcome })
                })
            });
        declared.chain(contested)
    }

    pub(super) fn describe(&self, ui: &mut Ui, entry: &Entry, host: &Host, words: &Words) {
        let (manifest, id) = (&entry.manifest, entry.manifest.id.as_str());
        paragraph(ui, &words.get(&manifest.name), 24.0, INK);
        let origin = if entry.origin == Origin::Bundled { words.get("mods-bundled") } else { entry.origin.to_string() };
        paragraph(ui, &format!("{id} {}  ·  {origin}", manifest.version), 14.0, FAINT);
        ui.add_space(8.0);
        paragraph(ui, &words.get(&manifest.description), 17.0, INK);
        ui.add_space(8.0);
        let (key, color, reason) = self.status(entry, host);
        paragraph(ui, &words.with(&format!("{key}-about"), &[("reason", reason.to_owned().into())]), 16.0, color);

        let needs = manifest.dependencies.iter().map(|(need, version)| match self.place_of(need) {
            Some(_) if version.comparators.is_empty() => need.clone(),
            Some(_) => format!("{need} {version}"),
            None => words.with("mods-not-installed", &[("name", format!("{need} {version}").into())]),
        });
        let wishes = manifest
            .optional_dependencies
            .keys()
            .map(|wish| words.with("mods-optional", &[("name", wish.clone().into())]));
        facts(ui, &words.get("mods-needs"), needs.chain(wishes), INK);
        let dependants = self.entries.iter().filter(|other| other.manifest.dependencies.contains_key(id));
        let dependants: Vec<String> = dependants.map(|other| other.manifest.name.clone()).collect();
        facts(
            ui,
            &words.get("mods-needed-by"),
            (!dependants.is_empty()).then(|| dependants.join(", ")).into_iter(),
            INK,
        );
        let conflicts = self.conflicts(Some(id), words).map(|it| format!("{}: {}", it.subject, it.outcome));
        facts(ui, &words.get("mods-conflicts"), conflicts, WARNING);

        let planned = self.plan.as_ref().map_or_else(|problems| problems, |plan| &plan.problems);
        let problems = entry.fault.iter().chain(planned).chain(self.catalog.problems());
        let problems =
            problems.filter(|it| it.mod_id.as_deref() == Some(id) && it.severity != Severity::Note).map(plainly);
        facts(ui, &words.get("mods-problems"), problems, WARNING);
        let errors = host.voice.errors().into_iter().rev().filter(|error| error.mod_id.as_deref() == Some(id));
        let errors = errors.map(|error| match (error.file, error.line) {
            (Some(file), Some(line)) => format!("{file}:{line}: {}", error.message),
            _ => error.message,
        });
        facts(ui, &words.get("mods-errors"), errors, ERROR);
    }

    /// What concerns no single mod.
    pub(super) fn describe_all(&self, ui: &mut Ui, host: &Host, words: &Words) {
        paragraph(
            ui,
            &words.get(if host.is_at_title { "mods-apply-title-about" } else { "mods-apply-about" }),
            17.0,
            FAINT,
        );
        let folders = host
            .config
            .mods_dirs
            .iter()
            .map(|dir| std::path::absolute(dir).unwrap_or(dir.clone()).display().to_string());
        facts(ui, &words.get("mods-folders"), folders, INK);
        let saves = std::path::absolute(&host.config.saves_dir).unwrap_or(host.config.saves_dir.clone());
        facts(ui, &words.get("mods-saves-folder"), std::iter::once(saves.display().to_string()), INK);
        let problems = self.plan.as_ref().err().into_iter().flatten().chain(self.catalog.problems());
        facts(ui, &words.get("mods-problems"), problems.map(plainly), WARNING);
    }
}
