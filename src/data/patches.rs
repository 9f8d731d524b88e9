//! The values that a patch takes from the volume beneath it.

use std::sync::Arc;

use super::{Cells, Location, Numbers, Tuples};

impl Cells {
    /// The volume cell on whose face a surface cell lies.
    pub fn carrier(&self, cell: usize) -> Option<usize> {
        let covers = &self.boundary()?.covers;
        let cover = covers.get(covers.partition_point(|cover| (cover.surface.cell as usize) < cell))?;
        (cover.surface.cell as usize == cell).then_some(cover.carrier.cell as usize)
    }

    /// The same tuples, with the volume's where a surface cell on it has none of its own.
    pub fn with_patches_filled(&self, mut tuples: Tuples, location: Location) -> Tuples {
        let Some(boundary) = self.boundary() else { return tuples };
        let count = tuples.tuple_count();
        let is_missing = |tuple: usize| tuple < count && tuples.component(tuple, 0).is_nan();
        let mut copies = Vec::new();
        for cover in &boundary.covers {
            let [surface, carrier] = [cover.surface.cell as usize, cover.carrier.cell as usize];
            if location == Location::Cell {
                copies.extend(is_missing(surface).then_some([carrier, surface]));
                continue;
            }
            let tuple = |cell: usize, node: usize| match location {
                Location::Point => self.nodes(cell)[node] as usize,
                _ => self.corners(cell).start + node,
            };
            for (node, &point) in self.nodes(surface).iter().enumerate() {
                let nearest = is_missing(tuple(surface, node)).then(|| self.nearest_node(carrier, point)).flatten();
                copies.extend(nearest.map(|nearest| [tuple(carrier, nearest), tuple(surface, node)]));
            }
        }
        copies.retain(|&[from, _]| from < count && !is_missing(from));
        match &mut tuples.values {
            _ if copies.is_empty() => {}
            Numbers::F32(values) => copy_tuples(Arc::<Vec<_>>::make_mut(values), tuples.components, &copies),
            Numbers::F64(values) => copy_tuples(Arc::<Vec<_>>::make_mut(values), tuples.components, &copies),
        }
        tuples
    }

    /// The place among a cell's nodes of the one nearest to `point`.
    fn nearest_node(&self, cell: usize, point: u32) -> Option<usize> {
        let (nodes, position) = (self.nodes(cell), self.point(point as usize));
        let distance = |node: usize| self.point(nodes[node] as usize).distance_squared(position);
        (0..nodes.len()).min_by(|&a, &b| distance(a).total_cmp(&distance(b)))
    }
}

fn copy_tuples<T: Copy>(values: &mut [T], components: usize, copies: &[[usize; 2]]) {
    for &[from, to] in copies {
        values.copy_within(from * components..(from + 1) * components, to * components);
    }
}
