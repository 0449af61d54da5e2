//! A glTF file's tables and bytes, with every index and range checked, and all work counted.

use std::cell::{Cell, RefCell};

use base64::Engine;
use gltf::json::accessor::{ComponentType, GenericComponentType, IndexComponentType};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Index, Root};
use serde_json::Value;
use tidelock_vfs::{Problem, normalize};

use crate::Library;

/// Lists, tables and their items in the JSON.
const MOST_ITEMS: usize = 2_000_000;
/// Numbers that are read from one file. Many accessors may name the same bytes, or none.
const MOST_NUMBERS: usize = 96 << 20;
/// Bytes in the files that one names.
const MOST_BYTES: usize = 1 << 30;

/// Those that are understood, or that change only what is not drawn here.
const KNOWN: [&str; 4] = ["KHR_materials_", "KHR_texture_transform", "KHR_mesh_quantization", "KHR_lights_punctual"];

pub(super) type Result<T> = std::result::Result<T, Problem>;

pub(super) fn broken(why: impl std::fmt::Display) -> Problem {
    Problem::error(format!("this model cannot be read: {why}")).help("export it again, as glTF 2.0 (.glb or .gltf)")
}

pub(super) fn too_large(what: &str) -> Problem {
    Problem::error(format!("this model is too large: it has more than {what}")).help("simplify it, or split it")
}

/// The item of a table that an index names.
pub(super) fn item<'a, T>(list: &'a [T], index: Index<T>, what: &str) -> Result<&'a T> {
    list.get(index.value()).ok_or_else(|| broken(format!("it has no {what} {}", index.value())))
}

pub(super) struct Source<'a> {
    pub root: Root,
    pub path: &'a str,
    pub library: &'a Library,
    /// The other files that were asked for, each with its hash if it could be read.
    pub others: RefCell<Vec<(String, Option<blake3::Hash>)>>,
    buffers: Vec<Vec<u8>>,
    numbers: Cell<usize>,
    bytes: Cell<usize>,
}

/// The JSON of a file, and its binary chunk.
fn split(bytes: &[u8]) -> Result<(Vec<u8>, Option<Vec<u8>>)> {
    if bytes.starts_with(b"version https://git-lfs") {
        return Err(broken("it is only a pointer of Git LFS").help("run `git lfs pull` in the mod's folder"));
    }
    if !bytes.starts_with(b"glTF") {
        return Ok((tidelock_vfs::decode_text(bytes, None).into_bytes(), None));
    }
    // The crate subtracts the header's size from this length without looking.
    if bytes.get(8..12).is_none_or(|length| length[0] < 12 && length[1..] == [0; 3]) {
        return Err(broken("it is cut short"));
    }
    let glb = gltf::Glb::from_slice(bytes).map_err(|why| broken(format!("it is cut short or damaged ({why})")))?;
    Ok((glb.json.into_owned(), glb.bin.map(Into::into)))
}

fn refuse_extension(name: &str) -> Problem {
    let help = match name {
        "KHR_draco_mesh_compression" => "export it without Draco: in Blender, turn off Data > Compression",
        _ if name.contains("meshopt") => "export it without meshopt compression: run gltfpack without -c or -cc",
        _ if name.contains("_texture_") => "export it with PNG or JPEG images",
        _ => "export it without that extension",
    };
    Problem::error(format!("this model needs the glTF extension `{name:.80}`, which is not supported")).help(help)
}

fn each<'a>(table: &'a mut Value, key: &str) -> impl Iterator<Item = &'a mut Value> + use<'a> {
    table.get_mut(key).and_then(Value::as_array_mut).into_iter().flatten()
}

