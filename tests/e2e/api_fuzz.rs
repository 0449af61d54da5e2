//! Every function, method and field of both realms, given wrong types and extreme values. `TIDELOCK_FUZZ=N` runs N
//! times as many seeds.

use std::collections::BTreeSet;

use tidelock_api::generated_files;

use crate::support::{PATIENT, Sandbox, fuzz_scale};

const FUZZER: &str = include_str!("api_fuzz.lua");

/// Lua 5.1's own globals, which the stubs leave to the editor.
const STANDARD: &str = "assert coroutine error gcinfo getmetatable ipairs math next pairs pcall rawequal rawget rawlen \
    rawset select setmetatable string table tonumber type typeof unpack xpcall __iterate __rawget __variables";

fn stubs() -> String {
    let files = generated_files().into_iter().filter(|(path, _)| path.starts_with("stubs/") && path.ends_with(".lua"));
    files.map(|(_, text)| text).collect()
}

/// The functions and methods that the stubs declare, each with the LuaCATS types of its parameters.
fn functions() -> Vec<(String, Vec<String>)> {
    let (mut functions, mut types) = (Vec::new(), Vec::new());
    for line in stubs().lines() {
        types.extend(line.strip_prefix("---@param ").and_then(|rest| rest.split(' ').nth(1)).map(String::from));
        if let Some((name, _)) = line.strip_prefix("function ").and_then(|rest| rest.split_once('(')) {
            functions.push((name.to_owned(), std::mem::take(&mut types)));
        }
    }
    // No game has these.
    functions.retain(|(name, _)| !name.starts_with("test."));
    functions
}

/// The globals of either realm, other than those that each mod has for itself.
pub fn global_names() -> Vec<String> {
    let declared = functions().into_iter().filter(|(name, _)| !name.contains(':') && !name.starts_with("mod."));
    let declared = declared.map(|(name, _)| name.split('.').next().unwrap().to_owned());
    BTreeSet::from_iter(declared.chain(STANDARD.split(' ').map(String::from))).into_iter().collect()
}

/// What the fuzzer is told of the API, as Lua.
fn api() -> String {
    let list = |words: &[String]| words.iter().map(|word| format!("{word:?},")).collect::<String>();
    let functions = functions().into_iter().map(|(name, types)| format!("{{ name = {name:?}, {} }},", list(&types)));
    let (stubs, mut fields, mut class) = (stubs(), String::new(), "");
    for line in stubs.lines() {
        if let Some(rest) = line.strip_prefix("---@class ") {
            class = rest.trim_start_matches("(exact) ").split([' ', ':']).next().unwrap();
        } else if let Some([name, of, ..]) =
            line.strip_prefix("---@field ").map(|rest| Vec::from_iter(rest.split(' '))).as_deref()
        {
            fields += &format!("{{ {class:?}, {:?}, {of:?} }},", name.trim_end_matches('?'));
        }
    }
    format!(
        "{{ globals = {{ {} }}, functions = {{ {} }}, fields = {{ {fields} }} }}",
        list(&global_names()),
        String::from_iter(functions)
    )
}

#[test]
fn no_call_panics_and_whatever_it_leaves_is_saved_and_loaded() {
    let api = api();
    for seed in 0..2 * fuzz_scale() {
        let script = |is_client| format!("require('./fuzzer')(require('./api'), {seed}, {is_client})");
        let sandbox = Sandbox::new(&[
            ("m/fuzzer.lua", FUZZER),
            ("m/api.lua", &format!("return {api}")),
            ("m/init.lua", &script(false)),
            ("m/client.lua", &script(true)),
        ]);
        println!("seed {seed}");
        let options = "--headless --ticks 20 --save s --report r.json";
        for line in ["m --exec 'wait 10; reload'", "--load s --screenshot s.png"] {
            let run = sandbox.run(&format!("{line} {options} {PATIENT}")).exits(0);
            let ends: Vec<_> = run.lines().into_iter().filter(|line| line.starts_with("fuzzed")).collect();
            let problems: Vec<_> = run.stderr.lines().filter(|line| line.starts_with("error")).collect();
            assert_eq!(ends, ["fuzzed every function"; 40], "{problems:#?}");
            assert!(run.stderr.contains("saved savegames") && !run.stderr.contains("reload failed"), "{problems:#?}");
        }
    }
}

#[test]
fn shared_data_with_the_name_of_a_metamethod_is_freed_soundly() {
    let sandbox = Sandbox::new(&[
        ("m/init.lua", "events.on('tick', function() mod.shared.odd = { game.tick, 2, __index = true } end)"),
        ("m/client.lua", "events.on('frame', function() collectgarbage() print(mod.shared.odd[1]) end)"),
    ]);
    assert_eq!(sandbox.play("m", 4).lines(), ["1", "2", "3", "4"]);
}
