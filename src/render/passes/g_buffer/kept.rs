//! The textures that a G-buffer can have. Goes with kept.glsl, which says what each holds.

use std::ops::{Index, IndexMut};

/// None has over eight bytes a pixel, since a software driver clears a new texture in one step that cannot pause.
#[derive(Clone, Copy)]
pub enum Kept {
    Texel,
    Normal,
    Value,
    Extra,
    VertexColor,
    Material,
    ZChanges,
    Uv,
    UvChanges,
    Tangent,
}

impl Kept {
    /// In the order of surface.frag's outputs. The others come only from the rasteriser.
    pub const DRAWN: [Self; 6] =
        [Self::Texel, Self::Normal, Self::Value, Self::Extra, Self::VertexColor, Self::Material];

    pub const SAMPLERS: [(Self, &str); 10] = [
        (Self::Texel, "u_kept_texel"),
        (Self::Normal, "u_kept_normal"),
        (Self::Value, "u_kept_value"),
        (Self::Extra, "u_kept_extra"),
        (Self::VertexColor, "u_kept_vertex_color"),
        (Self::Material, "u_kept_material"),
        (Self::ZChanges, "u_kept_z_changes"),
        (Self::Uv, "u_kept_uv"),
        (Self::UvChanges, "u_kept_uv_changes"),
        (Self::Tangent, "u_kept_tangent"),
    ];

    pub fn all() -> impl Iterator<Item = Self> {
        Self::SAMPLERS.into_iter().map(|(kept, _)| kept)
    }
}

/// Something for each texture that is kept.
#[derive(PartialEq)]
pub struct PerKept<T>([Option<T>; Kept::SAMPLERS.len()]);

impl<T> Default for PerKept<T> {
    fn default() -> Self {
        Self(Default::default())
    }
}

impl<T> Index<Kept> for PerKept<T> {
    type Output = Option<T>;

    fn index(&self, kept: Kept) -> &Option<T> {
        &self.0[kept as usize]
    }
}

impl<T> IndexMut<Kept> for PerKept<T> {
    fn index_mut(&mut self, kept: Kept) -> &mut Option<T> {
        &mut self.0[kept as usize]
    }
}
