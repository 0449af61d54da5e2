//! Data files: the three formats, how they merge, and their limits.

use tidelock_vfs::data::{Data, Keys, Value};
use tidelock_vfs::{Severity, limits};

use crate::fixture::{Game, assert_one, strings, unicode_forms};

pub fn show(value: &Value) -> String {
    match value {
        Value::Written(text) => show(&Value::infer(text)),
        Value::Text(text) => format!("'{text}'"),
        Value::List(items) => format!("[{}]", items.iter().map(show).collect::<Vec<_>>().join(" ")),
        Value::Table(keys) => format!("{{{}}}", show_keys(keys)),
        other => other.text().unwrap(),
    }
}

pub fn show_keys(keys: &Keys) -> String {
    keys.iter().map(|(name, key)| format!("{name}={}", show(&key.value))).collect::<Vec<_>>().join(" ")
}

fn load(files: &[(&str, &str)]) -> Data {
    Data::load(&Game::with(files).clean().vfs)
}

fn ltx(text: &str) -> Data {
    load(&[("m/data/a.ltx", text)])
}

#[track_caller]
fn keys(data: &Data, section: &str) -> String {
    show_keys(&data.section(section).unwrap().keys)
}

/// A section's keys, in data that has no problem.
#[track_caller]
fn sound(data: &Data, section: &str) -> String {
    assert_eq!(data.problems(), []);
    keys(data, section)
}

#[test]
fn numbers_booleans_and_lists_arrive_typed() {
    let data = ltx("[s]\na = -1.5e2\nb = On\nc = no\nd = 1, x, yes\ne = inf\nf = 1.2.3\ng = x,\nh = \"4\"\ni = a b");
    assert_eq!(sound(&data, "s"), "a=-150 b=true c=false d=[1 'x' true] e='inf' f='1.2.3' g=['x'] h='4' i='a b'");
}

#[test]
fn own_keys_win_then_later_parents_and_names_ignore_case() {
    let data = ltx("[Child]:A, b\nz = 3\n[a]\nx = 1\ny = 1\nz = 1\n[B]\ny = 2\nz = 2\n[grandchild]:CHILD");
    assert_eq!(sound(&data, "GRANDchild"), "x=1 y=2 z=3");
    let heirs: Vec<_> = data.heirs("A").iter().map(|section| &*section.name).collect();
    assert_eq!(heirs, ["child", "grandchild"]);
}

#[test]
fn a_later_mods_patch_to_a_parent_reaches_its_children() {
    let data = load(&[("a/data/x.ltx", "[p]\nk = 1\n[c]:p"), ("b/data/y.ltx", "\n![p]\nk = 2")]);
    assert_eq!(sound(&data, "c"), "k=2");
    let place = &data.section("c").unwrap().keys["k"].place;
    assert_eq!((&*place.mod_id, &*place.file, place.line), ("b", "b/data/y.ltx", 3));
}

#[test]
fn a_missing_parent_is_a_warning() {
    let data = ltx("[weapon]\n[gun]:wepon\nk = 1");
    assert_one(data.problems(), &["warning", "`wepon`", "a.ltx:2", "did you mean `weapon`?"]);
    assert_eq!(keys(&data, "gun"), "k=1");
}

#[test]
fn a_cycle_of_parents_is_an_error_that_spells_it_out() {
    let data = ltx("[a]:b\n[b]:c\n[c]:a\n[d]\nk = 1");
    assert_one(data.problems(), &["error", "a -> b -> c -> a", "a.ltx:3"]);
    assert_eq!(keys(&data, "d"), "k=1");
    assert_one(ltx("[a]:a").problems(), &["error", "a -> a"]);
}

#[test]
fn the_last_duplicate_wins_quotes_protect_and_a_bare_key_is_empty() {
    let data = ltx("[s]\na = 1\na = 2\nb = \"x; y, z // w\" ; note\nc = \"p,q\", r\nd\ne =\nf = 5\" ; inches\ng = a=b");
    assert_eq!(sound(&data, "s"), "a=2 b='x; y, z // w' c=['p,q' 'r'] d='' e='' f='5\"' g='a=b'");
}

