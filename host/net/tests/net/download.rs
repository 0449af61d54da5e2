//! The mods' files, from a server to the clients that lack them.

mod cache;
mod hostile;

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tempfile::TempDir;
use tidelock_net::download::{Download, MOST_MESSAGE_BYTES, Offer, Shelf, Upload};
use tidelock_vfs::{Catalog, Embedded, Origin, Plan, Problem, Selection, Vfs};

const NO_LIMIT: u64 = u64::MAX;
/// Larger than the files that a shelf keeps in memory.
const LARGE: usize = 400_000;

/// A server's or a player's mods folder, cache and program.
struct Machine {
    root: TempDir,
    bundled: Embedded,
    std: Embedded,
}

impl Machine {
    fn with(files: &[(&str, &[u8])]) -> Self {
        let machine = Self { root: TempDir::new().unwrap(), bundled: &[], std: &[("movement.lua", b"return 1")] };
        files.iter().for_each(|(path, bytes)| machine.write(path, bytes));
        machine
    }

    /// From the mods folder.
    fn path(&self, path: &str) -> PathBuf {
        self.root.path().join("mods").join(path)
    }

    fn cache(&self) -> PathBuf {
        self.root.path().join("cache")
    }

    fn write(&self, path: &str, bytes: &[u8]) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), bytes).unwrap();
    }

    fn catalog(&self) -> Catalog {
        Catalog::scan(&[self.path("")], self.bundled, self.std)
    }

    fn load(&self, named: &[&str]) -> Arc<Vfs> {
        let named = named.iter().map(|&name| name.to_owned()).collect();
        self.catalog().select(&Selection { named, ..Selection::default() }).unwrap().vfs
    }

    fn shelf(&self) -> Shelf {
        Shelf::new(&self.load(&[]))
    }

    fn begin(&self, offer: &Offer) -> Download {
        let carried = postcard::from_bytes(&postcard::to_stdvec(offer).unwrap()).unwrap();
        Download::begin(carried, &self.cache(), &self.catalog(), NO_LIMIT).unwrap()
    }

    /// Also returns how many bytes the server sent.
    fn fetch(&self, shelf: &Shelf) -> (Plan, usize) {
        let mut download = self.begin(shelf.offer());
        let sent = carry(shelf, &mut Upload::default(), &mut download, usize::MAX).unwrap();
        (download.finish().unwrap(), sent)
    }
}

/// Carries messages until the download is done or has had `most` of them, and returns the bytes that the server sent.
fn carry(shelf: &Shelf, upload: &mut Upload, download: &mut Download, mut most: usize) -> Result<usize, Problem> {
    let (began, mut sent) = (Instant::now(), 0);
    while !download.is_done() && most > 0 {
        assert!(began.elapsed() < Duration::from_secs(60), "stalled at {:?}", download.progress());
        download.take_request().iter().for_each(|request| upload.hear(shelf, request).unwrap());
        let Some(message) = upload.next(shelf, Instant::now()) else { continue };
        assert!(message.len() <= MOST_MESSAGE_BYTES);
        (sent, most) = (sent + message.len(), most - 1);
        download.hear(&message)?;
    }
    Ok(sent)
}

/// Bytes that do not compress.
fn noise(seed: u8, length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    blake3::Hasher::new().update(&[seed]).finalize_xof().fill(&mut bytes);
    bytes
}

/// A server whose mod `m` has one large file, `m/big.bin`.
fn large_server(seed: u8) -> Machine {
    Machine::with(&[("m/init.lua", b""), ("m/big.bin", &noise(seed, LARGE))])
}

/// Every path with its provider and a hash of its bytes.
fn contents(vfs: &Vfs) -> Vec<String> {
    let (mut found, mut folders) = (Vec::new(), vec![String::new()]);
    while let Some(folder) = folders.pop() {
        for path in vfs.list(&folder) {
            match vfs.provider(&path).filter(|_| !path.ends_with('/')) {
                Some(provider) => found.push(format!("{path} {provider} {}", blake3::hash(&vfs.read(&path).unwrap()))),
                None => folders.push(path),
            }
        }
    }
    found
}

fn offered_paths(shelf: &Shelf) -> Vec<String> {
    let mods = shelf.offer().mods.iter();
    mods.flat_map(|it| it.files.iter().map(|file| format!("{}/{}", it.id, file.path))).collect()
}

#[track_caller]
fn assert_says(problem: &Problem, part: &str) {
    assert!(problem.to_string().contains(part), "expected `{part}` in:\n{problem}");
}

