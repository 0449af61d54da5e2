//! Packing, installing, removing and locking mods.

use std::fs::{self, File};
use std::io::Cursor;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::time::SystemTime;

use crate::support::{Sandbox, assert_has, paths_in, zip};

const LAMP: [(&str, &str); 3] =
    [("lamp/mod.toml", "version = '1.2'"), ("lamp/init.lua", "print('lit')"), ("lamp/Text/é.txt", "hello")];

fn lamp(version: &str, script: &str) -> Vec<u8> {
    zip(&[("mod.toml", &*format!("id = 'lamp'\nversion = '{version}'")), ("init.lua", script)])
}

fn names_in(sandbox: &Sandbox, folder: &str) -> Vec<String> {
    paths_in(&sandbox.path(folder)).iter().map(|path| path.file_name().unwrap().display().to_string()).collect()
}

#[test]
fn a_zip_is_the_same_whatever_the_times_permissions_place_and_litter() {
    let first = Sandbox::new(&LAMP);
    assert_eq!(first.run("pack lamp").exits(0).lines(), ["lamp-1.2.0.zip"]);
    let bytes = fs::read(first.path("lamp-1.2.0.zip")).unwrap();
    let archive = zip::ZipArchive::new(Cursor::new(&bytes)).unwrap();
    let names: Vec<String> = archive.file_names().map(|name| name.unwrap().into_owned()).collect();
    assert_eq!(names, ["init.lua", "mod.toml", "Text/é.txt"].map(|name| format!("lamp-1.2.0/{name}")));

    let second = Sandbox::new(&[]);
    LAMP.iter().rev().for_each(|(path, text)| second.put(&format!("far/{path}"), text));
    [".git/HEAD", ".luarc.json", "init.lua~", "secret"]
        .iter()
        .for_each(|it| second.put(&format!("far/lamp/{it}"), "x"));
    fs::rename(second.path("far/lamp/secret"), second.path("secret")).unwrap();
    symlink(second.path("secret"), second.path("far/lamp/link")).unwrap();
    let script = File::open(second.path("far/lamp/init.lua")).unwrap();
    script.set_modified(SystemTime::UNIX_EPOCH).unwrap();
    script.set_permissions(fs::Permissions::from_mode(0o700)).unwrap();
    for _ in 0..2 {
        second.run("pack far/lamp --out far/lamp/dist/out.zip").exits(0).says("`link` is left out");
        assert_eq!(fs::read(second.path("far/lamp/dist/out.zip")).unwrap(), bytes);
    }
}

#[test]
fn a_mod_with_errors_is_not_packed() {
    let sandbox = Sandbox::script("timer.aftr(1, print)");
    sandbox.put("old.zip", "old");
    sandbox.run("pack m --out old.zip").exits(1).says("m/init.lua:1").says("is not packed");
    assert_eq!(fs::read(sandbox.path("old.zip")).unwrap(), b"old");
    sandbox.run("pack m --out mods/m/init.lua").exits(2).says("ends in .zip");
    sandbox.run("pack absent").exits(1).says("is not installed");
}

#[test]
fn mods_that_are_packed_and_installed_elsewhere_match_the_lock_of_their_folders() {
    let author = Sandbox::new(&LAMP);
    author.write("Bare-0.3.lua", "print('bare')");
    author.run("mods lock bare lamp --out mods/lamp/mods.lock").exits(0);
    author.run("pack lamp --out mods/lamp/a.zip").exits(0);
    author.run("pack bare --out b.zip").exits(0);
    author.run("check --mod-list mods/lamp/mods.lock").exits(0);

    let player = Sandbox::new(&[]);
    for (from, to) in [("mods/lamp/a.zip", "a.zip"), ("b.zip", "b.zip"), ("mods/lamp/mods.lock", "mods.lock")] {
        fs::copy(author.path(from), player.path(to)).unwrap();
    }
    assert_eq!(player.play("--mod-list mods.lock b.zip a.zip", 1).lines(), ["bare", "lit"]);
    player.run("mods install a.zip b.zip").exits(0);
    assert_eq!(names_in(&player, "mods"), ["bare-0.3.0.zip", "lamp-1.2.0.zip"]);
    assert_eq!(player.play("--mod-list mods.lock", 1).lines(), ["bare", "lit"]);
}

#[test]
fn an_upgrade_leaves_one_copy_and_loses_none() {
    let sandbox = Sandbox::new(&[("lamp.lua", "print(0)")]);
    sandbox.write("Download (1).zip", lamp("1.0", "print(1)"));
    sandbox.put("new.zip", lamp("2.0", "print(2)"));
    assert_has(&sandbox.run("mods install new.zip").exits(0).stdout, "lamp 2.0.0 is installed, in place of 1.0.0");
    assert_has(&sandbox.run("mods install new.zip").exits(0).stdout, "was installed already");
    assert_eq!(names_in(&sandbox, "mods"), [".removed", "lamp-2.0.0.zip"]);

    sandbox.put("new.zip", lamp("2.0", "print(3)"));
    sandbox.run("mods install new.zip").exits(0);
    assert_eq!(sandbox.play("lamp", 1).lines(), ["3"]);
    sandbox.run("mods install 'mods/.removed/Download (1).zip'").exits(1).says("2.0.0 is installed").says("--force");
    sandbox.run("mods install 'mods/.removed/Download (1).zip' --force").exits(0);
    assert_eq!(sandbox.play("lamp", 1).lines(), ["1"]);
    let kept = ["Download (1).zip", "lamp-2.0.0 (2).zip", "lamp-2.0.0.zip", "lamp.lua"];
    assert_eq!(names_in(&sandbox, "mods/.removed"), kept);
}

