//! The shape functions of the cell types that have a fixed number of nodes.
//!
//! An element is given by where its nodes are and which monomials it spans. Its shape functions follow from inverting
//! the matrix of those monomials at the nodes, so no table of polynomials has to be kept right.

use std::sync::OnceLock;

use glam::{DMat3, DVec3, dvec3};

use super::Domain;

/// No element has more nodes or terms.
pub const MAX_NODES: usize = 27;

/// Where VTK has each node, as the digits x, y and z. Elements with fewer nodes have the first of them.
const LINE: &str = "000 200 100";
const TRIANGLE: &str = "000 600 060 300 330 030 220";
const QUAD: &str = "000 200 220 020 100 210 120 010 110";
const TETRAHEDRON: &str = "000 200 020 002 100 110 010 001 101 011";
const VOXEL: &str = "000 100 010 110 001 101 011 111";
const HEXAHEDRON: &str =
    "000 200 220 020 002 202 222 022 100 210 120 010 102 212 122 012 001 201 221 021 011 211 101 121 110 112 111";
const WEDGE: &str = "000 200 020 002 202 022 100 110 010 102 112 012 001 201 021 101 111 011";
const PYRAMID: &str = "002 402 442 042 220 202 422 242 022 111 311 331 131 222";

/// Whether an element spans the monomial with these powers of x, y and z.
type Span = fn(i32, i32, i32) -> bool;

pub struct Element {
    pub domain: Domain,
    /// Each node's place in the domain.
    pub nodes: Vec<DVec3>,
    /// Whether all nodes are corners.
    pub is_linear: bool,
    /// Exact for the volume, and for the integral of a field unless the cell is curved.
    pub quadrature: Vec<QuadraturePoint>,
    powers: Vec<[i32; 3]>,
    /// A term, a node, and that term's coefficient in that node's shape function.
    coefficients: Vec<(usize, usize, f64)>,
}

pub struct QuadraturePoint {
    pub weight: f64,
    /// Each node's shape function and its gradient.
    pub shapes: Vec<(f64, DVec3)>,
}

