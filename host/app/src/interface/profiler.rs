//! The profiler's overlay: where the time of the last half second has gone.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Stroke, pos2, vec2};
use tidelock_ui::theme;

use super::Words;
use crate::Host;
use crate::profile::{RECENT_FRAMES, resident_memory};

const PERIOD: Duration = Duration::from_millis(500);
const WIDTH: f32 = 360.0;
const ROW: f32 = 16.0;
const GRAPH: f32 = 56.0;
/// The milliseconds of a frame at 60 a second.
const BUDGET: f32 = 1000.0 / 60.0;

/// The keys of each table's heading and unit, and how many rows it shows.
const TABLES: [(&str, &str, usize); 4] = [
    ("profiler-frame", "profiler-per-frame", 7),
    ("profiler-tick", "profiler-per-tick", 4),
    ("profiler-mods", "profiler-per-frame", 4),
    ("profiler-callbacks", "profiler-per-frame", 5),
];

/// For each table, how many frames or ticks there have been, and the milliseconds so far by name.
type Totals = [(u64, BTreeMap<String, f64>); 4];

#[derive(Default)]
pub(super) struct Profiler {
    sampled: Option<Instant>,
    totals: Totals,
    /// For each table, the dearest first.
    rows: [Vec<(String, f64)>; 4],
    /// Bytes, by the key of a message or a mod's id.
    memory: Vec<(String, u64)>,
}

fn totals(host: &Host) -> Totals {
    let by_name = |phases: Vec<crate::PhaseReport>| phases.into_iter().map(|it| (it.name, it.total_ms)).collect();
    let ([tick, frame], frames) = (host.profile.phases().map(by_name), host.profile.frames());
    let (mut mods, mut callbacks) = (BTreeMap::new(), BTreeMap::new());
    for it in host.profile.callbacks(&host.game) {
        let name = [Some(&it.name), it.class.as_ref().or(it.place.as_ref()).or(Some(&it.mod_id))];
        *callbacks.entry(name.into_iter().flatten().cloned().collect::<Vec<_>>().join(" ")).or_default() += it.cpu_ms;
        *mods.entry(it.mod_id).or_default() += it.cpu_ms;
    }
    [(frames, frame), (host.profile.ticks(), tick), (frames, mods), (frames, callbacks)]
}

impl Profiler {
    fn sample(&mut self, host: &Host, words: &Words) {
        let before = std::mem::replace(&mut self.totals, totals(host));
        for (table, ((rounds, now), (earlier, then))) in self.totals.iter().zip(&before).enumerate() {
            let rounds = rounds.saturating_sub(*earlier).max(1) as f64;
            let rate =
                |(name, total): (&String, &f64)| (name.clone(), (total - then.get(name).unwrap_or(&0.0)) / rounds);
            self.rows[table] = now.iter().map(rate).filter(|(_, time)| *time > 0.0).collect();
            self.rows[table].sort_by(|a, b| b.1.total_cmp(&a.1));
            self.rows[table].truncate(TABLES[table].2);
        }
        let mut of_mods = BTreeMap::<_, u64>::new();
        host.game.usage().for_each(|usage| *of_mods.entry(usage.id).or_default() += usage.memory as u64);
        let mut of_mods: Vec<_> = of_mods.into_iter().collect();
        of_mods.sort_by_key(|(_, bytes)| std::cmp::Reverse(*bytes));
        self.memory = resident_memory()[0].map(|bytes| (words.get("profiler-process"), bytes)).into_iter().collect();
        self.memory.push((words.get("profiler-lua"), host.game.sim.heap_bytes() as u64));
        self.memory.extend(of_mods.into_iter().take(3));
        self.sampled = Some(Instant::now());
    }

