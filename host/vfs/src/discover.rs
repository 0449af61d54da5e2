//! Finding the mods in a folder, zip or script, however they were wrapped.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::archive::Archive;
use crate::file::File;
use crate::listing::Listing;
use crate::path::{extension, fold, is_litter};
use crate::{Found, Origin, Problem, Severity, limits, manifest};

/// A folder with one of these is a mod.
const ROOT_FILES: [&str; 5] = [manifest::FILE, "init.lua", "init.luau", "client.lua", "client.luau"];
/// So is a folder with one of these, unless there are mods beside them.
const ROOT_FOLDERS: [&str; 4] = ["data", "levels", "locale", "overrides"];
/// A wrapped folder of such a name says nothing about which mod it is.
const PLAIN_NAMES: [&str; 4] = ["src", "lua", "scripts", "mod"];
const OTHER_ARCHIVES: [&str; 7] = ["rar", "7z", "tar", "gz", "tgz", "xz", "bz2"];

/// Something that may hold mods.
enum Place {
    Disk(PathBuf),
    /// A zip, and a path within it that for a folder is empty or ends in `/`.
    Packed(PathBuf, Arc<Archive>, String),
}

struct Child {
    name: String,
    is_folder: bool,
    place: Place,
}

/// What one folder or file turned out to hold.
#[derive(Default)]
pub(crate) struct Discovery {
    pub mods: Vec<Found>,
    /// Things that look like mods but cannot be loaded as they are.
    pub problems: Vec<Problem>,
    visited: HashSet<PathBuf>,
    entries_seen: usize,
}

/// The last name in `path`, also where that is written `.` or `..`.
pub(crate) fn file_name(path: &Path) -> String {
    let name = |path: &Path| path.file_name().map(|name| name.to_string_lossy().into_owned());
    name(path).or_else(|| name(&path.canonicalize().ok()?)).unwrap_or_default()
}

/// The name that `path` gives to a mod: a file's has no extension.
pub(crate) fn stem(path: &Path) -> String {
    let name = file_name(path);
    match name.rsplit_once('.') {
        Some((stem, _)) if !path.is_dir() => stem.to_owned(),
        _ => name,
    }
}

/// Whether a file of this name belongs inside a mod's folder.
pub(crate) fn is_root_file(name: &str) -> bool {
    ROOT_FILES.contains(&fold(name).as_str())
}

/// Looks for mods at `path`. Files of no interest, such as a README, give neither mods nor problems.
pub(crate) fn discover(path: &Path) -> Discovery {
    let mut found = Discovery::default();
    let name = stem(path);
    match path.metadata() {
        Err(error) => {
            let what = if path.is_symlink() { "this link leads nowhere" } else { "cannot read this" };
            found.complain(path.display(), Problem::warning(format!("{what}: {error}")));
        }
        Ok(metadata) if metadata.is_dir() => found.search(Place::Disk(path.to_owned()), &name, 0),
        Ok(metadata) if !metadata.is_file() => return found,
        Ok(_) => match extension(&file_name(path)).as_str() {
            "lua" | "luau" => found.mods.push(Found::new(&name, Origin::Script(path.to_owned()), None, None)),
            "zip" => found.search_zip(path, 0),
            kind if OTHER_ARCHIVES.contains(&kind) => found.ask_to_unpack(path.display(), kind),
            _ => return found,
        },
    }
    if found.mods.is_empty() && found.problems.is_empty() {
        let help = format!("a mod has an init.lua or a mod.toml, at most {} folders down", limits::WRAPPERS);
        found.complain(path.display(), Problem::warning(format!("`{}` holds no mod", file_name(path))).help(help));
    }
    found
}

/// The mods in a folder, a zip or a script, of which there is at least one. Warnings go to `problems`.
pub fn mods_at(path: &Path, problems: &mut Vec<Problem>) -> Result<Vec<Found>, Problem> {
    let is_manifest = fold(&file_name(path)) == manifest::FILE;
    let discovery = discover(&if is_manifest { Path::new(".").join(path).with_file_name("") } else { path.to_owned() });
    if discovery.mods.is_empty() {
        let problem = discovery.problems.into_iter().next().unwrap_or_else(|| {
            Problem::error(format!("`{}` is not a mod", path.display())).help("name a folder, a .zip or a .lua file")
        });
        return Err(Problem { severity: Severity::Error, ..problem });
    }
    problems.extend(discovery.problems);
    Ok(discovery.mods)
}

impl Discovery {
    fn complain(&mut self, place: impl ToString, problem: Problem) {
        self.problems.push(problem.at(place.to_string(), None));
    }

    fn ask_to_unpack(&mut self, place: impl ToString, kind: &str) {
        let what = if kind == "zip" { "a zip within a zip".to_owned() } else { format!("a .{kind} archive") };
        let help = "unpack it into the mods folder; only folders, plain .zip files and scripts load";
        self.complain(place, Problem::warning(format!("{what} cannot be loaded")).help(help));
    }

