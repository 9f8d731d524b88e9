//! Skins and cuts, against areas and volumes known by geometry.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{DAffine3, DVec3, Vec2, Vec3, dvec3, vec3};

use super::face::{each_ring, sides};
use crate::data::cells::{Elements, Grid, Lattice, Points, Topology, cell_type, unflatten};
use crate::data::{Cells, Mesh, Model, ModelKind, Part};

fn model_of(cells: Cells) -> Model {
    super::model_of(cells, &Default::default()).unwrap()
}

fn listed(points: Vec<Vec3>, elements: Elements) -> Cells {
    Cells::new(DVec3::ZERO, Points::Listed(points.into()), Topology::Listed(Arc::new(elements)))
}

/// The unit cube as an implicit grid of `n` cells a side.
fn lattice(n: usize, hidden: Option<Vec<bool>>) -> Cells {
    let axis: Vec<_> = (0..=n).map(|k| k as f64 / n as f64).collect();
    let lattice = Lattice { axes: [axis.clone(), axis.clone(), axis], point_from_axes: DAffine3::IDENTITY };
    let topology = Topology::Grid(Grid { size: [n + 1; 3], hidden: hidden.map(Arc::new) });
    Cells::new(DVec3::ZERO, Points::Lattice(lattice.into()), topology)
}

/// The unit cube with each of its hexahedra replaced, in a shuffled order.
fn remeshed(n: usize, mut replace: impl FnMut(&[u32], &mut Elements)) -> Cells {
    let grid = lattice(n, None);
    let mut order: Vec<_> = (0..grid.len()).collect();
    fastrand::Rng::with_seed(1).shuffle(&mut order);
    let mut elements = Elements::default();
    order.into_iter().for_each(|cell| replace(&grid.nodes(cell), &mut elements));
    listed((0..grid.point_count()).map(|point| grid.point(point)).collect(), elements)
}

fn split_into(n: usize, kind: u8, pieces: &[&[usize]]) -> Cells {
    remeshed(n, |hex, elements| pieces.iter().for_each(|piece| elements.push(kind, piece.iter().map(|&k| hex[k]))))
}

/// Adds a polyhedron whose faces are wound at random.
fn push_polyhedron(elements: &mut Elements, faces: Vec<Vec<u32>>, random: &mut fastrand::Rng) {
    let mut stream = Vec::new();
    for mut face in faces.clone() {
        if random.bool() {
            face.reverse();
        }
        stream.push(face.len() as u32);
        stream.extend(face);
    }
    elements.polyhedra.push((elements.types.len() as u32, stream.into()));
    elements.push(cell_type::POLYHEDRON, faces.concat());
}

fn prism_faces(bottom: &[u32], top: &[u32]) -> Vec<Vec<u32>> {
    let walls = sides(bottom).zip(sides(top)).map(|((a, b), (c, d))| vec![a, b, d, c]);
    walls.chain([bottom.to_vec(), top.to_vec()]).collect()
}

/// The unit cube as quadratic hexahedra of `nodes` nodes, two a side.
fn quadratic(kind: u8, nodes: usize) -> Cells {
    // Where VTK's triquadratic hexahedron has each node, as the digits x, y and z.
    let places =
        "000 200 220 020 002 202 222 022 100 210 120 010 102 212 122 012 001 201 221 021 011 211 101 121 110 112 111";
    let fine = lattice(4, None);
    let mut elements = Elements::default();
    for corner in (0..8).map(|cell| unflatten(cell, [2; 3])) {
        let node = |place: &str| {
            (0..3).map(|k| (2 * corner[k] as u32 + u32::from(place.as_bytes()[k] - b'0')) * 5_u32.pow(k as u32)).sum()
        };
        elements.push(kind, places.split(' ').take(nodes).map(node));
    }
    listed((0..fine.point_count()).map(|point| fine.point(point)).collect(), elements)
}