impl Element {
    /// `None` for polygons, polyhedra and other cells that are made of simpler pieces.
    #[inline]
    pub fn of(cell_type: u8, node_count: usize) -> Option<&'static Self> {
        /// VTK has no pyramid of 14 nodes, but the first 14 of its triquadratic one make it.
        const PYRAMID_14: u8 = 37;
        static ELEMENTS: [OnceLock<Option<Element>>; 38] = [const { OnceLock::new() }; 38];
        let kind = match (cell_type, node_count) {
            (27, 14) => PYRAMID_14,
            (0..=37, _) => cell_type,
            (68, 3) => 21,
            (68, 4) => 35,
            (69, 6) => 22,
            (69, 7) => 34,
            (70, 9) => 28,
            (71, 10) => 24,
            (72, 27) => 29,
            (73, 18) => 32,
            // Other Lagrange and Bézier cells are subdivided as they are read. Any that is left counts by its corners.
            (68..=81, _) => [3, 5, 9, 10, 12, 13, 14][usize::from(cell_type - 68) % 7],
            _ => return None,
        };
        let element = ELEMENTS[usize::from(kind)].get_or_init(|| Self::define(kind));
        element.as_ref().filter(|element| element.nodes.len() <= node_count)
    }

    fn define(kind: u8) -> Option<Self> {
        use Domain::{Cube, Line, Pyramid, Square, Tetrahedron, Triangle, Wedge};
        let (domain, places, count, span): (_, _, _, Span) = match kind {
            3 => (Line, LINE, 2, |x, _, _| x < 2),
            21 => (Line, LINE, 3, |x, _, _| x < 3),
            35 => (Line, "000 300 100 200", 4, |_, _, _| true),
            5 => (Triangle, TRIANGLE, 3, |x, y, _| x + y < 2),
            22 => (Triangle, TRIANGLE, 6, |x, y, _| x + y < 3),
            34 => (Triangle, TRIANGLE, 7, |x, y, _| x + y < 3 || x * y == 2),
            8 => (Square, VOXEL, 4, |x, y, _| x.max(y) < 2),
            9 => (Square, QUAD, 4, |x, y, _| x.max(y) < 2),
            30 => (Square, "000 200 220 020 100 120", 6, |x, y, _| x < 3 && y < 2),
            23 => (Square, QUAD, 8, |x, y, _| x.max(y) < 3 && x + y < 4),
            28 => (Square, QUAD, 9, |x, y, _| x.max(y) < 3),
            10 => (Tetrahedron, TETRAHEDRON, 4, |x, y, z| x + y + z < 2),
            24 => (Tetrahedron, TETRAHEDRON, 10, |x, y, z| x + y + z < 3),
            11 => (Cube, VOXEL, 8, |x, y, z| x.max(y).max(z) < 2),
            12 => (Cube, HEXAHEDRON, 8, |x, y, z| x.max(y).max(z) < 2),
            25 => (Cube, HEXAHEDRON, 20, |x, y, z| x.max(y).max(z) < 3 && x / 2 + y / 2 + z / 2 < 2),
            33 => (Cube, HEXAHEDRON, 24, |x, y, z| x.max(y).max(z) < 3 && x + y < 4),
            29 => (Cube, HEXAHEDRON, 27, |x, y, z| x.max(y).max(z) < 3),
            13 => (Wedge, WEDGE, 6, |x, y, z| x + y < 2 && z < 2),
            31 => (Wedge, WEDGE, 12, |x, y, z| x + y < 3 && z < 2),
            26 => (Wedge, WEDGE, 15, |x, y, z| x + y < 3 && z < 3 && x + y + z < 4),
            32 => (Wedge, WEDGE, 18, |x, y, z| x + y < 3 && z < 3),
            14 => (Pyramid, PYRAMID, 5, |x, y, z| x.max(y) + z < 2),
            27 => (Pyramid, PYRAMID, 13, |x, y, z| x.max(y) + z < 3 && x + y < 4),
            37 => (Pyramid, PYRAMID, 14, |x, y, z| x.max(y) + z < 3),
            _ => return None,
        };
        let digits = |place: &str| DVec3::from(std::array::from_fn(|axis| f64::from(place.as_bytes()[axis] - b'0')));
        let mut nodes: Vec<_> = places.split(' ').take(count).map(digits).collect();
        let (unit, shift) = if domain == Pyramid { (2.0, dvec3(1.0, 1.0, 0.0)) } else { (nodes[1].x, DVec3::ZERO) };
        nodes.iter_mut().for_each(|node| *node = *node / unit - shift);
        let all = (0..1 << (2 * domain.dimension())).map(|bits| [bits & 3, bits >> 2 & 3, bits >> 4]);
        let spanned = all.filter(|&[x, y, z]| span(x, y, z));
        // A pyramid's terms are rational (Bergot, Cohen and Duruflé), which lets it fit both tetrahedra and hexahedra.
        let powers = spanned.map(|[x, y, z]| [x, y, if domain == Pyramid { z - x.min(y) } else { z }]).collect();
        Some(Self::new(domain, nodes, powers, kind <= 14))
    }

    fn new(domain: Domain, nodes: Vec<DVec3>, powers: Vec<[i32; 3]>, is_linear: bool) -> Self {
        let mut element = Self { domain, nodes, is_linear, quadrature: Vec::new(), powers, coefficients: Vec::new() };
        let mut rows: Vec<Vec<f64>> =
            element.nodes.iter().map(|&node| element.terms(node).map(|(value, _)| value).collect()).collect();
        if rows.len() < element.powers.len() {
            // The bubble of the triangle of 7 nodes has its two cubic terms in equal parts.
            rows.push(element.powers.iter().map(|&[x, y, _]| f64::from(x * y / 2 * (x - y))).collect());
        }
        for (term, row) in inverted(rows).iter().enumerate() {
            let used = row[..element.nodes.len()].iter().enumerate().filter(|(_, value)| value.abs() > 1e-9);
            element.coefficients.extend(used.map(|(node, &value)| (term, node, value)));
        }
        let mut rule = domain.quadrature(2 + usize::from(!is_linear) + usize::from(domain == Domain::Pyramid));
        if is_linear && domain.is_simplex() {
            rule = vec![(domain.center(), rule.iter().map(|(_, weight)| weight).sum())];
        }
        for (at, weight) in rule {
            let terms: Vec<_> = element.terms(at).collect();
            let mut shapes = vec![(0.0, DVec3::ZERO); element.nodes.len()];
            for &(term, node, coefficient) in &element.coefficients {
                shapes[node].0 += coefficient * terms[term].0;
                shapes[node].1 += coefficient * terms[term].1;
            }
            element.quadrature.push(QuadraturePoint { weight, shapes });
        }
        element
    }

    /// Each term's value and gradient.
    #[inline]
    fn terms(&self, at: DVec3) -> impl Iterator<Item = (f64, DVec3)> {
        // The powers from -3 to 3. Negative ones only divide what vanishes at a pyramid's apex.
        let [x, y, z] = at.to_array().map(|t| {
            let inverse = if t.abs() > 1e-12 { t.recip() } else { 0.0 };
            [inverse * inverse * inverse, inverse * inverse, inverse, 1.0, t, t * t, t * t * t]
        });
        self.powers.iter().map(move |&powers| {
            let [i, j, k] = powers.map(|power| (power + 3) as usize);
            let lowered = dvec3(x[i - 1] * y[j] * z[k], x[i] * y[j - 1] * z[k], x[i] * y[j] * z[k - 1]);
            (x[i] * y[j] * z[k], lowered * DVec3::from(powers.map(f64::from)))
        })
    }

    /// Writes each node's shape function at a place in the domain.
    pub fn weights(&self, at: DVec3, weights: &mut Vec<f64>) {
        let mut values = [0.0; MAX_NODES];
        values.iter_mut().zip(self.terms(at)).for_each(|(slot, (value, _))| *slot = value);
        weights.clear();
        weights.resize(self.nodes.len(), 0.0);
        self.coefficients.iter().for_each(|&(term, node, coefficient)| weights[node] += coefficient * values[term]);
    }

    /// The function over the domain that has `at_node` at each node.
    pub fn mapping(&self, at_node: impl Fn(usize) -> DVec3) -> Mapping<'_> {
        let (mut values, mut coefficients) = ([DVec3::ZERO; MAX_NODES], [DVec3::ZERO; MAX_NODES]);
        (0..self.nodes.len()).for_each(|node| values[node] = at_node(node));
        self.coefficients.iter().for_each(|&(term, node, factor)| coefficients[term] += factor * values[node]);
        Mapping { element: self, coefficients }
    }
}

