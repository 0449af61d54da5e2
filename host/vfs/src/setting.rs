//! The settings that a mod offers to players.

use std::fmt;
use std::mem::discriminant;

use serde::{Deserialize, Serialize};

use crate::naming::spell_list;

/// The value of a [`Setting`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum SettingValue {
    /// On or off.
    Bool(bool),
    /// A finite number.
    Number(f64),
    /// Any text.
    Text(String),
}

impl fmt::Display for SettingValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(value) => value.fmt(f),
            Self::Number(value) => value.fmt(f),
            Self::Text(value) => value.fmt(f),
        }
    }
}

/// One `[settings.NAME]` table of a manifest.
#[derive(Clone, Debug, PartialEq)]
pub struct Setting {
    /// The value until the player sets another, which must be of the same kind.
    pub default: SettingValue,
    /// The least number allowed.
    pub min: Option<f64>,
    /// The greatest number allowed.
    pub max: Option<f64>,
    /// The only values allowed, unless it is empty.
    pub choices: Vec<SettingValue>,
    /// What the setting does.
    pub description: String,
}

impl Setting {
    /// Reads and checks a value that a player typed.
    pub fn parse(&self, text: &str) -> Result<SettingValue, String> {
        let value = match self.default {
            SettingValue::Bool(_) => parse_bool(text).map(SettingValue::Bool),
            SettingValue::Number(_) => text.trim().parse().ok().map(SettingValue::Number),
            SettingValue::Text(_) => Some(SettingValue::Text(text.to_owned())),
        };
        let value = value.ok_or_else(|| self.wrong_kind(text))?;
        self.check(&value)?;
        Ok(value)
    }

    /// Says why `value` is not allowed, if it is not.
    pub fn check(&self, value: &SettingValue) -> Result<(), String> {
        if discriminant(value) != discriminant(&self.default) {
            return Err(self.wrong_kind(&value.to_string()));
        }
        if let SettingValue::Number(number) = *value {
            if !number.is_finite() {
                return Err(format!("`{number}` is not a finite number"));
            }
            if let Some(min) = self.min.filter(|&min| number < min) {
                return Err(format!("{number} is below the minimum, {min}"));
            }
            if let Some(max) = self.max.filter(|&max| number > max) {
                return Err(format!("{number} is above the maximum, {max}"));
            }
        }
        if self.choices.is_empty() || self.choices.contains(value) {
            return Ok(());
        }
        let choices: Vec<String> = self.choices.iter().map(SettingValue::to_string).collect();
        let choices: Vec<&str> = choices.iter().map(String::as_str).collect();
        Err(format!("`{value}` is not among the choices, {}", spell_list(&choices)))
    }

    fn wrong_kind(&self, found: &str) -> String {
        let kind = match self.default {
            SettingValue::Bool(_) => "`true` or `false`",
            SettingValue::Number(_) => "a number such as 4 or 0.5",
            SettingValue::Text(_) => "text",
        };
        format!("expected {kind}, found `{found}`")
    }
}

pub(crate) fn parse_bool(text: &str) -> Option<bool> {
    match text.trim().to_ascii_lowercase().as_str() {
        "true" | "on" | "yes" | "1" => Some(true),
        "false" | "off" | "no" | "0" => Some(false),
        _ => None,
    }
}
