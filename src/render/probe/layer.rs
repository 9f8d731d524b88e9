//! From a fragment's traced slots to its part of the chain.

use glam::{DVec2, UVec2, Vec4, Vec4Swizzles};

use super::chain::{
    AlphaTest, BandClass, Banding, ColorSum, Combining, Fogging, Illumination, Layer, LightParts, MapSample, Physical,
    PrimitiveKind, Radiance, Streak, Texturing, bytes,
};
use super::texels::{self, Sample};
use super::tracer::{Fragment, Slot, Slots, Tracer};
use crate::base::Result;
use crate::data::Primitive;
use crate::data::picture::Picture;
use crate::render::batch::Batch;
use crate::render::materials::{environment, pbr, textures};
use crate::render::pane_view::PaneView;
use crate::render::visibility::border_channels;
use crate::scene::{Diagnostic, Interpolation, Shading};
use crate::workspace::{Pick, ResolvedPbr, Sight, TextureSlot};

/// The layer's share is left at 0, since it depends on the layers in front.
pub fn trace(tracer: &mut Tracer<'_>, fragment: &Fragment<'_, '_>, waits: bool) -> Result<Layer> {
    let (view, Fragment { batch, pick, .. }) = (tracer.drawer.view, fragment);
    let diagnostic = Some(batch.diagnostic(view)).filter(|&diagnostic| diagnostic != Diagnostic::None);
    let is_lit = diagnostic.is_none() && batch.is_lit(view);
    let slots = tracer.slots(fragment, if is_lit { view.pane.lights.len() } else { 0 })?;
    let physical = pbr::of(view, batch).map(|it| physical(&slots, view, fragment, it, waits)).transpose()?;
    let is_lit = is_lit && physical.is_none();
    let units = batch.resolved.units().zip(slots.units());
    let textures =
        units.map(|((unit, slot, picture), figures)| texturing((unit, slot, picture), figures, view, pick.uv(), waits));
    let mut textures = textures.collect::<Result<Vec<_>>>()?.into_iter();

    let (band, color) = (banding(&slots, view, batch, pick), tracer.color(fragment)?);
    let [streaked, sum, graticule] = [Slot::Streaked, Slot::ColorSum, Slot::Graticule].map(|slot| slots[slot]);
    let flow = batch.has_flow_texture(view).then_some(Streak { streak: streaked.w, result: streaked.xyz() });
    let color_sum = (is_lit && view.pane.lighting.separate_specular)
        .then_some(ColorSum { secondary: slots[Slot::Secondary].xyz(), result: sum.xyz() });
    let is_on_graticule = batch.has_graticule(view) && graticule.w > 1e-5;
    let unbanded =
        if batch.mesh().primitive == Primitive::Points { slots[Slot::Primary] } else { slots[Slot::Unbanded] };
    let latest = [
        is_on_graticule.then_some(graticule.xyz()),
        color_sum.map(|sum| sum.result),
        flow.map(|flow| flow.result),
        band.as_ref().map(|band| band.result),
    ];
    Ok(Layer {
        object: pick.drawable.label.clone(),
        part: pick.part_name(),
        primitive: match batch.mesh().primitive {
            Primitive::Triangles => PrimitiveKind::Triangle,
            Primitive::Lines => PrimitiveKind::Segment,
            Primitive::Points => PrimitiveKind::Point,
        },
        triangle: pick.hit.triangle,
        is_front: fragment.is_front,
        position: pick.world_position(),
        object_position: pick.local_position(),
        normal: (view.camera.axes().as_mat3() * slots[Slot::Normal].xyz()).normalize_or_zero(),
        uv: pick.uv(),
        lighting: is_lit.then(|| illumination(&slots, view, batch)),
        pbr: physical,
        primary: slots[Slot::Primary],
        texture: textures.next(),
        later_textures: textures.collect(),
        diagnostic: diagnostic.map(|diagnostic| (diagnostic, unbanded.xyz())),
        band,
        flow,
        color_sum,
        is_on_graticule,
        unfogged: latest.into_iter().flatten().next().unwrap_or(unbanded.xyz()),
        fog: view.fog().map(|&settings| Fogging { settings, distance: slots[Slot::Fog].x, factor: slots[Slot::Fog].y }),
        alpha_test: alpha_test(fragment),
        blend: fragment.blend_function(),
        color,
        share: 0.0,
    })
}

pub fn alpha_test(fragment: &Fragment<'_, '_>) -> Option<AlphaTest> {
    fragment.batch.resolved.alpha_test.map(|reference| AlphaTest { alpha: fragment.alpha, reference })
}

fn light_parts(slots: &Slots, view: &PaneView<'_>) -> Vec<LightParts> {
    let lights = slots.lights().iter().zip(&view.pane.lights).map(|([ambient, diffuse, specular], light)| LightParts {
        is_on: light.enabled,
        n_dot_l: diffuse.w,
        strength: ambient.w,
        ambient: ambient.xyz(),
        diffuse: diffuse.xyz(),
        specular: specular.xyz(),
    });
    lights.collect()
}

