//! Lists of named plain values, in few bytes and with nothing rounded. A number that has few decimals is shortest.

use std::sync::Arc;

use glam::Vec3;
use tidelock_sim::{EntityId, Plain};

use super::bits::{put_varint, take_bytes, take_varint, unzigzag, zigzag};
use super::{Malformed, malformed, require};

pub type Values = Vec<(Arc<str>, Plain)>;

/// The most keys and values in one list, which is more than a simulation publishes.
const MOST_NODES: usize = 2_200_000;

const NIL: u8 = 0;
const FALSE: u8 = 1;
const TRUE: u8 = 2;
const STRING: u8 = 3;
const ENTITY: u8 = 4;
const TABLE: u8 = 5;
const DOUBLE: u8 = 6;
const SINGLE: u8 = 7;
const VECTOR: u8 = 8;
/// Each of these two is followed by a tag for each further scale.
const DECIMAL: u8 = 16;
const DECIMAL_VECTOR: u8 = 24;
const SCALES: [f64; 5] = [1.0, 10.0, 100.0, 1000.0, 10_000.0];

/// The first scale at which all the numbers are whole, and what they are then.
fn as_decimals<const N: usize>(numbers: [f64; N], round: impl Fn(f64) -> f64) -> Option<(u8, [i64; N])> {
    SCALES.iter().zip(0..).find_map(|(scale, place)| {
        let wholes = numbers.map(|number| (number * scale + 0.5_f64.copysign(number)) as i64);
        let is_exact = |(whole, number): (&i64, f64)| {
            whole.unsigned_abs() < 1 << 27 && round(*whole as f64 / scale).to_bits() == number.to_bits()
        };
        wholes.iter().zip(numbers).all(is_exact).then_some((place, wholes))
    })
}

fn put_text(bytes: &mut Vec<u8>, text: &[u8]) {
    put_varint(bytes, text.len() as u64);
    bytes.extend(text);
}

fn put_value(bytes: &mut Vec<u8>, value: &Plain) {
    match value {
        Plain::Nil => bytes.push(NIL),
        Plain::Bool(is_true) => bytes.push(if *is_true { TRUE } else { FALSE }),
        Plain::Number(number) => match as_decimals([*number], |exact| exact) {
            Some((place, [whole])) => {
                bytes.push(DECIMAL + place);
                put_varint(bytes, zigzag(whole));
            }
            None if f64::from(*number as f32) == *number => {
                bytes.push(SINGLE);
                bytes.extend((*number as f32).to_le_bytes());
            }
            None => {
                bytes.push(DOUBLE);
                bytes.extend(number.to_le_bytes());
            }
        },
        Plain::Vector(vector) => match as_decimals(vector.as_dvec3().to_array(), |exact| f64::from(exact as f32)) {
            Some((place, wholes)) => {
                bytes.push(DECIMAL_VECTOR + place);
                wholes.into_iter().for_each(|whole| put_varint(bytes, zigzag(whole)));
            }
            None => {
                bytes.push(VECTOR);
                bytes.extend(vector.to_array().map(f32::to_le_bytes).as_flattened());
            }
        },
        Plain::String(text) => {
            bytes.push(STRING);
            put_text(bytes, text);
        }
        Plain::Entity(id) => {
            bytes.push(ENTITY);
            put_varint(bytes, id.0);
        }
        Plain::Table(entries) => {
            bytes.push(TABLE);
            put_varint(bytes, entries.len() as u64);
            for (key, value) in entries {
                put_value(bytes, key);
                put_value(bytes, value);
            }
        }
    }
}

/// Adds a value to a list.
pub fn put(bytes: &mut Vec<u8>, name: &str, value: &Plain) {
    put_text(bytes, name.as_bytes());
    put_value(bytes, value);
}

struct Reader<'a> {
    bytes: &'a [u8],
    nodes: usize,
}

impl<'a> Reader<'a> {
    fn array<const N: usize>(&mut self) -> Result<[u8; N], Malformed> {
        take_bytes(&mut self.bytes, N as u64).map(|bytes| std::array::from_fn(|at| bytes[at]))
    }

    fn single(&mut self) -> Result<f32, Malformed> {
        self.array().map(f32::from_le_bytes)
    }

    fn text(&mut self) -> Result<&'a [u8], Malformed> {
        let length = take_varint(&mut self.bytes)?;
        take_bytes(&mut self.bytes, length)
    }

    fn decimal(&mut self, place: u8) -> Result<f64, Malformed> {
        let scale = SCALES.get(usize::from(place)).ok_or_else(|| malformed("a value is of no known type"))?;
        Ok(unzigzag(take_varint(&mut self.bytes)?) as f64 / scale)
    }

    /// Counts two nodes for each entry, before there is room for them.
    fn admit(&mut self, entries: u64) -> Result<usize, Malformed> {
        require(entries <= (MOST_NODES - self.nodes) as u64 / 2, "there are too many values")?;
        self.nodes += 2 * entries as usize;
        Ok(entries as usize)
    }

    fn value(&mut self, depth: usize) -> Result<Plain, Malformed> {
        let [tag] = self.array()?;
        Ok(match tag {
            NIL => Plain::Nil,
            FALSE | TRUE => Plain::Bool(tag == TRUE),
            STRING => Plain::String(self.text()?.to_vec()),
            ENTITY => Plain::Entity(EntityId(take_varint(&mut self.bytes)?)),
            TABLE => {
                require(depth < Plain::MOST_DEPTH, "a value is nested too deeply")?;
                let count = take_varint(&mut self.bytes)?;
                let mut entries = Vec::with_capacity(self.admit(count)?);
                for _ in 0..count {
                    entries.push((self.value(depth + 1)?, self.value(depth + 1)?));
                }
                Plain::Table(entries)
            }
            DOUBLE => Plain::Number(f64::from_le_bytes(self.array()?)),
            SINGLE => Plain::Number(self.single()?.into()),
            VECTOR => Plain::Vector(Vec3::new(self.single()?, self.single()?, self.single()?)),
            DECIMAL_VECTOR.. => {
                let mut part = || self.decimal(tag - DECIMAL_VECTOR).map(|part| part as f32);
                Plain::Vector(Vec3::new(part()?, part()?, part()?))
            }
            _ => Plain::Number(self.decimal(tag.wrapping_sub(DECIMAL))?),
        })
    }
}

/// Reads a list, and says about how much memory it takes.
pub fn read(bytes: &[u8]) -> Result<(Values, usize), Malformed> {
    let (mut reader, mut values) = (Reader { bytes, nodes: 0 }, Vec::new());
    while !reader.bytes.is_empty() {
        reader.admit(1)?;
        let name = str::from_utf8(reader.text()?).map_err(|_| malformed("a name is not text"))?;
        values.push((name.into(), reader.value(0)?));
    }
    Ok((values, bytes.len() + reader.nodes * size_of::<Plain>()))
}
