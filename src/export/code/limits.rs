//! What an exported program cannot show as Drape does.

use super::bands::are_even;
use super::data::embedded_level;
use crate::render::Opacity;
use crate::scene::Shading;
use crate::workspace::{Banding, Drawable, ResolvedMaterial, Stage};

/// A sentence for each difference that applies to `stage`.
pub fn warnings(stage: &Stage) -> Vec<String> {
    let pane = stage.main_pane();
    let any_look = |has: &dyn Fn(&Drawable, &ResolvedMaterial) -> bool| {
        pane.drawables
            .iter()
            .any(|drawable| drawable.materials.iter().flatten().any(|resolved| has(drawable, resolved)))
    };
    let any_plot = |has: &dyn Fn(&Banding) -> bool| pane.drawables.iter().flat_map(|drawable| &drawable.plot).any(has);
    let differences = [
        (
            pane.lighting.enabled
                && pane.lighting.shading != Shading::Vertex
                && any_look(&|_, resolved| !resolved.material.unlit),
            "fixed-function OpenGL lights vertices, not pixels, so highlights and spots are coarser than in Drape",
        ),
        (
            any_look(&|drawable, resolved| {
                matches!(Opacity::of(drawable, resolved), Opacity::Mixed | Opacity::Translucent)
            }),
            "translucent triangles are sorted, not depth-peeled, so those that cross may blend in the wrong order",
        ),
        (
            any_look(&|_, resolved| resolved.base.picture.as_ref().is_some_and(|picture| embedded_level(picture) > 0)),
            "fixed-function OpenGL has no tiles, so a large picture is embedded at a coarser mip level",
        ),
        (
            any_look(&|_, resolved| resolved.base.picture.is_some() && resolved.base.texturing.anisotropy >= 2.0),
            "anisotropic filtering is an extension, and each driver does it in its own way",
        ),
        (
            any_plot(&|plot| !are_even(&plot.bands)),
            "uneven bands are sampled into a texture, so their edges move by up to 0.03% of the range",
        ),
        (any_plot(&|plot| plot.isolines.is_some()), "isolines need a shader, and are left out"),
        (stage.display.graticule, "the graticule needs a shader, and is left out"),
        (stage.panes.len() > 1, "only one of the compared looks is drawn"),
    ];
    differences.into_iter().filter(|&(applies, _)| applies).map(|(_, text)| text.to_owned()).collect()
}