/// A zip of one stored file.
fn zip(name: &str, bytes: &[u8]) -> Vec<u8> {
    let step = |crc: u32, _| (crc >> 1) ^ (0xedb8_8320 * (crc & 1));
    let crc = !bytes.iter().fold(!0, |crc, &byte| (0..8).fold(crc ^ u32::from(byte), step));
    let word = |number: usize| (number as u32).to_le_bytes();
    let (size, name) = (word(bytes.len()), name.as_bytes());
    let facts = [&[20, 0, 0, 0, 0, 0, 0, 0, 33, 0][..], &crc.to_le_bytes(), &size, &size, &word(name.len())].concat();
    let member = [&b"PK\x03\x04"[..], &facts, name, bytes].concat();
    let index = [&b"PK\x01\x02\x14\0"[..], &facts, &[0; 14], name].concat();
    [&member[..], &index, b"PK\x05\x06\0\0\0\0\x01\0\x01\0", &word(index.len()), &word(member.len()), &[0, 0]].concat()
}

#[test]
fn a_client_with_nothing_gets_folders_zips_and_scripts_in_the_servers_order_with_their_overrides() {
    let server = Machine::with(&[
        ("base/mod.toml", b"name = 'The Base'\nversion = '2.1'\n[settings.guards]\ndefault = 4"),
        ("base/Data/Guns.ltx", b"[gun]\ndamage = 1"),
        ("base/empty.txt", b""),
        ("base/models/huge.bin", &noise(1, 3 << 20)),
        ("base/one piece.bin", &noise(2, 16_000)),
        ("Patch-1.5/init.lua", b"print('patch')"),
        ("Patch-1.5/overrides/base/data/guns.ltx", b"[gun]\ndamage = 2"),
        ("packed.zip", &zip("wrapper/packed/init.lua", b"print('zip')")),
        ("lone.lua", b"print('lone')"),
        ("idle/init.lua", b"print('not loaded')"),
    ]);
    let theirs = server.load(&["packed", "base", "lone", "patch"]);
    let client =
        Machine::with(&[("mine/init.lua", b""), ("mine/overrides/base/empty.txt", b"cheat"), ("lone.lua", b"?")]);
    let ours = client.fetch(&Shelf::new(&theirs)).0.vfs;
    assert_eq!(contents(&ours), contents(&theirs));
    assert_eq!(ours.read("BASE/data/guns.ltx").unwrap(), b"[gun]\ndamage = 2");
    assert_eq!((ours.mods().len(), ours.contested()), (4, theirs.contested()));
    for (our, their) in ours.mods().iter().zip(theirs.mods()) {
        assert_eq!((&our.manifest, &our.origin), (&their.manifest, &Origin::Server));
        assert_eq!(ours.content_hash(&our.id), theirs.content_hash(&their.id));
    }
    assert_eq!(client.catalog().mods().len(), 2);
}

#[test]
fn the_servers_bundled_mods_and_standard_library_replace_the_clients() {
    let (mut server, mut client) = (Machine::with(&[]), Machine::with(&[]));
    server.bundled = &[("outpost/init.lua", b"new game"), ("outpost/same.lua", b"the same on both")];
    server.std = &[("movement.lua", b"faster"), ("added.lua", b"added")];
    client.bundled =
        &[("outpost/init.lua", b"old"), ("outpost/moved.lua", b"the same on both"), ("extra/init.lua", b"")];
    client.std = &[("movement.lua", b"slower"), ("removed.lua", b"removed")];
    let shelf = server.shelf();
    assert_eq!(client.begin(shelf.offer()).progress().total_bytes, ("new game".len() + "fasteradded".len()) as u64);
    assert_eq!(contents(&client.fetch(&shelf).0.vfs), contents(&server.load(&[])));
}

#[test]
fn what_the_client_has_is_not_fetched() {
    let (server, client) = (large_server(1), large_server(1));
    assert_eq!(client.fetch(&server.shelf()).1, 0);
    assert!(!client.cache().exists());

    server.write("m/init.lua", b"print('edited')");
    server.write("m/copy.bin", &noise(1, LARGE));
    let (plan, sent) = client.fetch(&server.shelf());
    assert!((1..100).contains(&sent), "{sent}");
    assert_eq!(contents(&plan.vfs), contents(&server.load(&[])));
    assert_eq!(client.fetch(&server.shelf()).1, 0);
}

#[test]
fn text_travels_compressed_and_progress_counts_up_to_its_total() {
    let text = "local guard = world.spawn('guard')\n".repeat(3000);
    let server = Machine::with(&[("m/init.lua", text.as_bytes()), ("m/twin.lua", text.as_bytes())]);
    let (shelf, client, mut upload) = (server.shelf(), Machine::with(&[]), Upload::default());
    let (mut download, mut sent) = (client.begin(shelf.offer()), 0);
    while !download.is_done() {
        let before = download.progress();
        assert_eq!((before.total_bytes, before.file.as_str()), (text.len() as u64, "m/init.lua"));
        sent += carry(&shelf, &mut upload, &mut download, 1).unwrap();
        assert!(download.progress().done_bytes > before.done_bytes);
    }
    assert_eq!(download.progress().done_bytes, text.len() as u64);
    assert!(sent < text.len() / 20, "{sent}");
    assert_eq!(upload.next(&shelf, Instant::now()), None);
}

