//! The manual and the stubs are true of the program.
//!
//! An example is a fenced block. `lua` is `example/init.lua`, `lua client` is `example/client.lua`, and `lua MOD/FILE`
//! or `toml MOD/FILE` is that file. Each Lua example is played with the files before it under the same heading, so a
//! fragment gets its fixture from the text that a reader has just seen. A later block replaces a file of the same path.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use tidelock::Severity;
use tidelock_api::generated_files;

use crate::support::{Sandbox, root};

fn generated(path: &str) -> String {
    generated_files().into_iter().find(|(known, _)| known == path).unwrap().1
}

/// The README, the guide for contributors and the pages under `docs/`, with their text.
fn pages() -> Vec<(PathBuf, String)> {
    let folders =
        ["docs", "docs/library"].into_iter().flat_map(|folder| fs::read_dir(root().join(folder)).into_iter().flatten());
    let docs = folders.map(|entry| entry.unwrap().path());
    let paths = docs.filter(|path| path.extension().is_some_and(|ending| ending == "md"));
    let paths = paths.chain(["README.md", "CONTRIBUTING.md"].map(|name| root().join(name)));
    paths.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

#[test]
fn generated_files_are_up_to_date() {
    let mut stale = generated_files();
    stale.retain(|(path, text)| fs::read_to_string(root().join(path)).ok().as_ref() != Some(text));
    if std::env::var_os("TIDELOCK_BLESS").is_some() {
        stale.drain(..).for_each(|(path, text)| fs::write(root().join(path), text).unwrap());
    }
    let paths: Vec<_> = stale.into_iter().map(|(path, _)| path).collect();
    assert!(paths.is_empty(), "{paths:?} are stale; write them again with `TIDELOCK_BLESS=1 cargo test generated`");
}

/// A Lua block, with the files that it is played with.
struct Example {
    line: usize,
    files: Vec<(String, String)>,
}

fn examples(page: &str) -> Vec<Example> {
    let (mut examples, mut files) = (Vec::new(), Vec::<(String, String)>::new());
    let mut lines = page.lines().zip(1..);
    while let Some((text, line)) = lines.next() {
        if text.starts_with('#') {
            files.clear();
        }
        let Some(info) = text.trim_start().strip_prefix("```") else { continue };
        let body = lines.by_ref().map(|(text, _)| text).take_while(|text| text.trim() != "```");
        let source = body.collect::<Vec<_>>().join("\n");
        let info = info.trim().to_lowercase();
        let path = match info.split_once(' ').unwrap_or((&info, "")) {
            ("lua", "") => "example/init.lua",
            ("lua", "client") => "example/client.lua",
            ("lua" | "toml", path) if path.contains('/') => path,
            _ if info.starts_with("lua") => panic!("line {line}: write `lua`, `lua client` or `lua MOD/FILE`"),
            _ => continue,
        };
        files.retain(|(known, _)| known != path);
        files.push((path.into(), source));
        examples.extend(info.starts_with("lua").then(|| Example { line, files: files.clone() }));
    }
    examples
}

/// Plays an example through a reload, and returns what was said if any of it was an error or a warning.
fn fault(example: &Example) -> Option<String> {
    let files: Vec<_> = example.files.iter().map(|(path, source)| (path.as_str(), source.as_str())).collect();
    let mut mods = Vec::new();
    for id in files.iter().filter_map(|(path, _)| path.split('/').next()) {
        mods.extend((!mods.contains(&id)).then_some(id));
    }
    let sandbox = Sandbox::new(&files);
    // A module may be shown before the script that uses it.
    for id in mods.iter().filter(|id| !sandbox.path(&format!("mods/{id}/mod.toml")).exists()) {
        sandbox.write(&format!("{id}/mod.toml"), "");
    }
    let mut game = match sandbox.try_host(&mods, |_| {}) {
        Ok(game) => game,
        Err(error) => return Some(error.to_string()),
    };
    game.ticks(90).command("reload").ticks(630);
    let is_faulty =
        game.problems().iter().any(|problem| matches!(problem.severity, Severity::Error | Severity::Warning));
    let said = game.said();
    (is_faulty || said.lines().any(|line| line.starts_with("WARN") || line.starts_with("ERROR"))).then_some(said)
}

#[test]
fn every_lua_example_plays_without_an_error_or_a_warning() {
    let (mut count, mut faults) = (0, String::new());
    for (path, text) in pages() {
        for example in examples(&text) {
            count += 1;
            faults.extend(fault(&example).map(|said| format!("{}:{}\n{said}\n", path.display(), example.line)));
        }
    }
    assert!(faults.is_empty(), "{faults}");
    assert!(count >= 20, "only {count} examples were found");
}

#[test]
fn the_tests_on_the_page_about_testing_pass() {
    let sandbox = Sandbox::new(&[("arena/mod.toml", "")]);
    let examples = examples(&fs::read_to_string(root().join("docs/testing.md")).unwrap());
    examples.iter().flat_map(|example| &example.files).for_each(|(path, source)| sandbox.write(path, source));
    sandbox.run("test arena patrol --strict").exits(0);
}

#[test]
fn a_faulty_example_is_caught_in_either_realm() {
    for block in [
        "lua\nworld.spawn('too_early')",
        "lua\ntimer.every(5, function() error('late') end)",
        "lua\nworld.patch('nothing', {})",
        "lua\nlog.warn('odd')",
        "lua client\nevents.on('frame', function() hud.text('x', { colour = '#fff' }) end)",
    ] {
        assert!(fault(&examples(&format!("```{block}\n```"))[0]).is_some(), "{block}");
    }
}

#[test]
fn links_in_the_manual_lead_to_files_and_headings() {
    let anchor = |heading: &str| {
        let letters = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        letters.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "")
    };
    let mut broken = Vec::new();
    for (page, text) in pages() {
        let prose: String = text.split("```").step_by(2).collect();
        let links = prose.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_heading = |text: String| text.lines().any(|line| line.starts_with('#') && anchor(line) == heading);
            if !target.exists() || !heading.is_empty() && !fs::read_to_string(target).is_ok_and(has_heading) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn each_realm_has_the_functions_that_its_stubs_name() {
    let check = |realm: &str| {
        let stubs = generated("stubs/luau.lua") + &generated(&format!("stubs/{realm}.lua"));
        let names = stubs.lines().filter_map(|line| line.strip_prefix("function ")?.split('(').next());
        let checks = names
            .filter(|name| !name.contains(':') && !name.starts_with("test."))
            .map(|name| format!("assert({name}, '{name}')\n"));
        checks.collect::<String>() + &format!("print('{realm}')")
    };
    let sandbox = Sandbox::new(&[("m/init.lua", &check("simulation")), ("m/client.lua", &check("client"))]);
    assert_eq!(sandbox.play("m", 1).lines(), ["simulation", "client"]);
}

#[test]
fn host_events_come_with_the_documented_arguments() {
    const SHOW: &str = "local function show(name, ...)
        local types = { ... }
        for index, value in ipairs(types) do types[index] = type(value) == 'table' and getmetatable(value) or type(value) end
        print(name, table.concat(types, ' '))
    end\n";
    const GAME: &str = "world.class('c', { initial_state = 'a', states = { a = {}, b = {} } })
        timer.every(0, function() local e = world.spawn('c'); e:goto_state('b'); e:destroy() end)
        game.mode('play', { level = 'grid', on_start = function() sectors.keep(0, 0) end })
        events.on('sector_loaded', sectors.release)";
    let mut expected = BTreeSet::new();
    let mut listen = |realm: &str| {
        let stubs = generated(&format!("stubs/{realm}.lua"));
        let overloads = stubs.lines().filter_map(|line| line.strip_prefix("---@overload fun(name: \""));
        let handlers = overloads.map(|overload| {
            let (name, rest) = overload.split_once("\", callback: fun(").unwrap();
            let parameters = rest.split(')').next().unwrap().split(", ");
            let types: Vec<_> = parameters.filter_map(|parameter| parameter.split(": ").nth(1)).collect();
            expected.insert(format!(
                "{realm} {name}\t{}",
                types.join(" ").replace("[]", "").replace("ChatLine", "table").to_lowercase()
            ));
            format!("events.on('{name}', function(...) show('{realm} {name}', ...) end)\n")
        });
        SHOW.to_owned() + &handlers.collect::<String>()
    };
    let sandbox = Sandbox::new(&[("m/init.lua", &(listen("simulation") + GAME)), ("m/client.lua", &listen("client"))]);
    sandbox.write("m/levels/grid.toml", "grid = { size = 64, read_time = 0, sectors = [{ from = [0, 0] }] }");
    let mut game = sandbox.host(&["m"]);
    sandbox.write("m/mod.toml", "version = '2.0'");
    game.ticks(5).command("say hello; reload").ticks(1);
    // These need players at other machines, and network/serving.rs has them.
    let of_servers = ["player_left", "player_forgotten", "spectator_joined", "spectator_left"];
    expected.retain(|line| !of_servers.iter().any(|event| line.contains(event)));
    assert_eq!(BTreeSet::from_iter(game.prints()), expected);
}

#[test]
fn the_public_modules_of_the_library_exist_and_are_those_that_the_manual_names() {
    let list = fs::read_to_string(root().join("stdlib/public.txt")).unwrap();
    let public: BTreeSet<_> = list.lines().collect();
    let is_module = |name: &&str| root().join(format!("stdlib/{name}.lua")).is_file();
    assert_eq!(Vec::from_iter(public.iter().filter(|name| !is_module(name))), [&""; 0], "these do not exist");
    let pages = pages();
    let mentions = pages.iter().flat_map(|(_, text)| text.split("@std/").skip(1));
    let named: BTreeSet<_> = mentions.filter_map(|rest| rest.split(['"', '`']).next()).filter(is_module).collect();
    assert_eq!(Vec::from_iter(public.symmetric_difference(&named)), [&""; 0], "these are only listed, or only named");
}
