//! What happens in real time: pauses and the time scale, and ALSA, which plays into a file of the test's own.

use std::fs;
use std::sync::Arc;

use glam::Vec3;
use tidelock_assets::Library;
use tidelock_sim::{PlayerId, Replica, SoundCue, SoundGroup, SoundId, SoundSource};
use tidelock_sound::{Listener, Moment, Settings, Tape};
use tidelock_vfs::{Catalog, Selection};

use super::{Recording, stage};

#[test]
fn a_pause_holds_and_the_time_scale_bends_all_but_music_and_others_sounds_stay_unheard() {
    let sandbox = stage("");
    let selection = Selection { named: vec!["m".into()], ..Selection::default() };
    let plan = Catalog::scan(&[sandbox.path("mods")], &[], &[]).select(&selection).unwrap();
    let assets = Arc::new(Library::new(plan.vfs.clone()));
    let cue = |id, file: &str, group, player| SoundCue {
        id: SoundId::Client(id),
        tick: 0,
        source: SoundSource { group, ..SoundSource::of(file.into()) },
        position: None,
        entity: None,
        player: Some(PlayerId(player)),
        looping: group == SoundGroup::Music,
        played: 0.0,
        level: 1.0,
        fade: 0.0,
        stopping: false,
    };
    let mut cues = vec![
        cue(1, "m/500.wav", SoundGroup::Effects, 1),
        cue(2, "m/700.wav", SoundGroup::Music, 1),
        cue(3, "m/1100.wav", SoundGroup::Effects, 2),
    ];
    let (mut tape, mut mixer) = Tape::create(&sandbox.path("out.wav")).unwrap();
    for speed in [1.0, 0.0, 0.0, 0.0, 2.0, 1.0] {
        let moment = Moment {
            replica: &Replica::default(),
            blend: 1.0,
            assets: &assets,
            player: PlayerId(1),
            listener: Listener::new(Vec3::ZERO, Vec3::NEG_Z),
            real_dt: 0.2,
            speed,
            settings: Settings { volumes: [1.0; 5], voices: 8 },
        };
        mixer.update(&moment, &std::mem::take(&mut cues));
        tape.record(0.2).unwrap();
    }
    tape.finish().unwrap();
    let heard = Recording::read(&sandbox);
    heard.has(&[(500.0, 0.1, 1.0), (500.0, 0.6, 0.0), (1000.0, 0.84, 1.0), (1000.0, 0.96, 0.0), (500.0, 1.1, 0.0)]);
    heard.has(&[(700.0, 0.6, 1.0), (700.0, 0.84, 1.0), (1100.0, 0.1, 0.0)]);
}

#[cfg(target_os = "linux")]
mod alsa {
    use super::*;
    use crate::support::{Live, Sandbox, eventually};
    use crate::x_server::XServer;

    /// Plays a loop in a window, with `device` as ALSA's default.
    fn play(device: &str) -> (Live, XServer, Sandbox) {
        let sandbox = stage("sound.play('500.wav', { loop = true }); timer.every(0.5, print, 'alive')");
        sandbox.put(".asoundrc", format!("pcm.!default {{ {device} }}"));
        let server = XServer::start(&sandbox, [160, 90]);
        (server.play(&sandbox, "m --set no_picture=1"), server, sandbox)
    }

    #[test]
    #[ignore = "needs Xvfb and libasound"]
    fn a_window_plays_through_alsa() {
        let (game, _server, sandbox) = play("type file; slave.pcm { type null }; file out.raw; format raw");
        let is_heard = || {
            let bytes = fs::read(sandbox.path("out.raw")).unwrap_or_default();
            let samples: Vec<_> = bytes.as_chunks().0.iter().map(|pair| i16::from_le_bytes(*pair)).collect();
            let last = samples.len().checked_sub(9600).map(|start| Recording::of(&samples[start & !1..]));
            last.is_some_and(|last| (last.level(500.0, 0.0) - 1.0).abs() < 0.03)
        };
        assert!(eventually(is_heard));
        let said = game.terminate().stderr;
        assert!(!said.contains("silent"), "{said}");
    }

    #[test]
    #[ignore = "needs Xvfb and libasound"]
    fn a_device_that_is_lost_is_opened_again() {
        // Each lasts a second: the first fifth is written at once, before a frame has brought the voice back.
        let (game, _server, sandbox) = play("type file; slave.pcm { type null }; file \"|head -c 200000 >> out.raw\"");
        let is_heard_again = || {
            let bytes = fs::read(sandbox.path("out.raw")).unwrap_or_default();
            bytes.iter().skip(200_000).any(|byte| *byte != 0)
        };
        assert!(eventually(is_heard_again));
        let said = game.terminate().stderr;
        assert!(said.matches("device was lost").count() == 1 && !said.contains("ALSA"), "{said}");
    }

    #[test]
    #[ignore = "needs Xvfb and libasound"]
    fn with_no_device_the_game_runs_silent_with_one_note() {
        let (mut game, _server, _sandbox) = play("type unheard_of");
        game.says("the game is silent, because there is no sound device");
        (0..2).for_each(|_| _ = game.prints("alive"));
        let said = game.terminate().stderr;
        assert!(said.matches("silent").count() == 1 && !said.contains("ALSA"), "{said}");
    }
}