/// A function from an element's domain to space.
pub struct Mapping<'a> {
    element: &'a Element,
    coefficients: [DVec3; MAX_NODES],
}

impl Mapping<'_> {
    /// Its value and Jacobian.
    pub fn at(&self, at: DVec3) -> (DVec3, DMat3) {
        let (mut sum, mut jacobian) = (DVec3::ZERO, DMat3::ZERO);
        for ((value, gradient), &coefficient) in self.element.terms(at).zip(&self.coefficients) {
            sum += coefficient * value;
            jacobian += DMat3::from_cols(coefficient * gradient.x, coefficient * gradient.y, coefficient * gradient.z);
        }
        (sum, jacobian)
    }

    /// Where it comes nearest to `target`, by Newton's method from `at`. That may be a little outside the domain.
    pub fn inverse(&self, target: DVec3, mut at: DVec3) -> DVec3 {
        for _ in 0..24 {
            let (position, jacobian) = self.at(at);
            let (DMat3 { x_axis: u, y_axis: v, z_axis: w }, miss) = (jacobian, target - position);
            let solved =
                |w: DVec3| dvec3(v.cross(w).dot(miss), w.cross(u).dot(miss), u.cross(v).dot(miss)) / u.cross(v).dot(w);
            let step = match self.element.domain.dimension() {
                1 => DVec3::X * (u.dot(miss) / u.length_squared()),
                2 => solved(u.cross(v)).with_z(0.0),
                _ => solved(w),
            };
            // A collapsed cell has no inverse along its collapsed edge.
            if !step.is_finite() {
                break;
            }
            let next = (at + step.clamp_length_max(1.0)).clamp(DVec3::splat(-1.5), DVec3::splat(2.0));
            if std::mem::replace(&mut at, next).distance_squared(next) < 1e-13 {
                break;
            }
        }
        at
    }
}

/// Gauss-Jordan elimination with partial pivoting.
fn inverted(mut rows: Vec<Vec<f64>>) -> Vec<Vec<f64>> {
    let size = rows.len();
    rows.iter_mut().enumerate().for_each(|(index, row)| row.extend((0..size).map(|k| f64::from(k == index))));
    for column in 0..size {
        let best = (column..size).max_by(|&a, &b| rows[a][column].abs().total_cmp(&rows[b][column].abs()));
        rows.swap(column, best.unwrap_or(column));
        let pivot: Vec<_> = rows[column].iter().map(|entry| entry / rows[column][column]).collect();
        for row in &mut rows {
            let factor = row[column];
            row.iter_mut().zip(&pivot).for_each(|(entry, pivot)| *entry -= factor * pivot);
        }
        rows[column] = pivot;
    }
    rows.into_iter().map(|row| row[size..].to_vec()).collect()
}
