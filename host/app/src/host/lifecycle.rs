//! Starting, restarting, loading and reloading.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::rc::Rc;
use std::time::Instant;

use tidelock_api::{Output, Snapshot, TestRig};
use tidelock_store::Slots;
use tidelock_vfs::{Catalog, Selection, Watcher};

use super::saving::{locate, read_snapshot};
use super::{Host, problem_of_panic};
use crate::console::{Variables, sort_options};
use crate::game::{Game, Role, Settings};
use crate::launch::{Begin, Launch, Progress, scan};
use crate::profile::Lap;
use crate::replay::{Recorder, Source};
use crate::report::milliseconds;
use crate::voice::Voice;
use crate::{Config, Error};

/// What the program has to say about a new host, beyond its [`Config`].
#[derive(Default)]
pub(crate) struct Opening {
    /// One that is given rather than named by the config.
    pub recorder: Option<Recorder>,
    pub progress: Progress,
    /// The settings that the player has stored. Those in [`Config::set`] win.
    pub stored: Settings,
    /// Whether to start behind the main menu.
    pub is_at_title: bool,
    /// Whether to load no mods at all.
    pub is_empty: bool,
    pub role: Role,
    /// The file of tests to load too.
    pub test: Option<Rc<TestRig>>,
    /// Some of the mods that the config names, in place of them all. Options for the others are then no mistake.
    pub subset: Option<Selection>,
}

impl Host {
    /// Loads the mods, and starts a new game or the save in [`Config::load`].
    pub fn new(config: Config) -> Result<Self, Error> {
        Self::start(config, Opening::default())
    }

    /// The same as [`Self::new`], for the program.
    pub(crate) fn start(config: Config, opening: Opening) -> Result<Self, Error> {
        let voice = Voice::new(config.listener.clone());
        catch_unwind(AssertUnwindSafe(|| Self::open(config, opening)))
            .unwrap_or_else(|payload| Err(voice.fail(problem_of_panic(&*payload))))
    }

    fn open(config: Config, opening: Opening) -> Result<Self, Error> {
        let Opening { recorder, progress, stored, is_at_title, is_empty, role, test, subset } = opening;
        let _loading = progress.begin();
        let (began, _span) = (Instant::now(), tracing::trace_span!("start").entered());
        let voice = Voice::new(config.listener.clone());
        let slots = Slots::new(&config.saves_dir);
        let find = |save: &String| locate(&slots, save).map_err(|problem| voice.fail(problem).into_usage());
        config.save.as_ref().map(find).transpose()?;
        let path = config.load.as_ref().map(find).transpose()?;
        let keep_bytes = recorder.is_some() || config.record.is_some();
        let loaded = path.map(|path| read_snapshot(&path, keep_bytes)).transpose().map_err(|it| voice.fail(it))?;
        let (snapshot, bytes) = loaded.unzip();

        let catalog = scan(&config.mods_dirs);
        voice.problems(catalog.problems());
        let selection = Selection { is_exact: is_empty, ..selection(&config, &catalog, snapshot.as_ref(), Vec::new()) };
        let selection = subset.unwrap_or(selection);
        let mut variables = Variables::default();
        let (chosen, deferred) = sort_options(&config.set, &mut variables, || catalog.select(&selection).ok())
            .map_err(|problem| voice.fail(problem).into_usage())?;
        let chosen = overlay(stored, &chosen);
        let settings = overlay(snapshot.as_ref().map(saved_settings).unwrap_or_default(), &chosen);
        let begin = snapshot.as_ref().map_or(new_game(&config), Begin::Load);
        let (essential, limits) = (Vec::new(), variables.limits());
        let launch = Launch {
            role,
            catalog: &catalog,
            selection,
            essential,
            settings,
            variables: deferred.clone(),
            limits,
            begin,
            progress: progress.clone(),
            test,
        };
        let game = launch.run(&voice)?;

        let source = bytes.map_or_else(|| Source::new_game(&config), Source::Save);
        let file = config.record.as_deref().map(Recorder::to_file).transpose().map_err(|it| voice.fail(it))?;
        let set = if is_empty { Vec::new() } else { deferred };
        let mut host = Self::around(game, Config { set, ..config }, voice, variables);
        (host.progress, host.is_at_title) = (progress, is_at_title);
        (host.chosen, host.recorder) = (chosen, recorder.or(file));
        if host.config.watch {
            host.watcher = Watcher::new().map_err(|problem| host.voice.problem(problem)).ok();
        }
        host.settle_in(source);
        let time = Some(milliseconds(began.elapsed()));
        *if snapshot.is_some() { &mut host.timings.load_ms } else { &mut host.timings.start_ms } = time;
        host.check_mod_variables().map_err(Error::into_usage)?;
        Ok(host)
    }

