//! The standard library for selene, which checks that names exist and that calls have enough arguments.

use std::collections::BTreeMap;

use super::NOTICE;
use super::model::{Api, Item};

/// What Lua 5.1 has and the sandbox lacks.
const ABSENT: &str = "dofile getfenv loadfile module newproxy setfenv string.dump \
    io.close io.flush io.input io.lines io.open io.output io.popen io.read io.stdin \
    io.tmpfile io.type \
    debug.debug debug.getfenv debug.gethook debug.getlocal debug.getmetatable \
    debug.getregistry debug.getupvalue debug.setfenv debug.sethook debug.setlocal debug.setmetatable \
    debug.setupvalue os.execute os.exit os.getenv os.remove os.rename os.setlocale os.tmpname";

/// Functions whose arguments selene's own library gets wrong, or that take more than they use.
const CORRECTED: [(&str, &str); 4] = [
    ("assert", "value: any, ..."),
    ("debug.getinfo", "target: any, what: string?"),
    ("next", "t: table, key: any"),
    ("table.getn", "t: table"),
];

/// One library for both realms, since selene has one for all files.
pub fn write(apis: &[&Api]) -> String {
    let absent = ABSENT.split(' ');
    let mut globals: BTreeMap<_, _> = absent.map(|path| (path.to_owned(), "removed: true".to_owned())).collect();
    for section in apis.iter().flat_map(|api| &api.sections).filter(|section| !section.is_type()) {
        globals.extend(section.fields.iter().map(|field| (section.path(&field.name), "any: true".into())));
        globals.extend(
            section.functions.iter().map(|function| (section.path(&function.name), call(&function.parameters))),
        );
    }
    globals.extend(CORRECTED.map(|(path, parameters)| (path.into(), call(&Item::list(parameters)))));
    let entries: String = globals.iter().map(|(path, entry)| format!("  {path}: {{ {entry} }}\n")).collect();
    format!("# {NOTICE}\nbase: lua51\nglobals:\n{entries}")
}

fn call(parameters: &[Item]) -> String {
    format!("args: [{}]", parameters.iter().map(argument).collect::<Vec<_>>().join(", "))
}

/// Types are left to lua-language-server.
fn argument(parameter: &Item) -> &'static str {
    match parameter.name.as_str() {
        "..." => "{ type: \"...\", required: false }",
        _ if parameter.is_optional || parameter.lua_type == "any" => "{ type: any, required: false }",
        _ => "{ type: any }",
    }
}
