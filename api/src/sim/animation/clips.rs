//! Starting, steering and stopping clips.

use std::sync::Arc;

use tidelock_assets::Rig;
use tidelock_sim::{BASE_LAYER, Ease, Play, Ramp};

use super::{Name, bone_names_in, fade_ticks, options};
use crate::declare::{Options, Record, Result, Seconds, namespace};
use crate::sim::Sim;
use crate::sim::entity::Entity;

/// Seconds.
const FADE: f64 = 0.15;

/// The options of `play`.
pub static PLAY: Record = Record {
    name: "ClipOptions",
    doc: "How a clip plays.",
    keys: &[
        ("fade", "number?", "Seconds of the cross-fade to it, and from it at its end; 0.15 by default."),
        ("speed", "number?", "From 0 to 100; 1 by default."),
        ("loop", "boolean?", "Whether it repeats; by default, as its data says."),
        ("hold", "boolean?", "Whether it keeps its last pose, and does not fade out; by default, as its data says."),
        ("reverse", "boolean?", "Whether it runs from its end to its start."),
        ("start", "number?", "How many seconds of it to skip."),
        ("layer", "string?", "Any name; \"base\" by default. The others lie on that, in the order of their names."),
        ("weight", "number?", "How far it replaces the layers under it, from 0 to 1 (the default)."),
        ("mask", "string|string[]?", "The only bones that it moves, with all that hangs from them."),
        ("additive", "boolean?", "Whether it adds its motion to the layers under it."),
        ("toward", "string?", "A second clip, which runs in step with it."),
        ("blend", "number?", "How far the pose and the length go toward that clip, from 0 (the default) to 1."),
    ],
};

options!(ClipOptions = PLAY);

pub(super) fn layer_name(layer: Option<Name>) -> Arc<str> {
    layer.map_or_else(|| BASE_LAYER.into(), |name| name.0)
}

/// The clip that a script asks for, and the ticks of its fade.
fn read_play(rig: &Rig, name: Arc<str>, given: &Options, tick: u64) -> Result<(Play, u32)> {
    let toward = given.get::<Option<Name>>("toward")?.map(|name| name.0);
    let (clip, other) = (rig.clip(&name)?, toward.as_ref().map(|name| rig.clip(name)).transpose()?);
    let blend = given.get::<Option<f32>>("blend")?;
    if blend.is_some() && toward.is_none() {
        return Err("`blend` needs a second clip\nhelp: name it as `toward`".into());
    }
    let (blend, is_reversed) = (blend.unwrap_or(0.0).clamp(0.0, 1.0), given.get_or("reverse", false)?);
    let (ticks, loops) = (fade_ticks(given.get("fade")?, FADE), clip.loops.unwrap_or(rig.is_idle(&name)));

    let mut play = Play::new(Some(name), Arc::new(clip.timing(other, blend, is_reversed)), tick, ticks);
    (play.toward, play.is_reversed) = (toward, is_reversed);
    play.loops = given.get_or("loop", loops)?;
    play.holds = given.get_or("hold", clip.holds)?;
    play.is_additive = given.get_or("additive", false)?;
    play.weight = Ramp::fixed(given.get::<Option<f32>>("weight")?.unwrap_or(1.0).clamp(0.0, 1.0));
    play.mask = bone_names_in(given, "mask", 64)?.into_iter().map(|name| name.0).collect();
    play.mask.iter().try_for_each(|bone| rig.check_bone(bone))?;
    play.steer(tick, given.within("speed", 0.0..=100.0)?.unwrap_or(1.0), Ramp::fixed(blend));
    play.skip(given.within("start", 0.0..=1e6)?.unwrap_or(0.0).into());
    Ok((play, ticks))
}

/// Whether two differ at most in speed, weight and blend, and are loops.
fn is_same_loop(old: &Play, new: &Play) -> bool {
    (old.loops && new.loops)
        && (&old.clip, &old.toward, &old.mask) == (&new.clip, &new.toward, &new.mask)
        && (old.is_additive, old.is_reversed) == (new.is_additive, new.is_reversed)
}

