//! Finding files that have moved.

use std::path::{Path, PathBuf};

use crate::formats::Source;
use crate::scene::{self, ObjectId, Scene};
use crate::ui::FileChoice;
use crate::ui::document::name_of;
use crate::ui::session::Session;

/// Asks where `missing` is now.
pub fn locate(session: &mut Session, object: ObjectId, missing: PathBuf) {
    session.choose(FileChoice::open(&format!("Locate {}", name_of(&missing))), move |session, paths| {
        let found = scene::resolve(Path::new("."), &paths[0]);
        relocate(&mut session.document.scene, object, &missing, &found);
        // It may have been put back where the scene already looks.
        session.workspace.reload(&found);
    });
}

/// Points the scene at `found`, and at any other missing files that moved along with it.
fn relocate(scene: &mut Scene, object: ObjectId, missing: &Path, found: &Path) {
    let (old_folder, new_folder) = (missing.parent().unwrap_or(missing), found.parent().unwrap_or(found));
    let mut is_named = false;
    scene.for_each_path(|path| {
        if path == missing {
            (*path, is_named) = (found.to_owned(), true);
        } else if !Source::exists(path)
            && let Some(moved) = pathdiff::diff_paths(&*path, old_folder).map(|rest| scene::resolve(new_folder, &rest))
            && moved.exists()
        {
            *path = moved;
        }
    });
    // Otherwise the model names it.
    if let Some(object) = scene.object_mut(object).filter(|_| !is_named) {
        object.search.retain(|folder| folder != new_folder);
        object.search.push(new_folder.to_owned());
    }
}
