//! The step that explains how a map or a decal goes over the colour so far.

use glam::{Vec3, Vec4, Vec4Swizzles};
use serde::Serialize;

use super::chain::Texturing;
use super::step::{Entry, Step, percent, term};
use crate::base::Choice;
use crate::scene::{Mix, Overlay, TexGen};
use crate::workspace::TextureSlot;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Overlaying {
    pub mix: Mix,
    /// What the sample is multiplied by: the light on a white surface, 1, or the colour below.
    pub factor: Vec3,
    /// The share of the pixel that the picture reaches.
    pub coverage: f32,
    pub opacity: f32,
}

/// Whether a unit is a decal that lies over the bands at the fragment whose slots are `figures`.
pub fn covers_bands(slot: &TextureSlot, figures: &[Vec4; 7]) -> bool {
    let covers = |overlay: &Overlay| {
        overlay.mix != Mix::Multiply && Overlaying::new(overlay, figures[3]).share(figures[1].w) > 0.0
    };
    slot.texturing.tex_gen == Some(TexGen::Decal) && slot.texturing.overlay.as_ref().is_some_and(covers)
}

impl Overlaying {
    /// `traced` is what overlay.glsl puts in the unit's fourth slot.
    pub fn new(overlay: &Overlay, traced: Vec4) -> Self {
        Self { mix: overlay.mix, factor: traced.xyz(), coverage: traced.w, opacity: overlay.opacity }
    }

    /// Its weight in the result, for a sample of this alpha.
    pub fn share(&self, alpha: f32) -> f32 {
        self.coverage * alpha * self.opacity
    }

    pub fn step(&self, texture: &Texturing, below: Vec4) -> Step<'static> {
        let (title, absence) = match texture.tex_gen {
            Some(TexGen::Map) => ("Map", "This point is off the map, so the colour below stays."),
            _ => (
                "Decal",
                "This point is outside the decal, faces away from it or is in its shadow, so the colour below stays.",
            ),
        };
        let (sample, share) = (texture.sample, self.share(texture.sample.w));
        let mut entries = vec![Entry::Note(absence.into())];
        if self.coverage > 0.0 {
            let factor = match self.mix {
                Mix::Lit => Some("× light on white"),
                Mix::Unlit => None,
                Mix::Multiply => Some("× below"),
            };
            entries = vec![term("Sample", sample.xyz())];
            entries.extend(factor.filter(|_| self.factor != Vec3::ONE).map(|name| term(name, self.factor)));
            entries.extend([
                Entry::Working("  share = coverage × alpha × opacity".into()),
                Entry::Working(format!("  {:.3} × {:.3} × {:.3} = {share:.3}", self.coverage, sample.w, self.opacity)),
                Entry::Term(format!("{} of that", percent(share)), sample.xyz() * self.factor),
                Entry::Term(format!("{} below", percent(1.0 - share)), below.xyz()),
            ]);
        }
        entries.push(Entry::Total("Result", texture.result.xyz()));
        Step { title, detail: self.mix.key().to_owned(), color: Some(texture.result), entries }
    }
}
