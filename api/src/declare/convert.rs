//! Arguments and results. The types do the checking, so that no binding repeats it.

use std::ops::RangeInclusive;

use glam::Vec3;
use tidelock_sim::{Color, between, delay_ticks};
use tidelock_vfs::suggest;

use super::{Record, Result};
use crate::vm::{Call, Function, Str, Table, Value, Vm};

/// Names are kept outside Lua's memory, and written in messages and saves.
const MOST_TEXT: usize = 1 << 16;
/// The bytes of all the strings of a list, which may hold one string any number of times.
const MOST_LISTED_TEXT: usize = 16 << 20;

/// A type's name in LuaCATS.
pub trait Typed {
    fn lua_type() -> String;
}

/// An argument of a function that works on `C`.
pub trait FromLua<C>: Typed + Sized {
    fn from_lua(context: &C, value: Value) -> Result<Self>;

    #[inline]
    fn take(context: &C, call: &Call, position: usize) -> Result<Self> {
        Self::from_lua(context, call.argument(position))
    }
}

/// One value for Lua.
pub trait ToLua: Typed {
    fn to_lua(self, vm: &Vm) -> Value;
}

/// What a function gives back.
pub trait Returns: Typed {
    fn give(self, call: &mut Call) -> Result;
}

/// A value, as an error message shows it.
pub fn describe(value: &Value) -> String {
    match value {
        Value::Nil => "nil".into(),
        Value::Bool(value) => value.to_string(),
        Value::Number(number) if number.abs() < 1e15 => number.to_string(),
        Value::Number(number) => format!("{number:e}"),
        Value::Vector(vector) => format!("the vector ({}, {}, {})", vector.x, vector.y, vector.z),
        Value::String(text) => format!("{:?}", String::from_utf8_lossy(&text.bytes()[..text.bytes().len().min(60)])),
        other => format!("a {}", other.type_name()),
    }
}

fn mismatch(expected: &str, value: &Value) -> String {
    format!("expected {expected}, got {}", describe(value))
}

/// A number, or a string that spells one, as in Lua's own libraries.
#[inline]
fn number_in(value: &Value) -> Option<f64> {
    value.as_number().or_else(|| value.as_str()?.text().trim().parse().ok().filter(|number: &f64| number.is_finite()))
}

fn name_in(text: &Str) -> Result<String> {
    let name = (text.bytes().len() <= MOST_TEXT).then(|| text.text().into_owned());
    name.ok_or_else(|| "expected a string of at most 65,536 bytes".into())
}

macro_rules! simple {
    ($($type:ty = $lua:literal, $expected:literal, $pattern:pat $(if $guard:expr)? => $result:expr;)*) => {$(
        impl Typed for $type {
            fn lua_type() -> String {
                $lua.into()
            }
        }

        impl<C> FromLua<C> for $type {
            #[inline]
            fn from_lua(_: &C, value: Value) -> Result<Self> {
                #[allow(unreachable_patterns)]
                match value {
                    $pattern $(if $guard)? => Ok($result),
                    other => Err(mismatch($expected, &other)),
                }
            }
        }
    )*};
}

/// A delay.
#[derive(Clone, Copy)]
pub struct Seconds(pub f64);

impl Seconds {
    /// To the nearest tick, and at least one.
    pub fn ticks(self) -> u64 {
        delay_ticks(self.0)
    }
}

simple! {
    Value = "any", "", value => value;
    bool = "boolean", "true or false", Value::Bool(value) => value;
    f64 = "number", "a number", ref value if number_in(value).is_some() => number_in(value).unwrap_or_default();
    f32 = "number", "a finite number", Value::Number(number) if (number as f32).is_finite() => number as f32;
    i64 = "integer", "a whole number", ref value if number_in(value).is_some_and(|number| number.abs() <= 2f64.powi(53)) => number_in(value).unwrap_or_default() as i64;
    Seconds = "number", "a number of seconds", Value::Number(number) if !number.is_nan() => Seconds(number);
    Vec3 = "vector", "a finite vector, such as vector.create(0, 1, 0)", Value::Vector(vector) if vector.is_finite() => vector;
    Str = "string", "a string", Value::String(string) => string;
    String = "string", "a string", Value::String(text) => name_in(&text)?;
    Table = "table", "a table", Value::Table(table) => table;
    Function = "function", "a function", Value::Function(function) => function;
}

