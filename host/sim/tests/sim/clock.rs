//! The tick's order, timers and random numbers.

use std::cell::RefCell;

use glam::{Vec3, vec3};
use tidelock_sim::*;

use crate::support::*;

struct Logger<'a> {
    world: &'a RefCell<World>,
    log: RefCell<Vec<&'static str>>,
}

impl Logger<'_> {
    fn note(&self, phase: &'static str) {
        assert_eq!(self.world.borrow_mut().tick(), 1);
        self.log.borrow_mut().push(phase);
    }
}

impl Scripts for Logger<'_> {
    fn relief(&self) -> Option<&dyn Relief> {
        None
    }
    fn phase(&self, _: Option<&'static str>) {}
    fn input(&self, _: &Input) {
        self.note("input");
    }
    fn run_due(&self) {
        self.note("due");
    }
    fn update_mode(&self) {
        self.note("mode");
    }
    fn emit_tick(&self) {
        self.note("tick");
    }
    fn update_entities(&self) {
        self.note("entities");
    }
    fn physics_event(&self, _: &PhysicsEvent) {
        self.note("event");
        let slot = self.world.borrow().slot(EntityId(2)).unwrap();
        self.world.borrow_mut().destroy(slot);
    }
    fn follow_bones(&self) {
        self.note("bones");
    }
    fn notify(&self) {
        self.note("notify");
    }
    fn switch(&self) {
        self.note("switch");
    }
    fn post_update(&self) {
        self.note("post");
    }
    fn forget(&self) {
        self.note("forget");
        assert!(self.world.borrow().slot(EntityId(2)).is_some());
    }
}

#[test]
fn tick_runs_its_phases_in_order_with_the_world_free() {
    let mut world = floored();
    solid(&mut world, BodyKind::Dynamic, CRATE, vec3(0.0, 0.5, 0.0));
    point(&mut world, Vec3::ZERO);
    let world = RefCell::new(world);
    let logger = Logger { world: &world, log: RefCell::default() };
    tick(&world, &logger, &[Input::Leave { player: PlayerId(1) }]);
    assert_eq!(logger.log.take().join(" "), "input due mode tick entities bones event notify post switch forget");
    assert_eq!(world.borrow().slot(EntityId(2)), None);
}

#[test]
fn timers_fire_by_tick_and_then_by_age() {
    let mut schedule = Schedule::default();
    for (due, id) in [(5, 9), (5, 1), (3, 7), (4, 6), (5, 8), (9, 2)] {
        schedule.add(due, id);
    }
    schedule.remove(4, 6);
    assert_eq!(schedule.pop_due(2), None);
    assert_eq!(std::iter::from_fn(|| schedule.pop_due(5)).collect::<Vec<_>>(), [(3, 7), (5, 1), (5, 8), (5, 9)]);
    assert_eq!([schedule.pop_due(9), schedule.pop_due(9)], [Some((9, 2)), None]);
}

#[test]
fn delays_round_to_the_nearest_tick_and_at_least_one() {
    assert_eq!([1.0, 0.024, 0.026, 0.0, -3.0, f64::NAN].map(delay_ticks), [60, 1, 2, 1, 1, 1]);
    assert_eq!(delay_ticks(f64::INFINITY), (1 << 52) - 1);
}

#[test]
fn random_streams_differ_by_seed_and_name_and_resume() {
    let first = |seed, stream| Random::new(seed, stream).next_f64();
    assert!(first(1, "a") != first(1, "b") && first(1, "a") != first(2, "a"));
    let mut random = Random::new(1, "a");
    random.next_f64();
    assert_eq!(Random::from_state(random.state()).next_f64(), random.next_f64());
}

#[test]
fn random_follows_xoshiro256_star_star() {
    let mut random = Random::from_state([1, 2, 3, 4]);
    let draws = [(); 4].map(|()| random.range(i64::MIN, i64::MAX).abs_diff(i64::MIN));
    assert_eq!(draws, [11520, 0, 1509978240, 1215971899390074240]);
}

#[test]
fn random_range_is_even_and_includes_both_ends() {
    let mut random = Random::from_state([0; 4]);
    let mut counts = [0; 5];
    (0..5000).for_each(|_| counts[(random.range(-2, 2) + 2) as usize] += 1);
    assert!(counts.iter().all(|count| (900..1100).contains(count)), "{counts:?}");
    assert_eq!(random.range(7, 7), 7);
}
