//! Undo and redo.

use std::collections::VecDeque;

use super::{Animation, Camera, Scene};

const MAX_STEPS: usize = 500;

/// The states that a scene has been in. Moving the camera and running the clock make no steps, and are never undone.
pub struct History {
    past: VecDeque<Scene>,
    present: Scene,
    future: Vec<Scene>,
}

impl History {
    pub fn new(scene: &Scene) -> Self {
        Self { past: VecDeque::new(), present: scene.clone(), future: Vec::new() }
    }

    /// Makes one step of all the edits since the last call. Call it between gestures.
    pub fn record(&mut self, scene: &Scene) {
        if !scene.is_same_work(&self.present) {
            if self.past.len() == MAX_STEPS {
                self.past.pop_front();
            }
            self.past.push_back(std::mem::replace(&mut self.present, scene.clone()));
            self.future.clear();
        }
    }

    /// Makes a change in every state, so that it is no step of its own and undo leaves it.
    pub fn amend(&mut self, change: impl Fn(&mut Scene)) {
        self.past.iter_mut().chain([&mut self.present]).chain(&mut self.future).for_each(change);
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    /// The scene before the last step and after it.
    pub fn last_step(&self) -> Option<[&Scene; 2]> {
        Some([self.past.back()?, &self.present])
    }

    /// The scene before the step that was undone last, and after it.
    pub fn next_step(&self) -> Option<[&Scene; 2]> {
        Some([&self.present, self.future.last()?])
    }

    pub fn undo(&mut self, scene: &mut Scene) {
        self.record(scene);
        if let Some(earlier) = self.past.pop_back() {
            self.future.push(std::mem::replace(&mut self.present, earlier));
            scene.take_work(self.present.clone());
        }
    }

    pub fn redo(&mut self, scene: &mut Scene) {
        self.record(scene);
        if let Some(later) = self.future.pop() {
            self.past.push_back(std::mem::replace(&mut self.present, later));
            scene.take_work(self.present.clone());
        }
    }
}

impl Scene {
    /// Whether the two differ in no more than how they are looked at: the camera, the clock, comparing and the texture view.
    pub fn is_same_work(&self, other: &Self) -> bool {
        // Naming every field makes a new one a compile error here.
        let Self {
            version,
            title,
            caption,
            font,
            pane_columns,
            scale_bar,
            axes,
            notes,
            panes,
            background,
            antialias,
            camera,
            lighting,
            fog,
            display,
            legend,
            animation,
            tiles,
            lights,
            objects,
            views,
            compare: _,
            texture_view: _,
        } = self;
        (version, background, antialias, lighting, display, legend)
            == (&other.version, &other.background, &other.antialias, &other.lighting, &other.display, &other.legend)
            && (tiles, lights, objects, views) == (&other.tiles, &other.lights, &other.objects, &other.views)
            && (fog, title) == (&other.fog, &other.title)
            && (caption, font, scale_bar, axes) == (&other.caption, &other.font, &other.scale_bar, &other.axes)
            && (notes, panes, pane_columns) == (&other.notes, &other.panes, &other.pane_columns)
            // From inside, the field of view is what zooming changes.
            && (camera.inside || camera.fov == other.camera.fov)
            && camera.inside == other.camera.inside
            && other.animation.standing_as(animation) == *animation
    }

    /// Becomes `other`, leaving the camera, the clock, comparing and the texture view as they are.
    pub fn take_work(&mut self, other: Self) {
        let camera = match (self.camera.inside, other.camera.inside) {
            (false, false) => Camera { fov: other.camera.fov, ..self.camera },
            (true, true) => self.camera,
            _ => other.camera,
        };
        let (animation, texture_view) = (other.animation.standing_as(&self.animation), self.texture_view.clone());
        *self = Self { camera, animation, texture_view, compare: std::mem::take(&mut self.compare), ..other };
    }
}

impl Animation {
    fn standing_as(&self, other: &Self) -> Self {
        Self { time: other.time, playing: other.playing, ..*self }
    }
}

#[cfg(test)]
mod tests {
    use glam::DVec3;

    use super::*;

    #[test]
    fn edits_are_undone_and_the_camera_and_clock_stay() {
        let mut scene = Scene::default();
        let mut history = History::new(&scene);
        (scene.camera.eye, scene.animation.time) = (Some(DVec3::X), 3.0);
        history.record(&scene);
        assert!(!history.can_undo());

        scene.lights[0].intensity = 7.0;
        history.record(&scene);
        (scene.camera.eye, scene.animation.time) = (Some(DVec3::Y), 5.0);
        history.undo(&mut scene);
        assert_eq!(scene.lights, Scene::default().lights);
        assert_eq!((scene.camera.eye, scene.animation.time), (Some(DVec3::Y), 5.0));
        history.redo(&mut scene);
        assert_eq!(scene.lights[0].intensity, 7.0);
    }

    #[test]
    fn an_edit_after_an_undo_ends_the_redos() {
        let mut scene = Scene::default();
        let mut history = History::new(&scene);
        scene.antialias = false;
        history.undo(&mut scene);
        assert!(scene.antialias && history.can_redo());
        scene.display.grid = true;
        history.redo(&mut scene);
        assert!(scene.antialias && scene.display.grid && !history.can_redo());
    }
}