    fn search_zip(&mut self, path: &Path, depth: usize) {
        match Archive::open(path) {
            Ok(archive) => {
                self.search(Place::Packed(path.to_owned(), archive.into(), String::new()), &stem(path), depth)
            }
            Err(why) => {
                let origin = Origin::Zip { path: path.to_owned(), folder: String::new() };
                let mut found = Found::new(&stem(path), origin, None, None);
                found.fault = Some(found.refusal(&why).help("download it again, or unpack it into the mods folder"));
                self.mods.push(found);
            }
        }
    }

    fn search(&mut self, place: Place, name: &str, depth: usize) {
        let children = self.children(&place);
        if children.iter().any(|child| !child.is_folder && is_root_file(&child.name)) {
            return self.accept(place, name, &children);
        }
        let before = (self.mods.len(), self.problems.len());
        let mut has_content = false;
        for child in children {
            let folded = fold(&child.name);
            if child.is_folder {
                let is_content = ROOT_FOLDERS.contains(&folded.as_str());
                if (is_content || folded == "tests") && manifest_among(&self.children(&child.place)).is_none() {
                    has_content |= is_content;
                } else if depth < limits::WRAPPERS && self.is_first_visit(&child.place) {
                    let name = if PLAIN_NAMES.contains(&folded.as_str()) { name } else { &child.name };
                    self.search(child.place, name, depth + 1);
                }
                continue;
            }
            match (extension(&folded).as_str(), &child.place) {
                ("zip", Place::Disk(path)) if depth < limits::WRAPPERS => self.search_zip(path, depth + 1),
                (kind, place) if kind == "zip" || OTHER_ARCHIVES.contains(&kind) => {
                    self.ask_to_unpack(place.origin(), kind)
                }
                _ => {}
            }
        }
        if has_content && self.mods.len() == before.0 {
            self.problems.truncate(before.1);
            self.accept(place, name, &[]);
        }
    }

    fn is_first_visit(&mut self, place: &Place) -> bool {
        match place {
            Place::Disk(path) => path.canonicalize().is_ok_and(|real| self.visited.insert(real)),
            Place::Packed(..) => true,
        }
    }

    fn accept(&mut self, place: Place, name: &str, children: &[Child]) {
        let origin = place.origin();
        self.mods.push(match place {
            Place::Packed(_, archive, folder) => Found::listed(name, origin, Listing::packed(&archive, &folder)),
            Place::Disk(folder) => {
                let manifest = manifest_among(children).and_then(|name| {
                    let path = folder.join(name);
                    path.metadata().ok().map(|metadata| Arc::new(File::on_disk(name, path, &metadata)))
                });
                Found::new(name, origin, manifest, None)
            }
        });
    }

    /// Sorted by name, without litter.
    fn children(&mut self, place: &Place) -> Vec<Child> {
        if self.entries_seen > limits::ENTRIES {
            return Vec::new();
        }
        let mut children = Vec::new();
        match place {
            Place::Disk(folder) => match folder.read_dir() {
                Err(error) => {
                    self.complain(folder.display(), Problem::warning(format!("cannot read this folder: {error}")))
                }
                Ok(entries) => {
                    for entry in entries.flatten().take(limits::ENTRIES + 1) {
                        self.entries_seen += 1;
                        let is_folder = entry
                            .file_type()
                            .is_ok_and(|kind| kind.is_dir() || kind.is_symlink() && entry.path().is_dir());
                        let name = entry.file_name().to_string_lossy().into_owned();
                        children.push(Child { name, is_folder, place: Place::Disk(entry.path()) });
                    }
                }
            },
            Place::Packed(path, archive, folder) => {
                for member in &archive.members[archive.under(folder)] {
                    let rest = &member.path[folder.len()..];
                    let step = rest.split_inclusive('/').next().unwrap_or(rest);
                    let (name, is_folder) = (step.trim_end_matches('/'), step.ends_with('/'));
                    if children
                        .last()
                        .is_none_or(|last: &Child| (last.name.as_str(), last.is_folder) != (name, is_folder))
                    {
                        let place = Place::Packed(path.clone(), archive.clone(), format!("{folder}{step}"));
                        children.push(Child { name: name.to_owned(), is_folder, place });
                    }
                }
            }
        }
        if self.entries_seen > limits::ENTRIES {
            let message = format!("the search for mods stopped here, at the limit of {} files", limits::ENTRIES);
            self.complain(place.origin(), Problem::warning(message));
            return Vec::new();
        }
        children.retain(|child| !is_litter(&child.name));
        children.sort_by(|a, b| a.name.cmp(&b.name));
        children
    }
}

impl Place {
    fn origin(&self) -> Origin {
        match self {
            Self::Disk(path) => Origin::Folder(path.clone()),
            Self::Packed(path, _, folder) => Origin::Zip { path: path.clone(), folder: folder.clone() },
        }
    }
}

/// Of names that differ only in case the last wins, as it does in a [`Listing`].
fn manifest_among(children: &[Child]) -> Option<&str> {
    let is_manifest = |child: &&Child| !child.is_folder && child.name.eq_ignore_ascii_case(manifest::FILE);
    children.iter().rfind(is_manifest).map(|child| child.name.as_str())
}
