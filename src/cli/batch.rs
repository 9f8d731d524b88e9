//! `drape render` with `{name}` in its output: one look for many files.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::load::Loaded;
use super::render::Arguments;
use super::{Failure, output};
use crate::export::{Files, HeadlessRenderer, side_files};
use crate::formats;
use crate::image_cache::Purpose;
use crate::scene::{self, Object, Scene};
use crate::workspace::{Workspace, locate};

const NAME: &str = "{name}";

pub fn is_template(output: &Path) -> bool {
    output.to_string_lossy().contains(NAME)
}

/// Prints each file that it writes. A file that fails is reported, and the rest are still done.
pub fn run(arguments: &Arguments, mut files: Files) -> Result<(), Failure> {
    let template = &arguments.output;
    let not_text = || Failure::usage(format!("{}: a name with {NAME} in it must be UTF-8", template.display()));
    let pieces: Vec<_> = template.to_str().ok_or_else(not_text)?.split(NAME).map(OsStr::new).collect();
    let is_scene = |input: &PathBuf| locate(input).is_ok_and(|path| formats::extension(&path) == scene::EXTENSION);
    let (look, subjects) = match &arguments.inputs[..] {
        [first, rest @ ..] if is_scene(first) && !rest.is_empty() && !rest.iter().any(is_scene) => {
            (Some((first, Scene::load(&locate(first)?)?)), rest)
        }
        all => (None, all),
    };
    let all = subjects.to_vec();
    files.protect_lazily(move || all.iter().flat_map(|subject| side_files(subject)).collect());

    let (mut renderer, mut failures) = (HeadlessRenderer::default(), 0);
    for subject in subjects {
        let mut export = || -> Result<(), Failure> {
            let loaded = load(arguments, look.as_ref(), subject)?;
            let path = PathBuf::from(pieces.join(locate(subject)?.file_stem().unwrap_or_default()));
            let folder = path.parent().unwrap_or(&path);
            std::fs::create_dir_all(folder).map_err(|error| format!("{}: {error}", folder.display()))?;
            let saved = arguments.export(loaded, &mut renderer, &path, &mut files)?;
            saved
                .paths
                .iter()
                .try_for_each(|path| output::write(&[path.as_os_str().as_encoded_bytes(), b"\n"].concat()))
        };
        match export() {
            Err(Failure::Input(error)) => {
                let message = error.to_string();
                let is_named = message.contains(&*subject.file_name().unwrap_or_default().to_string_lossy());
                eprintln!(
                    "drape: {}{message}",
                    if is_named { String::new() } else { format!("{}: ", subject.display()) }
                );
                failures += 1;
            }
            other => other?,
        }
    }
    if failures == 0 { Ok(()) } else { Err(format!("{failures} of {} files failed", subjects.len()).into()) }
}

/// `subject` alone, or in the place of the look's first model, or as its picture.
fn load(arguments: &Arguments, look: Option<&(&PathBuf, Scene)>, subject: &Path) -> Result<Loaded, Failure> {
    let (assignments, time) = (&arguments.settings.assignments, arguments.time);
    let Some((look_file, scene)) = look else {
        return arguments.load(&[subject.to_owned()]);
    };
    let (mut scene, path) = (scene.clone(), locate(subject)?);
    arguments.show_view(&mut scene)?;
    let is_picture = formats::is_picture(&path);
    let has_one = |object: &&Object| if is_picture { object.texture.file.is_some() } else { object.file.is_some() };
    let surfaces = || scene::walk(&scene.objects).filter(|object| !object.is_group());
    // A look that names no data at all keeps its settings in an object with neither file nor shape.
    let place = surfaces().find(has_one).or_else(|| surfaces().next()).or(scene.objects.first()).map(Object::id);
    match place.and_then(|id| scene.object_mut(id)) {
        Some(object) if is_picture && !object.is_group() => object.set_picture(path),
        Some(object) if !is_picture => (object.file, object.shape) = (Some(path), None),
        _ => return arguments.load(&[look_file.into(), path]),
    }
    Loaded::of(Workspace::headless(Purpose::OneShot), scene, &[look_file.into()], assignments, time)
}
