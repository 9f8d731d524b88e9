//! From a fragment's traced slots to its part of the chain.

use glam::{DVec2, UVec2, Vec4Swizzles};

use super::chain::{BandClass, Banding, Illumination, Layer, LightParts, Texturing, bytes};
use super::texels::{self, Sample};
use super::tracer::{Fragment, Slot, Slots, Tracer};
use crate::base::Result;
use crate::render::batch::Batch;
use crate::render::{Shot, textures};
use crate::scene::Diagnostic;
use crate::workspace::{Pick, Sight};

/// `pick` is the fragment's point in f64, and `showing` what the layers in front leave of the pixel.
pub fn trace(
    tracer: &mut Tracer<'_>,
    fragment: &Fragment<'_>,
    pick: &Pick<'_>,
    showing: f32,
    waits: bool,
) -> Result<Layer> {
    let (shot, batch) = (tracer.shot, &fragment.batch);
    let is_lit =
        shot.pane.diagnostic == Diagnostic::None && shot.pane.lighting.enabled && !batch.resolved.material.unlit;
    let slots = tracer.slots(fragment, if is_lit { shot.pane.lights.len() } else { 0 })?;
    let (texture, band) = (texturing(&slots, shot, batch, pick, waits)?, banding(&slots, batch, pick));

    let unbanded = slots[Slot::Unbanded].xyz();
    let is_on_graticule =
        !slots[Slot::Result].xyz().abs_diff_eq(band.as_ref().map_or(unbanded, |band| band.result), 1e-5);
    let color = tracer.color(fragment)?;
    Ok(Layer {
        object: pick.item.label.clone(),
        part: pick.part_name(),
        triangle: pick.hit.triangle,
        is_front: fragment.is_front,
        position: pick.world_position(),
        object_position: pick.local_position(),
        normal: (shot.view.axes().as_mat3() * slots[Slot::Normal].xyz()).normalize_or_zero(),
        uv: pick.uv(),
        lighting: is_lit.then(|| illumination(&slots, shot)),
        primary: slots[Slot::Primary],
        texture,
        diagnostic: (shot.pane.diagnostic != Diagnostic::None).then_some((shot.pane.diagnostic, unbanded)),
        band,
        is_on_graticule,
        color,
        share: showing * color.w,
    })
}

fn illumination(slots: &Slots, shot: &Shot<'_>) -> Illumination {
    let lights = slots.lights().iter().map(|[ambient, diffuse, specular]| LightParts {
        n_dot_l: diffuse.w,
        strength: ambient.w,
        ambient: ambient.xyz(),
        diffuse: diffuse.xyz(),
        specular: specular.xyz(),
    });
    Illumination {
        shading: shot.pane.lighting.shading,
        emission: slots[Slot::Emission].xyz(),
        scene_ambient: slots[Slot::SceneAmbient].xyz(),
        lights: lights.collect(),
        sum: slots[Slot::LightSum].xyz(),
    }
}

fn texturing(
    slots: &Slots,
    shot: &Shot<'_>,
    batch: &Batch<'_>,
    pick: &Pick<'_>,
    waits: bool,
) -> Result<Option<Texturing>> {
    let Some(picture) = &batch.resolved.base.picture else { return Ok(None) };
    let (settings, footprint, size) = (&batch.resolved.base.texturing, slots[Slot::Footprint], picture.size());
    let sampler = textures::sampler(batch.resolved, shot.stage);
    let sample =
        Sample { picture, sampler, border: settings.border_color.rgba(), st: footprint.xy(), lod: footprint.z };
    let uv = settings.picture_from_uv().as_daffine2().transform_point2(pick.uv().unwrap_or_default());
    let name = settings.source.as_ref().and_then(|source| source.name().file_name());
    Ok(Some(Texturing {
        picture: name.unwrap_or_default().to_string_lossy().into_owned(),
        size,
        has_alpha: picture.channels().has_alpha(),
        placed_uv: uv,
        wrap: sampler.wrap,
        wrapped_uv: DVec2::new(texels::wrapped(uv.x, sampler.wrap[0]), texels::wrapped(uv.y, sampler.wrap[1])),
        texel: texels::texel_at(uv.with_y(1.0 - uv.y) * UVec2::from(size).as_dvec2(), size, sampler.wrap),
        lod: sample.lod,
        filter: sample.filter(),
        samples: footprint.w as u32,
        levels: sample.levels(waits)?,
        sample: slots[Slot::Texel],
        env: settings.env,
        env_color: settings.env_color.rgb().saturate(),
        result: slots[Slot::Textured],
    }))
}

fn banding(slots: &Slots, batch: &Batch<'_>, pick: &Pick<'_>) -> Option<Banding> {
    let (plot, values) = batch.plot()?;
    let (bands, color) = (&plot.bands, slots[Slot::Band].xyz());
    let (edges, count) = (&bands.edges, bands.colors.len());
    // The slots are bands.glsl's.
    let (class, own_color) = match slots[Slot::Band].w as usize {
        0 => (BandClass::Below { to: edges[0] }, bands.color(f64::NEG_INFINITY)),
        slot if slot <= count => {
            (BandClass::Band { index: slot - 1, count, from: edges[slot - 1], to: edges[slot] }, bands.colors[slot - 1])
        }
        slot if slot == count + 1 => (BandClass::Above { from: edges[count] }, bands.color(f64::INFINITY)),
        _ => (BandClass::Missing, bands.missing),
    };
    // A mip level depends on the view, so only the shader knows it.
    let value = if Sight::matters_to(batch.drawable) { Some(slots[Slot::Unbanded].w.into()) } else { pick.value() };
    Some(Banding {
        field: pick.item.plot.as_ref()?.contour.title.as_ref().unwrap_or(&values.scalars.title).clone(),
        unit: pick.item.plot.as_ref()?.contour.unit.clone(),
        value: value.filter(|value| class != BandClass::Missing && !value.is_nan()),
        class,
        color,
        is_mixed: bytes(color) != own_color,
        isoline: slots[Slot::Banded].w,
        result: slots[Slot::Banded].xyz(),
    })
}
