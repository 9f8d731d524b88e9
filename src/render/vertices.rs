//! A batch's vertex arrays on the GPU, at the locations that surface.vert and tube.vert give them.

use std::ops::Range;
use std::sync::Arc;

use super::batch::{Batch, Pass};
use super::gpu::Gpu;
use super::materials::pbr;
use super::pane_view::PaneView;
use crate::base::Result;
use crate::data::Shared;
use crate::gl::{Attribute, Buffer};

/// Which of a mesh's vertices are uploaded.
pub enum Subset {
    /// These stay on the GPU. The others serve one draw call.
    All,
    Run(Range<usize>),
    Listed(Vec<u32>),
}

impl Subset {
    /// The vertices that `triangles` use, which are renumbered to suit.
    pub fn used_by(triangles: &mut [[u32; 3]]) -> Self {
        let corners = triangles.as_flattened_mut();
        let (first, end) = corners.iter().fold((u32::MAX, 0), |(first, end), &it| (first.min(it), end.max(it + 1)));
        if end.saturating_sub(first) as usize > 4 * corners.len() {
            return Self::Listed(
                corners.iter_mut().zip(0..).map(|(it, number)| std::mem::replace(it, number)).collect(),
            );
        }
        corners.iter_mut().for_each(|corner| *corner -= first);
        Self::Run(first.min(end) as usize..end as usize)
    }

    fn upload<T: bytemuck::Pod + Send + Sync>(
        &self,
        gpu: &mut Gpu,
        array: Option<&Shared<T>>,
    ) -> Result<Option<Arc<Buffer>>> {
        let Some(array) = array else { return Ok(None) };
        Ok(Some(match self {
            Self::All => gpu.buffer(array)?,
            Self::Run(run) => Buffer::new(&gpu.gl, &array[run.clone()])?.into(),
            Self::Listed(vertices) => {
                Buffer::new(&gpu.gl, &vertices.iter().map(|&it| array[it as usize]).collect::<Vec<_>>())?.into()
            }
        }))
    }
}

/// Only what the batch's shader reads is uploaded.
pub struct Vertices([Option<Arc<Buffer>>; 9]);

impl Vertices {
    pub fn of(gpu: &mut Gpu, view: &PaneView<'_>, batch: &Batch<'_>, pass: Pass<'_>, subset: &Subset) -> Result<Self> {
        let (mesh, values) = (batch.mesh(), batch.plot().map(|(_, values)| values));
        let maps = pbr::maps(view, batch);
        let flow = batch.drawable.vectors.as_deref().filter(|_| matches!(pass, Pass::FlowDirections { .. }));
        Ok(Self([
            subset.upload(gpu, Some(&mesh.positions))?,
            subset.upload(gpu, mesh.normals.as_ref().filter(|_| batch.has_normals(view)))?,
            subset.upload(gpu, mesh.uvs.as_ref().filter(|_| batch.uses_uvs(view)))?,
            subset.upload(gpu, batch.colors())?,
            subset.upload(gpu, values.map(|values| &values.packed))?,
            subset.upload(gpu, values.and_then(|values| values.missing.as_ref()))?,
            subset.upload(gpu, flow)?,
            subset.upload(gpu, mesh.second_uvs.as_ref().filter(|_| maps.iter().any(|(_, map)| map.uses_second_uvs)))?,
            subset.upload(gpu, batch.tangents(view))?,
        ]))
    }

    pub fn attributes(&self) -> [Option<Attribute<'_>>; 9] {
        let floats = |location: usize, count| Some(Attribute::Floats(self.0[location].as_deref()?, count));
        let bytes = |location: usize, count| Some(Attribute::Bytes(self.0[location].as_deref()?, count));
        [
            floats(0, 3),
            floats(1, 3),
            floats(2, 2),
            bytes(3, 4),
            floats(4, 1),
            bytes(5, 1),
            floats(6, 3),
            floats(7, 2),
            floats(8, 4),
        ]
    }
}
