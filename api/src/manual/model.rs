//! The API of a realm as plain data, gathered by the table or type that each part belongs to.

use crate::declare::{Namespace, Place, Record, Signature};

/// The types whose other keys are a script's own.
const OPEN_TYPES: [&str; 7] = ["Class", "State", "Mode", "SpawnFields", "Entity", "Player", "Predicted"];

/// A parameter or a field.
#[derive(Clone)]
pub struct Item {
    pub name: String,
    /// In LuaCATS, with no `?`.
    pub lua_type: String,
    pub is_optional: bool,
    pub is_read_only: bool,
    pub doc: String,
}

impl Item {
    pub fn new(name: &str, lua_type: &str, doc: &str) -> Self {
        let (name, lua_type) = if lua_type == "..." { ("...", "any") } else { (name.trim_matches('_'), lua_type) };
        Self {
            name: name.into(),
            lua_type: lua_type.trim_end_matches('?').into(),
            is_optional: lua_type.ends_with('?'),
            is_read_only: false,
            doc: doc.replace('\n', " "),
        }
    }

    /// Reads parameters written as `name: type, name: type`.
    pub fn list(text: &str) -> Vec<Self> {
        let pairs = text.split(", ").filter(|pair| !pair.is_empty());
        pairs
            .map(|pair| pair.split_once(": ").unwrap_or((pair, pair)))
            .map(|(name, of)| Self::new(name, of, ""))
            .collect()
    }

    /// Its name, marked if it may be left out.
    pub fn label(&self) -> String {
        format!("{}{}", self.name, if self.is_optional { "?" } else { "" })
    }
}

/// Parameters as `name: type, name?: type`.
pub fn typed_list(items: &[Item]) -> String {
    let typed =
        |item: &Item| if item.name == "..." { item.label() } else { format!("{}: {}", item.label(), item.lua_type) };
    items.iter().map(typed).collect::<Vec<_>>().join(", ")
}

#[derive(Clone)]
pub struct Function {
    /// Empty for the call of its table itself.
    pub name: String,
    pub doc: String,
    /// Without `self`.
    pub parameters: Vec<Item>,
    /// LuaCATS types between commas; `...` for any.
    pub returns: String,
}

/// A global table, or a type, whose name starts with a capital. The globals themselves have no name.
#[derive(Clone, Default)]
pub struct Section {
    pub name: &'static str,
    pub doc: String,
    pub fields: Vec<Item>,
    pub functions: Vec<Function>,
}

impl Section {
    pub fn is_type(&self) -> bool {
        self.name.starts_with(char::is_uppercase)
    }

    pub fn is_open(&self) -> bool {
        OPEN_TYPES.contains(&self.name)
    }

    /// A member's name, as a script writes it.
    pub fn path(&self, member: &str) -> String {
        match self.name {
            "" => member.into(),
            name if member.is_empty() => name.into(),
            name => format!("{name}{}{member}", if self.is_type() { ':' } else { '.' }),
        }
    }

    fn describe(&mut self, doc: &str) {
        self.doc = format!("{} {}", self.doc, doc.replace('\n', " ")).trim().into();
    }

    fn add_function(&mut self, signature: &Signature) {
        let parameters = signature.parameters.iter().filter(|(name, _)| *name != "this");
        self.functions.push(Function {
            name: signature.name().into(),
            doc: unindent(signature.doc),
            parameters: parameters.map(|(name, lua_type)| Item::new(name, &lua_type(), "")).collect(),
            returns: (signature.returns)(),
        });
    }
}

/// An event that the host emits: its name, its parameters and its documentation.
pub type Event = (&'static str, &'static str, &'static str);

#[derive(Clone, Default)]
pub struct Api {
    pub sections: Vec<Section>,
    pub events: &'static [Event],
}

impl Api {
    pub fn new<C>(globals: &[&Namespace<C>], members: &[&Namespace<C>]) -> Self {
        let mut api = Self::default();
        globals.iter().chain(members).for_each(|namespace| api.add_namespace(namespace));
        api
    }

    /// The section of a name, made if need be.
    pub fn section(&mut self, name: &'static str) -> &mut Section {
        let index = self.sections.iter().position(|section| section.name == name).unwrap_or_else(|| {
            self.sections.push(Section { name, ..Section::default() });
            self.sections.len() - 1
        });
        &mut self.sections[index]
    }

    fn add_namespace<C>(&mut self, namespace: &Namespace<C>) {
        let name = namespace.name();
        let (section, signatures) = (self.section(name), || namespace.functions.iter().map(|(signature, _)| signature));
        // A type's methods come from many namespaces, whose comments would not read as one.
        let is_repeat = matches!(namespace.place, Place::Methods(_)) && !section.doc.is_empty();
        section.describe(&if name.is_empty() || is_repeat { String::new() } else { unindent(namespace.doc) });
        if namespace.place != Place::Fields(name) {
            return signatures().for_each(|signature| section.add_function(signature));
        }
        for getter in signatures() {
            let Some(field) = getter.name().strip_prefix("get_") else { continue };
            let is_read_only = signatures().all(|setter| setter.name().strip_prefix("set_") != Some(field));
            section.fields.push(Item { is_read_only, ..Item::new(field, &(getter.returns)(), &unindent(getter.doc)) });
        }
    }

    pub fn add_records(&mut self, records: &[&Record]) {
        for record in records {
            self.section(record.name).describe(record.doc);
            self.add_fields_of(record, record.name);
        }
    }

    pub fn add_fields_of(&mut self, record: &Record, section: &'static str) {
        let fields = record.keys.iter().map(|(name, lua_type, doc)| Item::new(name, lua_type, doc));
        self.section(section).fields.extend(fields);
    }

    /// This and `other` as one API: the tables first, and then the types.
    pub fn with(&self, other: &Self) -> Self {
        let mut api = self.clone();
        for added in &other.sections {
            let section = api.section(added.name);
            section.doc = format!("{} {}", added.doc, section.doc).trim().into();
            section.fields.splice(..0, added.fields.iter().cloned());
            section.functions.splice(..0, added.functions.iter().cloned());
        }
        api.sections.sort_by_key(Section::is_type);
        api
    }
}

/// A doc comment, without the space that starts each line.
fn unindent(doc: &str) -> String {
    doc.lines().map(|line| line.strip_prefix(' ').unwrap_or(line)).collect::<Vec<_>>().join("\n")
}
