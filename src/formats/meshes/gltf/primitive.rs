//! One glTF primitive, and putting it in its place in the model.

use glam::{DAffine3, DMat4, DVec3, Vec2, Vec3, Vec4};
use rayon::prelude::*;

use super::buffers::{Accessor, Buffers};
use super::materials::MaterialUse;
use super::schema::{self, Attributes, Flaw};
use crate::base::color::to_srgb;
use crate::filters::normal_matrix;
use crate::formats::meshes::builder::ModelBuilder;
use crate::formats::meshes::color::to_bytes;
use crate::formats::meshes::faces::strip;
use crate::formats::meshes::points::{self, Points};

/// Fewer values than this are not worth handing to another thread.
const MIN_JOB: usize = 1 << 13;

#[derive(Clone, Copy)]
enum Topology {
    Points,
    Lines,
    LineLoop,
    LineStrip,
    Triangles,
    Strip,
    Fan,
}

/// A primitive whose accessors have been checked.
pub struct Primitive<'a> {
    topology: Topology,
    indices: Option<Accessor<'a>>,
    positions: Accessor<'a>,
    normals: Option<Accessor<'a>>,
    uvs: Option<Accessor<'a>>,
    second_uvs: Option<Accessor<'a>>,
    tangents: Option<Accessor<'a>>,
    colors: Option<Accessor<'a>>,
    /// Joints and their weights, in sets of four.
    influences: Vec<[Accessor<'a>; 2]>,
    /// Each morph target's changes to positions, normals and tangents.
    targets: Vec<[Option<Accessor<'a>>; 3]>,
    material: Option<usize>,
}

/// How one copy of a mesh is placed.
pub struct Pose<'a> {
    pub node: usize,
    pub world_from_mesh: DAffine3,
    /// Of the morph targets.
    pub weights: &'a [f64],
    /// With a skin, these take the place of `world_from_mesh`.
    pub joints: Option<&'a [DMat4]>,
}

impl<'a> Primitive<'a> {
    /// `None` for one without positions, which the specification says to skip.
    pub fn open(
        primitive: &schema::Primitive,
        material: Option<MaterialUse>,
        buffers: &'a Buffers,
    ) -> Result<Option<Self>, Flaw> {
        let Some(&positions) = primitive.attributes.get("POSITION") else { return Ok(None) };
        let positions = buffers.accessor(positions, &[3])?;
        let indices = primitive.indices.map(|index| buffers.accessor(index, &[1])).transpose()?;
        let topology = match primitive.mode.unwrap_or(4) {
            0 => Topology::Points,
            1 => Topology::Lines,
            2 => Topology::LineLoop,
            3 => Topology::LineStrip,
            4 => Topology::Triangles,
            5 => Topology::Strip,
            6 => Topology::Fan,
            mode => return Err(format!("{mode} is no primitive mode").into()),
        };
        let open = |attributes: &Attributes, name: &str, widths: &[usize]| -> Result<_, Flaw> {
            match attributes.get(name).map(|&index| buffers.accessor(index, widths)).transpose()? {
                Some(values) if values.count < positions.count => {
                    Err(format!("{name} has {} values for {} vertices", values.count, positions.count).into())
                }
                values => Ok(values),
            }
        };
        let own = |name: &str, widths: &[usize]| open(&primitive.attributes, name, widths);
        let mut influences = Vec::new();
        while let set = influences.len()
            && let (Some(joints), Some(weights)) =
                (own(&format!("JOINTS_{set}"), &[4])?, own(&format!("WEIGHTS_{set}"), &[4])?)
        {
            influences.push([joints, weights.normalized()]);
        }
        let (normals, uvs) = (own("NORMAL", &[3])?, |set: usize| own(&format!("TEXCOORD_{set}"), &[2]));
        // The specification ignores tangents that come without normals. Unusable ones are worked out anew.
        let needs_tangents = normals.is_some() && material.is_some_and(|used| used.has_normal_map);
        let tangents =
            |attributes, width| open(attributes, "TANGENT", &[width]).ok().flatten().filter(|_| needs_tangents);
        let target = |target| Ok([open(target, "POSITION", &[3])?, open(target, "NORMAL", &[3])?, tangents(target, 3)]);
        Ok(Some(Self {
            normals,
            uvs: uvs(material.map_or(0, |used| used.uv_set))?,
            second_uvs: material.and_then(|used| used.second_uv_set).map(uvs).transpose()?.flatten(),
            tangents: tangents(&primitive.attributes, 4),
            colors: own("COLOR_0", &[3, 4])?.map(Accessor::normalized),
            targets: primitive.targets.iter().map(target).collect::<Result<_, Flaw>>()?,
            material: material.map(|used| used.material),
            topology,
            indices,
            positions,
            influences,
        }))
    }

