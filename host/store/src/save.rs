//! The container: a zip of checksummed members.

use std::collections::BTreeMap;
use std::io::{Cursor, Read, Seek, Write};

use zip::result::{ZipError, ZipResult};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use crate::error::SaveError;
use crate::graph::Graph;
use crate::meta::{META, Meta};
use crate::sidecar;

const WORLD: &str = "world";
const PHYSICS_CACHE: &str = "physics_cache";
const SCRIPTS: &str = "scripts";
pub(crate) const THUMBNAIL: &str = "thumbnail.png";

/// Every level unpacks about as fast. This one packs 30% smaller than 1, and within 5% of 6 in under half its time.
const COMPRESSION_LEVEL: i64 = 2;

/// The most bytes that a save's members may hold together.
const MOST_BYTES: u64 = 2 << 30;
/// The most bytes in `meta.toml`, which takes far more memory to parse than the other members.
const MOST_META_BYTES: u64 = 8 << 20;
const MOST_THUMBNAIL_BYTES: u64 = 4 << 20;
/// No save is longer than its members and their headers.
pub(crate) const LONGEST_FILE: u64 = 2 * MOST_BYTES;

/// The most that a file of this length may unpack to. A state that packs tighter is written unpacked.
fn allowance(file_length: u64) -> u64 {
    file_length.saturating_mul(64).saturating_add(8 << 20).min(MOST_BYTES)
}

fn member_limit(name: &str) -> u64 {
    match name {
        META => MOST_META_BYTES,
        THUMBNAIL => MOST_THUMBNAIL_BYTES,
        _ => MOST_BYTES,
    }
}

/// Everything in a save file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Save {
    /// When it was made, and with what.
    pub meta: Meta,
    /// Entities and bodies, in the simulation's own encoding.
    pub world: Vec<u8>,
    /// The physics engine's whole state.
    pub physics_cache: Vec<u8>,
    /// The scripts' heap.
    pub scripts: Graph,
    /// The plain data that each mod wrote in `save_state`, by mod id.
    pub sidecars: BTreeMap<String, Graph>,
    /// What the player saw, as a PNG file. It is no part of the game, so a damaged one is read as none.
    pub thumbnail: Option<Vec<u8>>,
}

impl Save {
    /// Encodes the save, or refuses if [`Save::from_bytes`] would refuse the result.
    pub fn to_bytes(&self) -> Result<Vec<u8>, SaveError> {
        self.scripts.validate().map_err(|reason| SaveError::unsavable(SCRIPTS, reason))?;
        let meta = self.meta.to_toml(self.sidecars.keys().cloned().collect())?;
        let scripts = self.scripts.encode();
        let mut sidecars = Vec::new();
        for (id, graph) in &self.sidecars {
            let name = sidecar_name(id);
            let bytes = sidecar::encode(graph).map_err(|reason| SaveError::unsavable(&name, reason))?;
            sidecars.push((name, bytes));
        }
        let mut members: Vec<(&str, &[u8])> =
            vec![(META, meta.as_bytes()), (WORLD, &self.world), (PHYSICS_CACHE, &self.physics_cache)];
        members.push((SCRIPTS, &scripts));
        members.extend(sidecars.iter().map(|(name, bytes)| (name.as_str(), bytes.as_slice())));
        members.extend(self.thumbnail.as_deref().map(|png| (THUMBNAIL, png)));

        let mut total = 0;
        for (name, bytes) in &members {
            total += bytes.len() as u64;
            if total > MOST_BYTES || bytes.len() as u64 > member_limit(name) {
                return Err(SaveError::unsavable(name, "there is more than a save can hold"));
            }
        }
        let pack = |options| pack(&members, options).map_err(|error| SaveError::unsavable("the zip", error));
        let with = |method| SimpleFileOptions::default().compression_method(method);
        let packed = pack(with(CompressionMethod::Deflated).compression_level(Some(COMPRESSION_LEVEL)))?;
        if total <= allowance(packed.len() as u64) { Ok(packed) } else { pack(with(CompressionMethod::Stored)) }
    }

    /// Decodes and validates a save that is about to be restored. Members that this format does not know are ignored.
    pub fn from_bytes(bytes: &[u8]) -> Result<Save, SaveError> {
        Self::decode(bytes, warm_memory)
    }

    /// Says whether [`Save::from_bytes`] would succeed.
    pub(crate) fn check(bytes: &[u8]) -> Result<(), SaveError> {
        Self::decode(bytes, |_| {}).map(drop)
    }