    /// A host for a game that has been launched.
    pub(crate) fn around(game: Game, config: Config, voice: Rc<Voice>, variables: Variables) -> Self {
        Self {
            config,
            game,
            voice,
            variables,
            clock: Default::default(),
            buffer: Default::default(),
            chosen: Settings::new(),
            inputs: Vec::new(),
            generation: 0,
            recorder: None,
            playback: None,
            guest: None,
            travel: Default::default(),
            server: None,
            served: None,
            leaving: Vec::new(),
            autosave_file: None,
            failure: None,
            is_running: true,
            profile: Default::default(),
            effects: Default::default(),
            audio: Default::default(),
            interface: Default::default(),
            bindings: Default::default(),
            is_at_title: false,
            is_held: false,
            progress: Progress::default(),
            window_renderer: None,
            frame_stats: Default::default(),
            saved_at_tick: None,
            is_doomed: false,
            crash: None,
            watcher: None,
            writer: Default::default(),
            ticks_since_autosave: 0,
            frames: 0,
            timings: Default::default(),
        }
    }

    /// Loads a slot, or a path that ends in `.save`. If that fails, the game goes on as it was.
    pub fn load(&mut self, save: &str) -> Result<(), Error> {
        let path = locate(&self.slots(), save).map_err(|problem| self.voice.fail(problem))?;
        self.guarded(|host| host.load_file(&path))
    }

    /// Reads the mods' files again, and keeps the game's state. If that fails, the old code goes on.
    pub fn reload(&mut self) -> Result<(), Error> {
        self.guarded(|host| host.reload_with(host.game.selection.clone(), host.essential_mods()))
    }

    pub(super) fn reload_with(&mut self, selection: Selection, essential: Vec<String>) -> Result<(), Error> {
        self.refuse_as_guest()?;
        let (lap, _loading) = (Lap::begin("reload"), self.progress.begin());
        let snapshot = self.capture();
        let catalog = scan(&self.config.mods_dirs);
        let (voice, settings) = (self.voice.clone(), self.game.settings());
        voice.board().clear_errors();
        let game = voice.afresh(|| self.relaunch(&catalog, selection, essential, settings, Begin::Reload(&snapshot)));
        self.replace_game(game.inspect_err(|_| {
            voice.board().pin_errors();
            voice.announce("the reload failed, so the old code goes on");
        })?);
        self.settle_in(Source::Capture);
        let time = milliseconds(self.profile.end(lap));
        self.timings.reload_ms = Some(time);
        voice.announce(&format!("reloaded in {time:.0} ms"));
        Ok(())
    }

    pub(crate) fn load_file(&mut self, path: &Path) -> Result<(), Error> {
        self.refuse_as_guest()?;
        let _loading = self.progress.begin();
        let _ = self.await_saves();
        let lap = Lap::begin("load");
        let (snapshot, bytes) = read_snapshot(path, self.recorder.is_some()).map_err(|it| self.voice.fail(it))?;
        let catalog = scan(&self.config.mods_dirs);
        let subset = Some(self.game.selection.clone()).filter(|selection| selection.is_subset);
        let selection =
            subset.unwrap_or_else(|| selection(&self.config, &catalog, Some(&snapshot), self.game.mod_ids()));
        let game = self.relaunch(
            &catalog,
            selection,
            self.essential_mods(),
            saved_settings(&snapshot),
            Begin::Load(&snapshot),
        )?;
        self.is_at_title = false;
        self.replace_game(game);
        self.settle_in(Source::Save(bytes));
        self.timings.load_ms = Some(milliseconds(self.profile.end(lap)));
        self.voice.announce_save("loaded", path);
        Ok(())
    }

