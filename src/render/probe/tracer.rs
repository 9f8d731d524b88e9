//! Drawing one primitive at one pixel, to read the figures that its shaders work out. Goes with prelude.glsl.

use std::ops::Range;

use glam::{IVec2, UVec2, Vec4};

use crate::base::Result;
use crate::data::Primitive;
use crate::gl::{Blend, DepthTest, Format, Framebuffer, Rect, State};
use crate::render::batch::{Batch, Pass};
use crate::render::draw::{self, Drawer};
use crate::render::materials::pbr;
use crate::render::passes::Stratum;
use crate::render::shaders::Switch;
use crate::render::visibility::Opacity;
use crate::scene::BlendFunction;
use crate::workspace::Pick;

/// In the order of prelude.glsl's constants, which say what each holds.
#[derive(Clone, Copy)]
pub enum Slot {
    Fragment,
    Result,
    Normal,
    Emission,
    SceneAmbient,
    LightSum,
    Primary,
    Unbanded,
    Band,
    Banded,
    Streaked,
    Secondary,
    ColorSum,
    Graticule,
    Fog,
    Factor,
    BaseColor,
    Finish,
    Reflectance,
    EnvironmentDiffuse,
    EnvironmentSpecular,
    Units,
}

const SLOTS_PER_UNIT: usize = 7;

/// A primitive that makes a fragment at the pixel.
pub struct Fragment<'a, 'p> {
    pub batch: Batch<'a>,
    pub pick: Pick<'p>,
    depth: f32,
    pub is_front: bool,
    /// Before blending takes it as 1 for an opaque fragment.
    pub alpha: f32,
    /// When it is blended. `None` if it is opaque.
    stratum: Option<Stratum>,
}

impl Fragment<'_, '_> {
    pub fn blend_function(&self) -> BlendFunction {
        self.stratum.map_or(BlendFunction::Off, |_| self.batch.blend_function())
    }
}

/// The fragments in front of the nearest opaque one, and that one.
pub struct Fragments<'a, 'p> {
    /// The last to be drawn is first, which is the nearest unless a blend function is one that is not sorted.
    pub showing: Vec<Fragment<'a, 'p>>,
    pub failed_alpha_test: Vec<Fragment<'a, 'p>>,
}

pub struct Tracer<'a> {
    pub drawer: Drawer<'a>,
    /// As large as the view. Drawing at the pixel's own coordinates rounds as the frame did, which decides the texel
    /// or band where a pixel's centre lies on an edge between two.
    target: &'a Framebuffer,
    /// From the bottom left.
    pixel: IVec2,
}

impl<'a> Tracer<'a> {
    /// `pixel` counts from the view's top left.
    pub fn new(drawer: Drawer<'a>, target: &'a Framebuffer, pixel: UVec2) -> Self {
        Self { pixel: pixel.with_y(drawer.view.size.y - 1 - pixel.y).as_ivec2(), drawer, target }
    }

