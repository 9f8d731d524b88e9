//! The reference shapes on which shape functions are defined.

use glam::{DVec3, dvec3};

/// Coordinates run from 0 to 1, and those beyond the shape's dimension are 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Domain {
    Line,
    Triangle,
    Square,
    Tetrahedron,
    Cube,
    Wedge,
    /// The apex is at the origin, and x and y run from -z to z.
    Pyramid,
}

impl Domain {
    pub fn dimension(self) -> usize {
        match self {
            Self::Line => 1,
            Self::Triangle | Self::Square => 2,
            _ => 3,
        }
    }

    pub fn is_simplex(self) -> bool {
        matches!(self, Self::Line | Self::Triangle | Self::Tetrahedron)
    }

    pub fn center(self) -> DVec3 {
        match self {
            Self::Line => dvec3(0.5, 0.0, 0.0),
            Self::Triangle => dvec3(1.0, 1.0, 0.0) / 3.0,
            Self::Square => dvec3(0.5, 0.5, 0.0),
            Self::Tetrahedron => DVec3::splat(0.25),
            Self::Cube => DVec3::splat(0.5),
            Self::Wedge => dvec3(1.0, 1.0, 1.5) / 3.0,
            Self::Pyramid => dvec3(0.0, 0.0, 0.75),
        }
    }

    /// `at` if it is inside, and otherwise a place on the boundary near it.
    pub fn clamp(self, at: DVec3) -> DVec3 {
        let boxed = at.clamp(DVec3::ZERO, DVec3::ONE);
        match self {
            Self::Line | Self::Square | Self::Cube => boxed,
            Self::Triangle | Self::Wedge => {
                let excess = (at.x + at.y - 1.0).max(0.0) / 2.0;
                (at - dvec3(excess, excess, 0.0)).clamp(DVec3::ZERO, DVec3::ONE)
            }
            Self::Tetrahedron => boxed / boxed.element_sum().max(1.0),
            Self::Pyramid => at.max(DVec3::splat(-boxed.z)).min(DVec3::splat(boxed.z)).with_z(boxed.z),
        }
    }

    /// Places and weights of Gauss's rule with 2, 3 or 4 points along each axis of a cube that is collapsed to this shape.
    pub fn quadrature(self, count: usize) -> Vec<(DVec3, f64)> {
        let rule = gauss_rule(count);
        let along = |axis: usize| if axis < self.dimension() { rule.clone() } else { vec![(0.0, 1.0)] };
        let mut points = Vec::new();
        for (u, u_weight) in along(0) {
            for (v, v_weight) in along(1) {
                for (w, w_weight) in along(2) {
                    let (at, stretch) = match self {
                        Self::Line | Self::Square | Self::Cube => (dvec3(u, v, w), 1.0),
                        Self::Triangle | Self::Wedge => (dvec3(u * (1.0 - v), v, w), 1.0 - v),
                        Self::Tetrahedron => {
                            (dvec3(u * (1.0 - v) * (1.0 - w), v * (1.0 - w), w), (1.0 - v) * (1.0 - w).powi(2))
                        }
                        Self::Pyramid => (dvec3(2.0 * u - 1.0, 2.0 * v - 1.0, 1.0) * w, 4.0 * w * w),
                    };
                    points.push((at, u_weight * v_weight * w_weight * stretch));
                }
            }
        }
        points
    }
}

/// The Gauss-Legendre rule on 0 to 1.
fn gauss_rule(count: usize) -> Vec<(f64, f64)> {
    let on_two_units = match count {
        2 => [-1.0, 1.0].map(|side| (side / 3_f64.sqrt(), 1.0)).to_vec(),
        3 => vec![(-0.6_f64.sqrt(), 5.0 / 9.0), (0.0, 8.0 / 9.0), (0.6_f64.sqrt(), 5.0 / 9.0)],
        _ => [(-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0), (1.0, 1.0)]
            .map(|(side, outer): (f64, f64)| {
                (side * ((3.0 + outer * 2.0 * 1.2_f64.sqrt()) / 7.0).sqrt(), (18.0 - outer * 30_f64.sqrt()) / 36.0)
            })
            .to_vec(),
    };
    on_two_units.into_iter().map(|(at, weight)| (at.midpoint(1.0), weight / 2.0)).collect()
}
