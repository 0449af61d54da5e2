//! Timers, tasks and handlers under edited code.

use crate::support::assert_has;
use crate::trial::{both_ways, script_both_ways};

#[test]
fn comments_blank_lines_and_moved_functions_change_nothing() {
    let first = "local function first(n) for _, v in pairs({ a = n, b = n }) do task.wait(2 / 60) total = total + v print('first', total) end end\n";
    let second = "local function second() timer.after(3 / 60, function() print('second', total) end) end\n";
    let source =
        format!("local total = 0\n{first}{second}events.on('start', function() task.spawn(first, 5) second() end)");
    script_both_ways(&source, |game| {
        let hash = game.ticks(1).host.state_hash();
        game.edit(&[("local", "-- why\n\n local"), ("task.wait", "--[[ a\npause ]] task.wait")]).is_quiet();
        assert_eq!(game.host.state_hash(), hash);
        game.sandbox.write("m/init.lua", source.replace(first, "").replace(second, &format!("{second}{first}")));
        assert_eq!(game.again().is_quiet().host.state_hash(), hash);
        assert_eq!(game.after(4), "first 5; second 5; first 10");
    });
}

#[test]
fn a_waiting_callback_runs_its_edited_body() {
    let source = "
        local bonus = 7
        local function named() print('named old') end
        events.on('start', function()
            local who = 'ann'
            timer.after(2 / 60, function() print('anonymous', who) end)
            timer.after(2 / 60, named)
            timer.after(2 / 60, function() print('other') end)
        end)";
    script_both_ways(source, |game| {
        game.edit(&[
            ("'anonymous', who", "who:upper(), bonus"),
            ("print('named old')", "if bonus then print('new') end"),
        ]);
        assert_eq!(game.is_quiet().after(2), "ANN 7; new; other");
    });
}

#[test]
fn a_waiting_task_takes_edited_constants() {
    let source = "
        local PRIZE, LOUD = 1, false
        events.on('start', function()
            task.spawn(function()
                task.wait(2 / 60)
                print('old', PRIZE * 2 + 3)
                if LOUD then print('loud') end
            end)
        end)";
    script_both_ways(source, |game| {
        game.edit(&[("1, false", "0.25, true"), ("'old'", "'new'"), ("+ 3", "+ 100000")]);
        assert_eq!(game.is_quiet().after(2), "new 100000.5; loud");
    });
}

#[test]
fn a_deleted_callback_finishes_on_its_source_and_shares_variables() {
    let doomed = "local function explode() blasts = blasts + 1 print('boom') end";
    let source = format!(
        "local blasts = 0 {doomed}
        events.on('start', function() local f = explode timer.after(2 / 60, f) end)
        events.on('show', function() print(blasts) end)"
    );
    script_both_ways(&source, |game| {
        game.edit(&[(doomed, "local function heal() print('healed') end"), ("f = explode", "f = heal")]);
        assert_has(&game.said(), "`explode` at m/init.lua:1");
        assert_eq!(game.again().after(2), "boom");
        assert_eq!(game.shown(), "1");
    });
}

const PATROL: &str = "
    local laps = 0
    local function note(text) print(text, laps) end
    local function patrol(step)
        while true do
            task.wait(1 / 60)
            laps = laps + step
            note('old')
        end
    end
    events.on('start', function() task.start('patrol', patrol, 1) end)";

#[test]
fn a_task_in_a_rewritten_function_goes_on_in_its_source_until_it_is_restarted() {
    script_both_ways(PATROL, |game| {
        assert_eq!(game.after(1), "old 1");
        game.edit(&[("note('old')", "note('new') note('twice')"), ("print(text,", "print(text:upper(),")]);
        let said = game.said();
        assert_has(&said, "the task `patrol` started at m/init.lua:11");
        assert!(said.contains("task restart") && !said.contains("no sure match"), "{said}");
        assert_eq!(game.again().after(1), "OLD 2");
        game.command("task restart").said();
        assert_eq!(game.again().is_quiet().after(1), "NEW 3; TWICE 3");
    });
}

#[test]
fn undoing_an_edit_brings_a_task_back_to_the_present_source() {
    script_both_ways(PATROL, |game| {
        game.edit(&[("note('old')", "note('a') note('b')")]).said();
        assert_eq!(game.edit(&[("note('a') note('b')", "note('back')")]).is_quiet().after(1), "back 1");
    });
}

#[test]
fn closures_and_their_task_still_share_a_variable() {
    let source = "
        local add, get
        events.on('start', function()
            task.spawn(function()
                local n = 0
                add, get = function() n = n + 1 end, function() return n end
                while true do task.wait() n = n + 100 end
            end)
        end)
        events.on('show', function() add() print(get()) end)";
    script_both_ways(source, |game| {
        game.ticks(1);
        game.edit(&[("n = n + 1 end,", "n = n + 1 n = n + 1 end,"), ("task.wait()", "task.wait() task.wait()")])
            .ticks(1);
        assert_eq!(game.shown(), "202");
    });
}

#[test]
fn ten_reloads_leave_one_handler_and_one_repeating_timer() {
    let source = "
        events.on('show', function() print('declared') end)
        timer.every(12 / 60, function() print('every', game.tick) end)
        events.on('start', function()
            events.on('show', function() print('made in play') end)
            timer.every(13 / 60, function() print('in play', game.tick) end)
        end) --";
    script_both_ways(source, |game| {
        (0..10).for_each(|_| _ = game.edit(&[("--", "-- ")]).ticks(1));
        assert_eq!(game.after(4), "every 12; in play 13");
        assert_eq!(game.shown(), "declared; made in play");
    });
}

#[test]
fn what_play_cancelled_stays_cancelled_and_its_neighbours_go_on() {
    let source = "
        local handles = { timer.every(1 / 60, function() print('a') end), events.on('tick', function() print('b') end) }
        timer.every(1 / 60, function() print('c') end)
        events.on('tick', function() print('d') end)
        events.on('start', function() for _, handle in ipairs(handles) do handle:cancel() end end)";
    script_both_ways(source, |game| {
        assert_eq!(game.again().after(1), "c; d");
        game.edit(&[("local handles", "events.on('tick', function() print('e') end) local handles")]);
        assert_eq!(game.edit(&[("'a'", "'A'"), ("'b'", "'B'"), ("'c'", "'C'")]).after(1), "C; e; d");
    });
}

#[test]
fn a_library_module_keeps_a_state_for_each_mod() {
    let user = "local library = require('@std/movement')
        events.on('start', function() library.owner = mod.id end)
        events.on('show', function() print(library.owner) end)";
    both_ways(&[("a/init.lua", user), ("b/init.lua", user)], |game| assert_eq!(game.again().shown(), "a; b"));
}
