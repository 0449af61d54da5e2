//! A hub and honest guests, on loopback.

use std::time::Duration;

use tidelock_net::session::{GuestEvent, HubEvent, Phase};
use tidelock_sim::{ChatLine, Input, Message, Plain, PlayerId};

use super::rig::{DOWN, Dice, Rig, UP, Visitor, act, look};
use crate::relay::{Relay, Weather};

const ADA: PlayerId = PlayerId(2);

fn message(name: &str, number: u64) -> Message {
    Message { name: name.into(), args: vec![Plain::Number(number as f64)] }
}

fn send(player: PlayerId, args: Vec<Plain>) -> Input {
    Input::Message { player, name: "hello".into(), args }
}

fn noise(bytes: usize) -> Vec<u8> {
    let mut dice = Dice(1);
    (0..bytes).map(|_| (dice.roll() * 256.0) as u8).collect()
}

/// Turns, taps and sends messages both ways for a while, and checks that all of it arrives, once and in order.
fn play_a_while(rig: &mut Rig) {
    let mut sent = Vec::new();
    for round in 0..40 {
        let frames = rig.visitors[0].guest.stats().frames;
        rig.visitors[0].inputs.push(send(PlayerId(1), vec![Plain::Number(round as f64)]));
        rig.messages.push((ADA, message("tick", rig.tick + 1)));
        sent.push(message("tick", rig.tick + 1));
        rig.until("a frame", |rig| rig.visitors[0].guest.stats().frames > frames);
    }
    rig.until("the messages", |rig| rig.said.len() == 40 && rig.visitors[0].messages().len() == 40);
    assert_eq!(rig.said, (0..40).map(|round| send(ADA, vec![Plain::Number(round.into())])).collect::<Vec<_>>());
    assert_eq!(rig.visitors[0].messages(), sent.iter().collect::<Vec<_>>());
    for seen in &rig.visitors[0].seen {
        let is_due = |sent: &Message| matches!(sent.args[0], Plain::Number(tick) if tick as u64 <= seen.replica.tick);
        assert!(seen.messages.iter().all(is_due));
    }

    let first = rig.visitors[0].guest.stats().frames;
    rig.visitors[0].inputs.extend([act("look", look(1.0)), act("walk", DOWN)]);
    rig.until("a walk", |rig| rig.visitors[0].inputs.is_empty() && rig.avatars[&ADA].walked >= 32);
    let last = rig.visitors[0].guest.stats().frames;
    rig.visitors[0].inputs.extend([act("look", look(0.0)), act("walk", UP)]);
    let authority = |rig: &Rig| rig.visitors[0].seen.last().unwrap().authority.clone().unwrap();
    rig.until("the last frame to be played", |rig| authority(rig).frame > last);
    assert_eq!(authority(rig).state, Plain::Number((last - first) as f64));
    rig.until("the walk to be seen", |rig| rig.visitors[0].seen.last().unwrap().replica.entities[0].position.x > 1.9);

    // The server's word on a frame is always exactly what the frames up to it add up to.
    for seen in &rig.visitors[0].seen {
        let Some(authority) = &seen.authority else { continue };
        assert_eq!(authority.state, Plain::Number((authority.frame.clamp(first, last) - first) as f64));
        assert!(seen.frames.windows(2).all(|pair| pair[1].number == pair[0].number + 1));
    }
}

#[test]
fn a_guest_fetches_the_mods_and_plays() {
    let data = noise(600_000);
    let mut rig = Rig::new(&data);
    rig.admit(rig.hub.address());
    assert!(rig.visitors[0].games() == [(data, false)]);
    assert!(matches!(rig.events[..], [HubEvent::Arrived { .. }, HubEvent::Ready { .. }]));
    assert_eq!(rig.visitors[0].guest.player(), Some(ADA));
    assert!(rig.visitors[0].guest.stats().downloaded_bytes >= 600_000);
    play_a_while(&mut rig);
    rig.visitors.clear();
    rig.until("the goodbye", |rig| matches!(rig.events.last(), Some(HubEvent::Left { player: Some(ADA), .. })));
}

