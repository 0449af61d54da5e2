//! Zip files.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use zip::unstable::read::ZipIterable;
use zip::{CompressionMethod, ZipArchive};

use crate::file::{open_regular, read_at_most};
use crate::limits;
use crate::path::{is_litter, tidy};

/// A file in an [`Archive`].
#[derive(Debug)]
pub(crate) struct Member {
    pub path: String,
    pub size: u64,
    pub crc: u32,
    index: usize,
}

/// The table of contents of a zip that is within the limits, and whose names all stay inside it.
#[derive(Debug)]
pub(crate) struct Archive {
    /// Sorted by path, without folders, links or litter.
    pub members: Vec<Member>,
    /// The paths of symbolic links, which are never followed.
    pub links: Vec<String>,
    pub path: PathBuf,
    zip: ZipArchive<Reopened>,
}

impl Archive {
    /// The error says why the zip is refused.
    pub fn open(path: &Path) -> Result<Self, String> {
        let too_large = || format!("it holds more than the limit of {}", limits::spell(limits::ARCHIVE_BYTES));
        if path.metadata().map_err(|error| error.to_string())?.len() > limits::ARCHIVE_BYTES {
            return Err(too_large());
        }
        let mut file = Reopened { path: path.to_owned(), file: None };
        // This reads only the zip's last record, so the refusal is quick however many entries there are.
        let count = ZipIterable::try_new(&mut file, Default::default()).map_err(|error| diagnose(path, error))?.len();
        if count > limits::ENTRIES {
            return Err(format!("it has {count} entries, and the limit is {}", limits::ENTRIES));
        }
        let zip = ZipArchive::new(file).map_err(|error| diagnose(path, error))?;
        let (mut members, mut links, mut total) = (Vec::new(), Vec::new(), 0u64);
        for (index, (raw, name)) in zip.file_names_raw().zip(zip.file_names()).enumerate() {
            let entry = zip.by_index_data(index).map_err(|error| diagnose(path, error))?;
            let name = russian_name(raw).unwrap_or_else(|| name.unwrap_or_default().into_owned());
            if name.ends_with(['/', '\\']) {
                continue;
            }
            let path = tidy(&name, 0).ok_or_else(|| format!("its entry `{name}` leads outside the zip"))?;
            total = total.saturating_add(entry.size());
            if total > limits::ARCHIVE_BYTES {
                return Err(too_large());
            } else if path.is_empty() || path.split('/').any(is_litter) {
                continue;
            } else if path.split('/').count() > limits::PATH_DEPTH {
                return Err(format!("its folders nest deeper than the limit of {}", limits::PATH_DEPTH));
            } else if entry.encrypted() {
                return Err("it is protected by a password".to_owned());
            } else if ![CompressionMethod::STORE, CompressionMethod::DEFLATE].contains(&entry.compression()) {
                return Err(format!("`{path}` is compressed by another method than Deflate"));
            } else if entry.is_symlink() {
                links.push(path);
            } else {
                members.push(Member { path, size: entry.size(), crc: entry.crc32(), index });
            }
        }
        members.sort_by(|a, b| a.path.cmp(&b.path));
        // The copy holds no open file.
        Ok(Self { members, links, path: path.to_owned(), zip: zip.clone() })
    }

    /// The positions in `members` of everything under `folder`, which is empty or ends in `/`.
    pub fn under(&self, folder: &str) -> std::ops::Range<usize> {
        let start = self.members.partition_point(|member| member.path.as_str() < folder);
        start..start + self.members[start..].partition_point(|member| member.path.starts_with(folder))
    }

    /// Unpacks the member at `position`, and never more of it than its stated size.
    pub fn read(&self, position: usize) -> io::Result<Vec<u8>> {
        let member = &self.members[position];
        let mut zip = self.zip.clone();
        let bytes = zip.by_index(member.index).map_err(io::Error::from);
        let bytes = bytes.and_then(|file| read_at_most(file.take(member.size + 1), member.size, limits::FILE_BYTES));
        let cause = match bytes {
            Ok(bytes) if bytes.len() as u64 == member.size => return Ok(bytes),
            Ok(_) => "wrong size".to_owned(),
            Err(error) => error.to_string(),
        };
        Err(io::Error::other(format!("its zip is damaged, or was replaced after it was loaded ({cause})")))
    }
}

fn diagnose(path: &Path, error: zip::result::ZipError) -> String {
    let mut start = [0; 4];
    match File::open(path).and_then(|mut file| file.read(&mut start)).map(|_| &start) {
        Err(error) => error.to_string(),
        Ok(b"Rar!") => "it is a RAR archive with a .zip name".to_owned(),
        Ok([b'7', b'z', ..]) => "it is a 7z archive with a .zip name".to_owned(),
        Ok(_) => format!("it is damaged or incomplete ({error})"),
    }
}

/// Windows writes names in its DOS code page without saying which. The zip crate assumes the Western one, in which
/// letters above ASCII do not come three in a row.
fn russian_name(raw: &[u8]) -> Option<String> {
    let is_russian = str::from_utf8(raw).is_err() && raw.split(u8::is_ascii).any(|run| run.len() >= 3);
    is_russian.then(|| encoding_rs::IBM866.decode_without_bom_handling(raw).0.into_owned())
}

/// A file that each copy opens anew, when first used. A thousand zips would otherwise use up the process's handles,
/// and Windows would not let them be replaced.
#[derive(Debug)]
struct Reopened {
    path: PathBuf,
    file: Option<BufReader<File>>,
}

impl Reopened {
    fn file(&mut self) -> io::Result<&mut BufReader<File>> {
        let file = match self.file.take() {
            Some(file) => file,
            None => BufReader::new(open_regular(&self.path)?),
        };
        Ok(self.file.insert(file))
    }
}

impl Clone for Reopened {
    fn clone(&self) -> Self {
        Self { path: self.path.clone(), file: None }
    }
}

impl Read for Reopened {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.file()?.read(buffer)
    }
}

impl Seek for Reopened {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file()?.seek(to)
    }

    fn stream_position(&mut self) -> io::Result<u64> {
        self.file()?.stream_position()
    }
}