#[test]
fn a_quoted_value_may_span_lines_but_not_swallow_its_neighbours() {
    assert_eq!(sound(&ltx("[s]\na = \"one\ntwo\" ; note\nb = 1"), "s"), "a='one\ntwo' b=1");
    let data = ltx("[s]\na = \"one\nb = \"two\"");
    assert_one(data.problems(), &["never closed", "a.ltx:2"]);
    assert_eq!(keys(&data, "s"), "b='two'");
}

#[test]
fn both_kinds_of_comment_are_skipped() {
    assert_eq!(sound(&ltx("; a\n// b\n[s] ; c\nk = 1 // d\n;j = 2\np = a/b"), "s"), "k=1 p='a/b'");
}

#[test]
fn an_include_is_relative_to_its_file_and_may_have_a_star() {
    let data = load(&[
        ("m/data/z.ltx", "#include \"Dir\\One.ltx\"\n[s]\nk = last"),
        ("m/data/dir/one.ltx", "[s]\nk = first\n>list = one\n#include \"..\\..\\parts\\w_*.ltx\""),
        ("m/parts/w_b.ltx", "![s]\n>list = b"),
        ("m/parts/w_a.ltx", "![s]\n>list = a"),
        ("m/parts/other.ltx", "![s]\n>list = other"),
    ]);
    assert_eq!(sound(&data, "s"), "k='last' list=['one' 'a' 'b']");
}

#[test]
fn patch_files_apply_after_their_file_in_name_order() {
    let game = Game::with(&[
        ("a/data/x.ltx", "[s]\nk = 0\n![s]\nk = 1"),
        ("a/data/mod_x_b.ltx", "![s]\nk = b\n>order = b"),
        ("a/data/mod_x_a.ltx", "![s]\nk = a\n>order = a"),
        ("a/data/x_y.ltx", "[t]"),
        ("a/data/mod_x_y_z.ltx", "![t]\nk = 1"),
        ("b/data/mod_x_0.ltx", "![s]\n>order = later"),
    ]);
    let vfs = game.clean().vfs;
    let alone = Data::load_file(&vfs, "a/data/X.ltx").unwrap();
    for data in [&Data::load(&vfs), &alone] {
        assert_eq!(sound(data, "s"), "k='b' order=['a' 'b' 'later']");
    }
    assert!(alone.section("t").is_none());
}

#[test]
fn a_patch_file_with_no_file_to_patch_is_a_warning() {
    assert_one(load(&[("m/data/mod_gone_a.ltx", "")]).problems(), &["warning", "m/data/mod_gone_a.ltx"]);
}

#[test]
fn a_patch_needs_a_target_unless_it_may_create_one() {
    let data = ltx("![late]\nk = 2\n[late]\nk = 1\nj = 1\n@[late]\nj = 2\n@[new]\nk = 3\n![lat]\nk = 4");
    assert_eq!([keys(&data, "late"), keys(&data, "new")], ["j=2 k=2", "k=3"]);
    assert!(data.section("lat").is_none());
    assert_one(data.problems(), &["warning", "does nothing", "a.ltx:10", "did you mean `late`?"]);
}

#[test]
fn a_section_is_deleted_at_the_very_end() {
    let data = load(&[("a/data/x.ltx", "!![p]\n[p]\nk = 1\n[c]:p"), ("b/data/x.ltx", "@[p]\nk = 2")]);
    assert_eq!(sound(&data, "c"), "k=2");
    assert!(data.section("p").is_none() && data.sections().count() == 1);
}

#[test]
fn a_patch_adds_and_removes_parents() {
    let data = ltx("[a]\nx = 1\n[b]\ny = 1\nz = 1\n[p]\ny = 2\n[c]:a, b\n![c]:p\n![c]:!a");
    assert_eq!(sound(&data, "c"), "y=2 z=1");
    assert!(data.heirs("a").is_empty());
}