fn unit_cubes() -> Vec<(&'static str, Cells)> {
    let mut random = fastrand::Rng::with_seed(2);
    let tetrahedra: &[&[usize]] =
        &[&[0, 1, 2, 6], &[0, 3, 2, 6], &[0, 3, 7, 6], &[0, 4, 7, 6], &[0, 4, 5, 6], &[0, 1, 5, 6]];
    vec![
        ("lattice", lattice(4, None)),
        ("hexahedra", split_into(4, 12, &[&[0, 1, 2, 3, 4, 5, 6, 7]])),
        ("inverted hexahedra", split_into(4, 12, &[&[4, 5, 6, 7, 0, 1, 2, 3]])),
        ("voxels", split_into(4, 11, &[&[0, 1, 3, 2, 4, 5, 7, 6]])),
        ("tetrahedra of both hands", split_into(4, 10, tetrahedra)),
        ("wedges", split_into(4, 13, &[&[0, 1, 2, 4, 5, 6], &[0, 2, 3, 4, 6, 7]])),
        ("collapsed hexahedra", split_into(4, 12, &[&[0, 1, 2, 2, 4, 5, 6, 6], &[0, 0, 2, 3, 4, 4, 6, 7]])),
        ("pyramids", split_into(1, 14, &[&[0, 1, 2, 3, 6], &[0, 1, 5, 4, 6], &[0, 3, 7, 4, 6]])),
        (
            "polyhedra",
            remeshed(4, |hex, elements| push_polyhedron(elements, prism_faces(&hex[..4], &hex[4..]), &mut random)),
        ),
        ("20 nodes", quadratic(25, 20)),
        ("24 nodes", quadratic(33, 24)),
        ("27 nodes", quadratic(29, 27)),
    ]
}

/// By the divergence theorem, so it is right only for a closed surface that is wound outward.
fn volume(mesh: &Mesh) -> f64 {
    let corners = |&triangle: &[u32; 3]| mesh.corners(triangle).map(|corner| corner.as_dvec3() + dvec3(3.0, -2.0, 5.0));
    mesh.triangles.iter().map(corners).map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
}

/// Half the length of the sides that are marked as edges, since two triangles have each.
fn edge_length(mesh: &Mesh) -> f64 {
    let length = |(index, &triangle): (usize, &[u32; 3])| -> f32 {
        let diagonals = mesh.diagonals.as_ref().map_or(0, |diagonals| diagonals[index]);
        let corners = mesh.corners(triangle);
        sides(&corners).enumerate().filter(|(k, _)| diagonals >> k & 1 == 0).map(|(_, (a, b))| a.distance(b)).sum()
    };
    mesh.triangles.iter().enumerate().map(|triangle| f64::from(length(triangle)) / 2.0).sum()
}

/// Whether each side, told by the exact positions of its ends, is run along once each way.
fn is_watertight(mesh: &Mesh) -> bool {
    let mut balance = HashMap::new();
    for &triangle in mesh.triangles.iter() {
        for (a, b) in sides(&mesh.corners(triangle).map(|corner| corner.to_array().map(f32::to_bits))) {
            *balance.entry((a.min(b), a.max(b))).or_insert(0) += a.cmp(&b) as i32;
        }
    }
    balance.values().all(|&balance| balance == 0)
}

/// Where a point's blends put it, using only the nodes of `cell`. Any linear field follows.
fn blended_position(model: &Model, cell: usize, point: usize) -> DVec3 {
    let cells = model.cells.as_ref().unwrap();
    let Some(blend) = point.checked_sub(model.links.point_count).map(|index| model.links.blends[index]) else {
        assert!(cells.nodes(cell).contains(&(point as u32)));
        return cells.point(point).as_dvec3();
    };
    let [from, to] = [blend.from, blend.to].map(|end| blended_position(model, cell, end as usize));
    from.lerp(to, blend.t)
}

fn assert_linked(model: &Model) {
    assert_eq!(model.parts.last().unwrap().triangles.end, model.mesh.triangles.len());
    for (triangle, vertices) in model.mesh.triangles.iter().enumerate() {
        for &vertex in vertices {
            let blended = blended_position(model, model.links.cell(triangle), model.links.point(vertex as usize));
            assert!(blended.distance(model.mesh.point(vertex)) < 1e-6);
        }
    }
}

#[track_caller]
fn assert_near(found: f64, wanted: f64, name: &str) {
    assert!((found - wanted).abs() < 1e-5, "{name}: {found} is not {wanted}");
}

#[test]
fn every_mesh_of_a_cube_has_the_cube_as_its_skin() {
    for (name, cells) in unit_cubes() {
        let model = model_of(cells);
        assert_near(model.mesh.area(), 6.0, name);
        assert_near(volume(&model.mesh), 1.0, name);
        assert!(is_watertight(&model.mesh), "{name}");
        assert_linked(&model);
    }
}

