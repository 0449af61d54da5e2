//! The files that the models of classes and archetypes name, where they are missing or broken.

use std::collections::BTreeSet;

use tidelock_assets::{Image, ModelFile, Sound};
use tidelock_vfs::Problem;

use super::{ABOUT_PATHS, Subject};
use crate::parts::Media;

pub fn check(subject: &Subject, found: &mut Vec<Problem>) {
    let (realm, mut told) = (subject.simulation(), BTreeSet::new());
    let library = &realm.setup.assets;
    for (media, path, place) in &subject.declared.media {
        // A path into a mod that is not loaded has been taken for one within its writer's.
        let writer = place.mod_id.as_ref().and_then(|id| realm.owner_named(id));
        let is_optional = writer.zip(path.split('/').nth(1)).is_some_and(|(it, id)| subject.needs.declares(it, id));
        if tidelock_assets::is_camera_path(path) || !told.insert(path) {
            continue;
        }
        match media {
            _ if !subject.vfs.exists(path) => {
                let Some(why) = subject.vfs.read(path).err().filter(|_| !is_optional) else { continue };
                let help = why.help.unwrap_or(ABOUT_PATHS.into());
                found.push(Problem { message: why.message, ..place.clone() }.help(help));
            }
            Media::Model => drop(library.get::<ModelFile>(path)),
            Media::Image => drop(library.get::<Image>(path)),
            Media::Sound => drop(library.get::<Sound>(path)),
            Media::Clips => {}
        }
    }
    found.extend(library.take_problems());
}
