//! What a driver's machine code for a draw call depends on, noted as the wrappers set it.
//!
//! llvmpipe compiles a program again for each mix of fixed state, vertex layout, texture formats and samplers.

use std::sync::Arc;

use glam::{BVec2, UVec2};
use rustc_hash::FxHashMap;

use super::buffer::MAX_ATTRIBUTES;
use super::program::Sources;
use super::{Attribute, Format, Primitive, Rect, State};
use crate::base::Handle;
use crate::data::Sampler;

/// A draw call without its data.
#[derive(Clone, PartialEq)]
pub(super) struct DrawKind {
    pub program: Handle<Sources>,
    pub state: State,
    pub counts_samples: bool,
    pub target: Arc<TargetKind>,
    /// From unit 1 on.
    pub textures: Vec<Option<TextureKind>>,
    pub primitive: Primitive,
    /// Whether each is in bytes, and how many it has a vertex.
    pub attributes: [Option<(bool, i32)>; MAX_ATTRIBUTES],
}

#[derive(Default, PartialEq)]
pub(super) struct TargetKind {
    pub colors: Vec<Option<Format>>,
    pub depth: Option<Format>,
    pub samples: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct TextureKind {
    pub format: Format,
    pub is_power_of_two: BVec2,
    pub has_mipmaps: bool,
    pub sampler: Sampler,
}

/// What the next draw call will use.
#[derive(Default)]
pub(super) struct Bindings {
    pub state: State,
    pub counts_samples: bool,
    /// With how many texture units it samples.
    pub program: Option<(Handle<Sources>, u32)>,
    pub target: Arc<TargetKind>,
    pub units: FxHashMap<u32, glow::Texture>,
    pub textures: FxHashMap<glow::Texture, TextureKind>,
    /// Set while draws are being sorted into known kinds and new ones.
    pub screen: Option<Screen>,
}

/// The kinds of draw that the driver has compiled, and the others that have been asked for.
pub(super) struct Screen {
    pub known: Vec<DrawKind>,
    pub new: Vec<DrawKind>,
    /// From the first new kind on, nothing is drawn.
    pub skips: bool,
}

impl Bindings {
    /// Notes a draw call, and says whether to make it.
    pub fn admits(&mut self, primitive: Primitive, attributes: &[Option<Attribute<'_>>]) -> bool {
        let (Some(screen), Some((program, units))) = (&mut self.screen, &self.program) else { return true };
        let layout = |location: usize| match attributes.get(location).copied().flatten()? {
            Attribute::Floats(_, count) => Some((false, count)),
            Attribute::Bytes(_, count) => Some((true, count)),
        };
        let State { scissor, push_back, .. } = self.state;
        let kind = DrawKind {
            program: program.clone(),
            state: State {
                scissor: scissor.map(|_| Rect::of_size(UVec2::ONE)),
                push_back: push_back.map(|_| 1.0),
                line_width: None,
                ..self.state
            },
            counts_samples: self.counts_samples,
            target: self.target.clone(),
            textures: (1..=*units).map(|unit| self.textures.get(self.units.get(&unit)?).copied()).collect(),
            primitive,
            attributes: std::array::from_fn(layout),
        };
        if !screen.known.contains(&kind) && !screen.new.contains(&kind) {
            screen.new.push(kind);
        }
        !screen.skips || screen.new.is_empty()
    }
}
