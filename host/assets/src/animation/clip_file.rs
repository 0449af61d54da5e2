//! Clips written as data: a TOML table for each.

use std::sync::Arc;

use tidelock_sim::MOST_NOTIFIES;
use tidelock_vfs::Problem;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::curve::Curve;
use super::unknown;
use crate::{Asset, Interpolation, Library};

const MOST_BYTES: usize = 1 << 20;
const MOST_NAME: usize = 64;
const LONGEST: f32 = 3600.0;
const LARGEST: f32 = 1e6;
const KEYS: [&str; 6] = ["length", "loop", "hold", "ease", "notifies", "morphs"];
pub(super) const CHANNELS: [&str; 7] = ["pitch", "yaw", "roll", "x", "y", "z", "scale"];
const EASES: [(&str, Interpolation); 3] =
    [("smooth", Interpolation::Cubic), ("linear", Interpolation::Linear), ("step", Interpolation::Step)];

/// Something with the name that the file gave it, and the line of that name.
pub(super) struct Named<T> {
    pub name: Arc<str>,
    pub line: u32,
    pub value: T,
}

#[derive(Default)]
pub(super) struct ClipFile {
    pub clips: Vec<Named<Arc<WrittenClip>>>,
    /// Whether it could not be read, so that any name may be one of its clips.
    pub is_broken: bool,
}

#[derive(Default)]
pub(super) struct WrittenClip {
    pub length: Option<f32>,
    pub loops: Option<bool>,
    pub holds: bool,
    /// With their seconds.
    pub notifies: Vec<Named<f32>>,
    /// With a curve for some of the [`CHANNELS`].
    pub bones: Vec<Named<[Option<Curve>; 7]>>,
    pub morphs: Vec<Named<Curve>>,
}

type Written<'a> = Spanned<DeValue<'a>>;

struct Reader<'a> {
    path: &'a str,
    /// Where each line ends.
    ends: Vec<usize>,
}

