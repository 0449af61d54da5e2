//! Lua 5.1 libraries that were not written for this host.

use std::fs;
use std::path::Path;

use crate::support::Sandbox;

/// Where Debian's `lua-dkjson`, `lua-inspect`, `lua-binaryheap` and `lua-penlight` are installed.
const INSTALLED: &str = "/usr/share/lua/5.1";

const USER: &str = r#"
    local json, inspect, heaps = require('dkjson'), require('inspect'), require('binaryheap')
    local pl = {}
    for name in ([[array2d class comprehension config data Date func lexer List luabalanced Map MultiMap operator
        OrderedMap permute pretty seq Set sip stringio stringx tablex template text types url utils]]):gmatch('%S+') do
        pl[name] = require('pl.' .. name)
    end

    local Animal = pl.class()
    function Animal:_init(name) self.name = name end
    local Cat = pl.class(Animal)
    function Cat:speak() return self.name .. ' purrs' end

    local heap, list, cat = heaps.minHeap(), pl.List({ 3, 1 }), Cat('Tom')
    local function same(found, expected) assert(found == expected, tostring(found)) end
    events.on(EVENT, function()
        heap:insert(10 - game.tick)
        list:append(game.tick)
        same(json.encode((json.decode('{"b":[1,2.5,null],"a":"\\u00e9"}', 1, json.null))), '{"a":"é","b":[1,2.5,null]}')
        same(inspect({ 1, { x = 'y' } }), '{ 1, {\n    x = "y"\n  } }')
        same(cat:is_a(Animal) and cat:speak(), 'Tom purrs')
        same(pl.stringx.split('a b  c'):join('-'), 'a-b-c')
        same(pl.pretty.write(pl.tablex.map('*', { 1, 2 }, 3), ''), '{3,6}')
        same(tostring(pl.Set({ 1, 2 }) * pl.Set({ 2, 3 })), '[2]')
        same(pl.OrderedMap({ { z = 1 }, { a = 2 } }):keys():join(), 'za')
        same(pl.seq.sum(pl.seq.range(1, 4)), 10)
        same(pl.types.type({}) .. pl.types.type(list), 'tableList')
        same(pl.utils.string_lambda('|x| x + 1')(1), 2)
        same(pl.template.substitute('# for i = 1, n do\n$(i)\n# end', { n = 2 }), '1\n2\n')
        same(pl.text.Template('$a!'):substitute({ a = 'hi' }), 'hi!')
        same(pl.config.read(pl.stringio.open('[s]\nk = 4')).s.k, 4)
        same(pl.url.quote('a b'), 'a%20b')
        same(pl.array2d.column({ { 1, 2 }, { 3, 4 } }, 2)[2], 4)
        same(pl.Date.Format('yyyy-mm-dd'):parse('2020-02-28'):add({ day = 2 }):month(), 3)
        pl.utils.printf('%d %s\n', heap:peek(), list:join(','))
    end)"#;

#[test]
#[ignore = "needs Debian's Lua libraries"]
fn debians_libraries_run_unchanged_and_their_objects_are_saved() {
    let sandbox = Sandbox::new(&[
        ("m/init.lua", &format!("local EVENT = 'tick' {USER}")),
        ("m/client.lua", &format!("local EVENT = 'frame' {USER}")),
    ]);
    let penlight = fs::read_dir(Path::new(INSTALLED).join("pl")).expect("lua-penlight is installed");
    let penlight = penlight.map(|entry| format!("pl/{}", entry.unwrap().file_name().display()));
    for file in penlight.chain(["dkjson.lua", "inspect.lua", "binaryheap.lua"].map(String::from)) {
        sandbox.write(&format!("m/{file}"), fs::read(Path::new(INSTALLED).join(&file)).expect(&file));
    }
    assert_eq!(sandbox.play("m --save s", 1).lines(), ["9 3,1,1", "9 3,1,1"]);
    assert_eq!(sandbox.play("--load s", 1).lines(), ["8 3,1,1,2", "8 3,1,2"]);
}

#[test]
fn io_writes_lines_and_a_held_stream_survives_a_save() {
    let sandbox = Sandbox::script(
        "local out
        events.on('start', function() out = io.stdout end)
        events.on('tick', function()
            io.write('a', 1)
            out:write('b\\nc'):write('d'):flush()
            io.stderr:write('odd\\n')
            assert(not pcall(io.write, {}) and not setfenv and not io.open)
        end)",
    );
    for options in ["m --save s", "--load s"] {
        assert_eq!(sandbox.play(options, 1).says("odd").lines(), ["a1b", "cd"]);
    }
}
