//! Lua values, as Rust holds them.

use std::borrow::Cow;

use glam::Vec3;

use super::ffi::{self, Gc, Raw};
use super::{Function, Table, Thread, Variable, Vm};

/// A hold on a collectable object.
pub(super) struct Object {
    pub vm: Vm,
    pub at: Gc,
    slot: u32,
}

impl Clone for Object {
    fn clone(&self) -> Self {
        self.vm.0.holders.borrow_mut()[self.slot as usize] += 1;
        Self { vm: self.vm.clone(), at: self.at, slot: self.slot }
    }
}

impl Drop for Object {
    fn drop(&mut self) {
        let core = &self.vm.0;
        let holders = &mut core.holders.borrow_mut()[self.slot as usize];
        *holders -= 1;
        if *holders == 0 {
            *holders = core.free.replace(self.slot);
            // SAFETY: the list of roots has this slot, and storing `nil` needs no barrier.
            unsafe { (*(*core.roots.get().cast::<ffi::TableView>()).list.add(self.slot as usize)).tag = ffi::NIL };
        }
    }
}

impl PartialEq for Object {
    fn eq(&self, other: &Self) -> bool {
        self.at == other.at
    }
}

/// A Lua string.
#[derive(Clone, PartialEq)]
pub struct Str(pub(super) Object);

impl Str {
    /// Its bytes.
    pub fn bytes(&self) -> &[u8] {
        // SAFETY: the string is rooted, and never changes.
        unsafe { ffi::string_bytes(self.0.at) }
    }

    /// What tells it from all other objects that are alive. Equal strings are one object.
    pub fn address(&self) -> usize {
        self.0.at as usize
    }

    /// Its text, with any invalid bytes replaced.
    pub fn text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(self.bytes())
    }
}

/// A Luau buffer.
#[derive(Clone, PartialEq)]
pub struct Buffer(Object);

impl Buffer {
    fn data(&self) -> *mut [u8] {
        // SAFETY: the buffer is rooted, and `internals.h` asserts these offsets.
        unsafe {
            let size = *self.0.at.byte_add(4).cast::<u32>() as usize;
            std::ptr::slice_from_raw_parts_mut(self.0.at.byte_add(8).cast(), size)
        }
    }

    /// A copy of its bytes.
    pub fn to_vec(&self) -> Vec<u8> {
        // SAFETY: no script runs during the copy.
        unsafe { (*self.data()).to_vec() }
    }

    /// Its size.
    pub fn len(&self) -> usize {
        self.data().len()
    }

    /// Replaces its bytes with as many others.
    pub fn fill(&self, bytes: &[u8]) {
        // SAFETY: no script runs during the copy.
        unsafe { (*self.data()).copy_from_slice(bytes) }
    }
}

/// Any Lua value. Equality is `rawequal`.
#[derive(Clone, Default, PartialEq)]
pub enum Value {
    #[default]
    Nil,
    Bool(bool),
    Number(f64),
    Integer(i64),
    Vector(Vec3),
    /// A key that scripts can neither make nor see.
    Hidden(u64),
    /// The position of a native loop.
    Cursor(u64),
    String(Str),
    Table(Table),
    Function(Function),
    Thread(Thread),
    Buffer(Buffer),
    /// A variable that closures share. Scripts never get hold of one.
    Variable(Variable),
}

impl Value {
    fn object(&self) -> Option<(&Object, i32)> {
        Some(match self {
            Self::String(Str(object)) => (object, ffi::STRING),
            Self::Table(Table(object)) => (object, ffi::TABLE),
            Self::Function(Function(object)) => (object, ffi::FUNCTION),
            Self::Thread(Thread(object)) => (object, ffi::THREAD),
            Self::Buffer(Buffer(object)) => (object, ffi::BUFFER),
            Self::Variable(Variable(object)) => (object, ffi::CELL),
            _ => return None,
        })
    }

    #[inline]
    pub(super) fn raw(&self) -> Raw {
        let (bits, extra, tag) = match self {
            Self::Bool(value) => (u64::from(*value), 0, ffi::BOOLEAN),
            Self::Number(value) => (value.to_bits(), 0, ffi::NUMBER),
            Self::Integer(value) => (*value as u64, 0, ffi::INTEGER),
            Self::Vector(v) => (u64::from(v.x.to_bits()) | u64::from(v.y.to_bits()) << 32, v.z.to_bits(), ffi::VECTOR),
            Self::Hidden(key) => (*key, 0, ffi::HANDLE),
            Self::Cursor(position) => (*position, ffi::CURSOR_TAG, ffi::HANDLE),
            other => other.object().map_or((0, 0, ffi::NIL), |(object, tag)| (object.at as u64, 0, tag)),
        };
        Raw { bits, extra, tag }
    }

    /// What tells an object other than a string from all others that are alive.
    pub fn address(&self) -> Option<usize> {
        self.object().filter(|(_, tag)| *tag != ffi::STRING).map(|(object, _)| object.at as usize)
    }

    /// Whether the two are the same to the last bit, so that NaN is itself and minus zero is not zero.
    pub fn is(&self, other: &Self) -> bool {
        let (a, b) = (self.raw(), other.raw());
        (a.bits, a.extra, a.tag) == (b.bits, b.extra, b.tag)
    }

    pub fn is_nil(&self) -> bool {
        matches!(self, Self::Nil)
    }

    pub fn is_true(&self) -> bool {
        !matches!(self, Self::Nil | Self::Bool(false))
    }

