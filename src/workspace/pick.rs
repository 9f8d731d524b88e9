//! What lies under a pixel, from the full data and in f64.

mod ray;

use glam::{DVec2, DVec3, UVec2};

use self::ray::Ray;
use super::{Drawable, Item, ResolvedMaterial, Sight, Stage, Workspace};
use crate::analysis::{Hit, Picker};
use crate::base::Patience;
use crate::data::Primitive;
use crate::scene::{Cull, Diagnostic};

/// A place on a drawable that a ray meets.
#[derive(Clone, Copy)]
pub struct Pick<'a> {
    /// Into [`Stage::panes`].
    pub pane: usize,
    pub item: &'a Item,
    pub drawable: &'a Drawable,
    /// On lines and points, `triangle` is the segment or the point.
    pub hit: Hit,
    sight: Sight,
}

impl Drawable {
    /// The faces that its settings or a single-sided material leave out, as they wind in the picture.
    pub fn undrawn_faces(&self, resolved: &ResolvedMaterial, diagnostic: Diagnostic) -> Cull {
        match self.cull {
            Cull::None if resolved.material.single_sided && diagnostic != Diagnostic::BackFaces => self.inner_faces(),
            asked => asked,
        }
    }

    /// The faces that look away from the mesh's normals. Mirroring an object turns its winding round.
    pub fn inner_faces(&self) -> Cull {
        if self.world_from_object.matrix3.determinant() > 0.0 { Cull::Back } else { Cull::Front }
    }
}

impl Pick<'_> {
    /// The vertices that `hit.weights` go with. A segment or a point repeats its last one.
    pub fn vertices(&self) -> [u32; 3] {
        let (mesh, index) = (&self.drawable.surface.model.mesh, self.hit.triangle);
        match mesh.primitive {
            Primitive::Triangles => mesh.triangles[index],
            Primitive::Lines => [0, 1, 1].map(|end| mesh.segments[index][end]),
            Primitive::Points => [index as u32; 3],
        }
    }

    /// Interpolates what is known at the vertices.
    pub fn blend<T: std::ops::Mul<f64, Output = T> + std::iter::Sum>(&self, at_vertex: impl Fn(u32) -> T) -> T {
        self.vertices().into_iter().zip(self.hit.weights).map(|(vertex, weight)| at_vertex(vertex) * weight).sum()
    }

    /// The index of the data set's nearest point among the corners. `None` where a cut made all of them.
    pub fn nearest_point(&self) -> Option<usize> {
        let (model, here) = (&self.drawable.surface.model, self.local_position());
        let distance = |vertex: &u32| model.mesh.point(*vertex).distance_squared(here);
        let point = |vertex: u32| model.links.point(vertex as usize);
        let own = self.vertices().into_iter().filter(|&vertex| point(vertex) < model.links.point_count);
        own.min_by(|a, b| distance(a).total_cmp(&distance(b))).map(point)
    }

    /// The index of the data set's cell. `None` in a model that is only a mesh.
    pub fn cell(&self) -> Option<usize> {
        let model = &self.drawable.surface.model;
        model.cells.is_some().then(|| model.links.cell(self.hit.triangle))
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
        let values = self.drawable.values.as_ref()?;
        let [a, b, c] = self.vertices().map(|vertex| values.exact[vertex as usize]);
        // Written so that a constant comes back exactly.
        Some(a + self.hit.weights[1] * (b - a) + self.hit.weights[2] * (c - a))
    }

    /// False where the face is culled, or its part or band is hidden.
    fn is_drawn(&self, diagnostic: Diagnostic) -> bool {
        let Some(resolved) = self.drawable.material_of(self.hit.triangle) else { return false };
        let faces_eye = self.hit.is_front == (self.item.world_from_object.matrix3.determinant() > 0.0);
        let is_culled = self.drawable.primitive() == Primitive::Triangles
            && self.drawable.undrawn_faces(resolved, diagnostic) == if faces_eye { Cull::Front } else { Cull::Back };
        let in_hidden_band = self
            .drawable
            .plot
            .as_ref()
            .zip(self.value())
            .is_some_and(|(plot, value)| plot.bands.is_hidden(plot.bands.classify(value)));
        !is_culled && !in_hidden_band
    }
}

impl Workspace {
    /// What lies along the ray through `pixel` of a picture of `size`, nearest first. Pixels count from the top left,
    /// with centres at halves. A drawable whose index is not built within `patience` is left out. A line or a point
    /// counts where it is drawn, or a few pixels off if no other of its drawable is nearer to the ray.
    pub fn pick<'a>(&self, stage: &'a Stage, size: UVec2, pixel: DVec2, patience: Patience) -> Vec<Pick<'a>> {
        self.pick_at_scale(stage, size, 1.0, pixel, patience)
    }

    /// [`Workspace::pick`] in a picture whose lines and points are drawn with `scale` pixels to the point.
    pub fn pick_at_scale<'a>(
        &self,
        stage: &'a Stage,
        size: UVec2,
        scale: f64,
        pixel: DVec2,
        patience: Patience,
    ) -> Vec<Pick<'a>> {
        let Some((pane, area)) = stage.areas(size).into_iter().enumerate().find(|(_, area)| area.contains(pixel))
        else {
            return Vec::new();
        };
        let ray = Ray::new(&stage.view(size), area, stage.panes[pane].bounds(), pixel, scale);
        let (mut picks, sight) = (Vec::new(), Sight::of(stage, size));
        let items = stage.panes[pane].items.iter();
        for (item, drawable) in
            items.flat_map(|item| item.drawables.iter().filter(|it| !it.is_ghost).map(move |it| (item, it)))
        {
            let own_picker;
            let (drawable, picker) = if drawable.large_grid().is_some() {
                let (origin, direction) = ray.in_object(drawable.world_from_object.inverse());
                let Some(patch) = drawable.on_ray(origin, direction) else { continue };
                own_picker = Picker::new(&patch.surface.model.mesh);
                (patch, Some(&own_picker))
            } else {
                (drawable, ray.may_meet(drawable).then(|| drawable.surface.picker(self.waker(), patience)).flatten())
            };
            let pick = |hit| Pick { pane, item, drawable, hit, sight };
            let is_drawn = |hit: &Hit| pick(*hit).is_drawn(stage.panes[pane].diagnostic);
            picks.extend(picker.into_iter().flat_map(|picker| ray.hits(drawable, picker, is_drawn)).map(pick));
        }
        picks.sort_by(|a, b| a.hit.distance.total_cmp(&b.hit.distance));
        picks
    }
}
