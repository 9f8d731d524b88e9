//! Polygons, held as triangle fans until all of their points are known.

use glam::Vec3;

use crate::base::{Progress, Result};
use crate::data::triangulate_polygon;

/// Polygons as fans. A fan has as many triangles as any other triangulation, which can so replace it in place.
#[derive(Default)]
pub struct Faces {
    pub triangles: Vec<[u32; 3]>,
    /// 1 for each triangle that continues the fan before it. It stops short where the rest are 0.
    continues: Vec<u8>,
}

/// The final triangles, with their [`crate::data::Mesh::diagonals`].
type Triangles = (Vec<[u32; 3]>, Option<Vec<u8>>);

impl From<Vec<[u32; 3]>> for Faces {
    fn from(triangles: Vec<[u32; 3]>) -> Self {
        Self { triangles, continues: Vec::new() }
    }
}

impl Faces {
    /// Adds a polygon of three or more corners.
    #[inline]
    pub fn push(&mut self, ring: &[u32]) {
        self.triangles.push([ring[0], ring[1], ring[2]]);
        if ring.len() > 3 {
            self.continues.resize(self.triangles.len(), 0);
            self.triangles.extend(ring[2..].windows(2).map(|side| [ring[0], side[0], side[1]]));
            self.continues.resize(self.triangles.len(), 1);
        }
    }

    pub fn are_all_triangles(&self) -> bool {
        self.continues.is_empty()
    }

    /// The triangles of each polygon.
    pub fn fans(&mut self) -> impl Iterator<Item = &mut [[u32; 3]]> {
        fans(&mut self.triangles, &self.continues)
    }

    pub fn triangulate(mut self, positions: &[Vec3], progress: &Progress) -> Result<Triangles> {
        if self.are_all_triangles() {
            return Ok((self.triangles, None));
        }
        let mut diagonals = vec![0; self.triangles.len()];
        triangulate_fans(&mut self.triangles, &mut diagonals, &self.continues, positions, progress);
        progress.check()?;
        Ok((self.triangles, Some(diagonals)))
    }
}

fn fans<'a>(mut triangles: &'a mut [[u32; 3]], mut continues: &[u8]) -> impl Iterator<Item = &'a mut [[u32; 3]]> {
    std::iter::from_fn(move || {
        let length = 1 + continues.iter().skip(1).take_while(|&&flag| flag == 1).count();
        continues = continues.get(length..).unwrap_or_default();
        triangles.split_off_mut(..length)
    })
}

/// Leaves the rest undone once it is cancelled.
fn triangulate_fans(
    triangles: &mut [[u32; 3]],
    diagonals: &mut [u8],
    continues: &[u8],
    positions: &[Vec3],
    progress: &Progress,
) {
    if progress.is_cancelled() {
        return;
    }
    if continues.len() > 1 << 14
        && let Some(middle) = (continues.len() / 2..continues.len()).find(|&triangle| continues[triangle] == 0)
    {
        let (triangles, diagonals) = (triangles.split_at_mut(middle), diagonals.split_at_mut(middle));
        rayon::join(
            || triangulate_fans(triangles.0, diagonals.0, &continues[..middle], positions, progress),
            || triangulate_fans(triangles.1, diagonals.1, &continues[middle..], positions, progress),
        );
        return;
    }
    let (mut ring, mut diagonals) = (Vec::new(), diagonals.iter_mut());
    for fan in fans(triangles, continues) {
        ring.clear();
        ring.extend(corners(fan));
        let mut slots = fan.iter_mut().zip(&mut diagonals);
        let store = |triangle, bits| {
            let slot = slots.next().expect("a polygon gives as many triangles as its fan has");
            (*slot.0, *slot.1) = (triangle, bits);
        };
        triangulate_polygon(&ring, |vertex| positions[vertex as usize], store);
    }
}

/// The corners of the polygon that a fan stands for.
pub fn corners(fan: &[[u32; 3]]) -> impl Iterator<Item = u32> + Clone {
    fan[0][..2].iter().copied().chain(fan.iter().map(|triangle| triangle[2]))
}

/// The triangles of a strip, all wound as the first is.
pub fn strip<T: Copy>(vertices: &[T]) -> impl Iterator<Item = [T; 3]> {
    vertices.array_windows().enumerate().map(|(k, &[a, b, c])| if k % 2 == 0 { [a, b, c] } else { [a, c, b] })
}
