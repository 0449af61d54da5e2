//! The reference pages.

use super::NOTICE;
use super::model::{Api, Event, Function, Item, Section, typed_list};

const CONVENTIONS: &str = "Units are seconds, metres and radians, and Y is up. A `?` marks what may be `nil`.";

/// The page for `init.lua`, which also has what both realms share.
pub fn simulation(api: &Api, luau: &Api) -> String {
    let introduction = "# Reference\n\nThe API of `init.lua`. [Scripting](scripting.md) explains how it fits together, and \
                        `client.lua` has [its own page](reference-client.md).";
    page(introduction, api) + &additions(luau)
}

/// The page for `client.lua`.
pub fn client(api: &Api, common: &Api) -> String {
    let shared: Vec<_> = common.sections.iter().map(|section| link("reference.md", section)).collect();
    let introduction = format!(
        "# Client reference\n\nThe API of `client.lua`. It also has these, as `init.lua` does: {}, and \
         [Luau's additions](reference.md#luaus-additions). Of `mod`, it lacks `migration` and `rename_class`.",
        shared.join(", ")
    );
    page(&introduction, &api.with(&Api::default()))
}

fn title(section: &Section) -> &str {
    if section.name.is_empty() { "Globals" } else { section.name }
}

fn link(page: &str, section: &Section) -> String {
    format!("[{}]({page}#{})", title(section), title(section).to_lowercase())
}

fn page(introduction: &str, api: &Api) -> String {
    let links = |is_type| {
        let sections = api.sections.iter().filter(|section| section.is_type() == is_type);
        sections.map(|section| link("", section)).collect::<Vec<_>>().join(", ")
    };
    let mut text = format!("<!-- {NOTICE} -->\n\n{introduction}\n\n{CONVENTIONS}\n\n");
    text += &format!("- Tables: {}\n- Types: {}\n- [Host events](#host-events)\n", links(false), links(true));
    for section in &api.sections {
        text += &format!("\n## {}\n\n{}\n", title(section), section.doc);
        text += &table("| field | type | meaning |\n|---|---|---|", section.fields.iter().map(field));
        for function in &section.functions {
            text += &format!(
                "\n### {}\n\n`{}`\n\n{}\n",
                section.path(&function.name),
                call(section, function),
                function.doc
            );
        }
    }
    text + "\n## Host events\n\nHandle them with `events.on`.\n"
        + &table("| event | when |\n|---|---|", api.events.iter().map(event))
}

fn call(section: &Section, function: &Function) -> String {
    format!("{}{}", section.path(&function.name), signature(function))
}

fn signature(function: &Function) -> String {
    let arrow = if function.returns.is_empty() { "" } else { " -> " };
    format!("({}){arrow}{}", typed_list(&function.parameters), function.returns)
}

fn field(item: &Item) -> Vec<String> {
    let note = if item.is_read_only { ", read-only" } else { "" };
    vec![format!("`{}`", item.label()), format!("`{}`{note}", item.lua_type), item.doc.clone()]
}

fn event((name, parameters, doc): &Event) -> Vec<String> {
    vec![format!("`{name}({parameters})`"), (*doc).into()]
}

/// A table after an empty line, or nothing if it has no rows.
fn table(head: &str, rows: impl Iterator<Item = Vec<String>>) -> String {
    let cells =
        |row: Vec<String>| row.iter().map(|cell| format!("| {} ", cell.replace('|', "\\|"))).collect::<String>();
    let rows: String = rows.map(|row| cells(row) + "|\n").collect();
    if rows.is_empty() { rows } else { format!("\n{head}\n{rows}") }
}

/// Luau's libraries, with one row for functions that are alike.
fn additions(luau: &Api) -> String {
    let rows = luau.sections.iter().flat_map(|section| {
        let constants =
            section.fields.iter().map(|field| vec![format!("`{}`", section.path(&field.name)), field.doc.clone()]);
        let alike = section.functions.chunk_by(|a, b| a.doc == b.doc && signature(a) == signature(b));
        constants.chain(alike.map(|alike| {
            let names: Vec<_> = alike.iter().map(|function| function.name.as_str()).collect();
            vec![format!("`{}{}`", section.path(&names.join("/")), signature(&alike[0])), alike[0].doc.clone()]
        }))
    });
    "\n## Luau's additions\n\nBoth realms have these, beside the libraries of Lua 5.1. A `vector` has the read-only fields \
     `x`, `y` and `z`, and works with `+`, `-`, `*`, `/` and `==`.\n"
        .to_owned()
        + &table("| name | gives or does |\n|---|---|", rows)
}
