//! The seven shapes of element, over a lattice of whole numbers.

/// A place in a shape whose sides are divided into equal steps.
pub type Place = [i32; 3];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Line,
    Triangle,
    Quad,
    Tetrahedron,
    Hexahedron,
    Wedge,
    /// Its apex is over its first corner, so that its lattice is of whole numbers too.
    Pyramid,
}

const CUBE: [Place; 8] = [[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0], [0, 0, 1], [1, 0, 1], [1, 1, 1], [0, 1, 1]];

impl Shape {
    /// In the order of VTK's Lagrange and Bézier types.
    pub const ALL: [Self; 7] =
        [Self::Line, Self::Triangle, Self::Quad, Self::Tetrahedron, Self::Hexahedron, Self::Wedge, Self::Pyramid];

    pub fn dimension(self) -> usize {
        [1, 2, 2, 3, 3, 3, 3][self as usize]
    }

    pub fn linear_type(self) -> u8 {
        [3, 5, 9, 10, 12, 13, 14][self as usize]
    }

    /// Where its corners are, with `steps` along each axis.
    pub fn corners(self, steps: Place) -> Vec<Place> {
        let of_cube: &[usize] = match self {
            Self::Line => &[0, 1],
            Self::Triangle => &[0, 1, 3],
            Self::Quad => &[0, 1, 2, 3],
            Self::Tetrahedron => &[0, 1, 3, 4],
            Self::Hexahedron => &[0, 1, 2, 3, 4, 5, 6, 7],
            Self::Wedge => &[0, 1, 3, 4, 5, 7],
            Self::Pyramid => &[0, 1, 2, 3, 4],
        };
        of_cube.iter().map(|&corner| [0, 1, 2].map(|axis| CUBE[corner][axis] * steps[axis])).collect()
    }

    /// The weight of each corner at a place given from 0 to 1.
    pub fn corner_weights(self, [x, y, z]: [f64; 3]) -> Vec<f64> {
        let layers =
            |base: Vec<f64>| [1.0 - z, z].iter().flat_map(|share| base.iter().map(move |w| w * share)).collect();
        match self {
            Self::Line => vec![1.0 - x, x],
            Self::Triangle => vec![1.0 - x - y, x, y],
            Self::Quad => vec![(1.0 - x) * (1.0 - y), x * (1.0 - y), x * y, (1.0 - x) * y],
            Self::Tetrahedron => vec![1.0 - x - y - z, x, y, z],
            Self::Hexahedron => layers(Self::Quad.corner_weights([x, y, z])),
            Self::Wedge => layers(Self::Triangle.corner_weights([x, y, z])),
            Self::Pyramid => {
                let both = if z < 1.0 { x * y / (1.0 - z) } else { 0.0 };
                vec![1.0 - x - y - z + both, x - both, both, y - both, z]
            }
        }
    }

    /// For each face of a solid or side of a surface, how many steps `place` is from it.
    pub fn clearances(self, [i, j, k]: Place, steps: i32) -> Vec<i32> {
        match self {
            Self::Line => vec![i, steps - i],
            Self::Triangle => vec![i, j, steps - i - j],
            Self::Quad => vec![i, j, steps - i, steps - j],
            Self::Tetrahedron => vec![i, j, k, steps - i - j - k],
            Self::Hexahedron => vec![i, j, k, steps - i, steps - j, steps - k],
            Self::Wedge => vec![i, j, k, steps - i - j, steps - k],
            Self::Pyramid => vec![i, j, k, steps - i - k, steps - j - k],
        }
    }

    fn holds(self, place: Place, steps: i32) -> bool {
        self.clearances(place, steps).iter().all(|&clearance| clearance >= 0)
    }

    /// All of its places, the first axis running fastest.
    pub fn lattice(self, steps: i32) -> Vec<Place> {
        let last = |axis: usize| if axis < self.dimension() { steps } else { 0 };
        let all = (0..=last(2)).flat_map(|k| (0..=last(1)).flat_map(move |j| (0..=steps).map(move |i| [i, j, k])));
        all.filter(|&place| self.holds(place, steps)).collect()
    }

    /// The linear cells that fill it. Those of two elements that share a face meet corner to corner.
    pub fn pieces(self, steps: i32) -> Vec<(Self, Vec<Place>)> {
        let own = (self, self.corners([1; 3]));
        let of_cube = |shape, corners: &[usize]| (shape, corners.iter().map(|&corner| CUBE[corner]).collect());
        let tetrahedron = |corners: [usize; 4]| of_cube(Self::Tetrahedron, &corners);
        let pattern: Vec<(Self, Vec<Place>)> = match self {
            Self::Line | Self::Quad | Self::Hexahedron => vec![own],
            Self::Triangle => vec![own, of_cube(self, &[1, 2, 3])],
            Self::Wedge => vec![own, of_cube(self, &[1, 2, 3, 5, 6, 7])],
            // A corner, the four parts of an octahedron, and the opposite corner.
            Self::Tetrahedron => [[0, 1, 3, 4], [1, 7, 2, 3], [1, 7, 3, 4], [1, 7, 4, 5], [1, 7, 5, 2], [6, 5, 7, 2]]
                .map(tetrahedron)
                .into(),
            Self::Pyramid => {
                vec![own, of_cube(self, &[7, 6, 5, 4, 2]), tetrahedron([1, 2, 4, 5]), tetrahedron([2, 3, 4, 7])]
            }
        };
        let placed = |start: Place| {
            let shifted = move |place: &Place| [0, 1, 2].map(|axis| start[axis] + place[axis]);
            pattern.iter().map(move |(shape, corners)| (*shape, corners.iter().map(shifted).collect::<Vec<_>>()))
        };
        let all = self.lattice(steps).into_iter().flat_map(placed);
        all.filter(|(_, corners)| corners.iter().all(|&corner| self.holds(corner, steps))).collect()
    }
}
