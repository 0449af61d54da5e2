//! Every sound that is playing, and which of them get a voice. One without a voice goes on unheard, and keeps its place.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;

use glam::Affine3A;
use tidelock_assets::{Asset, Library, Sound};
use tidelock_sim::{EntityId, PlayerId, Replica, SoundCue, SoundId, TICK_SECONDS};

use crate::backend::Manager;
use crate::slots::{self, Slot};
use crate::space::{Heard, Listener};
use crate::subtitles::{Subtitle, Subtitles};
use crate::voice::{Tone, Voice};

/// As many as the two realms can have playing.
const MOST_SOUNDS: usize = 8192;
/// A sound that would play faster than this, with the time scale, is left out.
const MOST_SPEED: f32 = 16.0;
const AUDIBLE: f32 = 1e-3;
/// Fainter sounds show no subtitle.
const INTELLIGIBLE: f32 = 0.02;
/// How much louder a sound must be to take another's voice, so that two alike do not take turns.
const TENURE: f32 = 1.25;

/// What the player has chosen.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// The volume of each [`SoundGroup`](tidelock_sim::SoundGroup), in their order.
    pub volumes: [f32; 5],
    /// How many sounds may be heard at once.
    pub voices: usize,
}

/// The game in one frame.
pub struct Moment<'a> {
    /// What the simulation has published.
    pub replica: &'a Replica,
    /// The moment between its last two ticks.
    pub blend: f32,
    /// Where sounds come from. Another library than before means that the game was loaded or reloaded.
    pub assets: &'a Arc<Library>,
    /// Who is listening.
    pub player: PlayerId,
    /// From where.
    pub listener: Listener,
    /// Real seconds since the last frame.
    pub real_dt: f64,
    /// Game seconds to a real one; 0 in a pause.
    pub speed: f64,
    /// What the player has chosen.
    pub settings: Settings,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    Played(SoundId),
    Slot(EntityId, usize),
    /// A loop of the client that a reload has replaced. The new client may take it over in its first frame.
    Orphan(u64),
}

struct Playing {
    /// Kept up to the present.
    cue: SoundCue,
    sound: Arc<Sound>,
    voice: Option<Voice>,
    heard: Heard,
    /// Whether the replica has it in this frame.
    is_listed: bool,
}

impl Playing {
    fn new(cue: SoundCue, sound: Arc<Sound>) -> Self {
        Self { cue, sound, voice: None, heard: Heard::default(), is_listed: false }
    }

    /// Takes a change, but stays at its own place in the file, which is the one that has been heard.
    fn change(&mut self, cue: &SoundCue) {
        let position = if cue.entity.is_some() { self.cue.position } else { cue.position };
        self.cue = SoundCue { played: self.cue.played, position, ..cue.clone() };
    }

    fn speed(&self, moment: &Moment) -> f64 {
        if self.cue.keeps_real_time() { 1.0 } else { moment.speed }
    }

    /// A voice knows best, since the device has a clock of its own.
    fn is_over(&self) -> bool {
        let is_stopped = self.cue.stopping && self.cue.fade == 0.0;
        is_stopped
            || self.voice.as_ref().map_or_else(|| self.cue.remaining(self.sound.seconds()) == Some(0.0), Voice::is_over)
    }

    fn locate(&mut self, moment: &Moment) {
        let followed = self.cue.entity.map(|id| moment.replica.entity(id));
        self.cue.position = followed.flatten().map(|entity| entity.pose(moment.blend).0).or(self.cue.position);
        self.heard = match self.cue.position {
            _ if self.cue.looping && matches!(followed, Some(None)) => Heard::default(),
            Some(position) => moment.listener.hear(self.cue.source.spread, Affine3A::from_translation(position)),
            None => Heard::EVERYWHERE,
        };
    }

    fn tone(&self, moment: &Moment) -> Tone {
        let SoundCue { source, level, .. } = &self.cue;
        let gains = self.heard.gains(level * moment.settings.volumes[source.group as usize]);
        Tone { gains, speed: source.pitch * self.speed(moment) as f32, is_mono: self.heard.is_point }
    }
}

