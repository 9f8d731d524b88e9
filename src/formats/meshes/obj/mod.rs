//! Wavefront OBJ, after appendix B1 of the Advanced Visualizer manual.

mod library;
mod mtl;
mod parse;

use std::collections::HashMap;

use glam::{DVec3, Vec2, Vec3, Vec4};
use rayon::prelude::*;

use self::library::Library;
use self::parse::{Block, Corner, Run, Statement};
use super::blocks::{Lines, parse_in_order, without_byte_order_mark};
use super::builder::{ModelBuilder, area_normal, check_size};
use super::color::colors_to_bytes;
use super::faces::corners;
use super::points::Points;
use super::variants::Variants;
use super::{Skipped, twins};
use crate::base::{Error, Progress, Result};
use crate::data::{Model, ModelKind, Node};
use crate::formats::{ReadContext, Source};

pub fn read(source: &Source, context: &ReadContext) -> Result<Model> {
    let text = without_byte_order_mark(source)?;
    let mut library = Library::new(source.path(), context);
    let mut reader = Reader::default();
    // Faces may name vertices that come later. From the first such block on, faces wait for the end of the file.
    let mut waiting = Vec::new();
    parse_in_order(Lines::blocks(&text, 0, 1, &context.progress), Block::parse, |mut block| {
        let before = reader.add_vertices(&mut block)?;
        let greatest = block.corners.iter().fold([0; 3], |max, corner| [0, 1, 2].map(|k| corner[k].max(max[k])));
        let can_wait = |k: usize| (reader.counts()[k] as u64 + 1..text.len() / 4).contains(&(greatest[k] as u64));
        if waiting.is_empty() && !(0..3).any(can_wait) {
            return reader.add_statements(block, before, &mut library);
        }
        waiting.push((block, before));
        Ok(())
    })?;
    for (block, before) in waiting {
        context.progress.check()?;
        reader.add_statements(block, before, &mut library)?;
    }
    reader.finish(library, &context.progress)
}

/// What sets a corner apart from others at its point. Both count from 1, with 0 for none.
#[derive(Clone, Copy, Default, PartialEq)]
struct Attributes {
    uv: u32,
    /// With [`SMOOTHED`] set, a smoothing group.
    normal: u32,
}

const SMOOTHED: u32 = 1 << 31;

#[derive(Default)]
struct Reader {
    points: Points,
    colors: Vec<Vec4>,
    uvs: Vec<Vec2>,
    normals: Vec<Vec3>,
    variants: Variants<Attributes>,
    builder: ModelBuilder,
    /// The names in force, which become nodes only when a face follows.
    object: Vec<u8>,
    group: Vec<u8>,
    node: Option<usize>,
    nodes_by_name: HashMap<(Option<usize>, Vec<u8>), usize>,
    material: Option<usize>,
    /// [`Attributes::normal`] for a corner without one.
    smoothing: u32,
    smoothing_groups: HashMap<u32, u32>,
    unknown: Skipped,
}

impl Reader {
    fn counts(&self) -> [usize; 3] {
        [self.points.len(), self.uvs.len(), self.normals.len()]
    }

    /// Takes a block's vertex data, and gives the counts from before it.
    fn add_vertices(&mut self, block: &mut Block) -> Result<[usize; 3]> {
        let before = self.counts();
        if !block.colors.is_empty() {
            self.colors.resize(self.points.len(), Vec4::NAN);
            self.colors.extend(std::mem::take(&mut block.colors));
        }
        self.points.extend(std::mem::take(&mut block.points).into_iter());
        self.uvs.extend(std::mem::take(&mut block.uvs));
        self.normals.extend(std::mem::take(&mut block.normals));
        check_size(self.counts().into_iter().fold(0, usize::max), self.builder.faces.triangles.len())?;
        self.variants.cover(self.points.len());
        Ok(before)
    }

    fn add_statements(&mut self, block: Block, before: [usize; 3], library: &mut Library) -> Result<()> {
        let (mut corners, mut ring) = (&block.corners[..], Vec::new());
        for statement in block.statements {
            let mut corners_of =
                |run: &Run| corners.split_off(..run.face_count * run.sides).expect("a run has its corners");
            match statement {
                Statement::Faces(run) => self.add_faces(&run, corners_of(&run), before, &mut ring)?,
                Statement::Lines(run) => {
                    let points = self.points_of(&run, corners_of(&run), before)?;
                    points.chunks_exact(run.sides).for_each(|polyline| self.builder.lines.add_polyline(polyline));
                    self.builder.lines.end_run(self.material);
                }
                Statement::Points(run) => {
                    let points = self.points_of(&run, corners_of(&run), before)?;
                    self.builder.points.add_points(&points);
                    self.builder.points.end_run(self.material);
                }
                Statement::Object(name) => (self.object, self.group, self.node) = (name, Vec::new(), None),
                Statement::Group(name) => (self.group, self.node) = (name, None),
                Statement::Library(names) => library.load(&names),
                Statement::Material(name) => self.material = library.select(name),
                Statement::Smoothing(group) => {
                    self.builder.flat_by_default = true;
                    let next = SMOOTHED | self.smoothing_groups.len() as u32;
                    self.smoothing = if group == 0 { 0 } else { *self.smoothing_groups.entry(group).or_insert(next) };
                }
                Statement::Unknown(keyword) => self.unknown.add(keyword),
            }
        }
        Ok(())
    }

    /// The point of each corner, counted from 0.
    fn points_of(&self, run: &Run, corners: &[Corner], before: [usize; 3]) -> Result<Vec<u32>> {
        let seen = [0, 1, 2].map(|k| before[k] + run.seen[k]);
        let point = |(index, corner): (usize, &Corner)| match resolve([corner[0], 0, 0], seen, self.counts()) {
            Ok([point, ..]) => Ok(point - 1),
            Err(cause) => Err(Error::at_line(run.first_line + (index / run.sides) as u64, cause)),
        };
        corners.iter().enumerate().map(point).collect()
    }