    fn corner_count(&self) -> usize {
        self.indices.as_ref().unwrap_or(&self.positions).count
    }

    /// About how many vertices and triangles one copy adds, with its morph targets and joints counted as work.
    pub fn cost(&self) -> usize {
        let corners = self.corner_count();
        let triangles = if matches!(self.topology, Topology::Triangles) { corners / 3 } else { corners };
        let vertices = self.positions.count.min(corners);
        let work = vertices.saturating_mul((self.targets.len() + self.influences.len()) / 8);
        let has_faces = matches!(self.topology, Topology::Triangles | Topology::Strip | Topology::Fan);
        let vertices = if self.normals.is_some() || !has_faces { vertices } else { triangles.saturating_mul(3) };
        triangles.saturating_add(vertices).saturating_add(work).saturating_add(32 + self.targets.len())
    }

    /// The corners, and the vertices that they count among if those are not all of the accessor's.
    fn corners(&self) -> Result<(Vec<u32>, Option<Vec<u32>>), Flaw> {
        let count = self.positions.count;
        let Some(indices) = &self.indices else { return Ok(((0..count as u32).collect(), None)) };
        let mut corners: Vec<_> = in_parallel(indices.count).map(|k| indices.get::<1>(k)[0] as u32).collect();
        if let Some(at) = corners.iter().position(|&corner| corner as usize >= count) {
            return Err(
                format!("vertex index {} at corner {at} is out of range: there are {count}", corners[at]).into()
            );
        }
        if count <= corners.len() {
            return Ok((corners, None));
        }
        // Exporters often give every primitive the vertices of the whole mesh.
        let mut used = corners.clone();
        used.par_sort_unstable();
        used.dedup();
        corners.iter_mut().for_each(|corner| *corner = used.partition_point(|vertex| vertex < corner) as u32);
        Ok((corners, Some(used)))
    }

    /// A vertex's position (`which` 0), normal (1) or tangent (2) with the morph targets applied.
    fn morphed(&self, base: &Accessor, which: usize, vertex: usize, pose: &Pose) -> DVec3 {
        let active = self.targets.iter().zip(pose.weights).filter(|&(_, &weight)| weight != 0.0);
        let changes =
            active.filter_map(|(target, &weight)| Some(DVec3::from(target[which].as_ref()?.get(vertex)) * weight));
        changes.fold(base.get(vertex).into(), |sum, change| sum + change)
    }

    /// A skinned vertex's own transform.
    fn skinned(&self, vertex: usize, pose: &Pose) -> Option<DAffine3> {
        let matrices = pose.joints?;
        let (mut sum, mut total) = (DMat4::ZERO, 0.0);
        for [joints, weights] in &self.influences {
            for (joint, weight) in joints.get::<4>(vertex).into_iter().zip(weights.get::<4>(vertex)) {
                if let Some(matrix) = matrices.get(joint as usize) {
                    (sum, total) = (sum + *matrix * weight, total + weight);
                }
            }
        }
        (total > 0.0).then(|| DAffine3::from_mat4(sum / total))
    }

