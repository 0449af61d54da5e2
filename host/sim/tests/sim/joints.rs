//! Scripts' joints, through what only the host does to a world.

use glam::Vec3;
use tidelock_sim::BodyKind::*;
use tidelock_sim::*;

use crate::support::*;

/// Entity 2 hangs 3 m under entity 1, which is of another class.
fn hanging() -> (World, JointId) {
    let mut world = World::new();
    let beam = solid(&mut world, Static, CRATE, Vec3::Y * 3.0);
    let class = world.intern_class("other:beam");
    world.set_class(beam, class);
    let lamp = solid(&mut world, Dynamic, BALL, Vec3::ZERO);
    let rope = world.add_joint(JointKind::Rope, (lamp, Some(beam)), Anchors::default(), Tuning::default()).unwrap();
    run(&mut world, 5);
    (world, rope)
}

fn lamp_after_a_while(world: &mut World) -> Vec3 {
    run(world, 40);
    world.position(world.slot(EntityId(2)).unwrap())
}

#[test]
fn joint_holds_with_an_end_dormant_and_without_the_cache() {
    let (mut world, rope) = hanging();
    for is_dormant in [true, false] {
        world.set_dormant(world.slot(EntityId(1)).unwrap(), is_dormant);
        assert_near(lamp_after_a_while(&mut world), Vec3::ZERO, 0.02);
        world = World::restore(WorldRecord::decode(&world.capture().encode().0, &[]).unwrap()).unwrap();
        assert_near(lamp_after_a_while(&mut world), Vec3::ZERO, 0.02);
    }
    assert!(world.remove_joint(rope).is_some() && lamp_after_a_while(&mut world).y < -1.0);
}

#[test]
fn purging_an_end_removes_its_joints() {
    let (mut world, rope) = hanging();
    world.set_dormant(world.slot(EntityId(1)).unwrap(), true);
    let mut record = world.capture();
    assert_eq!(record.purge(|class| class == "other:beam"), 1);
    let mut world = World::restore(record).unwrap();
    assert!(world.joint(rope).is_none() && lamp_after_a_while(&mut world).y < -1.0);
}
