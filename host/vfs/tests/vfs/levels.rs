//! Level files, in TOML and in XML.

use tidelock_vfs::data::{EventTarget, Kind, Level, Turn};

use crate::data::show_keys;
use crate::fixture::{Game, assert_one};

fn read(name: &str, text: &str) -> Level {
    let path = format!("m/levels/{name}");
    Level::load(&Game::with(&[(&path, text)]).clean().vfs, &path)
}

fn lines(level: &Level) -> Vec<u32> {
    level.problems.iter().map(|problem| problem.line.unwrap()).collect()
}

#[test]
fn both_formats_give_the_same_entries() {
    let toml = "[[entity]]\nclass = 'lever'\nname = 'a'\nid = 7\nposition = [1, 2, 3]\nscale = 2\nlinks = { door = 'b' }\n\
        events = [{ on = 'turn_on', target = 9, send = 'open' }]\nt = { k = 1 }\n\
        [[entity]]\narchetype = 'Lib.Door'\nname = 'b'\nid = 9\nparent = 7\nlinks.lever = 7";
    let xml = r#"<Mission><Objects>
        <Entity Name="a" EntityClass="lever" EntityId="7" Pos="1,2,3" Scale="2,2,2" Layer="Main">
          <Properties><t k="1"/></Properties>
          <EntityLinks><Link Name="door" TargetId="9"/></EntityLinks>
          <EventTargets><EventTarget SourceEvent="OnTurnOn" Target="9" Event="Open"/></EventTargets>
        </Entity>
        <Entity Name="b" EntityClass="door" Archetype="Lib.Door" EntityId="9" ParentId="7">
          <EntityLinks><Link Name="lever" TargetId="7"/></EntityLinks>
        </Entity></Objects></Mission>"#;
    for (level, second_line) in [(read("a.toml", toml), 10), (read("a.xml", xml), 7)] {
        assert_eq!(level.problems, []);
        let [a, b] = &level.entries[..] else { panic!() };
        assert_eq!([&a.kind, &b.kind], [&Kind::Class("m:lever".into()), &Kind::Archetype("Lib.Door".into())]);
        assert_eq!((a.position, a.scale, &*show_keys(&a.fields)), (Some([1.0, 2.0, 3.0]), Some([2.0; 3]), "t={k=1}"));
        assert_eq!((&a.links[..], &b.links[..]), (&[("door".into(), 1)][..], &[("lever".into(), 0)][..]));
        assert_eq!(a.events, [EventTarget { on: "turn_on".into(), target: 1, send: "open".into() }]);
        assert_eq!((b.parent, b.place.line), (Some(0), second_line));
    }
}

#[test]
fn rotate_is_w_first_and_z_up_is_turned_upright() {
    let text =
        |up| format!("<Objects {up}><Entity EntityClass='c' Pos='1,2,3' Rotate='0,0,0,2' Scale='4,5,6'/></Objects>");
    let [plain, turned] = ["", "Up='Z'"].map(|up| read("a.xml", &text(up)).entries.remove(0));
    assert_eq!((plain.position, plain.turn), (Some([1.0, 2.0, 3.0]), Some(Turn::Quaternion([0.0, 0.0, 1.0, 0.0]))));
    assert_eq!((turned.position, turned.turn), (Some([1.0, 3.0, -2.0]), Some(Turn::Quaternion([0.0, 1.0, 0.0, 0.0]))));
    assert_eq!(turned.scale, Some([4.0, 6.0, 5.0]));
}

#[test]
fn a_bad_entry_is_reported_with_its_line_and_the_rest_loads() {
    let xml = read(
        "a.xml",
        "<Objects>\n<Entity EntityClass='c' EntityId='1'/>\n<Entity Name='x'/>\n<Entity EntityClass='c' Pos='1,2'/>\n\
        <Entity EntityClass='c' EntityId='1'/>\n<Entity EntityClass='c' Rotate='0,0,0,0'/>\n\
        <Entity EntityClass='c' Pos='1e300,0,0'/>\n<Entity EntityClass=c/>\n<Entity EntityClass='c' Scale='0'/>\n\
        <Entity EntityClass='last'/></Objects>",
    );
    assert_eq!((lines(&xml), xml.entries.len()), (vec![3, 4, 5, 6, 7, 8, 9], 2));
    let toml =
        read("a.toml", "[[entity]]\nname = 'x'\n[[entity]]\nclass = 'c'\nposition = 'up'\n[[entity]]\nclass = 'c'");
    assert_eq!((lines(&toml), toml.entries.len()), (vec![1, 5], 1));
}

#[test]
fn a_link_to_nothing_is_reported_and_its_entity_stays() {
    let level = read("a.toml", "[[entity]]\nclass = 'c'\nname = 'door'\nlinks = { a = 'dor', b = 'door' }");
    assert_one(&level.problems, &["a.toml:4", "`dor`", "did you mean `door`?"]);
    assert_eq!(level.entries[0].links, [("b".to_owned(), 0)]);
}

#[test]
fn doubtful_entries_are_reported() {
    for (entities, word) in [
        ("<Entity EntityClass='c' Position='1,2,3'/>", "did you mean `Pos`?"),
        ("<Entity EntityClass='c' Name='a'/><Entity EntityClass='c' Name='a'/>", "named `a` too"),
        ("<Entity EntityClass='c' EntityId='1' ParentId='1'/>", "cycle"),
        ("<Brush/>", "not an `Entity`"),
    ] {
        assert_one(&read("a.xml", &format!("<Objects>{entities}</Objects>")).problems, &[word]);
    }
    assert_one(&read("a.toml", "[[entitys]]\nclass = 'c'").problems, &["[[entity]]"]);
}

#[test]
fn links_that_share_a_name_are_numbered() {
    let link = "<Link Name='way' TargetId='1'/>".repeat(2);
    let text =
        format!("<Objects><Entity EntityClass='c' EntityId='1'><EntityLinks>{link}</EntityLinks></Entity></Objects>");
    assert_eq!(read("a.xml", &text).entries[0].links, [("way".to_owned(), 0), ("way2".to_owned(), 0)]);
}

#[test]
fn a_level_is_found_by_a_short_path() {
    let vfs = Game::with(&[("m/levels/Yard.xml", "")]).clean().vfs;
    for path in ["m/levels/yard.xml", "levels\\yard.xml", "yard"] {
        assert_eq!(Level::find(&vfs, path, ["m"].into_iter()).unwrap(), "m/levels/Yard.xml");
    }
    assert_one(&[Level::find(&vfs, "moon", ["m"].into_iter()).unwrap_err()], &["`moon`", "m/levels/Yard.xml"]);
}