    fn add_faces(&mut self, run: &Run, corners: &[Corner], before: [usize; 3], ring: &mut Vec<u32>) -> Result<()> {
        self.node = self.node.or_else(|| self.current_node());
        let counts = self.counts();
        let seen = [0, 1, 2].map(|k| before[k] + run.seen[k]);
        let mut has_uvs = corners[0][1] != 0;
        ring.resize(run.sides, 0);
        for (face, line) in corners.chunks_exact(run.sides).zip(run.first_line..) {
            if has_uvs != (face[0][1] != 0) {
                self.builder.end_run(self.node, self.material, has_uvs);
                has_uvs = !has_uvs;
            }
            for (vertex, &corner) in ring.iter_mut().zip(face) {
                let [point, uv, normal] = resolve(corner, seen, counts).map_err(|cause| Error::at_line(line, cause))?;
                let normal = if normal == 0 { self.smoothing } else { normal };
                *vertex = self.variants.vertex(point - 1, Attributes { uv, normal });
            }
            self.builder.faces.push(ring);
        }
        self.builder.end_run(self.node, self.material, has_uvs);
        Ok(())
    }

    /// The group within the object, where they have names.
    fn current_node(&mut self) -> Option<usize> {
        let is_named = |name: &&Vec<u8>| !matches!(&name[..], b"" | b"(null)");
        let names = [Some(&self.object), (self.group != self.object).then_some(&self.group)];
        let mut node = None;
        for name in names.into_iter().flatten().filter(is_named) {
            node = Some(*self.nodes_by_name.entry((node, name.clone())).or_insert_with(|| {
                self.builder.nodes.push(Node { name: String::from_utf8_lossy(name).into(), parent: node });
                self.builder.nodes.len() - 1
            }));
        }
        node
    }

    fn finish(self, library: Library, progress: &Progress) -> Result<Model> {
        let Self { mut builder, mut colors, variants, uvs, normals, .. } = self;
        if !colors.is_empty() {
            colors.resize(self.points.len(), Vec4::NAN);
            builder.colors = colors_to_bytes(colors, 1.0);
        }
        (builder.origin, builder.positions) = self.points.finish();
        builder.split(&variants);
        if builder.parts.iter().any(|part| part.has_uvs) {
            builder.uvs = variants.keys().map(|key| counted_from_one(&uvs, key.uv)).collect();
        }
        drop(uvs);
        progress.check()?;
        if builder.faces.triangles.is_empty() {
            // A cloud's normals are listed in the order of its points.
            builder.normals = if normals.len() == builder.positions.len() { normals.clone() } else { Vec::new() };
        } else if !normals.is_empty() || builder.flat_by_default {
            builder.normals = variants.keys().map(|key| counted_from_one(&normals, key.normal)).collect();
        }
        drop(normals);
        if !self.smoothing_groups.is_empty() && variants.keys().any(|key| key.normal >= SMOOTHED) {
            smooth(&mut builder, &variants.keys().map(|key| key.normal).collect::<Vec<_>>());
        }
        drop(variants);
        library.apply(&mut builder);
        progress.check()?;
        twins::separate_sides(&mut builder);
        builder.warnings.extend(self.unknown.warning("statements that are not drawn"));
        builder.finish(ModelKind::Surface, progress)
    }
}

fn counted_from_one<T: Copy + Default>(values: &[T], number: u32) -> T {
    values.get((number as usize).wrapping_sub(1)).copied().unwrap_or_default()
}

/// A corner's indices counted from 1, given how many points, uvs and normals stand before it and how many there are.
#[inline]
fn resolve(corner: Corner, seen: [usize; 3], counts: [usize; 3]) -> Result<[u32; 3]> {
    let mut resolved = corner.map(i32::cast_unsigned);
    for k in 0..3 {
        if resolved[k] as usize > counts[k] || k == 0 && resolved[k] == 0 {
            if corner[k] >= 0 || corner[k].unsigned_abs() as usize > seen[k] {
                return Err(out_of_range(k, corner[k], if corner[k] < 0 { seen[k] } else { counts[k] }).into());
            }
            resolved[k] = seen[k] as u32 + 1 - corner[k].unsigned_abs();
        }
    }
    Ok(resolved)
}

#[cold]
fn out_of_range(kind: usize, index: i32, count: usize) -> String {
    let kind = ["vertex", "texture coordinate", "normal"][kind];
    format!("{kind} index {index} is out of range: there are {count}, counted from 1")
}

/// Gives each vertex in a smoothing group the mean normal of that group's faces around its point, across uv seams.
fn smooth(builder: &mut ModelBuilder, groups: &[u32]) {
    let point_count = builder.positions.len() - builder.copied_points.len();
    let mut variants = Variants::default();
    variants.cover(point_count);
    let points = (0..point_count as u32).chain(builder.copied_points.iter().copied());
    let mut slots: Vec<_> = points.zip(groups).map(|(point, &group)| variants.vertex(point, group)).collect();
    let mut sums = vec![DVec3::ZERO; point_count + variants.settle(&mut slots).len()];
    for fan in builder.faces.fans() {
        let normal = area_normal(&builder.positions, fan);
        for vertex in corners(fan) {
            sums[slots[vertex as usize] as usize] += normal;
        }
    }
    for (vertex, normal) in builder.normals.iter_mut().enumerate().filter(|&(vertex, _)| groups[vertex] >= SMOOTHED) {
        *normal = sums[slots[vertex] as usize].normalize_or_zero().as_vec3();
    }
}
