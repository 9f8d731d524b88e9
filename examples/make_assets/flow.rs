//! Air that spirals in over a floor and up a vortex. Lengths are in m and speeds in m/s.
//!
//! The field is Burgers's (1948) vortex, an exact solution of the Navier-Stokes equations.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3};

use crate::stress::data_array;
use crate::{Result, asset};

const RADIUS: f64 = 1.0;
const HEIGHT: f64 = 1.3;
/// The radius of the viscous core.
const CORE: f64 = 0.2;
/// The circulation over 2π.
const SWIRL: f64 = 2.6;
/// The speed inward, for each metre from the axis.
const INFLOW: f64 = 1.3;

const AROUND: usize = 72;
const RINGS: usize = 22;
const LAYERS: usize = 8;
/// The first node of each layer is on the axis.
const LAYER_NODES: usize = 1 + AROUND * RINGS;

pub fn make() -> Result {
    const VTK_HEXAHEDRON: u8 = 12;
    const VTK_WEDGE: u8 = 13;
    let points: Vec<_> = (0..LAYER_NODES * (LAYERS + 1)).map(position).collect();
    let (mut connectivity, mut offsets, mut types) = (Vec::new(), Vec::new(), Vec::new());
    for cell in 0..AROUND * RINGS * LAYERS {
        let (ray, ring, layer) = (cell % AROUND, cell / AROUND % RINGS, cell / (AROUND * RINGS));
        let node = |ring: usize, ray: usize| if ring == 0 { 0 } else { 1 + (ring - 1) * AROUND + ray % AROUND };
        let face = match ring {
            0 => vec![0, node(1, ray + 1), node(1, ray)],
            _ => vec![node(ring, ray), node(ring + 1, ray), node(ring + 1, ray + 1), node(ring, ray + 1)],
        };
        connectivity.extend(
            [layer, layer + 1].iter().flat_map(|layer| face.iter().map(move |node| node + layer * LAYER_NODES)),
        );
        offsets.push(connectivity.len());
        types.push(if ring == 0 { VTK_WEDGE } else { VTK_HEXAHEDRON });
    }
    let floats = |name: &str, components: usize, values: &dyn Fn(DVec3) -> Vec<f64>| {
        let bytes = points.iter().flat_map(|&point| values(point)).flat_map(|value| (value as f32).to_le_bytes());
        data_array("Float32", name, components, bytes.collect())
    };
    let integers = |kind: &str, name: &str, width: usize, values: &[usize]| {
        data_array(kind, name, 1, values.iter().flat_map(|value| value.to_le_bytes().into_iter().take(width)).collect())
    };
    let text = format!(
        r#"<?xml version="1.0"?>
<VTKFile type="UnstructuredGrid" version="1.0" byte_order="LittleEndian" header_type="UInt32" compressor="vtkZLibDataCompressor">
<UnstructuredGrid>
<Piece NumberOfPoints="{}" NumberOfCells="{}">
<PointData Vectors="velocity">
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
        types.len(),
        floats("velocity", 3, &|point| velocity(point).to_array().into())?,
        floats("vorticity", 1, &|point| vec![vorticity(point)])?,
        floats("position", 3, &|point| point.to_array().into())?,
        integers("UInt16", "connectivity", 2, &connectivity)?,
        integers("Int32", "offsets", 4, &offsets)?,
        data_array("UInt8", "types", 1, types.clone())?,
    );
    Ok(std::fs::write(asset("flow.vtu"), text)?)
}

/// The rings are closest at the core, where the speed changes fastest.
fn position(node: usize) -> DVec3 {
    let height = HEIGHT * (node / LAYER_NODES) as f64 / LAYERS as f64;
    let Some(place) = (node % LAYER_NODES).checked_sub(1) else { return DVec3::Z * height };
    let share = (place / AROUND + 1) as f64 / RINGS as f64;
    (DVec2::from_angle(TAU * (place % AROUND) as f64 / AROUND as f64) * RADIUS * share * (0.45 + 0.55 * share))
        .extend(height)
}

fn velocity(point: DVec3) -> DVec3 {
    let (across, squared) = (point.truncate(), point.truncate().length_squared());
    let turning = if squared > 0.0 { SWIRL * (1.0 - (-squared / (CORE * CORE)).exp()) / squared } else { 0.0 };
    (across.perp() * turning - across * INFLOW).extend(2.0 * INFLOW * point.z)
}

/// It points straight up.
fn vorticity(point: DVec3) -> f64 {
    2.0 * SWIRL / (CORE * CORE) * (-point.truncate().length_squared() / (CORE * CORE)).exp()
}
