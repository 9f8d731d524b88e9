//! An island that rivers have carved, by the stream power law with Braun and Willett's implicit scheme (2013).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use drape::assets::paint::{fade, fractal, random};
use glam::{IVec2, Vec2, ivec2, vec2};

/// Nodes a side.
pub const SIDE: i32 = 513;
const ROUNDS: i32 = 130;
pub const STEPS: [IVec2; 8] =
    [ivec2(1, 0), ivec2(0, 1), ivec2(-1, 0), ivec2(0, -1), ivec2(1, 1), ivec2(-1, 1), ivec2(-1, -1), ivec2(1, -1)];

/// A number at each node, from the south-west corner.
#[derive(Clone)]
pub struct Plane(pub Vec<f32>);

pub fn node(index: usize) -> IVec2 {
    ivec2(index as i32 % SIDE, index as i32 / SIDE)
}

/// The index of the nearest node that there is.
pub fn index(node: IVec2) -> usize {
    let IVec2 { x, y } = node.clamp(IVec2::ZERO, IVec2::splat(SIDE - 1));
    (y * SIDE + x) as usize
}

impl Plane {
    pub fn of(value: impl FnMut(usize) -> f32) -> Self {
        Self((0..(SIDE * SIDE) as usize).map(value).collect())
    }

    /// `at` counts in nodes.
    pub fn at(&self, at: Vec2) -> f32 {
        let (first, within) = (at.floor().as_ivec2(), at - at.floor());
        let row = |up| {
            self.0[index(first + ivec2(0, up))] * (1.0 - within.x) + self.0[index(first + ivec2(1, up))] * within.x
        };
        row(0) * (1.0 - within.y) + row(1) * within.y
    }

    /// The rise from one node to the next, eastward and northward.
    pub fn slope(&self, at: Vec2) -> Vec2 {
        vec2(self.at(at + Vec2::X) - self.at(at - Vec2::X), self.at(at + Vec2::Y) - self.at(at - Vec2::Y)) / 2.0
    }

    /// Each node moves `share` of the way to the mean of its four neighbours, `times` over.
    pub fn blurred(&self, share: f32, times: u32) -> Self {
        (0..times).fold(self.clone(), |plane, _| {
            let mean = |at: usize| STEPS[..4].iter().map(|step| plane.0[index(node(at) + *step)]).sum::<f32>() / 4.0;
            Self::of(|at| plane.0[at] + share * (mean(at) - plane.0[at]))
        })
    }
}

/// Above 0 on land, and about 1 in its middle.
pub fn land(at: Vec2) -> f32 {
    let from_middle = at / (SIDE - 1) as f32 * 2.0 - 1.0;
    let bent = from_middle + 0.2 * vec2(fractal(from_middle * 1.9 + 3.0, 5), fractal(from_middle * 1.9 + 41.0, 5));
    let lobe = |middle: Vec2, radii: Vec2| 1.0 - ((bent - middle) / radii).length();
    let lobes = lobe(vec2(-0.08, 0.08), vec2(0.74, 0.66)).max(0.6 * lobe(vec2(0.42, -0.36), vec2(0.4, 0.36)));
    lobes - fade(0.8, 1.0, from_middle.abs().max_element())
}

/// The heights, from 0 at the sea to 1, and how many nodes drain through each.
pub fn island() -> (Plane, Plane) {
    let land = Plane::of(|at| land(node(at).as_vec2()));
    let uplift =
        Plane::of(|at| (0.05 + fade(-0.05, 0.95, land.0[at])) * (1.0 + 0.55 * fractal(node(at).as_vec2() / 70.0, 3)));
    let hardness = Plane::of(|at| (0.5 * fractal(node(at).as_vec2() / 22.0 + 9.0, 4)).exp());
    let mut heights =
        Plane::of(|at| land.0[at].max(0.0) * (6.0 + 4.0 * fractal(node(at).as_vec2() / 28.0, 4)).max(0.1));
    let mut drained = Plane::of(|_| 0.0);
    for round in 0..ROUNDS {
        let flow = drainage(&heights, &land, round);
        let mut area = Plane::of(|_| 1.0);
        flow.iter().rev().for_each(|&(from, to)| area.0[to] += area.0[from]);
        for &(from, to) in &flow {
            let run = (node(from) - node(to)).as_vec2().length();
            let power = 0.06 * area.0[from].powf(0.46) / run / hardness.0[from];
            let lowered = (heights.0[from] + 0.45 * uplift.0[from] + power * heights.0[to]) / (1.0 + power);
            heights.0[from] = lowered.min(heights.0[to] + 0.62 * run * hardness.0[from].sqrt());
        }
        let smooth = heights.blurred(0.17, 1);
        heights = Plane::of(|at| if land.0[at] > 0.0 { smooth.0[at] } else { 0.0 });
        drained = Plane::of(|at| 0.7 * drained.0[at] + 0.3 * area.0[at]);
    }
    let (heights, top) = (heights.blurred(0.2, 1), heights.0.iter().copied().fold(0.0, f32::max));
    (Plane::of(|at| heights.0[at] / top), drained)
}

/// Each node of the land with the neighbour that it drains to, from the sea upward. A hollow drains over its rim.
fn drainage(heights: &Plane, land: &Plane, round: i32) -> Vec<(usize, usize)> {
    let is_sea = |at: usize| land.0[at] <= 0.0;
    let mut is_done: Vec<_> = (0..land.0.len()).map(is_sea).collect();
    let (mut is_queued, mut queue, mut flow) = (is_done.clone(), BinaryHeap::new(), Vec::new());
    let neighbors = |at: usize| STEPS.map(|step| index(node(at) + step));
    for at in (0..land.0.len()).filter(|&at| !is_sea(at) && neighbors(at).into_iter().any(is_sea)) {
        is_queued[at] = true;
        queue.push(Reverse((heights.0[at].to_bits(), at)));
    }
    while let Some(Reverse((_, at))) = queue.pop() {
        // Always taking the steepest way would line the valleys up with the grid.
        let appeal = |&to: &usize| {
            let fall = (heights.0[at] - heights.0[to]) / (node(at) - node(to)).as_vec2().length();
            fall * (0.35 + random(at as i32, to as i32 + round * 7919))
        };
        let ways = neighbors(at).into_iter().filter(|&to| is_done[to]);
        flow.extend(ways.max_by(|a, b| appeal(a).total_cmp(&appeal(b))).map(|to| (at, to)));
        is_done[at] = true;
        for next in neighbors(at).into_iter().filter(|&next| !std::mem::replace(&mut is_queued[next], true)) {
            queue.push(Reverse((heights.0[next].to_bits(), next)));
        }
    }
    flow
}
