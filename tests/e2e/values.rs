//! Exact round trips.

use crate::support::Sandbox;
use crate::trial::{Trial, script_both_ways};

/// Runs `body` as a task, with a load or a reload at each wait. It must get to its end, as it does with neither.
fn survives(body: &str) {
    let source = format!(
        "world.class('thing', {{}}) events.on('start', function() task.spawn(function() {body}\nprint('end') end) end)"
    );
    let waits = body.matches("task.wait").count() as u64;
    let mut straight = Trial::new(&[("m/init.lua", &source)]);
    let printed = straight.after(waits);
    assert!(printed.ends_with("end"), "{printed}");
    script_both_ways(&source, |game| {
        let mut lines = vec![game.after(0)];
        lines.extend((0..waits).map(|_| game.again().is_quiet().after(1)));
        lines.retain(|line| !line.is_empty());
        assert_eq!((lines.join("; "), game.host.state_hash()), (printed.clone(), straight.host.state_hash()));
    });
}

#[test]
fn numbers_strings_and_keys_are_exact() {
    survives(
        "local t = { 1 / 0, -1 / 0, 0 / 0, -0.0, 2 ^ 53, 2 ^ 53 - 1, 5e-324, 0.1, 'a\\0\\255', vector.create(0.1, -0.0, 1e30) }
        local keys = { [1] = 'n', ['1'] = 's', [true] = 't', [false] = 'f', [1.5] = 'h', [1 / 0] = 'i', [vector.one] = 'v', [''] = false }
        local bytes = buffer.fromstring('\\0\\1\\255')
        task.wait()
        assert(t[1] == 1 / 0 and t[2] == -1 / 0 and t[3] ~= t[3] and 1 / t[4] < 0 and t[5] - t[6] == 1 and t[7] > 0)
        assert(t[8] == 0.1 and t[9] == 'a\\0\\255' and t[10] == vector.create(0.1, 0, 1e30) and 1 / t[10].y < 0)
        assert(buffer.tostring(bytes) == '\\0\\1\\255')
        for key, value in pairs(keys) do print(type(key), key, value) end",
    );
}

#[test]
fn cycles_sharing_freezing_and_identity_are_kept() {
    survives(
        "local a, bytes, f = {}, buffer.create(1), function() end
        local b = table.freeze(setmetatable({ a, a, bytes, bytes, [a] = f, math, print }, a))
        a.b, a.__index = b, function(_, key) return key end
        local name = tostring(a)
        task.wait()
        assert(b[1] == a and b[2] == a and a.b == b and b[3] == b[4] and b[a] == f and b[5] == math and b[6] == print)
        assert(table.isfrozen(b) and b.any == 'any' and tostring(a) == name and tostring(f) ~= name)",
    );
}

#[test]
fn dead_entities_stay_dead_and_themselves() {
    survives(
        "local dead, live = world.spawn('thing', { note = 'gone' }), world.spawn('thing')
        local id, by_entity = dead.id, { [dead] = 1, [live] = 2 }
        live.friend = dead
        dead:destroy()
        task.wait()
        task.wait()
        assert(not dead.alive and dead.id == id and live.friend == dead and by_entity[dead] == 1 and by_entity[live] == 2)
        assert(world.get(live.id) == live and world.get(id) == nil and world.spawn('thing').id > live.id)
        assert(not pcall(dead.teleport, dead, vector.zero))",
    );
}