#[test]
fn a_guest_plays_through_delay_jitter_and_loss() {
    let data = noise(100_000);
    let mut rig = Rig::new(&data);
    let relay = Relay::start(rig.hub.address(), Weather::bad(5));
    rig.frame_time = Duration::from_secs(1) / 60;
    rig.admit(relay.address());
    assert!(rig.visitors[0].games() == [(data, false)]);
    play_a_while(&mut rig);
    rig.until("a ping", |rig| rig.visitors[0].seen.last().unwrap().replica.players[0].ping >= 100);
}

#[test]
fn a_reload_does_not_interrupt_play_and_its_messages_wait_for_its_scripts() {
    let mut rig = Rig::playing();
    rig.visitors[0].inputs.push(act("walk", DOWN));
    rig.visitors[0].is_loading = true;
    rig.announce(b"second", true);
    rig.messages.push((ADA, message("new", 1)));
    let (later, seen) = (rig.tick + 30, rig.visitors[0].seen.len());
    rig.until("the new files", |rig| {
        assert!(rig.visitors[0].is_playing());
        rig.visitors[0].games().len() == 2 && rig.visitors[0].tick() > later && rig.avatars[&ADA].walked > 20
    });
    assert_eq!(rig.visitors[0].games()[1], (b"second".to_vec(), true));
    assert!(
        rig.visitors[0].seen[seen..].iter().all(|seen| seen.messages.is_empty() && seen.replica.entities.len() == 1)
    );
    rig.visitors[0].is_loading = false;
    rig.until("the message", |rig| rig.visitors[0].messages() == [&message("new", 1)]);
    assert_eq!(rig.events.len(), 2);
}

#[test]
fn a_load_takes_the_tick_back_and_leaves_the_old_world_behind() {
    let mut rig = Rig::playing();
    rig.messages.push((ADA, message("old", 1)));
    rig.frame();
    rig.visitors[0].inputs.push(send(ADA, Vec::new()));
    // The save has another id for the player, who was walking.
    let (peer, other) = (rig.hub.peers()[0].peer, PlayerId(7));
    let mut avatar = rig.avatars.remove(&ADA).unwrap();
    avatar.is_walking = true;
    rig.avatars.insert(other, avatar);
    rig.tick = 5;
    rig.announce(b"second", false);
    rig.announce(b"third", true);
    rig.hub.seat(peer, other);
    rig.messages.push((other, message("new", 2)));
    rig.until("the new world", |rig| rig.visitors[0].messages().contains(&&message("new", 2)));
    rig.until("the walk to end", |rig| !rig.avatars[&other].is_walking);

    let visitor = &rig.visitors[0];
    assert!(visitor.tick() <= rig.tick + 2 && visitor.guest.player() == Some(other));
    assert!(!visitor.games()[1].1 && visitor.games().last().unwrap().0 == b"third");
    let new_world = visitor.seen.iter().filter(|seen| seen.replica.players.iter().any(|player| player.id == other));
    assert!(new_world.clone().all(|seen| {
        seen.authority.as_ref().is_none_or(|it| seen.frames.first().is_none_or(|first| first.number == it.frame + 1))
    }));
    assert_eq!(new_world.flat_map(|seen| &seen.messages).count(), 1);
    assert_eq!((rig.said.len(), rig.events.len()), (0, 2));
}

#[test]
fn a_pause_stops_guests_at_its_tick_and_lets_others_join() {
    let mut rig = Rig::playing();
    rig.is_paused = true;
    rig.until("the pause", |rig| rig.visitors[0].guest.speed() == 0.0);
    assert!(rig.visitors[0].tick() >= rig.tick && rig.visitors[0].guest.stats().is_paused);
    rig.admit(rig.hub.address());
    rig.until("the newcomer to stop", |rig| rig.visitors[1].guest.speed() == 0.0);
    assert_eq!(rig.visitors[1].tick(), rig.tick);
    rig.is_paused = false;
    let later = rig.tick + 20;
    rig.until("play", |rig| rig.visitors.iter().all(|visitor| visitor.tick() > later));
}

#[test]
fn a_guest_slows_down_with_its_server() {
    let mut rig = Rig::playing();
    rig.until("half the speed", |rig| {
        rig.now += Duration::from_secs(1) / 30 - rig.frame_time;
        (rig.visitors[0].guest.game_speed() - 0.5).abs() < 0.01
    });
    assert!((0.37..0.63).contains(&rig.visitors[0].guest.speed()));
}