#[test]
fn the_skin_has_only_its_own_points_and_the_elements_edges() {
    let mesh = model_of(split_into(4, 12, &[&[4, 5, 6, 7, 0, 1, 2, 3]])).mesh;
    assert_eq!(mesh.positions.len(), 125 - 27);
    assert_near(edge_length(&mesh), 48.0, "linear");
    for (kind, nodes, vertices) in [(25, 20, 74), (29, 27, 98)] {
        let mesh = model_of(quadratic(kind, nodes)).mesh;
        assert_eq!(mesh.positions.len(), vertices);
        assert_near(edge_length(&mesh), 24.0, "quadratic");
    }
}

#[test]
fn a_blanked_grid_has_the_skin_of_its_other_cells() {
    let mut random = fastrand::Rng::with_seed(3);
    let hidden: Vec<_> = (0..125).map(|_| random.u8(..3) == 0).collect();
    let shown = hidden.iter().filter(|&&is_hidden| !is_hidden).count();
    let grid = lattice(5, Some(hidden));
    let mut elements = Elements::default();
    (0..125).for_each(|cell| elements.push(grid.cell_type(cell), grid.nodes(cell).to_vec()));
    let explicit = model_of(Cells::new(grid.origin, grid.points.clone(), Topology::Listed(elements.into())));
    let model = model_of(grid);
    assert_near(volume(&model.mesh), shown as f64 / 125.0, "blanked");
    assert_eq!(model.mesh.triangles, explicit.mesh.triangles);
}

#[test]
fn surface_cells_show_only_where_they_lie_on_no_volume() {
    let grid = lattice(2, None);
    let mut elements = Elements::default();
    for cell in 0..grid.len() {
        each_ring(&grid, cell, |_, ring| elements.push(cell_type::QUAD, ring.to_vec()));
        elements.push(cell_type::HEXAHEDRON, grid.nodes(cell).to_vec());
    }
    elements.push(cell_type::TRIANGLE, [0, 2, 26]);
    let model = model_of(Cells::new(grid.origin, grid.points, Topology::Listed(elements.into())));
    assert_near(model.mesh.area(), 6.0 + 0.5_f64.sqrt(), "with a fin");
}

#[test]
fn cuts_through_a_cube_have_their_analytic_area_and_volume() {
    let root3 = 3_f64.sqrt();
    let cuts = [
        ("between layers", DVec3::splat(0.3), DVec3::X, 0.3, 2.0 + 4.0 * 0.3),
        ("along a layer of nodes", DVec3::splat(0.5), -DVec3::Z, 0.5, 4.0),
        ("through edges", DVec3::splat(0.5), dvec3(1.0, 1.0, 0.0), 0.5, 3.0 + 2_f64.sqrt()),
        ("a hexagon", DVec3::splat(0.5), DVec3::ONE, 0.5, 3.0 + 0.75 * root3),
        ("a corner", DVec3::X * 0.9, DVec3::ONE, 0.729 / 6.0, 0.81 * (1.5 + root3 / 2.0)),
        ("at the far face", DVec3::ONE, DVec3::Y, 1.0, 6.0),
        ("at the near face", DVec3::ZERO, DVec3::Y, 0.0, 0.0),
    ];
    for (mesh_name, cells) in unit_cubes() {
        let model = model_of(cells);
        for (cut_name, point, normal, kept_volume, area) in cuts {
            let (cut, name) = (clipped(&model, point, normal), format!("{mesh_name}, {cut_name}"));
            assert_near(volume(&cut.mesh), kept_volume, &name);
            assert_near(cut.mesh.area(), area, &name);
            assert_linked(&cut);
        }
    }
}

#[test]
fn both_halves_of_a_warped_mesh_are_closed_and_make_the_whole() {
    let mut random = fastrand::Rng::with_seed(4);
    let mut jitter = || vec3(random.f32(), random.f32(), random.f32()) - 0.5;
    for (name, cells) in unit_cubes() {
        let model =
            model_of(cells.with_points((0..cells.point_count()).map(|k| cells.point(k) + 0.02 * jitter()).collect()));
        for _ in 0..20 {
            let (point, normal) = (0.5 + 0.5 * jitter().as_dvec3(), jitter().as_dvec3());
            let halves = [normal, -normal].map(|normal| clipped(&model, point, normal).mesh);
            assert_near(volume(&halves[0]) + volume(&halves[1]), volume(&model.mesh), name);
            assert!(halves.iter().all(is_watertight), "{name}");
        }
    }
}

