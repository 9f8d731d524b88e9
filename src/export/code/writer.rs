//! A scene as a C program. Goes with scene.c, its outline, and support.h, which is the same for every scene.

use glam::{DVec3, UVec2};

use super::bands::BandTexture;
use super::line::{call, color, inert, number};
use super::mesh_table::MeshTable;
use super::resources::Resources;
use super::{Line, calls, differences};
use crate::base::Result;
use crate::data::{Bounds, Primitive};
use crate::export::Output;
use crate::render::{has_lines_on_it, line_color};
use crate::scene::{Diagnostic, Object, Scene, Shading, Style, walk};
use crate::workspace::{Drawable, LineKind, ResolvedMaterial, Stage};

/// The program sends each vertex with calls of its own, which past this takes seconds for a frame.
const MAX_PRIMITIVES: usize = 2_000_000;

/// Writes a program that draws `scene` from `time` on, as `stage` has it in a picture of `size`. Returns the ways in
/// which its picture differs from Drape's.
pub fn write_program(
    scene: &Scene,
    stage: &Stage,
    time: f64,
    size: UVec2,
    output: &mut Output<'_>,
) -> Result<Vec<String>> {
    let pane = stage.main_pane();
    if pane.diagnostic != Diagnostic::None {
        return Err("a diagnostic view needs a shader, which a fixed-function program lacks; turn it off first".into());
    }
    let count: usize = pane.drawables.iter().map(|drawable| drawable.surface.model.mesh.primitive_count()).sum();
    if count > MAX_PRIMITIVES {
        let cause = format!(
            "the scene has {count} triangles, lines and points, and a C program draws at most {MAX_PRIMITIVES}"
        );
        return Err(format!("{cause}; hide some objects, or write a GLB").into());
    }
    let first_of_grid = scene.compare.grid().first().map(|variant| variant.apply(&scene.pin())).transpose()?;
    let objects = first_of_grid.as_ref().map_or(&scene.objects, |look| &look.objects);

    let file = inert(&output.path().file_name().unwrap_or_default().to_string_lossy());
    let mut writer = Writer { stage, resources: Resources::new(output), looks: Vec::new() };
    let support = include_str!("support.h").replacen("@vec4@\n", calls::VEC4, 1);
    let support = writer.resources.side_file("support", "h", |out| out.write_all(support.as_bytes()))?;
    let origin = objects.iter().find_map(|object| writer.far_point(object)).unwrap_or_default();
    let drawing = writer.objects(objects, origin)?;

    let is_moving = walk(objects).any(|object| object.spin.is_some() || object.swing.is_some());
    let warnings = differences::warnings(stage);
    let [red, green, blue] = stage.background.rgb().to_array().map(number);
    let settings = format!(
        "enum {{ WIDTH = {}, HEIGHT = {}, SAMPLES = {} }};\n\
         /* The clock's first reading, and its seconds for each real one. */\n\
         static const double start_time = {}, speed = {};",
        size.x,
        size.y,
        if stage.antialias { 4 } else { 0 },
        number(time as f32),
        number(if is_moving { scene.animation.speed as f32 } else { 0.0 }),
    );
    let bounds = if is_moving { swept_bounds(scene, stage) } else { pane.bounds() };
    let gaps = [
        ("@file@", file),
        ("@differences@", warnings.iter().map(|warning| format!("\n * - {warning}")).collect()),
        ("@settings@", settings),
        ("@support@", support),
        ("@declarations@", writer.resources.declarations.trim_end().to_owned()),
        ("@loads@", body(&writer.resources.loads)),
        ("@camera@", body(&calls::camera(&stage.view(size), bounds, origin))),
        ("@lights@", body(&calls::spaced([calls::lights(pane, origin), calls::fog(pane)]))),
        (
            "@looks@",
            writer
                .looks
                .iter()
                .map(|(name, lines)| format!("static void {name}(void) {{\n{}}}\n\n", body(lines)))
                .collect(),
        ),
        ("@background@", format!("{red}, {green}, {blue}")),
        ("@drawing@", body(&drawing)),
    ];
    // Users' words cannot hold an @, so nothing that is filled in is taken for a gap.
    let source =
        gaps.iter().fold(include_str!("scene.c").to_owned(), |text, (gap, filling)| text.replace(gap, filling));
    output.write(|out| out.write_all(source.as_bytes()))?;
    Ok(warnings)
}

