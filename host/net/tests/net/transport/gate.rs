//! The handshake alone, on a clock of the test's. Its addresses are only labels: there is no socket here.

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use proptest::prelude::*;
use tidelock_net::transport::layers::{
    Agreement, Answer, Application, Gate, Heard, Outcome, Purpose, Question, Refusal, Secret, Tunnel,
};
use tidelock_net::transport::{Door, PROTOCOL, PublicKey};

use super::{Damage, player};
use crate::seeded;

fn door() -> Door {
    Door { password: "swordfish".into(), rcon_password: "hunter2".into(), ..Door::default() }
}

fn address(number: u8) -> SocketAddr {
    ([192, 0, 2, number], 5000).into()
}

struct Bench {
    gate: Gate,
    now: Instant,
    from: SocketAddr,
    nonce: u64,
    sent: Vec<Vec<u8>>,
    outcomes: Vec<Outcome>,
}

impl Bench {
    fn new() -> Self {
        let now = Instant::now();
        Self { gate: Gate::new(door(), now), now, from: address(1), nonce: 0, sent: Vec::new(), outcomes: Vec::new() }
    }

    fn deliver(&mut self, packet: &[u8]) -> Vec<Vec<u8>> {
        let mut answers = Vec::new();
        self.gate.forget_old(self.now);
        self.outcomes.extend(self.gate.hear(self.from, packet, self.now, &mut |_, it| answers.push(it.to_vec())));
        answers
    }

    fn ask(&mut self, question: &Question) -> Option<Answer> {
        let packet = question.to_packet(self.nonce);
        let answer = self.deliver(&packet).pop();
        self.sent.push(packet);
        answer.map(|answer| Answer::from_packet(&answer, self.nonce).unwrap().unwrap())
    }

    fn greet(&mut self) -> [u8; 16] {
        self.nonce += 1;
        let Some(Answer::Cookie { cookie, .. }) = self.ask(&Question::Hello) else { panic!("no cookie") };
        cookie
    }

    fn agree(&mut self, purpose: Purpose, password: &str) -> Result<Secret, Refusal> {
        let (cookie, (agreement, share)) = (self.greet(), Agreement::as_client(purpose, password));
        match self.ask(&Question::Open { cookie, purpose, share }) {
            Some(Answer::Opened { share }) => Ok(agreement.finish(&share).unwrap()),
            Some(Answer::Refused(refusal)) => Err(refusal),
            other => panic!("{other:?}"),
        }
    }

    fn request(&mut self, secret: &Secret, request: &[u8]) -> Result<(), Refusal> {
        let before = self.outcomes.len();
        match self.ask(&Question::Request { sealed: secret.seal_request(request), first_part: 0 }) {
            Some(Answer::Refused(refusal)) => Err(refusal),
            _ => {
                assert_eq!(self.outcomes.len(), before + 1);
                Ok(())
            }
        }
    }

    fn apply(&mut self, secret: &Secret, application: &Application) -> Result<(), Refusal> {
        self.request(secret, &postcard::to_stdvec(application).unwrap())
    }

    fn try_password(&mut self, purpose: Purpose, password: &str) -> Result<(), Refusal> {
        let secret = self.agree(purpose, password)?;
        match purpose {
            Purpose::Join => self.apply(&secret, &Application::new(&player("Ann", ""), &secret)),
            Purpose::Command => self.request(&secret, b"quit"),
        }
    }
}

#[test]
fn nobody_can_claim_the_key_of_another() {
    let (mut bench, victim, thief) = (Bench::new(), player("Ann", ""), player("Ann", ""));
    // The thief may run a server that the victim joined, and so have seen a true application.
    let earlier = bench.agree(Purpose::Join, "swordfish").unwrap();
    let overheard = Application::new(&victim, &earlier);
    assert_eq!(bench.apply(&earlier, &overheard), Ok(()));

    let forgeries: [&dyn Fn(&Secret) -> Application; 4] = [
        &|_| overheard.clone(),
        &|secret| Application { key: victim.identity.key(), ..Application::new(&thief, secret) },
        &|_| Application { signature: Vec::new(), ..overheard.clone() },
        // The neutral point as key and as signature passes a lax check for every message.
        &|_| {
            let neutral = std::array::from_fn(|index| u8::from(index == 0));
            let key = PublicKey(neutral);
            Application { key, signature: [neutral, [0; 32]].concat(), ..overheard.clone() }
        },
    ];
    for forge in forgeries {
        let secret = bench.agree(Purpose::Join, "swordfish").unwrap();
        assert_eq!(bench.apply(&secret, &forge(&secret)), Err(Refusal::Unproven));
    }
    assert_eq!(bench.outcomes.len(), 1);
}

