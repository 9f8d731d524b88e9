//! The state that a [`Context`] lends.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use glam::UVec2;

use super::document::Document;
use super::tools::Mode;
use super::{Context, Request, Selection};
use crate::base::Patience;
use crate::render::LiveView;
use crate::scene::{Scene, View};
use crate::workspace::{Stage, Workspace};

pub struct Session {
    pub document: Document,
    pub selection: Option<Selection>,
    pub mode: Mode,
    pub workspace: Workspace,
    pub stage: Arc<Stage>,
    /// What `stage` was made from.
    staged: Scene,
    pub viewport_size: UVec2,
    pub open_panes: BTreeSet<String>,
    /// Shared with the paint callback.
    pub live: Arc<Mutex<LiveView>>,
    pub requests: Vec<Request>,
}

impl Session {
    pub fn new(mut workspace: Workspace, live: LiveView, open_panes: BTreeSet<String>) -> Self {
        let scene = Scene::default();
        Self {
            stage: Arc::new(workspace.stage(&scene, 0.0, Patience::none())),
            document: Document::new(scene.clone()),
            staged: scene,
            selection: None,
            mode: Mode::default(),
            workspace,
            viewport_size: UVec2::ONE,
            open_panes,
            live: Arc::new(Mutex::new(live)),
            requests: Vec::new(),
        }
    }

    pub fn context(&mut self) -> Context<'_> {
        let Document { scene, home, origin, .. } = &mut self.document;
        Context {
            time: scene.animation.time,
            scene,
            selection: &mut self.selection,
            stage: &self.stage,
            workspace: &self.workspace,
            viewport_size: self.viewport_size,
            opened_from: home.as_deref().or(origin.as_deref()),
            mode: &mut self.mode,
            open_panes: &self.open_panes,
            live: &self.live,
            requests: &mut self.requests,
        }
    }

    /// The view that the scene's camera has now, which the stage's may be a moment behind.
    pub fn view(&self) -> View {
        self.stage.view_through(self.document.scene.camera, self.viewport_size)
    }

    pub fn aspect(&self) -> f64 {
        self.stage.areas(self.viewport_size)[0].aspect()
    }

    /// Joins the scene with whatever data has come.
    pub fn restage(&mut self) {
        let scene = &self.document.scene;
        let patience =
            if self.stage.is_pending && *scene == self.staged { Patience::none() } else { Patience::brief() };
        let mut stage = self.workspace.stage(scene, scene.animation.time, patience);
        // A camera that fitted itself again after each edit would cancel out the moving or scaling of an object.
        let ids = |stage: &Stage| stage.main_pane().items.iter().map(|item| item.id).collect::<Vec<_>>();
        let was_fitted =
            scene.camera.is_fitted() && scene.camera == self.stage.camera && self.stage.subject.radius > 0.0;
        if was_fitted && stage.subject != self.stage.subject && ids(&stage) == ids(&self.stage) {
            stage.camera = self.stage.view(self.viewport_size).into();
            self.document.scene.camera = stage.camera;
        }
        let scene = &self.document.scene;
        if stage != *self.stage {
            self.stage = Arc::new(stage);
        }
        self.staged.clone_from(scene);
        self.selection.take_if(|selection| scene.object(selection.object).is_none());
    }

    /// Brings the stage up to this frame's edits.
    pub fn catch_up(&mut self) {
        let camera = self.document.scene.camera;
        if self.staged.camera != camera {
            (self.staged.camera, Arc::make_mut(&mut self.stage).camera) = (camera, camera);
        }
        if self.staged != self.document.scene {
            self.restage();
        }
    }
}
