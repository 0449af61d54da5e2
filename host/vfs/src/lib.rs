//! Tidelock's mods: finding, ordering, mounting and watching them.
//!
//! A [`Catalog`] is what lies in the mods folders. A [`Selection`] from it gives a [`Plan`], whose [`Vfs`] holds the
//! chosen mods in load order and gives each file one path, `MOD_ID/PATH`. Paths are only ever looked up in lists made
//! beforehand and are never joined to a folder on disk, so none can leave its mod. Nothing here is updated in place:
//! when the [`Watcher`] reports a change, the caller scans and selects again.
//!
//! This crate is internal to Tidelock and has no stable API. Programs use the crate `tidelock`.

mod archive;
mod blob;
mod catalog;
mod choices;
pub mod data;
mod discover;
mod file;
mod folder;
mod found;
pub mod limits;
mod listing;
mod lock;
mod manifest;
mod mod_list;
mod naming;
mod order;
mod origin;
mod pack;
mod path;
mod problem;
mod resolve;
mod select;
mod setting;
mod share;
mod suggest;
mod text;
mod version;
mod vfs;
mod watch;

pub use blob::Blob;
pub use catalog::Catalog;
pub use choices::Choices;
pub use discover::mods_at;
pub use found::Found;
pub use lock::Lock;
pub use manifest::Manifest;
pub use mod_list::{ModList, read_mod_list};
pub use naming::{identify, to_id};
pub use origin::Origin;
pub use path::normalize;
pub use problem::{Problem, Severity};
pub use select::{Plan, Selection, Skipped};
pub use semver::{Version, VersionReq};
pub use setting::{Setting, SettingValue};
pub use share::{Received, SharedFiles, is_sound_id, sound_path_key};
pub use suggest::suggest;
pub use text::decode_text;
pub use version::parse_version;
pub use vfs::{IDLE_OVERRIDE, Mod, Vfs};
pub use watch::Watcher;

/// Files built into the program, as paths and contents.
pub type Embedded = &'static [(&'static str, &'static [u8])];