#[test]
fn a_download_over_the_limit_is_refused_before_anything_is_fetched() {
    let (shelf, client) = (large_server(1).shelf(), Machine::with(&[]));
    let begin = |most| Download::begin(shelf.offer().clone(), &client.cache(), &client.catalog(), most);
    assert_says(&begin(LARGE as u64 - 1).unwrap_err(), "set `download_limit_mb` to 1 or more");
    assert!(client.cache().read_dir().unwrap().all(|entry| entry.unwrap().metadata().unwrap().len() == 0));
    assert_says(&begin(LARGE as u64).unwrap().finish().unwrap_err(), "have not all arrived");
    client.write("m/init.lua", b"");
    client.write("m/big.bin", &noise(1, LARGE));
    assert!(begin(0).unwrap().is_done());
}

#[test]
fn pieces_and_requests_from_before_a_reload_do_no_harm() {
    let (server, client, mut upload) = (large_server(1), Machine::with(&[]), Upload::default());
    let old_shelf = server.shelf();
    let old_request = client.begin(old_shelf.offer()).take_request().unwrap();
    upload.hear(&old_shelf, &old_request).unwrap();
    let old_piece = upload.next(&old_shelf, Instant::now()).unwrap();

    server.write("m/big.bin", &noise(2, LARGE));
    let shelf = server.shelf();
    assert_eq!(upload.next(&shelf, Instant::now()), None);
    let mut download = client.begin(shelf.offer());
    while !download.is_done() {
        download.hear(&old_piece).unwrap();
        carry(&shelf, &mut upload, &mut download, 1).unwrap();
        upload.hear(&shelf, &old_request).unwrap();
    }
    assert_eq!(download.finish().unwrap().vfs.read("m/big.bin").unwrap(), noise(2, LARGE));
}

#[test]
fn a_script_or_a_begun_file_that_is_edited_on_the_server_arrives_as_it_was_offered() {
    let (server, client, mut upload) = (large_server(1), Machine::with(&[]), Upload::default());
    server.write("m/init.lua", b"print('runs')");
    let (shelf, before) = (server.shelf(), contents(&server.load(&[])));
    let mut download = client.begin(shelf.offer());
    carry(&shelf, &mut upload, &mut download, 3).unwrap();
    server.write("m/init.lua", b"print('half an ed");
    server.write("m/big.bin", &noise(2, LARGE));
    carry(&shelf, &mut upload, &mut download, usize::MAX).unwrap();
    assert_eq!(contents(&download.finish().unwrap().vfs), before);
}

#[test]
fn a_large_file_that_is_edited_before_its_turn_waits_for_a_reload_and_then_says_why() {
    let (server, client, mut upload) = (large_server(1), Machine::with(&[]), Upload::default());
    let shelf = server.shelf();
    let mut download = client.begin(shelf.offer());
    server.write("m/big.bin", &noise(2, LARGE));
    upload.hear(&shelf, &download.take_request().unwrap()).unwrap();
    let now = Instant::now();
    assert_eq!([0, 4].map(|seconds| upload.next(&shelf, now + Duration::from_secs(seconds))), [None, None]);
    let message = upload.next(&shelf, now + Duration::from_secs(5)).unwrap();
    assert_says(&download.hear(&message).unwrap_err(), "`m/big.bin` was changed on the server");
    assert_eq!(client.fetch(&server.shelf()).0.vfs.read("m/big.bin").unwrap(), noise(2, LARGE));
}

#[test]
fn a_shelf_notices_an_edit_that_keeps_the_size_and_the_time_of_a_file() {
    let server = large_server(1);
    let age = || {
        let file = fs::File::options().write(true).open(server.path("m/big.bin")).unwrap();
        file.set_modified(std::time::UNIX_EPOCH + Duration::from_secs(1_000_000)).unwrap();
    };
    age();
    let before = server.shelf();
    assert_eq!(server.shelf().offer(), before.offer());
    server.write("m/big.bin", &noise(2, LARGE));
    // The file system's clock moves in steps.
    let began = Instant::now();
    while server.shelf().offer() == before.offer() || began.elapsed() < Duration::from_millis(20) {
        assert!(began.elapsed() < Duration::from_secs(60));
        age();
    }
    assert_eq!(server.shelf().offer().mods[0].files[0].hash, *blake3::hash(&noise(2, LARGE)).as_bytes());
}