macro_rules! to_lua {
    ($($type:ty),*) => {$(
        impl ToLua for $type {
            #[inline]
            fn to_lua(self, _: &Vm) -> Value {
                self.into()
            }
        }
    )*};
}

to_lua!(Value, bool, f64, Vec3, Str, Table, Function);

impl ToLua for i64 {
    fn to_lua(self, _: &Vm) -> Value {
        Value::Number(self as f64)
    }
}

impl ToLua for String {
    fn to_lua(self, vm: &Vm) -> Value {
        vm.string(self)
    }
}

impl Typed for Color {
    fn lua_type() -> String {
        "string".into()
    }
}

impl<C> FromLua<C> for Color {
    fn from_lua(_: &C, value: Value) -> Result<Self> {
        let digits = value.as_str().and_then(|text| text.bytes().strip_prefix(b"#")).filter(|digits| digits.len() <= 8);
        let digit = |byte: &u8| char::from(*byte).to_digit(16).map(|digit| digit as u8);
        let digits: Vec<u8> = digits.and_then(|digits| digits.iter().map(digit).collect()).unwrap_or_default();
        let channel = |index: usize| match digits.len() {
            3 | 4 => Some(digits.get(index).map_or(255, |digit| digit * 17)),
            6 | 8 => Some(digits.get(index * 2..index * 2 + 2).map_or(255, |pair| pair[0] * 16 + pair[1])),
            _ => None,
        };
        match [0, 1, 2, 3].map(channel) {
            [Some(red), Some(green), Some(blue), Some(alpha)] => Ok(Color([red, green, blue, alpha])),
            _ => Err(mismatch("a colour such as \"#c04030\"", &value)),
        }
    }
}

impl<T: Typed> Typed for Option<T> {
    fn lua_type() -> String {
        T::lua_type() + "?"
    }
}

impl<C, T: FromLua<C>> FromLua<C> for Option<T> {
    fn from_lua(context: &C, value: Value) -> Result<Self> {
        if value.is_nil() { Ok(None) } else { T::from_lua(context, value).map(Some) }
    }
}

impl<T: ToLua> ToLua for Option<T> {
    fn to_lua(self, vm: &Vm) -> Value {
        self.map_or(Value::Nil, |value| value.to_lua(vm))
    }
}

impl<T: Typed> Typed for Vec<T> {
    fn lua_type() -> String {
        T::lua_type() + "[]"
    }
}

/// A list. One value that is not a table counts as a list of one.
impl<C, T: FromLua<C>> FromLua<C> for Vec<T> {
    fn from_lua(context: &C, value: Value) -> Result<Self> {
        let Value::Table(list) = value else { return Ok(vec![T::from_lua(context, value)?]) };
        if list.at(1).is_nil() && list.metatable().is_none() && list.keys().next().is_some() {
            return Err("expected a list, got a table with keys\nhelp: write { \"a\", \"b\" }, not { a = ... }".into());
        }
        let mut text = 0;
        let item = |(index, item): (usize, Value)| {
            text += item.as_str().map_or(0, |it| it.bytes().len());
            if text > MOST_LISTED_TEXT {
                return Err("expected a list whose strings come to at most 16 MiB".into());
            }
            T::from_lua(context, item).map_err(|why| format!("item {}: {why}", index + 1))
        };
        list.sequence().enumerate().map(item).collect()
    }
}

impl<T: ToLua> ToLua for Vec<T> {
    fn to_lua(self, vm: &Vm) -> Value {
        vm.list(self.into_iter().map(|item| item.to_lua(vm))).into()
    }
}

/// All further arguments, or any number of results.
#[derive(Default)]
pub struct Rest(pub Vec<Value>);

impl Typed for Rest {
    fn lua_type() -> String {
        "...".into()
    }
}

impl<C> FromLua<C> for Rest {
    fn from_lua(_: &C, value: Value) -> Result<Self> {
        Ok(Self(vec![value]))
    }

