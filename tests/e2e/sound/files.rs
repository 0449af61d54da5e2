//! Sound files of every kind, sound or broken, and options that make no sense.

use super::{Recording, TWO_TONES, record, stage, wav};

#[test]
fn wav_files_of_any_depth_and_rate_sound_alike() {
    let sandbox = stage("sound.play('Sounds\\\\A.WAV'); print(sound.length('sounds/a.wav'))");
    for (rate, bits) in [(8000, 8), (44_100, 16), (96_000, 24), (48_000, 32)] {
        sandbox.write("m/sounds/a.wav", wav(&[500.0, 700.0], 0.2, rate, bits));
        let heard = record(&sandbox, "", 12);
        let ([left, crossed], [_, right]) = (heard.sides(500.0, 0.1), heard.sides(700.0, 0.1));
        assert!(
            left > 0.95 && right > 0.95 && left < 1.05 && crossed < 0.02,
            "{rate} {bits}: {left} {right} {crossed}"
        );
    }
}

#[test]
fn a_wav_file_that_was_cut_off_lasts_as_long_as_what_is_left() {
    let sandbox = stage("print(sound.length('cut.wav'))");
    sandbox.write("m/cut.wav", &wav(&[500.0], 2.0, 8000, 16)[..44 + 16_000]);
    let seconds: f32 = sandbox.play("m", 1).lines()[0].parse().unwrap();
    assert!((0.9..1.1).contains(&seconds), "{seconds}");
}

#[test]
fn a_missing_or_broken_file_gives_silence_and_one_message() {
    let sandbox = stage(
        "world.spawn('thing', { model = { sound = 'bad.ogg' } })
        for _ = 1, 3 do
            sound.play('50.wav', { on_end = function() print(game.tick) end })
            sound.play('bad.ogg', { loop = true })
            sound.play('wide.wav')
        end",
    );
    sandbox.write("m/bad.ogg", &TWO_TONES[..900]);
    sandbox.write("m/wide.wav", wav(&[500.0; 6], 0.1, 8000, 16));
    let run = sandbox.run("m --headless --ticks 61 --record-sound out.wav").exits(0);
    let run = run.says("did you mean `m/500.wav`?").says("m/init.lua:6").says("more than two channels");
    let count = |part| run.stderr.matches(part).count();
    assert_eq!([count("did you mean"), count("save it as Ogg")], [1, 2], "{}", run.stderr);
    assert_eq!(run.lines(), ["60"; 3]);
    assert_eq!(Recording::read(&sandbox).peak(), 0.0);
}

#[test]
fn no_damage_to_a_file_stops_the_game() {
    let sandbox = stage("for n = 0, 199 do sound.play(n .. '.bin', { loop = true, start = n % 3, pitch = 0.2 }) end");
    let short = wav(&[500.0], 0.05, 8000, 16);
    for number in 0..200 {
        let (mut bytes, reach) =
            if number % 2 == 0 { (short.clone(), 44) } else { (TWO_TONES.to_vec(), TWO_TONES.len()) };
        match number % 5 {
            0 => bytes.truncate(number * 37 % reach),
            kind => bytes[(number / 2 * 131 + number / 44) % reach] = [0, 1, 0x80, 0xff][kind - 1],
        }
        sandbox.write(&format!("m/{number}.bin"), bytes);
    }
    sandbox.run("m --headless --ticks 2 --record-sound out.wav --set sound_voices=256").exits(0).says("cannot be read");
}

#[test]
fn senseless_options_are_refused_with_their_cause() {
    for (call, cause) in [
        ("sound.play('500.wav', { volum = 1 })", "did you mean `volume`?"),
        ("sound.play('500.wav', { pitch = 0 })", "`pitch` must be from 0.05 to 8, but is 0"),
        ("sound.play('500.wav', { start = 0 / 0 })", "`start` must be from 0"),
        ("sound.play('500.wav', { group = 'sfx' })", "choose one of effects, music"),
        ("sound.play('500.wav', { position = V(0, 0, 0), entity = world.spawn('thing') })", "not both"),
        ("sound.play('500.wav'):change({ volume = -1 })", "`volume` must be from 0 to 10"),
        ("sound.play('500.wav').stop(1)", "call it with a colon"),
        ("world.spawn('thing', { model = { sound = { file = '500.wav', range = 5, radius = 5 } } })", "or else one of"),
    ] {
        stage(call).run("m --headless --ticks 1 --strict").exits(1).says(cause).says("m/init.lua:4");
    }
}

#[test]
fn a_recording_that_cannot_be_written_fails_the_run() {
    stage("").run("m --headless --ticks 1 --record-sound mods").exits(1).says("cannot write mods");
}
