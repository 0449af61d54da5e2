//! The ground of a sector: heights and colours, written out or in files.

use std::sync::Arc;

use super::grid::locate;
use super::image::{self, Rows};
use super::refusal::{Refusal, refuse, text, unknown_keys};
use super::sector::reading;
use super::{Cell, Key, Keys, Place, Value};
use crate::path::extension;
use crate::{Problem, Vfs};

const KEYS: [&str; 7] = ["heights", "range", "flip", "big_endian", "color", "colors", "class"];
/// Points along a side. More would make a hitch as physics takes them in.
const MOST_POINTS: usize = 1025;
/// Pixels along a side of a picture of colours.
const MOST_PIXELS: usize = 2049;
/// Metres above or below zero.
const HIGHEST: f32 = 100_000.0;

/// A grid of heights that covers a sector from edge to edge.
#[derive(Clone, Debug, PartialEq)]
pub struct Terrain {
    /// The full name of the class of the entity that it becomes.
    pub class: String,
    /// Where that is named, or else where the heights are.
    pub place: Place,
    /// Points along X, at least 2.
    pub columns: usize,
    /// In metres, row after row from -Z to +Z, each from -X to +X. There are at least 2 rows.
    pub heights: Vec<f32>,
    /// A colour for each point, or none.
    pub colors: Vec<[u8; 4]>,
    /// A colour for all of it.
    pub color: Option<[u8; 4]>,
}

/// The keys of some `terrain` tables, of which later ones win and `false` removes all before it. Without `heights`
/// they are only defaults, and describe no terrain.
pub(super) fn merge(layers: &[Arc<Key>], problems: &mut Vec<Problem>) -> Result<Option<Keys>, Refusal> {
    let mut merged = Keys::new();
    for layer in layers {
        match &layer.value {
            Value::Bool(false) => merged.clear(),
            Value::Table(keys) => merged.extend(keys.clone()),
            _ => return Err(refuse("terrain", layer, "a table, or false")),
        }
    }
    problems.extend(unknown_keys(&merged, &KEYS, "terrain").into_iter().map(|(place, problem)| place.blame(problem)));
    Ok(merged.contains_key("heights").then_some(merged))
}

/// How many points the terrain has, if it is sound.
pub(super) fn points(vfs: &Vfs, keys: &Keys, cell: Cell) -> u64 {
    let key = &keys["heights"];
    let in_file = |written: &str| {
        let path = locate(vfs, &key.place, written, cell).ok()?;
        match &*extension(&path) {
            "png" => image::pixels_in_png(&reading(&path, || vfs.read(&path)).ok()?),
            "r32" => Some(vfs.size(&path)? / 4),
            _ => Some(vfs.size(&path)? / 2),
        }
    };
    let points = match &key.value {
        Value::Text(written) => in_file(written).unwrap_or(0),
        Value::List(rows) => rows.iter().map(|row| if let Value::List(row) = row { row.len() as u64 } else { 0 }).sum(),
        _ => 4,
    };
    if points > (MOST_POINTS * MOST_POINTS) as u64 { 0 } else { points }
}

fn color_in(value: &Value) -> Option<[u8; 4]> {
    let Value::Text(text) = value else { return None };
    let digits = text.strip_prefix('#')?.chars().map(|digit| digit.to_digit(16).map(|digit| digit as u8));
    match digits.collect::<Option<Vec<_>>>()?[..] {
        [red, green, blue] => Some([red * 17, green * 17, blue * 17, 255]),
        [r1, r2, g1, g2, b1, b2] => Some([r1 * 16 + r2, g1 * 16 + g2, b1 * 16 + b2, 255]),
        _ => None,
    }
}

/// Reads a list of equally long lists of `kind`.
fn written_rows<T>(name: &str, key: &Key, kind: &str, read: impl Fn(&Value) -> Option<T>) -> Result<Rows<T>, Refusal> {
    let wrong = |why: String| (key.place.clone(), Problem::error(why));
    let Value::List(list) = &key.value else { return Err(refuse(name, key, "a file, or a list of rows")) };
    let mut rows = Rows { columns: 0, points: Vec::new() };
    for (row, number) in list.iter().zip(1..) {
        let points = if let Value::List(row) = row { row.iter().map(&read).collect::<Option<Vec<_>>>() } else { None };
        let points = points.ok_or_else(|| wrong(format!("row {number} of `{name}` must be a list of {kind}")))?;
        let (length, first) = (points.len(), rows.columns);
        if number > 1 && length != first {
            return Err(wrong(format!("row {number} of `{name}` has {length} points, but the first has {first}")));
        }
        rows.columns = length;
        rows.points.extend(points);
    }
    if rows.points.is_empty() { Err(wrong(format!("`{name}` has no points"))) } else { Ok(rows) }
}

