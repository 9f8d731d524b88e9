//! A batch's vertex arrays on the GPU, at the locations that surface.vert and tube.vert give them.

use std::sync::Arc;

use super::batch::{Batch, Pass};
use super::gpu::Gpu;
use super::materials::pbr;
use super::pane_view::PaneView;
use crate::base::Result;
use crate::data::{MapKind, Shared};
use crate::gl::{Attribute, Buffer};
use crate::scene::Diagnostic;

/// Only what the batch's shader reads is uploaded.
pub struct Vertices([Option<Arc<Buffer>>; 9]);

impl Vertices {
    pub fn of(gpu: &mut Gpu, view: &PaneView<'_>, batch: &Batch<'_>, pass: Pass<'_>) -> Result<Self> {
        fn upload<T: bytemuck::Pod + Send + Sync>(
            gpu: &mut Gpu,
            array: Option<&Shared<T>>,
        ) -> Result<Option<Arc<Buffer>>> {
            array.map(|array| gpu.buffer(array)).transpose()
        }
        let (mesh, values) = (batch.mesh(), batch.plot().map(|(_, values)| values));
        let maps = pbr::maps(view, batch);
        let uses_uvs = batch.units().next().is_some()
            || !maps.is_empty()
            || batch.has_graticule(view)
            || batch.diagnostic(view) == Diagnostic::Checker;
        let flow = batch.drawable.vectors.as_deref().filter(|_| matches!(pass, Pass::FlowDirections { .. }));
        Ok(Self([
            upload(gpu, Some(&mesh.positions))?,
            upload(gpu, mesh.normals.as_ref().filter(|_| batch.has_normals(view)))?,
            upload(gpu, mesh.uvs.as_ref().filter(|_| uses_uvs))?,
            upload(gpu, batch.colors())?,
            upload(gpu, values.map(|values| &values.packed))?,
            upload(gpu, values.and_then(|values| values.missing.as_ref()))?,
            upload(gpu, flow)?,
            upload(gpu, mesh.second_uvs.as_ref().filter(|_| maps.iter().any(|(_, map)| map.uses_second_uvs)))?,
            upload(gpu, mesh.tangents.as_ref().filter(|_| maps.iter().any(|(_, map)| map.kind == MapKind::Normal)))?,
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
