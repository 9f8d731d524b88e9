//! PLY, after Greg Turk's "The PLY Polygon File Format", with MeshLab's additions for textures.

mod ascii;
mod binary;
mod header;
mod polygons;
mod roles;
mod rows;

use glam::{Affine2, DVec3};

use self::header::{Element, Encoding, Header};
use self::polygons::Polygons;
use self::roles::{Colors, FieldColumn, Unclaimed};
use self::rows::{BadRow, Rows};
use super::blocks::without_byte_order_mark;
use super::draft::{Draft, check_size, white};
use super::points::{self, Points};
use super::{Skipped, Undrawn};
use crate::base::{Error, Result};
use crate::data::{Location, Material, MaterialTexture, Model, ModelKind, PictureSource, Sampler, Warning};
use crate::formats::side_files::{self, SideFiles};
use crate::formats::{ReadContext, Source};

pub fn read(source: &Source, context: &ReadContext) -> Result<Model> {
    let source = &*without_byte_order_mark(source)?;
    let header = Header::read(source)?;
    let named = |name: &str| header.elements.iter().position(|element| element.name == name && element.count > 0);
    let count = |name: &str| named(name).map_or(0, |index| header.elements[index].count);
    let undrawn = Undrawn { points: count("vertex"), lines: count("edge") };
    let (Some(vertex), Some(face)) = (named("vertex"), named("face").or(named("tristrips"))) else {
        return Err(if count("face") > 0 {
            Error::new("the file has faces but no vertices")
        } else {
            undrawn.no_faces()
        });
    };
    check_size(count("vertex"), count("face"))?;

    let mut draft = Draft::default();
    let mut vertices = Vertices::new(&header.elements[vertex], &header)?;
    let mut faces = Polygons::new(&header.elements[face], &header, count("vertex"))?;
    add_materials(&mut draft, &header, source, context);
    let sink = |rows: &Rows| match rows.element {
        element if element == vertex => vertices.add(rows, &mut draft),
        element if element == face => faces.add(rows, &mut draft),
        _ => Ok(()),
    };
    let goes_on = match header.encoding {
        Encoding::Ascii => ascii::read(source, &header, &context.progress, sink),
        _ => binary::read(source, &header, &context.progress, sink),
    }?;
    if draft.faces.triangles.is_empty() {
        return Err(undrawn.no_faces());
    }
    check_size(0, draft.faces.triangles.len())?;

    let mut skipped = Skipped::default();
    for (index, element) in header.elements.iter().enumerate() {
        if element.count > 0 && ![vertex, face].contains(&index) && element.name != "edge" {
            skipped.add(&element.name);
        }
    }
    draft.warnings.extend(Undrawn { points: 0, lines: undrawn.lines + draft.skipped_faces.len() }.warning());
    vertices.finish(&mut draft, &mut skipped);
    faces.finish(&mut draft, &mut skipped);
    draft.prefer_pictures_to_colors();
    draft.warnings.extend(skipped.warning("data that is not drawn"));
    draft.warnings.extend(goes_on.then(|| Warning::new("the file holds more than its header declares")));
    Ok(draft.finish(ModelKind::Surface))
}

/// A material for each `TextureFile` comment.
fn add_materials(draft: &mut Draft, header: &Header, source: &Source, context: &ReadContext) {
    let mut files = SideFiles::new(source.path(), context);
    let stem = source.path().file_stem().unwrap_or_default().to_string_lossy();
    for name in &header.textures {
        // MeshLab reads `<this>` as the model's own name.
        let name = name.replace("<this>", &stem);
        let picture = files.find(&name).map(PictureSource::File);
        match &picture {
            Some(picture) => context.announce(picture),
            None => draft.warnings.push(side_files::missing("texture", &name)),
        }
        let texture = picture.map(|picture| MaterialTexture {
            picture,
            sampler: Sampler::default(),
            uv_transform: Affine2::IDENTITY,
        });
        draft.materials.push(Material { name, texture, ..white() });
    }
}

/// Reads the vertex element.
struct Vertices {
    position: [usize; 3],
    normal: Option<[usize; 3]>,
    uv: Option<[usize; 2]>,
    colors: Option<Colors>,
    fields: Vec<FieldColumn>,
    points: Points,
}

impl Vertices {
    fn new(element: &Element, header: &Header) -> Result<Self> {
        let mut rest = Unclaimed::of(element);
        let position = rest.scalars(&[["x", "y", "z"]]);
        let uv_names = [["texture_u", "texture_v"], ["s", "t"], ["texture_s", "texture_t"], ["u", "v"]];
        let is_velocity = header.textures.is_empty() && rest.find("w", false).is_some();
        Ok(Self {
            position: position.ok_or_else(|| Error::at_line(element.line, "the vertices lack x, y or z"))?,
            normal: rest.scalars(&[["nx", "ny", "nz"], ["normal_x", "normal_y", "normal_z"]]),
            uv: rest.scalars(&uv_names[..uv_names.len() - usize::from(is_velocity)]),
            colors: rest.colors(element),
            fields: rest.into_fields(header.encoding),
            points: Points::default(),
        })
    }

    fn add(&mut self, rows: &Rows, draft: &mut Draft) -> Result<(), BadRow> {
        let vectors = |columns: [usize; 3]| {
            let [x, y, z] = columns.map(|column| &rows.columns[column].values);
            x.iter().zip(y).zip(z).map(|((&x, &y), &z)| DVec3::new(x, y, z))
        };
        if let Some(row) = vectors(self.position).position(|point| !points::is_finite(point)) {
            return Err(BadRow { row, cause: points::NOT_FINITE.into() });
        }
        self.points.extend(vectors(self.position));
        if let Some(columns) = self.normal {
            draft.normals.extend(vectors(columns).map(|normal| normal.as_vec3()));
        }
        if let Some([u, v]) = self.uv {
            draft.uvs.extend(vectors([u, v, v]).map(|uv| uv.truncate().as_vec2()));
        }
        if let Some(colors) = &mut self.colors {
            (0..rows.count).for_each(|row| colors.add(rows, row));
        }
        self.fields.iter_mut().for_each(|field| field.add(rows));
        Ok(())
    }

    fn finish(self, draft: &mut Draft, skipped: &mut Skipped) {
        (draft.origin, draft.positions) = self.points.finish();
        draft.colors = self.colors.map(Colors::finish).unwrap_or_default();
        draft.fields.extend(self.fields.into_iter().filter_map(|field| field.finish(Location::Point, skipped)));
    }
}
