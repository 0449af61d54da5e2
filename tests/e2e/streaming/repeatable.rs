//! Neither the disk, nor threads, nor saves change a streamed game.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::thread::{self, ThreadId};
use std::time::Duration;

use tracing::field::Field;
use tracing::span::{Attributes, Id, Record};
use tracing::{Dispatch, Event, Metadata, Subscriber};

use super::{rock, rocks, row, sector};
use crate::support::{Sandbox, eventually, files_below, zip};

/// A player who walks, jumps about the row and breaks things, under a budget that is too small for all.
const TOUR: &str = "
events.on('sector_loaded', function(x) print(game.tick, x, world.count(), sectors.memory()) end)
game.patch('play', { run = function()
    console.set('stream_memory_mb', 1)
    task.wait(0)
    local hero = world.spawn('walker', { position = at(50) })
    game.players()[1]:possess(hero)
    hero:every(0, function() hero.velocity = vector.create(30, hero.velocity.y, 0) end)
    for _, stop in ipairs({ { 0.3, 400 }, { 0.6, 20 }, { 0.7, 250 }, { 0.15, 600 }, { 0.5, 100 } }) do
        task.wait(stop[1])
        hero:teleport(at(stop[2]))
        local all = world.all('rock')
        if #all > 0 then all[math.random(#all)]:destroy() end
        sectors.keep(math.random(0, 9), 0)
    end
end })";

fn tour() -> Sandbox {
    let sandbox = row(TOUR);
    let crates =
        "[[entity]]\nclass = 'crate'\nposition = [9, 1, 9]\n[[entity]]\nclass = 'crate'\nposition = [9.3, 2.2, 9]\n";
    sandbox.write(&sector(0), format!("dependencies = [[3, 0]]\npreload_later = ['a.bin']\n{crates}{}", rocks(40)));
    sandbox.write(&sector(6), format!("preload = ['b.bin']\nterrain.heights = [[0, 1], [2, 3]]\n{}", rock("six", 390)));
    ["a", "b"].iter().for_each(|name| sandbox.write(&format!("m/{name}.bin"), vec![7; 500_000]));
    sandbox
}

/// Makes each read take a while, and notes its file and its thread.
struct Disk {
    delay: Duration,
    reads: Arc<Mutex<Vec<(String, ThreadId)>>>,
}

impl Subscriber for Disk {
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.is_span() && metadata.name() == "read"
    }

    fn new_span(&self, span: &Attributes) -> Id {
        span.record(&mut |_: &Field, name: &dyn std::fmt::Debug| {
            self.reads.lock().unwrap().push((format!("{name:?}").replace('"', ""), thread::current().id()));
        });
        Id::from_u64(1)
    }

    fn enter(&self, _: &Id) {
        thread::sleep(self.delay);
    }

    fn record(&self, _: &Id, _: &Record) {}

    fn record_follows_from(&self, _: &Id, _: &Id) {}

    fn event(&self, _: &Event) {}

    fn exit(&self, _: &Id) {}
}

#[test]
fn a_slow_disk_changes_no_result_and_is_never_read_on_the_main_thread() {
    let (sandbox, reads) = (tour(), Arc::new(Mutex::default()));
    // Both exist from the start: with only one, `tracing` lets another test's thread decide that nobody listens.
    let disks = [0, 25].map(|delay| Dispatch::new(Disk { delay: Duration::from_millis(delay), reads: reads.clone() }));
    let play = |disk: &Dispatch, pause: u64| {
        tracing::dispatcher::with_default(disk, || {
            let mut game = sandbox.host(&["m"]);
            let hashes = (0..200).map(|_| {
                thread::sleep(Duration::from_millis(pause));
                game.ticks(1).host.state_hash()
            });
            (hashes.collect::<Vec<_>>(), game.prints())
        })
    };
    let (early, late) = (play(&disks[0], 5), play(&disks[1], 0));
    assert!(early.1.len() > 8, "{:?}", early.1);
    assert_eq!(early, late);
    tracing::dispatcher::with_default(&disks[1], || {
        let mut game = sandbox.host(&["m"]);
        assert!((0..200).any(|_| game.ticks(1).host.would_wait()));
        assert!(eventually(|| !game.host.would_wait()));
    });

    let reads: Vec<(String, ThreadId)> = reads.lock().unwrap().clone();
    assert!(reads.iter().all(|(_, thread)| *thread != thread::current().id()));
    for file in ["m/levels/row/0.toml", "m/levels/flat.r16", "m/a.bin", "m/b.bin", "m"] {
        assert!(reads.iter().any(|(name, _)| name == file), "{file}");
    }
}

#[test]
fn a_save_at_any_tick_changes_nothing() {
    tour().run("verify m --ticks 200 --every 1").exits(0).says("the game is the same up to tick 200");
}

#[test]
fn a_reload_at_any_tick_changes_nothing() {
    let sandbox = tour();
    sandbox.write(&sector(1), "not = = TOML");
    let [mut plain, mut reloaded] = [(); 2].map(|()| sandbox.host(&["m"]));
    for tick in 1..=200 {
        assert_eq!(plain.ticks(1).host.state_hash(), reloaded.ticks(1).command("reload").host.state_hash(), "{tick}");
    }
    assert!(!reloaded.said().contains("the reload failed"));
}

#[test]
fn threads_a_replay_and_a_zip_change_nothing() {
    let sandbox = tour();
    let play = |line: &str| {
        let run = sandbox.play(&format!("m {line} --report r.json"), 200);
        (run.stdout, sandbox.hash_in("r.json"))
    };
    let first = play("--threads 1 --record a.replay");
    assert_eq!(play("--threads 4"), first);
    assert_eq!(sandbox.run("replay a.replay --headless").exits(0).stdout, first.0);

    let mods = sandbox.path("mods");
    let entry = |path: PathBuf| (path.strip_prefix(&mods).unwrap().display().to_string(), std::fs::read(path).unwrap());
    sandbox.write("m.zip", zip(&Vec::from_iter(files_below(&mods).into_iter().map(entry))));
    sandbox.remove("m");
    assert_eq!(play(""), first);
}
