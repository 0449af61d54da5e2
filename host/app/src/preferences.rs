//! `options.toml`: what a player has chosen, for runs with a window.
//!
//! Only what changes during a run is written, into the file as it is at that moment. So options from the command line
//! are not stored, and keys that were added by hand or by another version stay.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::Deserialize;
use tidelock_api::Output;
use tidelock_vfs::{Problem, SettingValue, suggest};
use tidelock_view::Bindings;
use toml::de::{DeTable, Deserializer};
use toml::{Table, Value};

use crate::Host;
use crate::console::{Variable, Variables};
use crate::files::{read_text, replace, write_with};
use crate::game::Settings;

const FILE: &str = "options.toml";
/// Where a file that cannot be read whole is put before it is replaced.
const DAMAGED_FILE: &str = "options.damaged.toml";
const FORMAT: i64 = 1;
const MOST_BYTES: u64 = 1 << 20;
const MOST_WARNINGS: usize = 10;
/// A slider that is being dragged changes in every frame, so changes are looked for only this often.
const INTERVAL: Duration = Duration::from_millis(500);

/// The variables that are stored.
const STORED: [Variable; 22] = {
    use Variable::*;
    [
        Borderless,
        DownloadLimitMb,
        FpsMax,
        FpsUnfocused,
        InvertMouse,
        Language,
        LanSearch,
        LastServer,
        MouseSensitivity,
        PlayerName,
        Quality,
        RenderScale,
        ShowFps,
        Subtitles,
        Volume,
        VolumeAmbience,
        VolumeEffects,
        VolumeInterface,
        VolumeMusic,
        VolumeVoice,
        WindowHeight,
        WindowWidth,
    ]
};

/// All that is stored, as the host has it.
#[derive(Default, PartialEq)]
struct Chosen {
    options: Vec<(&'static str, SettingValue)>,
    bindings: Bindings,
    settings: Settings,
}

impl Chosen {
    fn of(host: &Host) -> Self {
        let options = STORED.map(|variable| host.variables.describe(variable));
        let options = options.into_iter().map(|(name, _, value)| (name, value.clone())).collect();
        Self { options, bindings: host.bindings.clone(), settings: host.chosen.clone() }
    }
}

pub(crate) struct Preferences {
    path: PathBuf,
    /// The file as it was at the start, without the options that are of no use.
    table: Table,
    /// What was wrong with it.
    problems: Vec<Problem>,
    /// What needs no writing.
    known: Chosen,
    looked: Instant,
}

impl Preferences {
    /// Reads the file in the saves folder, or as much of it as makes sense.
    pub fn read(folder: &Path) -> Self {
        let path = folder.join(FILE);
        let (mut table, fault) = read_table(&path);
        let (mut problems, mut variables) = (Vec::from_iter(fault), Variables::default());
        let mut complain = |problem: Problem| problems.push(problem.at(path.display().to_string(), None));
        let names = STORED.map(|variable| variables.describe(variable).0);
        for (key, value) in &table {
            if names.contains(&key.as_str()) {
                complain(Problem::warning(format!("`{key}` is ignored")).help("move it below `[options]`"));
            } else if ["options", "bindings", "mods"].contains(&key.as_str()) && !value.is_table() {
                complain(
                    Problem::warning(format!("`{key}` is ignored")).help(format!("it must be a table, `[{key}]`")),
                );
            }
        }
        section(&mut table, "options").retain(|name, value| {
            if !names.contains(&name) {
                if let Some(guess) = suggest(name, names) {
                    complain(
                        Problem::warning(format!("there is no option `{name}`"))
                            .help(format!("did you mean `{guess}`?")),
                    );
                }
                return false;
            }
            let refusal = variables.set(name, &text_of(value)).and_then(Result::err);
            refusal.map(|why| complain(Problem::warning(format!("the option `{name}` is ignored: {why}")))).is_none()
        });
        problems.truncate(MOST_WARNINGS);
        Self { path, table, problems, known: Chosen::default(), looked: Instant::now() }
    }

    /// The stored variables, as `--set` would give them.
    pub fn options(&self) -> Vec<(String, String)> {
        texts(self.table.get("options")).collect()
    }

    /// The stored settings of mods.
    pub fn settings(&self) -> Settings {
        let mods = self.table.get("mods").and_then(Value::as_table).into_iter().flatten();
        mods.map(|(id, values)| (id.clone(), texts(Some(values)).collect())).collect()
    }

