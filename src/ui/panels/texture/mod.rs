//! The Texture panel.

mod environment;
mod overlay;
mod stack;

use egui::Ui;
use glam::{DVec2, DVec4};

use super::appearance::{Appearance, say_whose};
use super::thumbnail::Thumbnail;
use crate::base::{Choice, to_digits};
use crate::data::{PictureSource, Wrap};
use crate::scene::{
    BaseFormat, LOD_BIAS, MAX_TEXTURE_UNITS, Object, TexGen, TextureProjection, TextureSettings, Texturing, Tiles,
    ranges,
};
use crate::ui::widgets::{ANY, Row, Scale, Section, Setting, buttons, cells, note, place};
use crate::ui::{Command, Context, Selection, layers};
use crate::workspace::draping::RasterUse;

pub fn show(ui: &mut Ui, context: &mut Context<'_>, subject: &Selection, thumbnail: &mut Thumbnail) {
    ui.add_space(4.0);
    let slot = Appearance::slot(context.workspace, subject);
    let own = slot.and_then(|slot| slot.material.texture.as_ref()).map(|texture| &texture.picture);
    let Some(object) = context.scene.object_mut(subject.object) else { return };
    if !object.layers.is_empty() {
        stack::show(ui, object, own);
    }
    let (layer, count) = (layers::selected(ui.ctx(), object, own.is_some()), object.layers.len() + 1);
    let mut projection = object.textures_mut().nth(layer).and_then(|settings| settings.projection);
    // Only the first layer can differ from part to part.
    let subject = &if layer == 0 { subject.clone() } else { subject.object.into() };
    let Some(mut appearance) = Appearance::of_layer(context, subject, layer) else { return };
    if layer == 0 {
        say_whose(ui, context, subject);
    }
    let (settings, inherited) = (&mut appearance.texture, &appearance.inherited.base.texturing);
    let picture = appearance.inherited.base.picture.as_ref();
    let source = settings.file.clone().map(PictureSource::File).or(inherited.source.clone());
    let source = source.filter(|_| settings.enabled != Some(false) || count > 1);
    match &source {
        Some(source) => thumbnail.show(ui, source, picture),
        None => note(ui, "This surface has no picture. Open one, or drop one beside the model."),
    }
    let can_restore = inherited.source.is_some() && (settings.file.is_some() || settings.enabled.is_some());
    let last_button = match can_restore {
        true => ("Restore", "Goes back to the picture that the model came with.", true),
        false => ("Remove", "Takes the picture off.\nglDisable(GL_TEXTURE_2D)", source.is_some() || count > 1),
    };
    let [open, remove, add] = buttons(
        ui,
        [
            (if source.is_some() { "Replace…" } else { "Open…" }, "Chooses a picture of any size.\nglTexImage2D", true),
            last_button,
            (
                "Add layer…",
                "Lays another picture over this one, up to four.\nglActiveTexture",
                count < MAX_TEXTURE_UNITS,
            ),
        ],
    );
    let removes_layer = remove && count > 1 && inherited.source.is_none() && subject.part.is_none();
    if open && layer == 0 && !settings.is_overlay() || add && count == 1 && source.is_none() {
        *context.selection = Some(subject.clone());
        context.run(Command::OpenPicture);
    } else if open || add {
        stack::choose_picture(ui.ctx(), context, subject.object, if add { count } else { layer });
    } else if remove && !removes_layer {
        (settings.file, settings.enabled) = (None, (!can_restore && inherited.source.is_some()).then_some(false));
    }
    let (id, mut is_projected, mut switched) = (subject.object, false, None);
    overlay::decal_buttons(ui, context, id, layer);
    if source.is_some() && settings.is_overlay() {
        let is_map = projection == Some(TextureProjection::Map);
        Section::open(if is_map { "Map" } else { "Decal" }).show(ui, |ui| {
            let is_grey = picture.is_some_and(|picture| picture.channels().count() <= 2);
            if is_map && is_grey && !context.scene.object(id).is_some_and(Object::is_globe) {
                switched = overlay::shown_as(ui, RasterUse::Map).zip(settings.file.clone());
            }
            overlay::mixing(ui, settings);
            is_projected = coordinates(ui, &mut projection, settings, inherited);
            if is_map {
                overlay::map(ui, context, id, layer, settings);
            } else if let Some((pose, object)) = overlay::pose_of(context, id, layer).zip(context.scene.object(id)) {
                layers::ask_for_handle(ui.ctx(), id, layer);
                overlay::decal(ui, settings, &pose, object);
            }
        });
        Section::folded("Filters").show(ui, |ui| filters(ui, settings, inherited));
    } else if source.is_some() {
        Section::open("Environment").show(ui, |ui| environment::show(ui, settings, inherited));
        Section::open("Sampling").show(ui, |ui| {
            filters(ui, settings, inherited);
            wrapping(ui, settings, inherited);
        });
        Section::open("Placement").show(ui, |ui| {
            is_projected = coordinates(ui, &mut projection, settings, inherited);
            placement(ui, settings, inherited);
        });
        let is_used = settings.format.is_some() || settings.lod_bias.is_some() || settings.interpolation.is_some();
        Section::open_if("Format and detail", is_used).show(ui, |ui| details(ui, settings, inherited));
    }
    if source.is_some() {
        let size = picture.map_or([256; 2], |picture| picture.size());
        Section::open_if("Resampling", settings.resample.is_some()).show(ui, |ui| resampling(ui, settings, size));
        let is_tiled = picture.is_some_and(|picture| picture.levels().is_none());
        Section::open_if("Large pictures", is_tiled).show(ui, |ui| tiles(ui, &mut context.scene.tiles));
    }
    appearance.store(context, subject);
    context.edit(Some(subject.object), |object| match (removes_layer, is_projected) {
        (true, _) => stack::remove(object, layer),
        (_, true) => object.set_projection(layer, projection),
        _ => {}
    });
    overlay::fields(ui, context, id);
    if let Some((to, file)) = switched {
        overlay::switch(context, id, &file, to);
    }
}