impl Reader<'_> {
    fn line(&self, offset: usize) -> u32 {
        self.ends.partition_point(|end| *end < offset) as u32 + 1
    }

    fn error(&self, at: &Written, message: impl Into<String>, help: impl Into<String>) -> Problem {
        Problem::error(message).help(help).at(self.path, Some(self.line(at.span().start)))
    }

    /// A table's entries, in the order of their names.
    fn entries<'v, 'i>(&self, table: &'v DeTable<'i>) -> Result<Vec<Named<&'v Written<'i>>>, Problem> {
        let mut entries = Vec::new();
        for (name, value) in table {
            if name.get_ref().len() > MOST_NAME {
                return Err(self.error(
                    value,
                    "this name is too long",
                    format!("a name has at most {MOST_NAME} bytes"),
                ));
            }
            entries.push(Named { name: (&**name.get_ref()).into(), line: self.line(name.span().start), value });
        }
        entries.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(entries)
    }

    fn table<'v, 'i>(&self, of: &Named<&'v Written<'i>>, help: &str) -> Result<Vec<Named<&'v Written<'i>>>, Problem> {
        let table = of.value.get_ref().as_table();
        self.entries(table.ok_or_else(|| self.error(of.value, format!("`{}` must be a table", of.name), help))?)
    }

    fn number(&self, written: &Written) -> Result<f32, Problem> {
        let number = match written.get_ref() {
            DeValue::Integer(whole) => i64::from_str_radix(whole.as_str(), whole.radix()).ok().map(|it| it as f32),
            DeValue::Float(float) => float.as_str().parse::<f32>().ok(),
            _ => None,
        };
        let help = "write it like 0.5, with no quotes, and within a million of zero";
        number.filter(|number| number.abs() <= LARGEST).ok_or_else(|| self.error(written, "expected a number", help))
    }

    fn flag(&self, of: &Named<&Written>) -> Result<bool, Problem> {
        let error = || self.error(of.value, format!("`{}` must be true or false", of.name), "write it with no quotes");
        of.value.get_ref().as_bool().ok_or_else(error)
    }

    fn curve(&self, written: &Written, clip: &WrittenClip, how: Interpolation) -> Result<Curve, Problem> {
        let help = "write values that are spread evenly, as in [0.5, -0.5], or pairs of seconds and value, as in \
                    [[0, 0], [0.2, 1.5]]";
        let Some(length) = clip.length else {
            return Err(self.error(written, "a clip with keys needs a `length`", "add `length = 1`, in seconds"));
        };
        let (items, loops) = (list(written), clip.loops == Some(true));
        let steps = if loops { items.len() } else { items.len().max(2) - 1 };
        let has_times =
            items.first().ok_or_else(|| self.error(written, "this has no keys", help))?.get_ref().is_array();
        let mut keys: Vec<(f32, f32)> = Vec::new();
        for (index, item) in items.iter().enumerate() {
            let (time, value) = match (has_times, item.get_ref().as_array().map(|pair| &pair[..])) {
                (false, None) => (length * index as f32 / steps as f32, self.number(item)?),
                (true, Some([time, value])) => (self.number(time)?, self.number(value)?),
                _ => return Err(self.error(item, "these keys are not all of one form", help)),
            };
            if has_times && !(keys.last().map_or(0.0, |last| last.0)..=length).contains(&time) {
                let help = format!("keys go in order, from 0 to the clip's length of {length}");
                return Err(self.error(item, format!("a key at {time} seconds is out of place"), help));
            }
            keys.push((time, value));
        }
        Ok(Curve::new(keys, loops.then_some(length), how))
    }

    fn unknown_key(&self, Named { name, value, .. }: &Named<&Written>) -> Problem {
        let guess = tidelock_vfs::suggest(name, KEYS).or((**name == *"duration").then_some("length"));
        let help = match guess {
            Some(guess) => format!("did you mean `{guess}`?"),
            None => format!("to move a bone, say how, as in `{name}.pitch = [0.5, -0.5]`"),
        };
        self.error(value, format!("unknown key `{name}`"), help)
    }

    fn bone(
        &self,
        bone: &Named<&Written>,
        clip: &WrittenClip,
        how: Interpolation,
    ) -> Result<[Option<Curve>; 7], Problem> {
        let mut curves: [Option<Curve>; 7] = Default::default();
        for Named { name, value, .. } in self.table(bone, "")? {
            let Some(channel) = CHANNELS.iter().position(|known| **known == *name) else {
                let (message, help) = unknown("channel", &name, CHANNELS.into_iter());
                return Err(self.error(value, format!("{message} of `{}`", bone.name), help));
            };
            curves[channel] = Some(self.curve(value, clip, how)?);
        }
        Ok(curves)
    }

    fn clip(&self, named: &Named<&Written>) -> Result<WrittenClip, Problem> {
        let entries = self.table(named, "start each clip with its name, as in `[walk]`")?;
        let (mut clip, mut how) = (WrittenClip::default(), Interpolation::Cubic);
        for entry @ Named { name, value, .. } in &entries {
            match &**name {
                "length" => {
                    let length = Some(self.number(value)?).filter(|length| *length > 0.0 && *length <= LONGEST);
                    let error =
                        || self.error(value, "this `length` will not do", "give seconds, over 0 and up to 3600");
                    clip.length = Some(length.ok_or_else(error)?);
                }
                "loop" => clip.loops = Some(self.flag(entry)?),
                "hold" => clip.holds = self.flag(entry)?,
                "ease" => {
                    let ease = EASES.iter().find(|ease| Some(ease.0) == value.get_ref().as_str());
                    let help = "choose one of \"smooth\", \"linear\", \"step\"";
                    how = ease.ok_or_else(|| self.error(value, "unknown `ease`", help))?.1;
                }
                // A misspelt `length` is to blame before the keys that need it.
                key if !KEYS.contains(&key) && !value.get_ref().is_table() => return Err(self.unknown_key(entry)),
                _ => {}
            }
        }
        for entry in &entries {
            match &*entry.name {
                "notifies" => {
                    for Named { name, line, value } in self.table(entry, "write `notifies.footstep = [0.1, 0.5]`")? {
                        for time in list(value) {
                            clip.notifies.push(Named { name: name.clone(), line, value: self.number(time)? });
                        }
                    }
                    if clip.notifies.len() > MOST_NOTIFIES {
                        let help = format!("a clip can have {MOST_NOTIFIES}");
                        return Err(self.error(entry.value, "these are too many notifies", help));
                    }
                }
                "morphs" => {
                    for Named { name, line, value } in self.table(entry, "write `morphs.smile = [0, 1]`")? {
                        let value = self.curve(value, &clip, how)?;
                        clip.morphs.push(Named { name, line, value });
                    }
                }
                key if KEYS.contains(&key) => {}
                _ => {
                    let value = self.bone(entry, &clip, how)?;
                    clip.bones.push(Named { name: entry.name.clone(), line: entry.line, value });
                }
            }
        }
        Ok(clip)
    }
}

/// A list's items. Any other value counts as a list of one.
fn list<'v, 'i>(written: &'v Written<'i>) -> &'v [Written<'i>] {
    written.get_ref().as_array().map_or(std::slice::from_ref(written), |items| &items[..])
}

impl Asset for ClipFile {
    fn decode(bytes: &[u8], path: &str, library: &Library) -> Result<Self, Problem> {
        if bytes.len() > MOST_BYTES {
            return Err(Problem::error("a file of clips has at most 1 MiB").help("export long clips as glTF"));
        }
        let text = library.vfs().read_text(path)?;
        let reader = Reader { path, ends: text.match_indices('\n').map(|(at, _)| at).collect() };
        let read = || {
            let root = DeTable::parse(&text).map_err(|error| {
                let line = reader.line(error.span().map_or(0, |span| span.start));
                Problem::error(format!("this is not valid TOML: {}", error.message()))
                    .help("write each key once, with straight quotes and plain spaces, and numbers like 0.5")
                    .at(path, Some(line))
            })?;
            let clip = |named: Named<&Written>| {
                reader.clip(&named).map(|clip| Named { name: named.name, line: named.line, value: Arc::new(clip) })
            };
            reader.entries(root.get_ref())?.into_iter().map(clip).collect::<Result<Vec<_>, Problem>>()
        };
        let mod_id = library.vfs().provider(path).map(str::to_owned);
        Ok(Self { clips: read().map_err(|problem| Problem { mod_id, ..problem })?, is_broken: false })
    }

    fn placeholder() -> Self {
        Self { clips: Vec::new(), is_broken: true }
    }
}
