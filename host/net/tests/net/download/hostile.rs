//! Servers and clients that do not keep to the rules, or that want to know too much.

use std::io::Write;

use flate2::Compression;
use flate2::write::DeflateEncoder;
use proptest::prelude::*;
use proptest::test_runner::TestRunner;
use tidelock_net::download::{OfferedFile, OfferedMod};
use tidelock_vfs::Version;

use super::*;

const PLAIN: u8 = 0;
const DEFLATED: u8 = 1;

fn file(path: &str, bytes: &[u8]) -> OfferedFile {
    OfferedFile { path: path.to_owned(), size: bytes.len() as u64, hash: blake3::hash(bytes).into() }
}

fn offer(id: &str, files: Vec<OfferedFile>) -> Offer {
    Offer { mods: vec![OfferedMod { id: id.to_owned(), version: Version::new(1, 0, 0), files }], std: Vec::new() }
}

/// What a client makes of an offer of one file, and one piece of a kind.
fn answer(client: &Machine, file: OfferedFile, kind: u8, bytes: &[u8]) -> Result<Download, Problem> {
    let mut download = client.begin(&offer("m", vec![file]));
    let (_, ticket): ([u8; 32], u64) = postcard::from_bytes(&download.take_request().unwrap()).unwrap();
    download.hear(&postcard::to_stdvec(&(ticket, kind, bytes)).unwrap()).map(|()| download)
}

