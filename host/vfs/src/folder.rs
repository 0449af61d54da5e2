//! Listing a mod that is a folder.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::file::File;
use crate::limits;
use crate::listing::Listing;
use crate::path::{is_litter, tidy};

/// Lists `root`, whose own links are resolved. A link in it is followed only if it stays in the mod or in `mods_dirs`, or
/// a downloaded mod could read any of the player's files. The error says why the mod is refused.
pub(crate) fn list(root: &Path, mods_dirs: &[PathBuf]) -> Result<Listing, String> {
    let relative = |path: &Path| path.strip_prefix(root).unwrap_or(path).to_string_lossy().replace('\\', "/");
    let mut listing = Listing::default();
    let mut files = Vec::new();
    let mut walk = WalkDir::new(root)
        .follow_links(true)
        .into_iter()
        .filter_entry(|entry| entry.depth() == 0 || !is_litter(&entry.file_name().to_string_lossy()));
    let mut seen = 0;
    while let Some(entry) = walk.next() {
        seen += 1;
        if seen > limits::ENTRIES {
            return Err(format!("it has more files than the limit of {}", limits::ENTRIES));
        }
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) => {
                let why = error.io_error().map_or("it links to a folder around it".to_owned(), ToString::to_string);
                let path = error.path().map(relative).unwrap_or_default();
                if error.depth() == 0 {
                    return Err(why);
                } else if !path.split('/').any(is_litter) {
                    listing.leave_out(&path, &format!("cannot be read ({why})"));
                }
                continue;
            }
        };
        if entry.depth() > limits::PATH_DEPTH {
            return Err(format!("its folders nest deeper than the limit of {}", limits::PATH_DEPTH));
        }
        let path = relative(entry.path());
        let is_folder = entry.file_type().is_dir();
        if entry.path_is_symlink() {
            let allowed =
                |target: &PathBuf| target.starts_with(root) || mods_dirs.iter().any(|dir| target.starts_with(dir));
            let Some(target) = entry.path().canonicalize().ok().filter(allowed) else {
                listing.leave_out(&path, "is a link that leads outside the mod and the mods folders");
                if is_folder {
                    walk.skip_current_dir();
                }
                continue;
            };
            listing.places.push(target);
        } else if is_folder {
            listing.places.push(entry.path().to_owned());
        }
        if entry.file_type().is_file()
            && let (Some(path), Ok(metadata)) = (tidy(&path, 0), entry.metadata())
        {
            files.push(File::on_disk(&path, entry.into_path(), &metadata));
        }
    }
    listing.places.sort();
    listing.warnings.sort_by(|a, b| a.file.cmp(&b.file));
    files.sort_by(|a, b| a.path.cmp(&b.path));
    files.into_iter().for_each(|file| listing.add(file));
    Ok(listing)
}
