//! Small glTF files, and a folder that holds them.

use std::sync::Arc;

use tempfile::TempDir;
use tidelock_assets::{Library, ModelFile};
use tidelock_vfs::{Catalog, Selection};

/// A glTF file in the making.
#[derive(Clone, Default)]
pub struct Gltf {
    pub bytes: Vec<u8>,
    views: Vec<String>,
    accessors: Vec<String>,
}

impl Gltf {
    pub fn view(&mut self, bytes: &[u8]) -> usize {
        self.views.push(format!(r#"{{"buffer":0,"byteOffset":{},"byteLength":{}}}"#, self.bytes.len(), bytes.len()));
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.views.len() - 1
    }

    pub fn accessor(&mut self, keys: String) -> usize {
        self.accessors.push(format!("{{{keys}}}"));
        self.accessors.len() - 1
    }

    fn typed(&mut self, bytes: &[u8], kind: u32, count: usize, width: usize) -> usize {
        let name = if width == 16 { "MAT4" } else { ["SCALAR", "VEC2", "VEC3", "VEC4"][width - 1] };
        let view = self.view(bytes);
        self.accessor(format!(r#""bufferView":{view},"componentType":{kind},"count":{count},"type":"{name}""#))
    }

    pub fn floats<const N: usize>(&mut self, items: &[[f32; N]]) -> usize {
        let bytes: Vec<_> = items.iter().flatten().flat_map(|number| number.to_le_bytes()).collect();
        self.typed(&bytes, 5126, items.len(), N)
    }

    pub fn shorts<const N: usize>(&mut self, items: &[[u16; N]]) -> usize {
        let bytes: Vec<_> = items.iter().flatten().flat_map(|number| number.to_le_bytes()).collect();
        self.typed(&bytes, 5123, items.len(), N)
    }

    /// Accessor 0 has the corners of a square of side 2 that faces +Z, as a strip, and accessor 1 their UVs.
    pub fn square() -> Self {
        let mut gltf = Self::default();
        gltf.floats(&[[-1.0, 1.0, 0.0], [-1.0, -1.0, 0.0], [1.0, 1.0, 0.0], [1.0, -1.0, 0.0]]);
        gltf.floats(&[[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]]);
        gltf
    }

    /// `buffer` is further keys of its one buffer, each with a comma after it.
    pub fn json(&self, buffer: &str, rest: &str) -> String {
        let (length, views, accessors) = (self.bytes.len(), self.views.join(","), self.accessors.join(","));
        format!(
            r#"{{"asset":{{"version":"2.0"}},"buffers":[{{{buffer}"byteLength":{length}}}],
            "bufferViews":[{views}],"accessors":[{accessors}],{rest}}}"#
        )
    }

    pub fn glb(&self, rest: &str) -> Vec<u8> {
        self.pack(self.json("", rest).into_bytes())
    }

    pub fn pack(&self, mut json: Vec<u8>) -> Vec<u8> {
        json.resize(json.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let (total, lengths) = (word(28 + json.len() + self.bytes.len()), [json.len(), self.bytes.len()].map(word));
        [b"glTF", &word(2)[..], &total, &lengths[0], b"JSON", &json, &lengths[1], b"BIN\0", &self.bytes].concat()
    }
}

/// An image of 8 by 8 whose left half has one colour, and right half another.
pub fn png(left: [u8; 4], right: [u8; 4]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 8, 8);
    encoder.set_color(png::ColorType::Rgba);
    let texels: Vec<_> = (0..64).flat_map(|at| if at % 8 < 4 { left } else { right }).collect();
    encoder.write_header().unwrap().write_image_data(&texels).unwrap();
    bytes
}

/// A mod named `m`.
pub struct Folder(TempDir);

impl Folder {
    pub fn new(files: &[(&str, &[u8])]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        std::fs::create_dir(folder.0.path().join("m")).unwrap();
        folder.write("init.lua", b"");
        files.iter().for_each(|(name, bytes)| folder.write(name, bytes));
        folder
    }

    pub fn write(&self, name: &str, bytes: &[u8]) {
        std::fs::write(self.0.path().join("m").join(name), bytes).unwrap();
    }

    pub fn library(&self) -> Library {
        Library::new(Catalog::scan(&[self.0.path().into()], &[], &[]).select(&Selection::default()).unwrap().vfs)
    }
}

/// A file as it is read, and all that is said of it.
pub fn read(bytes: &[u8]) -> (Arc<ModelFile>, String) {
    let folder = Folder::new(&[("a.glb", bytes)]);
    let library = folder.library();
    (library.get("m/a.glb"), library.take_problems().iter().map(ToString::to_string).collect())
}
