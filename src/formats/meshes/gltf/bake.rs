//! Turning a glTF scene into one mesh, in its rest pose.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use glam::{DAffine3, DVec3, Vec2, Vec3, Vec4};

use super::buffers::{Accessor, Buffers};
use super::hierarchy::{Hierarchy, compose};
use super::materials::Materials;
use super::primitive::{Pose, Primitive};
use super::schema::{self, Document, Flaw, with_entry};
use crate::data::Node;
use crate::formats::limits::MAX_INSTANCED;
use crate::formats::meshes::builder::{ModelBuilder, check_size};
use crate::formats::meshes::points::Points;

/// The translations, rotations and scales of a node's copies of its mesh.
struct Instances<'a>([Option<Accessor<'a>>; 3]);

impl<'a> Instances<'a> {
    fn of(node: &schema::Node, buffers: &'a Buffers) -> Result<Self, Flaw> {
        let open = |name: &str, width| {
            node.extensions.instancing.attributes.get(name).map(|&index| buffers.accessor(index, &[width])).transpose()
        };
        Ok(Self([open("TRANSLATION", 3)?, open("ROTATION", 4)?, open("SCALE", 3)?]))
    }

    fn count(&self) -> usize {
        self.0.iter().flatten().map(|values| values.count).min().unwrap_or(1)
    }

    fn transform(&self, index: usize) -> DAffine3 {
        let [translation, rotation, scale] = self.0.each_ref().map(|values| Some(values.as_ref()?.vector(index)));
        compose(translation.map_or(DVec3::ZERO, |by| by.truncate()), rotation, scale.map(|by| by.truncate()))
    }
}

/// A mesh's primitives, and the sum of their costs.
type OpenMesh<'a> = (Vec<Primitive<'a>>, usize);

fn open_mesh<'a>(mesh: &schema::Mesh, materials: &mut Materials<'a>) -> Result<OpenMesh<'a>, Flaw> {
    let mut primitives = Vec::new();
    for primitive in &mesh.primitives {
        let material = primitive.material.map(|index| materials.get(index)).transpose()?;
        primitives.extend(Primitive::open(primitive, material, materials.buffers)?);
    }
    let cost = primitives.iter().map(Primitive::cost).fold(1, usize::saturating_add);
    Ok((primitives, cost))
}

pub fn bake(document: &Document, materials: &mut Materials) -> Result<ModelBuilder, Flaw> {
    let (hierarchy, buffers) = (Hierarchy::of(document)?, materials.buffers);
    // Everything is counted before anything is copied, since a tiny file can ask for any amount.
    let limit = MAX_INSTANCED + 2 * buffers.contents.total_bytes;
    let (mut meshes, mut placed, mut total) = (HashMap::new(), Vec::new(), 0_usize);
    for &index in &hierarchy.shown {
        with_entry("nodes", &document.nodes, index, |node| {
            let Some(mesh) = node.mesh else { return Ok(()) };
            if let Entry::Vacant(slot) = meshes.entry(mesh) {
                slot.insert(with_entry("meshes", &document.meshes, mesh, |mesh| open_mesh(mesh, materials))?);
            }
            let instances = Instances::of(node, buffers)?;
            total = total.saturating_add(meshes[&mesh].1.saturating_mul(instances.count()));
            if total > limit {
                return Err(
                    format!("repeated meshes add up to more than the limit of {limit} vertices and triangles").into()
                );
            }
            placed.push((index, mesh, instances));
            Ok(())
        })?;
    }

    let (mut builder, mut points) =
        (ModelBuilder { flat_by_default: true, ..ModelBuilder::default() }, Points::default());
    let numbers = add_nodes(document, &hierarchy, &mut builder);
    let (mut skins, mut done) = (HashMap::new(), 0);
    for (index, mesh, instances) in placed {
        let (node, (primitives, cost)) = (&document.nodes[index], &meshes[&mesh]);
        if let Some(skin) = node.skin.filter(|skin| !skins.contains_key(skin)) {
            skins.insert(
                skin,
                with_entry("nodes", &document.nodes, index, |_| hierarchy.joints(document, buffers, skin))?,
            );
        }
        for instance in 0..instances.count() {
            let pose = Pose {
                node: numbers[&index],
                world_from_mesh: hierarchy.world_from_node[index] * instances.transform(instance),
                weights: node.weights.as_ref().unwrap_or(&document.meshes[mesh].weights),
                joints: node.skin.map(|skin| &skins[&skin][..]),
            };
            with_entry("meshes", &document.meshes, mesh, |_| {
                primitives.iter().try_for_each(|primitive| primitive.bake(&pose, &mut points, &mut builder))
            })?;
            check_size(points.len(), builder.faces.triangles.len())?;
            done += cost;
            materials.context.progress.report(done as f32 / total as f32)?;
        }
    }
    let count = points.len();
    (builder.origin, builder.positions) = points.finish();
    pad(&mut builder.normals, count, Vec3::ZERO);
    pad(&mut builder.uvs, count, Vec2::ZERO);
    pad(&mut builder.second_uvs, count, Vec2::ZERO);
    pad(&mut builder.tangents, count, Vec4::ZERO);
    pad(&mut builder.colors, count, [255; 4]);
    Ok(builder)
}

/// Fills in for the last primitives, if they lack what others have.
fn pad<T: Copy>(values: &mut Vec<T>, count: usize, value: T) {
    if !values.is_empty() {
        values.resize(count, value);
    }
}

/// Adds the nodes with a mesh at or below them, which leaves out bones, cameras and lights. Gives their new numbers.
fn add_nodes(document: &Document, hierarchy: &Hierarchy, builder: &mut ModelBuilder) -> HashMap<usize, usize> {
    let mut holds_mesh: Vec<_> = document.nodes.iter().map(|node| node.mesh.is_some()).collect();
    for &node in hierarchy.shown.iter().rev() {
        if let Some(parent) = hierarchy.parents[node] {
            holds_mesh[parent] |= holds_mesh[node];
        }
    }
    let mut numbers = HashMap::new();
    for &index in hierarchy.shown.iter().filter(|&&node| holds_mesh[node]) {
        let node = &document.nodes[index];
        let mesh_name = || document.meshes[node.mesh?].name.as_deref();
        let name = node.name.as_deref().filter(|name| !name.is_empty()).or_else(mesh_name);
        // Any number of nodes may take one mesh's name, so it must not be huge.
        let name = name.map_or_else(|| format!("Node {index}"), |name| name.chars().take(256).collect());
        numbers.insert(index, builder.nodes.len());
        builder
            .nodes
            .push(Node { name, parent: hierarchy.parents[index].and_then(|parent| numbers.get(&parent).copied()) });
    }
    numbers
}
