//! Text as editors on any system save it.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1251, WINDOWS_1252};

/// Decodes a text file, and makes every line end `\n`.
///
/// A byte-order mark decides first, then the zero bytes of UTF-16, then valid UTF-8. Only what is left takes
/// `encoding`, so that one mod can mix old and new files. With none, it is Windows-1251 or -1252, by its words.
pub fn decode_text(bytes: &[u8], encoding: Option<&str>) -> String {
    let (encoding, bytes) = match Encoding::for_bom(bytes) {
        Some((marked, length)) => (marked, &bytes[length..]),
        None => (unmarked_encoding(bytes, encoding.and_then(encoding_named)), bytes),
    };
    let text = encoding.decode_without_bom_handling(bytes).0;
    // Converters leave a second mark, and DOS editors a closing Ctrl-Z.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.to_owned() }
}

/// The encoding with this label, such as `windows-1251` or `cp1251`.
pub(crate) fn encoding_named(label: &str) -> Option<&'static Encoding> {
    Encoding::for_label_no_replacement(label.as_bytes())
}

/// The line, from 1, that holds the byte at `offset`.
pub(crate) fn line_at(text: &str, offset: usize) -> u32 {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count() as u32
}

fn unmarked_encoding(bytes: &[u8], stated: Option<&'static Encoding>) -> &'static Encoding {
    if let Some(wide) = utf16_order(bytes) {
        wide
    } else if str::from_utf8(bytes).is_ok() {
        UTF_8
    } else if let Some(stated) = stated {
        stated
    } else if is_damaged_utf8(bytes) {
        UTF_8
    } else if is_cyrillic(bytes) {
        WINDOWS_1251
    } else {
        WINDOWS_1252
    }
}

/// Even in Russian UTF-16, spaces, punctuation and line ends put many zero bytes on one side of the pairs.
fn utf16_order(bytes: &[u8]) -> Option<&'static Encoding> {
    let (pairs, []) = bytes.as_chunks::<2>() else { return None };
    let pairs = &pairs[..pairs.len().min(2048)];
    let zeros = |side: usize| pairs.iter().filter(|pair| pair[side] == 0).count();
    let dominates = |side: usize| zeros(side) * 10 > pairs.len() && zeros(side) > 4 * zeros(1 - side);
    [(1, UTF_16LE), (0, UTF_16BE)].into_iter().find(|&(side, _)| dominates(side)).map(|(_, order)| order)
}

/// One stray byte must not garble a whole file of UTF-8.
fn is_damaged_utf8(bytes: &[u8]) -> bool {
    let good: usize = bytes.utf8_chunks().map(|chunk| chunk.valid().chars().filter(|c| !c.is_ascii()).count()).sum();
    let bad: usize = bytes.utf8_chunks().map(|chunk| chunk.invalid().len()).sum();
    good > 2 * bad
}

/// Cyrillic letters make whole words, while accented ones stand singly or in pairs among ASCII letters.
fn is_cyrillic(bytes: &[u8]) -> bool {
    let (mut cyrillic, mut accented, mut start) = (0, 0, 0);
    for run in bytes.split(|byte| !matches!(byte, 0xC0..|0xA8| 0xB8 | 0xB2 | 0xB3 | 0xAF | 0xBF)) {
        let neighbours = [bytes[..start].last(), bytes.get(start + run.len())];
        let in_ascii_word = neighbours.into_iter().flatten().any(u8::is_ascii_alphabetic);
        match (run.len(), in_ascii_word) {
            (3.., _) | (2, false) => cyrillic += run.len(),
            (_, true) => accented += run.len(),
            _ => {}
        }
        start += run.len() + 1;
    }
    cyrillic > accented
}
