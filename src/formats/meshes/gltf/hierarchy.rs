//! Where the nodes of a glTF file stand, and which of them are shown.

use glam::{DAffine3, DMat4, DQuat, DVec3, DVec4};

use super::buffers::Buffers;
use super::schema::{Document, Flaw, Node, with_entry};
use crate::formats::limits::MAX_NESTING;

pub struct Hierarchy {
    pub parents: Vec<Option<usize>>,
    pub world_from_node: Vec<DAffine3>,
    /// The nodes of the scene, each after its parent.
    pub shown: Vec<usize>,
}

impl Hierarchy {
    pub fn of(document: &Document) -> Result<Self, Flaw> {
        let nodes = &document.nodes;
        let mut parents = vec![None; nodes.len()];
        for parent in 0..nodes.len() {
            with_entry("nodes", nodes, parent, |node| {
                node.children.iter().try_for_each(|&child| {
                    with_entry("nodes", nodes, child, |_| match parents[child].replace(parent) {
                        Some(other) if other != parent => Err("it has two parents, or is its own ancestor".into()),
                        _ => Ok(()),
                    })
                })
            })?;
        }
        let roots: Vec<_> = (0..nodes.len()).filter(|&node| parents[node].is_none()).collect();
        let mut world_from_node = vec![DAffine3::IDENTITY; nodes.len()];
        let mut depths = vec![None; nodes.len()];
        for node in descendants(nodes, &roots) {
            let parent = parents[node];
            world_from_node[node] =
                parent.map_or(DAffine3::IDENTITY, |parent| world_from_node[parent]) * local(&nodes[node]);
            depths[node] = parent.map_or(Some(1), |parent| depths[parent].map(|depth| depth + 1));
        }
        if let Some(node) = depths.iter().position(|depth| depth.is_none_or(|depth| depth > MAX_NESTING)) {
            let cause = match depths[node] {
                None => "its ancestors form a loop".into(),
                Some(_) => format!("it is nested more than the limit of {MAX_NESTING} deep"),
            };
            return Err(Flaw { cause, entry: Some(("nodes", node)) });
        }
        let first_filled = document.scenes.iter().position(|scene| !scene.nodes.is_empty());
        let shown = match document.scene.or(first_filled) {
            None => descendants(nodes, &roots),
            Some(scene) => with_entry("scenes", &document.scenes, scene, |scene| {
                scene.nodes.iter().try_for_each(|&node| with_entry("nodes", nodes, node, |_| Ok(())))?;
                // A child that is also listed as a root must still come after its parent.
                let mut tops = scene.nodes.clone();
                tops.sort_by_key(|&node| depths[node]);
                Ok(descendants(nodes, &tops))
            })?,
        };
        Ok(Self { parents, world_from_node, shown })
    }

    /// The matrix that takes a skinned vertex to the world, for each joint.
    pub fn joints(&self, document: &Document, buffers: &Buffers, skin: usize) -> Result<Vec<DMat4>, Flaw> {
        with_entry("skins", &document.skins, skin, |skin| {
            let inverse_binds = skin.inverse_bind_matrices.map(|index| buffers.accessor(index, &[16])).transpose()?;
            if inverse_binds.as_ref().is_some_and(|matrices| matrices.count < skin.joints.len()) {
                return Err("it has more joints than inverse bind matrices".into());
            }
            let joint = |(index, &node): (usize, &usize)| {
                let world = DMat4::from(*with_entry("nodes", &self.world_from_node, node, Ok)?);
                Ok(inverse_binds.as_ref().map_or(world, |matrices| world * matrices.matrix(index)))
            };
            skin.joints.iter().enumerate().map(joint).collect()
        })
    }
}

/// These nodes and all below them, depth first and each once.
fn descendants(nodes: &[Node], tops: &[usize]) -> Vec<usize> {
    let (mut order, mut is_seen) = (Vec::new(), vec![false; nodes.len()]);
    let mut stack: Vec<_> = tops.iter().rev().collect();
    while let Some(&node) = stack.pop() {
        if !std::mem::replace(&mut is_seen[node], true) {
            order.push(node);
            stack.extend(nodes[node].children.iter().rev());
        }
    }
    order
}

fn local(node: &Node) -> DAffine3 {
    match &node.matrix {
        Some(matrix) => DAffine3::from_mat4(DMat4::from_cols_array(matrix)),
        None => compose(node.translation.into(), node.rotation.map(DVec4::from), node.scale.map(DVec3::from)),
    }
}

pub fn compose(translation: DVec3, rotation: Option<DVec4>, scale: Option<DVec3>) -> DAffine3 {
    let rotation = rotation.and_then(DVec4::try_normalize).map_or(DQuat::IDENTITY, DQuat::from_vec4);
    DAffine3::from_scale_rotation_translation(scale.unwrap_or(DVec3::ONE), rotation, translation)
}