    fn take(_: &C, call: &Call, position: usize) -> Result<Self> {
        Ok(Self((position..call.len()).map(|position| call.argument(position)).collect()))
    }
}

impl Returns for Rest {
    fn give(self, call: &mut Call) -> Result {
        self.0.into_iter().for_each(|value| call.give(value));
        Ok(())
    }
}

impl<T: ToLua> Returns for T {
    #[inline]
    fn give(self, call: &mut Call) -> Result {
        let value = self.to_lua(call.vm());
        call.give(value);
        Ok(())
    }
}

impl Typed for () {
    fn lua_type() -> String {
        String::new()
    }
}

impl Returns for () {
    fn give(self, _: &mut Call) -> Result {
        Ok(())
    }
}

impl<A: Typed, B: Typed> Typed for (A, B) {
    fn lua_type() -> String {
        format!("{}, {}", A::lua_type(), B::lua_type())
    }
}

impl<A: ToLua, B: ToLua> Returns for (A, B) {
    fn give(self, call: &mut Call) -> Result {
        self.0.give(call)?;
        self.1.give(call)
    }
}

impl<T: Typed> Typed for Result<T> {
    fn lua_type() -> String {
        T::lua_type()
    }
}

impl<T: Returns> Returns for Result<T> {
    #[inline]
    fn give(self, call: &mut Call) -> Result {
        self?.give(call)
    }
}

/// An option table that has only the keys of its [`Record`].
#[derive(Default)]
pub struct Options(Option<Table>);

impl Options {
    pub fn new(record: &Record, value: Value) -> Result<Self> {
        let table = Table::from_lua(&(), value)?;
        let names = || record.keys.iter().map(|(name, ..)| *name);
        let known = |key: &Value| key.as_str().is_some_and(|key| names().any(|name| name.as_bytes() == key.bytes()));
        let unknown =
            table.keys().filter(|key| !known(key)).map(|key| key.to_text().unwrap_or_else(|| describe(&key))).min();
        let Some(key) = unknown else { return Ok(Self(Some(table))) };
        Err(match suggest(&key, names()) {
            Some(name) => format!("unknown key `{key}`\nhelp: did you mean `{name}`?"),
            None => format!("unknown key `{key}`\nhelp: the keys are {}", names().collect::<Vec<_>>().join(", ")),
        })
    }

    /// [`Options::new`] for a table that may be left out.
    pub fn optional(record: &Record, table: impl Into<Value>) -> Result<Self> {
        match table.into() {
            Value::Nil => Ok(Self(None)),
            table => Self::new(record, table),
        }
    }

    pub fn get<T: FromLua<()>>(&self, key: &str) -> Result<T> {
        self.get_in(&(), key)
    }

    /// [`Options::get`] for a type that needs a context.
    pub fn get_in<C, T: FromLua<C>>(&self, context: &C, key: &str) -> Result<T> {
        let value = self.0.as_ref().map_or(Value::Nil, |table| table.field(key));
        T::from_lua(context, value).map_err(|why| format!("`{key}`: {why}"))
    }

    pub fn get_or<T: FromLua<()>>(&self, key: &str, default: T) -> Result<T> {
        Ok(self.get::<Option<T>>(key)?.unwrap_or(default))
    }

    /// A number in a range, if it is given.
    pub fn within(&self, key: &str, range: RangeInclusive<f64>) -> Result<Option<f32>> {
        let check = |number| between(key, number, *range.start(), *range.end()).map(|()| number);
        self.get::<Option<f32>>(key)?.map(check).transpose()
    }

    /// One of a few words, as the value beside it.
    pub fn choice<T: Copy>(&self, key: &str, choices: &[(&str, T)]) -> Result<Option<T>> {
        let Some(word) = self.get::<Option<String>>(key)? else { return Ok(None) };
        let found = choices.iter().find(|(name, _)| *name == word).map(|(_, value)| Some(*value));
        let names = || choices.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ");
        found.ok_or_else(|| format!("unknown `{key}` {word:?}\nhelp: choose one of {}", names()))
    }
}
