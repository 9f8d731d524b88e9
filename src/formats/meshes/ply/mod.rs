//! PLY, after Greg Turk's "The PLY Polygon File Format", with MeshLab's additions for textures.

mod ascii;
mod binary;
mod edges;
mod header;
mod polygons;
mod roles;
mod rows;

use glam::{Affine2, DVec3};

use self::edges::Edges;
use self::header::{Element, Encoding, Header};
use self::polygons::Polygons;
use self::roles::{Colors, FieldColumn, Unclaimed};
use self::rows::{BadRow, Rows};
use super::Skipped;
use super::blocks::without_byte_order_mark;
use super::builder::{ModelBuilder, check_size, white};
use super::points::{self, Points};
use crate::base::{Error, Result};
use crate::data::{Location, Material, MaterialTexture, Model, ModelKind, PictureSource, Sampler, Warning};
use crate::formats::side_files::{self, SideFiles};
use crate::formats::{ReadContext, Source};

pub fn read(source: &Source, context: &ReadContext) -> Result<Model> {
    let source = &*without_byte_order_mark(source)?;
    let header = Header::read(source)?;
    let named = |name: &str| header.elements.iter().position(|element| element.name == name && element.count > 0);
    let count = |name: &str| named(name).map_or(0, |index| header.elements[index].count);
    let (face, edge) = (named("face").or(named("tristrips")), named("edge"));
    let Some(vertex) = named("vertex") else {
        return Err(Error::new(if face.is_some() {
            "the file has faces but no vertices"
        } else {
            "the file has no vertices"
        }));
    };
    let point_count = count("vertex");
    check_size(point_count, count("face").saturating_add(count("edge")))?;

    let mut builder = ModelBuilder::default();
    let mut faces = face.map(|face| Polygons::new(&header.elements[face], &header, point_count)).transpose()?;
    let mut edges = edge.and_then(|edge| Edges::new(&header.elements[edge], &header, point_count));
    let edge = edge.filter(|_| edges.is_some());
    let mut vertices = Vertices::new(&header.elements[vertex], &header, face.or(edge).is_none())?;
    if face.is_some() {
        add_materials(&mut builder, &header, source, context);
    }
    let sink = |rows: &Rows| match (Some(rows.element), &mut faces, &mut edges) {
        (element, Some(faces), _) if element == face => faces.add(rows, &mut builder),
        (element, _, Some(edges)) if element == edge => edges.add(rows),
        _ if rows.element == vertex => vertices.add(rows, &mut builder),
        _ => Ok(()),
    };
    let goes_on = match header.encoding {
        Encoding::Ascii => ascii::read(source, &header, &context.progress, sink),
        _ => binary::read(source, &header, &context.progress, sink),
    }?;
    check_size(0, builder.faces.triangles.len())?;

    let mut skipped = Skipped::default();
    for (index, element) in header.elements.iter().enumerate() {
        if element.count > 0 && ![Some(vertex), face, edge].contains(&Some(index)) {
            skipped.add(&element.name);
        }
    }
    vertices.finish(&mut builder, &mut skipped);
    if let Some(faces) = faces {
        faces.finish(&mut builder, &mut skipped);
    }
    if let Some(edges) = edges {
        edges.finish(&mut builder, face.map_or(0, |face| header.elements[face].count), &mut skipped);
    }
    builder.prefer_pictures_to_colors();
    builder.warnings.extend(skipped.warning("data that is not drawn"));
    builder.warnings.extend(goes_on.then(|| Warning::new("the file holds more than its header declares")));
    builder.finish(ModelKind::Surface, &context.progress)
}

/// A material for each `TextureFile` comment.
fn add_materials(builder: &mut ModelBuilder, header: &Header, source: &Source, context: &ReadContext) {
    let mut files = SideFiles::new(source.path(), context);
    let stem = source.path().file_stem().unwrap_or_default().to_string_lossy();
    for name in &header.textures {
        // MeshLab reads `<this>` as the model's own name.
        let name = name.replace("<this>", &stem);
        let picture = files.find(&name).map(PictureSource::File);
        match &picture {
            Some(picture) => context.announce(picture),
            None => builder.warnings.push(side_files::missing("texture", &name)),
        }
        let texture = picture.map(|picture| MaterialTexture {
            picture,
            sampler: Sampler::default(),
            uv_transform: Affine2::IDENTITY,
        });
        builder.materials.push(Material { name, texture, ..white() });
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
    /// Nothing refers to the vertices by number, so some can be left out.
    is_cloud: bool,
}

impl Vertices {
    fn new(element: &Element, header: &Header, is_cloud: bool) -> Result<Self> {
        let mut rest = Unclaimed::of(element);
        let position = rest.scalars(&[["x", "y", "z"]]);
        let uv_names = [["texture_u", "texture_v"], ["s", "t"], ["texture_s", "texture_t"], ["u", "v"]];
        let is_velocity = header.textures.is_empty() && (is_cloud || rest.find("w", false).is_some());
        Ok(Self {
            position: position.ok_or_else(|| Error::at_line(element.line, "the vertices lack x, y or z"))?,
            normal: rest.scalars(&[["nx", "ny", "nz"], ["normal_x", "normal_y", "normal_z"]]),
            uv: rest.scalars(&uv_names[..uv_names.len() - usize::from(is_velocity)]),
            colors: rest.colors(element, header.encoding),
            fields: rest.into_fields(header.encoding),
            points: Points::with_capacity(element.count),
            is_cloud,
        })
    }

    fn add(&mut self, rows: &Rows, builder: &mut ModelBuilder) -> Result<(), BadRow> {
        let vectors = |columns: [usize; 3]| {
            let [x, y, z] = columns.map(|column| &rows.columns[column].values);
            x.iter().zip(y).zip(z).map(|((&x, &y), &z)| DVec3::new(x, y, z))
        };
        if let Some(row) = vectors(self.position).position(|point| !points::is_finite(point)) {
            // A depth camera's cloud has a point for each pixel, which is NaN where nothing was seen.
            if self.is_cloud && vectors(self.position).nth(row).is_some_and(DVec3::is_nan) {
                let is_seen: Vec<_> = vectors(self.position).map(|point| !point.is_nan()).collect();
                return self.add(&rows.only(&is_seen), builder);
            }
            return Err(BadRow { row, cause: points::NOT_FINITE.into() });
        }
        self.points.extend(vectors(self.position));
        if let Some(columns) = self.normal {
            builder.normals.extend(vectors(columns).map(|normal| normal.as_vec3()));
        }
        if let Some([u, v]) = self.uv {
            builder.uvs.extend(vectors([u, v, v]).map(|uv| uv.truncate().as_vec2()));
        }
        if let Some(colors) = &mut self.colors {
            colors.add(rows, 0..rows.count);
        }
        self.fields.iter_mut().for_each(|field| field.add(rows));
        Ok(())
    }

    fn finish(self, builder: &mut ModelBuilder, skipped: &mut Skipped) {
        (builder.origin, builder.positions) = self.points.finish();
        builder.colors = self.colors.map(Colors::finish).unwrap_or_default();
        builder.fields.extend(self.fields.into_iter().filter_map(|field| field.finish(Location::Point, skipped)));
    }
}