#[test]
fn an_address_gets_five_guesses_and_then_one_in_ten_seconds() {
    for (purpose, password, other) in [
        (Purpose::Join, "swordfish", (Purpose::Command, "hunter2")),
        (Purpose::Command, "hunter2", (Purpose::Join, "swordfish")),
    ] {
        let mut bench = Bench::new();
        for port in 1..=5 {
            bench.from.set_port(port);
            assert_eq!(bench.try_password(purpose, other.1), Err(Refusal::WrongPassword));
        }
        // The right one gets the same answer, or the answer would tell.
        assert_eq!(bench.try_password(purpose, password), Err(Refusal::TooManyGuesses { seconds: 10 }));
        assert_eq!(bench.try_password(other.0, other.1), Ok(()));
        bench.now += Duration::from_secs(10);
        assert_eq!(bench.try_password(purpose, "guess"), Err(Refusal::WrongPassword));
        assert_eq!(bench.try_password(purpose, "guess"), Err(Refusal::TooManyGuesses { seconds: 10 }));
        bench.now += Duration::from_secs(10);
        assert_eq!(bench.try_password(purpose, password), Ok(()));
    }
}

#[test]
fn exchanges_side_by_side_from_one_ipv6_network_get_no_more_guesses() {
    let mut bench = Bench::new();
    let open = |host| {
        bench.from = ([0x2001, 0xdb8, 0, 0, 0, 0, 0, host], 5000).into();
        (bench.agree(Purpose::Command, "guess").unwrap(), bench.from, bench.nonce)
    };
    let exchanges: Vec<_> = (0..12).map(open).collect();
    let tried = exchanges.into_iter().filter(|(secret, from, nonce)| {
        (bench.from, bench.nonce) = (*from, *nonce);
        bench.request(secret, b"quit") == Err(Refusal::WrongPassword)
    });
    assert_eq!(tried.count(), 5);
}

#[test]
fn many_addresses_are_slowed_together_and_still_leave_the_door_open_to_others() {
    let (mut bench, mut tried) = (Bench::new(), 0);
    for _second in 0..20 {
        bench.now += Duration::from_secs(1);
        for number in 0..25 {
            bench.from = address(number);
            tried += usize::from(bench.try_password(Purpose::Join, "guess") == Err(Refusal::WrongPassword));
        }
    }
    // By address alone they would have had 150.
    assert!((25..=25 + 30 + 20).contains(&tried), "{tried}");
    // A few addresses share a budget by chance, so this asks for any of three.
    assert!((100..103).any(|number| {
        bench.from = address(number);
        bench.try_password(Purpose::Join, "swordfish").is_ok()
    }));
}

#[test]
fn a_recorded_command_never_runs_again() {
    let mut bench = Bench::new();
    bench.try_password(Purpose::Command, "hunter2").unwrap();
    for _ in 0..100 {
        for from in [address(2), address(1)] {
            bench.from = from;
            bench.sent.clone().iter().for_each(|packet| drop(bench.deliver(packet)));
        }
        bench.now += Duration::from_secs(1);
    }
    assert!(matches!(&bench.outcomes[..], [Outcome::Command(_, line)] if line == "quit"));
}

#[test]
fn a_changed_password_stops_an_exchange_that_began_under_the_old() {
    let mut bench = Bench::new();
    let secret = bench.agree(Purpose::Command, "hunter2").unwrap();
    bench.gate.set_door(Door { rcon_password: String::new(), ..door() });
    assert_eq!(bench.ask(&Question::Request { sealed: secret.seal_request(b"quit"), first_part: 0 }), None);
    assert_eq!(bench.try_password(Purpose::Command, ""), Err(Refusal::NoConsole));
    assert!(bench.outcomes.is_empty());
}

#[test]
fn an_unproven_address_gets_no_more_than_it_sent() {
    let mut bench = Bench::new();
    let cookie = bench.greet();
    assert!(matches!(bench.ask(&Question::Status { cookie }), Some(Answer::Part { .. })));
    bench.from = address(2);
    assert_eq!(bench.ask(&Question::Status { cookie }), None);
    let hello = Question::Hello.to_packet(7);
    let mut foreign = hello.clone();
    foreign[4..6].copy_from_slice(&(PROTOCOL + 1).to_le_bytes());
    for question in [&hello, &foreign] {
        let answers = bench.deliver(question);
        assert!(answers.len() == 1 && answers[0].len() < question.len());
        assert!(bench.deliver(&question[..20]).is_empty() && bench.deliver(&answers[0]).is_empty());
    }
    assert_eq!((0..1000).filter(|_| !bench.deliver(&hello).is_empty()).count(), 38);
}

