//! The ways to say which way is up.

use glam::DVec3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Up {
    X,
    Y,
    Z,
    MinusX,
    MinusY,
    MinusZ,
    /// What points to the top of the picture now.
    TopOfPicture,
    /// What points at the viewer now. Unlike the top of the picture, it can be any direction, so it levels a tilted scan.
    TowardViewer,
}

impl Up {
    pub const ALL: [Self; 8] =
        [Self::X, Self::Y, Self::Z, Self::MinusX, Self::MinusY, Self::MinusZ, Self::TopOfPicture, Self::TowardViewer];

    pub fn axis(self) -> Option<DVec3> {
        [DVec3::X, DVec3::Y, DVec3::Z, DVec3::NEG_X, DVec3::NEG_Y, DVec3::NEG_Z].get(self as usize).copied()
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::X => "+x is up",
            Self::Y => "+y is up",
            Self::Z => "+z is up",
            Self::MinusX => "-x is up",
            Self::MinusY => "-y is up",
            Self::MinusZ => "-z is up",
            Self::TopOfPicture => "This view is upright",
            Self::TowardViewer => "This view is from above",
        }
    }
}
