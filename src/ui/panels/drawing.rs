//! How an object's triangles, lines and points are drawn.

use egui::Ui;

use crate::data::{ModelKind, Primitive};
use crate::filters::NormalMode;
use crate::formats::{self, TableAs};
use crate::scene::{Edges, LineStyle, Object, PointStyle, Style, ranges};
use crate::ui::widgets::{Row, Scale, Setting};
use crate::workspace::Content;

/// The files that hold a table of x, y and z, which is either heights or points.
const TABLES: [&str; 5] = ["csv", "tsv", "txt", "xyz", "pts"];

/// Where the slider rests while the size follows the zoom.
const USUAL_POINT_SIZE: f64 = 3.0;

/// Only the rows for what the object has. Until it is loaded, it is taken to be triangles.
pub fn show(ui: &mut Ui, object: &mut Object, content: Option<&Content>) {
    let is_table = object.file.as_ref().is_some_and(|file| TABLES.contains(&formats::extension(file).as_str()));
    if is_table || object.table != TableAs::Automatic {
        let is_heights = content.is_some_and(|content| {
            content.source.model.kind == ModelKind::Heights && content.source.model.points.is_none()
        });
        let mut shown_as = Some(object.table).filter(|table| *table != TableAs::Automatic);
        let setting = Setting::over(&mut shown_as, if is_heights { TableAs::Heights } else { TableAs::Points });
        let options = [(TableAs::Heights, "Heights"), (TableAs::Points, "Points")];
        if Row::new("Show as", "Joins the table's points into a surface over x and y, or leaves them apart.")
            .options(ui, setting, options)
        {
            object.table = shown_as.unwrap_or_default();
        }
    }
    let has =
        |primitive| content.is_some_and(|it| it.drawables().any(|data| data.surface.model.mesh.primitive == primitive));
    if has(Primitive::Triangles) || content.is_none() {
        if object.skin.is_some() || content.is_some_and(|content| content.source.model.kind == ModelKind::Result) {
            skin(ui, object);
        }
        triangles(ui, object);
    }
    if has(Primitive::Lines) {
        lines(ui, &mut object.lines);
    }
    if has(Primitive::Points) {
        points(ui, &mut object.points);
    }
}

pub fn skin(ui: &mut Ui, object: &mut Object) {
    let usual = Object { extracts: object.extracts.clone(), ..Object::default() }.skin();
    Row::new("Skin", "How the outside shows. Until you set it, it turns to a ghost once something is drawn inside.")
        .choice(ui, Setting::over(&mut object.skin, usual));
}

pub fn lines(ui: &mut Ui, lines: &mut LineStyle) {
    Row::new("Line width", "Of beams, polylines and streamlines, in points on the screen.\nglLineWidth").slider(
        ui,
        Setting::new(&mut lines.width, LineStyle::default().width),
        Scale::logarithmic(0.5..=16.0).typed(ranges::STROKE_POINTS),
    );
    Row::new("Tubes", "Lights the lines as round tubes.").checkbox(ui, &mut lines.tubes);
}

fn points(ui: &mut Ui, points: &mut PointStyle) {
    Row::new(
        "Point size",
        "In points on the screen. Until you set it, it follows the zoom, so that the points close up.\nglPointSize",
    )
    .slider(
        ui,
        Setting::over(&mut points.size, USUAL_POINT_SIZE),
        Scale::logarithmic(0.5..=16.0).typed(ranges::STROKE_POINTS),
    );
    Row::new("Depth shading", "Darkens a point that lies behind its neighbours, which shows a cloud's shape.")
        .checkbox(ui, &mut points.depth_shading);
}

fn triangles(ui: &mut Ui, object: &mut Object) {
    let styles = [(Style::Solid, "Solid"), (Style::Wireframe, "Wireframe"), (Style::WireframeOverSolid, "Both")];
    Row::new("Style", "Filled triangles, their sides, or both. W tries the next.\nglPolygonMode").options(
        ui,
        &mut object.style,
        styles,
    );
    edges(ui, &mut object.edges);
    Row::new("Cull", "Leaves out the faces that point away from you, or toward you.\nglCullFace")
        .choice(ui, &mut object.cull);
    let tip = "The file's own normals, each face's, their mean, or their mean up to the crease angle.\nglNormal3f";
    Row::new("Normals", tip).choice(ui, &mut object.normals);
    if matches!(object.normals, NormalMode::Crease | NormalMode::File) || object.edges == Edges::Feature {
        Row::new("Crease angle", "Faces that meet at more than this angle make a sharp edge.").slider(
            ui,
            Setting::new(&mut object.crease_degrees, Object::default().crease_degrees),
            Scale::linear(ranges::CREASE_DEGREES).unit("°"),
        );
    }
    Row::new("Show normals", "Draws a short line along each normal.\nGL_LINES").checkbox(ui, &mut object.show_normals);
}

pub fn edges(ui: &mut Ui, edges: &mut Edges) {
    Row::new(
        "Mesh edges",
        "Draws the edges of elements, without the diagonals that split them, or only the sharp edges.\nglEdgeFlag",
    )
    .choice(ui, edges);
}
