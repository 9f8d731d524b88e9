//! `glMaterial`, and what is done with a surface's faces and fragments.

use glam::{Vec3, Vec4};

use super::constant;
use crate::data::{AlphaMode, Primitive};
use crate::export::code::Line;
use crate::export::code::line::{call, color};
use crate::render::{Opacity, hides_bands};
use crate::scene::{ColorMaterial, Cull, Diagnostic, Style};
use crate::workspace::{Drawable, Pane, ResolvedMaterial};

const BOTH: &str = "GL_FRONT_AND_BACK";

pub fn material(pane: &Pane, drawable: &Drawable, resolved: &ResolvedMaterial) -> Vec<Line> {
    let (material, mode) = (&resolved.material, resolved.color_material);
    let has_colors = drawable.surface.model.mesh.colors.is_some() && drawable.plot.is_none();
    let is_lit = pane.lighting.enabled && !material.unlit && drawable.primitive() == Primitive::Triangles;
    let is_white = material.diffuse == Vec4::ONE && (material.ambient == Vec3::ONE || !is_lit);
    let mut lines = vec![Line::comment(format!("Material {}", material.name).trim_end())];
    if is_lit {
        let set = |name: &str, value: Vec4| call!(glMaterialfv, BOTH, name, color(value));
        lines.extend([
            call!(glEnable, "GL_LIGHTING"),
            set("GL_AMBIENT", material.ambient.extend(1.0)),
            set("GL_DIFFUSE", material.diffuse),
        ]);
        if material.specular != Vec3::ZERO || mode == ColorMaterial::Specular {
            lines.extend([
                set("GL_SPECULAR", material.specular.extend(1.0)),
                call!(glMaterialf, BOTH, "GL_SHININESS", material.shininess),
            ]);
        }
        lines.extend((material.emission != Vec3::ZERO).then(|| set("GL_EMISSION", material.emission.extend(1.0))));
        // Multiplying white by a colour is the same as replacing it.
        let mode = if mode == ColorMaterial::Multiply && has_colors && is_white {
            ColorMaterial::AmbientAndDiffuse
        } else {
            mode
        };
        if !matches!(mode, ColorMaterial::Multiply | ColorMaterial::Off) && drawable.plot.is_none() {
            lines.extend((!has_colors).then(|| call!(glColor4fv, color(material.diffuse))));
            lines.extend([call!(glColorMaterial, BOTH, constant(mode)), call!(glEnable, "GL_COLOR_MATERIAL")]);
        }
    } else {
        lines.extend([call!(glDisable, "GL_LIGHTING"), call!(glColor4fv, color(material.diffuse))]);
    }
    if has_colors && mode == ColorMaterial::Multiply && !is_white {
        lines.extend([
            Line::comment("OpenGL has no such mode, so the program sets the material at each vertex"),
            call!(multiply_by_vertex_colors),
        ]);
    }
    match drawable.primitive() {
        Primitive::Triangles => lines.extend(culling(drawable, resolved)),
        Primitive::Lines => lines.push(call!(glLineWidth, drawable.line_style.width)),
        Primitive::Points => lines.push(call!(glPointSize, point_size(pane, drawable))),
    }
    lines.extend((drawable.style == Style::Wireframe).then(|| call!(glPolygonMode, BOTH, "GL_LINE")));
    lines.extend(fragments(drawable, resolved));
    lines
}

/// In pixels. OpenGL's points do not grow as they come nearer, so this suits a view of the whole scene.
fn point_size(pane: &Pane, drawable: &Drawable) -> f64 {
    const PIXELS_ACROSS: f64 = 800.0;
    (2.0 * drawable.point_size().radius(PIXELS_ACROSS / pane.bounds().diagonal(), 1.0)).round().max(1.0)
}

pub fn culling(drawable: &Drawable, resolved: &ResolvedMaterial) -> Vec<Line> {
    match drawable.undrawn_faces(resolved, Diagnostic::None) {
        Cull::None => Vec::new(),
        face => vec![call!(glEnable, "GL_CULL_FACE"), call!(glCullFace, constant(face))],
    }
}

/// The alpha test and blending.
fn fragments(drawable: &Drawable, resolved: &ResolvedMaterial) -> Vec<Line> {
    let test = match (resolved.alpha_test, resolved.material.alpha_mode) {
        (Some(reference), _) => Some(("GL_GREATER", reference)),
        (None, AlphaMode::Mask { cutoff }) if cutoff > 0.0 => Some(("GL_GEQUAL", cutoff)),
        // A hidden band's texels are clear.
        _ => hides_bands(drawable).then_some(("GL_GREATER", 0.0)),
    };
    let test =
        test.map(|(function, reference)| [call!(glEnable, "GL_ALPHA_TEST"), call!(glAlphaFunc, function, reference)]);
    let [source, destination] = resolved.blend.factors().map(constant);
    let blends = matches!(Opacity::of(drawable, resolved), Opacity::Mixed | Opacity::Translucent);
    let blend = blends.then(|| [call!(glEnable, "GL_BLEND"), call!(glBlendFunc, source, destination)]);
    test.into_iter().chain(blend).flatten().collect()
}
