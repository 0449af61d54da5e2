//! What a client keeps between downloads.

use std::time::SystemTime;

use tidelock_net::download::prune_cache;

use super::*;

fn cached(client: &Machine, seed: u8) -> PathBuf {
    client.cache().join(blake3::hash(&noise(seed, LARGE)).to_hex().as_str())
}

/// Leaves the first ten pieces in the client's cache.
fn break_off(client: &Machine, shelf: &Shelf) {
    carry(shelf, &mut Upload::default(), &mut client.begin(shelf.offer()), 10).unwrap();
}

#[test]
fn a_download_that_broke_off_goes_on_from_there() {
    let (server, client) = (large_server(1), Machine::with(&[]));
    let shelf = server.shelf();
    break_off(&client, &shelf);
    assert_eq!(client.begin(shelf.offer()).progress().done_bytes, 160_000);
    let (plan, sent) = client.fetch(&shelf);
    assert!((LARGE - 160_000..LARGE - 159_000).contains(&sent), "{sent}");
    assert_eq!(plan.vfs.read("m/big.bin").unwrap(), noise(1, LARGE));
}

#[test]
fn a_damaged_start_of_a_file_is_fetched_again() {
    for length in [0, 777, LARGE - 1, LARGE, LARGE + 5] {
        let (server, client) = (large_server(1), Machine::with(&[]));
        server.write("m/later.txt", b"comes after it");
        let shelf = server.shelf();
        break_off(&client, &shelf);
        fs::write(cached(&client, 1).with_extension("part"), noise(9, length)).unwrap();
        assert_eq!(contents(&client.fetch(&shelf).0.vfs), contents(&server.load(&[])), "with {length} bytes");
    }
}

#[test]
fn a_damaged_file_of_the_cache_is_never_read_and_is_fetched_again() {
    let damages: [fn(PathBuf); 4] = [
        |path| fs::write(path, noise(9, LARGE)).unwrap(),
        |path| fs::write(path, b"short").unwrap(),
        |path| fs::remove_file(&path).and_then(|()| fs::create_dir(&path)).unwrap(),
        |path| fs::remove_dir_all(path.parent().unwrap()).unwrap(),
    ];
    let (server, client) = (large_server(1), Machine::with(&[]));
    let shelf = server.shelf();
    for damage in damages {
        let plan = client.fetch(&shelf).0;
        damage(cached(&client, 1));
        assert_says(&plan.vfs.read("m/big.bin").unwrap_err(), "cannot read `m/big.bin`");
        let (plan, sent) = client.fetch(&shelf);
        assert!(sent > LARGE && plan.vfs.read("m/big.bin").unwrap() == noise(1, LARGE));
    }
}

#[test]
fn a_players_own_copy_that_is_edited_after_joining_is_not_read() {
    let (server, client) = (large_server(1), large_server(1));
    let plan = client.fetch(&server.shelf()).0;
    client.write("m/big.bin", &noise(2, LARGE));
    assert_says(&plan.vfs.read("m/big.bin").unwrap_err(), "it has changed on this machine");
}

#[test]
fn a_cache_that_cannot_be_written_says_where_it_is() {
    let (shelf, client) = (large_server(1).shelf(), Machine::with(&[]));
    fs::write(client.cache(), "a file in its place").unwrap();
    let problem = Download::begin(shelf.offer().clone(), &client.cache(), &client.catalog(), NO_LIMIT).unwrap_err();
    assert_says(&problem, &format!("cannot keep the server's mods in {}", client.cache().display()));
}

#[test]
fn two_clients_fetch_the_same_file_into_one_cache_at_once() {
    let (server, client) = (large_server(1), Machine::with(&[]));
    let shelf = server.shelf();
    break_off(&client, &shelf);
    let mut sides = [(); 2].map(|()| (Upload::default(), client.begin(shelf.offer())));
    while sides.iter().any(|(_, download)| !download.is_done()) {
        for (upload, download) in &mut sides {
            carry(&shelf, upload, download, 1).unwrap();
            prune_cache(&client.cache(), 0).unwrap();
        }
    }
    for (_, download) in sides {
        assert_eq!(download.finish().unwrap().vfs.read("m/big.bin").unwrap(), noise(1, LARGE));
    }
    assert_eq!(client.cache().read_dir().unwrap().count(), 2, "the file and the lock");
}

#[test]
fn many_clients_race_for_one_cache() {
    let (server, client) = (large_server(1), Machine::with(&[]));
    (0..40).for_each(|seed| server.write(&format!("m/{seed}.bin"), &noise(seed, 20_000)));
    let (shelf, expected) = (server.shelf(), contents(&server.load(&[])));
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| assert_eq!(contents(&client.fetch(&shelf).0.vfs), expected));
        }
    });
}

#[test]
fn pruning_takes_what_was_needed_longest_ago_and_spares_what_is_in_use() {
    let (servers, client) = ([1, 2, 3, 4].map(large_server), Machine::with(&[]));
    let in_use = client.fetch(&servers[0].shelf()).0;
    for seed in 1..=4 {
        client.fetch(&servers[usize::from(seed) - 1].shelf());
        let days_ago = SystemTime::now() - Duration::from_secs(86_400 * u64::from(9 - seed));
        fs::File::options().write(true).open(cached(&client, seed)).unwrap().set_modified(days_ago).unwrap();
    }
    client.fetch(&servers[1].shelf());
    for name in ["notes.txt", "0123456789abcdef.lease", "0123456789abcdef.temp"] {
        fs::write(client.cache().join(name), "left here").unwrap();
    }
    let kept = |most_bytes: usize| {
        prune_cache(&client.cache(), most_bytes as u64).unwrap();
        [1, 2, 3, 4].map(|seed| cached(&client, seed).exists())
    };
    assert_eq!(kept(LARGE * 7 / 2), [true, true, false, true]);
    assert_eq!(kept(0), [true, false, false, false]);
    drop(in_use);
    assert_eq!(kept(0), [false; 4]);
    assert_eq!(client.cache().read_dir().unwrap().count(), 2, "the notes and the lock");
}
