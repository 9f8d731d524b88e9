//! Drawing one batch of any kind of drawable.

use std::sync::Arc;

use super::batch::{Batch, Pass};
use super::gpu::Gpu;
use super::lines::{edges, tubes};
use super::materials::streaks::Streaks;
use super::pane_view::PaneView;
use super::points::{self, CloudPictures};
use super::shaders::Variant;
use super::{materials, triangles};
use crate::base::Result;
use crate::data::Primitive;
use crate::gl::{Blend, DepthTest, Program, State};
use crate::scene::{BlendFunction, Style};

/// What is worked out for a whole view before its batches are drawn.
#[derive(Default)]
pub struct Prepared {
    pub clouds: CloudPictures,
    /// The flow texture, if the view has one.
    pub streaks: Option<Streaks>,
}

/// Draws batches into whichever framebuffer is bound.
pub struct Drawer<'a> {
    pub gpu: &'a mut Gpu,
    pub view: &'a PaneView<'a>,
    pub prepared: &'a Prepared,
}

impl Drawer<'_> {
    pub fn draw(&mut self, batch: &Batch<'_>, pass: Pass<'_>) -> Result<()> {
        let program = self.bind(variant(self.view, batch, pass), batch, pass)?;
        self.gpu.gl.set(&state(self.view, batch, pass));
        self.submit(&program, batch, pass)
    }

    /// Binds the program of `variant`, with every uniform and texture of the batch's material.
    pub fn bind(&mut self, variant: Variant, batch: &Batch<'_>, pass: Pass<'_>) -> Result<Arc<Program>> {
        let program = self.gpu.program(variant)?;
        self.gpu.materials.bind(&self.gpu.gl, &program, self.view, batch, pass)?;
        self.prepared.streaks.iter().for_each(|streaks| streaks.bind(&program, self.view));
        Ok(program)
    }

    /// Draws the batch's primitives with the bound `program` and whatever state is set.
    pub fn submit(&mut self, program: &Program, batch: &Batch<'_>, pass: Pass<'_>) -> Result<()> {
        match batch.mesh().primitive {
            Primitive::Triangles => {
                let samples_centers = !self.view.is_antialiased || self.view.supersampling > 1;
                triangles::submit(self.gpu, self.view, batch, pass, (self.view.size, samples_centers))
            }
            Primitive::Lines => tubes::submit(self.gpu, program, self.view, batch, pass),
            Primitive::Points => {
                self.prepared.clouds.submit(self.gpu, program, self.view, batch);
                Ok(())
            }
        }
    }
}

pub fn variant(view: &PaneView<'_>, batch: &Batch<'_>, pass: Pass<'_>) -> Variant {
    let mut variant = match batch.mesh().primitive {
        Primitive::Triangles => triangles::variant(view, batch),
        Primitive::Lines => tubes::variant(batch),
        Primitive::Points => points::variant(),
    };
    materials::specialize(view, batch, pass, &mut variant);
    variant
}

pub fn state(view: &PaneView<'_>, batch: &Batch<'_>, pass: Pass<'_>) -> State {
    let blend = match batch.blend_function() {
        BlendFunction::Alpha | BlendFunction::Premultiplied | BlendFunction::Off => Blend::Over,
        BlendFunction::Additive | BlendFunction::Add => Blend::Add,
        BlendFunction::Multiply => Blend::Multiply,
        BlendFunction::Screen => Blend::Screen,
    };
    State {
        depth: match pass {
            Pass::Blend => DepthTest::InFront,
            // They are drawn again over their own depth when the triangles come from the G-buffer.
            Pass::Opaque if !batch.is_triangles() => DepthTest::LessOrEqual,
            _ => DepthTest::Less,
        },
        blend: if matches!(pass, Pass::Blend) { blend } else { Blend::Replace },
        cull: batch.cull,
        scissor: if let Pass::Peel { within, .. } = pass { Some(within) } else { None },
        wireframe: batch.drawable.style == Style::Wireframe,
        line_width: Some(view.line_scale),
        push_back: edges::lie_on(batch.drawable).then_some(view.line_scale),
    }
}
