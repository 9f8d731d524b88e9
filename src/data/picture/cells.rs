//! A picture cut into square cells.

use glam::DVec2;

use super::{Patch, Region, level_size};

/// The square power-of-two cells that cover each level of an image, from its top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CellGrid {
    size: [u32; 2],
    cell_size: u32,
}

/// One cell of one level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    pub level: u32,
    pub row: u32,
    pub column: u32,
}

impl CellGrid {
    pub const CELL_SIZES: [u32; 4] = [128, 256, 512, 1024];

    /// The nearest of [`Self::CELL_SIZES`].
    pub fn snap(cell_size: u32) -> u32 {
        Self::CELL_SIZES.into_iter().min_by_key(|allowed| allowed.abs_diff(cell_size)).expect("there are sizes")
    }

    /// The grid for an image of `size`. `cell_size` is snapped.
    pub fn new(size: [u32; 2], cell_size: u32) -> Self {
        Self { size, cell_size: Self::snap(cell_size) }
    }

    /// The image's size.
    pub fn size(self) -> [u32; 2] {
        self.size
    }

    /// A cell's side in texels of its level.
    pub fn cell_size(self) -> u32 {
        self.cell_size
    }

    /// How many columns and rows of cells a level has.
    pub fn counts(self, level: u32) -> [u32; 2] {
        level_size(self.size, level).map(|side| side.div_ceil(self.cell_size))
    }

    /// The image's texels in a cell. Cells on the right and bottom edges are only partly filled.
    pub fn patch(self, cell: Cell) -> Patch {
        let side = self.cell_size;
        let square = Region { x: cell.column * side, y: cell.row * side, width: side, height: side };
        Patch { level: cell.level, region: square.intersection(Region::of_size(level_size(self.size, cell.level))) }
    }

    /// The cell of `level` under a point of the unit square, or `None` outside the image.
    ///
    /// The image keeps its shape, lies at the square's top left and spans it with its longer side; y runs down.
    pub fn cell_at(self, level: u32, point: DVec2) -> Option<Cell> {
        let texel = point * self.texels_per_unit(level);
        let inside = texel.cmpge(DVec2::ZERO) & texel.cmplt(as_vector(level_size(self.size, level)));
        let [column, row] = (texel.as_uvec2() / self.cell_size).to_array();
        inside.all().then_some(Cell { level, row, column })
    }

    /// The top left corner and the size of a cell on the unit square of [`Self::cell_at`].
    pub fn placement(self, cell: Cell) -> (DVec2, DVec2) {
        let size = f64::from(self.cell_size) / self.texels_per_unit(cell.level);
        (as_vector([cell.column, cell.row]) * size, size)
    }

    fn texels_per_unit(self, level: u32) -> DVec2 {
        let size = as_vector(self.size);
        as_vector(level_size(self.size, level)) * size.max_element() / size
    }
}

fn as_vector(pair: [u32; 2]) -> DVec2 {
    pair.map(f64::from).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cell_sizes_snap() {
        let snapped = [0, 128, 200, 300, 700, 800, u32::MAX].map(|asked| CellGrid::new([1, 1], asked).cell_size());
        assert_eq!(snapped, [128, 128, 256, 256, 512, 1024, 1024]);
    }

    #[test]
    fn a_point_finds_its_cell_or_nothing() {
        let grid = CellGrid::new([8000, 3000], 512);
        let cell = grid.cell_at(0, DVec2::new(0.5, 0.25)).unwrap();
        assert_eq!(cell, Cell { level: 0, column: 7, row: 3 });
        let (corner, size) = grid.placement(cell);
        assert!(corner.abs_diff_eq(DVec2::new(0.448, 0.192), 1e-12) && size.abs_diff_eq(DVec2::splat(0.064), 1e-12));

        let last = grid.cell_at(0, DVec2::new(0.9999, 0.3749)).unwrap();
        assert_eq!(grid.patch(last).region, Region { x: 7680, y: 2560, width: 320, height: 440 });
        assert_eq!(grid.cell_at(2, DVec2::new(0.9, 0.3)), Some(Cell { level: 2, column: 3, row: 1 }));
        for outside in [[0.5, 0.375], [1.0, 0.1], [-0.001, 0.1], [0.1, f64::NAN]] {
            assert_eq!(grid.cell_at(0, outside.into()), None);
        }
    }
}