fn deflate(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = DeflateEncoder::new(Vec::new(), Compression::best());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[track_caller]
fn refusal(offer: Offer) -> String {
    let client = Machine::with(&[]);
    let problem = Download::begin(offer, &client.cache(), &client.catalog(), NO_LIMIT).unwrap_err();
    assert!(!client.cache().exists());
    assert!(problem.message.len() < 1000 && !problem.message.contains(['\n', '\u{1b}', '\u{202e}']), "{problem:?}");
    problem.message
}

#[test]
fn a_file_with_the_wrong_hash_is_refused_and_not_kept() {
    let client = Machine::with(&[]);
    let problem = answer(&client, file("init.lua", b"good"), PLAIN, b"evil").unwrap_err();
    assert_says(&problem, "a `m/init.lua` that does not have the hash it stated");
    assert_eq!(client.cache().read_dir().unwrap().count(), 1, "the lock");
    assert!(answer(&client, file("init.lua", b"good"), DEFLATED, &deflate(b"good")).unwrap().is_done());
}

#[test]
fn a_piece_that_is_not_of_the_stated_size_is_refused_however_far_it_would_unpack() {
    let (client, bomb) = (Machine::with(&[]), deflate(&vec![0; 12 << 20]));
    assert!(bomb.len() < 16_000);
    let pieces = [(PLAIN, vec![0; 101]), (PLAIN, vec![0; 99]), (PLAIN, Vec::new()), (DEFLATED, deflate(&[0; 99]))];
    for (kind, bytes) in pieces.into_iter().chain([(DEFLATED, bomb.clone()), (DEFLATED, vec![0xff; 9])]) {
        assert_says(&answer(&client, file("a", &[0; 100]), kind, &bytes).unwrap_err(), "not of the size it stated");
    }
    let huge = OfferedFile { size: 12 << 20, ..file("a", b"?") };
    assert_says(&answer(&client, huge, DEFLATED, &bomb).unwrap_err(), "not of the size it stated");
    assert_eq!(client.cache().read_dir().unwrap().count(), 1, "the lock");
}

#[test]
fn a_large_file_that_the_client_has_cannot_be_passed_off_as_a_small_one() {
    let (server, owner, visitor) = (large_server(1), large_server(1), Machine::with(&[]));
    visitor.fetch(&server.shelf());
    let understated = offer("m", vec![OfferedFile { size: 10, ..file("big.bin", &noise(1, LARGE)) }]);
    assert_eq!([owner, visitor].map(|client| client.begin(&understated).progress().total_bytes), [10, 10]);
}

#[test]
fn hostile_paths_and_ids_are_refused() {
    let (deep, long) = ("a/".repeat(40) + "b", "x".repeat(100_000));
    let paths = ["", "..", "../x", "a/../../x", "a/../b", "/etc/x", "C:/x", "a\\b", "a//b", "a/", "./a", ".git/config"];
    for path in paths.into_iter().chain(["a/.env", "a\0b", "a\nerror: b", "\u{1b}[2J", "a\u{202e}b", &deep, &long]) {
        assert!(refusal(offer("m", vec![file(path, b"x")])).contains("cannot be a path in `m`"), "{path}");
        assert!(refusal(Offer { std: vec![file(path, b"x")], ..Offer::default() }).contains("`@std`"), "{path}");
    }
    for id in ["", "..", "a/b", "@std", "std", "console", "Upper", "a b", "a:b", "a\nb", "\u{202e}", &long] {
        assert!(refusal(offer(id, Vec::new())).contains("cannot be the id of a mod"), "{id}");
    }
}

#[test]
fn offers_that_contradict_themselves_or_pass_a_limit_are_refused() {
    let sized = |path: &str, size| OfferedFile { size, ..file(path, b"x") };
    let of_mods = |ids: Vec<String>| Offer {
        mods: ids.iter().flat_map(|id| offer(id, Vec::new()).mods).collect(),
        std: Vec::new(),
    };
    let cases = [
        (offer("m", vec![file("a.lua", b"1"), file("A.LUA", b"2")]), "the file `m/A.LUA` twice"),
        (of_mods(vec!["m".into(); 2]), "the mod `m` twice"),
        (offer("m", vec![sized("a", 1), sized("b", 2)]), "the size of `m/b` does not fit"),
        (offer("m", vec![sized("a", 0)]), "the size of `m/a` does not fit"),
        (offer("m", vec![sized("a", u64::MAX), sized("b", u64::MAX)]), "larger than the limit"),
        (offer("m", (0..99).map(|n| sized(&n.to_string(), 30 << 20)).collect()), "copies of the same files"),
        (offer("m", vec![file("a", b"x"); 100_001]), "more than 100000 files"),
        (of_mods((0..5000).map(|n| n.to_string()).collect()), "more than 4096 mods"),
    ];
    for (offer, why) in cases {
        let message = refusal(offer);
        assert!(message.contains(why), "{message}");
    }
}

#[test]
fn a_manifest_cannot_rename_its_mod_or_steer_the_terminal() {
    let mount = |text: &[u8]| answer(&Machine::with(&[]), file("mod.toml", text), PLAIN, text).unwrap().finish();
    let plan = mount(b"id = 'std'\nname = \"a\\u001b[2J\\nb\"").unwrap();
    let loaded = &plan.vfs.mods()[0];
    assert_eq!([&loaded.id, &loaded.manifest.id, &loaded.manifest.name], ["m", "m", "a [2J b"]);
    let problem = mount("version = '\u{202e}x'".as_bytes()).unwrap_err();
    assert_says(
        &problem,
        "the manifest of the server's mod `m`: `version` must be a version such as \"1.2.0\", but is 'x'",
    );
}

#[test]
fn a_server_cannot_search_a_players_own_mods_by_hash() {
    let client = Machine::with(&[("private/init.lua", b""), ("private/pin.txt", b"1234")]);
    let lacks = |id, files| client.begin(&offer(id, files)).progress().total_bytes;
    assert_eq!(lacks("other", vec![file("pin.txt", b"1234")]), 4);
    assert_eq!(
        lacks("private", (1230..1240).map(|pin| file(&format!("{pin}"), format!("{pin}").as_bytes())).collect()),
        40
    );
    assert_eq!(lacks("private", vec![file("PIN.txt", b"1234")]), 0);
}

#[cfg(unix)]
#[test]
fn a_server_offers_nothing_hidden_and_nothing_from_outside_its_loaded_mods() {
    let hidden = ["m/.env", "m/.git/config", "m/init.lua.bak", "m/server.log", "m/savegames/auto.json", "m/a\nb"];
    let server = Machine::with(&[("m/init.lua", b"1"), ("lib/init.lua", b"2"), ("idle/init.lua", b"secret")]);
    hidden.iter().chain(&["../passwords"]).for_each(|path| server.write(path, b"secret"));
    let links = [("m/init.lua", "own"), ("lib/init.lua", "loaded"), ("../passwords", "out"), ("..", "up")];
    for (target, name) in links.into_iter().chain([("m/.env", "env"), ("m/.git", "git"), ("idle", "idle")]) {
        std::os::unix::fs::symlink(server.path(target), server.path(&format!("m/{name}"))).unwrap();
    }
    let shelf = Shelf::new(&server.load(&["lib", "m"]));
    assert_eq!(offered_paths(&shelf), ["lib/init.lua", "m/init.lua", "m/loaded", "m/own"]);
    assert_eq!(shelf.withheld().len(), 4, "{:?}", shelf.withheld());
    assert_says(&shelf.withheld()[1], "`m/env` is not sent to players");
}

#[cfg(unix)]
#[test]
fn a_file_that_becomes_a_link_after_it_was_offered_is_not_sent() {
    let (server, client, mut upload) = (large_server(1), Machine::with(&[]), Upload::default());
    let shelf = server.shelf();
    server.write("../secret", &noise(2, LARGE));
    fs::remove_file(server.path("m/big.bin")).unwrap();
    std::os::unix::fs::symlink(server.path("../secret"), server.path("m/big.bin")).unwrap();
    upload.hear(&shelf, &client.begin(shelf.offer()).take_request().unwrap()).unwrap();
    let now = Instant::now();
    let sent = (0..20).filter_map(|seconds| upload.next(&shelf, now + Duration::from_secs(seconds)));
    assert!(sent.flatten().count() < 20);
}

#[test]
fn a_client_that_asks_for_the_same_files_over_and_over_is_dismissed() {
    let (server, mut upload) = (large_server(1), Upload::default());
    let shelf = server.shelf();
    let request = Machine::with(&[]).begin(shelf.offer()).take_request().unwrap();
    let mut ask = |shelf| upload.hear(shelf, &request).map(|()| upload.next(shelf, Instant::now()).is_some());
    assert_eq!([(); 4].map(|()| ask(&shelf)), [const { Ok(true) }; 4]);
    assert_eq!(ask(&shelf), Err("too many requests for the same files".to_owned()));
    let reloaded = server.shelf();
    assert_eq!(ask(&reloaded), Ok(true));
}

/// Random bytes, or else changes to make to a good message.
fn fuzz(cases: u32, test: impl Fn(&dyn Fn(&[u8]) -> Vec<u8>)) {
    let edits = prop::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 1..4);
    let junk = prop::option::weighted(0.2, prop::collection::vec(any::<u8>(), 0..80));
    let outcome = TestRunner::new(crate::seeded(cases)).run(&(junk, edits), |(junk, edits)| {
        test(&|good| {
            let mut bytes = good.to_vec();
            edits.iter().for_each(|(at, byte)| *at.get_mut(&mut bytes) = *byte);
            junk.clone().unwrap_or(bytes)
        });
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn a_mangled_request_gets_no_more_than_the_offered_files() {
    let (server, client) = (large_server(1), Machine::with(&[]));
    server.write("m/small.lua", b"return 1");
    let shelf = server.shelf();
    carry(&shelf, &mut Upload::default(), &mut client.begin(shelf.offer()), 24).unwrap();
    let good = client.begin(shelf.offer()).take_request().unwrap();
    fuzz(400, |mangle| {
        let mut upload = Upload::default();
        let is_heard = upload.hear(&shelf, &mangle(&good)).is_ok();
        assert!(std::iter::from_fn(|| upload.next(&shelf, Instant::now())).count() <= if is_heard { 27 } else { 0 });
    });
}

#[test]
fn a_mangled_offer_or_piece_never_mounts_other_bytes_than_those_of_a_hash() {
    let text = "return 'the same again'\n".repeat(9);
    let shelf = Machine::with(&[("m/init.lua", text.as_bytes())]).shelf();
    let good_offer = postcard::to_stdvec(shelf.offer()).unwrap();
    fuzz(300, |mangle| {
        let (client, mut upload) = (Machine::with(&[]), Upload::default());
        if let Ok(offer) = postcard::from_bytes::<Offer>(&mangle(&good_offer)) {
            let begun = Download::begin(offer.clone(), &client.cache(), &client.catalog(), NO_LIMIT);
            assert_eq!(begun.is_ok(), offer.check().is_ok());
        }
        let mut download = client.begin(shelf.offer());
        upload.hear(&shelf, &download.take_request().unwrap()).unwrap();
        let _ = download.hear(&mangle(&upload.next(&shelf, Instant::now()).unwrap()));
        assert!(download.finish().ok().is_none_or(|plan| plan.vfs.read("m/init.lua").unwrap() == text.as_bytes()));
    });
}
