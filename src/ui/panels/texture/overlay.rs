//! The rows of a map or a decal.

use std::path::{Path, PathBuf};

use egui::Ui;
use glam::DVec3;

use crate::data::Crs;
use crate::filters::overlay::{Placement, Pose};
use crate::formats::images;
use crate::scene::{Decal, Mix, Object, ObjectId, TextureProjection, TextureSettings, ranges};
use crate::ui::aiming::Aim;
use crate::ui::document::name_of;
use crate::ui::widgets::{ANY, Row, Scale, Section, Setting, buttons, note, warning};
use crate::ui::{Context, FileChoice, layers};
use crate::workspace::draping::{self, RasterUse};
use crate::workspace::{Header, is_raster};

const CRS_HINT: &str = "such as EPSG:32632";

/// The buttons that make a decal. `layer` is the one that is being edited.
pub fn decal_buttons(ui: &mut Ui, context: &mut Context<'_>, id: ObjectId, layer: usize) {
    let file = context.scene.object(id).and_then(|object| object.textures().nth(layer));
    let file =
        file.filter(|settings| settings.projection != Some(TextureProjection::Map)).and_then(|it| it.file.clone());
    let project_tip = match file {
        Some(_) => "Throws this picture onto the model from the camera, as a slide projector would.",
        None => "Chooses a picture, and throws it onto the model from the camera as a slide projector would.",
    };
    let is_shown = context.stage.item(id).is_some();
    let add_tip =
        "Chooses a picture, and sticks it on the surface in the middle of the view. Or drop one on the model.";
    let [add, project] =
        buttons(ui, [("Add decal…", add_tip, is_shown), ("Project from this view", project_tip, is_shown)]);
    let egui = ui.ctx().clone();
    match file.filter(|_| project) {
        Some(file) => place(&egui, context, id, file, Some(layer), true),
        None if add || project => {
            let choice = FileChoice::open("Open a picture").filter("Pictures", images::EXTENSIONS);
            context.choose_file(choice, move |context, file| place(&egui, context, id, file, None, project));
        }
        None => {}
    }
}

/// Makes a decal of `file`: in `layer` if it is there already, and from the camera if `is_projected`.
fn place(
    egui: &egui::Context,
    context: &mut Context<'_>,
    id: ObjectId,
    file: PathBuf,
    layer: Option<usize>,
    is_projected: bool,
) {
    let (egui, path) = (egui.clone(), file.clone());
    let then = move |context: &mut Context<'_>, [width, height]: [u32; 2]| {
        let aim = Aim { workspace: context.workspace, stage: context.stage, size: context.viewport_size };
        let (Some(item), Some(object)) = (context.stage.item(id), context.scene.object_mut(id)) else { return };
        let aspect = f64::from(width) / f64::from(height);
        let from_view = aim.decal_from_view(item, object, aspect);
        let on_surface = || aim.decal_at(aim.spot(aim.size.as_dvec2() / 2.0, Some(id))?, object, aspect);
        let facing = Decal { normal: from_view.normal, up: from_view.up, ..Decal::default() };
        let decal = if is_projected { from_view } else { on_surface().unwrap_or(facing) };
        let placed = TextureSettings::decal(file, decal);
        let has_room = object.layers.len() + 1 < crate::scene::MAX_TEXTURE_UNITS;
        let outcome = match layer
            .filter(|&layer| layer > 0 || !has_room)
            .and_then(|it| Some(it).zip(object.textures_mut().nth(it)))
        {
            Some((layer, own)) => {
                (own.projection, own.decal, own.rotation) = (placed.projection, placed.decal, None);
                Ok(layer)
            }
            None => {
                // The first layer is freed, so that the model's own picture shows around the decal.
                object.texture.file.take_if(|_| layer.is_some());
                object.add_overlay(placed, draping::has_own_picture(&item.content.source.model))
            }
        };
        match outcome {
            Ok(layer) => layers::select(&egui, id, layer),
            Err(error) => context.report_error(error),
        }
    };
    context.work("Reading the picture", move |progress| Ok(Header::read(&path, progress)?.size), then);
}

/// The settings that maps and decals share.
pub fn mixing(ui: &mut Ui, settings: &mut TextureSettings) {
    Row::new("Opacity", "How much of what lies below it covers.").slider(
        ui,
        Setting::over(&mut settings.opacity, 1.0),
        Scale::linear(ranges::FRACTION),
    );
    let tip = "Lit shades the picture with the surface, and Unlit keeps its own colours. Multiply darkens what lies below, as a hillshade should.";
    Row::new("Mix", tip).choice(ui, Setting::over(&mut settings.mix, Mix::default()));
}