    /// Starts a new game with the same mods and settings.
    pub(crate) fn restart(&mut self) -> Result<(), Error> {
        self.refuse_as_guest()?;
        self.start_over(self.game.selection.clone(), self.essential_mods(), false)
    }

    pub(super) fn start_over(
        &mut self,
        selection: Selection,
        essential: Vec<String>,
        is_at_title: bool,
    ) -> Result<(), Error> {
        let (lap, _loading) = (Lap::begin("restart"), self.progress.begin());
        let catalog = scan(&self.config.mods_dirs);
        let settings = if self.is_guest() { Settings::new() } else { self.game.settings() };
        let game = self.relaunch(&catalog, selection, essential, settings, new_game(&self.config))?;
        self.is_at_title = is_at_title;
        self.replace_game(game);
        self.settle_in(Source::new_game(&self.config));
        self.timings.start_ms = Some(milliseconds(self.profile.end(lap)));
        self.check_mod_variables()
    }

    /// A mod that is being played is never skipped, since the player would go on without it unawares.
    pub(super) fn essential_mods(&self) -> Vec<String> {
        if self.is_at_title { Vec::new() } else { self.game.mod_ids() }
    }

    fn relaunch(
        &self,
        catalog: &Catalog,
        selection: Selection,
        essential: Vec<String>,
        settings: Settings,
        begin: Begin,
    ) -> Result<Game, Error> {
        let (settings, progress) = (overlay(settings, &self.chosen), self.progress.clone());
        // A game that goes on keeps the values that its variables have come to.
        let variables = if matches!(begin, Begin::New { .. }) { self.config.set.clone() } else { Vec::new() };
        let role = if self.game.role == Role::Server { Role::Server } else { Role::Player };
        Launch {
            role,
            catalog,
            selection,
            essential,
            settings,
            variables,
            limits: self.variables.limits(),
            begin,
            progress,
            test: self.game.setup.test.clone(),
        }
        .run(&self.voice)
    }

    pub(crate) fn replace_game(&mut self, game: Game) {
        self.profile.remember(&std::mem::replace(&mut self.game, game));
        self.generation += 1;
    }

    /// Does what follows the launch of a game.
    fn settle_in(&mut self, source: Source) {
        if let Some(watcher) = &mut self.watcher {
            watcher.follow(&self.game.plan.vfs);
        }
        let is_same_world = matches!(source, Source::Capture);
        self.record_launch(source);
        if !is_same_world {
            self.inputs.clear();
            self.effects = Default::default();
            self.ticks_since_autosave = 0;
            self.saved_at_tick = Some(self.current_tick());
        }
        self.seat_everyone(is_same_world);
    }

    /// Refuses the options that the launch could not set, now that mods have declared their variables.
    fn check_mod_variables(&self) -> Result<(), Error> {
        if self.game.selection.is_subset {
            return Ok(());
        }
        self.config.set.iter().try_for_each(|(name, value)| self.check_mod_variable(name, value))
    }
}

fn new_game(config: &Config) -> Begin<'_> {
    Begin::New { seed: config.seed, mode: config.mode.as_deref(), level: config.level.as_deref() }
}

/// The named mods; with none, those of the save and those that are `running`.
pub(crate) fn selection(
    config: &Config,
    catalog: &Catalog,
    save: Option<&Snapshot>,
    running: Vec<String>,
) -> Selection {
    let mut selection = Selection { named: config.mods.clone(), ..Selection::default() };
    if let Some(save) = save.filter(|_| config.mods.is_empty()) {
        let is_back = |id: &str| catalog.mods().iter().any(|found| found.id == id && found.manifest.enabled);
        let saved = save.mods.iter().filter(|record| !record.dormant || is_back(&record.id));
        selection.wanted = saved.map(|record| record.id.clone()).chain(running).collect();
    }
    selection
}

fn saved_settings(snapshot: &Snapshot) -> Settings {
    snapshot.mods.iter().map(|record| (record.id.clone(), record.settings.clone())).collect()
}

pub(super) fn overlay(mut settings: Settings, chosen: &Settings) -> Settings {
    for (id, values) in chosen {
        settings.entry(id.clone()).or_default().extend(values.clone());
    }
    settings
}
