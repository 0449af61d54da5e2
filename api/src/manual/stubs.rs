//! LuaCATS definitions, for lua-language-server.

use super::model::{Api, Function, Item, Section, typed_list};
use super::{NOTICE, luau};

/// A definitions file: `preamble`, and then all of an API.
pub fn write(preamble: &str, api: &Api) -> String {
    let mut blocks = vec![format!("---@meta _\n-- {NOTICE}\n"), preamble.into()];
    for section in &api.sections {
        blocks.push(table(section));
        let members = section.functions.iter().filter(|function| !function.name.is_empty());
        blocks.extend(members.map(|function| self::function(api, section, function)));
    }
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n")
}

fn comment(doc: &str) -> String {
    doc.lines().map(|line| format!("---{line}\n")).collect()
}

fn table(section: &Section) -> String {
    let name = section.name;
    // lua-language-server names the class of each standard library so, and adds to a class that it knows.
    let class = if section.is_type() { name.into() } else { format!("{name}lib") };
    if name.is_empty() || luau::EXTENDED.contains(&name) && section.fields.is_empty() {
        return String::new();
    }
    let mut text = format!("{}---@class {class}\n", comment(&section.doc));
    for field in &section.fields {
        text += &format!("---@field {} {} # {}\n", field.label(), field.lua_type, field.doc);
    }
    for call in section.functions.iter().filter(|function| function.name.is_empty()) {
        text += &format!("---@overload fun({})\n", typed_list(&call.parameters));
    }
    if section.is_open() {
        text += "---@field [string] any\n";
    }
    match section.is_type() {
        true if section.functions.is_empty() => text,
        true => format!("{text}local {name} = {{}}\n"),
        false if luau::EXTENDED.contains(&name) => text,
        false => format!("{text}{name} = {{}}\n"),
    }
}

fn function(api: &Api, section: &Section, function: &Function) -> String {
    let (path, mut text) = (section.path(&function.name), comment(&function.doc));
    for parameter in &function.parameters {
        text += &format!("---@param {} {}\n", parameter.label(), parameter.lua_type);
    }
    for result in function.returns.split(", ").filter(|result| !result.is_empty()) {
        text += &format!("---@return {}\n", if result == "..." { "any ..." } else { result });
    }
    for (event, parameters, _) in api.events.iter().filter(|_| path == "events.on") {
        let parameters = typed_list(&Item::list(parameters));
        text += &format!("---@overload fun(name: \"{event}\", callback: fun({parameters})): {}\n", function.returns);
    }
    let names: Vec<_> = function.parameters.iter().map(|parameter| parameter.name.as_str()).collect();
    format!("{text}function {path}({}) end\n", names.join(", "))
}
