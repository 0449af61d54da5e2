//! Servers and clients that send what they should not.

use std::sync::LazyLock;

use glam::{Quat, Vec3};
use proptest::prelude::*;
use tidelock_net::replication::{Allowance, Feed, Mirror, Source};
use tidelock_sim::{BodyDef, BodyKind, Cue, EntityId, Plain, Replica, Shape, is_usable};

use super::convergence::stir;
use super::cues::{beam, sound};
use super::rig::{Dice, Parcel, Rig, list, model};

/// All that a server sent in a busy second.
static TAPE: LazyLock<Vec<Parcel>> = LazyLock::new(|| {
    let (mut rig, mut dice) = (Rig::clean(), Dice::new(4));
    rig.tape = Some(Vec::new());
    for tick in 0..60 {
        rig.cues = vec![beam(Vec3::ZERO, dice.vector(9.0)), Cue::Sound(sound(tick, tick, None))];
        rig.tick(|rig| (0..8).for_each(|_| stir(rig, &mut dice)));
    }
    rig.tape.unwrap()
});

fn assert_sound(mirror: &mut Mirror, tick: u64) {
    let replica = mirror.replica(tick);
    assert!(replica.entities.is_sorted_by(|a, b| a.id < b.id));
    for entity in &replica.entities {
        assert!([entity.position, entity.previous_position, entity.velocity].into_iter().all(is_usable));
        assert!(entity.orientation.is_normalized() && entity.previous_orientation.is_normalized());
        entity.body.iter().for_each(|body| body.check().unwrap());
        entity.model.iter().for_each(|model| model.check().unwrap());
        entity.animation.iter().for_each(|animation| animation.check().unwrap());
    }
    replica.weather.check().unwrap();
    mirror.take_cues(tick).iter().for_each(|cue| cue.check().unwrap());
}

proptest! {
    #![proptest_config(crate::seeded(400))]

    #[test]
    fn damaged_messages_leave_a_mirror_sound(seed: u64, share in 0.02_f32..0.5) {
        let (mut mirror, mut dice) = (Mirror::default(), Dice::new(seed));
        for (tick, mut parcel) in (0..).zip(TAPE.iter().cloned()) {
            let (Parcel::State(bytes) | Parcel::Bulk(bytes) | Parcel::Ack(bytes)) = &mut parcel;
            while !bytes.is_empty() && dice.share() < share {
                let at = dice.below(bytes.len());
                match dice.below(8) {
                    0 => bytes.truncate(at),
                    1 => _ = bytes.splice(at..at, [0xff; 8]),
                    2 => bytes[at] = [0, 0x7f, 0xff][dice.below(3)],
                    _ => bytes[at] ^= 1 << dice.below(8),
                }
            }
            _ = match parcel {
                Parcel::State(packet) => mirror.hear_state(&packet),
                Parcel::Bulk(message) | Parcel::Ack(message) => mirror.hear_bulk(&message),
            };
            assert_sound(&mut mirror, tick);
        }
    }

    #[test]
    fn random_bytes_leave_a_mirror_sound(bytes in prop::collection::vec(prop_oneof![0_u8..4, any::<u8>()], 0..200)) {
        let mut mirror = Mirror::default();
        _ = mirror.hear_state(&bytes);
        _ = mirror.hear_bulk(&[&(bytes.len() as u32).to_le_bytes(), &*bytes].concat());
        assert_sound(&mut mirror, u64::MAX);
    }
}

#[test]
fn false_acknowledgements_do_not_make_a_feed_send_more_or_fail() {
    let (mut rig, mut dice) = (Rig::clean(), Dice::new(9));
    let (mut source, mut feed, mut bytes) = (Source::default(), Feed::default(), 0);
    for tick in 1..=900_u64 {
        (0..8).for_each(|_| stir(&mut rig, &mut dice));
        source.update(&rig.game);
        let outgoing = feed.send(&source, &rig.view, 0, &[], Allowance::default());
        bytes += if tick > 300 { outgoing.state.iter().map(Vec::len).sum() } else { 0 };
        let claim = (dice.below(2 * tick as usize) as u64, dice.below(1 << 20) as u128, dice.below(1 << 24) as u64);
        feed.hear(&postcard::to_stdvec(&claim).unwrap());
        feed.hear(&dice.noise(12));
    }
    assert!(bytes < 10 * 60_000, "{bytes}");
}

/// Why a mirror refuses a game that something has been done to.
fn refusal(spoil: impl FnOnce(&mut Replica)) -> String {
    let (mut rig, mut source, mut feed) = (Rig::clean(), Source::default(), Feed::default());
    rig.spawn(1, Vec3::ZERO);
    rig.view.center = None;
    spoil(&mut rig.game);
    let heard = (0..9).try_for_each(|_| {
        source.update(&rig.game);
        let outgoing = feed.send(&source, &rig.view, 0, &[], Allowance::default());
        outgoing.bulk.iter().try_for_each(|message| rig.mirror.hear_bulk(message))?;
        outgoing.state.iter().try_for_each(|packet| rig.mirror.hear_state(packet))?;
        feed.hear(&rig.mirror.ack());
        Ok(())
    });
    heard.map_or_else(|why: tidelock_net::replication::Malformed| why.0, |()| "none".into())
}

#[test]
fn what_a_save_could_not_hold_is_refused() {
    let (flat, deep) = (Shape::Sphere { radius: f32::NAN }, (0..50).fold(Plain::Nil, |inner, _| list([inner])));
    let refusals = [
        (refusal(|_| {}), "none"),
        (refusal(|game| game.entities[0].model = model(flat.clone())), "in a model, `radius`"),
        (
            refusal(|game| game.entities[0].body = Some(BodyDef::new(BodyKind::Static, flat.clone()).into())),
            "in a body",
        ),
        (refusal(|game| game.entities[0].velocity.x = f32::INFINITY), "not finite"),
        (refusal(|game| game.entities[0].orientation = Quat::from_array([0.0; 4])), "no rotation"),
        (refusal(|game| game.gravity.y = f32::NAN), "`gravity`"),
        (refusal(|game| _ = game.shared.insert("test".into(), deep.clone())), "nested too deeply"),
        (refusal(|game| game.players[0].shared = deep.clone()), "cannot be read"),
    ];
    for (refusal, expected) in refusals {
        assert!(refusal.contains(expected), "{refusal:?} lacks {expected:?}");
    }
}

#[test]
fn a_thing_is_refused_by_the_size_that_it_claims() {
    let mut record = postcard::to_stdvec(&(0_u8, 2_u64, 0_u64, postcard::to_stdvec(&(1_u64 << 40)).unwrap())).unwrap();
    record.splice(..0, (record.len() as u32).to_le_bytes());
    for message in [record, u32::MAX.to_le_bytes().into()] {
        assert!(Mirror::default().hear_bulk(&message).unwrap_err().0.contains("too large"));
    }
}

#[test]
fn names_are_plain_text_and_families_have_no_rings() {
    let mut rig = Rig::clean();
    rig.game.players[0].name = "Ann\n\u{1b}[2J\u{202e}".into();
    rig.spawn(1, Vec3::ZERO).parent = Some(EntityId(2));
    rig.spawn(2, Vec3::X).parent = Some(EntityId(1));
    rig.fill();
    let seen = rig.newest();
    assert_eq!(seen.players[0].name, "Ann [2J");
    assert_eq!(seen.entities.iter().map(|entity| entity.parent).collect::<Vec<_>>(), [Some(EntityId(2)), None]);
}