    pub fn bake(&self, pose: &Pose, points: &mut Points, builder: &mut ModelBuilder) -> Result<(), Flaw> {
        let (corners, used) = self.corners()?;
        let first = points.len();
        let vertices = || {
            let count = used.as_ref().map_or(self.positions.count, Vec::len);
            in_parallel(count).map(|k| used.as_ref().map_or(k, |used| used[k] as usize))
        };
        let place = |vertex| {
            let transform = self.skinned(vertex, pose).unwrap_or(pose.world_from_mesh);
            transform.transform_point3(self.morphed(&self.positions, 0, vertex, pose))
        };
        let placed: Vec<_> = vertices().map(place).collect();
        if let Some(vertex) = placed.iter().position(|&point| !points::is_finite(point)) {
            return Err(format!("at vertex {vertex}, {}", points::NOT_FINITE).into());
        }
        points.extend(placed.iter().copied());
        drop(placed);

        if let Some(normals) = &self.normals {
            let rigid = normal_matrix(pose.world_from_mesh.matrix3);
            builder.normals.resize(first, Vec3::ZERO);
            builder.normals.par_extend(vertices().map(|vertex| {
                let matrix = self.skinned(vertex, pose).map_or(rigid, |transform| normal_matrix(transform.matrix3));
                (matrix * self.morphed(normals, 1, vertex, pose)).normalize_or_zero().as_vec3()
            }));
        }
        if let Some(tangents) = &self.tangents {
            builder.tangents.resize(first, Vec4::ZERO);
            builder.tangents.par_extend(vertices().map(|vertex| {
                let matrix = self.skinned(vertex, pose).unwrap_or(pose.world_from_mesh).matrix3;
                let side = (tangents.vector(vertex).w * matrix.determinant()).signum();
                let along = (matrix * self.morphed(tangents, 2, vertex, pose)).try_normalize();
                along.filter(|_| !side.is_nan()).map_or(Vec4::ZERO, |along| along.extend(side).as_vec4())
            }));
        }
        for (uvs, all) in [(&self.uvs, &mut builder.uvs), (&self.second_uvs, &mut builder.second_uvs)] {
            let Some(uvs) = uvs else { continue };
            all.resize(first, Vec2::ZERO);
            all.par_extend(
                vertices().map(|vertex| uvs.get(vertex)).map(|[u, v]| Vec2::new(u as f32, (1.0 - v) as f32)),
            );
        }
        if let Some(colors) = &self.colors {
            let color =
                |vertex| if colors.width == 3 { colors.vector(vertex).with_w(1.0) } else { colors.vector(vertex) };
            builder.colors.resize(first, [255; 4]);
            builder.colors.par_extend(vertices().map(|vertex| to_bytes(to_srgb(color(vertex).as_vec4()))));
        }

        let a_transform = used.as_ref().map_or(Some(0), |used| used.first().map(|&vertex| vertex as usize));
        let a_transform =
            a_transform.filter(|_| self.positions.count > 0).and_then(|vertex| self.skinned(vertex, pose));
        let is_mirrored = a_transform.unwrap_or(pose.world_from_mesh).matrix3.determinant() < 0.0;
        let wind =
            |[a, b, c]: [u32; 3]| if is_mirrored { [a, c, b] } else { [a, b, c] }.map(|corner| first as u32 + corner);
        let triangles = &mut builder.faces.triangles;
        let (lines, own_vertices) = (&mut builder.lines, || corners.iter().map(|corner| first as u32 + corner));
        match self.topology {
            Topology::Points => builder.points.add_points(&own_vertices().collect::<Vec<_>>()),
            Topology::Lines => lines.items.extend_from_slice(own_vertices().collect::<Vec<_>>().as_chunks().0),
            Topology::LineStrip => lines.add_polyline(&own_vertices().collect::<Vec<_>>()),
            Topology::LineLoop => {
                let closing = own_vertices().take(usize::from(corners.len() > 2));
                lines.add_polyline(&own_vertices().chain(closing).collect::<Vec<_>>());
            }
            Topology::Triangles => triangles.extend(corners.as_chunks().0.iter().copied().map(wind)),
            Topology::Strip => triangles.extend(strip(&corners).map(wind)),
            Topology::Fan => {
                triangles.extend(corners.windows(2).skip(1).map(|side| wind([corners[0], side[0], side[1]])))
            }
        }
        builder.lines.end_run(self.material);
        builder.points.end_run(self.material);
        builder.end_run(Some(pose.node), self.material, self.uvs.is_some());
        Ok(())
    }
}

fn in_parallel(count: usize) -> impl IndexedParallelIterator<Item = usize> {
    (0..count).into_par_iter().with_min_len(MIN_JOB)
}
