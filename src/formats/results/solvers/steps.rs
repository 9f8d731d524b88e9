//! From a reader's steps to the model that shows one of them.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use crate::base::{Error, Result, lock};
use crate::data::{Field, Model, Step, StepKind, Warning};
use crate::formats::ReadContext;
use crate::formats::results::dataset::{Array, DataSet, Role};
use crate::formats::results::model::{self, MeshCache};

/// A file that has not changed for this long is taken to be finished.
const WRITING_PAUSE: Duration = Duration::from_secs(60);

/// What a result holds at one step.
pub struct State {
    pub mesh: DataSet,
    /// In the order in which they are offered.
    pub fields: Vec<Field>,
    pub warnings: Vec<Warning>,
    /// See [`Model::patches_are_extra`].
    pub patches_are_extra: bool,
}

impl State {
    pub fn new(mesh: &DataSet, fields: Vec<Field>) -> Self {
        Self { mesh: mesh.clone(), fields, warnings: Vec::new(), patches_are_extra: false }
    }
}

/// Opens the result `path`, whose steps are each read by `read`. Without steps, step 0 is a bare mesh.
///
/// `folders` are those in which a running solver adds steps.
pub fn open(
    path: &Path,
    steps: Vec<Step>,
    folders: Vec<PathBuf>,
    context: &ReadContext,
    read: impl Fn(usize, &ReadContext) -> Result<State> + Send + Sync + 'static,
) -> Result<Model> {
    let cache = MeshCache::default();
    let build = move |step, context: &ReadContext| {
        let State { mut mesh, fields, warnings, patches_are_extra } = read(step, context)?;
        mesh.arrays.extend(fields.into_iter().map(|field| Array { field, role: Role::Plain }));
        let mut model = cache.build(mesh, &context.progress)?;
        model.warnings.extend(warnings);
        Ok(Model { patches_are_extra, ..model })
    };
    if steps.is_empty() {
        return build(0, context).and_then(model::require_geometry);
    }
    let (path, is_single) = (path.to_owned(), steps.len() == 1);
    let model = context.read_steps(steps, folders, move |step, context| {
        build(step, context).map_err(|fault: Error| fault.in_file(&path))
    })?;
    // One step of many may well be empty.
    if is_single { model::require_geometry(model) } else { Ok(model) }
}

/// A step that has a number and no time.
pub fn numbered(step: usize) -> Step {
    Step { kind: StepKind::Case, ..Step::at_time(step as f64 + 1.0) }
}

/// Whether a solver may still be writing a file.
pub fn is_being_written(path: &Path) -> bool {
    let modified = path.metadata().and_then(|metadata| metadata.modified());
    // A file server's clock may run ahead of this one.
    modified.is_ok_and(|time| time.elapsed().unwrap_or_default() < WRITING_PAUSE)
}

/// The mesh that was read last, which the next step shares if it has the same key.
pub struct Latest<Key, Value>(Mutex<Option<(Key, Arc<Value>)>>);

impl<Key, Value> Default for Latest<Key, Value> {
    fn default() -> Self {
        Self(Mutex::new(None))
    }
}

impl<Key: PartialEq, Value> Latest<Key, Value> {
    pub fn get_or_read(&self, key: Key, read: impl FnOnce() -> Result<Value>) -> Result<Arc<Value>> {
        if let Some((_, value)) = lock(&self.0).as_ref().filter(|(held, _)| *held == key) {
            return Ok(value.clone());
        }
        // No lock is held while reading, since the thread may take up other work that wants a step.
        let value = Arc::new(read()?);
        *lock(&self.0) = Some((key, value.clone()));
        Ok(value)
    }
}
