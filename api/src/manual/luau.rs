//! What Luau's own libraries add to Lua 5.1. The host does not bind these, so they are only described here.

use super::model::{Api, Function, Item};

/// Names between spaces, their parameters, their results, and what they do.
type Row = (&'static str, &'static str, &'static str, &'static str);

/// Types that are no tables, in LuaCATS.
pub const TYPES: &str = "\
---Three 32-bit numbers. It is a value, like a number: it cannot be changed, and makes no garbage.
---@class vector
---@field x number
---@field y number
---@field z number
---@operator add(vector): vector
---@operator sub(vector): vector
---@operator mul(vector|number): vector
---@operator div(vector|number): vector
---@operator unm: vector

---Bytes, of a fixed length.
---@class buffer
";

/// Tables that Lua 5.1 defines, and that the API only adds to.
pub const EXTENDED: [&str; 4] = ["coroutine", "math", "string", "table"];

#[rustfmt::skip]
const LIBRARIES: &[(&str, &[Row])] = &[
    ("vector", &[
        ("create", "x: number, y: number, z: number?", "vector", "Makes a vector."),
        ("magnitude", "v: vector", "number", "Its length."),
        ("normalize", "v: vector", "vector", "The same direction, of length 1; NaN for a zero vector."),
        ("dot", "a: vector, b: vector", "number", "The dot product."),
        ("cross", "a: vector, b: vector", "vector", "The cross product."),
        ("angle", "a: vector, b: vector, axis: vector?", "number", "Radians between them; signed, given an axis."),
        ("lerp", "a: vector, b: vector, t: number", "vector", "The point a fraction of the way from `a` to `b`."),
        ("abs ceil floor sign", "v: vector", "vector", "As in `math`, for each part."),
        ("max min", "v: vector, ...", "vector", "As in `math`, for each part."),
        ("clamp", "v: vector, low: vector, high: vector", "vector", "As in `math`, for each part."),
    ]),
    ("math", &[
        ("clamp", "x: number, low: number, high: number", "number", "The nearest number from `low` to `high`."),
        ("round", "x: number", "integer", "The nearest whole number; halves go away from zero."),
        ("sign", "x: number", "integer", "-1, 0 or 1."),
        ("lerp", "a: number, b: number, t: number", "number", "The number a fraction of the way from `a` to `b`."),
        ("map", "x: number, low: number, high: number, to_low: number, to_high: number", "number", "Moves a number from one range to another."),
        ("noise", "x: number, y: number?, z: number?", "number", "Perlin noise, from about -1 to 1."),
        ("isfinite isinf isnan", "x: number", "boolean", "Tells what kind of number it is."),
    ]),
    ("table", &[
        ("create", "count: integer, value: any?", "table", "A list with room for, or filled with, that many values."),
        ("find", "list: table, value: any, start: integer?", "integer?", "The first index of a value."),
        ("clear", "t: table", "", "Removes every key."),
        ("clone", "t: table", "any", "A shallow copy, with the same metatable."),
        ("freeze", "t: table", "any", "Makes it read-only, and returns it."),
        ("isfrozen", "t: table", "boolean", "Whether it is read-only."),
        ("move", "from: table, first: integer, last: integer, at: integer, to: table?", "table", "Copies a range."),
        ("pack", "...", "table", "A list of the arguments, with their count in `n`."),
        ("unpack", "list: table, first: integer?, last: integer?", "...", "The same as `unpack`."),
    ]),
    ("string", &[
        ("split", "text: string, separator: string?", "string[]", "The pieces between separators; commas by default."),
        ("pack", "format: string, ...", "string", "Packs values into bytes, as in Lua 5.3."),
        ("packsize", "format: string", "integer", "The length of what a format packs."),
        ("unpack", "format: string, bytes: string, start: integer?", "...", "Reads packed values."),
    ]),
    ("utf8", &[
        ("char", "...", "string", "The text of some code points."),
        ("codes", "text: string", "function", "An iterator over positions and code points."),
        ("codepoint", "text: string, first: integer?, last: integer?", "...", "The code points between two bytes."),
        ("len", "text: string, first: integer?, last: integer?", "integer?", "The count of characters, if it is valid."),
        ("offset", "text: string, n: integer, start: integer?", "integer?", "The byte at which a character starts."),
    ]),
    ("bit32", &[
        ("band bor bxor", "...", "integer", "Combines bits. Results in `bit32` are unsigned."),
        ("btest", "...", "boolean", "Whether any bit is set in all."),
        ("bnot byteswap", "x: number", "integer", "Flips the bits, or reverses the bytes."),
        ("countlz countrz", "x: number", "integer", "Counts the zeros on the left, or on the right."),
        ("lshift rshift arshift lrotate rrotate", "x: number, count: integer", "integer", "Shifts or rotates."),
        ("extract", "x: number, first: integer, width: integer?", "integer", "Reads a field of bits."),
        ("replace", "x: number, value: number, first: integer, width: integer?", "integer", "Changes a field of bits."),
    ]),
    ("buffer", &[
        ("create", "size: integer", "buffer", "Makes a buffer of zeros. Offsets start at 0."),
        ("fromstring", "bytes: string", "buffer", "Makes a buffer of a string's bytes."),
        ("tostring", "b: buffer", "string", "Its bytes."),
        ("len", "b: buffer", "integer", "Its size."),
        ("readi8 readu8 readi16 readu16 readi32 readu32 readf32 readf64", "b: buffer, offset: integer", "number", "Reads a little-endian number."),
        ("writei8 writeu8 writei16 writeu16 writei32 writeu32 writef32 writef64", "b: buffer, offset: integer, value: number", "", "Writes a little-endian number."),
        ("readbits", "b: buffer, bit: integer, count: integer", "integer", "Reads up to 32 bits."),
        ("writebits", "b: buffer, bit: integer, count: integer, value: number", "", "Writes up to 32 bits."),
        ("readstring", "b: buffer, offset: integer, count: integer", "string", "Reads bytes."),
        ("writestring", "b: buffer, offset: integer, bytes: string, count: integer?", "", "Writes bytes."),
        ("copy", "to: buffer, at: integer, from: buffer, offset: integer?, count: integer?", "", "Copies bytes."),
        ("fill", "b: buffer, offset: integer, value: integer, count: integer?", "", "Sets bytes to one value."),
    ]),
    ("coroutine", &[
        ("close", "co: thread", "boolean, any", "Ends a suspended coroutine."),
        ("isyieldable", "", "boolean", "Whether the running code can yield."),
    ]),
    ("debug", &[
        ("traceback", "...", "string", "The call stack as text, after an optional message."),
        ("info", "...", "...", "Facts about a level or a function, chosen by letters: `debug.info(1, \"sl\")`."),
    ]),
    ("os", &[("difftime", "later: number, earlier: number", "number", "The seconds between two times.")]),
    ("", &[
        ("typeof", "value: any", "string", "The name of a value's type, as `type` gives it."),
        ("rawlen", "value: table|string", "integer", "A length, with no metamethod."),
    ]),
];

/// Library, name, type and documentation.
const CONSTANTS: [(&str, &str, &str, &str); 8] = [
    ("vector", "zero", "vector", "(0, 0, 0)."),
    ("vector", "one", "vector", "(1, 1, 1)."),
    ("math", "tau", "number", "Twice pi."),
    ("math", "e", "number", "The base of natural logarithms."),
    ("math", "phi", "number", "The golden ratio."),
    ("math", "sqrt2", "number", "The square root of 2."),
    ("math", "nan", "number", "Not a number."),
    ("utf8", "charpattern", "string", "A pattern for one character."),
];

pub fn api() -> Api {
    let mut api = Api::default();
    for (library, rows) in LIBRARIES {
        for (names, parameters, returns, doc) in *rows {
            api.section(library).functions.extend(names.split(' ').map(|name| Function {
                name: name.into(),
                doc: (*doc).into(),
                parameters: Item::list(parameters),
                returns: (*returns).into(),
            }));
        }
    }
    for (library, name, lua_type, doc) in CONSTANTS {
        api.section(library).fields.push(Item { is_read_only: true, ..Item::new(name, lua_type, doc) });
    }
    api
}
