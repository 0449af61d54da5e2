//! Prints, logs and problems on their way out.

use std::process::Stdio;

use crate::support::{Sandbox, assert_has};

#[test]
fn prints_go_to_standard_output_as_they_are_and_log_lines_name_their_mod() {
    let run = Sandbox::script("print('a', 1) log.info('one\\ntwo') log.warn('careful') log.error('bad')").play("m", 1);
    assert_eq!(run.stdout, "a\t1\n");
    assert_eq!(run.stderr, "[m] one\n[m] two\n[m] warning: careful\n[m] error: bad\n");
}

#[test]
fn an_error_quotes_its_line() {
    let sandbox = Sandbox::script("events.on('tick', function()\n  local sum = {} + 1\nend)");
    let run = sandbox.run("m --headless --ticks 1").exits(0);
    run.says("error: ").says("--> m/init.lua:2").says("2 |   local sum = {} + 1").says("|   ^^^^^^^^^^^^^^^^^^");
    sandbox.run("m --headless --ticks 1 --strict").exits(1);
}

#[test]
fn an_error_in_every_tick_is_one_report_with_a_count() {
    let sandbox = Sandbox::script(
        "events.on('tick', function() error('tick ' .. game.tick .. ' is bad') end)
         events.on('tick', function() print('fine') end)",
    );
    let run = sandbox.run("m --headless --ticks 600 --report r.json").exits(0).says("happened 600 times");
    assert_eq!((run.stderr.matches("error: ").count(), run.lines().len()), (1, 600), "{}", run.stderr);
    let errors = sandbox.json("r.json")["errors"].take();
    assert_eq!(errors.as_array().unwrap().len(), 1);
    assert_eq!([&errors[0]["mod"], &errors[0]["file"]], ["m", "m/init.lua"]);
    assert_eq!([&errors[0]["line"], &errors[0]["count"]], [1, 600]);
}

#[test]
fn different_errors_from_one_line_are_told_apart_up_to_a_point() {
    let mut game = Sandbox::script("events.on('tick', function() error(('x'):rep(game.tick)) end)").host(&["m"]);
    assert_eq!(game.ticks(100).problems().len(), 16);
    assert_eq!(game.host.report().errors.iter().map(|error| error.count).sum::<u64>(), 100);
}

#[test]
fn a_flood_of_log_lines_is_cut_short_and_silences_no_other_mod() {
    let sandbox = Sandbox::new(&[
        ("loud/init.lua", "events.on('tick', function() for i = 1, 1000 do log.info(i) end end)"),
        ("quiet/init.lua", "events.on('tick', function() log.info(('x'):rep(game.tick == 1 and 1e6 or 1)) end)"),
    ]);
    let run = sandbox.play("loud quiet", 20).says("logs too much").says("log lines were left out");
    assert!(run.stderr.matches("[loud]").count() < 1200 && run.stderr.len() < 50_000);
    assert_eq!(run.stderr.matches("[quiet]").count(), 20);
}

#[test]
fn a_mod_cannot_command_the_terminal() {
    let source =
        "log.info('\\27[2J\\r\\194\\155')\nevents.on('tick', function() error('\\27]0;x\\7') end) -- \x1b[31m\u{9b}";
    let stderr = Sandbox::script(source).run("m --headless --ticks 1").exits(0).stderr;
    assert_has(&stderr, r"\u{1b}[2J\r");
    assert_has(&stderr, r"\u{1b}]0;x");
    assert!(!stderr.contains(|letter: char| letter.is_control() && letter != '\n'), "{stderr:?}");
}

#[test]
fn closed_output_streams_end_neither_the_game_nor_a_tool() {
    let sandbox = Sandbox::script("events.on('tick', function() print('out') log.info('err') error('bad') end)");
    for line in ["m --headless --ticks 50 --save s", "saves show s --json", "mods"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let status =
            sandbox.command(line).stdin(Stdio::null()).stdout(writer.try_clone().unwrap()).stderr(writer).status();
        assert_eq!(status.unwrap().code(), Some(0), "{line}");
    }
    assert_eq!(sandbox.load(&["m"], "s").host.current_tick(), 50);
}