/// The keys of one sector's terrain, with what is needed to read its files.
struct Reader<'a> {
    vfs: &'a Vfs,
    keys: &'a Keys,
    cell: Cell,
}

impl Reader<'_> {
    fn flag(&self, name: &str) -> Result<bool, Refusal> {
        self.keys
            .get(name)
            .map_or(Ok(false), |key| key.value.boolean().ok_or_else(|| refuse(name, key, "true or false")))
    }

    /// Reads the file that a key names. `decode` takes the ending of its name, and its bytes.
    fn file<T>(
        &self,
        (name, key): (&str, &Key),
        decode: impl FnOnce(&str, &[u8]) -> Result<Rows<T>, Problem>,
    ) -> Result<Rows<T>, Refusal> {
        let path = locate(self.vfs, &key.place, &text(name, key)?, self.cell)?;
        let explain = |why: Problem| Problem { message: format!("`{path}` {}", why.message), ..why };
        let rows = reading(&path, || decode(&extension(&path), &self.vfs.read(&path)?).map_err(explain));
        let mut rows = rows.map_err(|problem| (key.place.clone(), problem))?;
        if self.flag("flip")? {
            rows.flip();
        }
        Ok(rows)
    }

    fn heights_in_file(&self, key: &Key) -> Result<Rows<f32>, Refusal> {
        let is_big_endian = self.flag("big_endian")?;
        let mut rows =
            self.file(("heights", key), |ending, bytes| image::heights(ending, bytes, is_big_endian, MOST_POINTS))?;
        let Some(range) = self.keys.get("range") else {
            let problem = Problem::error("heights from a file need a `range`");
            return Err((
                key.place.clone(),
                problem.help("give the metres of black and white, as in `range = [0, 200]`"),
            ));
        };
        let [low, high] = range.value.numbers().ok_or_else(|| refuse("range", range, "two heights, as in [0, 200]"))?;
        rows.points.iter_mut().for_each(|height| *height = low + *height * (high - low));
        Ok(rows)
    }

    fn heights(&self, key: &Key) -> Result<Rows<f32>, Refusal> {
        let rows = match key.value {
            Value::Number(height) => Rows { columns: 2, points: vec![height as f32; 4] },
            Value::Text(_) => self.heights_in_file(key)?,
            _ => written_rows("heights", key, "numbers", |value| value.number().map(|height| height as f32))?,
        };
        let (columns, count) = (rows.columns, rows.count());
        let why = if ![columns, count].iter().all(|side| (2..=MOST_POINTS).contains(side)) {
            format!("terrain has 2 to 1,025 points on each side, not {columns} by {count}")
        } else if let Some(height) = rows.points.iter().find(|height| !(-HIGHEST..=HIGHEST).contains(*height)) {
            format!("a height must be within 100 km of zero, but one is {height}")
        } else {
            return Ok(rows);
        };
        Err((key.place.clone(), Problem::error(why)))
    }

    fn colors(&self, key: &Key) -> Result<Rows<[u8; 4]>, Refusal> {
        match key.value {
            Value::Text(_) => self.file(("colors", key), |_, bytes| image::colors(bytes, MOST_PIXELS)),
            _ => written_rows("colors", key, "colours such as \"#508040\"", color_in),
        }
    }
}

impl Terrain {
    /// Reads keys that [`merge`] gave.
    pub(super) fn read(vfs: &Vfs, keys: &Keys, cell: Cell) -> Result<Self, Refusal> {
        let (reader, named) = (Reader { vfs, keys, cell }, keys.get("class"));
        let heights = reader.heights(&keys["heights"])?;
        let colors = keys.get("colors").map(|key| reader.colors(key)).transpose()?;
        let color = |key: &Arc<Key>| color_in(&key.value).ok_or_else(|| refuse("color", key, "such as \"#508040\""));
        let place = named.unwrap_or(&keys["heights"]).place.clone();
        Ok(Self {
            class: place.full_name(&named.map_or(Ok("ground".into()), |key| text("class", key))?),
            place,
            colors: colors.map_or(Vec::new(), |colors| colors.stretched(heights.columns, heights.count())),
            color: keys.get("color").map(color).transpose()?,
            columns: heights.columns,
            heights: heights.points,
        })
    }
}
