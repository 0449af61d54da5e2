//! `mod.toml`.

use std::collections::BTreeMap;
use std::ops::Range;

use semver::{Version, VersionReq};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::naming::{as_id, identify, to_id};
use crate::setting::parse_bool;
use crate::text::{encoding_named, line_at};
use crate::version::parse_requirement;
use crate::{Problem, Setting, SettingValue, decode_text, parse_version, suggest};

/// The name of the manifest within a mod.
pub(crate) const FILE: &str = "mod.toml";

/// The key that every version of Tidelock reads, whatever it makes of the others.
const HOST_KEY: &str = "min_tidelock_version";

const KEYS: [&str; 12] = [
    "id",
    "name",
    "version",
    "description",
    "default_mode",
    "enabled",
    "conflicts",
    "dependencies",
    "optional_dependencies",
    "settings",
    "encoding",
    HOST_KEY,
];
const SETTING_KEYS: [&str; 5] = ["default", "min", "max", "choices", "description"];
/// Beyond this many, more warnings about one file help nobody.
const MOST_WARNINGS: usize = 50;

/// What a mod says about itself.
#[derive(Clone, Debug, PartialEq)]
pub struct Manifest {
    /// The first part of the mod's paths, in lower case.
    pub id: String,
    /// The name shown to players; the id unless stated.
    pub name: String,
    /// 0.0.0 unless stated here or in the name of the folder.
    pub version: Version,
    /// What the mod does.
    pub description: String,
    /// The mode to start, as written.
    pub default_mode: Option<String>,
    /// Whether the mod loads when no mods are named. In a catalog, the player's choice replaces the manifest's.
    pub enabled: bool,
    /// Mods that cannot run beside this one.
    pub conflicts: Vec<String>,
    /// Mods that come along, and load first.
    pub dependencies: BTreeMap<String, VersionReq>,
    /// Mods that load first if they load at all.
    pub optional_dependencies: BTreeMap<String, VersionReq>,
    /// What players can change.
    pub settings: BTreeMap<String, Setting>,
    /// The encoding of those text files that are not Unicode.
    pub encoding: Option<String>,
}

impl Manifest {
    /// The manifest of a mod that has none, and whose folder has this name.
    pub(crate) fn implied(folder: &str) -> Self {
        let (id, version) = identify(folder);
        Self {
            name: id.clone(),
            id,
            version: version.unwrap_or(Version::new(0, 0, 0)),
            description: String::new(),
            default_mode: None,
            enabled: true,
            conflicts: Vec::new(),
            dependencies: BTreeMap::new(),
            optional_dependencies: BTreeMap::new(),
            settings: BTreeMap::new(),
            encoding: None,
        }
    }

    /// Takes what `bytes` state, and returns the warnings and the first error. All that is sound is taken even after
    /// an error, so that a broken mod keeps its id and stays disabled.
    pub(crate) fn read(&mut self, bytes: &[u8]) -> (Vec<Problem>, Option<Problem>) {
        let mut outcome = self.read_text(&decode_text(bytes, None));
        if let Some(encoding) = self.encoding.clone().filter(|_| str::from_utf8(bytes).is_err()) {
            self.settings.clear();
            outcome = self.read_text(&decode_text(bytes, Some(&encoding)));
        }
        let (warnings, error) = outcome;
        let place = |problem: Problem| {
            let line = problem.line;
            problem.in_mod(&self.id).at(format!("{}/{FILE}", self.id), line)
        };
        (warnings.into_iter().map(place).collect(), error.map(place))
    }

    fn read_text(&mut self, text: &str) -> (Vec<Problem>, Option<Problem>) {
        let mut reader = Reader { text, warnings: Vec::new() };
        let (table, errors) = DeTable::parse_recoverable(text);
        let mut error = errors.first().map(|error| reader.syntax_error(error));
        self.name.clear();
        for (key, value) in table.get_ref() {
            if !reader.knows(key.get_ref(), key.span(), &KEYS) {
                continue;
            }
            if let Err(problem) = self.take(key.get_ref(), value, &mut reader) {
                error.get_or_insert(problem);
            }
        }
        if self.name.is_empty() {
            self.name = self.id.clone();
        }
        // What else seems wrong may be right in that version.
        if let Some(Err(problem)) = table.get_ref().get(HOST_KEY).map(|value| reader.check_host(value)) {
            return (Vec::new(), Some(problem));
        }
        reader.warnings.sort_by_key(|warning| warning.line);
        (reader.warnings, error)
    }