fn parse(text: &[u8]) -> Result<Root> {
    if text.iter().filter(|byte| matches!(byte, b',' | b'{' | b'[')).count() > MOST_ITEMS {
        return Err(too_large("2,000,000 items in its JSON"));
    }
    // Some exporters pad with zeros.
    let text = &text[..text.iter().rposition(|byte| *byte != 0).map_or(0, |last| last + 1)];
    let mut value: Value = serde_json::from_slice(text).map_err(|why| broken(format!("it is not glTF ({why})")))?;
    if !value["asset"]["version"].as_str().is_some_and(|version| version.starts_with('2')) {
        return Err(broken("it is not glTF 2.0"));
    }
    let mut required = value["extensionsRequired"].as_array().into_iter().flatten().filter_map(Value::as_str);
    if let Some(name) = required.find(|name| !KNOWN.iter().any(|known| name.starts_with(known))) {
        return Err(refuse_extension(name));
    }
    // The format allows these, but the crate does not: a scene with no nodes, and a channel with no node.
    for scene in each(&mut value, "scenes").filter_map(Value::as_object_mut) {
        scene.entry("nodes").or_insert(Value::Array(Vec::new()));
    }
    for channels in each(&mut value, "animations").filter_map(|clip| clip.get_mut("channels")?.as_array_mut()) {
        channels.retain(|channel| !channel["target"]["node"].is_null());
    }
    serde_json::from_value(value).map_err(broken)
}

fn number(bytes: &[u8], kind: ComponentType, is_normalized: bool) -> f32 {
    let (whole, most) = match kind {
        ComponentType::I8 => (f32::from(bytes[0] as i8), 127.0),
        ComponentType::U8 => (f32::from(bytes[0]), 255.0),
        ComponentType::I16 => (f32::from(i16::from_le_bytes([bytes[0], bytes[1]])), 32_767.0),
        ComponentType::U16 => (f32::from(u16::from_le_bytes([bytes[0], bytes[1]])), 65_535.0),
        // Exact for every index of a mesh that is not too large.
        ComponentType::U32 => return u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]) as f32,
        ComponentType::F32 => return tame(f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]])),
    };
    if is_normalized { (whole / most).max(-1.0) } else { whole }
}

/// Exporters write NaN for the normals of faces with no area, so that is no reason to refuse a file.
pub(super) fn tame(number: f32) -> f32 {
    if number.is_nan() { 0.0 } else { number.clamp(-1e9, 1e9) }
}

impl<'a> Source<'a> {
    pub fn open(bytes: &[u8], path: &'a str, library: &'a Library) -> Result<Self> {
        let (text, mut chunk) = split(bytes)?;
        let (others, buffers, numbers, bytes) = Default::default();
        let mut source = Self { root: parse(&text)?, path, library, others, buffers, numbers, bytes };
        let read = |buffer: &json::Buffer| match &buffer.uri {
            Some(uri) => source.fetch(uri),
            None => Ok(chunk.take().unwrap_or_default()),
        };
        source.buffers = source.root.buffers.iter().map(read).collect::<Result<_>>()?;
        Ok(source)
    }

    /// The bytes of a data URI, or of a file beside the model.
    pub fn fetch(&self, uri: &str) -> Result<Vec<u8>> {
        if let Some(data) = uri.strip_prefix("data:") {
            let (_, text) = data.split_once(";base64,").ok_or_else(|| broken("a data URI is not in base64"))?;
            let text = text.trim_end_matches('=');
            let bytes = base64::engine::general_purpose::STANDARD_NO_PAD.decode(text);
            return bytes.map_err(|why| broken(format!("a data URI is damaged ({why})")));
        }
        let (vfs, folder) = (self.library.vfs(), self.path.rsplit_once(['/', '\\']).map_or("", |(folder, _)| folder));
        let decoded = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
        let is_beside = !decoded.contains(':') && !decoded.starts_with(['/', '\\']) && uri.len() <= 1024;
        let Some(path) = normalize(&format!("{folder}/{decoded}")).filter(|_| is_beside) else {
            return Err(Problem::error(format!("this model names `{uri:.200}`, which is outside its mod"))
                .help("put that file beside the model and export again, or export as .glb"));
        };
        self.bytes.set(self.bytes.get() + vfs.size(&path).unwrap_or(0).min(1 << 30) as usize + (1 << 18));
        if self.bytes.get() > MOST_BYTES {
            return Err(too_large("1 GiB, or 4,096 files, beside it"));
        }
        let bytes = vfs.read(&path);
        self.others.borrow_mut().push((path, bytes.as_ref().ok().map(|bytes| blake3::hash(bytes))));
        bytes.map_err(|problem| Problem {
            message: format!("this model needs another file, but {}", problem.message),
            help: problem.help.clone().or(Some("copy it into the mod too, or export as .glb".into())),
            ..problem
        })
    }

