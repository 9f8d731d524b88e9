//! What lies under a pixel, from the full data and in f64.

use glam::{DVec2, DVec3, UVec2};

use super::{Drawable, Item, Sight, Stage, Workspace};
use crate::analysis::Hit;
use crate::base::Patience;
use crate::scene::Cull;

/// A point of a surface that a ray meets.
#[derive(Clone, Copy)]
pub struct Pick<'a> {
    /// Into [`Stage::panes`].
    pub pane: usize,
    pub item: &'a Item,
    pub drawable: &'a Drawable,
    pub hit: Hit,
    sight: Sight,
}

impl Pick<'_> {
    fn blend<T: std::ops::Mul<f64, Output = T> + std::iter::Sum>(&self, at_vertex: impl Fn(u32) -> T) -> T {
        let vertices = self.drawable.surface.model.mesh.triangles[self.hit.triangle];
        vertices.into_iter().zip(self.hit.weights).map(|(vertex, weight)| at_vertex(vertex) * weight).sum()
    }

    /// In the object's own coordinates, as drawn.
    pub fn local_position(&self) -> DVec3 {
        self.blend(|vertex| self.drawable.surface.model.mesh.point(vertex))
    }

    pub fn world_position(&self) -> DVec3 {
        self.item.world_from_object.transform_point3(self.local_position())
    }

    /// The name of its part, in a model that has several.
    pub fn part_name(&self) -> Option<String> {
        let model = &self.drawable.surface.model;
        let part = model.parts.get(self.drawable.part_of(self.hit.triangle)).filter(|_| model.parts.len() > 1)?;
        super::names_of(model, part).find(|name| !name.is_empty()).cloned()
    }

    /// The mesh's own uv, before the texture's transform.
    pub fn uv(&self) -> Option<DVec2> {
        let uvs = self.drawable.surface.model.mesh.uvs.as_ref()?;
        Some(self.blend(|vertex| uvs[vertex as usize].as_dvec2()))
    }

    /// The contoured value, which is NaN where it is missing.
    pub fn value(&self) -> Option<f64> {
        if Sight::matters_to(self.drawable) {
            return Some(self.sight.level(self.drawable, self.hit.triangle, self.hit.weights));
        }
        Some(self.drawable.values.as_ref()?.at(self.hit.triangle, self.hit.weights))
    }

    /// False where the face is culled, or its part or band is hidden.
    fn is_drawn(&self) -> bool {
        let faces_eye = self.hit.is_front == (self.item.world_from_object.matrix3.determinant() > 0.0);
        let is_culled = self.drawable.cull == if faces_eye { Cull::Front } else { Cull::Back };
        let in_hidden_band = self
            .drawable
            .plot
            .as_ref()
            .zip(self.value())
            .is_some_and(|(plot, value)| plot.bands.is_hidden(plot.bands.classify(value)));
        !is_culled && !in_hidden_band && self.drawable.material_of(self.hit.triangle).is_some()
    }
}

impl Workspace {
    /// The surfaces along the ray through `pixel` of a picture of `size`, nearest first. Pixels count from the top
    /// left, with centres at halves. A surface whose index is not built within `patience` is left out.
    pub fn pick<'a>(&self, stage: &'a Stage, size: UVec2, pixel: DVec2, patience: Patience) -> Vec<Pick<'a>> {
        let Some((pane, area)) = stage.areas(size).into_iter().enumerate().find(|(_, area)| area.contains(pixel))
        else {
            return Vec::new();
        };
        let (origin, direction) =
            stage.view(size).ray(area.to_device(pixel), area.aspect(), stage.panes[pane].bounds());
        let (mut picks, sight) = (Vec::new(), Sight::of(stage, size));
        let items = stage.panes[pane].items.iter();
        for (item, drawable) in
            items.flat_map(|item| item.drawables.iter().filter(|it| !it.is_ghost).map(move |it| (item, it)))
        {
            let (surface, object_from_world) = (&drawable.surface, item.world_from_object.inverse());
            let (origin, direction) =
                (object_from_world.transform_point3(origin), object_from_world.transform_vector3(direction));
            let misses = (surface.bounds.center() - origin).reject_from(direction).length() > 1.001 * surface.radius;
            if let Some(picker) =
                (!misses && object_from_world.is_finite()).then(|| surface.picker(self.waker(), patience)).flatten()
            {
                let hits = picker.hits(&surface.model.mesh, origin, direction);
                picks.extend(
                    hits.into_iter().map(|hit| Pick { pane, item, drawable, hit, sight }).filter(Pick::is_drawn),
                );
            }
        }
        picks.sort_by(|a, b| a.hit.distance.total_cmp(&b.hit.distance));
        picks
    }
}
