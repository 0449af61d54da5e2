//! Points of view, the rigs of `@std/cameras`, and what a client can ask of bodies.

use crate::support::Sandbox;

/// A hero at the origin who faces -Z, with a wall three metres behind, and ground two metres below.
const YARD: &str = "
    world.class('hero', { body = { kind = 'kinematic', shape = 'sphere' }, model = { color = '#ff0000', glow = true } })
    world.class('wall', { body = { size = vector.create(20, 20, 2) } })
    world.class('ground', { body = { shape = 'heightfield', size = vector.create(99, 1, 99), heights = { { -2, -2 }, { -2, -2 } } } })
    world.class('zone', { body = { kind = 'trigger' } })
    game.mode('only', { on_player_joined = function(player)
        player:possess(world.spawn('hero'))
        world.spawn('wall', { name = 'wall', position = vector.create(0, 0, 4) })
        world.spawn('zone', { position = vector.create(0, 0, 2) })
        world.spawn('ground')
    end })
";

const PRELUDE: &str = "
    local cameras, v = require('@std/cameras'), vector.create
    local function near(a, b)
        local gap = type(a) == 'number' and math.abs(a - b) or vector.magnitude(a - b)
        assert(gap < 0.02, ('%s is not %s at tick %d'):format(tostring(a), tostring(b), game.tick))
    end
";

fn yard(simulation: &str, declarations: &str, frame: &str) -> Sandbox {
    let client = format!("{PRELUDE}{declarations}\nevents.on('frame', function(dt) {frame} end)");
    Sandbox::new(&[("m/init.lua", &format!("{YARD}{simulation}")), ("m/client.lua", &client)])
}

/// Plays until the client, whose checks all come before, has printed `done`.
fn passes(sandbox: &Sandbox, ticks: u64) {
    assert_eq!(sandbox.play("m", ticks).lines().last(), Some(&"done"));
}

#[test]
fn a_client_casts_rays_and_spheres_at_bodies() {
    let frame = "
        local hit = physics.raycast(vector.zero, v(0, 0, 5), 10)
        assert(hit.entity == world.find('wall'))
        near(hit.distance, 3); near(hit.normal, v(0, 0, -1))
        near(physics.raycast(vector.zero, v(0, 0, 1), 10, { triggers = true }).distance, 1.5)
        hit = physics.spherecast(vector.zero, 0.5, v(0, 0, 1), 10)
        near(hit.distance, 2.5); near(hit.point, v(0, 0, 3))
        near(physics.spherecast(v(30, 0, -30), 0.5, v(0, -1, 0), 10).distance, 1.5)
        near(physics.raycast(v(30, 0, -30), v(0, -1, 0), math.huge).point, v(30, -2, -30))
        assert(not physics.raycast(vector.zero, v(0, 0, 1), 10, { ignore = hit.entity }))
        for _, distance in ipairs({ 2.9, -1, 0 / 0 }) do assert(not physics.raycast(vector.zero, v(0, 0, 1), distance)) end
        assert(not physics.raycast(vector.zero, vector.zero, 10))
        print('done')";
    passes(&yard("", "", frame), 1);
}

#[test]
fn points_and_rays_agree_under_a_rolled_camera() {
    let frame = "
        assert(camera.position == nil and camera.project(vector.zero) == nil)
        camera.set({ position = v(0, 0, 10), rotation = v(0, 0, math.pi / 2), fov = math.pi / 2 })
        near(camera.project(vector.zero), v(640, 360, 0))
        near(camera.project(v(0, 5, 0)), v(820, 360, 0))
        near(camera.ray(v(820, 360, 0)), vector.normalize(v(0, 5, -10)))
        assert(camera.project(v(0, 0, 11)) == nil)
        print('done')";
    passes(&yard("", "", frame), 1);
}

#[test]
fn a_spring_arm_draws_in_at_a_wall_and_eases_out() {
    let frame = "
        director:update(dt)
        if game.tick < 5 then near(camera.position, v(0, 0.8, 2.75)) end
        if game.tick == 10 then assert(camera.position.z > 3.2 and camera.position.z < 5.5) end
        if game.tick == 90 then near(camera.position, v(0, 0.8, 6)); print('done') end";
    let director = "local director = cameras.director(cameras.spring_arm({ length = 6 }))";
    passes(
        &yard(
            "events.on('start', function() timer.after(5 / 60, function() world.find('wall'):destroy() end) end)",
            director,
            frame,
        ),
        90,
    );
}

#[test]
fn a_director_blends_between_rigs_and_zooms() {
    let declarations = "
        local director = cameras.director(cameras.first_person())
        local above = cameras.top({ rotation = v(-math.pi / 2, 0, 0), length = 20.7 })";
    let frame = "
        if game.tick > 1 then director:show(above, 1) end
        if game.tick > 61 then director.zoom = 2 end
        director:update(dt)
        if game.tick == 1 then near(camera.position, v(0, 0.7, 0)); near(camera.forward, v(0, 0, -1)) end
        if game.tick == 31 then near(camera.position, v(0, 10.7, 0)); near(camera.fov, 0.9) end
        if game.tick == 61 then near(camera.forward, v(0, -1, 0)) end
        if game.tick == 100 then near(math.tan(camera.fov / 2) * 2, math.tan(0.35)); print('done') end";
    passes(&yard("", declarations, frame), 100);
}

#[test]
fn a_spectator_sets_out_from_the_camera_and_a_fixed_rig_watches() {
    let frame = "
        camera.look_at(v(1, 2, 3), v(9, 2, 3))
        local free = cameras.spectator({ speed = 2 })
        local director = cameras.director(free)
        free:fly(v(0, 1, 0), vector.zero, 1)
        free:fly(v(0, 1, 1), v(math.pi / 2, 0, 0), 1)
        director:update(dt)
        near(camera.position, v(3, 4, 5))
        director:show(cameras.fixed({ position = v(5, 0, 0), target = game.player.entity }))
        director:update(dt)
        near(camera.forward, v(-1, 0, 0))
        print('done')";
    passes(&yard("", "", frame), 1);
}
