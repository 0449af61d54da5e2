//! Sounds, from the tables that describe them, and what the two realms' `sound` have in common.

use std::sync::Arc;

use glam::Vec3;
use tidelock_assets::{Asset, Sound};
use tidelock_sim::{SoundCue, SoundGroup, SoundId, SoundSource, Spread, between};
use tidelock_vfs::{Problem, suggest};

use crate::declare::{FromLua, Options, Record, Result, ToLua, Typed, alias, describe};
use crate::realm::Realm;
use crate::vm::{Table, Value, Vm};

/// How many sounds of one realm can be heard of at once.
pub const MOST_SOUNDS: usize = 4096;

macro_rules! with_source {
    ($($first:expr),*; $($last:expr),* $(,)?) => {
        &[
            $($first,)*
            ("volume", "number?", "A factor on its amplitude, up to 10; 1 by default."),
            ("pitch", "number?", "A factor on its speed, from 0.05 to 8; 1 by default."),
            ("range", "number?", "The distance at which it has died away; 50 by default. It is at its loudest within a tenth of that."),
            ("group", "\"effects\"|\"music\"|\"ambience\"|\"voice\"|\"interface\"?", "The volume control that it obeys: `effects` by default, and `ambience` for an area."),
            ("priority", "number?", "When voices are short a higher one wins, however faint. By default 1 for music, voice and interface, and else 0."),
            ("subtitle", "string?", "What is shown while it is heard: the key of a message, or the words themselves."),
            $($last),*
        ]
    };
}

static SOURCE: Record = Record {
    name: "SoundSource",
    doc: "A sound that loops in a slot. With a `size` or a `radius` it fills an area. A path alone will do for one.",
    keys: with_source!(
        ("file", "string", "A WAV or Ogg Vorbis file.");
        ("size", "vector?", "The box that it fills, edge to edge."),
        ("radius", "number?", "The sphere that it fills."),
        ("edge", "number?", "How far outside its area it has died away; 5 by default."),
    ),
};

static PLAY: Record = Record {
    name: "SoundOptions",
    doc: "How a sound plays. With no `position` or `entity`, it is heard everywhere alike.",
    keys: with_source!(
        ("position", "vector?", "Where it is."),
        ("entity", "Entity?", "What it follows. A loop ends with its entity; another sound plays to its end.");
        ("pitch_variation", "number?", "How far its pitch may be off, by chance: 0.1 is up to a tenth either way."),
        ("loop", "boolean?", "Whether it plays until it is stopped."),
        ("fade", "number?", "Seconds in which it rises from silence."),
        ("start", "number?", "Seconds of the file to leave out."),
        ("player", "Player?", "In the simulation, the only player who hears it."),
        ("on_end", "fun()?", "Called when it has played to its end, heard or not, unless it was stopped."),
    ),
};

static CHANGE: Record = Record {
    name: "SoundChange",
    doc: "What is to change in a sound that is playing.",
    keys: &[
        ("volume", "number?", "Its new volume."),
        ("fade", "number?", "Seconds in which it comes to that volume."),
        ("pitch", "number?", "Its new pitch."),
        ("position", "vector?", "Its new place. It then follows no entity."),
    ],
};

/// The option tables of both realms.
pub static RECORDS: &[&Record] = &[&SOURCE, &PLAY, &CHANGE];

alias!(PlayOptions(Table) = "SoundOptions");
alias!(Change(Table) = "SoundChange");

fn read_source(options: &Options, file: Arc<str>, spread: Spread) -> Result<SoundSource> {
    use SoundGroup::{Ambience, Effects, Interface, Music, Voice};
    let groups =
        [("effects", Effects), ("music", Music), ("ambience", Ambience), ("voice", Voice), ("interface", Interface)];
    let usual = if let Spread::Point { .. } = spread { Effects } else { Ambience };
    let group = options.choice("group", &groups)?.unwrap_or(usual);
    let source = SoundSource {
        file,
        volume: options.get_or("volume", 1.0)?,
        pitch: options.get_or("pitch", 1.0)?,
        group,
        priority: options.get_or("priority", if matches!(group, Effects | Ambience) { 0.0 } else { 1.0 })?,
        subtitle: options.get::<Option<String>>("subtitle")?.map(Into::into),
        spread,
    };
    source.check().map(|()| source)
}

fn point(options: &Options) -> Result<Spread> {
    Ok(Spread::Point { range: options.get_or("range", SoundSource::RANGE)? })
}

/// Reads a slot's `sound`, if it has one.
pub fn source(slot: &Options) -> Result<Option<SoundSource>> {
    let read = |value: Value| {
        if let Value::String(file) = &value {
            let source = SoundSource::of(file.text().into());
            return source.check().map(|()| source);
        }
        let options = Options::new(&SOURCE, value)?;
        let (edge, range) = (options.get::<Option<f32>>("edge")?, options.get::<Option<f32>>("range")?);
        let spread = match (options.get::<Option<Vec3>>("size")?, options.get::<Option<f32>>("radius")?, range) {
            (None, None, _) if edge.is_none() => point(&options)?,
            (Some(size), None, None) => Spread::Box { size, edge: edge.unwrap_or(5.0) },
            (None, Some(radius), None) => Spread::Sphere { radius, edge: edge.unwrap_or(5.0) },
            _ => return Err("give it a `range`, or else one of `size` and `radius`, with any `edge`".to_owned()),
        };
        read_source(&options, options.get::<String>("file")?.into(), spread)
    };
    slot.get::<Option<Value>>("sound")?.map(read).transpose().map_err(|why| format!("`sound`: {why}"))
}