/// The coordinate systems of a map and of the model under it, and what is amiss between them.
pub fn map(ui: &mut Ui, context: &mut Context<'_>, id: ObjectId, layer: usize, settings: &mut TextureSettings) {
    let Some(content) = context.workspace.content(id) else { return };
    let placed = content.main.overlays.layers.iter().find(|placed| placed.unit == layer);
    let tip =
        "The coordinate system of the map, if its file lacks one or has it wrong: an EPSG code, a PROJ string or WKT.";
    system(ui, Row::new("Map's system", tip), &mut settings.crs, placed.and_then(|placed| placed.crs.as_ref()));
    if let Some(object) = context.scene.object_mut(id).filter(|object| !object.is_globe()) {
        let tip = "The coordinate system of the model's x and y, if its file lacks one or has it wrong.";
        let own = content.source.file_crs.as_ref().or(content.main.overlays.crs.as_ref());
        system(ui, Row::new("Model's system", tip), &mut object.crs, own);
    }
    let name = format!("{}: ", settings.file.as_deref().map(name_of).unwrap_or_default());
    for (_, message) in content.problems.iter().filter_map(|problem| problem.message.split_once(&name)) {
        warning(ui, message);
    }
}

/// `own` is the system that applies while none is stated.
fn system(ui: &mut Ui, row: Row<'_>, stated: &mut Option<String>, own: Option<&Crs>) {
    let parse = |text: &str| {
        Some(text.trim())
            .filter(|text| !text.is_empty())
            .map(|text| Crs::parse(text).map(|_| text.to_owned()))
            .transpose()
    };
    let hint = own.filter(|_| stated.is_none()).map_or(CRS_HINT, Crs::name);
    if let Some(entered) = row.checked_text(ui, stated.as_deref().unwrap_or_default(), hint, parse) {
        *stated = entered;
    }
}

/// The switch between the two things that a raster of one band can be. It returns the one that was chosen.
pub fn shown_as(ui: &mut Ui, mut now: RasterUse) -> Option<RasterUse> {
    let tip = "A raster of one band can be drawn in grey, or give the model a field to contour.";
    let options = [(RasterUse::Map, "Picture"), (RasterUse::Field, "Field")];
    Row::new("Show as", tip).options(ui, &mut now, options).then_some(now)
}

pub fn switch(context: &mut Context<'_>, id: ObjectId, file: &Path, to: RasterUse) {
    let (Some(content), Some(object)) = (context.workspace.content(id), context.scene.object_mut(id)) else { return };
    if let Err(error) = draping::switch(object, &content.source.model, file, to) {
        context.report_error(error);
    }
}

/// A section for each raster that the object has as a field.
pub fn fields(ui: &mut Ui, context: &mut Context<'_>, id: ObjectId) {
    let columns = context.scene.object(id).into_iter().flat_map(|object| &object.columns);
    for file in columns.map(|column| column.file.clone()).filter(|file| is_raster(file)).collect::<Vec<_>>() {
        Section::open(&name_of(&file)).show(ui, |ui| {
            if let Some(to) = shown_as(ui, RasterUse::Field) {
                switch(context, id, &file, to);
            }
            note(ui, &format!("It is the field “{}” in the Contours panel.", draping::field_name(&file)));
        });
    }
}

/// The pose that the decal in `layer` was last drawn with.
pub fn pose_of(context: &Context<'_>, id: ObjectId, layer: usize) -> Option<Pose> {
    let placed = context.workspace.content(id)?.main.overlays.layers.iter().find(|placed| placed.unit == layer)?;
    if let Placement::Decal(decal) = &*placed.placement { Some(decal.pose) } else { None }
}

/// The numbers of a decal's handle.
pub fn decal(ui: &mut Ui, settings: &mut TextureSettings, pose: &Pose, object: &Object) {
    let before = settings.decal.unwrap_or_default().settled(pose, object);
    let (mut decal, speed, positive) = (before, 0.004 * pose.size.x, f64::MIN_POSITIVE..=f64::MAX);
    let (mut position, mut width) = (decal.position.unwrap_or_default(), [decal.width.unwrap_or(pose.size.x)]);
    let axes = ["x", "y", "z"];
    Row::new("Position", "The middle of the picture, in the file's coordinates.").numbers(
        ui,
        &mut position,
        axes,
        speed,
        ANY,
    );
    Row::new("Facing", "The direction that the picture comes from.").numbers(ui, &mut decal.normal, axes, 0.005, ANY);
    Row::new("Width", "The height follows from the picture's proportions.").numbers(
        ui,
        &mut width,
        ["in units"],
        speed,
        positive.clone(),
    );
    let turn = Scale::linear(-180.0..=180.0).typed(ANY).unit("°");
    Row::new("Rotation", "Turns the picture counter-clockwise.").slider(
        ui,
        Setting::over(&mut settings.rotation, 0.0),
        turn,
    );
    let mut depth = decal.depth.map(|depth| [depth]);
    let tip = "How far the picture reaches in front of its position, and behind it. What is hidden from it stays bare at any depth.";
    Row::new("Depth", tip).numbers(ui, Setting::over(&mut depth, [pose.depth]), ["in units"], speed, positive);
    (decal.position, decal.width, decal.depth) = (Some(position), Some(width[0]), depth.map(|[depth]| depth));
    if decal != before && decal.normal != DVec3::ZERO {
        settings.decal = Some(decal);
    }
}