    /// `meanwhile` gets the size of the scripts' member, while another thread unpacks and decodes that.
    fn decode(bytes: &[u8], meanwhile: fn(usize)) -> Result<Save, SaveError> {
        let mut members = Members::open(Cursor::new(bytes), bytes.len() as u64)?;
        let (meta, ids) = Meta::from_toml(&members.read(META)?)?;
        let (mut apart, size) = (members.clone(), members.claim(SCRIPTS)?);
        std::thread::scope(|scope| {
            let scripts = scope.spawn(move || {
                Graph::decode(&apart.read(SCRIPTS)?).map_err(|reason| SaveError::damaged(Some(SCRIPTS), reason))
            });
            let (world, physics_cache) = (members.read(WORLD)?, members.read(PHYSICS_CACHE)?);
            let sidecars = ids.into_iter().map(|id| Ok((id.clone(), members.sidecar(&sidecar_name(&id))?)));
            let sidecars = sidecars.collect::<Result<_, SaveError>>()?;
            meanwhile(size as usize);
            let scripts = scripts.join().expect("decoding does not panic")?;
            Ok(Save { meta, world, physics_cache, scripts, sidecars, thumbnail: members.read(THUMBNAIL).ok() })
        })
    }
}

/// About how much memory a restore fills for each byte of the encoded graph.
const HEAP_PER_BYTE: usize = 6;

/// Leaves the allocator with pages that the system has already cleared. That is a quarter of a large restore's time, and
/// here it passes while another thread decodes.
fn warm_memory(encoded: usize) {
    let bytes = encoded.saturating_mul(HEAP_PER_BYTE);
    if bytes >= 16 << 20 {
        let mut pages = vec![0u8; bytes.min(1 << 30)];
        pages.chunks_mut(4096).for_each(|page| page[0] = 1);
        std::hint::black_box(pages);
    }
}

/// Escapes the id, so that unpacking a save by hand cannot write outside its folder.
fn sidecar_name(id: &str) -> String {
    let escape = |byte: u8| match byte {
        b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'-' => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    format!("sidecar/{}.marshal", id.bytes().map(escape).collect::<String>())
}

fn pack(members: &[(&str, &[u8])], options: SimpleFileOptions) -> ZipResult<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        zip.start_file(name, options)?;
        zip.write_all(bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}

/// Reads members, within the file's allowance.
#[derive(Clone)]
pub(crate) struct Members<R> {
    zip: ZipArchive<R>,
    bytes_left: u64,
}

impl<R: Read + Seek> Members<R> {
    pub fn open(reader: R, length: u64) -> Result<Self, SaveError> {
        let zip = ZipArchive::new(reader)
            .map_err(|error| SaveError::damaged(None, format!("it is cut short, or is not a save ({error})")))?;
        Ok(Members { zip, bytes_left: allowance(length) })
    }

    /// Takes a member's stated size from the allowance, and returns it.
    fn claim(&mut self, name: &str) -> Result<u64, SaveError> {
        let damaged = |reason: &str| SaveError::damaged(Some(name), reason);
        let size = self.zip.by_name(name).map(|member| member.size()).map_err(|error| match error {
            ZipError::FileNotFound => damaged("there is nothing: that part of the file is missing"),
            error => damaged(&error.to_string()),
        })?;
        if size > self.bytes_left.min(member_limit(name)) {
            return Err(damaged(&format!("the stated size of {size} bytes is more than this file can hold")));
        }
        self.bytes_left -= size;
        Ok(size)
    }

    pub fn read(&mut self, name: &str) -> Result<Vec<u8>, SaveError> {
        let (size, damaged) = (self.claim(name)?, |reason: &str| SaveError::damaged(Some(name), reason));
        let member = self.zip.by_name(name).map_err(|error| damaged(&error.to_string()))?;
        let mut bytes = Vec::with_capacity(size as usize + 1);
        // The checksum is compared at the end of the data, so ask for one byte more than there should be.
        member.take(size + 1).read_to_end(&mut bytes).map_err(|error| damaged(&error.to_string()))?;
        if bytes.len() as u64 != size {
            return Err(damaged("the data is not of the stated size"));
        }
        Ok(bytes)
    }

    fn sidecar(&mut self, name: &str) -> Result<Graph, SaveError> {
        sidecar::decode(&self.read(name)?).map_err(|reason| SaveError::damaged(Some(name), reason))
    }
}
