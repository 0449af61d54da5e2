//! `nav`: where an agent can walk.

mod requests;

use std::cell::{Cell, RefCell};

use glam::Vec3;
use tidelock_sim::{Agent, Errand, Navigator, Survey, between, is_usable};
use tidelock_vfs::Problem;

use super::Sim;
use super::task::Wait;
use crate::declare::{FromLua, Options, Record, Result, Returns, Seconds, Typed, alias, namespace};
use crate::realm::pending::Handle;
use crate::vm::{Call, Function, Table, Value};

/// How far an end of a path may be from walkable ground, unless it says.
const SNAP: f32 = 2.0;
/// The furthest that a query looks around one point.
const MOST_RANGE: f32 = 64.0;
const LONGEST_STRAIGHT: f32 = 200.0;

/// All of navigation. Only the results of its requests are saved, in their records.
#[derive(Default)]
pub struct Navigation {
    agent: Cell<Agent>,
    navigator: RefCell<Navigator>,
    requests: requests::Requests,
    has_warned: Cell<bool>,
}

/// The keys of an agent.
pub static AGENT: Record = Record {
    name: "NavAgent",
    doc: "Who walks. A key that is left out is as `nav.configure` set it.",
    keys: &[
        ("radius", "number?", "How far it keeps from walls and drops, from 0.1 to 10; 0.4 at first."),
        ("height", "number?", "The headroom that it needs; 1.8 at first."),
        ("step", "number?", "The highest step; 0.4 at first."),
        ("slope", "number?", "The steepest ground, up to 1.4 radians; 45 degrees at first."),
        ("wade", "number?", "The deepest water, under `weather.sea_level`; 1 at first."),
    ],
};

/// The options of a path.
pub static OPTIONS: Record = Record {
    name: "PathOptions",
    doc: "How a path is sought.",
    keys: &[
        ("agent", "NavAgent?", "Who walks."),
        ("snap", "number?", "How far either end may be from walkable ground, in X and Z; by default 2."),
        ("max_length", "number?", "Longer ways are not tried; by default 150 more than twice the distance."),
        ("delay", "number?", "Seconds until the result; by default 0.1, and as much again for each 50 m."),
    ],
};

alias!(NavAgent(Table) = "NavAgent");
alias!(PathOptions(Table) = "PathOptions");

/// A position within the world's bounds.
pub struct Point(pub Vec3);

impl Typed for Point {
    fn lua_type() -> String {
        Vec3::lua_type()
    }
}

impl<C> FromLua<C> for Point {
    fn from_lua(context: &C, value: Value) -> Result<Self> {
        let point = Vec3::from_lua(context, value)?;
        is_usable(point)
            .then_some(Self(point))
            .ok_or_else(|| format!("expected a point within 1e7 of zero, got {point}"))
    }
}

/// What `nav.path` gives, once its task goes on.
pub struct PathWait(Wait);

impl Typed for PathWait {
    fn lua_type() -> String {
        <(Option<Vec<Vec3>>, bool)>::lua_type()
    }
}

impl Returns for PathWait {
    fn give(self, call: &mut Call) -> Result {
        self.0.give(call)
    }
}

/// A number from 0 to `most`.
pub fn up_to(name: &str, value: f32, most: f32) -> Result<f32> {
    between(name, value, 0.0, most.into()).map(|()| value)
}

impl Sim {
    fn read_agent(&self, keys: Option<NavAgent>) -> Result<Agent> {
        let usual = self.nav.agent.get();
        let Some(keys) = keys else { return Ok(usual) };
        let keys = Options::new(&AGENT, keys.0.into())?;
        let height = keys.get_or("height", usual.height)?;
        let agent = Agent {
            radius: keys.get_or("radius", usual.radius)?,
            height,
            step: keys.get_or("step", usual.step.min(height))?,
            slope: keys.get_or("slope", usual.slope)?,
            wade: keys.get_or("wade", usual.wade)?,
        };
        agent.check().map(|()| agent)
    }

    fn survey_ground(&self, agent: Agent) -> Survey {
        self.nav.navigator.borrow_mut().survey(&mut self.world.borrow_mut(), agent)
    }

    fn ask_ground<T>(&self, function: &str, agent: Option<NavAgent>, ask: impl FnOnce(&Survey) -> T) -> Result<T> {
        self.in_play(function)?;
        let answer = ask(&self.survey_ground(self.read_agent(agent)?));
        self.warn_of_overfull_tile();
        Ok(answer)
    }

    fn warn_of_overfull_tile(&self) {
        let Some(Vec3 { x, z, .. }) = self.nav.navigator.borrow().overfull() else { return };
        if !self.nav.has_warned.replace(true) {
            let message =
                format!("the static bodies around X {x:.0}, Z {z:.0} are too intricate, so no path goes there");
            self.setup.output.problem(Problem::warning(message).help("give them simpler shapes, or use fewer"));
        }
    }

