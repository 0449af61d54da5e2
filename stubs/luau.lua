---@meta _
-- Generated from api/src. To write it again: TIDELOCK_BLESS=1 cargo test generated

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

---@class vectorlib
---@field zero vector # (0, 0, 0).
---@field one vector # (1, 1, 1).
vector = {}

---Makes a vector.
---@param x number
---@param y number
---@param z? number
---@return vector
function vector.create(x, y, z) end

---Its length.
---@param v vector
---@return number
function vector.magnitude(v) end

---The same direction, of length 1; NaN for a zero vector.
---@param v vector
---@return vector
function vector.normalize(v) end

---The dot product.
---@param a vector
---@param b vector
---@return number
function vector.dot(a, b) end

---The cross product.
---@param a vector
---@param b vector
---@return vector
function vector.cross(a, b) end

---Radians between them; signed, given an axis.
---@param a vector
---@param b vector
---@param axis? vector
---@return number
function vector.angle(a, b, axis) end

---The point a fraction of the way from `a` to `b`.
---@param a vector
---@param b vector
---@param t number
---@return vector
function vector.lerp(a, b, t) end

---As in `math`, for each part.
---@param v vector
---@return vector
function vector.abs(v) end

---As in `math`, for each part.
---@param v vector
---@return vector
function vector.ceil(v) end

---As in `math`, for each part.
---@param v vector
---@return vector
function vector.floor(v) end

---As in `math`, for each part.
---@param v vector
---@return vector
function vector.sign(v) end

---As in `math`, for each part.
---@param v vector
---@param ... any
---@return vector
function vector.max(v, ...) end

---As in `math`, for each part.
---@param v vector
---@param ... any
---@return vector
function vector.min(v, ...) end

---As in `math`, for each part.
---@param v vector
---@param low vector
---@param high vector
---@return vector
function vector.clamp(v, low, high) end

---@class mathlib
---@field tau number # Twice pi.
---@field e number # The base of natural logarithms.
---@field phi number # The golden ratio.
---@field sqrt2 number # The square root of 2.
---@field nan number # Not a number.

---The nearest number from `low` to `high`.
---@param x number
---@param low number
---@param high number
---@return number
function math.clamp(x, low, high) end

---The nearest whole number; halves go away from zero.
---@param x number
---@return integer
function math.round(x) end

----1, 0 or 1.
---@param x number
---@return integer
function math.sign(x) end

---The number a fraction of the way from `a` to `b`.
---@param a number
---@param b number
---@param t number
---@return number
function math.lerp(a, b, t) end

---Moves a number from one range to another.
---@param x number
---@param low number
---@param high number
---@param to_low number
---@param to_high number
---@return number
function math.map(x, low, high, to_low, to_high) end

---Perlin noise, from about -1 to 1.
---@param x number
---@param y? number
---@param z? number
---@return number
function math.noise(x, y, z) end

---Tells what kind of number it is.
---@param x number
---@return boolean
function math.isfinite(x) end

---Tells what kind of number it is.
---@param x number
---@return boolean
function math.isinf(x) end

---Tells what kind of number it is.
---@param x number
---@return boolean
function math.isnan(x) end

---A list with room for, or filled with, that many values.
---@param count integer
---@param value? any
---@return table
function table.create(count, value) end

---The first index of a value.
---@param list table
---@param value any
---@param start? integer
---@return integer?
function table.find(list, value, start) end

---Removes every key.
---@param t table
function table.clear(t) end

---A shallow copy, with the same metatable.
---@param t table
---@return any
function table.clone(t) end

---Makes it read-only, and returns it.
---@param t table
---@return any
function table.freeze(t) end

---Whether it is read-only.
---@param t table
---@return boolean
function table.isfrozen(t) end

---Copies a range.
---@param from table
---@param first integer
---@param last integer
---@param at integer
---@param to? table
---@return table
function table.move(from, first, last, at, to) end

---A list of the arguments, with their count in `n`.
---@param ... any
---@return table
function table.pack(...) end

---The same as `unpack`.
---@param list table
---@param first? integer
---@param last? integer
---@return any ...
function table.unpack(list, first, last) end

---The pieces between separators; commas by default.
---@param text string
---@param separator? string
---@return string[]
function string.split(text, separator) end

---Packs values into bytes, as in Lua 5.3.
---@param format string
---@param ... any
---@return string
function string.pack(format, ...) end

---The length of what a format packs.
---@param format string
---@return integer
function string.packsize(format) end

---Reads packed values.
---@param format string
---@param bytes string
---@param start? integer
---@return any ...
function string.unpack(format, bytes, start) end

---@class utf8lib
---@field charpattern string # A pattern for one character.
utf8 = {}

---The text of some code points.
---@param ... any
---@return string
function utf8.char(...) end

---An iterator over positions and code points.
---@param text string
---@return function
function utf8.codes(text) end

---The code points between two bytes.
---@param text string
---@param first? integer
---@param last? integer
---@return any ...
function utf8.codepoint(text, first, last) end

---The count of characters, if it is valid.
---@param text string
---@param first? integer
---@param last? integer
---@return integer?
function utf8.len(text, first, last) end

---The byte at which a character starts.
---@param text string
---@param n integer
---@param start? integer
---@return integer?
function utf8.offset(text, n, start) end

---@class bit32lib
bit32 = {}

---Combines bits. Results in `bit32` are unsigned.
---@param ... any
---@return integer
function bit32.band(...) end

---Combines bits. Results in `bit32` are unsigned.
---@param ... any
---@return integer
function bit32.bor(...) end

---Combines bits. Results in `bit32` are unsigned.
---@param ... any
---@return integer
function bit32.bxor(...) end

