//! Versions and requirements as modders write them.

use semver::{BuildMetadata, Prerelease, Version, VersionReq};

/// Reads a version leniently: `1.0`, `v2`, `1.02`, `1.2b` and `1.2.3.4` all pass.
pub fn parse_version(text: &str) -> Option<Version> {
    let text = text.trim();
    let text = text.strip_prefix(['v', 'V']).unwrap_or(text);
    let (text, build) = text.split_once('+').unwrap_or((text, ""));
    let (numbers, label) = text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len()));
    let numbers: Vec<u64> = numbers.split('.').map(|number| number.parse().ok()).collect::<Option<_>>()?;
    let part = |index: usize| numbers.get(index).copied().unwrap_or(0);
    let build = match numbers.len() {
        ..4 => build.to_owned(),
        4 if build.is_empty() => part(3).to_string(),
        _ => return None,
    };
    Some(Version {
        major: part(0),
        minor: part(1),
        patch: part(2),
        pre: Prerelease::new(label.trim_start_matches(['-', ' '])).ok()?,
        build: BuildMetadata::new(&build).ok()?,
    })
}

/// Reads Cargo's requirements, and also `>=v1.0 <2`, `==1.0` and the empty one.
pub(crate) fn parse_requirement(text: &str) -> Option<VersionReq> {
    let mut comparators = Vec::new();
    let mut operator = String::new();
    for word in text.split([' ', ',']).filter(|word| !word.is_empty()) {
        let version = word.trim_start_matches(['<', '>', '=', '^', '~']);
        operator += &word[..word.len() - version.len()].replace("==", "=");
        if !version.is_empty() {
            comparators.push(std::mem::take(&mut operator) + version.trim_start_matches(['v', 'V']));
        }
    }
    match (comparators.is_empty(), operator.is_empty()) {
        (_, false) => None,
        (true, _) => Some(VersionReq::STAR),
        _ => VersionReq::parse(&comparators.join(", ")).ok(),
    }
}

/// A pre-release counts as its release: by semver's own rule, not even `*` would accept a beta.
pub(crate) fn satisfies(version: &Version, requirement: &VersionReq) -> bool {
    requirement.matches(version) || requirement.matches(&Version::new(version.major, version.minor, version.patch))
}
