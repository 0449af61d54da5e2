//! The window as the game sees it: who gets the devices, and what is drawn over what.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use tidelock_api::{FrameTime, Output};
use tidelock_sim::TICK_RATE;
use tidelock_vfs::Problem;
use tidelock_view::{AdaptiveScale, DeviceFrame, Picture, Renderer};

use super::Controls;
use super::joining::JoiningScreen;
use super::pane::{Manner, Pane, Status};
use super::stats::{Sample, processor_time};
use crate::Host;
use crate::calendar::{date, now};
use crate::clock::least_frame_time;
use crate::console::Variable;
use crate::files::write_with;
use crate::interface::Tools;
use crate::menu::Menu;
use crate::preferences::Preferences;
use crate::profile::Lap;

/// The share of a frame that the render scale aims to fill. The rest takes up the frames that are slower than most.
const HEADROOM: f64 = 0.92;

pub(crate) struct Screen {
    pane: Pane,
    /// The window at the start of this frame.
    status: Status,
    /// The size that the variables were last seen to ask for.
    asked_size: (usize, usize),
    renderer: Rc<RefCell<Renderer>>,
    /// With the frame time that it aims for.
    scale: (Duration, AdaptiveScale),
    controls: Controls,
    tools: Tools,
    menu: Menu,
    /// Takes the place of all else while it is there.
    joining: Option<JoiningScreen>,
    preferences: Preferences,
    wants_screenshot: bool,
}

impl Screen {
    /// Takes over from the loading screen. `trouble` is what kept the mods from starting, if anything did.
    pub fn open(pane: Pane, mut preferences: Preferences, trouble: Vec<Problem>, host: &mut Host) -> Self {
        let (status, renderer) = (pane.start(), Rc::new(RefCell::new(Renderer::new())));
        (host.window_renderer, host.progress) = (Some(renderer.clone()), pane.progress());
        preferences.attach(host);
        Self {
            pane,
            status,
            asked_size: host.variables.window_size(),
            renderer,
            scale: (Duration::ZERO, AdaptiveScale::new(Duration::ZERO)),
            controls: Controls::new(host),
            tools: Tools::new(&host.config.saves_dir),
            menu: Menu::new(host, &trouble),
            joining: None,
            preferences,
            wants_screenshot: false,
        }
    }

    pub fn is_open(&self) -> bool {
        !self.status.is_closed
    }

    /// Reads the devices, and offers them to the tools, the menus and then the game. Call it once a frame.
    pub fn listen(&mut self, host: &mut Host) {
        let mut devices = self.pane.poll();
        self.follow_size(host);
        if host.headline().is_some() {
            return self.listen_while_joining(host, &devices);
        }
        self.joining = None;
        let was_menu_open = self.menu.is_open();
        if !self.menu.takes_any_key() {
            let keys: Vec<&str> = devices.pressed.iter().map(|key| key.name()).collect();
            keys.iter().for_each(|key| self.press_anywhere(key, host));
            self.tools.listen(host, &mut devices, was_menu_open);
            if host.playback.is_some() && !was_menu_open {
                devices.pressed.iter().for_each(|key| steer_replay(key.name(), host));
            }
        }
        self.menu.listen(host, &devices);
        let is_playing = !was_menu_open && !self.menu.is_open() && !self.tools.is_typing();
        self.controls.listen(host, &devices, is_playing);
        self.tools.open_chat_if_asked(host, &devices);
        let is_steering =
            is_playing && host.speed() > 0.0 && host.playback.is_none() && !self.tools.frees_pointer(host);
        let is_captured = is_steering && (host.game.client.wants_pointer() || host.is_spectating());
        self.pane.set(Manner { is_captured, is_borderless: host.variables.is_on(Variable::Borderless) }, host.words());
        self.preferences.store_if_due(host);
    }

    fn listen_while_joining(&mut self, host: &mut Host, devices: &DeviceFrame) {
        self.controls.listen(host, devices, false);
        self.pane.set(
            Manner { is_captured: false, is_borderless: host.variables.is_on(Variable::Borderless) },
            host.words(),
        );
        if self.joining.get_or_insert_default().listen(devices) {
            host.leave();
        }
    }

    /// Keeps the window and the variables for its size alike, whichever changes.
    fn follow_size(&mut self, host: &mut Host) {
        let (before, wanted) = (std::mem::replace(&mut self.status, self.pane.status()), host.variables.window_size());
        if wanted != self.asked_size {
            self.pane.resize(wanted);
        } else if self.status.size != before.size && !host.variables.is_on(Variable::Borderless) {
            host.variables.set_number(Variable::WindowWidth, self.status.size.0 as f64);
            host.variables.set_number(Variable::WindowHeight, self.status.size.1 as f64);
        }
        self.asked_size = host.variables.window_size();
    }

