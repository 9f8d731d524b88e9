//! What `drape bench` draws: the viewport alone, or the whole window.

use std::sync::{Arc, Mutex};

use glam::UVec2;

use crate::base::{Patience, Result, lock};
use crate::render::{LiveView, Report};
use crate::scene::Scene;
use crate::workspace::{Stage, Workspace};

pub struct Parts<'a> {
    pub workspace: &'a mut Workspace,
    pub scene: &'a mut Scene,
    pub live: &'a Mutex<LiveView>,
    /// The viewport's.
    pub size: UVec2,
}

impl Parts<'_> {
    pub fn stage(&mut self, patience: Patience) -> Stage {
        self.workspace.stage(self.scene, self.scene.animation.time, patience)
    }
}

pub trait Screen {
    fn parts(&mut self) -> Parts<'_>;

    /// One of the window's frames, which waits only briefly for data, and the stage that it had.
    fn draw(&mut self, is_moving: bool) -> Result<(Arc<Stage>, Report)>;
}

pub struct Viewport {
    pub workspace: Workspace,
    pub scene: Scene,
    pub live: Mutex<LiveView>,
    pub size: UVec2,
}

impl Screen for Viewport {
    fn parts(&mut self) -> Parts<'_> {
        Parts { workspace: &mut self.workspace, scene: &mut self.scene, live: &self.live, size: self.size }
    }

    fn draw(&mut self, is_moving: bool) -> Result<(Arc<Stage>, Report)> {
        let stage = self.parts().stage(Patience::brief());
        let report = lock(&self.live).draw(&stage, self.size, 1.0, is_moving)?;
        Ok((stage.into(), report))
    }
}

#[cfg(feature = "window")]
impl Screen for crate::ui::OffscreenWindow {
    fn parts(&mut self) -> Parts<'_> {
        let session = self.session();
        let (workspace, scene) = (&mut session.workspace, &mut session.document.scene);
        Parts { workspace, scene, live: &session.live, size: session.viewport_size }
    }

    fn draw(&mut self, is_moving: bool) -> Result<(Arc<Stage>, Report)> {
        let report = self.draw(is_moving)?;
        Ok((self.session().stage.clone(), report))
    }
}
