//! The keys that the host reads in a class and in a state.

use crate::declare::Record;

/// The keys of a class.
pub static CLASS: Record = Record {
    name: "Class",
    doc: "A class, a component or a patch. Its other keys are methods and constants of its entities.",
    keys: &[
        ("extends", "string?", "The parent class."),
        ("components", "string[]?", "Components to include. Their `on_` callbacks run before the class's own."),
        (
            "wrap",
            "table<string, function>?",
            "Functions that go around whichever callback would run, and get it first.",
        ),
        ("priority", "number?", "Classes with a higher one update first; 0 by default. Ties go by load order."),
        ("properties", "table?", "Default fields, copied for each entity."),
        (
            "replicate",
            "table<integer|string, string|Replicated|false>?",
            "The fields that clients can read: a list of names, and `name = type` for those that have one.",
        ),
        (
            "relevance",
            "number|\"always\"?",
            "Metres from a player within which a server sends its entities; the server's `net_distance` by default.",
        ),
        ("body", "Body|false?", "What it is to physics."),
        ("model", "Model|false?", "What it looks like."),
        ("states", "table<string, State>?", "Its states, by name."),
        ("initial_state", "string?", "The state that it starts in."),
        ("update_interval", "number?", "Seconds between calls of `on_update`; one tick by default."),
        ("update_phase", "string?", "With \"ai\", the console variable `no_ai` leaves out its updates."),
        ("can_switch_online", "boolean?", "With `false`, its entities are offline once there is an observer."),
        ("can_switch_offline", "boolean?", "With `false`, its entities are online wherever they are."),
        ("persist", "boolean?", "With `false`, loading a save leaves its entities out. A hot reload keeps them."),
        ("on_spawn", "fun(self: Entity)?", "Runs once, before the first state is entered."),
        ("on_update", "fun(self: Entity, dt: number)?", "Runs before physics."),
        ("on_post_update", "fun(self: Entity, dt: number)?", "Runs each tick, after physics."),
        ("on_destroy", "fun(self: Entity)?", "Runs as it is destroyed, while its methods still work."),
        ("on_online", "fun(self: Entity)?", "Runs when it has gone online. Spawning is no switch."),
        ("on_offline", "fun(self: Entity)?", "Runs when it has gone offline."),
        (
            "on_offline_update",
            "fun(self: Entity, elapsed: number)?",
            "Runs in its turn while it is offline, with the seconds since its last turn, or since it went offline.",
        ),
        ("on_collision", "fun(self: Entity, other: Entity, contact: Contact)?", "Runs when it starts to touch a body."),
        (
            "on_clip_end",
            "fun(self: Entity, clip: string, layer: string)?",
            "Runs when a clip that does not loop reaches its end. A notify calls `on_NAME` in the same way.",
        ),
        (
            "on_part_break",
            "fun(self: Entity, name: string, piece: Entity)?",
            "Runs when a part of its body has broken off.",
        ),
        (
            "on_joint_break",
            "fun(self: Entity, other: Entity?, joint: Joint)?",
            "Runs at each end of a joint that its `break_force` has broken.",
        ),
        ("on_trigger_enter", "fun(self: Entity, other: Entity)?", "Runs for a trigger and for what enters it."),
        ("on_trigger_leave", "fun(self: Entity, other: Entity)?", "Runs for a trigger and for what leaves it."),
    ],
};

/// The keys of a state.
pub static STATE: Record = Record {
    name: "State",
    doc: "A state. Any callback or method in it replaces the class's while it is current.",
    keys: &[
        ("on_enter", "fun(self: Entity)?", "Runs as it is entered."),
        ("on_exit", "fun(self: Entity)?", "Runs as it is left."),
        ("run", "fun(self: Entity)?", "A task that ends with the state."),
        ("on_update", "fun(self: Entity, dt: number)?", "Runs before physics."),
        ("update_interval", "number?", "Seconds between calls of `on_update`."),
    ],
};