/// Says whether `projection` was changed.
fn coordinates(
    ui: &mut Ui,
    projection: &mut Option<TextureProjection>,
    settings: &mut TextureSettings,
    inherited: &Texturing,
) -> bool {
    let kinds = TextureProjection::ALL.iter().map(|&kind| (Some(kind), kind.label()));
    let tip = "Where the coordinates come from. Automatic keeps the model's own. Planar to Box make new ones for the whole mesh, and the rest are worked out as it is drawn. A map goes where its georeference says.\nglTexGeni(GL_TEXTURE_GEN_MODE)";
    let options = [(None, "Automatic".into())].into_iter().chain(kinds);
    let is_changed = Row::new("Projection", tip).options(ui, Setting::new(projection, None), options);
    let (space, name) = match projection.and_then(TextureProjection::tex_gen) {
        Some(TexGen::ObjectLinear) => ("the object's", "GL_OBJECT_PLANE"),
        Some(TexGen::EyeLinear) => ("the viewer's", "GL_EYE_PLANE"),
        _ => return is_changed,
    };
    let mut planes = settings.planes.unwrap_or(inherited.planes);
    for (axis, (letter, constant)) in [("u", "GL_S"), ("v", "GL_T")].into_iter().enumerate() {
        let tip = format!("{letter} = a x + b y + c z + d, in {space} coordinates.\nglTexGenfv({constant}, {name})");
        let plane = Setting::<DVec4>::new(&mut planes[axis], inherited.planes[axis]);
        if Row::new(&format!("Plane {letter}"), &tip).numbers(ui, plane, ["a", "b", "c", "d"], 0.01, ANY) {
            settings.planes = Some(planes).filter(|planes| *planes != inherited.planes);
        }
    }
    is_changed
}

fn details(ui: &mut Ui, settings: &mut TextureSettings, inherited: &Texturing) {
    let label = |format: BaseFormat| match format {
        BaseFormat::Rgb | BaseFormat::Rgba => format.key().to_uppercase(),
        _ => format.label(),
    };
    let formats = BaseFormat::ALL.iter().map(|&format| (Some(format), label(format)));
    let tip =
        "Which components the texture keeps. Luminance and intensity keep red.\nThe internal format of glTexImage2D";
    let options = [(None, "As in the file".into())].into_iter().chain(formats);
    Row::new("Format", tip).options(ui, Setting::new(&mut settings.format, None), options);
    let tip = "Added to the mip level. More is blurrier, and less shimmers.\nglTexParameterf(GL_TEXTURE_LOD_BIAS)";
    let scale = Scale::linear(-4.0..=6.0).typed(LOD_BIAS);
    Row::new("LOD bias", tip).slider(ui, Setting::over(&mut settings.lod_bias, inherited.lod_bias), scale);
    let tip = "Affine spreads the coordinates evenly on the screen, as early hardware did, which bends a slanted picture.\nglHint(GL_PERSPECTIVE_CORRECTION_HINT)";
    Row::new("Interpolation", tip).choice(ui, Setting::over(&mut settings.interpolation, inherited.interpolation));
}

fn filters(ui: &mut Ui, settings: &mut TextureSettings, inherited: &Texturing) {
    let sampler = inherited.sampler;
    Row::new("Magnify", "The filter where a texel covers several pixels.\nglTexParameteri(GL_TEXTURE_MAG_FILTER)")
        .choice(ui, Setting::over(&mut settings.mag_filter, sampler.mag_filter));
    Row::new("Minify", "The filter where a pixel covers several texels.\nglTexParameteri(GL_TEXTURE_MIN_FILTER)")
        .choice(ui, Setting::over(&mut settings.min_filter, sampler.min_filter));
    Row::new(
        "Anisotropy",
        "Keeps the picture sharp where it is seen at a slant.\nglTexParameterf(GL_TEXTURE_MAX_ANISOTROPY)",
    )
    .slider(ui, Setting::over(&mut settings.anisotropy, inherited.anisotropy), Scale::linear(ranges::ANISOTROPY));
}