#[test]
fn play_goes_on_after_either_side_stalls() {
    let mut rig = Rig::playing();
    let mut visitor = rig.visitors.remove(0);
    let frames = visitor.guest.stats().frames;
    for _ in 0..300 {
        visitor.guest.poll(rig.now);
        assert!(visitor.guest.tick(&[]).unwrap().replica.tick <= rig.tick + 2);
    }
    assert!(visitor.guest.stats().is_stalled && visitor.guest.stats().frames < frames + 100);
    let frame_time = std::mem::take(&mut rig.frame_time);
    (0..300).for_each(|_| rig.frame());
    rig.frame_time = frame_time;
    rig.visitors.push(visitor);
    rig.visitors[0].inputs.push(act("walk", DOWN));
    rig.until("play", |rig| rig.avatars[&ADA].walked > 10 && rig.visitors[0].tick() + 10 > rig.tick);
}

#[test]
fn chat_goes_as_plain_text_to_whom_it_is_for() {
    let mut rig = Rig::playing();
    rig.admit(rig.hub.address());
    rig.visitors[1].guest.say("hi\n\u{1b}[2Jthere");
    rig.until("the line", |rig| !rig.said.is_empty());
    let is_plain = |text: &str| text.starts_with("hi") && !text.contains(char::is_control);
    assert!(matches!(&rig.said[0], Input::Chat { player: Some(PlayerId(3)), text } if is_plain(text)));
    rig.hub.chat(Some(ADA), &ChatLine { from: None, text: "psst".into() });
    rig.hub.chat(None, &ChatLine { from: Some("Bo".into()), text: "all".into() });
    rig.until("the lines", |rig| rig.visitors.iter().all(|visitor| visitor.was_told("\"all\"")));
    assert!(rig.visitors[0].was_told("psst") && !rig.visitors[1].was_told("psst"));
}

#[test]
fn a_guest_keeps_to_the_limits_and_says_what_it_dropped() {
    let mut rig = Rig::playing();
    rig.runs_clock = false;
    let inputs = &mut rig.visitors[0].inputs;
    inputs.extend([send(ADA, vec![Plain::String(vec![0; 20_000])]), send(ADA, vec![Plain::Number(f64::NAN)])]);
    inputs.extend(vec![send(ADA, Vec::new()); 1000]);
    inputs.extend(vec![Input::Chat { player: None, text: "spam".into() }; 50]);
    rig.until("what is allowed", |rig| rig.said.len() >= 245);
    assert_eq!(rig.said.len(), 245);
    assert!(["16 KiB", "not finite", "more than 120", "too fast"].iter().all(|why| rig.visitors[0].was_told(why)));
    assert_eq!(rig.visitors[0].events.iter().filter(|event| matches!(event, GuestEvent::Warning(_))).count(), 4);
}

#[test]
fn a_large_message_arrives() {
    let mut rig = Rig::playing();
    let large = Message { name: "map".into(), args: vec![Plain::String(noise(2 << 20)), Plain::Number(f64::INFINITY)] };
    rig.messages.push((ADA, large.clone()));
    rig.until("the message", |rig| rig.visitors[0].messages() == [&large]);
}

#[test]
fn a_client_that_never_gets_ready_is_dismissed() {
    let mut rig = Rig::playing();
    rig.visitors.push(Visitor::join(rig.hub.address()));
    rig.visitors[1].is_loading = true;
    rig.until("the files", |rig| matches!(rig.visitors[1].guest.phase(), Phase::Loading));
    rig.until("the dismissal", |rig| {
        rig.now += Duration::from_secs(1);
        rig.visitors[1].was_told("took too long")
    });
    assert!(rig.departures().len() == 1 && rig.visitors[0].is_playing());
}

#[test]
fn closing_tells_the_guests_why() {
    let Rig { hub, mut visitors, now, .. } = Rig::playing();
    hub.close("back at noon");
    let began = std::time::Instant::now();
    while visitors[0].is_playing() && began.elapsed() < super::rig::PATIENCE {
        visitors[0].frame(now);
        std::thread::sleep(Duration::from_millis(2));
    }
    assert!(matches!(visitors[0].events.last(), Some(GuestEvent::Closed(why)) if why == "back at noon"));
    assert!(visitors[0].guest.tick(&[]).is_none());
}