/// A number from -1 to 1 that looks like chance, and leaves the mods' random streams alone.
fn scatter(number: u64) -> f32 {
    let hash = blake3::hash(&number.to_le_bytes());
    f32::from(i16::from_le_bytes([hash.as_bytes()[0], hash.as_bytes()[1]])) / 32768.0
}

impl Realm {
    /// Reads the arguments of `sound.play`. What it follows, who hears it and its callback are left to the caller.
    pub fn new_sound(&self, id: SoundId, file: &str, options: Option<PlayOptions>) -> Result<(SoundCue, Options)> {
        let options = Options::optional(&PLAY, options.map(|it| it.0))?;
        let mut source = read_source(&options, self.asset_path(file).into(), point(&options)?)?;
        let variation = options.get_or("pitch_variation", 0.0f32)?;
        between("pitch_variation", variation, 0.0, 1.0)?;
        let (SoundId::Simulation(number) | SoundId::Client(number), (least, most)) = (id, SoundSource::PITCHES);
        source.pitch = (source.pitch * (1.0 + variation * scatter(number))).clamp(least, most);
        let (fade, position) = (options.get_or("fade", 0.0)?, options.get::<Option<Vec3>>("position")?);
        if position.is_some() && options.get::<Option<Value>>("entity")?.is_some() {
            return Err("a sound has a `position` or an `entity`, not both".into());
        }
        let cue = SoundCue {
            id,
            tick: self.tick.get(),
            position,
            entity: None,
            player: None,
            looping: options.get_or("loop", false)?,
            played: options.get_or("start", 0.0)?,
            level: if fade > 0.0 { 0.0 } else { source.volume },
            fade,
            stopping: false,
            source,
        };
        cue.check().map(|()| (cue, options))
    }

    /// The seconds of the sound at a full path, or of the silence that stands in for it.
    pub fn sound_length(&self, path: &str) -> f64 {
        let vfs = &self.setup.vfs;
        vfs.find(path)
            .map_or_else(|| Sound::placeholder().seconds(), |path| self.setup.assets.get::<Sound>(path).seconds())
    }

    /// [`Realm::sound_length`] for a path that the running script has just named, which is told if there is no such file.
    pub fn named_sound_length(&self, path: &str) -> f64 {
        if !self.setup.vfs.exists(path) {
            let problem = Problem::error(format!("there is no sound `{path}`, so silence plays in its place"));
            let beside = self.setup.vfs.list(path.rsplit_once('/').map_or("", |(folder, _)| folder));
            let help = match suggest(path, beside.iter().map(String::as_str)) {
                Some(other) => format!("did you mean `{other}`?"),
                None => "a path starts at the mod's root, or with the id of a mod that is loaded".into(),
            };
            self.setup.output.problem(self.here(problem.help(help)));
        }
        self.sound_length(path)
    }

    /// Names the metatable of handles, which has these methods.
    pub fn install_sound_handles(&self, methods: Table) {
        self.metatable("sound", [("__index", methods.into())]);
    }

    fn sound_metatable(&self) -> Table {
        self.hosts.borrow().get("<sound>").and_then(Value::as_table).cloned().expect("the realm has installed it")
    }

    /// Says that a sound was one too many.
    pub fn warn_of_too_many_sounds(&self) {
        let problem = Problem::warning("4,096 sounds are playing, so further ones are not heard");
        self.setup.output.problem(self.here(problem.help("stop the loops that are no longer needed")));
    }
}

impl Change {
    /// A sound with this change made. One that is being stopped stays on its way to silence.
    pub fn apply(self, mut cue: SoundCue) -> Result<SoundCue> {
        let options = Options::new(&CHANGE, self.0.into())?;
        let (volume, fade) = (options.get::<Option<f32>>("volume")?, options.get_or("fade", 0.0)?);
        if let Some(volume) = volume.filter(|_| !cue.stopping) {
            (cue.source.volume, cue.fade) = (volume, fade);
        }
        cue.source.pitch = options.get_or("pitch", cue.source.pitch)?;
        if let Some(position) = options.get::<Option<Vec3>>("position")? {
            (cue.position, cue.entity) = (Some(position), None);
        }
        settled(cue)
    }
}

/// A sound on its way to silence. A second stop can only hasten that.
pub fn stopped(mut cue: SoundCue, fade: Option<f32>) -> Result<SoundCue> {
    let fade = fade.unwrap_or(0.0).min(if cue.stopping { cue.fade } else { f32::INFINITY });
    (cue.source.volume, cue.fade, cue.stopping) = (0.0, fade, true);
    settled(cue)
}

fn settled(mut cue: SoundCue) -> Result<SoundCue> {
    cue.check()?;
    cue.advance(0.0);
    Ok(cue)
}

/// A sound, as a script holds it: a table with its number under `_id`.
pub struct SoundHandle(Table);

impl SoundHandle {
    pub fn new(realm: &Realm, number: u64) -> Self {
        let table = realm.vm.record([("_id", (number as f64).into())]);
        table.set_metatable(Some(&realm.sound_metatable()));
        Self(table.frozen())
    }

    pub fn number(&self) -> u64 {
        self.0.field("_id").as_number().map_or(0, |number| number as u64)
    }
}

impl Typed for SoundHandle {
    fn lua_type() -> String {
        "Sound".into()
    }
}

impl<C: crate::declare::Context> FromLua<C> for SoundHandle {
    fn from_lua(context: &C, value: Value) -> Result<Self> {
        let table = value.as_table().filter(|table| table.has_metatable(&context.realm().sound_metatable())).cloned();
        table.map(Self).ok_or_else(|| format!("expected a sound, got {}\nhelp: call it with a colon", describe(&value)))
    }
}

impl ToLua for SoundHandle {
    fn to_lua(self, _: &Vm) -> Value {
        self.0.into()
    }
}
