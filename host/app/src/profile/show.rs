//! The profile, as the console shows it.

use std::time::Duration;

use super::{Phases, Profile, resident_memory};
use crate::report::milliseconds;
use crate::{Host, Realm};

fn kilobytes(bytes: impl TryInto<u64>) -> String {
    (bytes.try_into().unwrap_or(u64::MAX) / 1024).to_string()
}

/// A line of a table. The name comes last, since it may be of any length.
fn row<const N: usize>(cells: [impl AsRef<str>; N], name: &str) -> String {
    let cells: String = cells.iter().map(|cell| format!("{:>13}", cell.as_ref())).collect();
    format!("{cells}  {}", name.replace('\n', "\\n"))
}

impl Profile {
    /// The frame that has just ended, on one line.
    pub(super) fn speeds(&self) -> String {
        let describe = |phases: &Phases| -> String {
            let ran = phases.list.iter().filter(|phase| !phase.in_frame.is_zero());
            ran.map(|phase| format!(" {} {:.2}", phase.name, milliseconds(phase.in_frame))).collect()
        };
        let whole: Duration = self.frame.list.iter().map(|phase| phase.in_frame).sum();
        let (frame, tick) = (describe(&self.frame), describe(&self.tick));
        format!("frame {:.2} ms:{frame}{}{tick}", milliseconds(whole), if tick.is_empty() { "" } else { " | tick:" })
    }
}

impl Host {
    /// The lines of the `profile` command, with the `most` dearest mods, classes and callbacks.
    pub(crate) fn profile_lines(&self, most: usize) -> Vec<String> {
        let (profile, times) = (&self.profile, self.profile.tick_times.times());
        let mut lines = vec![format!(
            "{} ticks: mean {:.3} ms, median {:.3}, 99th percentile {:.3}, longest {:.3}",
            profile.ticks(),
            times.mean,
            times.p50,
            times.p99,
            times.max
        )];
        let mut memory = format!("memory: {} kB in the simulation's Lua heap", kilobytes(self.game.sim.heap_bytes()));
        if let [Some(now), Some(peak)] = resident_memory() {
            memory += &format!(", {} kB resident, {} kB at the peak", kilobytes(now), kilobytes(peak));
        }
        lines.push(memory);

        let ms = |time: f64| format!("{time:.3}");
        for (phases, title) in profile.phases().iter().zip(["phase of the tick", "phase of the frame"]) {
            lines.push(row(["total ms", "mean ms", "longest ms"], title));
            lines.extend(phases.iter().map(|it| row([it.total_ms, it.mean_ms, it.max_ms].map(ms), &it.name)));
        }

        let callbacks = profile.callbacks(&self.game);
        let mut mods = self.mod_reports(&callbacks);
        mods.sort_by(|a, b| b.cpu_ms.total_cmp(&a.cpu_ms));
        lines.push(row(["total ms", "allocated kB", "held kB"], "mod"));
        for it in mods.iter().take(most) {
            lines.push(row([ms(it.cpu_ms), kilobytes(it.allocated_bytes), kilobytes(it.memory_bytes)], &it.id));
        }
        lines.push(row(["total ms", "allocated kB", "held kB", "entities"], "class"));
        for it in self.class_reports(&callbacks).iter().take(most) {
            let [allocated, held] = [kilobytes(it.allocated_bytes), kilobytes(it.memory_bytes)];
            lines.push(row([ms(it.cpu_ms), allocated, held, it.entities.to_string()], &it.name));
        }
        lines.push(row(["total ms", "allocated kB", "calls", "us a call"], "callback"));
        for it in callbacks.iter().take(most) {
            let each = if it.calls == 0 { "-".to_owned() } else { ms(it.cpu_ms * 1000.0 / it.calls as f64) };
            let realm = if it.realm == Realm::Client { ", client" } else { "" };
            let parts = [it.class.as_deref(), Some(it.name.as_str()), it.place.as_deref()];
            let name = format!("[{}{realm}] {}", it.mod_id, parts.into_iter().flatten().collect::<Vec<_>>().join(" "));
            lines.push(row([ms(it.cpu_ms), kilobytes(it.allocated_bytes), it.calls.to_string(), each], &name));
        }
        lines
    }
}
