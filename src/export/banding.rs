//! Bands for the formats that give each shape one flat colour.

use crate::analysis::{Bands, Class, MAX_BANDS, Rgb8};
use crate::base::{Progress, Result};
use crate::data::{Filter, Primitive};
use crate::workspace::Drawable;

/// `bands`, with a blend drawn as many narrow flat ones.
pub fn stepped(bands: &Bands) -> Bands {
    if bands.filter == Filter::Nearest {
        return bands.clone();
    }
    let parts = (MAX_BANDS / bands.colors.len()).min(16);
    let within = |band: &[f64]| {
        let (from, width) = (band[0], band[1] - band[0]);
        (0..parts).map(move |part| from + width * part as f64 / parts as f64)
    };
    let edges: Vec<_> = bands.edges.windows(2).flat_map(within).chain(bands.edges.last().copied()).collect();
    let colors = edges.windows(2).map(|band| bands.color(band[0].midpoint(band[1]))).collect();
    let hidden = bands.hidden.iter().flat_map(|&hidden| std::iter::repeat_n(hidden, parts)).collect();
    Bands { edges, colors, hidden, ..bands.clone() }
}

/// Visits what is drawn of a drawable's lines or points: the two vertices of a segment, the shares of the way between
/// them at which a stretch begins and ends, and its band's colour if it has one. A point is a segment of no length.
pub fn for_each_stretch(
    drawable: &Drawable,
    progress: &Progress,
    mut visit: impl FnMut([usize; 2], [f64; 2], Option<Rgb8>),
) -> Result<()> {
    let mesh = &drawable.surface.model.mesh;
    let banded = drawable.plot.as_ref().map(|plot| stepped(&plot.bands)).zip(drawable.values.as_ref());
    for index in 0..mesh.primitive_count() {
        progress.check()?;
        let ends =
            if mesh.primitive == Primitive::Lines { mesh.segments[index].map(|end| end as usize) } else { [index; 2] };
        let Some((bands, values)) = &banded else {
            visit(ends, [0.0, 1.0], None);
            continue;
        };
        Class::along(ends.map(|end| values.exact[end]), &bands.edges, |class, shares| {
            if !bands.is_hidden(class) {
                visit(ends, shares, Some(bands.flat_color(class)));
            }
        });
    }
    Ok(())
}
