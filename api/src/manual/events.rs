//! The events that the host emits. A test holds each to what a running game gives its handlers.

use super::model::Event;

const MODS_LOADED: Event =
    ("mods_loaded", "", "Every mod's top-level code has run. Its rules still hold, so a handler can only declare.");

pub const SIMULATION: &[Event] = &[
    MODS_LOADED,
    ("start", "", "Once for each mod: in a new game before the mode's `on_start`, or when the mod first joins a save."),
    ("tick", "dt: number", "Each tick, after the mode's `on_update` and before the entities'."),
    ("entity_spawned", "entity: Entity", "After its `on_spawn`, and before its first state."),
    ("entity_destroyed", "entity: Entity", "After its `on_destroy`, when it is no longer alive."),
    ("state_left", "entity: Entity, state: string", "After that state's `on_exit`."),
    ("state_entered", "entity: Entity, state: string", "After that state's `on_enter`, and before its `run`."),
    (
        "player_joined",
        "player: Player",
        "After the mode's `on_player_joined`. It comes again when they return, and `player.entity` is then still theirs.",
    ),
    ("player_left", "player: Player", "After the mode's `on_player_left`."),
    (
        "player_forgotten",
        "player: Player",
        "More players are absent than `remembered_players`. What this one still possesses afterwards is destroyed.",
    ),
    ("spectator_joined", "spectator: Player", "Someone has come to watch."),
    ("spectator_left", "spectator: Player", "They have gone."),
    ("chat", "line: ChatLine", "Someone has said something. Handlers can change the line, address it or drop it."),
    (
        "sector_loaded",
        "x: number, z: number",
        "A sector and all that it depends on are in, with their things. It comes for one that has failed too.",
    ),
    ("sector_unloaded", "x: number, z: number", "A loaded sector's terrain and preloads have gone. Its things stay."),
    (
        "save_state",
        "data: table",
        "Before each save and reload. Put plain data in the mod's own table; change nothing else.",
    ),
    ("load_state", "data: table", "After each load and reload, with what `save_state` wrote."),
    (
        "mods_changed",
        "changes: table[]",
        "After a load or reload in which mods came, went or changed version. Each change has `id`, `change` \
         (`added`, `removed` or `updated`), `old_version` and `new_version`.",
    ),
];

pub const CLIENT: &[Event] =
    &[MODS_LOADED, ("frame", "dt: number", "Each frame, after the messages, with the game time since the last.")];
