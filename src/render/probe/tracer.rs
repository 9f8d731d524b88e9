//! Drawing one triangle at one pixel, to read the figures that its shaders work out. Goes with trace.glsl.

use glam::{IVec2, UVec2, Vec4};

use crate::base::Result;
use crate::gl::{Blend, DepthTest, Format, Framebuffer, Rect, State};
use crate::render::Shot;
use crate::render::batch::{Batch, Opacity};
use crate::render::gpu::Gpu;
use crate::render::surfaces::{self, Pass};
use crate::workspace::Pick;

/// In the order of trace.glsl's constants, which say what each holds.
#[derive(Clone, Copy)]
pub enum Slot {
    Fragment,
    Result,
    Normal,
    Emission,
    SceneAmbient,
    LightSum,
    Primary,
    Footprint,
    Texel,
    Textured,
    Unbanded,
    Band,
    Banded,
    Lights,
}

/// A triangle that makes a fragment at the pixel.
pub struct Fragment<'a> {
    pub batch: Batch<'a>,
    depth: f32,
    pub is_front: bool,
    is_blended: bool,
}

pub struct Tracer<'a> {
    gpu: &'a mut Gpu,
    pub shot: &'a Shot<'a>,
    /// As large as the shot. Drawing at the pixel's own coordinates rounds as the frame did, which decides the texel
    /// or band where a pixel's centre lies on an edge between two.
    target: &'a Framebuffer,
    /// From the bottom left.
    pixel: IVec2,
}

impl<'a> Tracer<'a> {
    /// `pixel` counts from the shot's top left.
    pub fn new(gpu: &'a mut Gpu, shot: &'a Shot<'a>, target: &'a Framebuffer, pixel: UVec2) -> Self {
        Self { gpu, shot, target, pixel: pixel.with_y(shot.size.y - 1 - pixel.y).as_ivec2() }
    }

    /// Those of `picks` whose triangles show at the pixel, from the nearest to the first opaque one.
    pub fn showing<'p>(&mut self, picks: &[Pick<'p>]) -> Result<Vec<(Fragment<'a>, Pick<'p>)>> {
        let mut found = Vec::new();
        for (order, batch) in Batch::all(self.shot).into_iter().enumerate() {
            for pick in picks
                .iter()
                .filter(|it| it.drawable.object == batch.drawable.object && batch.range.contains(&it.hit.triangle))
            {
                let alone = Batch { range: pick.hit.triangle..pick.hit.triangle + 1, ..batch.clone() };
                found.extend(self.fragment(alone)?.map(|fragment| (fragment, *pick, order)));
            }
        }
        // Of fragments at one depth, the first that is drawn wins. Depths are not negative, so they sort as their bits do.
        found.sort_by_key(|(fragment, pick, order)| {
            (fragment.depth.to_bits(), fragment.is_blended, *order, pick.hit.triangle)
        });
        found.dedup_by_key(|(fragment, ..)| fragment.depth);
        let count = found.iter().take_while(|(fragment, ..)| fragment.is_blended).count() + 1;
        Ok(found.into_iter().take(count).map(|(fragment, pick, _)| (fragment, pick)).collect())
    }

    /// `None` if the batch's one triangle misses the pixel, or is culled or discarded there.
    fn fragment(&mut self, batch: Batch<'a>) -> Result<Option<Fragment<'a>>> {
        let passes: &[bool] = match batch.opacity() {
            Opacity::Opaque | Opacity::Cut(_) => &[false],
            Opacity::Mixed => &[false, true],
            Opacity::Translucent => &[true],
        };
        for &is_blended in passes {
            let found = self.read(&batch, is_blended, Slot::Fragment as usize..Slot::Result as usize)?[0];
            if found.x > 0.0 {
                return Ok(Some(Fragment { batch, depth: found.y, is_front: found.z > 0.0, is_blended }));
            }
        }
        Ok(None)
    }

    /// What a fragment hands to blending.
    pub fn color(&mut self, fragment: &Fragment<'_>) -> Result<Vec4> {
        let color = self.read(&fragment.batch, fragment.is_blended, Slot::Result as usize..Slot::Normal as usize)?[0];
        Ok(if fragment.is_blended { color } else { color.with_w(1.0) })
    }

    /// Every slot of a fragment, with those of `lights` lights.
    pub fn slots(&mut self, fragment: &Fragment<'_>, lights: usize) -> Result<Slots> {
        self.read(&fragment.batch, fragment.is_blended, 0..Slot::Lights as usize + 3 * lights).map(Slots)
    }

    fn read(&mut self, batch: &Batch<'_>, is_blended: bool, slots: std::ops::Range<usize>) -> Result<Vec<Vec4>> {
        let pass = if is_blended { Pass::Blend } else { Pass::Opaque };
        let pixel = Rect { origin: self.pixel, size: UVec2::ONE };
        // The passes differ only in what they output and in their uniforms, so one program serves both.
        let mut variant = surfaces::variant(self.shot, batch, Pass::Opaque);
        variant.set("PROBE", true);
        let program = self.gpu.program(variant)?;
        surfaces::bind(self.gpu, &program, self.shot, batch, pass)?;
        self.target.clear_color(Vec4::ZERO, Some(pixel));
        let state = surfaces::state(self.shot, batch, pass);
        self.gpu.gl.set(&State { depth: DepthTest::Off, blend: Blend::Replace, scissor: Some(pixel), ..state });
        let read = |slot: usize| {
            program.set("u_trace_slot", slot as i32);
            surfaces::submit(self.gpu, self.shot, batch)?;
            Ok(self.target.read(Format::Rgba32F, pixel)[0])
        };
        slots.map(read).collect()
    }
}

pub struct Slots(Vec<Vec4>);

impl Slots {
    /// The ambient, diffuse and specular slots of each light.
    pub fn lights(&self) -> &[[Vec4; 3]] {
        self.0[Slot::Lights as usize..].as_chunks().0
    }
}

impl std::ops::Index<Slot> for Slots {
    type Output = Vec4;

    fn index(&self, slot: Slot) -> &Vec4 {
        &self.0[slot as usize]
    }
}
