//! `tidelock mods`.

use tidelock_api::Output;
use tidelock_vfs::{Found, Mod, Plan, Problem, Selection};

use super::args::{ModArgs, ModsCommand};
use super::{folders, install, lock, print_rows};
use crate::host::edit_choices;
use crate::launch::scan;
use crate::voice::Voice;
use crate::{Config, Error};

pub(super) fn run(command: Option<ModsCommand>, config: &Config, voice: &Voice) -> Result<(), Error> {
    match command.unwrap_or(ModsCommand::List(ModArgs::default())) {
        ModsCommand::List(args) => list(&args, config, voice),
        ModsCommand::Enable { ids } => choose(&ids, true, config, voice),
        ModsCommand::Disable { ids } => choose(&ids, false, config, voice),
        ModsCommand::Install { files, force } => install::install(&files, force, config, voice),
        ModsCommand::Remove { ids } => install::remove(&ids, config, voice),
        ModsCommand::Lock { mods, out } => lock::run(&mods, &out, config, voice),
    }
}

/// Enables or disables mods: all of them, or none if one is unknown.
fn choose(names: &[String], is_enabled: bool, config: &Config, voice: &Voice) -> Result<(), Error> {
    let (catalog, mut ids, mut unknown) = (scan(&config.mods_dirs), Vec::new(), Vec::new());
    for name in names.iter().map(|name| name.trim()).filter(|name| !name.is_empty()) {
        match catalog.ids_of(name) {
            Ok(found) => ids.extend(found),
            Err(problem) => unknown.push(problem),
        }
    }
    if !unknown.is_empty() {
        return Err(voice.fail_with(unknown));
    }
    edit_choices(&config.mods_dirs[0], |choices| ids.iter().for_each(|id| choices.set(id, is_enabled)))
        .map_err(|problem| voice.fail(problem))?;

    let catalog = scan(&config.mods_dirs);
    voice.problems(catalog.problems());
    let plan = catalog.select(&Selection::default()).map_err(|problems| voice.fail_with(problems))?;
    ids.iter().filter_map(|id| surprise(id, is_enabled, &plan)).for_each(|problem| voice.problem(problem));
    let verb = if is_enabled { "enabled" } else { "disabled" };
    print_rows(&Vec::from_iter(ids.iter().map(|id| vec![format!("{verb} {id}")])))
        .map_err(|problem| voice.fail(problem))
}

/// Why a choice will not have its effect, if it will not.
fn surprise(id: &str, is_enabled: bool, plan: &Plan) -> Option<Problem> {
    if is_enabled {
        let skipped = plan.skipped.iter().find(|skipped| skipped.id == id)?;
        return Some(Problem::warning(format!("`{id}` is enabled, but cannot load: {}", skipped.reason)).in_mod(id));
    }
    let mut needed = vec![id];
    for it in plan.vfs.mods() {
        if it.manifest.dependencies.keys().any(|need| needed.contains(&need.as_str())) {
            needed.push(&it.id);
        }
    }
    let dependants = Some(&needed[1..]).filter(|dependants| !dependants.is_empty())?;
    let problem = Problem::warning(format!("`{id}` still loads, because it is needed by {}", dependants.join(", ")));
    Some(problem.in_mod(id).help(format!("to leave it out: tidelock mods disable {}", dependants.join(" "))))
}

fn list(args: &ModArgs, config: &Config, voice: &Voice) -> Result<(), Error> {
    folders::tell(config, voice);
    let named = args.choose(config).map_err(|problems| voice.fail_with(problems))?.names;
    let selection = Selection { named, ..Selection::default() };
    let catalog = scan(&config.mods_dirs);
    voice.problems(catalog.problems());
    let plan = catalog.select(&selection).map_err(|problems| voice.fail_with(problems))?;
    voice.problems(&plan.problems);

    let loaded = plan.vfs.mods();
    let mut rows = vec![["#", "id", "version", "from", "why"].map(str::to_owned).to_vec()];
    for (place, it) in loaded.iter().enumerate() {
        let why = why_loaded(place, loaded, selection.named.is_empty());
        rows.push(vec![
            (place + 1).to_string(),
            it.id.clone(),
            it.manifest.version.to_string(),
            it.origin.to_string(),
            why,
        ]);
    }
    for it in catalog.mods().iter().filter(|found| loaded.iter().all(|it| it.id != found.id)) {
        let why = why_not(it, &plan);
        rows.push(vec!["-".to_owned(), it.id.clone(), it.manifest.version.to_string(), it.origin.to_string(), why]);
    }
    print_rows(&rows).map_err(|problem| voice.fail(problem))
}

/// Why a mod loads, and what fixes its place.
fn why_loaded(place: usize, loaded: &[Mod], takes_all: bool) -> String {
    let (this, before, after) = (&loaded[place], &loaded[..place], &loaded[place + 1..]);
    let list = |label: &str, mods: &[Mod], counts: &dyn Fn(&Mod) -> bool| {
        let ids: Vec<&str> = mods.iter().filter(|it| counts(it)).map(|it| it.id.as_str()).collect();
        (!ids.is_empty()).then(|| format!("{label} {}", ids.join(", ")))
    };
    let reasons = [
        this.named.then(|| "named".to_owned()),
        (takes_all && this.manifest.enabled).then(|| "enabled".to_owned()),
        (takes_all && !this.manifest.enabled).then(|| "disabled".to_owned()),
        list("needed by", after, &|it| it.manifest.dependencies.contains_key(&this.id)),
        list("after its dependency", before, &|it| this.manifest.dependencies.contains_key(&it.id)),
        list("after its optional dependency", before, &|it| this.manifest.optional_dependencies.contains_key(&it.id)),
    ];
    reasons.into_iter().flatten().collect::<Vec<_>>().join("; ")
}

fn why_not(found: &Found, plan: &Plan) -> String {
    match (plan.skipped.iter().find(|skipped| skipped.id == found.id), &found.fault) {
        (Some(skipped), _) => format!("skipped: {}", skipped.reason),
        (None, Some(fault)) => format!("broken: {}", fault.message),
        (None, None) if found.manifest.enabled => "not named".to_owned(),
        (None, None) => "disabled: loads only when named".to_owned(),
    }
}
