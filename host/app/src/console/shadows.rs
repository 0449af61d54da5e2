//! The mods' commands and variables whose names the host has too. Each release may take more names, so a mod's own
//! can always be reached as `MOD_ID:name`.

use tidelock_api::OwnedEntry;
use tidelock_vfs::{Plan, Problem};

use super::Variables;
use super::commands::COMMANDS;
use super::values::settings_of;

/// Those of `entries` that their bare name does not reach.
pub(super) fn shadowed(mut entries: Vec<OwnedEntry>, plan: &Plan) -> Vec<OwnedEntry> {
    let variables = Variables::default();
    entries.retain(|OwnedEntry { entry, has_name_of_rule, .. }| {
        *has_name_of_rule
            || COMMANDS.iter().any(|command| command.name() == entry.name)
            || variables.names().any(|name| name == entry.name)
            || settings_of(plan).any(|(id, key, _)| entry.name.split_once('.') == Some((id, key)))
    });
    entries
}

/// One for each of them.
pub(crate) fn shadow_warnings(entries: Vec<OwnedEntry>, plan: &Plan) -> impl Iterator<Item = Problem> + use<> {
    shadowed(entries, plan).into_iter().map(|OwnedEntry { mod_id, entry, .. }| {
        let (kind, name) = (if entry.value.is_some() { "variable" } else { "command" }, entry.name);
        Problem::warning(format!("the console {kind} `{name}` of mod `{mod_id}` is shadowed by the host's"))
            .help(format!("type `{mod_id}:{name}` to reach the mod's, or give it another name"))
            .in_mod(mod_id)
    })
}
