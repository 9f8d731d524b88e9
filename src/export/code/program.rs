//! A stage as a C program. Goes with program.c.

use glam::{DAffine3, DMat4, DVec3, UVec2};

use super::bands::BandTexture;
use super::data::{Data, embedded_patch};
use super::line::{call, inert, number};
use super::{Line, limits, state};
use crate::base::{Handle, Progress, Result};
use crate::data::Channels;
use crate::data::picture::Picture;
use crate::render::{Opacity, has_lines_on_it, hides_bands, line_color};
use crate::scene::{Diagnostic, Projection, Shading, Style, View};
use crate::workspace::{Drawable, LineKind, ResolvedMaterial, Stage};

/// Past these, the source is no longer something to read or to compile in a moment.
const MAX_TRIANGLES: usize = 250_000;
const MAX_PICTURE_BYTES: u64 = 64 << 20;

/// Drivers may round an alpha test's reference to eight bits.
const LEAST_ALPHA: f32 = 0.004;

const TEMPLATE: &str = include_str!("program.c");

pub struct Program {
    pub source: String,
    /// What it cannot show as Drape does. Its opening comment says the same.
    pub warnings: Vec<String>,
}

impl Program {
    /// Draws `stage` as in a picture of `size`.
    pub fn of(stage: &Stage, size: UVec2, progress: &Progress) -> Result<Self> {
        if stage.main_pane().diagnostic != Diagnostic::None {
            return Err(
                "a diagnostic view needs a shader, which a fixed-function program lacks; turn it off first".into()
            );
        }
        check_size(stage)?;
        let (pane, view) = (stage.main_pane(), stage.view(size));
        let (data, textures, functions, parts) = Default::default();
        let mut writer = Writer { stage, view, data, textures, functions, parts };
        for (index, drawable) in pane.drawables.iter().enumerate() {
            progress.report(index as f32 / pane.drawables.len() as f32)?;
            writer.drawable(index, drawable)?;
        }
        let warnings = limits::warnings(stage);
        let mut differences: String = warnings.iter().map(|warning| format!(" * - {warning}\n")).collect();
        differences += " * - the legend, axes, grid, labels and markers are left out, and nothing moves";
        let [red, green, blue] = stage.background.rgb().to_array().map(number);
        let settings = format!(
            "enum {{ WIDTH = {}, HEIGHT = {}, SAMPLES = {} }};\nstatic const GLfloat background[] = {{{red}, {green}, {blue}}};\n\
             /* From the eye to the point that a drag turns the scene about. */\nstatic const GLfloat distance = {};",
            size.x,
            size.y,
            if stage.antialias { 4 } else { 0 },
            number(view.distance() as f32),
        );
        let scene = [
            function("set_projection(double aspect)", &[projection(&view, stage)]),
            function("set_lights(void)", &state::lights(pane)),
            writer.functions,
            format!("static const Part parts[] = {{\n{}    {{0}},\n}};\n", writer.parts),
        ];
        let camera = format!("static const GLfloat camera[] = {};\n\n", matrix(view.eye_from_world()));
        let data = [camera, writer.data.text, function("upload_textures(void)", &writer.data.uploads)];
        // Users' names cannot hold an @, so nothing that is filled in is taken for a gap.
        let gaps = [
            ("@differences@", differences),
            ("@settings@", settings),
            ("@scene@", scene.concat()),
            ("@data@", data.concat()),
        ];
        let source =
            gaps.iter().fold(TEMPLATE.to_owned(), |text, (gap, filling)| text.replacen(gap, filling.trim_end(), 1));
        Ok(Self { source, warnings })
    }
}

fn check_size(stage: &Stage) -> Result<()> {
    let drawables = &stage.main_pane().drawables;
    let triangles: usize = drawables.iter().map(|drawable| drawable.surface.model.mesh.triangles.len()).sum();
    if triangles > MAX_TRIANGLES {
        return Err(format!(
            "the scene has {triangles} triangles, and a C program holds at most {MAX_TRIANGLES}; hide some objects, or write a GLB"
        ).into());
    }
    let pictures = drawables
        .iter()
        .flat_map(|drawable| drawable.materials.iter().flatten())
        .flat_map(|resolved| &resolved.base.picture);
    let sizes: rustc_hash::FxHashMap<_, _> = pictures
        .map(|it| (std::sync::Arc::as_ptr(&it.0), embedded_patch(it).region.area() * it.channels().count() as u64))
        .collect();
    match sizes.values().sum::<u64>() {
        bytes if bytes > MAX_PICTURE_BYTES => Err(format!(
            "the scene's pictures take {} MB, and a C program holds at most {} MB; hide some objects, or write a GLB",
            bytes.div_ceil(1 << 20),
            MAX_PICTURE_BYTES >> 20
        )
        .into()),
        _ => Ok(()),
    }
}