    /// The agent, the errand, and the ticks until the result.
    fn read_errand(&self, from: Vec3, to: Vec3, options: Option<PathOptions>) -> Result<(Agent, Errand, u64)> {
        let distance = from.distance(to);
        let mut errand = Errand { from, to, snap: SNAP, max_length: 150.0 + 2.0 * distance };
        let (mut agent, mut delay) = (None, Seconds(0.1 + f64::from(distance.min(1000.0)) / 500.0));
        if let Some(options) = options {
            let options = Options::new(&OPTIONS, options.0.into())?;
            errand.snap = up_to("snap", options.get_or("snap", SNAP)?, MOST_RANGE)?;
            errand.max_length = up_to("max_length", options.get_or("max_length", errand.max_length)?, 1e9)?;
            (agent, delay) = (options.get("agent")?, options.get_or("delay", delay)?);
        }
        Ok((self.read_agent(agent)?, errand, delay.ticks()))
    }
}

namespace!(
    /// Ways over the static bodies that are online. Results are on the ground; arguments may be above or below it.
    pub static NAV: Namespace<Sim> = Functions("nav");

    /// Sets who walks, wherever no agent is given. It belongs in top-level code; for each key, the last mod wins.
    ///
    /// ```lua
    /// nav.configure({ radius = 0.3, slope = math.rad(40) })
    /// ```
    fn configure(sim: &Sim, agent: NavAgent) -> Result {
        if !sim.is_loading() {
            return Err(
                "`nav.configure` works only while scripts load\nhelp: move it to top-level code, or give each \
                        call an agent"
                    .into(),
            );
        }
        sim.read_agent(Some(agent)).map(|agent| sim.nav.agent.set(agent))
    }

    /// Suspends the task, and returns the start, corners and end of a way, and whether it reaches `to`. If it does not,
    /// it ends as near as it got. With no walkable ground at `from`, there are no points.
    ///
    /// ```lua
    /// world.class("floor", { body = { shape = "box", size = vector.create(40, 1, 40) } })
    /// events.on("start", function()
    ///     world.spawn("floor")
    ///     task.spawn(function()
    ///         local points, is_complete = nav.path(vector.create(2, 1, 2), vector.create(12, 1, 9))
    ///         assert(points and #points == 2 and is_complete)
    ///     end)
    /// end)
    /// ```
    fn path(sim: &Sim, from: Point, to: Point, options: Option<PathOptions>) -> Result<PathWait> {
        let task = sim.waiting_task("`nav.path`")?;
        let (agent, errand, delay) = sim.read_errand(from.0, to.0, options)?;
        let due = sim.turn_for_path(task.owner, delay)?;
        if !sim.pending.is_over(&task.record) {
            sim.queue_path(&task, agent, errand, due);
        }
        Ok(PathWait(Wait::Suspend))
    }

    /// Calls `callback(points, is_complete)` with what `nav.path` would return, on the tick when that would.
    fn request(sim: &Sim, from: Point, to: Point, callback: Function, options: Option<PathOptions>) -> Result<Handle> {
        sim.in_play("`nav.request`")?;
        let ((agent, errand, delay), owner) = (sim.read_errand(from.0, to.0, options)?, sim.starter());
        let due = sim.turn_for_path(owner, delay)?;
        let timer = sim.start("timer", owner, callback, &[], |_, _| {});
        sim.queue_path(&timer, agent, errand, due);
        Ok(Handle(timer.record))
    }

    /// Returns the nearest walkable point within `range` in X and Z, or `nil`. The range is 4 by default, and up to 64.
    fn nearest(sim: &Sim, point: Point, range: Option<f32>, agent: Option<NavAgent>) -> Result<Option<Vec3>> {
        let range = up_to("range", range.unwrap_or(4.0), MOST_RANGE)?;
        sim.ask_ground("`nav.nearest`", agent, |survey| survey.nearest(point.0, range))
    }

    /// Returns a walkable point within `radius` in X and Z, or `nil` if a few tries find none. No path need lead to it.
    /// It draws on the mod's `math.random`.
    fn random(sim: &Sim, center: Point, radius: f32, agent: Option<NavAgent>) -> Result<Option<Vec3>> {
        let (radius, stream) = (up_to("radius", radius, 1e5)?, &sim.mods[sim.owner()].random);
        sim.ask_ground("`nav.random`", agent, |survey| survey.random(center.0, radius, &mut stream.borrow_mut()))
    }

    /// Returns whether a straight walk arrives, and where it ends, after 200 m at most. With no walkable ground at
    /// `from`, it ends nowhere.
    fn straight(sim: &Sim, from: Point, to: Point, agent: Option<NavAgent>) -> Result<(bool, Option<Vec3>)> {
        let is_near = from.0.distance(to.0) <= LONGEST_STRAIGHT;
        let to = from.0.move_towards(to.0, LONGEST_STRAIGHT);
        let end = sim.ask_ground("`nav.straight`", agent, |survey| survey.straight(from.0, to, SNAP))?;
        Ok((is_near && end.is_some_and(|(arrives, _)| arrives), end.map(|(_, point)| point)))
    }

    /// Returns the outline of the walkable ground within `radius`, up to 64, for a debug view: two points for each line.
    fn edges(sim: &Sim, center: Point, radius: f32, agent: Option<NavAgent>) -> Result<Vec<Vec3>> {
        let radius = up_to("radius", radius, MOST_RANGE)?;
        sim.ask_ground("`nav.edges`", agent, |survey| survey.edges(center.0, radius).into_flattened())
    }
);