#[test]
fn a_dropped_key_lets_the_inherited_one_show() {
    assert_eq!(sound(&ltx("[p]\na = 1\n[c]:p\na = 2\nb = 2\n![c]\n!a\n!b"), "c"), "a=1");
}

#[test]
fn lists_change_after_all_assignments_and_inheritance() {
    let data = ltx("[p]\nl = a, b\n[c]:p\n![c]\n>l = d, e\n<l = a\n>new = 1\n<none = 1\n![p]\nl = a, x, a\n>l = y");
    assert_eq!([sound(&data, "p"), sound(&data, "c")], ["l=['a' 'x' 'a' 'y']", "l=['x' 'y' 'd' 'e'] new=[1]"]);
}

#[test]
fn a_bad_line_is_reported_and_the_rest_loads() {
    let data = ltx("stray = 1\n[a]\nk = 1\n= 2\n[b\nk = 2\n[c] junk\n#include nothing\n[d]\nk = 3");
    assert_eq!(data.problems().iter().map(|problem| problem.line.unwrap()).collect::<Vec<_>>(), [1, 4, 5, 7, 8]);
    assert_eq!([keys(&data, "a"), keys(&data, "d")], ["k=1", "k=3"]);
}

#[test]
fn toml_keeps_its_types_inherits_and_merges_tables_by_key() {
    let data = load(&[
        ("a/data/x.toml", "[base]\nt = { x = 1, y = 2 }\ns = 'yes, no'\n[c]\nextends = 'Base'\nl = [1, 2]\nt.y = 3"),
        ("b/data/x.toml", "[C.t]\n\nz = 0x10"),
        ("c/data/x.ltx", "![c]\n<l = 1.0\n>l = 5"),
    ]);
    assert_eq!(sound(&data, "c"), "l=[2 5] s='yes, no' t={x=1 y=3 z=16}");
    let Value::Table(inner) = &data.section("c").unwrap().keys["t"].value else { panic!() };
    assert_eq!((&*inner["z"].place.file, inner["z"].place.line, inner["x"].place.line), ("b/data/x.toml", 3, 2));
}

#[test]
fn a_broken_file_is_left_out_and_the_others_load() {
    for (name, text, words) in [
        ("x.toml", "[a]\nk = 1\nj = what", ["x.toml:3", "not valid TOML"]),
        ("x.toml", "\nk = 1", ["x.toml:2", "in no section"]),
        ("x.toml", "[b]\nk = nan", ["x.toml:2", "not finite"]),
        ("x.xml", "<EntityPrototypeLibrary>\n<a>\n</b>", ["x.xml:3", "not valid XML"]),
        ("x.xml", "\n<EntityPrototypeLibrary>", ["x.xml:2", "never closed"]),
        ("x.xml", "<Other/>", ["warning", "`Other`"]),
    ] {
        let data = load(&[(&format!("m/data/{name}"), text), ("m/data/y.ltx", "[s]\nk = 1")]);
        assert_one(data.problems(), &words);
        assert_eq!((keys(&data, "s").as_str(), data.section("a").is_none()), ("k=1", true));
    }
}

const LIBRARY: &str = r#"<?xml version="1.0" encoding="windows-1251"?>
<EntityPrototypeLibrary Name="AI">
  <EntityPrototype Name="Humans.Grunt" Class="guard">
    <Properties health="50" title="R &amp; D"
                tags="a,b"><Sight range="30" cone="1"/><Note>x &lt; y</Note></Properties>
  </EntityPrototype>
  <EntityPrototype Name="Sniper" Parent="Humans.Grunt"><Properties><Sight range="90"/></Properties></EntityPrototype>
</EntityPrototypeLibrary>"#;

