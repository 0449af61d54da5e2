//! Writing a mod as a zip.

use std::io::{self, Seek, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipWriter};

use crate::path::is_record;
use crate::{Mod, limits};

impl Mod {
    /// `ID-VERSION`. As the name of a folder or a zip, it gives both to a mod whose manifest does not.
    pub fn release_name(&self) -> String {
        format!("{}-{}", self.id, self.manifest.version)
    }

    /// How many bytes each of its own files has.
    pub fn file_sizes(&self) -> impl Iterator<Item = u64> {
        self.listing.files.values().map(|file| file.stamp.size)
    }

    /// The paths of its files that look like what a game wrote, when it was run from within the mod's folder.
    pub fn game_output(&self) -> impl Iterator<Item = &str> {
        self.listing.files.iter().filter(|(key, _)| is_record(key)).map(|(_, file)| file.path.as_str())
    }

    /// Writes a zip whose bytes depend only on the mod's id and version, and on the paths and bytes of its files.
    /// `progress` hears how many of those bytes are done.
    pub fn pack(&self, output: impl Write + Seek, mut progress: impl FnMut(u64)) -> io::Result<()> {
        let options = SimpleFileOptions::DEFAULT
            .compression_method(CompressionMethod::DEFLATE)
            .compression_level(Some(6))
            .last_modified_time(DateTime::DEFAULT)
            .system(System::Unix)
            .unix_permissions(0o644);
        let (mut zip, folder, mut done) = (ZipWriter::new(output), self.release_name(), 0);
        for file in self.listing.files.values() {
            let unreadable = |error| io::Error::other(format!("cannot read `{}/{}`: {error}", self.id, file.path));
            let bytes = file.read(limits::FILE_BYTES).map_err(unreadable)?;
            zip.start_file(format!("{folder}/{}", file.path), options)?;
            zip.write_all(&bytes)?;
            done += file.stamp.size;
            progress(done);
        }
        zip.finish()?.flush()
    }
}
