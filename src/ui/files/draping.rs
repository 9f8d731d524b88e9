//! Pictures that go to a place of their own on an object that is already there: maps, fields and decals.

use std::path::{Path, PathBuf};

use crate::base::{Progress, Result};
use crate::formats::{self, Source, images};
use crate::scene::{Object, ObjectId, TextureSettings};
use crate::ui::aiming::{Aim, Spot};
use crate::ui::document::name_of;
use crate::ui::layers;
use crate::ui::messages::{Card, Topic};
use crate::ui::panels::{self, Tab};
use crate::ui::session::Session;
use crate::ui::tasks::{Task, TaskKind};
use crate::workspace::draping::{self, Raster, RasterUse, Site};

/// Puts `paths` on the object `id` if they are all rasters that belong there, and otherwise gives them to `or_else`.
pub fn maps(
    session: &mut Session,
    id: ObjectId,
    paths: Vec<PathBuf>,
    or_else: impl FnOnce(&mut Session, Vec<PathBuf>) + 'static,
) {
    let are_images = paths.iter().all(|path| images::EXTENSIONS.contains(&formats::extension(path).as_str()));
    let item = session.stage.item(id).zip(session.document.scene.object(id));
    let site =
        item.map(|(item, object)| Site::new(object, &item.content.source.model, item.main.surface.bounds.into()));
    let Some(site) = site.filter(|_| are_images) else { return or_else(session, paths) };
    // In an example, a map that has nothing to do with it is meant to be looked at by itself.
    let must_meet = session.document.is_example();
    let sort = move |_: &Progress| {
        let use_of = |path: &PathBuf| {
            let raster =
                Raster::open(&crate::workspace::locate(path).ok()?).filter(|it| !must_meet || it.meets(&site))?;
            Some((raster.use_on(&site)?, raster.path))
        };
        Ok((paths.iter().map(use_of).collect::<Option<Vec<_>>>(), paths))
    };
    let then = move |session: &mut Session, (uses, paths): (Option<Vec<_>>, _)| match uses {
        Some(uses) => uses.into_iter().for_each(|(how, path): (RasterUse, PathBuf)| put(session, id, &path, how)),
        None => or_else(session, paths),
    };
    session.tasks.push(Task::start(TaskKind::Other, session.workspace.waker(), sort, then));
}

fn put(session: &mut Session, id: ObjectId, path: &Path, how: RasterUse) {
    let (Some(content), Some(object)) = (session.workspace.content(id), session.document.scene.object_mut(id)) else {
        return;
    };
    let outcome = draping::drape(object, &content.source.model, path, how).map(|()| object.layers.len());
    let role = if how == RasterUse::Map { "a map" } else { "a field" };
    let notice = format!("Put {} on {} as {role}", name_of(path), object.label());
    if show(session, id, path, outcome) {
        session.context().notify(notice);
        if how == RasterUse::Field {
            panels::select(&session.egui, Tab::Contours);
        }
    }
}

/// Brings the new layer up in the Texture panel, or says why there is none.
fn show(session: &mut Session, id: ObjectId, path: &Path, layer: Result<usize>) -> bool {
    match &layer {
        Ok(layer) => {
            session.selection = Some(id.into());
            session.preferences.remember(path);
            layers::select(&session.egui, id, *layer);
            panels::select(&session.egui, Tab::Texture);
        }
        Err(error) => session.context().report_error(error),
    }
    layer.is_ok()
}

/// Puts the picture at `path` on `spot` as a decal, and offers to give it to `or_else` in its place. That also gets a
/// map of the world that is dropped on a globe, and any other file. It is told whether the file is a picture.
pub fn decal(
    session: &mut Session,
    spot: Spot,
    path: PathBuf,
    or_else: impl FnOnce(&mut Session, PathBuf, bool) + 'static,
) {
    let measure = move |_: &Progress| {
        let path = crate::workspace::locate(&path)?;
        let size = formats::is_picture(&path).then(|| images::size_of(&Source::open(&path)?)).and_then(Result::ok);
        Ok((size.map(|[width, height]| f64::from(width) / f64::from(height)), path))
    };
    let then = move |session: &mut Session, (aspect, path): (Option<f64>, PathBuf)| {
        let (id, aim) =
            (spot.object, Aim { workspace: &session.workspace, stage: &session.stage, size: session.viewport_size });
        let (Some(content), Some(object)) = (session.workspace.content(id), session.document.scene.object_mut(id))
        else {
            return;
        };
        let is_picture = aspect.is_some();
        let aspect =
            aspect.filter(|aspect| !(object.is_globe() && (aspect - 2.0).abs() < 0.02 && !may_have_alpha(&path)));
        let Some(decal) = aspect.and_then(|aspect| aim.decal_at(spot, object, aspect)) else {
            return or_else(session, path, is_picture);
        };
        let has_own_picture = draping::has_own_picture(&content.source.model);
        let outcome = object.add_overlay(TextureSettings::decal(path.clone(), decal), has_own_picture);
        let text = match show(session, id, &path, outcome) {
            true => format!("{} is on the surface as a decal.", name_of(&path)),
            false => format!("{} can still take the place of the texture.", name_of(&path)),
        };
        let instead = Box::new(move |session: &mut Session| {
            session.document.scene.object_mut(id).into_iter().for_each(|object| remove_last(object, &path));
            or_else(session, path, true);
        });
        session.messages.withdraw(Topic::Decal);
        session.messages.offer(Card { topic: Topic::Decal, text, buttons: vec![("Use it as the texture", instead)] });
    };
    session.tasks.push(Task::start(TaskKind::Other, session.workspace.waker(), measure, then));
}

/// A logo that happens to have the proportions of a map of the world is told from one by its alpha.
fn may_have_alpha(path: &Path) -> bool {
    let is_png = formats::extension(path) == "png";
    let open = || images::ImageFile::open(&Source::open(path)?);
    is_png && open().is_ok_and(|file| file.raster.channels().has_alpha())
}

fn remove_last(object: &mut Object, path: &Path) {
    let last = object.layers.iter().rposition(|layer| layer.is_overlay() && layer.file.as_deref() == Some(path));
    last.into_iter().for_each(|index| drop(object.layers.remove(index)));
}
