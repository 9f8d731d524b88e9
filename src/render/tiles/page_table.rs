//! One tiled picture on the GPU: which of its cells are in the atlas, and where.

use std::sync::{Arc, Weak};

use glam::{BVec2, UVec2, Vec2};
use rustc_hash::{FxHashMap, FxHashSet};

use super::gutter::{Edges, Framed};
use super::needs::SampleSite;
use crate::base::Result;
use crate::data::picture::{Cell, CellGrid, Picture, level_count};
use crate::data::{Channels, Filter, Sampler, Wrap};
use crate::gl::{Format, Gl, Program, Texture};
use crate::render::visibility::border_channels;
use crate::workspace::TextureSlot;

/// Gutters depend on the wrap modes and the border, so a picture has a table for each that is in use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PageTableKey(usize, [u8; 2], [u8; 4]);

/// A cell that is in the atlas.
pub struct Resident {
    pub slot: UVec2,
    /// When it was last needed.
    pub used: u64,
    /// False if it was taken while its picture was still being read.
    pub is_final: bool,
}

pub struct PageTable {
    pub picture: Weak<Picture>,
    pub grid: CellGrid,
    pub edges: Edges,
    pub residents: FxHashMap<Cell, Resident>,
    /// Where the current view samples it.
    pub sites: Vec<SampleSite>,
    pub needed: FxHashSet<Cell>,
    /// Above 0 where the view's own levels do not fit the budget.
    pub finest_level: u32,
    /// `slots` in tiles.glsl.
    texture: Texture,
}

fn edges_of(slot: &TextureSlot, picture: &Picture) -> Edges {
    let wrap = slot.texturing.sampler.wrap;
    let [red, green, blue, alpha] =
        slot.texturing.border_color.rgba().saturate().to_array().map(|value| (value * 255.0).round() as u8);
    // The border has the picture's base format too.
    let border = match border_channels(slot, picture) {
        _ if !wrap.contains(&Wrap::ClampToBorder) => [0; 4],
        Channels::LuminanceAlpha => [red, red, red, alpha],
        channels => channels.to_rgba(&[red, green, blue, alpha]),
    };
    Edges { wrap, border }
}

impl PageTableKey {
    /// Tells one picture from another.
    pub fn picture(self) -> usize {
        self.0
    }

    pub fn new(slot: &TextureSlot, picture: &Arc<Picture>) -> Self {
        let Edges { wrap, border } = edges_of(slot, picture);
        Self(Arc::as_ptr(picture).addr(), wrap.map(|wrap| wrap as u8), border)
    }
}

/// Level `n` starts at `span - (span >> n) + n` in the table, which leaves room for all of its columns.
fn span(grid: CellGrid) -> u32 {
    2 * grid.counts(0)[0].next_power_of_two()
}

impl PageTable {
    pub fn new(gl: &Gl, slot: &TextureSlot, picture: &Arc<Picture>, cell_size: u32) -> Result<Self> {
        let grid = CellGrid::new(picture.size(), cell_size);
        let size = UVec2::new(span(grid) + level_count(grid.size()), grid.counts(0)[1]);
        let empty = vec![0; 2 * size.element_product() as usize];
        Ok(Self {
            picture: Arc::downgrade(picture),
            grid,
            edges: edges_of(slot, picture),
            residents: FxHashMap::default(),
            sites: Vec::new(),
            needed: FxHashSet::default(),
            finest_level: 0,
            texture: Texture::new(gl, Format::Bytes(Channels::LuminanceAlpha), size, Some(&empty))?,
        })
    }

    /// The finest cell that holds the whole picture. It stands in for any that is absent.
    pub fn root(&self) -> Cell {
        Cell { level: (0..).take_while(|&level| self.grid.counts(level) != [1, 1]).count() as u32, row: 0, column: 0 }
    }

    /// The cells that lie over `cell`, up to the root.
    pub fn ancestors(&self, cell: Cell) -> impl Iterator<Item = Cell> + use<> {
        let grid = self.grid;
        (cell.level + 1..=self.root().level).map(move |level| {
            let ([columns, rows], up) = (grid.counts(level), level - cell.level);
            Cell { level, row: (cell.row >> up).min(rows - 1), column: (cell.column >> up).min(columns - 1) }
        })
    }

    pub fn framed(&self, cell: Cell) -> Framed {
        Framed::new(self.grid, cell, self.edges)
    }

    pub fn has_final(&self, cell: Cell) -> bool {
        self.residents.get(&cell).is_some_and(|resident| resident.is_final)
    }

    /// The needed cells that are absent or unfinished, the coarsest first.
    pub fn lacking(&self) -> Vec<Cell> {
        let mut cells: Vec<_> = self.needed.iter().copied().filter(|&cell| !self.has_final(cell)).collect();
        cells.sort_unstable_by_key(|cell| (std::cmp::Reverse(cell.level), *cell));
        cells
    }

    pub fn insert(&mut self, cell: Cell, resident: Resident) {
        self.set_entry(cell, [resident.slot.x as u8 + 1, resident.slot.y as u8]);
        self.residents.insert(cell, resident);
    }

    /// Gives the slot that the cell had.
    pub fn remove(&mut self, cell: Cell) -> Option<UVec2> {
        self.set_entry(cell, [0; 2]);
        self.residents.remove(&cell).map(|resident| resident.slot)
    }

    fn set_entry(&self, Cell { level, row, column }: Cell, entry: [u8; 2]) {
        let span = span(self.grid);
        self.texture.write(UVec2::new(span - (span >> level) + level + column, row), UVec2::ONE, &entry);
    }

    pub fn bind(&self, program: &Program, unit: usize, sampler: Sampler) {
        let flags = |flags: [bool; 2]| Vec2::from(BVec2::from_array(flags));
        program.set_texture_at("u_picture", unit, &self.texture);
        program.set("u_cell_size", self.grid.cell_size() as f32);
        program.set_at("u_slots_span", unit, span(self.grid) as i32);
        program.set_at("u_finest_level", unit, self.finest_level as i32);
        program.set_at("u_root_level", unit, self.root().level as i32);
        program.set_at("u_last_level", unit, level_count(self.grid.size()) as i32 - 1);
        program.set_at("u_repeats", unit, flags(sampler.wrap.map(|wrap| wrap == Wrap::Repeat)));
        program.set_at("u_mirrors", unit, flags(sampler.wrap.map(|wrap| wrap == Wrap::MirroredRepeat)));
        program.set_at(
            "u_nearest",
            unit,
            flags([sampler.mag_filter, sampler.min_filter.within_level()].map(|filter| filter == Filter::Nearest)),
        );
    }
}