    pub fn show(&mut self, painter: &Painter, corner: Pos2, host: &Host, words: &Words) {
        if self.sampled.is_none_or(|sampled| sampled.elapsed() > PERIOD) {
            self.sample(host, words);
        }
        let tables = || self.rows.iter().zip(TABLES).filter(|(rows, _)| !rows.is_empty());
        let rows = tables().map(|(rows, _)| rows.len() as f32 + 1.5).sum::<f32>() + self.memory.len() as f32 + 1.5;
        let panel = Rect::from_min_size(corner, vec2(WIDTH + 24.0, 52.0 + GRAPH + rows * ROW));
        painter.rect_filled(panel, 8.0, theme::PANEL);
        let mut pen = Pen { painter, at: corner + vec2(12.0, 10.0) };

        let recent = host.profile.recent_frames();
        let (mean, longest) =
            (recent.iter().sum::<f32>() / recent.len().max(1) as f32, recent.iter().copied().fold(0.0, f32::max));
        let title = words.with("profiler-title", &[("fps", host.clock.fps().round().into())]);
        painter.text(pen.at, Align2::LEFT_TOP, title, FontId::proportional(21.0), Color32::WHITE);
        let times = words.with("profiler-times", &[("mean", mean.into()), ("longest", longest.into())]);
        painter.text(pen.at + vec2(WIDTH, 6.0), Align2::RIGHT_TOP, times, FontId::proportional(14.0), theme::FAINT);
        pen.at.y += 30.0;
        pen.graph(recent.iter().copied());

        for (rows, (heading, unit, _)) in tables() {
            pen.heading(words.get(heading), words.get(unit));
            rows.iter().for_each(|(name, time)| pen.row(name, *time, *time as f32 / BUDGET));
        }
        pen.heading(words.get("profiler-memory"), "MB".into());
        self.memory.iter().for_each(|(name, bytes)| pen.row(name, *bytes as f64 / f64::from(1 << 20), 0.0));
    }
}

/// Paints from top to bottom.
struct Pen<'a> {
    painter: &'a Painter,
    at: Pos2,
}

impl Pen<'_> {
    /// A bar for each frame, the newest at the right, and a line at the budget.
    fn graph(&mut self, times: impl DoubleEndedIterator<Item = f32>) {
        let (rect, step) = (Rect::from_min_size(self.at, vec2(WIDTH, GRAPH)), WIDTH / RECENT_FRAMES as f32);
        self.painter.rect_filled(rect, 3.0, theme::WELL);
        let mut bars = egui::Mesh::default();
        for (age, time) in times.rev().enumerate() {
            let (right, top) =
                (rect.right() - age as f32 * step, rect.bottom() - (time / BUDGET / 2.0).min(1.0) * GRAPH);
            let color = [theme::ACCENT, theme::WARNING, theme::ERROR][((time / BUDGET) as usize).min(2)];
            bars.add_colored_rect(Rect::from_min_max(pos2(right - step, top), pos2(right, rect.bottom())), color);
        }
        self.painter.add(bars);
        self.painter.hline(rect.x_range(), rect.center().y, Stroke::new(1.0, Color32::from_white_alpha(70)));
        self.at.y += GRAPH;
    }

    fn heading(&mut self, title: String, unit: String) {
        self.at.y += ROW / 2.0;
        self.painter.text(self.at, Align2::LEFT_TOP, title, FontId::proportional(14.0), theme::ACCENT);
        self.painter.text(
            self.at + vec2(WIDTH, 1.0),
            Align2::RIGHT_TOP,
            unit,
            FontId::proportional(13.0),
            theme::FAINT,
        );
        self.at.y += ROW;
    }

    fn row(&mut self, name: &str, value: f64, share: f32) {
        let (font, name) = (FontId::monospace(12.5), tidelock_ui::head(name, 40).replace('\n', " "));
        let bar = Rect::from_min_size(self.at + vec2(0.0, 1.0), vec2(WIDTH * share.min(1.0), ROW - 1.0));
        self.painter.rect_filled(bar, 2.0, theme::LINE);
        self.painter.text(self.at + vec2(2.0, 1.0), Align2::LEFT_TOP, name, font.clone(), theme::INK);
        self.painter.text(self.at + vec2(WIDTH, 1.0), Align2::RIGHT_TOP, format!("{value:.2}"), font, theme::INK);
        self.at.y += ROW;
    }
}
