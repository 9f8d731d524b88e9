//! Drawing an export's frames while the window stays open.

use std::sync::Mutex;
use std::sync::mpsc::{Sender, channel};

use image::RgbaImage;

use crate::base::{Result, Waker, lock};
use crate::export::{FrameRenderer, HeadlessRenderer};
use crate::gl::{Gl, Headless, Profile};
use crate::render::{Frame, Renderer};
use crate::workspace::Stage;

/// What exports have asked of the window's own OpenGL context.
static ORDERS: Mutex<Vec<Order>> = Mutex::new(Vec::new());

enum Order {
    Draw(Box<Stage>, Frame, Sender<Result<RgbaImage>>),
    /// An export has ended, so its buffers can be freed.
    Release,
}

/// Draws on the export's thread where it can have a context of its own, and otherwise between the window's frames.
pub enum WindowRenderer {
    Unopened(Waker),
    Own(Box<HeadlessRenderer>),
    Borrowed(Waker),
}

fn order(order: Order, waker: &Waker) {
    lock(&ORDERS).push(order);
    waker();
}

impl FrameRenderer for WindowRenderer {
    fn draw(&mut self, stage: &Stage, frame: &Frame) -> Result<RgbaImage> {
        match self {
            Self::Unopened(waker) => {
                // On these systems a headless context needs an event loop, and a process can have only one.
                let own = (!cfg!(any(windows, target_os = "macos"))).then(|| Headless::new(Profile::Core));
                *self = match own.and_then(Result::ok) {
                    Some(context) => Self::Own(Box::new(HeadlessRenderer::on(context)?)),
                    None => Self::Borrowed(waker.clone()),
                };
                self.draw(stage, frame)
            }
            Self::Own(renderer) => renderer.draw(stage, frame),
            Self::Borrowed(waker) => {
                let (reply, drawn) = channel();
                order(Order::Draw(Box::new(stage.clone()), *frame, reply), waker);
                drawn.recv().map_err(|_| "the window could not draw the picture")?
            }
        }
    }
}

impl Drop for WindowRenderer {
    fn drop(&mut self) {
        if let Self::Borrowed(waker) = self {
            order(Order::Release, waker);
        }
    }
}

/// Carries out the orders of exports that have no context of their own.
#[derive(Default)]
pub struct WindowPainter(Option<Renderer>);

impl WindowPainter {
    /// `gl` is the window's context, which stays current while the window is minimised and paints nothing.
    pub fn serve(&mut self, gl: &Gl) {
        let orders = std::mem::take(&mut *lock(&ORDERS));
        for order in orders {
            let (target, earlier) = (gl.target(), self.0.take());
            if let Order::Draw(stage, frame, reply) = order {
                let renderer = earlier.map_or_else(|| Renderer::new(gl.context().clone()), Ok);
                let picture = renderer.and_then(|it| FrameRenderer::draw(self.0.insert(it), &stage, &frame));
                // Nobody is waiting if the export was cancelled.
                _ = reply.send(picture);
            }
            gl.restore(target);
        }
    }
}
