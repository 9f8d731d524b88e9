//! Beams, polylines and streamlines, as flat bands or lit tubes of one width on the screen. Goes with tube.geom.

use glam::DVec2;

use crate::base::Result;
use crate::gl::{Buffer, Primitive, Program};
use crate::render::batch::{Batch, Pass};
use crate::render::gpu::Gpu;
use crate::render::pane_view::PaneView;
use crate::render::shaders::{Switch, Variant};
use crate::render::vertices::{Subset, Vertices};

pub fn variant(batch: &Batch<'_>) -> Variant {
    let mut variant = Variant::new("tube.vert", "surface.frag").with_geometry("tube.geom");
    variant.set(Switch::Tube, true);
    variant.set(Switch::RoundTube, batch.drawable.line_style.tubes);
    variant
}

pub fn submit(gpu: &mut Gpu, program: &Program, view: &PaneView<'_>, batch: &Batch<'_>, pass: Pass<'_>) -> Result<()> {
    // A line thinner than a pixel would break up between the pixels' centres.
    let radius = (batch.drawable.line_style.width * f64::from(view.line_scale)).max(1.0) / 2.0;
    program.set("u_radius", radius as f32);
    program.set("u_half_size", view.size.as_vec2() / 2.0);
    // A step toward the eye changes device z by (clip z's slope - device z × clip w's slope) / w, and a radius is
    // w / focal length pixels long, so w cancels.
    let slopes = view.pane_from_eye.z_axis;
    let per_pixel = DVec2::new((slopes.z + slopes.w) / 2.0, -slopes.w) / view.focal_length();
    program.set("u_tube_depth", (per_pixel * radius).as_vec2());
    let vertices = Vertices::of(gpu, view, batch, pass, &Subset::All)?;
    let indices = gpu.joined_segments.get(&batch.mesh().segments, |all| Buffer::new(&gpu.gl, &with_neighbors(all)))?;
    gpu.draw(Primitive::LinesWithNeighbors, &vertices.attributes(), &indices, batch.range.clone());
    Ok(())
}

/// Each segment between the far ends of the segments next to it in the list. An end that joins neither stands for itself.
fn with_neighbors(segments: &[[u32; 2]]) -> Vec<[u32; 4]> {
    let joined = |(index, &[from, to]): (usize, &[u32; 2])| {
        let before = segments.get(index.wrapping_sub(1)).filter(|before| before[1] == from);
        let after = segments.get(index + 1).filter(|after| after[0] == to);
        [before.map_or(from, |before| before[0]), from, to, after.map_or(to, |after| after[1])]
    };
    segments.iter().enumerate().map(joined).collect()
}