#[test]
fn a_library_gives_archetypes_that_inherit() {
    let data = load(&[("m/data/ai.xml", LIBRARY), ("n/data/x.ltx", "![ai.humans.grunt]\nhealth = 60")]);
    let expected = "Note='x < y' Sight={cone=1 range=90} class='guard' health=60 tags=['a' 'b'] title='R & D'";
    assert_eq!([sound(&data, "AI.Sniper"), sound(&data, "sniper")], [expected; 2]);
    assert_eq!(data.section("sniper").unwrap().keys["tags"].place.line, 5);
    let classes: Vec<_> = data.classes().into_iter().map(|(class, place)| (class, place.line)).collect();
    assert_eq!(classes, [("m:guard".to_owned(), 3)]);
}

#[test]
fn keys_that_several_mods_set_are_listed_with_the_winner_last() {
    let data = load(&[
        ("a/data/x.toml", "[s]\nk = 1\nown = 1\nl = [1]\nt = { x = 1, y = 1 }"),
        ("b/data/x.ltx", "![s]\nk = 2\nk = 3\n>l = 2"),
        ("c/data/x.toml", "[s]\nk = 4\nt.y = 2"),
    ]);
    let expected = [("s.k".to_owned(), strings(&["a", "b", "c"])), ("s.t.y".to_owned(), strings(&["a", "c"]))];
    assert_eq!(data.contested(), expected);
}

#[test]
fn each_format_is_read_in_any_encoding_with_right_lines() {
    let xml = "<EntityPrototypeLibrary>\n<EntityPrototype Name='s'>\n<Properties k='Привет'/></EntityPrototype></EntityPrototypeLibrary>";
    for (name, text) in [("x.ltx", "; c\n[s]\nk = Привет\n"), ("x.toml", "\n[s]\nk = 'Привет'\n"), ("x.xml", xml)]
    {
        let cyrillic = encoding_rs::WINDOWS_1251.encode(text).0.into_owned();
        for bytes in unicode_forms(text).into_iter().chain([cyrillic]) {
            let game = Game::with(&[]);
            game.write(&format!("m/data/{name}"), bytes);
            let data = Data::load(&game.clean().vfs);
            assert_eq!((&*sound(&data, "s"), data.section("s").unwrap().keys["k"].place.line), ("k='Привет'", 3));
        }
    }
}

#[test]
fn includes_cannot_leave_their_mod() {
    for path in ["..\\..\\other\\secret.ltx", "../../m/../other/*.ltx", "/other/secret.ltx", "C:\\secret.ltx"] {
        let include = format!("#include \"{path}\"");
        let data = load(&[("m/data/a.ltx", &include), ("other/secret.ltx", "[secret]"), ("other/init.lua", "")]);
        assert_one(data.problems(), &["outside this mod", "a.ltx:1"]);
        assert_eq!(data.sections().count(), 0);
    }
    assert_one(ltx("\n#include \"b.ltx\"").problems(), &["no file `m/data/b.ltx`", "a.ltx:2"]);
}

#[test]
fn includes_cannot_loop() {
    let data = load(&[("m/data/a.ltx", "#include \"b.ltx\"\n[a]"), ("m/data/b.ltx", "[b]\n#include \"a.ltx\"")]);
    assert_one(data.problems(), &["m/data/a.ltx -> m/data/b.ltx -> m/data/a.ltx", "b.ltx:2"]);
    assert_eq!(data.sections().count(), 2);
}

/// Files that each reach the next by two ways.
fn diamonds(depth: usize) -> Data {
    let game = Game::with(&[("m/data/a.ltx", "[s]\n#include \"../0_*.ltx\"")]);
    for (level, side) in (0..depth).flat_map(|level| [(level, "a"), (level, "b")]) {
        game.write(&format!("m/{level}_{side}.ltx"), format!("#include \"{}_*.ltx\"\n![s]\n>l = 1", level + 1));
    }
    Data::load(&game.clean().vfs)
}

