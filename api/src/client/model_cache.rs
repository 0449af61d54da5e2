//! The models that `draw.model` has read lately. Hashing a table costs far less than reading it as a model.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use tidelock_sim::Model;

use crate::declare::Result;
use crate::vm::Value;

/// The most values in a model that is kept, and how deep its tables may go.
const MOST_VALUES: usize = 4096;
const MOST_DEPTH: usize = 8;

/// The most values in all the models that are kept. Each 64 bytes of a string count as one more.
const MOST_KEPT: usize = 100_000;

#[derive(Default)]
pub struct ModelCache {
    by_hash: FxHashMap<u64, Arc<Model>>,
    values: usize,
}

/// Hashes all that a value holds, and counts it; `None` if that is too much, or is not plain data.
fn digest(value: &Value, depth: usize, hasher: &mut DefaultHasher, count: &mut usize) -> Option<()> {
    *count += 1 + value.as_str().map_or(0, |text| text.bytes().len() / 64);
    if *count > MOST_VALUES || depth > MOST_DEPTH {
        return None;
    }
    std::mem::discriminant(value).hash(hasher);
    match value {
        Value::Bool(value) => value.hash(hasher),
        Value::Number(number) => number.to_bits().hash(hasher),
        Value::Vector(vector) => vector.to_array().map(f32::to_bits).hash(hasher),
        Value::String(text) => text.bytes().hash(hasher),
        Value::Table(table) => {
            for item in table.entries().flat_map(<[Value; 2]>::from) {
                digest(&item, depth + 1, hasher, count)?;
            }
            hasher.write_u8(0xff);
        }
        _ => return None,
    }
    Some(())
}

impl ModelCache {
    /// The model that `read` makes of a value from the mod `owner`, or made of an equal one before.
    pub fn get(&mut self, owner: usize, value: Value, read: impl FnOnce(Value) -> Result<Model>) -> Result<Arc<Model>> {
        let (mut hasher, mut count) = (DefaultHasher::new(), 0);
        owner.hash(&mut hasher);
        let Some(hash) = digest(&value, 0, &mut hasher, &mut count).map(|()| hasher.finish()) else {
            return read(value).map(Arc::new);
        };
        if let Some(model) = self.by_hash.get(&hash) {
            return Ok(model.clone());
        }
        let model = Arc::new(read(value)?);
        if self.values + count > MOST_KEPT {
            *self = Self::default();
        }
        self.values += count;
        self.by_hash.insert(hash, model.clone());
        Ok(model)
    }
}
