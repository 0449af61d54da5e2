//! The job graph.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Barrier, Mutex};

use glam::{Vec3, vec3};
use tidelock_sim::*;

use crate::support::*;

fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

/// The order in which a diamond of tasks, and one more, end.
fn order(threads: usize) -> Vec<&'static str> {
    let log = Mutex::new(Vec::new());
    let note = |name| {
        let log = &log;
        move || log.lock().unwrap().push(name)
    };
    let [top, left, right, bottom, idle] = ["top", "left", "right", "bottom", "idle"].map(note);
    on_threads(threads, || {
        Graph::default()
            .with(Task { priority: -1, ..Task::new("idle", &idle) })
            .with(Task::new("top", &top))
            .with(Task { after: &["top"], ..Task::new("left", &left) })
            .with(Task { after: &["top"], priority: 1, ..Task::new("right", &right) })
            .with(Task { after: &["left", "right"], priority: 9, ..Task::new("bottom", &bottom) })
            .run();
    });
    log.into_inner().unwrap()
}

#[test]
fn tasks_wait_for_their_dependencies_and_then_go_by_priority() {
    assert_eq!(order(1), ["top", "right", "left", "bottom", "idle"]);
    for _ in 0..50 {
        let mut order = order(4);
        order.remove(order.iter().position(|name| *name == "idle").unwrap());
        assert!(matches!(order[..], ["top", _, _, "bottom"]), "{order:?}");
    }
}

#[test]
fn a_panic_on_a_worker_reaches_the_caller_with_the_tasks_name_and_stops_its_dependants() {
    let (meeting, has_run) = (Barrier::new(2), Mutex::new(false));
    let (meet, follow) = (|| _ = meeting.wait(), || *has_run.lock().unwrap() = true);
    let fail = || {
        meeting.wait();
        std::panic::resume_unwind(Box::new("no path"));
    };
    let graph = Graph::default()
        .with(Task::new("here", &meet))
        .with(Task::new("paths", &fail))
        .with(Task { after: &["paths"], ..Task::new("steer", &follow) });
    let panic = on_threads(2, || catch_unwind(AssertUnwindSafe(|| graph.run()))).unwrap_err();
    assert_eq!(panic.downcast_ref::<String>().unwrap(), "in the task `paths`: no path");
    assert!(!*has_run.lock().unwrap());
}

#[test]
fn a_steady_tick_allocates_nothing() {
    on_threads(1, || {
        let mut world = World::new();
        world.set_borders(Borders { inner: 50.0, outer: 60.0 });
        let slots: Vec<_> = (0..3000).map(|place| point(&mut world, vec3(place as f32 / 30.0, 0.0, 0.0))).collect();
        world.add_observer(slots[0]).unwrap();
        world.attach(slots[2], Some(slots[1])).unwrap();
        let mut switched = Vec::new();
        let mut swing = || {
            for tick in 0..120 {
                world.advance();
                let velocity = Vec3::X * if tick < 60 { 3.0 } else { -3.0 };
                slots[1..1000].iter().for_each(|&slot| world.set_velocity(slot, velocity).unwrap());
                world.step();
                world.switch(200, &mut switched);
                world.sweep();
            }
        };
        swing();
        assert_eq!(allocation_counter::measure(swing).count_total, 0);
    });
}

#[test]
fn a_batch_of_rays_gives_what_each_would_alone() {
    let world = Meddler(Random::new(1, "rays")).busy_world(60);
    let ray = |place: u32| (vec3((place % 30) as f32 - 15.0, 50.0, (place / 30) as f32 - 15.0), Vec3::NEG_Y, 100.0);
    let rays: Vec<_> = (0..900).map(ray).collect();
    let alone: Vec<_> = rays.iter().map(|(origin, ..)| below(&world, origin.x, origin.z)).collect();
    assert!(alone.contains(&None) && alone.iter().flatten().any(|hit| hit.entity.0 > 1));
    assert_eq!(on_threads(4, || world.raycast_many(&rays, &Filter::default())), alone);
}
