//! The Texture panel.

use egui::Ui;
use glam::DVec2;

use super::appearance::{Appearance, say_whose};
use super::thumbnail::Thumbnail;
use crate::base::{Choice, to_digits};
use crate::data::{PictureSource, Wrap};
use crate::scene::TextureProjection;
use crate::scene::{Color, Environment, TextureSettings, Texturing, Tiles, ranges};
use crate::ui::widgets::{ANY, Row, Scale, Section, Setting, buttons, cells, note, place};
use crate::ui::{Command, Context, Selection};

pub fn show(ui: &mut Ui, context: &mut Context<'_>, subject: &Selection, thumbnail: &mut Thumbnail) {
    let Some(mut appearance) = Appearance::of(context, subject) else { return };
    ui.add_space(4.0);
    say_whose(ui, context, subject);
    let (settings, inherited) = (&mut appearance.texture, &appearance.inherited.base.texturing);
    let picture = appearance.inherited.base.picture.as_ref();
    let source = settings.file.clone().map(PictureSource::File).or(inherited.source.clone());
    let source = source.filter(|_| settings.enabled != Some(false));
    match &source {
        Some(source) => thumbnail.show(ui, source, picture),
        None => note(ui, "This surface has no picture. Open one, or drop one on the window."),
    }
    let can_restore = inherited.source.is_some() && (settings.file.is_some() || settings.enabled.is_some());
    let [open, remove, restore] = buttons(
        ui,
        [
            (if source.is_some() { "Replace…" } else { "Open…" }, "Chooses a picture of any size.\nglTexImage2D", true),
            ("Remove", "Takes the picture off.\nglDisable(GL_TEXTURE_2D)", source.is_some()),
            ("Restore", "Goes back to the picture that the model came with.", can_restore),
        ],
    );
    if open {
        *context.selection = Some(subject.clone());
        context.run(Command::OpenPicture);
    } else if remove || restore {
        (settings.file, settings.enabled) = (None, (remove && inherited.source.is_some()).then_some(false));
    }
    let mut projection = context.scene.object(subject.object).and_then(|object| object.texture.projection);
    let mut is_projected = false;
    if source.is_some() {
        Section::open("Environment").show(ui, |ui| environment(ui, settings, inherited));
        Section::open("Sampling").show(ui, |ui| sampling(ui, settings, inherited));
        Section::open("Placement").show(ui, |ui| {
            let kinds = TextureProjection::ALL.iter().map(|&kind| (Some(kind), kind.label()));
            let tip = "Makes new texture coordinates for the whole object. Automatic keeps the model's own, where it has any.\nLike glTexGen";
            is_projected = Row::new("Projection", tip).options(ui, Setting::new(&mut projection, None), [(None, "Automatic".into())].into_iter().chain(kinds));
            placement(ui, settings, inherited);
        });
        let size = picture.map_or([256; 2], |picture| picture.size());
        Section::open_if("Resampling", settings.resample.is_some()).show(ui, |ui| resampling(ui, settings, size));
        let is_tiled = picture.is_some_and(|picture| picture.levels().is_none());
        Section::open_if("Large pictures", is_tiled).show(ui, |ui| tiles(ui, &mut context.scene.tiles));
    }
    appearance.store(context, subject);
    if let Some(object) = context.scene.object_mut(subject.object).filter(|_| is_projected) {
        object.texture.projection = projection;
    }
}

fn environment(ui: &mut Ui, settings: &mut TextureSettings, inherited: &Texturing) {
    Row::new(
        "Mode",
        "How the picture is combined with the lit colour. T tries the next.\nglTexEnvi(GL_TEXTURE_ENV_MODE)",
    )
    .choice(ui, Setting::over(&mut settings.env, inherited.env));
    let tip = "The colour that Blend mode shows where the picture is white.\nglTexEnvfv(GL_TEXTURE_ENV_COLOR)";
    let is_blend = settings.env.unwrap_or(inherited.env) == Environment::Blend;
    ui.add_enabled_ui(is_blend, |ui| {
        Row::new("Blend colour", tip).color(ui, Setting::over(&mut settings.env_color, inherited.env_color))
    });
}

fn sampling(ui: &mut Ui, settings: &mut TextureSettings, inherited: &Texturing) {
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
        let Color(mut border) = settings.border_color.unwrap_or(inherited.border_color);
        let row = Row::new(
            "Border alpha",
            "The border's opacity, for a picture with alpha.\nThe alpha of GL_TEXTURE_BORDER_COLOR",
        );
        if row.slider(ui, Setting::new(&mut border[3], inherited.border_color.0[3]), Scale::linear(ranges::FRACTION)) {
            settings.border_color = Some(Color(border));
        }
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
