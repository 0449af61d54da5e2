//! A scratch mods folder.

use std::fs;
use std::io::{Cursor, Write};
use std::path::PathBuf;

use tempfile::TempDir;
use tidelock_vfs::{Catalog, Embedded, Plan, Problem, Selection};
use zip::write::SimpleFileOptions;

pub struct Game {
    pub root: TempDir,
    pub bundled: Embedded,
}

impl Game {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let game = Self { root: TempDir::new().unwrap(), bundled: &[] };
        fs::create_dir(game.path("")).unwrap();
        files.iter().for_each(|(path, text)| game.write(path, text));
        game
    }

    /// One mod for each id and manifest.
    pub fn of_mods(mods: &[(&str, &str)]) -> Self {
        let game = Self::with(&[]);
        mods.iter().for_each(|(id, manifest)| game.write(&format!("{id}/mod.toml"), manifest));
        game
    }

    /// From the mods folder.
    pub fn path(&self, path: &str) -> PathBuf {
        self.root.path().join("mods").join(path)
    }

    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), bytes).unwrap();
    }

    pub fn rename(&self, from: &str, to: &str) {
        fs::rename(self.path(from), self.path(to)).unwrap();
    }

    #[cfg(unix)]
    pub fn link(&self, path: &str, target: &str) {
        std::os::unix::fs::symlink(self.path(target), self.path(path)).unwrap();
    }

    pub fn scan(&self) -> Catalog {
        Catalog::scan(&[self.root.path().join("mods")], self.bundled, &[("Movement.lua", b"return 'std'")])
    }

    pub fn all(&self) -> Plan {
        self.named(&[]).unwrap()
    }

    pub fn named(&self, names: &[&str]) -> Result<Plan, Vec<Problem>> {
        self.scan().select(&Selection { named: strings(names), ..Selection::default() })
    }

    /// Every mod, which must load without a word.
    #[track_caller]
    pub fn clean(&self) -> Plan {
        let plan = self.all();
        assert_eq!([self.scan().problems(), &plan.problems].concat(), []);
        plan
    }
}

pub fn strings(words: &[&str]) -> Vec<String> {
    words.iter().map(|&word| word.to_owned()).collect()
}

pub fn ids(plan: &Plan) -> Vec<&str> {
    plan.vfs.mods().iter().map(|loaded| loaded.id.as_str()).collect()
}

pub fn zip(files: &[(&str, &str)]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        writer.start_file(*name, SimpleFileOptions::default()).unwrap();
        writer.write_all(text.as_bytes()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// There is exactly one problem, and it has each of `words`.
#[track_caller]
pub fn assert_one(problems: &[Problem], words: &[&str]) {
    assert_eq!(problems.len(), 1, "{problems:#?}");
    let text = problems[0].to_string();
    for word in words {
        assert!(text.contains(word), "no `{word}` in:\n{text}");
    }
}

/// `text` in each form of Unicode that editors save, with each kind of line end.
pub fn unicode_forms(text: &str) -> Vec<Vec<u8>> {
    let mut forms = Vec::new();
    for (mark, ending) in ["", "\u{feff}"].into_iter().flat_map(|mark| ["\n", "\r\n", "\r"].map(|end| (mark, end))) {
        let text = mark.to_owned() + &text.replace('\n', ending);
        forms.push(text.encode_utf16().flat_map(u16::to_le_bytes).collect());
        forms.push(text.encode_utf16().flat_map(u16::to_be_bytes).collect());
        forms.push(text.into_bytes());
    }
    forms
}
