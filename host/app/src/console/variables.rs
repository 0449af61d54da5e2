//! The host's own console variables.

use std::time::Duration;

use tidelock_api::Limits;
use tidelock_net::replication::Allowance;
use tidelock_vfs::{Setting, SettingValue};
use tidelock_view::Quality;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Variable {
    Autosave,
    AutosaveKeep,
    Borderless,
    DownloadLimitMb,
    FpsMax,
    FpsUnfocused,
    HostSpeeds,
    InvertMouse,
    Language,
    LanSearch,
    LastServer,
    LuaMod,
    MaxPlayers,
    MouseSensitivity,
    NetDistance,
    NetRate,
    NoPicture,
    NoSound,
    Password,
    PauseWhenEmpty,
    Paused,
    PlayerName,
    Quality,
    RconPassword,
    RenderScale,
    ScriptLoadTimeoutMs,
    ScriptMemoryMb,
    ScriptTimeoutMs,
    ServerName,
    ShowFps,
    ShowInspector,
    ShowProfiler,
    SoundVoices,
    Subtitles,
    TimeScale,
    Volume,
    VolumeAmbience,
    VolumeEffects,
    VolumeInterface,
    VolumeMusic,
    VolumeVoice,
    WindowHeight,
    WindowWidth,
}

/// A variable with its rules and its value.
#[derive(Debug)]
pub(super) struct Slot {
    variable: Variable,
    pub name: &'static str,
    pub rules: Setting,
    pub value: SettingValue,
}

impl Slot {
    /// Its value, as the console shows it.
    pub fn shown(&self) -> String {
        match (self.variable, self.value.to_string()) {
            (Variable::Password | Variable::RconPassword, text) if !text.is_empty() => "(hidden)".to_owned(),
            (_, text) => text,
        }
    }
}

#[derive(Debug)]
pub(crate) struct Variables(Vec<Slot>);

impl Default for Variables {
    fn default() -> Self {
        use Variable::*;
        let slot = |variable, name, default: SettingValue, range: Option<(f64, f64)>, help: &str| {
            let (value, (min, max), description) = (default.clone(), range.unzip(), help.to_owned());
            Slot { variable, name, value, rules: Setting { default, min, max, choices: Vec::new(), description } }
        };
        let flag = |variable, name, help| slot(variable, name, SettingValue::Bool(false), None, help);
        let number = |variable, name, [default, min, max]: [f64; 3], help| {
            slot(variable, name, SettingValue::Number(default), Some((min, max)), help)
        };
        let text = |variable, name, help| slot(variable, name, SettingValue::Text(String::new()), None, help);
        let Allowance { bytes_per_second, distance } = Allowance::default();
        let volume = |variable, name, help| number(variable, name, [1.0, 0.0, 1.0], help);
        let mut quality =
            slot(Quality, "quality", SettingValue::Text("medium".into()), None, "the care taken over the picture");
        quality.rules.choices = ["low", "medium", "high"].map(|name| SettingValue::Text(name.into())).into();
        let Limits { timeout, load_timeout, memory } = Limits::default();
        let time_limit = |default: Duration| [default.as_millis() as f64, 1.0, 1e9];
        Self(vec![
            number(Autosave, "autosave", [0.0, 0.0, 1e9], "game seconds between autosaves; 0 for none"),
            number(AutosaveKeep, "autosave_keep", [3.0, 1.0, 100.0], "how many autosaves take turns"),
            flag(Borderless, "borderless", "whether the window fills the screen, with no frame"),
            number(
                DownloadLimitMb,
                "download_limit_mb",
                [512.0, 0.0, 1e6],
                "the most to fetch from a server on joining",
            ),
            number(FpsMax, "fps_max", [60.0, 0.0, 1000.0], "the most frames a second; 0 for no limit"),
            number(FpsUnfocused, "fps_unfocused", [15.0, 0.0, 1000.0], "the same while another window has the focus"),
            flag(HostSpeeds, "host_speeds", "whether each frame logs the milliseconds of its phases"),
            flag(InvertMouse, "invert_mouse", "whether moving the mouse forward looks down"),
            slot(
                Language,
                "language",
                SettingValue::Text("en".into()),
                None,
                "the language of menus and mods, such as `de`",
            ),
            slot(
                LanSearch,
                "lan_search",
                SettingValue::Text(tidelock_net::transport::DEFAULT_SEARCH.into()),
                None,
                "the addresses at which the menu looks for games",
            ),
            text(LastServer, "last_server", "the address that the menu last joined"),
            text(LuaMod, "lua_mod", "the mod that `lua` runs as; \"\" for the last one, or `console` for none"),
            number(MaxPlayers, "max_players", [32.0, 1.0, 256.0], "the most players and spectators in an open game"),
            number(MouseSensitivity, "mouse_sensitivity", [1.0, 0.05, 10.0], "a factor on the mouse's motion"),
            number(
                NetDistance,
                "net_distance",
                [distance.into(), 1.0, 1e8],
                "metres within which a player is sent entities",
            ),
            number(
                NetRate,
                "net_rate",
                [bytes_per_second.into(), Allowance::LEAST_BYTES_PER_SECOND.into(), 1e7],
                "bytes a second for each player",
            ),
            flag(NoPicture, "no_picture", "whether the window draws nothing but the console"),
            flag(NoSound, "no_sound", "whether sound is left out altogether"),
            text(Password, "password", "what players must give to join; \"\" for none"),
            flag(PauseWhenEmpty, "pause_when_empty", "whether a dedicated server stands still without players"),
            flag(Paused, "paused", "whether game time stands still"),
            slot(PlayerName, "player_name", SettingValue::Text("Player".into()), None, "the name that others see"),
            quality,
            text(RconPassword, "rcon_password", "that of the remote console, which is off without one"),
            number(
                RenderScale,
                "render_scale",
                [0.0, 0.0, 1.0],
                "the share of full resolution; 0 adapts to the machine",
            ),
            number(ScriptLoadTimeoutMs, "script_load_timeout_ms", time_limit(load_timeout), "a mod's time to load"),
            number(ScriptMemoryMb, "script_memory_mb", [(memory >> 20) as f64, 1.0, 1e6], "a mod's memory"),
            number(ScriptTimeoutMs, "script_timeout_ms", time_limit(timeout), "a mod's time in one tick or frame"),
            text(ServerName, "server_name", "what an open game is called"),
            flag(ShowFps, "show_fps", "whether the window shows the frame rate"),
            flag(ShowInspector, "show_inspector", "whether a click on an entity shows what it is"),
            flag(ShowProfiler, "show_profiler", "whether the window shows where time goes"),
            number(SoundVoices, "sound_voices", [32.0, 1.0, 256.0], "how many sounds play at once"),
            slot(Subtitles, "subtitles", SettingValue::Bool(true), None, "whether sounds show their subtitles"),
            number(TimeScale, "time_scale", [1.0, 0.01, 100.0], "game seconds to a real one"),
            volume(Volume, "volume", "the loudness of all sound"),
            volume(VolumeAmbience, "volume_ambience", "the loudness of surroundings"),
            volume(VolumeEffects, "volume_effects", "the loudness of what happens in the world"),
            volume(VolumeInterface, "volume_interface", "the loudness of menus and the HUD"),
            volume(VolumeMusic, "volume_music", "the loudness of music"),
            volume(VolumeVoice, "volume_voice", "the loudness of speech"),
            number(
                WindowHeight,
                "window_height",
                [720.0, 16.0, 8192.0],
                "the height of the window, and of screenshots",
            ),
            number(WindowWidth, "window_width", [1280.0, 16.0, 8192.0], "the width of the window, and of screenshots"),
        ])
    }
}