#[test]
fn a_question_of_any_other_version_is_answered_with_the_fourteen_bytes_that_all_keep() {
    let question = [&b"\xffTLQ\xff\xffa nonce!"[..], &[0xee; 50]].concat();
    assert_eq!(Bench::new().deliver(&question), [[b"\xffTLA", &PROTOCOL.to_le_bytes()[..], b"a nonce!"].concat()]);
}

#[test]
fn one_address_can_ask_for_only_so_many_key_agreements() {
    let mut bench = Bench::new();
    let (_, share) = Agreement::as_client(Purpose::Join, "");
    let opened = (0..200).filter(|&port| {
        bench.from.set_port(port);
        let cookie = bench.greet();
        bench.ask(&Question::Open { cookie, purpose: Purpose::Join, share: share.clone() }).is_some()
    });
    assert_eq!(opened.count(), 64);
    assert!((100..103).any(|number| {
        bench.from = address(number);
        let cookie = bench.greet();
        bench.ask(&Question::Open { cookie, purpose: Purpose::Join, share: share.clone() }).is_some()
    }));
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn damaged_questions_let_nobody_in(damages in prop::collection::vec(Damage::any(), 40)) {
        let mut bench = Bench::new();
        let secret = bench.agree(Purpose::Join, "swordfish").unwrap();
        let application = postcard::to_stdvec(&Application::new(&player("Ann", ""), &secret)).unwrap();
        let request = Question::Request { sealed: secret.seal_request(&application), first_part: 0 };
        bench.sent.push(request.to_packet(bench.nonce));
        for (good, damage) in bench.sent.clone().iter().cycle().zip(&damages) {
            let damaged = damage.apply(good);
            if Question::from_packet(&damaged).and_then(|asked| asked.1).is_some_and(|it| is_same_request(&it, &request)) {
                continue;
            }
            for answer in bench.deliver(&damaged) {
                let _ = Answer::from_packet(&damage.apply(&answer), bench.nonce);
            }
        }
        prop_assert!(bench.outcomes.is_empty());
    }

    #[test]
    fn a_damaged_application_under_the_right_password_claims_no_other_key(damage in Damage::any()) {
        let (mut bench, credentials) = (Bench::new(), player("Ann", ""));
        let secret = bench.agree(Purpose::Join, "swordfish").unwrap();
        let application = postcard::to_stdvec(&Application::new(&credentials, &secret)).unwrap();
        let _ = bench.request(&secret, &damage.apply(&application));
        if let Some(Outcome::Applied(_, application)) = bench.outcomes.pop() {
            prop_assert_eq!(application.key, credentials.identity.key());
            prop_assert!(!application.name.contains(char::is_control));
        }
    }

    #[test]
    fn a_tunnel_opens_and_carries_among_damaged_and_repeated_packets(damages in prop::collection::vec(Damage::any(), 30)) {
        let (mut server, ticket) = Tunnel::listen();
        let mut client = Tunnel::enter(ticket).unwrap();
        let pass = |to: &mut Tunnel, good: &[u8]| {
            // A request is not encrypted as a whole, and netcode overlooks part of its first byte.
            for mut damaged in damages.iter().map(|it| it.apply(good)).filter(|it| it.get(1..) != good.get(1..)) {
                assert_eq!(to.hear(&mut damaged), Heard::Nothing);
            }
            for prefix in (0..=255).filter(|prefix| *prefix != good[0] && good[0] != 0) {
                assert_eq!(to.hear(&mut [&[prefix], &good[1..]].concat()), Heard::Nothing);
                assert_eq!(to.hear(&mut [prefix; 18]), Heard::Nothing);
            }
            to.hear(&mut good.to_vec())
        };
        let mut next = Heard::Reply(client.advance(Duration::ZERO).unwrap());
        for step in 0..4 {
            let Heard::Reply(packet) = next else { panic!("step {step}: {next:?}") };
            next = pass(if step % 2 == 0 { &mut server } else { &mut client }, &packet);
        }
        for _ in 0..2 {
            let packet = client.seal(b"hello").unwrap().to_vec();
            prop_assert_eq!(pass(&mut server, &packet), Heard::Payload(b"hello".to_vec()));
            prop_assert_eq!(pass(&mut server, &packet), Heard::Nothing);
            std::mem::swap(&mut server, &mut client);
        }
    }
}

fn is_same_request(one: &Question, other: &Question) -> bool {
    matches!((one, other), (Question::Request { sealed: one, .. }, Question::Request { sealed: other, .. }) if one == other)
}
