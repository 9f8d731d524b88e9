//! The last stages: a surface's values, vectors, lines and materials.

use super::Pipeline;
use crate::analysis::Scalars;
use crate::base::{Handle, Result};
use crate::data::{Model, Primitive};
use crate::filters::Recipe;
use crate::scene::{Diagnostic, Edges, ExtractKind, Skin};
use crate::workspace::materials::PlainTable;
use crate::workspace::stages::shape::{FindLines, FindOutline, Prepare};
use crate::workspace::stages::values::{KeepLods, MapValues, MapVectors};
use crate::workspace::terrain::KeepTerrain;
use crate::workspace::{DrawableData, LineKind, Lines, MaterialTable, Role, Surface, Values};

impl Pipeline<'_> {
    pub(super) fn map_values(
        &mut self,
        scalars: Option<&Handle<Scalars>>,
        surface: &Handle<Surface>,
    ) -> Result<Option<Handle<Values>>> {
        scalars
            .map(|scalars| self.runner.run(MapValues { scalars: scalars.clone(), surface: surface.clone() }))
            .transpose()
    }

    /// `flow` has the components of the flow texture's field.
    pub(super) fn drawable(
        &mut self,
        role: Role,
        surface: Handle<Surface>,
        values: Option<Handle<Values>>,
        skin_table: &Handle<MaterialTable>,
        flow: Option<&[Handle<Scalars>]>,
    ) -> Result<DrawableData> {
        let (mesh, kind) = (&surface.model.mesh, role.extract(self.object).map(|extract| extract.kind));
        let is_surface = mesh.primitive == Primitive::Triangles && kind != Some(ExtractKind::Arrows);
        let flow = flow.filter(|_| is_surface && kind != Some(ExtractKind::Isosurface));
        let vectors = flow.map(|components| MapVectors { components: components.to_vec(), surface: surface.clone() });
        let lines = if is_surface { self.wanted_lines(role) } else { Vec::new() };
        let terrain = (role == Role::Skin && surface.model.large_grid().is_some()).then(|| KeepTerrain {
            surface: surface.clone(),
            values: values.clone(),
            lines: lines.clone(),
        });
        Ok(DrawableData {
            role,
            overlays: Default::default(),
            lines: if is_surface { self.lines(role, &surface, &lines)? } else { Vec::new() },
            terrain: terrain.map(|stage| self.runner.run(stage)).transpose()?,
            lods: self.runner.run(KeepLods { surface: surface.clone(), values: values.clone() })?,
            vectors: vectors.map(|stage| self.runner.run(stage)).transpose()?,
            table: match role {
                Role::Skin => skin_table.clone(),
                _ => self.runner.run(PlainTable { has_colors: mesh.colors.is_some() })?,
            },
            surface,
            values,
        })
    }

    /// Adds to `main` the outline of `model`, which no threshold has touched, and returns the surface that it is of.
    pub(super) fn outline_around_threshold(
        &mut self,
        model: &Handle<Model>,
        recipe: &Recipe,
        main: &mut DrawableData,
    ) -> Result<Option<Handle<Surface>>> {
        if !self.object.threshold.as_ref().is_some_and(|threshold| threshold.visible && threshold.outline) {
            return Ok(None);
        }
        let surface = self.runner.run(Prepare { model: model.clone(), recipe: recipe.clone() })?;
        main.lines.push(self.runner.run(FindLines {
            surface: surface.clone(),
            kind: LineKind::Outline,
            features_only: false,
        })?);
        Ok(Some(surface))
    }

    /// Each with whether it is only the feature edges.
    fn wanted_lines(&self, role: Role) -> Vec<(LineKind, bool)> {
        let (object, is_skin) = (self.object, role == Role::Skin);
        let skin = if is_skin { object.skin() } else { Skin::Shown };
        let wanted = [
            (LineKind::Edges, object.edges != Edges::None && skin == Skin::Shown),
            (LineKind::Outline, matches!(skin, Skin::Ghost | Skin::Outline)),
            (LineKind::Normals, object.show_normals && is_skin),
            (LineKind::Seams, self.request.diagnostic == Diagnostic::Seams && is_skin),
        ];
        let features_only =
            |kind| if kind == LineKind::Edges { object.edges == Edges::Feature } else { skin == Skin::Ghost };
        wanted.into_iter().filter(|&(_, is_wanted)| is_wanted).map(|(kind, _)| (kind, features_only(kind))).collect()
    }

    fn lines(
        &mut self,
        role: Role,
        surface: &Handle<Surface>,
        wanted: &[(LineKind, bool)],
    ) -> Result<Vec<Handle<Lines>>> {
        let mut lines = Vec::new();
        for &(kind, features_only) in wanted {
            lines.push(self.runner.run(FindLines { surface: surface.clone(), kind, features_only })?);
        }
        if role == Role::Skin && self.object.deform.as_ref().is_some_and(|deform| deform.outline) {
            let crease_degrees = surface.recipe.crease_degrees;
            lines.push(self.runner.run(FindOutline { model: surface.source.clone(), crease_degrees })?);
        }
        Ok(lines)
    }
}