fn wrapping(ui: &mut Ui, settings: &mut TextureSettings, inherited: &Texturing) {
    let sampler = inherited.sampler;
    let mut wrap = settings.wrap.unwrap_or(sampler.wrap);
    let rows = [
        Row::new("Wrap u", "What lies to the left and right of the picture.\nglTexParameteri(GL_TEXTURE_WRAP_S)"),
        Row::new("Wrap v", "What lies above and below the picture.\nglTexParameteri(GL_TEXTURE_WRAP_T)"),
    ];
    for (axis, row) in rows.into_iter().enumerate() {
        if row.choice(ui, Setting::new(&mut wrap[axis], sampler.wrap[axis])) {
            settings.wrap = Some(wrap).filter(|wrap| *wrap != sampler.wrap);
        }
    }
    if wrap.contains(&Wrap::ClampToBorder) {
        Row::new("Border", "The colour outside the picture.\nglTexParameterfv(GL_TEXTURE_BORDER_COLOR)")
            .color(ui, Setting::over(&mut settings.border_color, inherited.border_color));
        let row = Row::new(
            "Border alpha",
            "The border's opacity, for a picture with alpha.\nThe alpha of GL_TEXTURE_BORDER_COLOR",
        );
        environment::alpha_of(ui, row, &mut settings.border_color, inherited.border_color);
    }
}

fn placement(ui: &mut Ui, settings: &mut TextureSettings, inherited: &Texturing) {
    let as_written = |pair: [f32; 2]| DVec2::from(pair.map(|value| to_digits(value.into(), 7)));
    let matrix = inherited.placement.matrix2;
    let (scale, offset) =
        (as_written([matrix.x_axis.x, matrix.y_axis.y]), as_written(inherited.placement.translation.into()));
    Row::new("Scale", "How many times the picture repeats.\nglScalef on the GL_TEXTURE matrix").numbers(
        ui,
        Setting::over(&mut settings.scale, scale),
        ["u", "v"],
        0.01,
        ANY,
    );
    Row::new("Offset", "Slides the picture, in picture widths.\nglTranslatef on the GL_TEXTURE matrix").numbers(
        ui,
        Setting::over(&mut settings.offset, offset),
        ["u", "v"],
        0.002,
        ANY,
    );
    Row::new("Rotation", "Turns the picture counter-clockwise about its middle.\nglRotatef on the GL_TEXTURE matrix")
        .slider(
            ui,
            Setting::over(&mut settings.rotation, inherited.rotation),
            Scale::linear(-180.0..=180.0).typed(ANY).unit("°"),
        );
    let row = Row::new("Flip", "Mirrors the picture.\nglScalef by -1 on the GL_TEXTURE matrix");
    row.edit(ui, Setting::over(&mut settings.flip, inherited.flip), |ui, rect, mut flip| {
        for ((flipped, label), cell) in flip.iter_mut().zip(["Across", "Up"]).zip(cells(rect, 2)) {
            row.named(&format!("Flip {}", label.to_lowercase())).describe(place(
                ui,
                cell,
                egui::Checkbox::new(flipped, label),
            ));
        }
        Some(flip)
    });
}

fn resampling(ui: &mut Ui, settings: &mut TextureSettings, size: [u32; 2]) {
    let largest = *ranges::RESAMPLE_SIDE.end();
    let nearest = size.map(|side| (f64::from(side).log2().round().exp2() as u32).min(largest));
    Row::new("Resample", "Scales the picture to sides that are powers of two, as old OpenGL needed.\ngluScaleImage")
        .switch(ui, &mut settings.resample, nearest);
    for (side, label) in settings.resample.iter_mut().flatten().zip(["Width", "Height"]) {
        let sides = (0..=largest.ilog2()).map(|power| (1 << power, (1 << power).to_string()));
        Row::new(label, "In texels.\ngluScaleImage").options(ui, side, sides);
    }
}

fn tiles(ui: &mut Ui, tiles: &mut Tiles) {
    note(ui, "A picture that is too large for one texture is cut into cells. These settings hold for the whole scene.");
    let mut size = tiles.snapped_cell_size();
    let sizes = ranges::CELL_SIZES.map(|size| (size, size.to_string()));
    if Row::new("Cell size", "The side of a cell, in texels.\nglTexSubImage3D").options(ui, &mut size, sizes) {
        tiles.cell_size = size;
    }
    Row::new("Mipmaps", "Uses coarser cells where the picture is small on the screen.")
        .checkbox(ui, &mut tiles.mipmaps);
    Row::new("Show cells", "Draws the cells and their levels on the surface.").checkbox(ui, &mut tiles.overlay);
    Row::new("Always cut", "Cuts even the pictures that would fit whole.").checkbox(ui, &mut tiles.force);
    let (least, most) = ranges::TILE_BUDGET_MB.into_inner();
    Row::new("Budget", "The graphics memory that cells may take.").slider(
        ui,
        Setting::new(&mut tiles.budget_mb, Tiles::default().budget_mb),
        Scale::logarithmic(least.into()..=2048.0).typed(least.into()..=most.into()).unit(" MB"),
    );
}
