//! What a reader is given besides its file.

use std::path::PathBuf;
use std::sync::Mutex;

use super::{ReadError, Source};
use crate::data::{PictureSource, Progress};

/// One read of one model.
#[derive(Default)]
pub struct ReadContext {
    pub progress: Progress,
    /// Where to look for side files that are not beside the model.
    pub search_folders: Vec<PathBuf>,
    /// Told of each picture as soon as it is known, so that it can be decoded while the mesh is still being parsed.
    pub on_picture: Option<PictureListener>,
    opened: Mutex<Vec<PathBuf>>,
}

pub type PictureListener = Box<dyn Fn(&PictureSource) + Send + Sync>;

impl ReadContext {
    /// Opens the model or one of its side files, and remembers it so that it can be watched and never overwritten.
    pub fn open(&self, path: &std::path::Path) -> Result<Source, ReadError> {
        self.opened.lock().expect("no panic while locked").push(path.to_owned());
        Source::open(path)
    }

    pub fn announce(&self, picture: &PictureSource) {
        if let Some(listener) = &self.on_picture {
            listener(picture);
        }
    }

    pub fn opened_files(&self) -> Vec<PathBuf> {
        self.opened.lock().expect("no panic while locked").clone()
    }
}
