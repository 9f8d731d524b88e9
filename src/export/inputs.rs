//! Every file that a scene depends on, whether or not it shows now.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::{Exporter, Files};
use crate::base::Progress;
use crate::data::Model;
use crate::formats::{self, ReadContext};
use crate::scene::{self, Scene};
use crate::workspace::{Stage, files_of};

impl Exporter<'_> {
    pub(super) fn protect_inputs(&mut self, stage: &Stage, files: &mut Files) {
        let mut read = self.workspace.files();
        let mut unread = BTreeSet::new();
        self.scene.for_each_path(|path| _ = unread.insert(path.clone()));
        for source in stage.panes.iter().flat_map(|pane| &pane.items).map(|item| &item.content.source) {
            // A model's own pictures are inputs even while the scene turns them off.
            read.extend(pictures_of(&source.model));
            unread.extend(step_files(&source.opened));
        }
        // What a hidden model or another step refers to is known only by reading it.
        unread.retain(|path| !read.contains(path));
        let search_folders: Vec<_> = unread.iter().filter(|path| path.is_dir()).cloned().collect();
        files.protect(read.into_iter().chain(unread.clone()));
        let progress = self.progress.clone();
        files.protect_lazily(move || {
            unread.iter().flat_map(|path| referred_to(path, &search_folders, &progress)).collect()
        });
    }
}

/// The models, steps, materials and pictures that a scene or a model refers to.
pub fn side_files(path: &Path) -> Vec<PathBuf> {
    let mut named = vec![path.to_owned()];
    if formats::extension(path) == scene::EXTENSION {
        Scene::load(path).iter_mut().for_each(|scene| scene.for_each_path(|path| named.push(path.clone())));
    }
    let search_folders: Vec<_> = named.iter().filter(|path| path.is_dir()).cloned().collect();
    let found: Vec<_> =
        named.iter().flat_map(|path| referred_to(path, &search_folders, &Progress::default())).collect();
    [named, found].concat()
}

/// Only meshes refer to files of the kinds that an export writes, so results are not read.
fn referred_to(path: &Path, search_folders: &[PathBuf], progress: &Progress) -> Vec<PathBuf> {
    let extension = formats::extension(path);
    let is_mesh = formats::meshes::FORMATS.iter().any(|format| format.extensions.contains(&&*extension));
    let mut context = ReadContext::within(progress);
    context.search_folders = search_folders.to_vec();
    let Some(model) = is_mesh.then(|| formats::read_model(path, &context).ok()).flatten() else { return Vec::new() };
    let mut found: Vec<_> = pictures_of(&model).chain(context.opened_files()).collect();
    // A run of numbered files has a pattern for its name, and each step may have its own pictures.
    for step in step_files(&model).filter(|step| step != path) {
        found.extend(referred_to(&step, search_folders, progress));
    }
    found
}

fn pictures_of(model: &Model) -> impl Iterator<Item = PathBuf> {
    let textures = model.materials.iter().flat_map(|material| &material.texture);
    textures.flat_map(|texture| files_of(&texture.picture)).map(Path::to_owned)
}

fn step_files(model: &Model) -> impl Iterator<Item = PathBuf> {
    model.timeline.iter().flat_map(|timeline| &timeline.steps).flat_map(|step| step.files.clone())
}