/// `sound.play` has told of a file that is missing, with the line that asked for it.
fn played_file(assets: &Library, path: &str) -> Arc<Sound> {
    assets.vfs().find(path).map_or_else(|| Arc::new(Sound::placeholder()), |path| assets.get(path))
}

/// Decides what is heard. It comes with a [`Device`](crate::Device) or a [`Tape`](crate::Tape).
pub struct Mixer {
    manager: Manager,
    sounds: BTreeMap<Key, Playing>,
    subtitles: Subtitles,
    /// Of the last frame.
    assets: std::sync::Weak<Library>,
    tick: u64,
}

impl Mixer {
    pub(crate) fn new(manager: Manager) -> Self {
        Self { manager, sounds: BTreeMap::new(), subtitles: Subtitles::default(), assets: Default::default(), tick: 0 }
    }

    /// Plays one frame, with the sounds that have started or changed since the last.
    pub fn update(&mut self, moment: &Moment, cues: &[SoundCue]) {
        self.take(moment, cues);
        self.follow_simulation(moment);
        slots::audible(moment).into_iter().for_each(|slot| self.follow_slot(moment, slot));
        self.sounds.retain(|key, playing| match key {
            Key::Played(SoundId::Simulation(_)) => playing.is_listed || !playing.cue.looping && !playing.is_over(),
            Key::Played(SoundId::Client(_)) => !playing.is_over(),
            Key::Slot(..) => playing.is_listed,
            Key::Orphan(_) => false,
        });
        self.give_voices(moment);
    }

    /// A frame in which nothing is heard. It keeps only the client's loops, which nothing would tell it of again.
    pub fn skip(&mut self, moment: &Moment, cues: &[SoundCue]) {
        self.take(moment, cues);
        self.subtitles = Subtitles::default();
        self.sounds.retain(|key, playing| {
            playing.voice = None;
            matches!(key, Key::Played(SoundId::Client(_))) && playing.cue.looping && !playing.is_over()
        });
    }

    /// The words to show, oldest first. They take no notice of the player's volumes.
    pub fn subtitles(&self) -> &[Subtitle] {
        &self.subtitles.0
    }

    fn take(&mut self, moment: &Moment, cues: &[SoundCue]) {
        if self.assets.as_ptr() != Arc::as_ptr(moment.assets) {
            self.change_game(moment);
        }
        self.tick = moment.replica.tick;
        for playing in self.sounds.values_mut() {
            playing.cue.advance(moment.real_dt * playing.speed(moment));
            playing.is_listed = false;
        }
        for cue in cues.iter().filter(|cue| cue.player.is_none_or(|player| player == moment.player)) {
            let key = Key::Played(cue.id);
            if let Some(mut playing) = self.sounds.remove(&key).or_else(|| self.adopt(cue)) {
                playing.change(cue);
                self.sounds.insert(key, playing);
            } else if self.sounds.len() < MOST_SOUNDS {
                self.sounds.insert(key, Playing::new(cue.clone(), played_file(moment.assets, &cue.source.file)));
            }
        }
    }

    fn adopt(&mut self, cue: &SoundCue) -> Option<Playing> {
        let is_heir = |old: &Playing| cue.looping && old.cue.source.file == cue.source.file;
        let key = *self.sounds.range(Key::Orphan(0)..).find(|(_, old)| is_heir(old))?.0;
        self.sounds.remove(&key)
    }

    /// After a reload sounds play on, from their new files. After a load they start where the save had them.
    fn change_game(&mut self, moment: &Moment) {
        self.assets = Arc::downgrade(moment.assets);
        let most_ticks = (moment.real_dt * moment.speed / TICK_SECONDS) as u64 + 2;
        let is_same_world = moment.replica.tick.checked_sub(self.tick).is_some_and(|ticks| ticks <= most_ticks);
        for (key, mut playing) in std::mem::take(&mut self.sounds) {
            let is_same_sound = |cue: &SoundCue| cue.id == playing.cue.id && cue.source.file == playing.cue.source.file;
            let key = match key {
                Key::Played(SoundId::Client(id)) if playing.cue.looping && !playing.cue.stopping => Key::Orphan(id),
                Key::Played(SoundId::Simulation(_))
                    if is_same_world && moment.replica.sounds.iter().any(is_same_sound) =>
                {
                    key
                }
                Key::Slot(..) if is_same_world => key,
                _ => continue,
            };
            let file = &playing.cue.source.file;
            let sound =
                if let Key::Slot(..) = key { moment.assets.get(file) } else { played_file(moment.assets, file) };
            playing.voice = playing.voice.filter(|_| sound.is_same(&playing.sound));
            self.sounds.insert(key, Playing { sound, ..playing });
        }
    }