    /// The keys that work whoever has the keyboard.
    fn press_anywhere(&mut self, key: &str, host: &mut Host) {
        match key {
            "pause" if !self.menu.is_open() && !host.is_guest() => host.variables.toggle(Variable::Paused),
            "f5" if !host.is_at_title => host.buffer.push("save"),
            "f9" => host.buffer.push("load"),
            "f10" if !host.is_at_title => host.buffer.push("step"),
            "f11" => host.variables.toggle(Variable::Borderless),
            "f12" => self.wants_screenshot = true,
            _ => {}
        }
    }

    /// Gives the host the input of its next tick.
    pub fn feed(&mut self, host: &mut Host) {
        self.controls.feed(host);
    }

    /// Runs the client and shows its picture, in the frame that `began` then.
    pub fn show(&mut self, host: &mut Host, began: Instant) {
        if let Some(headline) = host.headline() {
            let mut picture = self.pane.blank();
            self.joining.get_or_insert_default().draw(&headline, &host.words(), &mut picture);
            return self.pane.present(picture);
        }
        let is_masked = host.variables.is_on(Variable::NoPicture);
        if !is_masked {
            // Published once, for the client and the picture alike.
            host.game.replica(&mut host.profile);
        }
        let (clock, paused) = (&host.clock, host.speed() == 0.0);
        let blend = if host.joining().is_some() { 1.0 } else { clock.blend() };
        host.frame(FrameTime {
            dt: clock.game_dt,
            real_dt: clock.real_dt,
            fps: clock.fps(),
            blend,
            paused,
            ..FrameTime::default()
        });

        let (drawing_began, processor_before) = (Instant::now(), processor_time());
        let picture = self.draw(host, blend, is_masked);
        let (draw, draw_cpu) = (
            drawing_began.elapsed(),
            processor_time().zip(processor_before).map(|(now, before)| now.saturating_sub(before)),
        );
        if std::mem::take(&mut self.wants_screenshot) {
            write_screenshot(&picture, host);
        }
        let lap = Lap::begin("present");
        self.pane.present(picture);
        host.profile.end(lap);

        let work = began.elapsed();
        let Renderer { render_scale: scale, is_eased, .. } = *self.renderer.borrow();
        host.frame_stats.add(&Sample { began, generation: host.generation, work, draw, draw_cpu, scale, is_eased });
        self.adapt(host, work);
    }

    fn draw(&mut self, host: &mut Host, blend: f32, is_masked: bool) -> Picture {
        let mut picture =
            if is_masked { Picture::new(self.status.size.0, self.status.size.1) } else { self.pane.blank() };
        let view = (!is_masked).then(|| host.draw(&mut self.renderer.borrow_mut(), blend, &mut picture));
        if let Some(view) = view.filter(|_| !self.menu.is_open()) {
            self.tools.draw_game(host, &view, &mut picture);
        }
        let lap = Lap::begin("menu");
        self.menu.draw(host, &mut picture);
        host.profile.end(lap);
        if !is_masked || self.tools.is_typing() {
            self.tools.draw_over(host, &mut picture);
        }
        picture
    }

    /// Sets the render scale of the next frame. It never drops for the sake of more frames than there are ticks.
    fn adapt(&mut self, host: &Host, work: Duration) {
        let period = least_frame_time(host.variables.number(Variable::FpsMax), 0.0, true);
        let budget = period.max(Duration::from_secs(1) / TICK_RATE).mul_f64(HEADROOM);
        if budget != self.scale.0 {
            self.scale = (budget, AdaptiveScale::new(budget));
        }
        let (adapted, chosen) = (self.scale.1.update(work), host.variables.number(Variable::RenderScale));
        let mut renderer = self.renderer.borrow_mut();
        (renderer.render_scale, renderer.is_eased) =
            if chosen > 0.0 { (chosen as f32, false) } else { (adapted, self.scale.1.is_eased()) };
    }

    /// The least time that a frame takes.
    pub fn frame_time(&self, host: &Host) -> Duration {
        let [max, unfocused] = [Variable::FpsMax, Variable::FpsUnfocused].map(|it| host.variables.number(it));
        least_frame_time(max, unfocused, self.status.is_focused)
    }

    /// Writes the options that have changed. Call it last.
    pub fn store_choices(&mut self, host: &Host) {
        self.preferences.store(host);
    }
}

fn steer_replay(key: &str, host: &mut Host) {
    let speed = host.variables.number(Variable::TimeScale);
    match key {
        "space" => host.variables.toggle(Variable::Paused),
        "minus" => host.variables.set_number(Variable::TimeScale, speed / 2.0),
        "equal" => host.variables.set_number(Variable::TimeScale, speed * 2.0),
        _ => {}
    }
}

/// Writes a picture beside the saves, under a name that is not taken.
fn write_screenshot(picture: &Picture, host: &Host) {
    let stamp = date(now()).replace(' ', "_").replace(':', "");
    let mut paths = (1..).map(|number| host.config.saves_dir.join(format!("screenshots/{stamp}_{number}.png")));
    let Some(path) = paths.find(|path| !path.exists()) else { return };
    match write_with(&path, |path| picture.save_png(path)) {
        Ok(()) => host.voice.announce(&format!("wrote {}", path.display())),
        Err(problem) => host.voice.problem(problem),
    }
}