#[test]
fn the_length_of_a_list_with_holes_is_kept() {
    survives(
        "local lists = { { 1, nil, 3 }, { nil, nil, 3, nil }, table.create(8), {} }
        for n = 1, 20 do lists[4][n] = n end
        lists[4][20], lists[4][7], lists[4][13], lists[3][1], lists[3][5] = nil, nil, nil, 1, 5
        for _, list in ipairs(lists) do print(#list) end
        task.wait()
        for _, list in ipairs(lists) do print(#list) list[#list] = nil print(#list) end",
    );
}

#[test]
fn weak_tables_keep_what_is_held_and_stay_weak() {
    survives(
        "local held = {}
        local keys, values = setmetatable({ [held] = 1, [{}] = 2 }, { __mode = 'k' }), setmetatable({ held, {}, 'text' }, { __mode = 'v' })
        task.wait()
        values.later = {}
        collectgarbage()
        assert(next(keys) == held and next(keys, held) == nil and values[1] == held and values[3] == 'text')
        assert(values[2] == nil and values.later == nil)",
    );
}

#[test]
fn every_kind_of_suspended_call_goes_on() {
    survives(
        "local function gather(...) task.wait() return select('#', ...), ... end
        print(pcall(gather, nil, 2, nil))
        print(xpcall(function() task.wait() error({ 5 }) end, function(e) return e[1] end))
        print(pcall(pcall, task.wait))
        print(pcall(setmetatable({}, { __call = function(_, a) task.wait() return a end }), 'called'))
        for n in function(_, last) if not last then task.wait() return 1 end end do print(n) end
        for _ in task.wait do end
        for word in string.gmatch('a b', '%a') do print(word) if word == 'a' then task.wait() end end
        for _, code in utf8.codes('aé') do print(code) if code == 97 then task.wait() end end
        local t = { a = 1, b = 2, c = 3 }
        for key in pairs(t) do print(key) if key == 'a' then t.b, t.d = nil, 4 task.wait() end end
        local fresh, dead, bare = coroutine.create(print), coroutine.create(error), coroutine.wrap(coroutine.yield)
        coroutine.resume(dead) bare()
        task.wait()
        print(coroutine.status(dead), bare('back'), coroutine.resume(fresh, 'fresh'))",
    );
}

#[test]
fn a_local_whose_value_the_compiler_could_foresee_is_kept() {
    survives(
        "local wait, n, flag = task.wait, 5, true
        wait()
        n, flag = n + 1, not flag
        print(n, flag, vector.create(3, select('#', task.wait()), 1))",
    );
}

#[test]
fn a_task_at_the_very_end_of_its_stack_goes_on() {
    survives(
        "local function dive(n, last) if n == last then task.wait() return 0 end deepest = n return dive(n + 1, last) + 1 end
        assert(not pcall(dive, 1, -1))
        print(dive(1, deepest - 1))",
    );
}

#[test]
fn large_and_deep_data_come_back_in_a_new_process() {
    let sandbox = Sandbox::script(
        "local records, chain, nested = {}
        events.on('start', function()
            for n = 1, 200000 do records[n] = { id = n, name = 'r' .. n } end
            for n = 1, 100000 do local inner = nested chain, nested = { next = chain }, function() return inner end end
        end)
        events.on('save_state', function(data) data.chain = chain end)
        events.on('load_state', function(data)
            local depths, a, b, c = 0, chain, data.chain, nested
            while a do depths, a, b, c = depths + 1, a.next, b.next, c() end
            for n = 1, 200000 do assert(records[n].id == n and records[n].name == 'r' .. n) end
            print(#records, depths, b, c)
        end)",
    );
    sandbox.play("m --save big", 1);
    assert_eq!(sandbox.play("--load big", 1).stdout, "200000\t100000\tnil\tnil\n");
}

#[test]
fn a_whole_game_goes_on_in_a_new_process() {
    let sandbox = Sandbox::script(
        "local Counter, total = {}, 0
        Counter.__index = Counter
        function Counter:add(n) self.sum = self.sum + n return self.sum end
        world.class('floor', { body = { kind = 'static', shape = 'box', size = vector.create(20, 1, 20) } })
        world.class('ball', { body = { kind = 'dynamic', shape = 'sphere', radius = 0.5 }, initial_state = 'up', states = {
            up = { run = function(self) task.wait(0.3) self:goto_state('down') end },
            down = { run = function(self) task.wait(0.3) self.flips = (self.flips or 0) + 1 self:goto_state('up') end },
        } })
        events.on('start', function()
            world.spawn('floor')
            local counter, ball = setmetatable({ sum = 0 }, Counter), world.spawn('ball', { position = vector.create(0, 1.5, 0), velocity = vector.one })
            timer.every(0.2, function() total = total + 1 print(total, counter:add(math.random()), ball.position, ball.state, ball.flips) end)
        end)",
    );
    let straight = sandbox.play("m --report a.json", 90).stdout;
    let parts = [sandbox.play("m --save half", 50).stdout, sandbox.play("--load half --report b.json", 40).stdout];
    assert_eq!((parts.concat(), straight.lines().count()), (straight.clone(), 7));
    assert_eq!(sandbox.hash_in("a.json"), sandbox.hash_in("b.json"));
}

#[test]
fn a_save_of_data_that_packs_very_tightly_loads() {
    let sandbox = Sandbox::script(
        "local blank
        events.on('start', function() blank = string.rep('\\0', 3e7) end)
        events.on('tick', function() print(#blank) end)",
    );
    sandbox.play("m --save s", 1);
    assert_eq!(sandbox.play("--load s", 1).lines(), ["30000000"]);
}