    /// Gives a new host its bindings, and tells what was wrong with the file. Changes count from here.
    pub fn attach(&mut self, host: &mut Host) {
        self.problems.drain(..).for_each(|problem| host.voice.problem(problem));
        host.bindings = self.table.remove("bindings").and_then(|it| it.try_into().ok()).unwrap_or_default();
        self.known = Chosen::of(host);
    }

    /// Call it once a frame.
    pub fn store_if_due(&mut self, host: &Host) {
        if self.looked.elapsed() >= INTERVAL {
            self.store(host);
        }
    }

    /// Writes what has changed.
    pub fn store(&mut self, host: &Host) {
        self.looked = Instant::now();
        let now = Chosen::of(host);
        if now != self.known {
            match self.write(&now, host) {
                Ok(()) => self.known = now,
                // It is tried again, and the voice folds the repeats.
                Err(problem) => {
                    host.voice.problem(Problem::warning(problem.message).help("the options last for this run only"))
                }
            }
        }
    }

    fn write(&self, now: &Chosen, host: &Host) -> Result<(), Problem> {
        let (mut table, fault) = read_table(&self.path);
        if fault.is_some() && self.path.is_file() {
            write_with(&self.path.with_file_name(DAMAGED_FILE), |copy| std::fs::copy(&self.path, copy).map(drop))?;
        }
        table.entry("format").or_insert(Value::Integer(FORMAT));
        for (name, value) in now.options.iter().filter(|option| !self.known.options.contains(option)) {
            section(&mut table, "options").insert((*name).to_owned(), value_of(value));
        }
        if now.bindings != self.known.bindings {
            table.extend(Value::try_from(&now.bindings).map(|bindings| ("bindings".to_owned(), bindings)));
        }
        for (id, values) in &now.settings {
            let loaded = host.game.plan.vfs.mods().iter().find(|loaded| loaded.id == *id);
            let known = self.known.settings.get(id);
            for (name, text) in values.iter().filter(|(name, text)| known.and_then(|it| it.get(*name)) != Some(*text)) {
                let typed = loaded.and_then(|it| it.manifest.settings.get(name)?.parse(text).ok());
                let value = typed.map_or_else(|| Value::String(text.clone()), |value| value_of(&value));
                section(section(&mut table, "mods"), id).insert(name.clone(), value);
            }
        }
        write_with(&self.path, |path| replace(path, table.to_string().as_bytes()))
    }
}

/// What can be read of the file, and why that is not all of it.
fn read_table(path: &Path) -> (Table, Option<Problem>) {
    let damaged = |why: &str, line| {
        let help =
            format!("what can be read is used; before the file is written again, it is copied to {DAMAGED_FILE}");
        Some(Problem::warning(format!("{FILE} is damaged: {why}")).at(path.display().to_string(), line).help(help))
    };
    let text = match path.metadata() {
        Err(_) => Ok(String::new()),
        Ok(metadata) if metadata.len() > MOST_BYTES => Err(Problem::error("it is larger than 1 MB")),
        Ok(_) => read_text(path),
    };
    let text = match text {
        Ok(text) => text,
        Err(problem) => return (Table::new(), damaged(&problem.message, None)),
    };
    let (parsed, errors) = DeTable::parse_recoverable(&text);
    let table = Table::deserialize(Deserializer::from(parsed));
    let fault = errors.first().or(table.as_ref().err()).and_then(|error| {
        let before = error.span().and_then(|span| text.get(..span.start));
        damaged(error.message(), before.map(|before| before.matches('\n').count() as u32 + 1))
    });
    (table.unwrap_or_default(), fault)
}

/// The table at a key, in place of whatever else is there.
fn section<'a>(table: &'a mut Table, key: &str) -> &'a mut Table {
    let entry = table.entry(key).or_insert(Value::Boolean(false));
    if !entry.is_table() {
        *entry = Value::Table(Table::new());
    }
    entry.as_table_mut().expect("it has just been made one")
}

fn texts(table: Option<&Value>) -> impl Iterator<Item = (String, String)> {
    table.and_then(Value::as_table).into_iter().flatten().map(|(name, value)| (name.clone(), text_of(value)))
}

fn text_of(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn value_of(value: &SettingValue) -> Value {
    match value {
        SettingValue::Bool(is_on) => Value::Boolean(*is_on),
        SettingValue::Number(number) if *number == f64::from(*number as i32) => Value::Integer(*number as i64),
        SettingValue::Number(number) => Value::Float(*number),
        SettingValue::Text(text) => Value::String(text.clone()),
    }
}