#[test]
fn a_cut_along_nodes_shows_the_cells_that_are_kept() {
    let cut = clipped(&model_of(lattice(10, None)), DVec3::splat(0.3), DVec3::X);
    assert!((0..cut.mesh.triangles.len()).all(|triangle| cut.links.cell(triangle) % 10 < 3));
    assert!(cut.links.blends.is_empty());
    assert_near(edge_length(&cut.mesh), 64.0, "element outlines");
}

#[test]
fn a_concave_polyhedron_is_filled_only_where_it_is_solid() {
    let outline = [[0., 0.], [3., 0.], [3., 3.], [2., 3.], [2., 1.], [1., 1.], [1., 3.], [0., 3.]];
    let points = [0.0, 1.0].iter().flat_map(|&z| outline.map(|[x, y]| vec3(x, y, z))).collect();
    let nodes: Vec<_> = (0..16).collect();
    let mut elements = Elements::default();
    push_polyhedron(&mut elements, prism_faces(&nodes[..8], &nodes[8..]), &mut fastrand::Rng::with_seed(5));
    let model = model_of(listed(points, elements));
    for (normal, kept_volume, area) in [(DVec3::Y, 5.0, 22.0), (-DVec3::Y, 2.0, 12.0), (DVec3::Z, 3.5, 22.0)] {
        let mesh = clipped(&model, dvec3(0.0, 2.0, 0.5), normal).mesh;
        assert_near(volume(&mesh), kept_volume, "a channel");
        assert_near(mesh.area(), area, "a channel");
    }
}

#[test]
fn a_plain_surface_keeps_its_parts_and_interpolates_its_attributes() {
    let corner = dvec3(5e6, 0.0, 0.0);
    let offsets = [DVec3::ZERO, DVec3::X, dvec3(1.0, 1.0, 0.0), DVec3::Y];
    let mesh = Mesh {
        uvs: Some(offsets.map(|offset| offset.truncate().as_vec2()).to_vec().into()),
        colors: Some(offsets.map(|offset| [(200.0 * offset.x) as u8; 4]).to_vec().into()),
        normals: Some(vec![Vec3::Z; 4].into()),
        diagonals: Some(vec![0b100, 0b001].into()),
        ..Mesh::from_points(&offsets.map(|offset| corner + offset), vec![[0, 1, 2], [0, 2, 3]])
    };
    let parts = [0..1, 1..2].map(|triangles| Part { triangles, ..Part::default() });
    let model = Model { parts: parts.to_vec().into(), ..Model::from_mesh(ModelKind::Surface, mesh) };
    let cut = clipped(&model, corner + DVec3::X * 0.25, DVec3::X);
    assert_near(cut.mesh.area(), 0.25, "a strip");
    assert_near(edge_length(&cut.mesh), 1.25, "its outline");
    assert_eq!(cut.parts.iter().map(|part| part.triangles.clone()).collect::<Vec<_>>(), [0..1, 1..3]);
    assert_eq!(cut.links.cell_of_primitive.as_deref(), Some(&vec![0, 1, 1]));
    for vertex in 0..cut.mesh.positions.len() {
        let wanted: Vec2 = (cut.mesh.point(vertex as u32) - corner).truncate().as_vec2();
        assert!(cut.mesh.uvs.as_ref().unwrap()[vertex].distance(wanted) < 1e-6);
        assert_eq!(cut.mesh.colors.as_ref().unwrap()[vertex], [(200.0 * wanted.x) as u8; 4]);
        assert_eq!(cut.mesh.normals.as_ref().unwrap()[vertex], Vec3::Z);
    }
    assert_near(clipped(&model, corner, DVec3::Z).mesh.area(), 1.0, "lying in the plane");
}

fn clipped(model: &Model, point: DVec3, normal: DVec3) -> Model {
    crate::filters::clipped(model, point, normal, true, &Default::default()).unwrap()
}
