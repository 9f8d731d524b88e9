//! The box around a model before anything is cut from it.

use glam::{DAffine3, dvec3};

use crate::base::{Handle, Memo, Patience, Progress, Result, Task, Waker};
use crate::data::{Bounds, Model};
use crate::scene::Object;
use crate::workspace::Content;

#[derive(Clone, PartialEq)]
struct Measure(Handle<Model>);

impl Task for Measure {
    type Output = Bounds;

    fn run(&self, _: &Progress) -> Result<Bounds> {
        Ok(self.0.bounds())
    }
}

#[derive(Default)]
pub struct Extent(Memo<Measure>);

impl Extent {
    /// In the file's coordinates, once it has been measured.
    pub fn in_file(&mut self, content: &Content, waker: &Waker) -> Option<Bounds> {
        let task = Measure(content.source.opened.clone());
        self.0.settle(&task, waker, Patience::none());
        self.0.last().filter(|(measured, bounds)| **measured == task && !bounds.is_empty()).map(|(_, bounds)| **bounds)
    }

    /// With heights exaggerated, as it is drawn.
    pub fn of(&mut self, object: &Object, content: &Content, waker: &Waker) -> Option<Bounds> {
        Some(self.in_file(content, waker)?.transformed(&DAffine3::from_scale(dvec3(1.0, 1.0, object.exaggeration))))
    }
}
