//! What an exported program cannot show as Drape does.

use super::bands::are_even;
use super::resources::written_level;
use crate::data::Primitive;
use crate::render::Opacity;
use crate::scene::Interpolation;
use crate::workspace::{Banding, Drawable, ResolvedMaterial, Stage};

/// A sentence for each difference that applies to `stage`.
pub fn warnings(stage: &Stage) -> Vec<String> {
    let pane = stage.main_pane();
    let any_part = |has: &dyn Fn(&Drawable, &ResolvedMaterial) -> bool| {
        pane.drawables
            .iter()
            .any(|drawable| drawable.materials.iter().flatten().any(|resolved| has(drawable, resolved)))
    };
    let any_plot = |has: &dyn Fn(&Banding) -> bool| pane.drawables.iter().flat_map(|drawable| &drawable.plot).any(has);
    let differences = [
        (
            pane.lighting.enabled
                && !pane.lighting.shading.is_at_vertices()
                && any_part(&|_, resolved| !resolved.material.unlit),
            "fixed-function OpenGL lights vertices, not pixels, so highlights and spots are coarser than in Drape",
        ),
        (
            any_part(&|drawable, resolved| {
                matches!(Opacity::of(drawable, resolved), Opacity::Mixed | Opacity::Translucent)
            }),
            "translucent triangles are sorted, not depth-peeled, so those that cross may blend in the wrong order",
        ),
        (
            any_part(&|_, resolved| resolved.units().any(|(.., picture)| written_level(picture) > 0)),
            "fixed-function OpenGL has no tiles, so a large picture is written at a coarser mip level",
        ),
        (
            any_part(&|_, resolved| resolved.units().any(|(_, slot, _)| slot.texturing.anisotropy >= 2.0)),
            "anisotropic filtering is an extension, and each driver does it in its own way",
        ),
        (
            any_plot(&|plot| !are_even(&plot.bands)),
            "uneven bands are sampled into a texture, so their edges move by up to 0.03% of the range",
        ),
        (
            any_part(&|_, resolved| {
                resolved.units().any(|(_, slot, _)| {
                    slot.texturing.interpolation == Interpolation::Affine && slot.texturing.tex_gen.is_some()
                })
            }),
            "generated coordinates are corrected for perspective, even where Drape's are affine",
        ),
        (
            any_part(&|drawable, _| drawable.primitive() != Primitive::Triangles),
            "lines and points are unlit and of one size, not shaded as tubes and discs",
        ),
        (any_part(&|drawable, _| drawable.flow_texture.is_some()), "the flow texture needs a shader, and is left out"),
        (
            pane.items.iter().any(|item| item.content.source.step_count() > 1),
            "a result stays at the step that was exported",
        ),
        (any_plot(&|plot| plot.isolines.is_some()), "isolines need a shader, and are left out"),
        (
            any_part(&|_, resolved| resolved.pbr.is_some()),
            "physically based materials are lit as classic ones, without their maps",
        ),
        (stage.display.graticule, "the graticule needs a shader, and is left out"),
        (stage.panes.len() > 1, "only one of the compared looks is drawn"),
    ];
    differences
        .into_iter()
        .filter(|&(applies, _)| applies)
        .map(|(_, text)| text.to_owned())
        .chain(super::overlays::differences(stage))
        .collect()
}