    pub fn as_number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    pub fn as_str(&self) -> Option<&Str> {
        if let Self::String(string) = self { Some(string) } else { None }
    }

    pub fn as_table(&self) -> Option<&Table> {
        if let Self::Table(table) = self { Some(table) } else { None }
    }

    pub fn into_table(self) -> Option<Table> {
        if let Self::Table(table) = self { Some(table) } else { None }
    }

    pub fn into_function(self) -> Option<Function> {
        if let Self::Function(function) = self { Some(function) } else { None }
    }

    /// A string's text.
    pub fn to_text(&self) -> Option<String> {
        self.as_str().map(|string| string.text().into_owned())
    }

    /// A variable's content; any other value itself.
    pub fn content(self) -> Self {
        if let Self::Variable(variable) = self { variable.get() } else { self }
    }

    /// The name that `type` gives.
    pub fn type_name(&self) -> &'static str {
        match self {
            Self::Nil => "nil",
            Self::Bool(_) => "boolean",
            Self::Number(_) => "number",
            Self::Integer(_) => "integer",
            Self::Vector(_) => "vector",
            Self::String(_) => "string",
            Self::Table(_) => "table",
            Self::Function(_) => "function",
            Self::Thread(_) => "thread",
            Self::Buffer(_) => "buffer",
            Self::Hidden(_) | Self::Cursor(_) | Self::Variable(_) => "userdata",
        }
    }
}

macro_rules! value_from {
    ($($variant:ident($type:ty)),*) => {$(
        impl From<$type> for Value {
            fn from(value: $type) -> Self {
                Self::$variant(value)
            }
        }
    )*};
}

value_from!(Bool(bool), Number(f64), Vector(Vec3), String(Str), Table(Table), Function(Function), Thread(Thread));

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Nil, Into::into)
    }
}

impl Vm {
    /// Roots an object.
    ///
    /// # Safety
    /// It must be alive, of this VM and of the given type.
    #[inline]
    pub(super) unsafe fn hold(&self, at: Gc, tag: i32) -> Object {
        let core = &self.0;
        let slot = core.free.get();
        if slot as usize == core.holders.borrow().len() {
            self.grow_roots();
        }
        core.free.set(std::mem::replace(&mut core.holders.borrow_mut()[slot as usize], 1));
        // SAFETY: the list of roots is as long as `holders`.
        unsafe { ffi::tl_root(self.state(), core.roots.get(), slot as i32, &Raw::object(at, tag)) };
        Object { vm: self.clone(), at, slot }
    }

    #[cold]
    fn grow_roots(&self) {
        let old = self.0.holders.borrow().len() as u32;
        let new = (old * 2).max(1024);
        // SAFETY: resizing does not start the collector, so the object that waits for a slot stays alive.
        self.guard().exempt(|| unsafe { ffi::tl_resize_list(self.state(), self.0.roots.get(), new as i32) });
        self.0.holders.borrow_mut().extend(old + 1..=new);
    }

    /// Takes hold of a raw value.
    ///
    /// # Safety
    /// If it is an object, that must be alive and of this VM.
    #[inline]
    pub(super) unsafe fn root(&self, raw: Raw) -> Value {
        // SAFETY: the caller's promise.
        let hold = || unsafe { self.hold(raw.bits as Gc, raw.tag) };
        match raw.tag {
            ffi::BOOLEAN => Value::Bool(raw.bits as u32 != 0),
            ffi::NUMBER => Value::Number(f64::from_bits(raw.bits)),
            ffi::INTEGER => Value::Integer(raw.bits as i64),
            ffi::VECTOR => {
                Value::Vector([raw.bits as u32, (raw.bits >> 32) as u32, raw.extra].map(f32::from_bits).into())
            }
            ffi::HANDLE if raw.extra == ffi::CURSOR_TAG => Value::Cursor(raw.bits),
            ffi::HANDLE => Value::Hidden(raw.bits),
            ffi::STRING => Value::String(Str(hold())),
            ffi::TABLE => Value::Table(Table(hold())),
            ffi::FUNCTION => Value::Function(Function(hold())),
            ffi::THREAD => Value::Thread(Thread(hold())),
            ffi::BUFFER => Value::Buffer(Buffer(hold())),
            ffi::CELL => Value::Variable(Variable(hold())),
            // The sandbox has no way to make userdata.
            _ => Value::Nil,
        }
    }

    /// Makes a string, of at most a gibibyte.
    pub fn str(&self, bytes: impl AsRef<[u8]>) -> Str {
        let bytes = bytes.as_ref();
        // SAFETY: the new string is rooted before the collector can run.
        Str(unsafe {
            self.hold(ffi::tl_new_string(self.state(), bytes.as_ptr(), bytes.len().min(1 << 30)), ffi::STRING)
        })
    }

    /// Makes room for so many new strings.
    pub fn expect_strings(&self, count: usize) {
        // SAFETY: the table of strings may be resized at any time.
        unsafe { ffi::tl_expect_strings(self.state(), count) }
    }

    /// Makes a string value.
    pub fn string(&self, bytes: impl AsRef<[u8]>) -> Value {
        Value::String(self.str(bytes))
    }

    /// Makes a buffer of zeros, of at most a gibibyte.
    pub fn buffer(&self, size: usize) -> Option<Buffer> {
        // SAFETY: the new buffer is rooted before the collector can run.
        (size <= 1 << 30).then(|| Buffer(unsafe { self.hold(ffi::tl_new_buffer(self.state(), size), ffi::BUFFER) }))
    }
}