    /// Catches up with the simulation's sounds whose cues never came: those of a save, and those lost in a flood.
    fn follow_simulation(&mut self, moment: &Moment) {
        for cue in &moment.replica.sounds {
            let present = || {
                let mut present = cue.clone();
                present.advance(moment.replica.tick.saturating_sub(cue.tick) as f64 * TICK_SECONDS);
                present
            };
            let playing = self.sounds.entry(Key::Played(cue.id));
            let playing =
                playing.or_insert_with(|| Playing::new(present(), played_file(moment.assets, &cue.source.file)));
            if (playing.cue.tick, playing.cue.stopping, &playing.cue.source) != (cue.tick, cue.stopping, &cue.source) {
                playing.change(&present());
            }
            playing.is_listed = true;
        }
    }

    fn follow_slot(&mut self, moment: &Moment, Slot { entity, index, source, heard }: Slot) {
        let playing = match self.sounds.entry(Key::Slot(entity, index)) {
            Entry::Occupied(known) if known.get().cue.source.file == source.file => known.into_mut(),
            entry => {
                let sound = moment.assets.get::<Sound>(&source.file);
                // Each entity starts at a place of its own, or two fires would sound like one.
                let lead = (entity.0 as f64 * 0.618_034).fract() * sound.seconds();
                let cue = SoundCue {
                    id: SoundId::Simulation(0),
                    tick: moment.replica.tick,
                    source: source.clone(),
                    position: None,
                    entity: Some(entity),
                    player: None,
                    looping: true,
                    played: lead + moment.replica.tick as f64 * TICK_SECONDS * f64::from(source.pitch),
                    level: source.volume,
                    fade: 0.0,
                    stopping: false,
                };
                entry.insert_entry(Playing::new(cue, sound)).into_mut()
            }
        };
        (playing.cue.source, playing.cue.level) = (source.clone(), source.volume);
        (playing.heard, playing.is_listed) = (heard, true);
    }

    fn give_voices(&mut self, moment: &Moment) {
        let mut ranked = Vec::new();
        for (key, playing) in &mut self.sounds {
            if let Key::Played(_) = key {
                playing.locate(moment);
            }
            if playing.is_over() {
                playing.voice = None;
                playing.cue.played = playing.cue.played.max(playing.sound.seconds());
                continue;
            }
            // One that is fading in counts as it will be, so that it plays from its beginning.
            let SoundCue { source, level, .. } = &playing.cue;
            let presence = playing.heard.gain * level.max(source.volume);
            let tenure = if playing.voice.is_some() { TENURE } else { 1.0 };
            ranked.push((presence * moment.settings.volumes[source.group as usize] * tenure, presence, playing));
        }
        ranked.sort_by(|a, b| b.2.cue.source.priority.total_cmp(&a.2.cue.source.priority).then(b.0.total_cmp(&a.0)));
        let intelligible = ranked.iter().filter(|(_, presence, _)| *presence >= INTELLIGIBLE);
        self.subtitles.update(moment.real_dt, intelligible.map(|(.., playing)| &playing.cue.source));

        let mut voices = moment.settings.voices;
        for (loudness, _, playing) in ranked {
            let (tone, sound) = (playing.tone(moment), &playing.sound);
            if voices == 0 || loudness < AUDIBLE || tone.speed > MOST_SPEED || sound.is_silent() {
                playing.voice = None;
                continue;
            }
            voices -= 1;
            match &mut playing.voice {
                Some(voice) => voice.set(tone),
                None => {
                    let start = playing.cue.played % sound.seconds();
                    playing.voice = Voice::start(&mut self.manager, sound.clone(), start, playing.cue.looping, tone);
                }
            }
        }
    }
}