impl Variables {
    pub(super) fn slots(&self) -> &[Slot] {
        &self.0
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.0.iter().map(|slot| slot.name)
    }

    /// Returns `None` if the name is not one of these, and else why the text is no value for it.
    pub fn set(&mut self, name: &str, text: &str) -> Option<Result<(), String>> {
        let slot = self.0.iter_mut().find(|slot| slot.name == name)?;
        Some(slot.rules.parse(text).map(|value| slot.value = value))
    }

    /// The name, rules and value of a variable.
    pub fn describe(&self, variable: Variable) -> (&'static str, &Setting, &SettingValue) {
        let Slot { name, rules, value, .. } = &self.0[self.place(variable)];
        (name, rules, value)
    }

    /// Sets a variable, unless its rules forbid the value.
    pub fn put(&mut self, variable: Variable, value: SettingValue) {
        let slot = self.slot_mut(variable);
        if slot.rules.check(&value).is_ok() {
            slot.value = value;
        }
    }

    /// Sets a number, as near as its range allows.
    pub fn set_number(&mut self, variable: Variable, number: f64) {
        let Slot { rules, value, .. } = self.slot_mut(variable);
        *value = SettingValue::Number(number.clamp(rules.min.unwrap_or(number), rules.max.unwrap_or(number)));
    }

    pub fn switch(&mut self, variable: Variable, on: bool) {
        self.slot_mut(variable).value = SettingValue::Bool(on);
    }

    pub fn toggle(&mut self, variable: Variable) {
        self.switch(variable, !self.is_on(variable));
    }

    pub fn is_on(&self, variable: Variable) -> bool {
        self.0[self.place(variable)].value == SettingValue::Bool(true)
    }

    pub fn number(&self, variable: Variable) -> f64 {
        if let SettingValue::Number(number) = self.0[self.place(variable)].value { number } else { 0.0 }
    }

    pub fn text(&self, variable: Variable) -> &str {
        if let SettingValue::Text(text) = &self.0[self.place(variable)].value { text } else { "" }
    }

    pub fn quality(&self) -> Quality {
        match self.text(Variable::Quality) {
            "low" => Quality::Low,
            "high" => Quality::High,
            _ => Quality::Medium,
        }
    }

    pub fn window_size(&self) -> (usize, usize) {
        (self.number(Variable::WindowWidth) as usize, self.number(Variable::WindowHeight) as usize)
    }

    pub fn limits(&self) -> Limits {
        let time = |variable| Duration::from_secs_f64(self.number(variable) / 1000.0);
        let timeout = time(Variable::ScriptTimeoutMs);
        let memory = (self.number(Variable::ScriptMemoryMb) * f64::from(1 << 20)) as usize;
        Limits { timeout, load_timeout: time(Variable::ScriptLoadTimeoutMs), memory }
    }

    fn slot_mut(&mut self, variable: Variable) -> &mut Slot {
        let place = self.place(variable);
        &mut self.0[place]
    }

    fn place(&self, variable: Variable) -> usize {
        self.0.iter().position(|slot| slot.variable == variable).expect("every variable has a slot")
    }
}
