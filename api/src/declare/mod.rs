//! Each part of the Lua API is declared once, as a documented Rust function. That gives its binding, its LuaCATS
//! stub and its entry in the reference.

mod convert;

use std::rc::{Rc, Weak};

use rustc_hash::FxHashMap;

pub use convert::{FromLua, Options, Rest, Returns, Seconds, ToLua, Typed, describe};

use crate::realm::Realm;
use crate::vm::{Call, Function, Table, Value};

/// An error is a message for the modder. What follows `\nhelp: ` in it says what to do.
pub type Result<T = ()> = std::result::Result<T, String>;

/// What a realm's functions work on.
pub trait Context: 'static {
    fn realm(&self) -> &Realm;
}

/// Where a namespace's functions go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// Into the global table of this name; with no name, among the globals.
    Functions(&'static str),
    /// They are methods of this type, and take it first.
    Methods(&'static str),
    /// Each `get_NAME` gives a field of this table or type, and each `set_NAME` changes it.
    Fields(&'static str),
}

/// A name and a LuaCATS type.
pub type Parameter = (&'static str, fn() -> String);

/// What is known of a function without calling it.
pub struct Signature {
    ident: &'static str,
    /// Its documentation, in Markdown, each line after one space.
    pub doc: &'static str,
    /// Names and LuaCATS types.
    pub parameters: &'static [Parameter],
    /// The LuaCATS type of its results; empty for none.
    pub returns: fn() -> String,
}

impl Signature {
    pub const fn new(
        ident: &'static str,
        doc: &'static str,
        parameters: &'static [Parameter],
        returns: fn() -> String,
    ) -> Self {
        Self { ident, doc, parameters, returns }
    }

    /// Its name in Lua: a Rust keyword is written with an underscore after it.
    pub fn name(&self) -> &'static str {
        self.ident.trim_end_matches('_')
    }
}

/// What Lua's call of a declared function runs.
pub type Entry<C> = fn(&C, &mut Call) -> Result;

/// Functions that belong together.
pub struct Namespace<C: 'static> {
    pub place: Place,
    pub doc: &'static str,
    pub functions: &'static [(Signature, Entry<C>)],
}

/// The keys of an option table.
pub struct Record {
    /// The LuaCATS class.
    pub name: &'static str,
    pub doc: &'static str,
    /// Name, LuaCATS type and documentation.
    pub keys: &'static [(&'static str, &'static str, &'static str)],
}

