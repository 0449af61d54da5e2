//! The fields that classes replicate.

use crate::support::Sandbox;

/// A game with one entity of a class, whose fields the client prints.
fn showing(class: &str, fields: &str) -> Sandbox {
    let simulation = format!("{class}\nevents.on('start', function() world.spawn('thing') end)");
    let client = format!("events.on('frame', function() local it = world.all()[1]; print({fields}) end)");
    Sandbox::new(&[("m/init.lua", &simulation), ("m/client.lua", &client)])
}

#[test]
fn typed_fields_are_rounded_for_the_client_alone() {
    let sandbox = showing(
        "world.class('thing', {
            properties = { title = 'ann', health = 79.6, heat = 0.29, ammo = 47, aim = vector.create(0.26, -0.01, 1) },
            replicate = {
                'title', health = 'integer', heat = { type = 'number', step = 0.1 },
                ammo = { type = 'integer', step = 5 }, aim = { type = 'vector', step = 0.25 }, absent = 'entity',
            },
            on_update = function(self) assert(self.health == 79.6) end,
        })",
        "it.title, it.health, it.heat == 0.3, it.ammo, it.aim, it.absent",
    );
    assert_eq!(sandbox.play("m", 1).lines(), ["ann\t80\ttrue\t45\t0.25, 0, 1\tnil"]);
}

#[test]
fn a_subclass_keeps_changes_or_drops_what_its_parent_replicates() {
    let sandbox = showing(
        "world.class('base', {
            properties = { a = 1.25, b = 1.25, c = 1.25 }, replicate = { a = 'integer', b = 'integer', c = 'integer' },
        })
        world.class('thing', { extends = 'base', replicate = { 'a', b = 'number', c = false } })",
        "it.a, it.b, it.c",
    );
    assert_eq!(sandbox.play("m", 1).lines(), ["1\t1.25\tnil"]);
}

#[test]
fn a_value_of_another_type_is_reported_and_not_shown() {
    let class = "world.class('thing', { properties = { health = 'full' }, replicate = { health = 'integer' } })";
    let run = showing(class, "it.health").run("run m --headless --ticks 1");
    let run = run.says("the replicated field `health` of `m:thing` is declared as \"integer\", but is of type string");
    assert_eq!(run.lines(), ["nil"]);
}

#[test]
fn bad_declarations_say_what_to_write() {
    for (keys, expected) in [
        ("replicate = { health = 'interger' }", "did you mean `integer`?"),
        ("replicate = { health = true }", "`health` in `replicate` of class `m:thing`: expected a type"),
        ("replicate = { aim = { type = 'vector', stepp = 1 } }", "did you mean `step`?"),
        ("replicate = { aim = { type = 'vector', step = 0 } }", "`step` must be from"),
        ("replicate = { title = { type = 'string', step = 1 } }", "only a number, an integer or a vector"),
        ("relevance = -1", "give metres from 0 up, or \"always\""),
    ] {
        showing(&format!("world.class('thing', {{ {keys} }})"), "it").run("run m --headless --ticks 1").says(expected);
    }
}