fn body(lines: &[Line]) -> String {
    lines.iter().map(|line| format!("    {line}").trim_end().to_owned() + "\n").collect()
}

/// A box around all the places that the moving objects pass through, judged from many moments.
fn swept_bounds(scene: &Scene, stage: &Stage) -> Bounds {
    let drawables = &stage.main_pane().drawables;
    // Squares spread the moments over both the quick motions and the slow ones.
    let moments = (0..64).map(|step| 0.173 * f64::from(step * step));
    let at = |time: f64| {
        drawables.iter().map(move |it| it.surface.bounds.transformed(&scene.world_from_object(it.object, time)))
    };
    moments.flat_map(at).fold(stage.main_pane().bounds(), Bounds::union)
}

struct Writer<'a, 'o> {
    stage: &'a Stage,
    resources: Resources<'a, 'o>,
    /// The functions that set a part's state, by name.
    looks: Vec<(String, Vec<Line>)>,
}

impl<'a> Writer<'a, '_> {
    fn drawables(&self, object: &Object) -> impl Iterator<Item = &'a Drawable> + use<'a> {
        let id = object.id();
        self.stage.main_pane().drawables.iter().filter(move |drawable| drawable.object == id)
    }

    /// The point of `object`'s own space that the program takes for zero. OpenGL's matrices hold seven digits, so a
    /// mesh that lies millions from its origin is brought near before they see it.
    fn origin_of(&self, object: &Object) -> DVec3 {
        let mut own = self.drawables(object).map(|drawable| drawable.surface.model.mesh.origin);
        let is_still = object.spin.is_none() && object.swing.is_none();
        let far = own
            .find(|&origin| origin != DVec3::ZERO)
            .or_else(|| object.children.iter().find_map(|child| self.far_point(child)));
        far.filter(|_| is_still).unwrap_or_default()
    }

    /// [`Writer::origin_of`] in the parent's space, unless it is zero.
    fn far_point(&self, object: &Object) -> Option<DVec3> {
        let origin = Some(self.origin_of(object)).filter(|&origin| origin != DVec3::ZERO)?;
        Some(object.parent_from_object(0.0).transform_point3(origin))
    }

    /// The calls that draw `objects`, in a space whose zero is `origin`.
    fn objects(&mut self, objects: &[Object], origin: DVec3) -> Result<Vec<Line>> {
        let mut groups = Vec::new();
        for object in objects.iter().filter(|object| object.visible) {
            let own_origin = self.origin_of(object);
            let mut inside = calls::placement(object, self.far_point(object).unwrap_or(object.translate) - origin);
            for drawable in self.drawables(object) {
                inside.extend(self.drawable(drawable, own_origin)?);
            }
            inside.extend(self.objects(&object.children, own_origin)?);
            groups.push([vec![Line::comment(&object.label())], pushed(inside)].concat());
        }
        Ok(calls::spaced(groups))
    }

    fn drawable(&mut self, drawable: &Drawable, origin: DVec3) -> Result<Vec<Line>> {
        let (model, label) = (&drawable.surface.model, &drawable.label);
        let mut draws = Vec::new();
        if drawable.runs().next().is_some() && model.mesh.primitive_count() > 0 {
            let has_missing = drawable.values.as_ref().is_some_and(|values| values.missing.is_some());
            let bands = drawable.plot.as_ref().map(|plot| BandTexture::new(&plot.bands));
            let is_faceted =
                self.stage.main_pane().lighting.shading == Shading::Flat && drawable.style != Style::Wireframe;
            let mesh = self.resources.mesh(label, MeshTable::of(drawable, !is_faceted, bands.as_ref()))?;
            let bands = bands.map(|bands| self.resources.bands(bands.image(has_missing))).transpose()?;
            for (parts, _, resolved) in drawable.runs() {
                let mut looks = vec![self.surface_look(drawable, resolved, bands.as_deref())?];
                if drawable.style == Style::WireframeOverSolid {
                    let outlined = vec![call!(glPolygonMode, "GL_FRONT_AND_BACK", "GL_LINE")];
                    looks.push(self.look(
                        "wireframe",
                        [self.ink(LineKind::Edges), calls::culling(drawable, resolved), outlined].concat(),
                    ));
                }
                let is_whole = drawable.primitive() != Primitive::Triangles || parts.len() == model.parts.len();
                let range = || [model.parts[parts.start].triangles.start, model.parts[parts.end - 1].triangles.end];
                draws.extend(looks.into_iter().map(|look| match (!is_whole).then(range) {
                    None => call!(draw, format!("&{mesh}"), look),
                    Some([start, end]) => {
                        call!(draw_part, format!("&{mesh}"), start.to_string(), (end - start).to_string(), look)
                    }
                }));
            }
        }
        let mut all = shifted(draws, model.mesh.origin - origin);
        for lines in drawable.lines.iter().filter(|lines| !lines.segments.is_empty()) {
            let mesh = self.resources.mesh(&format!("{label} {:?}", lines.kind), MeshTable::of_lines(lines))?;
            let look = self.look(&format!("{:?}", lines.kind), self.ink(lines.kind));
            all.extend(shifted(vec![call!(draw, format!("&{mesh}"), look)], lines.origin - origin));
        }
        Ok(all)
    }

    fn surface_look(
        &mut self,
        drawable: &Drawable,
        resolved: &ResolvedMaterial,
        bands: Option<&str>,
    ) -> Result<String> {
        let resolved = &super::overlays::fixed_function(resolved);
        let mut groups = vec![calls::material(self.stage.main_pane(), drawable, resolved)];
        if has_lines_on_it(drawable) {
            groups[0].extend([call!(glEnable, "GL_POLYGON_OFFSET_FILL"), call!(glPolygonOffset, 1.0, 4.0)]);
        }
        for (number, slot, picture) in resolved.units() {
            groups.push(calls::unit(self.stage, drawable, resolved, number, &self.resources.texture(slot, picture)?));
        }
        groups.extend(bands.map(|name| calls::contours(drawable, resolved, name)));
        Ok(self.look(&format!("{} {}", drawable.label, resolved.material.name), calls::spaced(groups)))
    }

    fn ink(&self, kind: LineKind) -> Vec<Line> {
        vec![
            call!(glColor4fv, color(line_color(kind, self.stage.background).extend(1.0))),
            call!(glDepthFunc, "GL_LEQUAL"),
        ]
    }

    /// The name of a function that makes these calls.
    fn look(&mut self, label: &str, lines: Vec<Line>) -> String {
        if let Some((name, _)) = self.looks.iter().find(|(_, known)| *known == lines) {
            return name.clone();
        }
        let name = self.resources.name("look", label);
        self.looks.push((name.clone(), lines));
        name
    }
}

/// `lines`, set in between `glPushMatrix` and `glPopMatrix`.
fn pushed(lines: Vec<Line>) -> Vec<Line> {
    let inside = lines.into_iter().map(|line| Line::plain(format!("    {line}")));
    [call!(glPushMatrix)].into_iter().chain(inside).chain([call!(glPopMatrix)]).collect()
}

fn shifted(draws: Vec<Line>, by: DVec3) -> Vec<Line> {
    if by == DVec3::ZERO || draws.is_empty() {
        draws
    } else {
        pushed([vec![call!(glTranslated, by.x, by.y, by.z)], draws].concat())
    }
}