fn physical(
    slots: &Slots,
    view: &PaneView<'_>,
    Fragment { batch, pick, .. }: &Fragment<'_, '_>,
    material: &ResolvedPbr,
    waits: bool,
) -> Result<Physical> {
    let mut maps = Vec::new();
    for (unit, map) in pbr::maps(view, batch) {
        let Some(picture) = &map.slot.picture else { continue };
        let uv = pick.uv().filter(|_| !map.uses_second_uvs);
        let texture = texturing((unit, &map.slot, picture), &slots.units()[unit], view, uv, waits)?;
        maps.push(MapSample { kind: map.kind, texture });
    }
    let ([metallic, roughness, occlusion, n_dot_v], shown_map) =
        (slots[Slot::Finish].into(), pbr::shown_map(view, batch, material));
    let panorama = view.pane.lighting.environment.file.as_ref().filter(|_| material.environment.is_some());
    let radiance = (batch.is_lit(view) && shown_map.is_none()).then(|| Radiance {
        n_dot_v,
        environment: panorama.and_then(|file| file.file_name()).map(|name| name.to_string_lossy().into_owned()),
        environment_diffuse: slots[Slot::EnvironmentDiffuse].xyz(),
        environment_specular: slots[Slot::EnvironmentSpecular].xyz(),
        lights: if pbr::has_lights(view, material) { light_parts(slots, view) } else { Vec::new() },
        sum: slots[Slot::LightSum].xyz(),
    });
    Ok(Physical {
        factor: slots[Slot::Factor].xyz(),
        is_layered: pbr::is_layered(batch),
        base_color: slots[Slot::BaseColor].xyz(),
        maps,
        metallic,
        roughness,
        occlusion,
        reflectance: slots[Slot::Reflectance].xyz(),
        emission: slots[Slot::Emission].xyz(),
        shown_map,
        radiance,
        result: slots[Slot::Unbanded].xyz(),
    })
}

fn illumination(slots: &Slots, view: &PaneView<'_>, batch: &Batch<'_>) -> Illumination {
    Illumination {
        shading: if batch.is_triangles() { view.pane.lighting.shading } else { Shading::Pixel },
        local_viewer: view.pane.lighting.local_viewer,
        separate_specular: view.pane.lighting.separate_specular,
        color_material: batch.colors().map(|_| batch.resolved.color_material),
        emission: slots[Slot::Emission].xyz(),
        scene_ambient: slots[Slot::SceneAmbient].xyz(),
        lights: light_parts(slots, view),
        sum: slots[Slot::LightSum].xyz(),
    }
}

fn texturing(
    (unit, slot, picture): (usize, &TextureSlot, &Picture),
    &[footprint, texel, result, a, b, c, level]: &[Vec4; 7],
    view: &PaneView<'_>,
    mesh_uv: Option<DVec2>,
    waits: bool,
) -> Result<Texturing> {
    let (settings, size, sampler) = (&slot.texturing, picture.size(), textures::sampler(slot, view.stage));
    let sample = Sample {
        picture,
        sampler,
        border: settings.border_color.rgba(),
        border_channels: border_channels(slot, picture),
        st: footprint.xy(),
        lod: level.x,
    };
    // The pick has the mesh's uv in f64, and only the shader knows any other.
    let picture_from_uv = settings.picture_from_uv().as_daffine2();
    let (source, uv) = if let Some(own) = mesh_uv
        && settings.tex_gen.is_none()
        && settings.interpolation == Interpolation::Perspective
    {
        (own, picture_from_uv.transform_point2(own))
    } else {
        let placed = DVec2::new(footprint.x.into(), 1.0 - f64::from(footprint.y));
        (Some(picture_from_uv.inverse().transform_point2(placed)).filter(|uv| uv.is_finite()).unwrap_or(placed), placed)
    };
    let name = settings.source.as_ref().and_then(|source| source.name().file_name());
    Ok(Texturing {
        unit,
        picture: name.unwrap_or_default().to_string_lossy().into_owned(),
        size,
        has_alpha: slot.format().has_alpha(),
        format: slot.format(),
        is_converted: slot.format() != picture.channels().into(),
        tex_gen: settings.tex_gen,
        interpolation: settings.interpolation,
        uv: source,
        placed_uv: uv,
        wrap: sampler.wrap,
        wrapped_uv: DVec2::new(texels::wrapped(uv.x, sampler.wrap[0]), texels::wrapped(uv.y, sampler.wrap[1])),
        texel: texels::texel_at(uv.with_y(1.0 - uv.y) * UVec2::from(size).as_dvec2(), size, sampler.wrap),
        lod: footprint.z,
        lod_bias: settings.lod_bias as f32,
        filter: sample.filter(),
        samples: footprint.w as u32,
        levels: sample.levels(waits)?,
        sample: texel,
        env: settings.env,
        env_color: settings.env_color.rgb().saturate(),
        combiner: environment::uses_combiner(slot)
            .then(|| Combining { settings: slot.combiner(), arguments: [a, b, c] }),
        overlay: settings.overlay.as_ref().map(|overlay| super::overlay_steps::Overlaying::new(overlay, a)),
        result,
    })
}

fn banding(slots: &Slots, view: &PaneView<'_>, batch: &Batch<'_>, pick: &Pick<'_>) -> Option<Banding> {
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
    let is_under_decal = batch.diagnostic(view) == Diagnostic::None
        && batch.units().zip(slots.units()).any(|(slot, figures)| super::overlay_steps::covers_bands(slot, figures));
    Some(Banding {
        is_under_decal,
        field: pick.item.plot.as_ref()?.contour.title.as_ref().unwrap_or(&values.scalars.title).clone(),
        unit: pick.item.plot.as_ref()?.contour.unit.clone(),
        value: value.filter(|value| class != BandClass::Missing && !value.is_nan()),
        class,
        color,
        is_mixed: bytes(color) != own_color && !is_under_decal,
        isoline: slots[Slot::Banded].w,
        result: slots[Slot::Banded].xyz(),
    })
}
