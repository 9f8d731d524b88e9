//! Small results, written as text, and what is measured of them.

use std::path::Path;

use drape::analysis::{Quantity, Scalars};
use drape::base::Progress;
use drape::data::Model;
use drape::filters::{Selection, selected};
use drape::formats::{ReadContext, read_model};
use glam::DVec3;

/// An unstructured grid that is written as a VTU file.
#[derive(Default)]
pub struct Grid {
    pub points: Vec<DVec3>,
    pub cells: Vec<(u8, Vec<usize>)>,
    pub point_data: String,
    pub cell_data: String,
}

pub fn array(name: &str, attributes: &str, values: impl IntoIterator<Item = impl ToString>) -> String {
    let values: Vec<_> = values.into_iter().map(|value| value.to_string()).collect();
    format!(r#"<DataArray type="Float64" Name="{name}" {attributes} format="ascii">{}</DataArray>"#, values.join(" "))
}

impl Grid {
    /// Adds a cell, on points of its own unless it `shares` those that are there.
    pub fn add(&mut self, cell_type: u8, corners: impl IntoIterator<Item = DVec3>, shares: bool) {
        let node = |corner: DVec3| {
            self.points.iter().position(|&point| shares && point == corner).unwrap_or_else(|| {
                self.points.push(corner);
                self.points.len() - 1
            })
        };
        let nodes = corners.into_iter().map(node).collect();
        self.cells.push((cell_type, nodes));
    }

    pub fn add_box(&mut self, low: DVec3, size: DVec3, shares: bool) {
        let corners = [0, 1, 3, 2, 4, 5, 7, 6].map(|bits| DVec3::from([1, 2, 4].map(|bit| f64::from(bits & bit != 0))));
        self.add(12, corners.map(|corner| low + corner * size), shares);
    }

    /// Fills the unit cube at `low` with `n` cubes a side.
    pub fn add_cubes(&mut self, low: DVec3, n: u32, shares: bool) {
        for index in 0..n.pow(3) {
            let place = DVec3::from([index % n, index / n % n, index / n / n].map(f64::from));
            self.add_box(low + place / f64::from(n), DVec3::ONE / f64::from(n), shares);
        }
    }

    pub fn text(&self) -> String {
        let Self { points, cells, point_data, cell_data } = self;
        let ends = cells.iter().scan(0, |end, (_, nodes)| {
            *end += nodes.len();
            Some(*end)
        });
        let lists = array("connectivity", "", cells.iter().flat_map(|(_, nodes)| nodes))
            + &array("offsets", "", ends)
            + &array("types", "", cells.iter().map(|(kind, _)| kind));
        let coordinates = array("Points", r#"NumberOfComponents="3""#, points.iter().flat_map(DVec3::to_array));
        let piece = format!(
            r#"<Piece NumberOfPoints="{}" NumberOfCells="{}"><Points>{coordinates}</Points><Cells>{lists}</Cells>
            <PointData>{point_data}</PointData><CellData>{cell_data}</CellData></Piece>"#,
            points.len(),
            cells.len()
        );
        super::xml("UnstructuredGrid", &piece)
    }

    pub fn model(&self) -> Model {
        super::parse("vtu", self.text()).unwrap()
    }
}

pub fn fixture(name: &str) -> Model {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/results").join(name);
    read_model(&path, &ReadContext::default()).unwrap()
}

pub fn quantity(field: &str) -> Quantity {
    Quantity { field: field.into(), ..Quantity::default() }
}

pub fn scalars(model: &Model, quantity: &Quantity) -> Scalars {
    Scalars::evaluate(model, quantity, &Progress::default()).unwrap()
}

pub fn with_parts(model: &Model, parts: &[(&str, bool)]) -> Model {
    let parts = parts.iter().map(|&(name, is_shown)| (name.into(), is_shown)).collect();
    selected(model, &Selection { parts, threshold: None }, &Progress::default()).unwrap()
}

pub fn isolated(model: &Model, name: &str) -> Model {
    with_parts(model, &model.sets.iter().map(|set| (set.name.as_str(), set.name == name)).collect::<Vec<_>>())
}

/// The area of the triangles whose cell has `value`.
pub fn area_of_value(model: &Model, scalars: &Scalars, value: f64) -> f64 {
    let triangles = model.mesh.triangles.iter().enumerate();
    let wanted = triangles.filter(|&(index, _)| scalars.value(model.links.cell(index)) == value);
    wanted.map(|(_, &triangle)| model.mesh.triangle_area(triangle)).sum()
}

/// By the divergence theorem, so it is right only for a closed surface that is wound outward.
pub fn enclosed_volume(model: &Model) -> f64 {
    let corners =
        |&triangle: &[u32; 3]| model.mesh.corners(triangle).map(|at| at.as_dvec3() + DVec3::new(3.0, -2.0, 5.0));
    model.mesh.triangles.iter().map(corners).map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
}

#[track_caller]
pub fn assert_near(found: f64, wanted: f64) {
    assert!((found - wanted).abs() <= 1e-5 * wanted.abs().max(1.0), "{found} is not {wanted}");
}