    /// Counts work, in numbers.
    pub fn spend(&self, numbers: usize) -> Result<()> {
        self.numbers.set(self.numbers.get().saturating_add(numbers));
        if self.numbers.get() > MOST_NUMBERS { Err(too_large("100 million numbers")) } else { Ok(()) }
    }

    /// The bytes of a view, and its stride.
    pub fn view(&self, index: Index<json::buffer::View>) -> Result<(&[u8], Option<usize>)> {
        let view = item(&self.root.buffer_views, index, "buffer view")?;
        let [start, length] = [view.byte_offset.map_or(0, |offset| offset.0), view.byte_length.0].map(size);
        let bytes = self.buffers.get(view.buffer.value()).and_then(|buffer| buffer.get(start..)?.get(..length));
        let bytes = bytes.ok_or_else(|| broken(format!("buffer view {} lies outside its buffer", index.value())))?;
        Ok((bytes, view.byte_stride.map(|stride| stride.0).filter(|stride| *stride > 0)))
    }

    /// `count` items of `width` numbers each, from `offset` in a view.
    fn run(&self, at: (Index<json::buffer::View>, u64), [count, width]: [usize; 2], form: Form) -> Result<Vec<f32>> {
        let ((bytes, stride), (kind, is_normalized)) = (self.view(at.0)?, form);
        let (length, mut numbers) = (kind.size() * width, Vec::with_capacity(count * width));
        for index in 0..count {
            let start = index.saturating_mul(stride.unwrap_or(length)).saturating_add(size(at.1));
            let item = bytes.get(start..).and_then(|rest| rest.get(..length));
            let item = item.ok_or_else(|| broken(format!("buffer view {} is too short", at.0.value())))?;
            numbers.extend(item.chunks_exact(kind.size()).map(|bytes| number(bytes, kind, is_normalized)));
        }
        Ok(numbers)
    }

    /// An accessor's numbers, which are finite, and how many of them make an item: one of `widths`.
    pub fn numbers(&self, index: Index<json::Accessor>, widths: &[usize]) -> Result<(Vec<f32>, usize)> {
        let accessor = item(&self.root.accessors, index, "accessor")?;
        let misfit = || broken(format!("accessor {} is not of the type or size that its use needs", index.value()));
        let (Valid(GenericComponentType(kind)), Valid(shape)) = (&accessor.component_type, &accessor.type_) else {
            return Err(misfit());
        };
        let (count, width, form) = (size(accessor.count.0), shape.multiplicity(), (*kind, accessor.normalized));
        if !widths.contains(&width) {
            return Err(misfit());
        }
        self.spend(count.saturating_mul(width))?;
        let mut numbers = match accessor.buffer_view {
            Some(view) => self.run((view, accessor.byte_offset.map_or(0, |offset| offset.0)), [count, width], form)?,
            None => vec![0.0; count * width],
        };
        if let Some(json::accessor::sparse::Sparse { count: changed, indices, values, .. }) = &accessor.sparse {
            let changed = Some(size(changed.0)).filter(|changed| *changed <= count).ok_or_else(misfit)?;
            let Valid(IndexComponentType(kind)) = &indices.component_type else { return Err(misfit()) };
            let places = self.run((indices.buffer_view, indices.byte_offset.0), [changed, 1], (*kind, false))?;
            let values = self.run((values.buffer_view, values.byte_offset.0), [changed, width], form)?;
            for (place, value) in places.into_iter().zip(values.chunks_exact(width)) {
                numbers.chunks_exact_mut(width).nth(place as usize).ok_or_else(misfit)?.copy_from_slice(value);
            }
        }
        Ok((numbers, width))
    }

    /// An accessor's items, each of `N` numbers.
    pub fn items<const N: usize>(&self, index: Index<json::Accessor>) -> Result<Vec<[f32; N]>> {
        Ok(self.numbers(index, &[N])?.0.as_chunks().0.to_vec())
    }
}

/// How numbers are stored, and whether whole ones stand for fractions.
type Form = (ComponentType, bool);

fn size(number: u64) -> usize {
    usize::try_from(number).unwrap_or(usize::MAX)
}