---Whether any bit is set in all.
---@param ... any
---@return boolean
function bit32.btest(...) end

---Flips the bits, or reverses the bytes.
---@param x number
---@return integer
function bit32.bnot(x) end

---Flips the bits, or reverses the bytes.
---@param x number
---@return integer
function bit32.byteswap(x) end

---Counts the zeros on the left, or on the right.
---@param x number
---@return integer
function bit32.countlz(x) end

---Counts the zeros on the left, or on the right.
---@param x number
---@return integer
function bit32.countrz(x) end

---Shifts or rotates.
---@param x number
---@param count integer
---@return integer
function bit32.lshift(x, count) end

---Shifts or rotates.
---@param x number
---@param count integer
---@return integer
function bit32.rshift(x, count) end

---Shifts or rotates.
---@param x number
---@param count integer
---@return integer
function bit32.arshift(x, count) end

---Shifts or rotates.
---@param x number
---@param count integer
---@return integer
function bit32.lrotate(x, count) end

---Shifts or rotates.
---@param x number
---@param count integer
---@return integer
function bit32.rrotate(x, count) end

---Reads a field of bits.
---@param x number
---@param first integer
---@param width? integer
---@return integer
function bit32.extract(x, first, width) end

---Changes a field of bits.
---@param x number
---@param value number
---@param first integer
---@param width? integer
---@return integer
function bit32.replace(x, value, first, width) end

---@class bufferlib
buffer = {}

---Makes a buffer of zeros. Offsets start at 0.
---@param size integer
---@return buffer
function buffer.create(size) end

---Makes a buffer of a string's bytes.
---@param bytes string
---@return buffer
function buffer.fromstring(bytes) end

---Its bytes.
---@param b buffer
---@return string
function buffer.tostring(b) end

---Its size.
---@param b buffer
---@return integer
function buffer.len(b) end

---Reads a little-endian number.
---@param b buffer
---@param offset integer
---@return number
function buffer.readi8(b, offset) end

---Reads a little-endian number.
---@param b buffer
---@param offset integer
---@return number
function buffer.readu8(b, offset) end

---Reads a little-endian number.
---@param b buffer
---@param offset integer
---@return number
function buffer.readi16(b, offset) end

---Reads a little-endian number.
---@param b buffer
---@param offset integer
---@return number
function buffer.readu16(b, offset) end

---Reads a little-endian number.
---@param b buffer
---@param offset integer
---@return number
function buffer.readi32(b, offset) end

---Reads a little-endian number.
---@param b buffer
---@param offset integer
---@return number
function buffer.readu32(b, offset) end

---Reads a little-endian number.
---@param b buffer
---@param offset integer
---@return number
function buffer.readf32(b, offset) end

---Reads a little-endian number.
---@param b buffer
---@param offset integer
---@return number
function buffer.readf64(b, offset) end

---Writes a little-endian number.
---@param b buffer
---@param offset integer
---@param value number
function buffer.writei8(b, offset, value) end

---Writes a little-endian number.
---@param b buffer
---@param offset integer
---@param value number
function buffer.writeu8(b, offset, value) end

---Writes a little-endian number.
---@param b buffer
---@param offset integer
---@param value number
function buffer.writei16(b, offset, value) end

---Writes a little-endian number.
---@param b buffer
---@param offset integer
---@param value number
function buffer.writeu16(b, offset, value) end

---Writes a little-endian number.
---@param b buffer
---@param offset integer
---@param value number
function buffer.writei32(b, offset, value) end

---Writes a little-endian number.
---@param b buffer
---@param offset integer
---@param value number
function buffer.writeu32(b, offset, value) end

---Writes a little-endian number.
---@param b buffer
---@param offset integer
---@param value number
function buffer.writef32(b, offset, value) end

---Writes a little-endian number.
---@param b buffer
---@param offset integer
---@param value number
function buffer.writef64(b, offset, value) end

---Reads up to 32 bits.
---@param b buffer
---@param bit integer
---@param count integer
---@return integer
function buffer.readbits(b, bit, count) end

---Writes up to 32 bits.
---@param b buffer
---@param bit integer
---@param count integer
---@param value number
function buffer.writebits(b, bit, count, value) end

---Reads bytes.
---@param b buffer
---@param offset integer
---@param count integer
---@return string
function buffer.readstring(b, offset, count) end

---Writes bytes.
---@param b buffer
---@param offset integer
---@param bytes string
---@param count? integer
function buffer.writestring(b, offset, bytes, count) end

---Copies bytes.
---@param to buffer
---@param at integer
---@param from buffer
---@param offset? integer
---@param count? integer
function buffer.copy(to, at, from, offset, count) end

---Sets bytes to one value.
---@param b buffer
---@param offset integer
---@param value integer
---@param count? integer
function buffer.fill(b, offset, value, count) end

---Ends a suspended coroutine.
---@param co thread
---@return boolean
---@return any
function coroutine.close(co) end

---Whether the running code can yield.
---@return boolean
function coroutine.isyieldable() end

---@class debuglib
debug = {}

---The call stack as text, after an optional message.
---@param ... any
---@return string
function debug.traceback(...) end

---Facts about a level or a function, chosen by letters: `debug.info(1, "sl")`.
---@param ... any
---@return any ...
function debug.info(...) end

---@class oslib
os = {}

---The seconds between two times.
---@param later number
---@param earlier number
---@return number
function os.difftime(later, earlier) end

---The name of a value's type, as `type` gives it.
---@param value any
---@return string
function typeof(value) end

---A length, with no metamethod.
---@param value table|string
---@return integer
function rawlen(value) end
