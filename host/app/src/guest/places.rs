//! Where a player's identity and the downloaded files are kept.

use std::path::{Path, PathBuf};

use directories::ProjectDirs;

const IDENTITY: &str = "identity";
const DOWNLOADS: &str = "downloads";

/// The user's own folders, unless the saves are kept elsewhere.
fn users_folders(saves_dir: &Path) -> Option<ProjectDirs> {
    ProjectDirs::from("", "", "tidelock").filter(|dirs| saves_dir == dirs.data_dir().join("savegames"))
}

/// Never in the cache folder, which a user may empty at any time.
pub(super) fn identity_file(saves_dir: &Path) -> PathBuf {
    users_folders(saves_dir).map_or_else(|| saves_dir.join(IDENTITY), |dirs| dirs.data_dir().join(IDENTITY))
}

pub(super) fn cache_dir(saves_dir: &Path) -> PathBuf {
    users_folders(saves_dir).map_or_else(|| saves_dir.join(DOWNLOADS), |dirs| dirs.cache_dir().join(DOWNLOADS))
}
