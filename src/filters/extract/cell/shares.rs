//! Integrals over one cell.

use glam::DVec3;

use super::Element;
use super::pieces::{each_flat_piece, each_sector};
use crate::data::Cells;
use crate::filters::skin::face::{find_inward_faces, form};

/// The integral of each node's shape function over a cell, so that a field's integral is a weighted sum of its values.
/// It is filled again for each cell, to spare allocations.
#[derive(Default)]
pub struct Shares {
    /// They add up to the cell's volume, area or length.
    pub sizes: Vec<f64>,
    /// Those of a surface cell, times its unit normal.
    pub normals: Vec<DVec3>,
    inward: Vec<bool>,
}

impl Shares {
    pub fn load(&mut self, cells: &Cells, cell: usize) {
        let nodes = cells.nodes(cell);
        self.sizes.clear();
        self.sizes.resize(nodes.len(), 0.0);
        self.normals.clear();
        if form(cells, cell).is_surface() {
            self.normals.resize(nodes.len(), DVec3::ZERO);
        }
        let node = |k: usize| cells.point(nodes[k] as usize).as_dvec3();
        if let Some(element) = Element::of(cells.cell_type(cell), nodes.len()) {
            return self.add_element(element, node);
        }
        if form(cells, cell).is_volume() {
            let mut at_middle = 0.0;
            find_inward_faces(cells, cell, &mut self.inward);
            each_sector(cells, cell, |sector| {
                let quarter = sector.volume() * if self.inward[sector.face] { -0.25 } else { 0.25 };
                at_middle += quarter;
                sector.spread(&nodes, [quarter; 4], &mut self.sizes);
            });
            return self.sizes.iter_mut().for_each(|size| *size += at_middle / nodes.len() as f64);
        }
        each_flat_piece(cells, cell, |piece| match *piece {
            [a, b] => piece.iter().for_each(|&k| self.sizes[k] += node(a).distance(node(b)) / 2.0),
            [a, b, c] => {
                let third = (node(b) - node(a)).cross(node(c) - node(a)) / 6.0;
                for &k in piece {
                    self.sizes[k] += third.length();
                    self.normals[k] += third;
                }
            }
            _ => {}
        });
    }

    fn add_element(&mut self, element: &Element, node: impl Fn(usize) -> DVec3) {
        let mut offsets = [DVec3::ZERO; super::element::MAX_NODES];
        let first = node(0);
        (1..element.nodes.len()).for_each(|k| offsets[k] = node(k) - first);
        for point in &element.quadrature {
            let [mut u, mut v, mut w] = [DVec3::ZERO; 3];
            for (&(_, gradient), &offset) in point.shapes.iter().zip(&offsets) {
                (u, v, w) = (u + offset * gradient.x, v + offset * gradient.y, w + offset * gradient.z);
            }
            let normal = u.cross(v) * point.weight;
            let size = match element.domain.dimension() {
                1 => u.length() * point.weight,
                2 => normal.length(),
                _ => normal.dot(w),
            };
            self.sizes.iter_mut().zip(&point.shapes).for_each(|(share, (shape, _))| *share += shape * size);
            self.normals.iter_mut().zip(&point.shapes).for_each(|(share, &(shape, _))| *share += shape * normal);
        }
        // Files number a cell's nodes with either hand.
        if self.size() < 0.0 {
            self.sizes.iter_mut().for_each(|size| *size = -*size);
        }
    }

    pub fn size(&self) -> f64 {
        self.sizes.iter().sum()
    }
}
