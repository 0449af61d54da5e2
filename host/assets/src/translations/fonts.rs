//! The fonts that mods bring.

use std::sync::Arc;

use tidelock_vfs::{Problem, Vfs};

const MOST_FONTS: usize = 16;
const LARGEST_FONT: u64 = 32 << 20;

/// A TrueType or OpenType font.
#[derive(Clone)]
pub struct Font {
    /// Its file.
    pub path: String,
    /// What that holds.
    pub bytes: Arc<Vec<u8>>,
}

/// Those of later mods come first.
pub(super) fn of_mods(vfs: &Vfs, report: &mut dyn FnMut(Problem)) -> Vec<Font> {
    let is_font = |path: &String| [".ttf", ".otf"].iter().any(|end| path.to_ascii_lowercase().ends_with(end));
    let mut fonts = Vec::new();
    for path in vfs.mods().iter().rev().flat_map(|it| vfs.list(&format!("{}/fonts", it.id))).filter(is_font) {
        let refusal = |why: &str| Problem::error(why).at(&path, None).in_mod(vfs.provider(&path).unwrap_or_default());
        if fonts.len() == MOST_FONTS {
            report(refusal("this font and those after it are left out, since there may be only 16"));
            break;
        } else if vfs.size(&path).unwrap_or(0) > LARGEST_FONT {
            report(refusal("this font is larger than 32 MB").help("keep only the letters that you need"));
            continue;
        }
        match vfs.read(&path) {
            Ok(bytes) if is_whole(&bytes) == Some(true) => fonts.push(Font { path, bytes: Arc::new(bytes) }),
            Ok(_) => report(refusal("this font cannot be read").help("save it as TrueType or OpenType")),
            Err(problem) => report(problem),
        }
    }
    fonts
}

/// Whether all the tables that the file lists are in it, and among them the one that maps letters to shapes.
fn is_whole(bytes: &[u8]) -> Option<bool> {
    let word = |at: usize| Some(u32::from_be_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
    let mut has_map = false;
    for entry in (0..word(4)? >> 16).map(|index| 12 + index * 16) {
        bytes.get(word(entry + 8)?..)?.get(..word(entry + 12)?)?;
        has_map |= bytes[entry..].starts_with(b"cmap");
    }
    Some(has_map && [b"\0\x01\0\0", b"OTTO", b"true"].iter().any(|kind| bytes.starts_with(*kind)))
}
