//! One number from a vector or tensor.

use std::f64::consts::TAU;

use glam::DMat3;

use crate::base::{Choice, choice};
use crate::data::Tuples;

choice! {
    /// Which number a tuple is shown as.
    pub enum Measure {
        /// A scalar's own value, a vector's length, or else the Euclidean norm of the stored components.
        #[default]
        Magnitude = "magnitude",
        X = "x",
        Y = "y",
        Z = "z",
        Xx = "xx",
        Yy = "yy",
        Zz = "zz",
        Xy = "xy",
        Yz = "yz",
        Xz = "xz",
        VonMises = "von_mises",
        MaxPrincipal = "max_principal",
        MidPrincipal = "mid_principal",
        MinPrincipal = "min_principal",
    }
}

impl Measure {
    /// The measures of a tensor that do not depend on the axes.
    pub const INVARIANTS: [Self; 4] = [Self::VonMises, Self::MaxPrincipal, Self::MidPrincipal, Self::MinPrincipal];

    /// How it reads after a field's name.
    pub fn words(self) -> String {
        if self == Self::VonMises { "von Mises".into() } else { self.key().replace('_', " ") }
    }
}

/// How one number is got from a tuple.
#[derive(Clone, Copy, Debug)]
pub enum Reduction {
    Stored(usize),
    /// Of all the stored components.
    Norm,
    Length([Option<usize>; 3]),
    Invariant(Measure, [[Option<usize>; 3]; 3]),
}

impl Reduction {
    #[inline]
    pub fn of(&self, field: &Tuples, tuple: usize) -> f64 {
        let vector = |parts: [Option<usize>; 3]| field.vector(tuple, parts);
        match *self {
            Self::Stored(index) => field.component(tuple, index),
            Self::Norm => field.magnitude(tuple),
            Self::Length(parts) => vector(parts).length(),
            Self::Invariant(measure, [x, y, z]) => {
                let tensor = Tensor::of(DMat3::from_cols(vector(x), vector(y), vector(z)));
                match measure {
                    Measure::MaxPrincipal => tensor.principal(0.0),
                    Measure::MidPrincipal => tensor.principal(2.0),
                    Measure::MinPrincipal => tensor.principal(1.0),
                    _ => tensor.von_mises(),
                }
            }
        }
    }
}

/// The symmetric part of a tensor, as its mean normal value and what remains.
struct Tensor {
    mean: f64,
    deviator: DMat3,
}

impl Tensor {
    fn of(full: DMat3) -> Self {
        let mean = (full.x_axis.x + full.y_axis.y + full.z_axis.z) / 3.0;
        Self { mean, deviator: (full + full.transpose()) * 0.5 - DMat3::IDENTITY * mean }
    }

    fn von_mises(&self) -> f64 {
        (1.5 * self.deviator.to_cols_array().iter().map(|entry| entry * entry).sum::<f64>()).sqrt()
    }

    /// An eigenvalue by the Lode angle. They lie a third of a turn apart: the greatest, the least, the middle one.
    fn principal(&self, thirds: f64) -> f64 {
        let radius = self.von_mises() / 3.0;
        if radius == 0.0 {
            return self.mean;
        }
        let angle = ((self.deviator / radius).determinant() / 2.0).clamp(-1.0, 1.0).acos();
        self.mean + 2.0 * radius * ((angle + thirds * TAU) / 3.0).cos()
    }
}

#[cfg(test)]
mod tests {
    use glam::DVec3;

    use super::*;
    use crate::analysis::Component;
    use crate::data::{Field, Location};

    #[test]
    fn invariants_survive_rotation_in_both_layouts() {
        let turn = DMat3::from_axis_angle(DVec3::new(1.0, 2.0, 3.0).normalize(), 0.7);
        let full = (turn * DMat3::from_diagonal(DVec3::new(20.0, -50.0, 100.0)) * turn.transpose()).to_cols_array();
        for values in [full.to_vec(), [0, 4, 8, 1, 5, 2].map(|index| full[index]).to_vec()] {
            let field = Field::new("s", Location::Cell, values.len(), values);
            let tuples = field.read(&Default::default()).unwrap();
            for (measure, expected) in [
                (Measure::MaxPrincipal, 100.0),
                (Measure::MidPrincipal, 20.0),
                (Measure::MinPrincipal, -50.0),
                (Measure::VonMises, ((80.0 * 80.0 + 70.0 * 70.0 + 150.0 * 150.0) / 2.0_f64).sqrt()),
                (Measure::Yz, full[7]),
                (Measure::Zz, full[8]),
            ] {
                let reduction = Component::Measure(measure).reduction(&field).unwrap();
                assert!((reduction.of(&tuples, 0) - expected).abs() < 1e-9, "{measure:?}");
            }
        }
    }
}