    /// The fragments that `picks` make at the pixel.
    pub fn fragments<'p>(&mut self, picks: &[Pick<'p>]) -> Result<Fragments<'a, 'p>> {
        let (mut found, mut failed, view) = (Vec::new(), Vec::new(), self.drawer.view);
        for batch in Batch::all(view) {
            let range = match batch.mesh().primitive {
                Primitive::Points => {
                    self.drawer.prepared.clouds.point_at(view, &batch, self.pixel).map_or(0..0, |at| at..at + 1)
                }
                _ => batch.range.clone(),
            };
            let is_own = |pick: &&Pick<'_>| {
                (pick.drawable.object, pick.drawable.role) == (batch.drawable.object, batch.drawable.role)
                    && range.contains(&pick.hit.triangle)
            };
            let mut own: Vec<_> = picks.iter().filter(is_own).collect();
            own.sort_by_key(|pick| pick.hit.triangle);
            for &pick in own {
                let batch = Batch { range: pick.hit.triangle..pick.hit.triangle + 1, ..batch.clone() };
                let [covers, depth, front, alpha] =
                    self.read(&batch, Slot::Fragment as usize..Slot::Result as usize)?[0].into();
                if covers == 0.0 {
                    continue;
                }
                let is_kept = |pass| batch.kept_alpha(pass).is_none_or(|kept| (kept.x..=kept.y).contains(&alpha));
                let is_opaque = batch.opacity != Opacity::Translucent && is_kept(Pass::Opaque);
                let stratum = Stratum::of(&batch).filter(|_| !is_opaque && is_kept(Pass::Blend));
                let fails = batch.resolved.alpha_test.is_some_and(|reference| (0.0..=reference).contains(&alpha));
                let fragment = Fragment { batch, pick, depth, is_front: front > 0.0, alpha, stratum };
                if is_opaque || stratum.is_some() {
                    found.push((found.len(), fragment));
                } else if fails {
                    failed.push(fragment);
                }
            }
        }
        // Of fragments at one depth, the first that is drawn wins. Depths are not negative, so they sort as their bits do.
        found.sort_by_key(|(_, fragment)| (fragment.depth.to_bits(), fragment.stratum.is_some()));
        let is_unsorted = |fragment: &Fragment<'_, '_>| fragment.stratum == Some(Stratum::Unsorted);
        found.dedup_by(|(_, later), (_, kept)| later.depth == kept.depth && !(is_unsorted(later) || is_unsorted(kept)));
        let opaque = found.iter().position(|(_, fragment)| fragment.stratum.is_none());
        failed.retain(|fragment| opaque.is_none_or(|at| fragment.depth < found[at].1.depth));
        found.truncate(opaque.map_or(usize::MAX, |at| at + 1));
        found.sort_by_key(|(order, fragment)| std::cmp::Reverse(is_unsorted(fragment).then_some(*order)));
        Ok(Fragments { showing: found.into_iter().map(|(_, fragment)| fragment).collect(), failed_alpha_test: failed })
    }

    /// What a fragment hands to blending.
    pub fn color(&mut self, fragment: &Fragment<'_, '_>) -> Result<Vec4> {
        let color = self.read(&fragment.batch, Slot::Result as usize..Slot::Normal as usize)?[0];
        Ok(if fragment.stratum.is_some() { color } else { color.with_w(1.0) })
    }

    /// Every slot of a fragment, with those of `lights` lights.
    pub fn slots(&mut self, fragment: &Fragment<'_, '_>, lights: usize) -> Result<Slots> {
        let first_light =
            Slot::Units as usize + SLOTS_PER_UNIT * pbr::all_units(self.drawer.view, &fragment.batch).len();
        Ok(Slots { figures: self.read(&fragment.batch, 0..first_light + 3 * lights)?, first_light })
    }

    /// A slot is zero where the primitive misses the pixel or is culled. The probe's shaders discard nothing else.
    fn read(&mut self, batch: &Batch<'_>, slots: Range<usize>) -> Result<Vec<Vec4>> {
        let (view, pixel) = (self.drawer.view, Rect { origin: self.pixel, size: UVec2::ONE });
        let mut variant = draw::variant(view, batch, Pass::Opaque);
        variant.set(Switch::Probe, true);
        let program = self.drawer.bind(variant, batch, Pass::Opaque)?;
        self.target.clear_color(Vec4::ZERO, Some(pixel));
        let state = draw::state(view, batch, Pass::Opaque);
        self.drawer.gpu.gl.set(&State { depth: DepthTest::Off, blend: Blend::Replace, scissor: Some(pixel), ..state });
        let read = |slot: usize| {
            program.set("u_trace_slot", slot as i32);
            self.drawer.submit(&program, batch, Pass::Opaque)?;
            Ok(self.target.read(Format::Rgba32F, pixel)[0])
        };
        slots.map(read).collect()
    }
}

pub struct Slots {
    figures: Vec<Vec4>,
    first_light: usize,
}

impl Slots {
    /// For each texture unit that is on: its footprint, its sample, its result, a combiner's three arguments and
    /// the level that is sampled.
    pub fn units(&self) -> &[[Vec4; SLOTS_PER_UNIT]] {
        self.figures[Slot::Units as usize..self.first_light].as_chunks().0
    }

    /// The ambient, diffuse and specular slots of each light.
    pub fn lights(&self) -> &[[Vec4; 3]] {
        self.figures[self.first_light..].as_chunks().0
    }
}

impl std::ops::Index<Slot> for Slots {
    type Output = Vec4;

    fn index(&self, slot: Slot) -> &Vec4 {
        &self.figures[slot as usize]
    }
}
