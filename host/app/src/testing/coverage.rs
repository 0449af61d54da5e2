//! Which lines the tests have run, as a table and as LCOV.

use std::collections::BTreeMap;

use tidelock_api::{is_test_path, take_coverage};
use tidelock_vfs::{Origin, Vfs};

use super::Suite;
use super::find::scripts_under;

/// How many runs of missed lines a row lists.
const MOST_RUNS: usize = 8;

struct File {
    /// Where other tools can read it: on disk, if it is there.
    location: String,
    /// How often each line that has a statement ran.
    lines: BTreeMap<u32, u64>,
}

impl File {
    fn hit(&self) -> usize {
        self.lines.values().filter(|count| **count > 0).count()
    }

    /// The lines that never ran, as `3, 8-12`.
    fn missed(&self) -> String {
        let lines = Vec::from_iter(&self.lines);
        let runs = lines.chunk_by(|a, b| (*a.1 == 0) == (*b.1 == 0)).filter(|run| *run[0].1 == 0);
        let spell = |run: &[(&u32, &u64)]| match (run[0].0, run[run.len() - 1].0) {
            (first, last) if first == last => first.to_string(),
            (first, last) => format!("{first}-{last}"),
        };
        let mut runs: Vec<_> = runs.take(MOST_RUNS + 1).map(spell).collect();
        runs.iter_mut().skip(MOST_RUNS).for_each(|more| *more = "...".into());
        runs.join(", ")
    }
}

/// The coverage of some scripts, by `MOD_ID/PATH`.
pub(crate) struct Measured(BTreeMap<String, File>);

/// The path under which a script runs: an override's is that of the file it replaces. `None` for one that cannot run.
fn runs_as<'a>(vfs: &'a Vfs, path: &'a str) -> Option<&'a str> {
    let (id, rest) = path.split_once('/')?;
    let target = match rest.split_once('/') {
        Some((folder, target)) if folder.eq_ignore_ascii_case("overrides") => vfs.find(target)?,
        _ => path,
    };
    (vfs.provider(target)? == id.trim_start_matches('@')).then_some(target)
}

fn location(vfs: &Vfs, path: &str) -> Option<String> {
    let (id, rest) = path.split_once('/')?;
    match &vfs.mods().iter().find(|loaded| loaded.id == id)?.origin {
        Origin::Folder(folder) => Some(folder.join(rest).display().to_string()),
        Origin::Script(script) => Some(script.display().to_string()),
        _ => None,
    }
}

impl Measured {
    /// Takes the counts so far, for the scripts of the mods `ids`, or else of the tested mods.
    pub fn take(suites: &[Suite], ids: &[String]) -> Self {
        let mut scripts = BTreeMap::new();
        for suite in suites {
            let Ok(vfs) = &suite.vfs else { continue };
            let ids = if ids.is_empty() { std::slice::from_ref(&suite.id) } else { ids };
            for path in ids.iter().flat_map(|id| scripts_under(vfs, id)).filter(|path| !is_test_path(path)) {
                if let Some(name) = runs_as(vfs, &path).map(str::to_owned) {
                    scripts.entry(path).or_insert((&**vfs, name));
                }
            }
        }
        let counts = take_coverage(scripts.values().map(|(vfs, name)| (*vfs, name.as_str())));
        let files = scripts.iter().filter_map(|(path, (vfs, name))| {
            let location = location(vfs, path).unwrap_or_else(|| path.clone());
            Some((path.clone(), File { location, lines: counts.get(name)?.clone() }))
        });
        Self(files.collect())
    }

    pub fn rows(&self) -> Vec<Vec<String>> {
        let row = |name: &str, hit: usize, lines: usize, missed: String| {
            // Rounded down, so that only all is 100%.
            let share = (hit * 100).checked_div(lines).map_or("-".to_owned(), |share| format!("{share}%"));
            vec![name.to_owned(), format!("{hit}/{lines}"), share, missed]
        };
        let mut rows = vec![["file", "lines", "covered", "missed"].map(String::from).to_vec()];
        rows.extend(self.0.iter().map(|(path, file)| row(path, file.hit(), file.lines.len(), file.missed())));
        let files = || self.0.values();
        rows.push(row("total", files().map(File::hit).sum(), files().map(|it| it.lines.len()).sum(), String::new()));
        rows
    }

    pub fn lcov(&self) -> String {
        let mut text = String::new();
        for file in self.0.values() {
            text += &format!("SF:{}\n", file.location.replace(['\n', '\r'], " "));
            text.extend(file.lines.iter().map(|(line, count)| format!("DA:{line},{count}\n")));
            text += &format!("LF:{}\nLH:{}\nend_of_record\n", file.lines.len(), file.hit());
        }
        text
    }
}
