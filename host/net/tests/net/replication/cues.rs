//! Effects and sounds.

use glam::{Quat, Vec3};
use tidelock_sim::{Color, Cue, Effect, EffectCue, EffectKind, PlayerId, SoundCue, SoundId, SoundSource};

use super::rig::{Line, Rig};

pub fn sound(number: u64, tick: u64, position: Option<Vec3>) -> SoundCue {
    SoundCue {
        id: SoundId::Simulation(number),
        tick,
        source: SoundSource::of("test/shot.wav".into()),
        position,
        entity: None,
        player: None,
        looping: false,
        played: 0.0,
        level: 1.0,
        fade: 0.0,
        stopping: false,
    }
}

pub fn beam(position: Vec3, to: Vec3) -> Cue {
    let kind = EffectKind::Beam { to, color: Color([255; 4]), width: 0.1, length: None };
    Cue::Effect(EffectCue::Start(
        Effect { kind, position, orientation: Quat::IDENTITY, entity: None, duration: 1.0 }.into(),
    ))
}

#[test]
fn each_cue_happens_once_in_spite_of_loss_and_repeats() {
    let mut rig = Rig::new(3, Line { loss: 0.2, repeats: 0.3, delay: 5, jitter: 4 });
    let (mut sent, mut heard) = (Vec::new(), Vec::new());
    for tick in 0..700 {
        if tick < 600 {
            rig.cues = vec![Cue::Sound(sound(tick, tick, None)), beam(Vec3::ZERO, Vec3::Y * tick as f32)];
            sent.extend(rig.cues.clone());
        }
        rig.run(1);
        heard.extend(rig.mirror.take_cues(rig.mirror.newest_tick()));
    }
    assert_eq!(heard.len(), sent.len());
    assert!(sent.iter().all(|cue| heard.contains(cue)));
}

#[test]
fn a_cue_waits_for_its_tick() {
    let mut rig = Rig::clean();
    rig.run(9);
    rig.tick(|rig| rig.cues.push(Cue::Effect(EffectCue::Clear)));
    rig.run(5);
    assert_eq!(rig.mirror.take_cues(9), []);
    assert_eq!(rig.mirror.take_cues(10), [Cue::Effect(EffectCue::Clear)]);
}

#[test]
fn cues_go_only_to_those_who_could_notice_them() {
    let (mut rig, far) = (Rig::clean(), Vec3::X * 2000.0);
    let for_player = |id| Cue::Sound(SoundCue { player: Some(PlayerId(id)), ..sound(1, 0, None) });
    let wanted = [for_player(1), Cue::Sound(sound(2, 0, Some(Vec3::X * 40.0))), beam(far, -far)];
    rig.cues = vec![for_player(2), Cue::Sound(sound(3, 0, Some(Vec3::X * 400.0))), beam(far, far * 2.0)];
    rig.cues.extend(wanted.clone());
    rig.run(5);
    assert_eq!(rig.mirror.take_cues(5), wanted);
}
