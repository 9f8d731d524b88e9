//! What could not be shown as the scene asks.

use std::path::{Path, PathBuf};

use super::Role;
use crate::data::Warning;
use crate::formats::results::solvers::case_file;
use crate::formats::{Run, Source};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub message: String,
    /// A file that the user could locate. If the document does not name it, the model does, and its folder belongs in
    /// the object's `search`.
    pub missing_file: Option<PathBuf>,
    /// The scene itself asked for it, so a command fails. Otherwise it is a warning.
    pub is_error: bool,
    /// The extract that it is about, or the skin if it is about the threshold.
    pub role: Option<Role>,
}

impl Problem {
    pub fn warning(message: String) -> Self {
        Self { message, missing_file: None, is_error: false, role: None }
    }

    /// An error that may be down to one of `files` being missing.
    pub fn error<'a>(message: impl ToString, files: impl IntoIterator<Item = &'a Path>) -> Self {
        Self {
            message: message.to_string(),
            missing_file: files
                .into_iter()
                .find(|file| !(Source::exists(file) || Run::is_pattern(file) || case_file(file).is_some()))
                .map(Path::to_owned),
            is_error: true,
            role: None,
        }
    }
}

impl From<&Warning> for Problem {
    fn from(warning: &Warning) -> Self {
        Self {
            message: warning.message.clone(),
            missing_file: warning.missing_file.clone(),
            is_error: false,
            role: None,
        }
    }
}
