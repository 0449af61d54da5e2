//! Ragdolls.

use super::{files, passes, script};
use crate::support::Sandbox;
use crate::trial::Trial;

/// Stands `e` on gentle terrain.
const STAGE: &str = "
    local rows = {}
    for row = 1, 9 do rows[row] = { 0, 0, 0, 0.1, 0, 0.1, 0, 0, 0 } end
    world.spawn('thing'):set_body({ shape = 'heightfield', size = v(40, 1, 40), heights = rows })
    e:set_body({ kind = 'character', shape = 'capsule', radius = 0.3, height = 2.2 })
    e:teleport(v(0, 1.15, 0))
    local function hit() local found = physics.raycast(e.position + v(0, 3, 0), v(0, -1, 0), 9) return found.entity == e end
";

#[test]
fn a_ragdoll_falls_with_its_push_and_rests_in_one_piece() {
    let body = "e:play('walk') task.wait(0.05)
        e:ragdoll({ impulse = v(0, 0, 150), point = v(0, 1.4, 0) }) assert(e:ragdoll_state() == 'falling' and not e:playing())
        repeat task.wait(0.25) until e:ragdoll_state() == 'resting'
        assert(e.position.z > 0.8 and e.position.y > 0.1 and e.position.y < 0.4, tostring(e.position))
        near(e:bone('torso'), e.position) near(vector.magnitude(e:bone('leg') - e:bone('torso')), 0.3)
        assert(e:bone('head').y < 0.5 and hit())
        e:apply_impulse(v(0, 350, 0)) task.wait(0.3) assert(e.position.y > 1)";
    passes(&format!("{STAGE}{body}"), 400);
}

#[test]
fn a_frozen_ragdoll_keeps_its_pose_and_an_ended_one_stands_up() {
    let body = "e:ragdoll({ impulse = v(0, 0, 150), point = v(0, 1.4, 0) }) task.wait(1.5)
        e:freeze_ragdoll() local head = e:bone('head') - e.position
        e:teleport(e.position + v(0, 0.5, 0)) task.wait(0.2)
        near(e:bone('head') - e.position, head) assert(e:ragdoll_state() == 'frozen' and not hit())
        head = e:bone('head') e:end_ragdoll(0.2) near(e:bone('head'), head) task.wait(0.4)
        assert(e:ragdoll_state() == nil and e.grounded and hit()) near(e:bone('head') - e.position, v(0, 0.45, 0))";
    passes(&format!("{STAGE}{body}"), 130);
}

#[test]
fn limbs_leave_physics_with_their_entity_or_its_model() {
    let body = "e:set_body(nil) e:ragdoll() assert(hit())
        local eye = world.spawn('thing', { position = v(5000, 0, 0) }) world.add_observer(eye)
        task.wait(0.05) local height = e.position.y task.wait(0.2)
        assert(not e.online and e.position.y == height and #physics.overlap({ shape = 'box' }, e.position) == 0)
        eye:teleport(v(0, 0, 0)) task.wait(0.05) assert(hit())
        e:set_model({ clips = model.clips, parts = model.parts, color = '#f00' }) assert(e:ragdoll_state())
        e:set_model({ shape = 'sphere' }) assert(not e:ragdoll_state() and not hit())
        e:ragdoll() assert(hit()) e:destroy() assert(not hit())";
    passes(&format!("{STAGE}{body}"), 20);
}

#[test]
fn a_falling_ragdoll_goes_on_exactly_after_a_load() {
    let body = "e:play('walk') world.spawn('thing', { body = { kind = 'dynamic', size = v(0.1, 0.1, 0.5) } }):attach(e, 'hand')
        task.wait(0.05) e:ragdoll({ impulse = v(90, 0, 60), point = v(0, 1.6, 0) })
        world.spawn('puppet', { position = v(0.5, 2.5, 0.5) }):ragdoll()
        task.wait(1.5) e:freeze_ragdoll() task.wait(0.2) e:ragdoll() task.wait(0.2) e:end_ragdoll()";
    let source = script(&format!("{STAGE}{body}"));
    let (mut plain, mut loaded) = (Trial::new(&files(&source)), Trial::new(&files(&source)));
    for ticks in [3, 1, 20, 30, 45, 10, 15, 200, 5] {
        plain.after(ticks);
        loaded.after(ticks);
        assert_eq!(plain.host.state_hash(), loaded.again().host.state_hash());
    }
}

#[test]
fn a_heap_of_ragdolls_suspends_its_mod() {
    let sandbox = Sandbox::new(&files(&script("for _ = 1, 400 do world.spawn('puppet'):ragdoll() end")));
    sandbox.run("m --headless --ticks 2").exits(0).says("would take too long to move");
}