#[test]
fn a_file_counts_once_however_often_it_is_included_and_depth_is_limited() {
    let data = diamonds(limits::INCLUDE_DEPTH);
    assert_eq!(sound(&data, "s").matches('1').count(), 2 * limits::INCLUDE_DEPTH);
    assert!(diamonds(limits::INCLUDE_DEPTH + 1).problems()[0].message.contains("limit of 32"));
}

#[test]
fn deep_nesting_is_refused() {
    for (name, text) in [
        ("x.xml", "<a>".repeat(100_000)),
        ("x.toml", format!("[s]\nk = {}{}", "[".repeat(40), "]".repeat(40))),
        ("x.toml", format!("[s]\nk = {}", "[".repeat(100_000))),
    ] {
        assert_one(load(&[(&format!("m/data/{name}"), &text)]).problems(), &["error", name]);
    }
}

#[test]
fn xml_expands_no_entities_of_its_own() {
    let text = "<!DOCTYPE a [<!ENTITY x \"boom\">]>\n<EntityPrototypeLibrary>\n\
        <EntityPrototype Name='a'><Properties k='&x;'/></EntityPrototype>\n<EntityPrototype Name='b'/></EntityPrototypeLibrary>";
    let data = load(&[("m/data/x.xml", text)]);
    assert_one(data.problems(), &["x.xml:3"]);
    assert!(data.section("a").is_none() && data.section("b").is_some());
}

#[test]
fn inheritance_may_be_deep_and_wide() {
    let text: String = (0..20_000).map(|at| format!("[s{at}]:s{}, s{}\n", at + 1, at + 2)).collect();
    assert_eq!(sound(&ltx(&(text + "[s20000]\nk = 1\n[s20001]")), "s0"), "k=1");
}

#[test]
fn work_on_lists_is_bounded() {
    let list = "1,".repeat(5000);
    assert_one(ltx(&format!("[s]\nl = {list}\n<l = {list}")).problems(), &["limit of 10000000"]);
    // Each change copies the list, with all that is in it.
    let appends = format!("![s]\n{}", ">l = 1\n".repeat(1100));
    for item in [format!("'{}'", "x".repeat(640_000)), format!("[{list}{list}]")] {
        let data = load(&[("m/data/a.toml", &format!("[s]\nl = [{item}]")), ("m/data/b.ltx", &appends)]);
        assert_one(data.problems(), &["limit of 10000000"]);
    }
}

#[test]
fn an_overlong_name_is_refused() {
    let data = ltx(&format!("[a]\n[{}]:a", "x".repeat(limits::SECTION_NAME_BYTES + 1)));
    assert_one(data.problems(), &["a.ltx:2", "limit of 256"]);
    assert_eq!(data.sections().count(), 1);
}

#[test]
fn any_cut_or_changed_file_is_read_without_a_panic() {
    let ltx = "#include \"*.ltx\"\n[é]:a, !b ; c\n>k = \"x,\n;é\", 1\n![é]\n<k = \"\n!![é]\n@[a]:é\n!é // \"";
    let (game, mut random, mut errors) = (Game::with(&[]), 1u64, 0);
    for (ending, text) in [("ltx", ltx), ("xml", LIBRARY), ("toml", "[é]\nextends = ['a', {}]\nt = { l = [1, 'é'] }")]
    {
        let letters: Vec<char> = text.chars().collect();
        for round in 0..150 {
            let mut next = || {
                random = random.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
                (random >> 33) as usize % letters.len()
            };
            let mut changed = letters.clone();
            (0..3).for_each(|_| changed[next()] = letters[next()]);
            changed.truncate(next() + letters.len() / 2);
            game.write(&format!("m/data/{round}.{ending}"), String::from_iter(changed));
        }
    }
    for problem in Data::load(&game.clean().vfs).problems() {
        assert!(problem.line.is_some() && problem.mod_id.is_some(), "{problem}");
        errors += usize::from(problem.severity == Severity::Error);
    }
    assert!(errors > 100);
}
