//! What the host can tell about its game.

use std::collections::HashMap;

use super::Host;
use crate::report::milliseconds;
use crate::{ModReport, ModStatus, Report};

impl Host {
    /// The state of the game, what it has cost, and its errors.
    pub fn report(&self) -> Report {
        let sim = &self.game.sim;
        // Before the hash, whose own work must not be counted.
        let (lua_heap_bytes, mods) = (sim.heap_bytes(), self.mod_reports());
        Report {
            tick: sim.current_tick(),
            state_hash: sim.state_hash(),
            entities: sim.entity_count(),
            online: sim.entity_count(),
            frames: self.frames,
            tick_ms: self.tick_times.times(),
            timings: self.timings,
            lua_heap_bytes,
            mods,
            errors: self.voice.errors(),
        }
    }

    pub(crate) fn mod_reports(&self) -> Vec<ModReport> {
        let plan = &self.game.plan;
        let loaded = plan.vfs.mods().iter().map(|it| (&it.id, &it.manifest.version, ModStatus::Running));
        let skipped = plan.skipped.iter().map(|it| (&it.id, &it.version, ModStatus::Skipped));
        let (mut reports, mut places) = (Vec::new(), HashMap::new());
        for (id, version, status) in loaded.chain(skipped) {
            let cpu_ms = self.past_time.get(id).copied().map_or(0.0, milliseconds);
            places.insert(id, reports.len());
            reports.push(ModReport { id: id.clone(), version: version.to_string(), status, cpu_ms, memory_bytes: 0 });
        }
        for usage in self.game.usage() {
            let Some(report) = places.get(&usage.id).map(|&place| &mut reports[place]) else { continue };
            report.cpu_ms += milliseconds(usage.time);
            report.memory_bytes += usage.memory;
            if usage.suspended {
                report.status = ModStatus::Suspended;
            }
        }
        reports
    }

    /// One line on the tick, the frame and the world.
    pub(crate) fn status(&self) -> String {
        let clock = &self.clock;
        format!(
            "tick {}, {} entities, {:.2} ms a tick; frame {}, {:.0} fps, {:.1} ms real, {:.1} ms game",
            self.current_tick(),
            self.game.sim.entity_count(),
            self.tick_times.times().mean,
            clock.frames,
            clock.fps(),
            clock.real_dt * 1000.0,
            clock.game_dt * 1000.0,
        )
    }
}
