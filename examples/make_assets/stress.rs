//! A steel plate with a hole, pulled along x. Lengths are in mm and stresses in MPa.
//!
//! The fields are Kirsch's (1898) solution for an infinite plate in plane stress.

use std::f64::consts::PI;
use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::ZlibEncoder;
use glam::{DVec2, DVec3, dvec2};

use crate::{Result, asset};

const PULL: f64 = 100.0;
const RADIUS: f64 = 16.0;
const HALF_SIZE: DVec3 = DVec3::new(80.0, 50.0, 2.0);
const YOUNG: f64 = 200_000.0;
const POISSON: f64 = 0.3;

/// Cells in a quarter turn that end on the short side and on the long side, and cells from the hole outward.
const SECTORS: [usize; 2] = [12, 20];
const AROUND: usize = 4 * (SECTORS[0] + SECTORS[1]);
const RINGS: usize = 24;

pub fn make() -> Result {
    let layer = AROUND * (RINGS + 1);
    let points: Vec<DVec3> = [-HALF_SIZE.z, HALF_SIZE.z]
        .iter()
        .flat_map(|&z| (0..layer).map(move |node| position(node).extend(z)))
        .collect();
    let cells = AROUND * RINGS;
    let hexahedron = |node: usize| {
        let next = node - node % AROUND + (node + 1) % AROUND;
        let face = [node, node + AROUND, next + AROUND, next];
        face.into_iter().chain(face.map(|node| node + layer))
    };
    let floats = |name: &str, components: usize, values: &dyn Fn(DVec3) -> Vec<f64>| {
        let bytes = points.iter().flat_map(|&point| values(point)).flat_map(|value| (value as f32).to_le_bytes());
        data_array("Float32", name, components, bytes.collect())
    };
    let integers = |name: &str, values: Vec<usize>| {
        data_array("Int32", name, 1, values.into_iter().flat_map(|value| (value as i32).to_le_bytes()).collect())
    };
    const VTK_HEXAHEDRON: u8 = 12;
    let text = format!(
        r#"<?xml version="1.0"?>
<VTKFile type="UnstructuredGrid" version="1.0" byte_order="LittleEndian" header_type="UInt32" compressor="vtkZLibDataCompressor">
<UnstructuredGrid>
<Piece NumberOfPoints="{}" NumberOfCells="{cells}">
<PointData Tensors="stress" Vectors="displacement">
{}{}</PointData>
<Points>
{}</Points>
<Cells>
{}{}{}</Cells>
</Piece>
</UnstructuredGrid>
</VTKFile>
"#,
        points.len(),
        floats("stress", 6, &|point| stress(point).into())?,
        floats("displacement", 3, &|point| displacement(point).to_array().into())?,
        floats("position", 3, &|point| point.to_array().into())?,
        integers("connectivity", (0..cells).flat_map(hexahedron).collect())?,
        integers("offsets", (1..=cells).map(|cell| 8 * cell).collect())?,
        data_array("UInt8", "types", 1, vec![VTK_HEXAHEDRON; cells])?,
    );
    Ok(std::fs::write(asset("plate.vtu"), text)?)
}

/// One compressed block, after a header that is encoded by itself.
pub fn data_array(kind: &str, name: &str, components: usize, bytes: Vec<u8>) -> Result<String> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::best());
    encoder.write_all(&bytes)?;
    let block = encoder.finish()?;
    let header = [1, bytes.len(), bytes.len(), block.len()].map(|count| (count as u32).to_le_bytes());
    let [header, block] = [header.as_flattened(), &block].map(|part| BASE64_STANDARD.encode(part));
    let attributes = format!(r#"type="{kind}" Name="{name}" NumberOfComponents="{components}" format="binary""#);
    Ok(format!("<DataArray {attributes}>{header}{block}</DataArray>\n"))
}

/// Nodes lie on rays from the hole, some through the corners, in rings that are closest where stress changes fastest.
fn position(node: usize) -> DVec2 {
    let (ring, ray) = (node / AROUND, node % AROUND);
    let from_axis = (ray % (AROUND / 2)).min(AROUND / 2 - ray % (AROUND / 2)) as f64;
    let (corner, [short, long]) = (HALF_SIZE.truncate().to_angle(), SECTORS.map(|count| count as f64));
    let angle = corner * (from_axis / short).min(1.0) + (PI / 2.0 - corner) * ((from_axis - short) / long).max(0.0);
    let direction = DVec2::from_angle(angle);
    let to_edge = (HALF_SIZE.truncate() / direction.abs()).min_element();
    let quadrant = [dvec2(1.0, 1.0), dvec2(-1.0, 1.0), dvec2(-1.0, -1.0), dvec2(1.0, -1.0)][ray / (AROUND / 4)];
    direction * quadrant * RADIUS * (to_edge / RADIUS).powf((ring as f64 / RINGS as f64).powf(1.15))
}

/// In VTK's order: xx, yy, zz, xy, yz, xz.
fn stress(point: DVec3) -> [f64; 6] {
    let (near, angle) = (RADIUS * RADIUS / point.truncate().length_squared(), point.truncate().to_angle());
    let (two, four) = (DVec2::from_angle(2.0 * angle), DVec2::from_angle(4.0 * angle));
    let fourth = (1.5 * near - 1.0) * near * four;
    let (xx, yy) = (1.0 - 1.5 * near * two.x + fourth.x, -0.5 * near * two.x - fourth.x);
    [xx, yy, 0.0, -0.5 * near * two.y + fourth.y, 0.0, 0.0].map(|part| part * PULL)
}

fn displacement(point: DVec3) -> DVec3 {
    let (near, angle) = (RADIUS / point.truncate().length(), point.truncate().to_angle());
    let (one, three) = (DVec2::from_angle(angle), DVec2::from_angle(3.0 * angle));
    let (kolosov, shear_modulus) = ((3.0 - POISSON) / (1.0 + POISSON), YOUNG / (2.0 * (1.0 + POISSON)));
    let far_field = dvec2(kolosov + 1.0, kolosov - 3.0) * one / near;
    let from_hole = 2.0 * near * (dvec2(1.0 + kolosov, 1.0 - kolosov) * one + (1.0 - near * near) * three);
    let [xx, yy, ..] = stress(point);
    ((far_field + from_hole) * PULL * RADIUS / (8.0 * shear_modulus)).extend(-POISSON / YOUNG * (xx + yy) * point.z)
}
