//! The one texture that holds the cells of all tiled pictures.

use std::sync::Arc;

use glam::{UVec2, Vec4};

use crate::base::Result;
use crate::data::{Image, MinFilter, Sampler, Wrap};
use crate::gl::{Format, Framebuffer, Gl, Texture};

/// However small the budget, a few pixels must be able to have all of their cells.
const MIN_SLOTS: u64 = 16;
/// A slot's place must fit in two bytes, and a float must find its texels to well within 1/256.
const MAX_SIDE: u32 = 16384;

/// A grid of slots. It grows by rows, up to the budget, so a small view takes little memory.
pub struct Atlas {
    slot_side: u32,
    /// Columns and rows when it is fully grown.
    full: UVec2,
    rows: u32,
    free: Vec<UVec2>,
    pub texture: Arc<Texture>,
}

impl Atlas {
    pub fn new(gl: &Gl, cell_size: u32, budget_mb: u32, least_slots: u64) -> Result<Self> {
        let slot_side = cell_size + 2;
        let slots = ((u64::from(budget_mb) << 20) / (4 * u64::from(slot_side).pow(2))).max(least_slots.max(MIN_SLOTS));
        let most = u64::from(gl.max_side().min(MAX_SIDE) / slot_side).max(1);
        let columns = slots.isqrt().min(most);
        let full = UVec2::new(columns as u32, (slots / columns).min(most) as u32);
        Ok(Self { slot_side, full, rows: 0, free: Vec::new(), texture: texture(gl, UVec2::ONE)? })
    }

    /// The most cells that it can ever hold.
    pub fn limit(&self) -> usize {
        self.full.element_product() as usize
    }

    /// How many cells it holds without growing.
    pub fn capacity(&self) -> usize {
        (self.full.x * self.rows) as usize
    }

    /// Grows to hold `count` cells, or to its limit.
    pub fn reserve(&mut self, gl: &Gl, count: usize) -> Result<()> {
        let rows = (count as u32).div_ceil(self.full.x).min(self.full.y);
        if rows > self.rows {
            // Growing copies everything, so it is done in large steps.
            let rows = rows.max(self.rows * 3 / 2).min(self.full.y);
            let larger = texture(gl, self.full.with_y(rows) * self.slot_side)?;
            if self.rows > 0 {
                Framebuffer::of(gl, vec![Some(self.texture.clone())], None)?.copy_into(&larger);
            }
            let columns = self.full.x;
            self.free.extend((self.rows..rows).flat_map(|row| (0..columns).map(move |column| UVec2::new(column, row))));
            (self.rows, self.texture) = (rows, larger);
        }
        Ok(())
    }

    pub fn take_slot(&mut self) -> Option<UVec2> {
        self.free.pop()
    }

    pub fn release(&mut self, slot: UVec2) {
        self.free.push(slot);
    }

    /// `framed` is RGBA, with its gutter.
    pub fn write(&self, slot: UVec2, framed: &Image) {
        self.texture.write(slot * self.slot_side, framed.size().into(), &framed.pixels);
    }
}

fn texture(gl: &Gl, size: UVec2) -> Result<Arc<Texture>> {
    let texture = Texture::new(gl, Format::RGBA8, size, None)?;
    texture.set_sampler(
        Sampler { min_filter: MinFilter::Linear, wrap: [Wrap::ClampToEdge; 2], ..Sampler::default() },
        Vec4::ZERO,
    );
    Ok(Arc::new(texture))
}