    fn take(&mut self, key: &str, value: &Value, reader: &mut Reader) -> Result<(), Problem> {
        match key {
            "id" => self.id = reader.id(value)?,
            "name" => self.name = reader.text(key, value)?,
            "description" => self.description = reader.text(key, value)?,
            "default_mode" => self.default_mode = Some(reader.text(key, value)?).filter(|mode| !mode.is_empty()),
            "version" => self.version = reader.parsed(key, value, "a version such as \"1.2.0\"", parse_version)?,
            "enabled" => self.enabled = reader.parsed(key, value, "true or false", parse_bool)?,
            "encoding" => {
                let known = |label: &str| encoding_named(label).map(|_| label.to_owned());
                self.encoding = Some(reader.parsed(key, value, "an encoding such as \"windows-1251\"", known)?);
            }
            "conflicts" => self.conflicts = reader.ids(key, value)?,
            "dependencies" => self.dependencies = reader.requirements(key, value)?,
            "optional_dependencies" => self.optional_dependencies = reader.requirements(key, value)?,
            "settings" => {
                let table = value.get_ref().as_table();
                for (name, value) in table.ok_or_else(|| reader.expected(key, value, "a table"))? {
                    self.settings.insert(name.get_ref().to_string(), reader.setting(name.get_ref(), value)?);
                }
            }
            _ => {}
        }
        Ok(())
    }
}

type Value<'a> = Spanned<DeValue<'a>>;

/// Turns TOML values into ours, with a line for each complaint.
struct Reader<'a> {
    text: &'a str,
    warnings: Vec<Problem>,
}

