//! Finding and rearranging objects.

use glam::DAffine3;

use super::{Identity, Object, ObjectId, Rotation, Scene, ranges};

/// Every object of `objects` and below, parents first.
pub fn walk(objects: &[Object]) -> impl Iterator<Item = &Object> {
    let mut pending: Vec<_> = objects.iter().rev().collect();
    std::iter::from_fn(move || {
        let object = pending.pop()?;
        pending.extend(object.children.iter().rev());
        Some(object)
    })
}

/// Visits every object of `objects` and below, parents first.
pub fn walk_mut(objects: &mut [Object], visit: &mut impl FnMut(&mut Object)) {
    for object in objects {
        visit(object);
        walk_mut(&mut object.children, visit);
    }
}

/// How many levels `objects` have.
pub(super) fn depth(objects: &[Object]) -> usize {
    objects.iter().map(|object| 1 + depth(&object.children)).max().unwrap_or(0)
}

/// The list that holds the object, and its place there.
fn place_of(objects: &mut Vec<Object>, id: ObjectId) -> Option<(&mut Vec<Object>, usize)> {
    match objects.iter().position(|object| object.id() == id) {
        Some(index) => Some((objects, index)),
        None => objects.iter_mut().find_map(|object| place_of(&mut object.children, id)),
    }
}

/// The object and then its ancestors, nearest first.
fn lineage(objects: &[Object], id: ObjectId) -> Option<Vec<&Object>> {
    objects.iter().find_map(|object| {
        let mut below = if object.id() == id { Vec::new() } else { lineage(&object.children, id)? };
        below.push(object);
        Some(below)
    })
}

/// The place of one of `objects`, or of one below them.
pub fn world_from_object(objects: &[Object], id: ObjectId, time: f64) -> DAffine3 {
    let lineage = lineage(objects, id).unwrap_or_default();
    lineage.iter().fold(DAffine3::IDENTITY, |below, object| object.parent_from_object(time) * below)
}

impl Scene {
    pub fn object(&self, id: ObjectId) -> Option<&Object> {
        walk(&self.objects).find(|object| object.id() == id)
    }

    pub fn object_mut(&mut self, id: ObjectId) -> Option<&mut Object> {
        place_of(&mut self.objects, id).map(|(siblings, index)| &mut siblings[index])
    }

    pub fn parent_of(&self, id: ObjectId) -> Option<ObjectId> {
        Some(lineage(&self.objects, id)?.get(1)?.id())
    }

    pub fn world_from_object(&self, id: ObjectId, time: f64) -> DAffine3 {
        world_from_object(&self.objects, id, time)
    }

    pub fn remove(&mut self, id: ObjectId) -> Option<Object> {
        place_of(&mut self.objects, id).map(|(siblings, index)| siblings.remove(index))
    }

    /// Puts a copy after the object, and returns the copy's id.
    pub fn duplicate(&mut self, id: ObjectId) -> Option<ObjectId> {
        let (siblings, index) = place_of(&mut self.objects, id)?;
        let mut copy = Object { name: Some(format!("{} copy", siblings[index].label())), ..siblings[index].clone() };
        walk_mut(std::slice::from_mut(&mut copy), &mut |object| object.identity = Identity::default());
        siblings.insert(index + 1, copy);
        Some(siblings[index + 1].id())
    }

    /// Whether the object may go under `parent`: not into itself, and not deeper than a scene file can hold.
    pub fn can_reparent(&self, id: ObjectId, parent: Option<ObjectId>) -> bool {
        let above = parent.map_or(Some(Vec::new()), |parent| lineage(&self.objects, parent));
        above.zip(self.object(id)).is_some_and(|(above, object)| {
            above.iter().all(|ancestor| ancestor.id() != id)
                && above.len() + depth(std::slice::from_ref(object)) <= ranges::MAX_OBJECT_DEPTH
        })
    }

    /// Moves the object to the end of `parent`'s children, or of the top level.
    ///
    /// It stays where it is in the world at time 0, unless that would need a shear, which an object cannot hold.
    pub fn reparent(&mut self, id: ObjectId, parent: Option<ObjectId>) {
        if !self.can_reparent(id, parent) {
            return;
        }
        let world_from =
            |parent: Option<ObjectId>| parent.map_or(DAffine3::IDENTITY, |id| self.world_from_object(id, 0.0));
        let new_from_old = world_from(parent).inverse() * world_from(self.parent_of(id));
        let Some(mut object) = self.remove(id) else { return };
        if new_from_old.is_finite() && !new_from_old.abs_diff_eq(DAffine3::IDENTITY, 1e-12) {
            let placed = new_from_old * object.parent_from_object(0.0);
            let (scale, rotation, translate) = placed.to_scale_rotation_translation();
            if DAffine3::from_scale_rotation_translation(scale, rotation, translate).abs_diff_eq(placed, 1e-6) {
                let (axis, angle) = rotation.to_axis_angle();
                (object.scale, object.rotate) = (scale, Rotation { axis, degrees: angle.to_degrees() });
            }
            object.translate = translate;
        }
        match parent.and_then(|parent| self.object_mut(parent)) {
            Some(parent) => parent.children.push(object),
            None => self.objects.push(object),
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::DVec3;

    use super::*;

    fn two_objects() -> (Scene, ObjectId, ObjectId) {
        let rotate = Rotation { axis: DVec3::Z, degrees: 90.0 };
        let group = Object { translate: DVec3::X, scale: DVec3::splat(2.0), rotate, ..Object::default() };
        let leaf = Object { translate: DVec3::new(1.0, 4.0, 0.0), ..Object::default() };
        let (group_id, leaf_id) = (group.id(), leaf.id());
        (Scene { objects: vec![group, leaf], ..Scene::default() }, group_id, leaf_id)
    }

    #[test]
    fn a_reparented_object_stays_in_place() {
        let (mut scene, group, leaf) = two_objects();
        scene.reparent(leaf, Some(group));
        assert_eq!(scene.parent_of(leaf), Some(group));
        assert!(scene.object(leaf).unwrap().translate.distance(DVec3::new(2.0, 0.0, 0.0)) < 1e-12);
        assert!(
            scene.world_from_object(leaf, 0.0).transform_point3(DVec3::ONE).distance(DVec3::new(2.0, 5.0, 1.0)) < 1e-12
        );
    }

    #[test]
    fn a_group_cannot_move_into_itself_and_copies_have_new_ids() {
        let (mut scene, group, leaf) = two_objects();
        scene.reparent(leaf, Some(group));
        assert!(!scene.can_reparent(group, Some(leaf)) && !scene.can_reparent(group, Some(group)));
        scene.duplicate(group);
        let ids: std::collections::HashSet<_> = walk(&scene.objects).map(Object::id).collect();
        assert_eq!(ids.len(), 4);
    }
}
