//! The order of `pairs` and `next`, whatever their caches hold.

use crate::support::Sandbox;

/// Changes tables in every way, and compares each kind of loop with keys that it sorts itself.
const MODEL: &str = "local KEYS = { -1, 0, 0.5, 1, 2, 3, 7, 40, 'a', 'b', 'c', 'd', 'e', 'f', false, true, vector.zero,
        vector.create(0, 0, 1) }
    local function check(t)
        local listed, stepped, at = {}, {}, 0
        for key, value in pairs(t) do listed[#listed + 1] = key assert(t[key] == value) end
        local key = next(t)
        while key ~= nil do stepped[#stepped + 1] = key key = next(t, key) end
        for _, key in ipairs(KEYS) do
            if t[key] ~= nil then at += 1 assert(listed[at] == key and stepped[at] == key) end
        end
        assert(#listed == at and #stepped == at and next(t) == listed[1])
    end
    local changes = {
        function(t, key) t[key] = 1 end,
        function(t, key) rawset(t, key, 2) end,
        function(t, key) t[key] = nil end,
        function(t) t.a = 3 end,
        function(t) t.a, t.b = nil, nil end,
        function(t) if t[1] == nil and t[2] == nil and t[3] == nil then table.insert(t, 4) end end,
        function(t) t[1], t[2], t[3] = nil, nil, nil end,
        function(t) table.insert(t, 40, 5) end,
        function(t) table.move({ 6 }, 1, 1, -1, t) end,
        function(t) table.clear(t) end,
        function(t) return table.clone(t) end,
        function() return { c = 1, d = 1, e = 1 } end,
    }
    local tables, checks = { {}, {}, {} }, 0
    local function round()
        for _ = 1, 2000 do
            local index = math.random(#tables)
            local t = changes[math.random(#changes)](tables[index], KEYS[math.random(#KEYS)]) or tables[index]
            tables[index], checks = t, checks + 1
            check(t)
        end
    end
    events.on('tick', function() round() task.spawn(round) collectgarbage() end)
    timer.every(10 / 60, function() print(checks) end)";

#[test]
fn loops_keep_their_order_however_a_table_changes_between_them() {
    assert_eq!(Sandbox::script(MODEL).play("m", 10).lines(), ["36000"]);
}

#[test]
fn next_loops_nest_and_skip_what_is_added_or_removed() {
    let script = "local function keys(t, each)
            local seen, key = '', next(t)
            while key do seen ..= key each(key) key = next(t, key) end
            return seen
        end
        events.on('start', function()
            for _ = 1, 2 do
                local t = { a = 1, b = 1, d = 1, f = 1 }
                print(keys(t, function(key)
                    for _ = 1, 5 do next({ x = 1, y = 1, z = 1 }, 'x') end
                    assert(keys({ x = 1, y = 1 }, function() end) == 'xy')
                    if key == 'b' then t.b, t.c, t.d = nil, 1, nil end
                end), next(t, 'bb'))
            end
        end)";
    assert_eq!(Sandbox::script(script).play("m", 1).lines(), ["abf\tc\t1"; 2]);
}

#[test]
fn asking_for_the_first_key_does_not_keep_a_table_alive() {
    let script = "local watch = setmetatable({}, { __mode = 'v' })
        events.on('start', function() watch[1] = { a = 1, b = 2 } print(next(watch[1])) end)
        events.on('tick', function() collectgarbage() print(watch[1]) end)";
    assert_eq!(Sandbox::script(script).play("m", 1).lines(), ["a\t1", "nil"]);
}

#[test]
fn no_mod_can_change_the_list_of_keys_that_loops_share() {
    let meddler = "local _, keys = __iterate({ a = 1, b = 2 })
        print((pcall(rawset, keys, 1, 'b')), (pcall(table.clear, keys)), getmetatable(keys))";
    let sandbox = Sandbox::new(&[("a/init.lua", meddler), ("b/init.lua", "for k in { a = 1, b = 2 } do print(k) end")]);
    assert_eq!(sandbox.play("a b", 1).lines(), ["false\tfalse\tfalse", "a", "b"]);
}