impl Reader<'_> {
    fn at(&self, span: Range<usize>, problem: Problem) -> Problem {
        Problem { line: Some(line_at(self.text, span.start)), ..problem }
    }

    fn syntax_error(&self, error: &toml::de::Error) -> Problem {
        let problem = Problem::error(format!("{FILE} is not valid TOML: {}", error.message()));
        let Some(span) = error.span() else { return problem };
        let problem = self.at(span, problem);
        let line = problem.line.and_then(|line| self.text.lines().nth(line as usize - 1)).unwrap_or_default();
        problem.help(toml_help(line))
    }

    fn expected(&self, key: &str, value: &Value, kind: &str) -> Problem {
        let written = self.text.get(value.span()).and_then(|text| text.lines().next()).unwrap_or_default();
        let written: String = written.chars().take(60).collect();
        self.at(value.span(), Problem::error(format!("`{key}` must be {kind}, but is {written}")))
    }

    fn knows(&mut self, key: &str, span: Range<usize>, known: &[&str]) -> bool {
        let knows = known.contains(&key);
        if !knows && self.warnings.len() < MOST_WARNINGS {
            let guess = match key {
                "depends" | "requires" => Some("dependencies"),
                "optional_depends" => Some("optional_dependencies"),
                _ => suggest(key, known.iter().copied()),
            };
            let problem = Problem::warning(format!("unknown key `{key}` in {FILE} is ignored"))
                .help(format!("the keys here are {}", known.join(", ")));
            self.warnings.push(self.at(span, problem.or_did_you_mean(guess)));
        }
        knows
    }

    /// A single value as it was written, so that `version = 1.10` is not 1.1.
    fn scalar<'v>(&'v self, value: &'v Value) -> Option<&'v str> {
        match value.get_ref() {
            DeValue::String(text) => Some(text),
            DeValue::Array(_) | DeValue::Table(_) => None,
            _ => self.text.get(value.span()),
        }
    }

    fn parsed<T>(&self, key: &str, value: &Value, kind: &str, parse: impl Fn(&str) -> Option<T>) -> Result<T, Problem> {
        self.scalar(value).and_then(parse).ok_or_else(|| self.expected(key, value, kind))
    }

    fn text(&self, key: &str, value: &Value) -> Result<String, Problem> {
        self.parsed(key, value, "text in quotes", |text| Some(text.to_owned()))
    }

    /// Refuses a mod that needs a later Tidelock. A pre-release counts as its release.
    fn check_host(&self, value: &Value) -> Result<(), Problem> {
        let needed = self.parsed(HOST_KEY, value, "a version such as \"1.2\"", parse_version)?;
        let own = Version::parse(env!("CARGO_PKG_VERSION")).expect("Cargo's versions are semver");
        if (needed.major, needed.minor, needed.patch) <= (own.major, own.minor, own.patch) {
            return Ok(());
        }
        let problem = Problem::error(format!("this mod needs Tidelock {needed} or later, and this is {own}"));
        Err(self.at(value.span(), problem.help("update Tidelock, or install an earlier version of the mod")))
    }

    fn id(&self, value: &Value) -> Result<String, Problem> {
        self.parsed("id", value, "made of letters, digits, `_` and `-`", as_id)
    }

    fn ids(&self, key: &str, value: &Value) -> Result<Vec<String>, Problem> {
        let valid = |text: &str| Some(to_id(text)).filter(|id| !id.is_empty() && !text.contains([',', '<', '>', '=']));
        items(value).iter().map(|item| self.parsed(key, item, "a list of ids such as [\"a\", \"b\"]", valid)).collect()
    }

    fn requirements(&self, key: &str, value: &Value) -> Result<BTreeMap<String, VersionReq>, Problem> {
        let Some(table) = value.get_ref().as_table() else {
            return Ok(self.ids(key, value)?.into_iter().map(|id| (id, VersionReq::STAR)).collect());
        };
        let mut requirements = BTreeMap::new();
        for (id, value) in table {
            let id: &str = id.get_ref();
            let mut requirement = match id {
                HOST_KEY => Err(self.at(value.span(), Problem::error(format!("`{id}` is not a mod")))),
                _ => self.parsed(id, value, "a requirement such as \">=1.0\" or \"*\"", parse_requirement),
            };
            if KEYS.contains(&id) {
                requirement = requirement.map_err(|problem| problem.help(format!("move `{id}` above `[{key}]`")));
            }
            requirements.insert(to_id(id), requirement?);
        }
        Ok(requirements)
    }

    fn setting_value(&self, key: &str, value: &Value) -> Result<SettingValue, Problem> {
        match value.get_ref() {
            DeValue::Boolean(flag) => Ok(SettingValue::Bool(*flag)),
            DeValue::String(text) => Ok(SettingValue::Text(text.to_string())),
            DeValue::Integer(_) | DeValue::Float(_) => self.number(key, value).map(SettingValue::Number),
            _ => Err(self.expected(key, value, "a number, text, true or false")),
        }
    }

    fn number(&self, key: &str, value: &Value) -> Result<f64, Problem> {
        let number = match value.get_ref() {
            DeValue::Integer(whole) => i64::from_str_radix(whole.as_str(), whole.radix()).ok().map(|n| n as f64),
            DeValue::Float(float) => float.as_str().parse().ok(),
            _ => None,
        };
        number.filter(|number| number.is_finite()).ok_or_else(|| self.expected(key, value, "a finite number"))
    }

    fn setting(&mut self, name: &str, value: &Value) -> Result<Setting, Problem> {
        let table = value.get_ref().as_table();
        for (key, _) in table.into_iter().flatten() {
            self.knows(key.get_ref(), key.span(), &SETTING_KEYS);
        }
        let get = |key: &str| value.get_ref().get(key);
        let refuse = |span, why: &str| self.at(span, Problem::error(format!("setting `{name}` {why}")));
        let default = if table.is_some() { get("default") } else { Some(value) };
        let default = default.ok_or_else(|| refuse(value.span(), "has no `default`"))?;
        let choices = get("choices").map_or(&[][..], items);
        let setting = Setting {
            default: self.setting_value(name, default)?,
            min: get("min").map(|min| self.number("min", min)).transpose()?,
            max: get("max").map(|max| self.number("max", max)).transpose()?,
            choices: choices.iter().map(|choice| self.setting_value("choices", choice)).collect::<Result<_, _>>()?,
            description: get("description").map(|text| self.text("description", text)).transpose()?.unwrap_or_default(),
        };
        if setting.min.or(setting.max).is_some() && !matches!(setting.default, SettingValue::Number(_)) {
            return Err(refuse(default.span(), "has `min` or `max`, so its default must be a number, without quotes"));
        }
        setting.check(&setting.default).map_err(|why| refuse(default.span(), &format!("has a bad default: {why}")))?;
        let unrestricted = Setting { choices: Vec::new(), ..setting.clone() };
        for (choice, written) in setting.choices.iter().zip(choices) {
            unrestricted.check(choice).map_err(|why| refuse(written.span(), &format!("has a bad choice: {why}")))?;
        }
        Ok(setting)
    }
}

/// A list's items, where a single value counts as a list of one.
fn items<'v, 'a>(value: &'v Value<'a>) -> &'v [Value<'a>] {
    value.get_ref().as_array().map_or(std::slice::from_ref(value), |array| array)
}

/// What to do about a line that is not valid TOML.
pub(crate) fn toml_help(line: &str) -> &'static str {
    if line.contains(['“', '”', '„', '‘', '’']) {
        "replace the curly quotes with straight ones (\")"
    } else if line.contains('\u{a0}') {
        "replace the no-break spaces on this line with plain ones"
    } else {
        "write each key once, as `key = \"text\"`, `key = 4` or `key = true`; comments start with `#`"
    }
}
