//! Compiling shaders on another thread.
//!
//! llvmpipe spends 100 ms or more in the first draw call of each kind, and a tenth of that if Mesa's disk cache has its
//! code. So a second context makes the same kind of call first, on a few blank texels and vertices. Contexts that
//! share objects would not help, since llvmpipe keeps machine code for each context.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use glam::{UVec2, Vec4};

use super::draw_kind::{DrawKind, Screen, TextureKind};
use super::{Attribute, Buffer, Framebuffer, Gl, Headless, Profile, Program, Texture, VertexArray};
use crate::base::Result;

/// A call that took longer than this has compiled something, and Mesa then needs about as long to store it.
const STORING: Duration = Duration::from_millis(25);

/// Keeps draw calls that would compile from being made, until that is done elsewhere.
pub struct Precompiler {
    gl: Gl,
    known: Vec<DrawKind>,
    /// Sent to the thread, in order.
    waiting: Vec<DrawKind>,
    /// Started when it is first needed.
    worker: Option<Worker>,
}

struct Worker {
    orders: Sender<DrawKind>,
    done: Receiver<()>,
    thread: JoinHandle<()>,
}

impl Precompiler {
    /// `None` where it would not help.
    pub fn new(gl: &Gl) -> Option<Self> {
        // Other systems allow a second context only on the window's thread.
        let has_egl = !cfg!(any(windows, target_os = "macos"));
        let has_cache = std::env::var("MESA_SHADER_CACHE_DISABLE").map_or(true, |off| matches!(&*off, "0" | "false"));
        let (known, waiting, worker) = Default::default();
        (has_egl && has_cache && gl.device().contains("llvmpipe")).then(|| Self {
            gl: gl.clone(),
            known,
            waiting,
            worker,
        })
    }

    /// Whether some kind of call that was skipped would be skipped again.
    pub fn is_busy(&mut self) -> bool {
        if let Some(Worker { done, thread, .. }) = &self.worker {
            let count = if thread.is_finished() { self.waiting.len() } else { done.try_iter().count() };
            self.known.extend(self.waiting.drain(..count));
        }
        !self.waiting.is_empty()
    }

    /// Runs `draw`. If it `may_skip` and some of its calls were skipped, the result is `None` and what it drew is wrong.
    pub fn screen<T>(&mut self, may_skip: bool, draw: impl FnOnce() -> T) -> Option<T> {
        self.is_busy();
        let skips = may_skip && self.worker.as_ref().is_none_or(|worker| !worker.thread.is_finished());
        self.gl.bindings().screen = Some(Screen { known: std::mem::take(&mut self.known), new: Vec::new(), skips });
        let result = draw();
        let Screen { known, mut new, .. } = self.gl.bindings().screen.take().expect("it was set above");
        self.known = known;
        if !skips || new.is_empty() {
            self.known.append(&mut new);
            return Some(result);
        }
        let worker = self.worker.get_or_insert_with(|| Worker::start(self.gl.device()));
        new.retain(|kind| !self.waiting.contains(kind));
        // A thread that has ended is noticed by `is_busy`.
        new.iter().for_each(|kind| _ = worker.orders.send(kind.clone()));
        self.waiting.append(&mut new);
        None
    }
}

impl Drop for Precompiler {
    /// The process would crash if it ended while LLVM is at work.
    fn drop(&mut self) {
        if let Some(Worker { orders, done, thread }) = self.worker.take() {
            drop((orders, done));
            _ = thread.join();
        }
    }
}

impl Worker {
    fn start(device: String) -> Self {
        let ((orders, wanted), (report, done)) = (channel::<DrawKind>(), channel());
        let work = move || -> Result<()> {
            let context = Headless::new(Profile::Core)?;
            let gl = Gl::new(context.gl().clone())?;
            if gl.device() != device {
                return Ok(());
            }
            for kind in wanted {
                if draw_blank(&gl, &kind)? > STORING {
                    std::thread::sleep(STORING);
                }
                if report.send(()).is_err() {
                    break;
                }
            }
            Ok(())
        };
        // After a failure the window compiles for itself, and reports any fault of a shader.
        Self { orders, done, thread: std::thread::spawn(move || _ = work()) }
    }
}

/// Returns how long the draw call took.
fn draw_blank(gl: &Gl, kind: &DrawKind) -> Result<Duration> {
    let attachment = |format: &Option<_>| {
        format.map(|format| Texture::target(gl, format, UVec2::splat(4), kind.target.samples).map(Arc::new)).transpose()
    };
    let colors = kind.target.colors.iter().map(attachment).collect::<Result<_>>()?;
    let target = Framebuffer::of(gl, colors, attachment(&kind.target.depth)?)?;
    let textures = kind.textures.iter().map(|kind| kind.map(|kind| blank_texture(gl, kind)).transpose());
    let textures: Vec<_> = textures.collect::<Result<_>>()?;
    let source = &*kind.program;
    let _program = Program::new(gl, &source.vertex, source.geometry.as_deref(), &source.fragment)?;
    (1..).zip(&textures).for_each(|(unit, texture)| texture.iter().for_each(|texture| texture.bind(unit)));

    let buffers: Vec<_> = kind.attributes.iter().map(|_| Buffer::new(gl, &[0f32; 16])).collect::<Result<_>>()?;
    let attribute = |(layout, buffer): (&Option<(bool, i32)>, _)| {
        layout.map(
            |(is_bytes, count)| {
                if is_bytes { Attribute::Bytes(buffer, count) } else { Attribute::Floats(buffer, count) }
            },
        )
    };
    let attributes: Vec<_> = kind.attributes.iter().zip(&buffers).map(attribute).collect();
    let (vertices, indices) = (VertexArray::new(gl)?, Buffer::new(gl, &[0u32, 1, 2, 3])?);
    target.bind();
    gl.set(&kind.state);
    let start = Instant::now();
    let draw = || {
        vertices.draw(kind.primitive, &attributes, &indices, 0..1);
        Ok(())
    };
    if kind.counts_samples { gl.count_samples(draw).map(drop) } else { draw() }?;
    Ok(start.elapsed())
}

fn blank_texture(gl: &Gl, kind: TextureKind) -> Result<Texture> {
    let size = UVec2::select(kind.is_power_of_two, UVec2::splat(4), UVec2::splat(6));
    let texture = Texture::with_levels(gl, kind.format, size, if kind.has_mipmaps { 3 } else { 1 })?;
    texture.set_sampler(kind.sampler, Vec4::ZERO);
    Ok(texture)
}