/// Declares a [`Namespace`]. Each function takes the context, then arguments that implement [`FromLua`].
macro_rules! namespace {
    (
        $(#[doc = $doc:literal])*
        pub static $namespace:ident: Namespace<$context:ty> = $place:ident($name:literal);
        $(
            $(#[doc = $function_doc:literal])*
            $visibility:vis fn $function:ident($first:tt: $first_type:ty $(, $argument:ident: $type:ty)* $(,)?) $(-> $returns:ty)? $body:block
        )*
    ) => {
        $($visibility fn $function($first: $first_type $(, $argument: $type)*) $(-> $returns)? $body)*

        pub static $namespace: $crate::declare::Namespace<$context> = $crate::declare::Namespace {
            place: $crate::declare::Place::$place($name),
            doc: concat!($($doc, "\n"),*),
            functions: &[$((
                $crate::declare::Signature::new(
                    stringify!($function),
                    concat!($($function_doc, "\n"),*),
                    &[$((stringify!($argument), <$type as $crate::declare::Typed>::lua_type)),*],
                    <$crate::declare::or_unit!($($returns)?) as $crate::declare::Typed>::lua_type,
                ),
                |context, call| {
                    let mut _position = 0..;
                    $(let $argument = <$type as $crate::declare::FromLua<$context>>::take(context, call, _position.next().unwrap_or(0))
                        .map_err(|why| $crate::declare::bad_argument($name, stringify!($function), stringify!($argument), &why))?;)*
                    $crate::declare::Returns::give(self::$function(context $(, $argument)*), call)
                },
            )),*],
        };
    };
}

macro_rules! or_unit {
    () => {
        ()
    };
    ($type:ty) => {
        $type
    };
}

/// Declares a type that is only a name, in the stubs and the reference, for a Lua value of some other type.
macro_rules! alias {
    ($(#[$meta:meta])* $name:ident($inner:ty) = $lua:literal) => {
        $(#[$meta])*
        pub struct $name(pub $inner);

        impl $crate::declare::Typed for $name {
            fn lua_type() -> String {
                $lua.into()
            }
        }

        impl<C> $crate::declare::FromLua<C> for $name {
            fn from_lua(context: &C, value: $crate::vm::Value) -> $crate::declare::Result<Self> {
                <$inner as $crate::declare::FromLua<C>>::from_lua(context, value).map(Self)
            }
        }

        impl $crate::declare::ToLua for $name {
            fn to_lua(self, vm: &$crate::vm::Vm) -> $crate::vm::Value {
                self.0.to_lua(vm)
            }
        }
    };
}

pub(crate) use {alias, namespace, or_unit};

/// The message for an argument that could not be converted.
#[cold]
pub fn bad_argument(namespace: &str, function: &str, argument: &str, why: &str) -> String {
    let dot = if namespace.is_empty() { "" } else { "." };
    match (argument, function.split_once('_')) {
        ("this", _) => format!("cannot use `{function}`: {why}").replace("`get_", "`"),
        ("assigned", Some((_, field))) => format!("cannot set `{field}`: {why}"),
        _ => format!("bad `{argument}` for `{namespace}{dot}{}`: {why}", function.trim_end_matches('_')),
    }
}

/// Makes a Lua function that works on a context.
pub fn bind<C: Context>(context: &Rc<C>, name: &str, entry: impl Fn(&C, &mut Call) -> Result + 'static) -> Function {
    let weak: Weak<C> = Rc::downgrade(context);
    context.realm().vm.bind(name, move |call| entry(&weak.upgrade().expect("the realm outlives its scripts"), call))
}

impl<C> Namespace<C> {
    /// The name of its table or type.
    pub fn name(&self) -> &'static str {
        let (Place::Functions(name) | Place::Methods(name) | Place::Fields(name)) = self.place;
        name
    }
}

impl<C: Context> Namespace<C> {
    /// Puts its functions in a table.
    pub fn fill(&'static self, context: &Rc<C>, table: &Table) {
        for (signature, entry) in self.functions {
            table.set_field(signature.name(), bind(context, signature.name(), *entry));
        }
    }

    /// Makes its functions or fields global.
    pub fn install(&'static self, context: &Rc<C>) {
        let (libraries, name) = (&context.realm().libraries, self.name());
        let table = if name.is_empty() { libraries.clone() } else { libraries.child(name) };
        if self.place == Place::Functions(name) {
            return self.fill(context, &table);
        }
        let getters = Rc::new(Fields::new(context.realm(), self));
        let setters = getters.clone();
        let index = bind(context, "__index", move |context, call| {
            let key = call.argument(1);
            match getters.getter(&key) {
                Some(getter) => getter(context, call),
                None => Ok(()),
            }
        });
        let new_index = bind(context, "__newindex", move |context, call| {
            let key = call.argument(1);
            let setter = setters
                .setter(&key)
                .ok_or_else(|| format!("`{name}.{}` cannot be changed", key.to_text().unwrap_or_default()))?;
            call.skip(0);
            call.skip(0);
            setter(context, call)
        });
        table.set_metatable(Some(
            &context.realm().metatable(name, [("__index", index.into()), ("__newindex", new_index.into())]),
        ));
    }
}

type Accessors<C> = [Option<Entry<C>>; 2];

/// The getters and setters of a [`Place::Fields`] namespace, by key.
pub struct Fields<C: 'static> {
    accessors: FxHashMap<usize, Accessors<C>>,
    /// Keeps each name at its address.
    names: Vec<Value>,
}

impl<C: Context> Fields<C> {
    pub fn new(realm: &Realm, namespace: &Namespace<C>) -> Self {
        let mut fields = Self { accessors: FxHashMap::default(), names: Vec::new() };
        for (signature, entry) in namespace.functions {
            let (verb, name) = signature.name().split_once('_').expect("a field's functions start with get_ or set_");
            let name = realm.vm.str(name);
            fields.accessors.entry(name.address()).or_default()[usize::from(verb == "set")] = Some(*entry);
            fields.names.push(name.into());
        }
        fields
    }

    #[inline]
    fn find(&self, key: &Value) -> Option<&Accessors<C>> {
        self.accessors.get(&key.as_str()?.address())
    }

    #[inline]
    pub fn getter(&self, key: &Value) -> Option<Entry<C>> {
        self.find(key)?[0]
    }

    #[inline]
    pub fn setter(&self, key: &Value) -> Option<Entry<C>> {
        self.find(key)?[1]
    }
}