fn projection(view: &View, stage: &Stage) -> Line {
    let [near, far] = view.depth_range(stage.main_pane().bounds());
    let (function, top) = match view.projection {
        Projection::Perspective => ("glFrustum", near * (view.fov.to_radians() / 2.0).tan()),
        Projection::Orthographic => ("glOrtho", view.height / 2.0),
    };
    let [left, right] = [-top, top].map(|side| format!("{} * aspect", number(side as f32)));
    Line::call(function, &[&left, &right, &-top, &top, &near, &far])
}

fn function(signature: &str, lines: &[Line]) -> String {
    let body: String = lines.iter().map(|line| format!("    {line}").trim_end().to_owned() + "\n").collect();
    format!("static void {signature} {{\n{body}}}\n\n")
}

fn matrix(transform: DAffine3) -> String {
    format!("{{{}}}", DMat4::from(transform).as_mat4().to_cols_array().map(number).join(", "))
}

struct Writer<'a> {
    stage: &'a Stage,
    view: View,
    data: Data,
    /// The texture object of each picture, in each format that it is kept in.
    textures: Vec<(Handle<Picture>, Channels, String)>,
    functions: String,
    /// The rows of program.c's table.
    parts: String,
}

impl Writer<'_> {
    fn drawable(&mut self, index: usize, drawable: &Drawable) -> Result<()> {
        let (pane, model) = (self.stage.main_pane(), &drawable.surface.model);
        let bands = drawable.plot.as_ref().map(|plot| BandTexture::new(&plot.bands));
        let mesh = self.mesh(index, drawable, bands.as_ref());
        let contours = bands.map(|bands| state::contours(drawable, &self.data.texture(&bands.image(), Channels::Rgba)));
        let runs: Vec<_> = drawable.runs().collect();
        let mut written = rustc_hash::FxHashSet::default();
        for (parts, slot, resolved) in runs {
            let name = format!("set_look_{index}_{slot}");
            if written.insert(slot) {
                let mut lines = [state::material(pane, drawable, resolved), self.texture(resolved)?].concat();
                lines.extend(contours.iter().flatten().cloned());
                lines.extend(has_lines_on_it(drawable).then(give_way_to_lines).into_iter().flatten());
                self.define(&name, drawable, &lines);
            }
            let (least_alpha, blends) = match Opacity::of(drawable, resolved) {
                Opacity::Opaque => (if hides_bands(drawable) { LEAST_ALPHA } else { 0.0 }, false),
                Opacity::Cut(cutoff) => (cutoff.max(LEAST_ALPHA), false),
                Opacity::Mixed => (0.999, true),
                Opacity::Translucent => (2.0, true),
            };
            let (first, end) = (model.parts[parts.start].triangles.start, model.parts[parts.end - 1].triangles.end);
            let range = format!("&{mesh}, {first}, {}", end - first);
            self.parts += &format!("    {{{name}, {range}, {}, {}}},\n", number(least_alpha), u8::from(blends));
            if drawable.style == Style::WireframeOverSolid {
                self.parts += &format!("    {{set_wireframe_{index}, {range}, 0, 0}},\n");
            }
        }
        if drawable.style == Style::WireframeOverSolid && !written.is_empty() {
            let lines = [
                self.ink(LineKind::Edges),
                state::culling(drawable),
                vec![call!(glPolygonMode, "GL_FRONT_AND_BACK", "GL_LINE")],
            ];
            self.define(&format!("set_wireframe_{index}"), drawable, &lines.concat());
        }
        self.lines(index, drawable);
        Ok(())
    }

    fn define(&mut self, name: &str, drawable: &Drawable, lines: &[Line]) {
        self.functions += &format!("/* {} */\n{}", inert(&drawable.label), function(&format!("{name}(void)"), lines));
    }

    fn ink(&self, kind: LineKind) -> Vec<Line> {
        vec![call!(glColor3fv, line_color(kind, self.stage.background).to_array()), call!(glDepthFunc, "GL_LEQUAL")]
    }

    fn texture(&mut self, resolved: &ResolvedMaterial) -> Result<Vec<Line>> {
        let Some(picture) = &resolved.base.picture else { return Ok(Vec::new()) };
        let internal = state::internal_channels(picture.channels(), resolved.base.texturing.env);
        let known = self.textures.iter().position(|known| (&known.0, known.1) == (picture, internal));
        if known.is_none() {
            let images = picture.read(&[embedded_patch(picture)])?;
            self.textures.push((picture.clone(), internal, self.data.texture(&images[0], internal)));
        }
        Ok(state::texture(self.stage, resolved, &self.textures[known.unwrap_or(self.textures.len() - 1)].2))
    }

    /// Returns its name.
    fn mesh(&mut self, index: usize, drawable: &Drawable, bands: Option<&BandTexture<'_>>) -> String {
        let (mesh, name) = (&drawable.surface.model.mesh, format!("mesh_{index}"));
        let is_flat = self.stage.main_pane().lighting.shading == Shading::Flat && drawable.style != Style::Wireframe;
        let normals = mesh.normals.as_ref().filter(|_| !is_flat).map_or(&[][..], |it| bytemuck::cast_slice(it));
        let uvs = mesh.uvs.as_ref().filter(|_| drawable.table.has_pictures());
        let colors = mesh.colors.as_ref().filter(|_| bands.is_none()).map_or(&[][..], |it| it.as_flattened());
        let values = bands.zip(drawable.values.as_ref());
        let values: Vec<_> =
            values.iter().flat_map(|(bands, values)| values.exact.iter().map(|&it| bands.coordinate(it))).collect();
        let arrays = [
            self.data.indices(format!("{name}_indices"), mesh.triangles.as_flattened()),
            self.data.floats(format!("{name}_positions"), bytemuck::cast_slice(&mesh.positions)),
            self.data.floats(format!("{name}_normals"), normals),
            self.data.floats(format!("{name}_uvs"), uvs.map_or(&[][..], |it| bytemuck::cast_slice(it))),
            self.data.floats(format!("{name}_values"), &values),
            self.data.bytes(format!("{name}_colors"), colors),
        ];
        self.place(&name, drawable, mesh.origin, 3, &arrays.join(", "));
        name
    }

    fn lines(&mut self, index: usize, drawable: &Drawable) {
        for (set, lines) in drawable.lines.iter().enumerate().filter(|(_, lines)| !lines.segments.is_empty()) {
            let name = format!("lines_{index}_{set}");
            let indices = self.data.indices(format!("{name}_indices"), lines.segments.as_flattened());
            let positions = self.data.floats(format!("{name}_positions"), bytemuck::cast_slice(&lines.positions));
            self.place(&name, drawable, lines.origin, 2, &format!("{indices}, {positions}, NULL, NULL, NULL, NULL"));
            self.define(&format!("set_{name}"), drawable, &self.ink(lines.kind));
            self.parts += &format!("    {{set_{name}, &{name}, 0, {}, 0, 0}},\n", lines.segments.len());
        }
    }

    /// Defines a `Mesh`. Its matrix is multiplied out in f64, so that a distant origin costs no digits.
    fn place(&mut self, name: &str, drawable: &Drawable, origin: DVec3, corners: u8, arrays: &str) {
        let eye_from_mesh =
            self.view.eye_from_world() * drawable.world_from_object * DAffine3::from_translation(origin);
        let (is_mirrored, matrix) = (u8::from(eye_from_mesh.matrix3.determinant() < 0.0), matrix(eye_from_mesh));
        self.data.text +=
            &format!("static const Mesh {name} = {{\n    {matrix},\n    {is_mirrored}, {corners}, {arrays},\n}};\n\n");
    }
}

fn give_way_to_lines() -> [Line; 2] {
    [call!(glEnable, "GL_POLYGON_OFFSET_FILL"), call!(glPolygonOffset, 1.0, 4.0)]
}
