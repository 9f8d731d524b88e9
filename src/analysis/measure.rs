//! One number from a vector or tensor.

use std::f64::consts::TAU;

use glam::DMat3;

use crate::base::{Choice, choice};
use crate::data::Tuples;

choice! {
    /// Which number a tuple is shown as.
    pub enum Measure {
        /// A scalar's own value, or the Euclidean norm of the stored components.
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
    /// The measures of a field with so many components, in menu order.
    pub fn available(components: usize) -> Vec<Self> {
        let (vector, tensor) = Self::ALL[1..].split_at(3);
        let others = match components {
            2 | 3 => &vector[..components],
            6 | 9 => tensor,
            _ => &[],
        };
        [&[Self::Magnitude], others].concat()
    }

    /// How it reads after a field's name.
    pub fn words(self) -> String {
        if self == Self::VonMises { "von Mises".into() } else { self.key().replace('_', " ") }
    }

    /// This measure of one tuple. It must be [`Measure::available`] for the field.
    pub fn of(self, field: &Tuples, tuple: usize) -> f64 {
        let stored = |in_six, in_nine| field.component(tuple, if field.components == 9 { in_nine } else { in_six });
        match self {
            Self::Magnitude => field.magnitude(tuple),
            Self::X | Self::Xx => stored(0, 0),
            Self::Y | Self::Yy => stored(1, 4),
            Self::Z | Self::Zz => stored(2, 8),
            Self::Xy => stored(3, 1),
            Self::Yz => stored(4, 5),
            Self::Xz => stored(5, 2),
            Self::VonMises => Tensor::of(field, tuple).von_mises(),
            Self::MaxPrincipal => Tensor::of(field, tuple).principal(0.0),
            Self::MidPrincipal => Tensor::of(field, tuple).principal(2.0),
            Self::MinPrincipal => Tensor::of(field, tuple).principal(1.0),
        }
    }
}

/// The symmetric part of a tensor, as its mean normal value and what remains.
struct Tensor {
    mean: f64,
    deviator: DMat3,
}

impl Tensor {
    fn of(field: &Tuples, tuple: usize) -> Self {
        let order = if field.components == 6 { [0, 3, 5, 3, 1, 4, 5, 4, 2] } else { [0, 1, 2, 3, 4, 5, 6, 7, 8] };
        let full = DMat3::from_cols_array(&order.map(|component| field.component(tuple, component)));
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

    #[test]
    fn invariants_survive_rotation_in_both_layouts() {
        let turn = DMat3::from_axis_angle(DVec3::new(1.0, 2.0, 3.0).normalize(), 0.7);
        let full = (turn * DMat3::from_diagonal(DVec3::new(20.0, -50.0, 100.0)) * turn.transpose()).to_cols_array();
        for values in [full.to_vec(), [0, 4, 8, 1, 5, 2].map(|index| full[index]).to_vec()] {
            let field = Tuples { components: values.len(), values: values.into() };
            for (measure, expected) in [
                (Measure::MaxPrincipal, 100.0),
                (Measure::MidPrincipal, 20.0),
                (Measure::MinPrincipal, -50.0),
                (Measure::VonMises, ((80.0 * 80.0 + 70.0 * 70.0 + 150.0 * 150.0) / 2.0_f64).sqrt()),
                (Measure::Yz, full[7]),
                (Measure::Zz, full[8]),
            ] {
                assert!((measure.of(&field, 0) - expected).abs() < 1e-9, "{measure:?}");
            }
        }
    }
}
