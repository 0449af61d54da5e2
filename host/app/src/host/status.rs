//! What the host can tell about its game.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use super::Host;
use crate::files::write_with;
use crate::profile::{Profile, resident_memory};
use crate::server::Server;
use crate::{CallbackReport, ClassReport, Error, ModReport, ModStatus, Report};

impl Host {
    /// The state of the game, what it has cost, and its errors.
    pub fn report(&self) -> Report {
        let sim = &self.game.sim;
        // Memory is measured before the hash, which copies the whole game.
        let ([resident_bytes, peak_resident_bytes], lua_heap_bytes) = (resident_memory(), sim.heap_bytes());
        let ([tick_phases, frame_phases], callbacks) = (self.profile.phases(), self.profile.callbacks(&self.game));
        let (mods, classes) = (self.mod_reports(&callbacks), self.class_reports(&callbacks));
        let [entities, online] = self.game.entity_counts();
        Report {
            tick: self.current_tick(),
            state_hash: self.state_hash(),
            entities,
            online,
            frames: self.frames,
            profiled_ticks: self.profile.ticks(),
            tick_ms: self.profile.tick_times.times(),
            window: self.frame_stats.report(),
            network: self.network_report(),
            server: self.server.as_ref().map(Server::report).or_else(|| self.served.clone()),
            timings: self.timings,
            lua_heap_bytes,
            resident_bytes,
            peak_resident_bytes,
            mods,
            errors: self.voice.errors(),
            tick_phases,
            frame_phases,
            classes,
            callbacks,
        }
    }

    pub(crate) fn write_report(&self, path: &Path) -> Result<(), Error> {
        let write = |path: &Path| std::fs::write(path, serde_json::to_string_pretty(&self.report())? + "\n");
        write_with(path, write).map_err(|problem| self.voice.fail(problem))
    }

    /// Forgets all times and counts, so that what follows can be measured alone.
    pub fn reset_profile(&mut self) {
        self.profile = Profile::default();
        self.frame_stats = Default::default();
        self.server.iter_mut().for_each(Server::reset_figures);
        self.game.sim.forget_costs();
        self.game.client.forget_costs();
    }

    pub(crate) fn mod_reports(&self, callbacks: &[CallbackReport]) -> Vec<ModReport> {
        let plan = &self.game.plan;
        let loaded = plan.vfs.mods().iter().map(|it| (&it.id, &it.manifest.version, ModStatus::Running));
        let skipped = plan.skipped.iter().map(|it| (&it.id, &it.version, ModStatus::Skipped));
        let (mut reports, mut places) = (Vec::new(), HashMap::new());
        for (id, version, status) in loaded.chain(skipped) {
            places.insert(id, reports.len());
            let (id, version) = (id.clone(), version.to_string());
            reports.push(ModReport { id, version, status, cpu_ms: 0.0, allocated_bytes: 0, memory_bytes: 0 });
        }
        for callback in callbacks {
            let Some(report) = places.get(&callback.mod_id).map(|&place| &mut reports[place]) else { continue };
            report.cpu_ms += callback.cpu_ms;
            report.allocated_bytes += callback.allocated_bytes;
        }
        for usage in self.game.usage() {
            let Some(report) = places.get(&usage.id).map(|&place| &mut reports[place]) else { continue };
            report.memory_bytes += usage.memory;
            if usage.suspended {
                report.status = ModStatus::Suspended;
            }
        }
        reports
    }

    /// The classes that have entities or have run, the dearest first.
    pub(crate) fn class_reports(&self, callbacks: &[CallbackReport]) -> Vec<ClassReport> {
        let mut classes = BTreeMap::<String, ClassReport>::new();
        let census = if self.crash.is_none() { self.game.sim.census() } else { Vec::new() };
        for found in census.into_iter().filter(|found| found.entities > 0) {
            let class = classes.entry(found.class).or_default();
            (class.entities, class.memory_bytes) = (found.entities, found.memory);
        }
        for (callback, name) in callbacks.iter().filter_map(|it| Some((it, it.class.clone()?))) {
            let class = classes.entry(name).or_default();
            class.cpu_ms += callback.cpu_ms;
            class.allocated_bytes += callback.allocated_bytes;
        }
        let mut reports: Vec<_> = classes.into_iter().map(|(name, class)| ClassReport { name, ..class }).collect();
        reports.sort_by(|a, b| b.cpu_ms.total_cmp(&a.cpu_ms).then(b.memory_bytes.cmp(&a.memory_bytes)));
        reports
    }

    /// One line on the tick, the frame and the world.
    pub(crate) fn status(&self) -> String {
        let clock = &self.clock;
        format!(
            "tick {}, {} entities, {:.2} ms a tick; frame {}, {:.0} fps, {:.1} ms real, {:.1} ms game",
            self.current_tick(),
            self.game.entity_counts()[0],
            self.profile.tick_times.times().mean,
            clock.frames,
            clock.fps(),
            clock.real_dt * 1000.0,
            clock.game_dt * 1000.0,
        )
    }
}