impl Sim {
    fn is_limp(&self, entity: &Entity) -> bool {
        self.world.borrow().ragdoll(entity.slot).is_some()
    }
}

namespace!(
    /// Clips.
    pub static METHODS: Namespace<Sim> = Methods("Entity");

    /// Fades to a clip of its model. A loop that already plays goes on, with the new speed, weight and blend, so this can
    /// be called at each tick. A ragdoll ignores it.
    fn play(sim: &Sim, this: Entity, clip: Name, options: Option<ClipOptions>) -> Result {
        let (given, rig, tick) =
            (options.map(|it| it.0).unwrap_or_default(), sim.rig_of(&this)?, sim.world.borrow().tick());
        let layer = layer_name(given.get("layer")?);
        let (new, ticks) = read_play(&rig, clip.0, &given, tick).map_err(|why| sim.blame(&this, why))?;
        if sim.is_limp(&this) {
            return Ok(());
        }
        let world = sim.world.borrow();
        let old = world.animation(this.slot).and_then(|animation| animation.playing(&layer));
        let steering = |play: &Play| (play.speed(), play.blend().goal(), play.weight.goal());
        match old {
            Some(old) if is_same_loop(old, &new) && steering(old) == steering(&new) => return Ok(()),
            Some(old) if !is_same_loop(old, &new) => sim.release_waiters(this.id, &layer, old),
            _ => {}
        }
        drop(world);
        sim.animate(&this, |animation, tick| {
            match animation.playing_mut(&layer).filter(|old| is_same_loop(old, &new)) {
                Some(old) => {
                    old.weight = old.weight.toward(new.weight.goal(), tick, ticks, Ease::Out);
                    old.steer(tick, new.speed(), old.blend().toward(new.blend().goal(), tick, ticks, Ease::Out));
                    Ok(())
                }
                None => animation.play(&layer, new, tick),
            }
        })
    }

    /// Fades out the clip of a layer, by default of the base and over 0.15 seconds. There is no `on_clip_end` then.
    fn stop(sim: &Sim, this: Entity, layer: Option<Name>, fade: Option<Seconds>) -> Result {
        let (layer, world) = (layer_name(layer), sim.world.borrow());
        let old = world.animation(this.slot).and_then(|animation| animation.playing(&layer));
        let Some(old) = old.filter(|_| !sim.is_limp(&this)) else { return Ok(()) };
        sim.release_waiters(this.id, &layer, old);
        drop(world);
        sim.animate(&this, |animation, tick| {
            animation.stop(&layer, tick, fade_ticks(fade, FADE));
            Ok(())
        })
    }

    /// Returns the clip that a layer plays or holds, by default the base, and how far through it is from 0 to 1; or `nil`.
    fn playing(sim: &Sim, this: Entity, layer: Option<Name>) -> (Option<String>, Option<f64>) {
        let world = sim.world.borrow();
        let play = world.animation(this.slot).and_then(|animation| animation.playing(&layer_name(layer)));
        let play = play.filter(|_| !sim.is_limp(&this));
        (play.and_then(|it| it.clip.as_deref()).map(Into::into), play.map(|it| it.progress(world.tick() as f64).into()))
    }

    /// Returns the names of its model's clips, in order.
    fn clip_names(sim: &Sim, this: Entity) -> Result<Vec<String>> {
        let mut names: Vec<String> = sim.rig_of(&this)?.clip_names().map(Into::into).collect();
        names.sort();
        Ok(names)
    }

    /// Returns the seconds that a clip of its model lasts at a speed of 1.
    fn clip_length(sim: &Sim, this: Entity, clip: Name) -> Result<f64> {
        Ok(sim.rig_of(&this)?.clip(&clip.0).map_err(|why| sim.blame(&this, why))?.seconds().into())
    }
);
