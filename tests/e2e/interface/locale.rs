//! Translations and fonts.

use super::{client, shoot};
use crate::support::{Sandbox, assert_has};

fn with_files(body: &str, files: &[(&str, &str)]) -> Sandbox {
    let sandbox = client(body);
    files.iter().for_each(|(path, text)| sandbox.write(path, text));
    sandbox
}

#[test]
fn a_region_falls_back_to_its_language_then_english_then_the_key() {
    let body = "print(locale.language, locale.text('a'), locale.text('b'), locale.text('c.hint'), locale.text('d'))";
    let files = [
        ("m/locale/en.ftl", "a = A\nb = B\nc =\n    .hint = C"),
        ("m/locale/pt/words.ftl", "a = pt A\r\nb = pt B\r\n"),
        ("m/locale/pt_br.ftl", "\u{feff}a = br A"),
    ];
    let mut game = with_files(body, &files).host(&["m"]);
    game.ticks(1).command("language pt-BR").ticks(1).command("language ???").ticks(1);
    assert_eq!(game.prints(), ["en\tA\tB\tC\td", "pt-BR\tbr A\tpt B\tC\td", "???\tA\tB\tC\td"]);
}

#[test]
fn plurals_follow_the_language_and_arguments_stay_text() {
    let body = "for _, n in { 1, 3, 5, 0 / 0, 1e300 } do print(locale.text('left', { n = n, who = '{ $n } <b>' })) end";
    let message = "left = { $who }: { $n ->\n [one] стрела\n [few] стрелы\n *[other] стрел\n}";
    let mut game = with_files(body, &[("m/locale/ru.ftl", message)]).host(&["m"]);
    let words = ["стрела", "стрелы", "стрел", "стрел", "стрел"].map(|word| format!("{{ $n }} <b>: {word}"));
    assert_eq!(game.command("language ru").ticks(1).prints(), words);
}

#[test]
fn a_later_mod_wins_and_an_edit_shows_after_a_reload() {
    let files = [("m/locale/en.ftl", "a = Old\nb = Kept"), ("n/locale/en.ftl", "a = New"), ("n/mod.toml", "")];
    let sandbox = with_files("print(locale.text('a'), locale.text('b'))", &files);
    let mut game = sandbox.host(&["m", "n"]);
    game.ticks(1);
    sandbox.edit("n/locale/en.ftl", "New", "Newer");
    assert_eq!(game.command("reload").ticks(1).prints(), ["New\tKept", "Newer\tKept"]);
}

#[test]
fn a_broken_message_is_named_once_by_file_and_line_and_the_rest_are_kept() {
    let sandbox = with_files("print(locale.text('c'))", &[("m/locale/en.ftl", "a = A\nb = { $open\nc = C\n")]);
    let mut game = sandbox.host(&["m"]);
    let problems = game.ticks(2).problems();
    assert_eq!(
        problems.iter().map(|it| (it.file.as_deref(), it.line)).collect::<Vec<_>>(),
        [(Some("m/locale/en.ftl"), Some(2))]
    );
    assert_eq!(game.prints(), ["C", "C"]);
    let run = sandbox.run("check m").exits(1);
    assert_has(&(run.stdout + &run.stderr), "m/locale/en.ftl:2");
}

#[test]
fn expansion_digits_and_nesting_are_bounded() {
    let laughs: String = (0..30).map(|at| format!("l{at} = {}\n", format!("{{ l{} }}", at + 1).repeat(9))).collect();
    let text = format!(
        "{laughs}l30 = {}\nloop = {{ loop }}\nn = {{ NUMBER($n, minimumFractionDigits: 99999999999) }}",
        "ha".repeat(9000)
    );
    let (braces, calls) = (format!("a = {}", "{".repeat(500_000)), format!("a = {{ {}", "F(\")}\",\n".repeat(100_000)));
    let files = [
        ("m/locale/en/a.ftl", &*text),
        ("m/locale/en/b.ftl", &braces),
        ("m/locale/en/c.ftl", &calls),
        ("m/locale/english.ftl", ""),
    ];
    let mut game = with_files("print(#locale.text('l0'), locale.text('loop'), locale.text('n', { n = 1.5 }))", &files)
        .host(&["m"]);
    let said = game.ticks(1).said();
    assert_eq!(said.matches("nested more than").count(), 2, "{said}");
    assert_has(&said, "`english` is not the code of a language");
    assert_eq!(game.prints(), ["16384\t{loop}\t1.500000"]);
}

#[test]
fn translating_while_loading_points_to_the_frame_event() {
    let sandbox = Sandbox::new(&[("m/client.lua", "local title = locale.text('title')")]);
    sandbox.run("m --headless --ticks 1").exits(1).says("in the `frame` event");
}

#[test]
fn a_mods_font_draws_what_the_built_in_one_lacks_and_a_broken_one_is_named() {
    let sandbox = client("hud.text('╬', { size = 200 })");
    let mut game = sandbox.host(&["m"]);
    let without = shoot(&sandbox, &mut game);
    let font = egui::FontDefinitions::default().font_data["Hack"].bytes().to_vec();
    sandbox.write("m/fonts/cut.ttf", &font[..font.len() / 2]);
    assert!(shoot(&sandbox, game.command("reload")) == without);
    assert_has(&game.said(), "m/fonts/cut.ttf");
    sandbox.write("m/fonts/cut.ttf", &font);
    assert!(shoot(&sandbox, game.command("reload")) != without);
    game.prints();
}