#[test]
fn a_bad_file_is_not_installed() {
    let sandbox = Sandbox::new(&[]);
    let good = lamp("1.0", "print('whole')");
    let mut flipped = good.clone();
    flipped[good.windows(5).position(|it| it == b"whole").unwrap()] ^= 1;
    let cases: [(&str, &[u8], &str); 8] = [
        ("cut.zip", &good[..good.len() / 2], "damaged"),
        ("flipped.zip", &flipped, "damaged"),
        ("empty.zip", &zip(&[("readme.txt", "")]), "holds no mod"),
        ("climbs.zip", &zip(&[("init.lua", ""), ("../x", "")]), "leads outside"),
        ("manifest.zip", &lamp("soon", ""), "version"),
        ("page.lua", b"<html>", "because it has errors"),
        ("init.lua", b"", "only part of a mod"),
        ("notes.txt", b"", "is not a mod"),
    ];
    for (name, bytes, cause) in cases {
        sandbox.put(name, bytes);
        sandbox.run(&format!("mods install {name}")).exits(1).says(cause);
    }
    assert_eq!(names_in(&sandbox, "mods"), [""; 0]);
}

#[test]
fn a_folder_and_the_other_mods_of_a_zip_are_never_taken_away() {
    let sandbox = Sandbox::new(&LAMP);
    sandbox.write("both.zip", zip(&[("x/init.lua", ""), ("y/init.lua", "")]));
    sandbox.put("new.zip", lamp("2.0", ""));
    sandbox.put("x.lua", "");
    for line in ["install new.zip --force", "remove both lamp"] {
        sandbox.run(&format!("mods {line}")).exits(1).says("someone may be editing");
    }
    for line in ["install x.lua", "remove x"] {
        sandbox.run(&format!("mods {line}")).exits(1).says("tidelock mods remove x y");
    }
    sandbox.run("mods remove outpost").exits(1).says("mods disable outpost");
    assert_eq!(names_in(&sandbox, "mods"), ["both.zip", "lamp"]);
    sandbox.run("mods remove both").exits(0);
    assert_eq!(names_in(&sandbox, "mods/.removed"), ["both.zip"]);
}

#[test]
fn installing_and_removing_name_missing_dependencies() {
    let sandbox = Sandbox::new(&[]);
    sandbox.put("top.zip", zip(&[("mod.toml", "dependencies = ['left', 'right']")]));
    ["left.lua", "right.lua"].iter().for_each(|name| sandbox.put(name, ""));
    sandbox.run("mods install top.zip").exits(0).says("`left`, which is not").says("`right`, which is not");
    assert_eq!(sandbox.run("mods install top.zip left.lua right.lua").exits(0).stderr, "");
    sandbox.run("mods remove left").exits(0).says("`top` needs `left`");
}

#[test]
fn a_lock_refuses_with_every_mod_that_is_missing_or_differs() {
    let sandbox = Sandbox::new(&LAMP);
    [("top/mod.toml", "dependencies = ['base']"), ("base.lua", ""), ("gone.lua", "")]
        .iter()
        .for_each(|(path, text)| sandbox.write(path, text));
    assert_eq!(sandbox.run("mods lock top lamp gone").exits(0).lines(), ["mods.lock"]);
    sandbox.write("base.lua", "-- edited");
    sandbox.edit("lamp/mod.toml", "1.2", "1.3");
    sandbox.remove("gone.lua");
    for command in ["run --headless --ticks 1", "serve --bind 127.0.0.1:0 --ticks 1", "check", "test", "mods list"] {
        let run = sandbox.run(&format!("{command} --mod-list mods.lock")).exits(1);
        assert!(!run.stdout.contains("lit") && !run.stderr.contains("`top`"), "{run:?}");
        run.says("base.lua has other contents").says("is version 1.3.0").says("`gone` 0.0.0 is locked, but is not");
    }
    sandbox.write("gone.lua", "");
    sandbox.run("mods lock --mod-list mods.lock").exits(0);
    assert_eq!(sandbox.play("--mod-list mods.lock", 1).lines(), ["lit"]);
}

#[test]
fn a_lock_starts_the_mode_that_its_mods_did() {
    let (manifest, script) = ("default_mode = 'm'", "game.mode('m', { on_start = function() print(mod.id) end })");
    let sandbox = Sandbox::new(&[
        ("enabled.txt", "-outpost"),
        ("a/mod.toml", manifest),
        ("a/init.lua", script),
        ("b/mod.toml", manifest),
        ("b/init.lua", script),
    ]);
    for (mods, mode) in [("", "a"), ("--mod-list mods.lock", "a"), ("a b", "b")] {
        sandbox.run(&format!("mods lock {mods}")).exits(0);
        assert_eq!(sandbox.play("--mod-list mods.lock", 1).lines(), [mode]);
    }
}

#[test]
fn a_damaged_lock_is_never_taken_for_a_plain_list_and_no_other_file_is_overwritten() {
    let sandbox = Sandbox::new(&LAMP);
    sandbox.run("mods lock lamp").exits(0);
    let text = sandbox.read("mods.lock");
    let cases = [
        (text.replace("tidelock-lock 1\n", ""), "starts with `tidelock-lock 1`"),
        (text.replace("lock 1", "lock 2"), "a later version"),
        (text[..text.len() - 9].to_owned(), "64 hex digits"),
        (format!("{text}outpost"), "bad.lock:4"),
        ("tidelock-lock 1".to_owned(), "names no mod"),
    ];
    for (text, cause) in cases {
        sandbox.put("bad.lock", text);
        sandbox.run("check --mod-list bad.lock").exits(1).says(cause);
    }
    sandbox.run("mods lock lamp --out mods/lamp/init.lua").exits(1).says("is no lock file");
}
