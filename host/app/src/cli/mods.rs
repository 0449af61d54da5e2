//! `tidelock mods`.

use tidelock_api::Output;
use tidelock_vfs::{Found, Mod, Plan, Selection};

use super::args::ModsCommand;
use super::print_rows;
use crate::launch::scan;
use crate::voice::Voice;
use crate::{Config, Error};

pub(super) fn run(command: Option<ModsCommand>, config: &Config, voice: &Voice) -> Result<(), Error> {
    let ModsCommand::List(args) = command.unwrap_or(ModsCommand::List(Default::default()));
    let selection = Selection { named: args.names().map_err(|problem| voice.fail(problem))?, ..Selection::default() };
    let catalog = scan(&config.mods_dirs);
    catalog.problems().iter().cloned().for_each(|problem| voice.problem(problem));
    let plan = catalog.select(&selection).map_err(|problems| voice.fail_with(problems))?;
    plan.problems.iter().cloned().for_each(|problem| voice.problem(problem));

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
