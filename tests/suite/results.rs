//! VTK and Gmsh files: sound, damaged and hostile.

mod arrays;
mod components;
mod high_order;
mod parts;
mod skin;
mod support;

use std::path::Path;

use drape::base::{Place, Result};
use drape::data::{Location, Model};
use drape::filters::clipped;
use drape::formats::{ReadContext, Source, parse_model, read_model};
use glam::{DVec3, Vec2, Vec3, dvec3};

use crate::results_files::{AREA, Encoding, Xml, samples};

fn parse(extension: &str, bytes: impl Into<Vec<u8>>) -> Result<Model> {
    parse_model(&Source::from_bytes(format!("sample.{extension}"), bytes.into()), &at_first_step())
}

/// Writes the files and reads the first.
fn read_files(folder: &Path, files: &[(&str, &[u8])]) -> Result<Model> {
    files.iter().for_each(|(name, bytes)| std::fs::write(folder.join(name), bytes).unwrap());
    read_model(&folder.join(files[0].0), &at_first_step())
}

fn values(model: &Model, name: &str) -> Vec<f64> {
    let values = model.field(name).unwrap().read(&Default::default()).unwrap().values;
    (0..values.len()).map(|index| values.get(index)).collect()
}

fn times(model: &Model) -> Vec<f64> {
    model.timeline.as_ref().unwrap().steps.iter().map(|step| step.value).collect()
}

fn at_first_step() -> ReadContext {
    let mut context = ReadContext::default();
    context.step = Some(0);
    context
}

fn legacy(body: &str) -> String {
    format!("# vtk DataFile Version 4.2\ntitle\nASCII\nDATASET {body}")
}

fn gmsh(body: &str) -> String {
    format!("$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n4\n1 0 0 0\n2 1 0 0\n3 0 1 0\n4 0 0 1\n$EndNodes\n{body}")
}

fn xml(kind: &str, body: &str) -> String {
    format!("<VTKFile type=\"{kind}\">\n<{kind}>\n{body}\n</{kind}></VTKFile>")
}

const SQUARE: &str = "POLYDATA\nPOINTS 4 float\n0 0 0 1 0 0 1 1 0 0 1 0\n";

#[test]
fn every_encoding_gives_the_same_box() {
    for (extension, bytes) in samples() {
        let text = String::from_utf8_lossy(&bytes).into_owned();
        let mut forms = vec![bytes];
        if text.is_ascii() && !text.contains('\0') {
            forms.push(format!("\u{feff}{}", text.replace('\n', "\r\n")).into());
        }
        for bytes in forms {
            let model = parse(extension, bytes).unwrap_or_else(|error| panic!("{error}\n{text}"));
            let bounds = model.mesh.bounds();
            assert_eq!(
                (model.mesh.area(), bounds.min, bounds.max),
                (AREA, DVec3::ZERO, dvec3(1.0, 2.0, 3.0)),
                "{text}"
            );
            assert_eq!(model.fields[0].name, "t", "{text}");
            assert_eq!(values(&model, "t"), [0., 1., 2., 3., 4., 5., 6., 7.], "{text}");
            assert_eq!(model.warnings, []);
        }
    }
}

#[test]
fn a_file_that_is_cut_short_is_refused_or_whole() {
    for (extension, bytes) in samples() {
        for len in 0..bytes.len() {
            // A file may end after any section, and nothing reads the tags that follow appended data.
            if let Ok(model) = parse(extension, &bytes[..len]) {
                assert!(
                    model.field("t").is_none_or(|t| t.read(&Default::default()).unwrap().range() == Some([0.0, 7.0]))
                );
                let text = String::from_utf8_lossy(&bytes[..len]);
                let is_cloud = model.cells.is_none() && text.to_uppercase().contains("POLYDATA");
                assert!(is_cloud || model.mesh.area() == AREA, "{text}");
            }
        }
    }
}

#[test]
fn mutated_files_are_refused_or_give_sound_models() {
    let mut random = fastrand::Rng::with_seed(1);
    let insertions = ["-", "0", "9", " ", "\n", "99999999999", "4294967295", "nan", "1e300", "<", "\"", "42"];
    let mut refused = 0;
    for (extension, original) in samples() {
        for _ in 0..600 {
            let mut bytes = original.clone();
            for _ in 0..random.usize(1..3) {
                let at = random.usize(..bytes.len());
                match random.u8(..4) {
                    0 => bytes[at] = random.u8(..),
                    1 => bytes[at] = random.digit(10) as u8,
                    2 => drop(bytes.remove(at)),
                    _ => drop(bytes.splice(at..at, random.choice(insertions).unwrap().bytes())),
                }
            }
            let Ok(model) = parse(extension, bytes) else {
                refused += 1;
                continue;
            };
            for Model { mesh, links, fields, .. } in
                [clipped(&model, DVec3::splat(0.5), DVec3::ONE, true, &Default::default()).unwrap(), model]
            {
                assert!(mesh.area().is_finite());
                assert!((0..mesh.positions.len()).all(|v| links.point(v) < links.point_count + links.blends.len()));
                assert!(fields.iter().all(|f| f.location != Location::Point
                    || f.read(&Default::default()).unwrap().tuple_count() == links.point_count));
            }
        }
    }
    assert!(refused > 10_000);
}

#[test]
fn faults_are_named_with_their_line() {
    let text = String::from_utf8(Xml::ASCII.hexahedron(0.0)).unwrap();
    let image = |extent: &str| xml("ImageData", &format!("<Piece Extent=\"{extent}\"/>"));
    let cases = [
        (
            "vtk",
            legacy(&format!("{SQUARE}POLYGONS 1 4\n3 0 1 4")),
            7,
            "point index 4, which is out of range for 4 points",
        ),
        ("vtk", legacy(&format!("{SQUARE}POLYGONS 1 4\n3 0 1 -1")), 7, "negative"),
        ("vtk", legacy(&format!("{SQUARE}POLYGONS 2000000000 4\n3 0 1 2")), 7, "runs past"),
        ("vtk", legacy(&format!("{SQUARE}POINT_DATA 5")), 7, "5 values for 4 points"),
        ("vtk", legacy("POLYDATA\nPOINTS 999999999999 float\n0 0 0"), 6, "ends after 3"),
        ("vtk", legacy("POLYDATA\nPOINTS 1 float\n0 nan 0"), 5, "not finite"),
        ("vtk", legacy("POLYDATA\nPOINTS 1 float\n0\n0,5 0"), 7, "found \"0,5\""),
        ("vtk", legacy("STRUCTURED_POINTS\nDIMENSIONS 99999 99999 99999"), 5, "beyond the limit"),
        ("vti", image("0 20000 0 20000 0 0"), 3, "the limit is 1 GiB"),
        ("vti", image("0 1 0 1"), 3, "Extent should be 6 numbers"),
        ("vtu", text.replace(">12 <", ">25 <"), 2, "its type (25) needs 20"),
        ("vtu", text.replace("NumberOfPoints=\"8\"", "NumberOfPoints=\"7\""), 3, "24 values, but should have 21"),
        ("vtu", "<a>".repeat(9999), 1, "nest more than"),
        ("msh", gmsh("$Elements\n1\n1 2 0 1 2 5\n$EndElements"), 13, "the node 5"),
        ("msh", gmsh("$Elements\n99999999999\n1 2 0 1 2 3\n$EndElements"), 14, "found \"$EndElements\""),
        ("msh", gmsh("$NodeData\n0\n0\n3\n0\n9999999999\n1\n"), 17, "the limit is 1 GiB"),
        ("msh", gmsh("").replace("4 0 0 1", "4 0 inf 1"), 9, "not finite"),
        ("msh", gmsh("").replace("2.2", "4"), 2, "not 4.0"),
    ];
    for (extension, text, line, cause) in cases {
        let fault = parse(extension, text).unwrap_err();
        assert!(
            fault.place() == Place::Line(line) && fault.cause().contains(cause),
            "{fault}, not line {line}: {cause}"
        );
    }
}

#[test]
fn a_compression_bomb_is_refused_before_it_is_unpacked() {
    let bomb = |points: u64| {
        let piece = format!(
            r#"<Piece NumberOfPoints="{points}"><Points><DataArray type="Float32" format="appended" offset="0"/></Points></Piece>"#
        );
        let start = format!(
            r#"<VTKFile type="PolyData" header_type="UInt64" compressor="vtkZLibDataCompressor"><PolyData>{piece}</PolyData>
            <AppendedData encoding="raw">_"#
        );
        let header = [1_u64, 12 * 900_000_000, 0, 4].map(u64::to_le_bytes);
        parse("vtp", [start.as_bytes(), header.as_flattened(), b"data"].concat()).unwrap_err().to_string()
    };
    assert!(bomb(8).contains("holds 2700000000 values, but should have 24"));
    assert!(bomb(900_000_000).contains("would take 10.1 GiB"));
}

#[test]
fn lines_are_drawn_beside_polygons() {
    let body = "POLYGONS 1 5\n4 0 1 2 3\nLINES 1 3\n2 0 2\nCELL_DATA 2\nSCALARS c int\nLOOKUP_TABLE default\n10 20";
    let model = parse("vtk", legacy(&format!("{SQUARE}{body}"))).unwrap();
    assert_eq!(model.lines.as_ref().unwrap().mesh.segments.len(), 1);
    // Cell data counts lines before polygons, whatever their order in the file.
    assert_eq!(values(&model, "c")[model.links.cell(0)], 20.0);
}

#[test]
fn normals_texture_coordinates_and_colours_dress_the_surface() {
    let body = "POLYGONS 2 8\n3 0 1 2\n3 0 2 3\nCELL_DATA 2\nCOLOR_SCALARS rgb 3\n1 0 0 0 0.2 1\n\
        POINT_DATA 4\nNORMALS n float\n0 0 2 0 0 2 0 0 2 0 0 2\nTEXTURE_COORDINATES uv 2 float\n0 0 1 0 1 1 0 1";
    let Model { mesh, fields, cells, .. } = parse("vtk", legacy(&format!("{SQUARE}{body}"))).unwrap();
    assert!(fields.is_empty() && cells.is_some());
    assert_eq!(*mesh.normals.unwrap(), [Vec3::Z; 6]);
    assert_eq!(*mesh.uvs.unwrap(), mesh.positions.iter().map(|position| position.truncate()).collect::<Vec<Vec2>>());
    assert_eq!(*mesh.colors.unwrap(), [[[255, 0, 0, 255]; 3], [[0, 51, 255, 255]; 3]].concat());
}

#[test]
fn blanked_points_take_their_cells_and_values_away() {
    let body = "STRUCTURED_POINTS\nDIMENSIONS 3 2 1\nPOINT_DATA 6\nFIELD f 2\nvtkGhostType 1 6 unsigned_char\n0 1 2 0 0 0\n\
        t 1 6 float\n1 2 1e30 3 4 5";
    let model = parse("vtk", legacy(body)).unwrap();
    assert_eq!(
        (model.mesh.area(), model.fields.len(), model.fields[0].read(&Default::default()).unwrap().range()),
        (1.0, 1, Some([1.0, 5.0]))
    );
}

#[test]
fn faces_between_pieces_do_not_show() {
    let folder = tempfile::tempdir().unwrap();
    let raw = Xml { form: "raw", order: Encoding::Little, ..Xml::ASCII };
    let index = xml("PUnstructuredGrid", r#"<Piece Source="a.vtu"/><Piece Source="C:\run\b.vtu"/>"#);
    let files =
        [("all.pvtu", index.as_bytes()), ("a.vtu", &Xml::ASCII.hexahedron(0.0)), ("b.vtu", &raw.hexahedron(1.0))];
    let model = read_files(folder.path(), &files).unwrap();
    assert_eq!((model.mesh.area(), values(&model, "t").len()), (32.0, 16));
}

#[test]
fn overlapping_pieces_of_a_grid_make_one_grid() {
    let piece = |extent: &str, values: &str, ghosts: &str| {
        let array = |name: &str, values: &str| format!(r#"<DataArray type="UInt8" Name="{name}">{values}</DataArray>"#);
        let arrays = array("c", values) + &array("vtkGhostType", ghosts);
        format!(r#"<Piece Extent="{extent} 0 1 0 1"><CellData>{arrays}</CellData></Piece>"#)
    };
    let model =
        parse("vti", xml("ImageData", &(piece("0 3", "9 3 4", "1 0 0") + &piece("-1 2", "1 2 9", "0 0 1")))).unwrap();
    assert_eq!((model.mesh.area(), model.mesh.bounds().min.x), (18.0, -1.0));
    assert_eq!(values(&model, "c"), [1.0, 2.0, 3.0, 4.0]);
}

#[test]
fn references_that_loop_or_lead_nowhere_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    let blocks = |name: &str| xml("vtkMultiBlockDataSet", &format!(r#"<Block><DataSet file="{name}"/></Block>"#));
    let error = |files: &[(&str, &[u8])]| read_files(folder.path(), files).unwrap_err().to_string();
    assert!(error(&[("a.vtm", blocks("b.vtm").as_bytes()), ("b.vtm", blocks("./a.vtm").as_bytes())]).contains("loop"));
    assert!(error(&[("a.vtm", blocks("gone.vtu").as_bytes())]).contains("gone.vtu"));
    assert!(
        error(&[("a.pvd", xml("Collection", r#"<DataSet file="a.pvd"/>"#).as_bytes())])
            .contains("cannot be part of another file")
    );
}

#[test]
fn a_collection_is_read_a_step_at_a_time() {
    let folder = tempfile::tempdir().unwrap();
    let entries = [("2.5", "b"), ("1e-1", "a"), ("2.5", "a"), ("2.5", "b"), ("7", "gone")];
    let entries = entries.map(|(time, name)| format!(r#"<DataSet timestep="{time}" file="{name}.vtu"/>"#));
    let index = xml("Collection", &entries.concat());
    let files =
        [("run.pvd", index.as_bytes()), ("a.vtu", &Xml::ASCII.hexahedron(0.0)), ("b.vtu", &Xml::ASCII.hexahedron(5.0))];
    let first = read_files(folder.path(), &files).unwrap();
    assert_eq!((times(&first), first.mesh.area()), (vec![0.1, 2.5, 7.0], AREA));
    let step = |step| first.at_step(step, &Default::default());
    assert_eq!(step(1).unwrap().mesh.area(), 2.0 * AREA);
    assert!(step(2).unwrap_err().to_string().contains("gone.vtu: "));
}

#[test]
fn gmsh_steps_share_the_mesh_and_copies_of_an_element_count_once() {
    let view = |kind: &str, name: &str, time: f64, step: usize, entry: &str| {
        format!("${kind}\n1\n\"{name}\"\n1\n{time}\n3\n{step}\n1\n1\n{entry}\n$End{kind}\n")
    };
    let sections = [
        "$Elements\n2\n1 4 2 8 1 1 2 3 4\n2 4 2 9 1 1 2 3 4\n$EndElements\n".into(),
        view("ElementData", "wall heat", 0.5, 1, "2 20"),
        view("ElementData", "wall heat", 0.25, 0, "2 10"),
        view("NodeData", "sparse", 0.0, 0, "3 7"),
        view("NodeData", "sparse", 0.0, 0, "4 8"),
    ];
    let first = parse("msh", gmsh(&sections.concat())).unwrap();
    let second = first.at_step(1, &Default::default()).unwrap();
    assert_eq!((first.mesh.triangles.len(), &times(&first)[..]), (4, &[0.25, 0.5][..]));
    assert!(std::sync::Arc::ptr_eq(&first.mesh.triangles, &second.mesh.triangles));
    assert_eq!([&first, &second].map(|model| values(model, "wall heat")[model.links.cell(0)]), [10.0, 20.0]);
    assert_eq!(format!("{:?}", values(&second, "sparse")), "[NaN, NaN, 7.0, 8.0]");
}

#[test]
fn gmsh_element_node_data_follows_the_nodes_into_vtk_order() {
    let mid_sides = "$Nodes\n6\n5 .5 0 0\n6 .5 .5 0\n7 0 .5 0\n8 0 0 .5\n9 0 .5 .5\n10 .5 0 .5\n$EndNodes\n";
    let element = "$Elements\n1\n1 11 0 1 2 3 4 5 6 7 8 9 10\n$EndElements\n";
    let view = "$ElementNodeData\n1\n\"x\"\n0\n3\n0\n1\n1\n1 10 0 1 0 0 .5 .5 0 0 0 .5\n$EndElementNodeData";
    let model = parse("msh", gmsh(&[mid_sides, element, view].concat())).unwrap();
    let cells = model.cells.as_ref().unwrap();
    assert!((model.mesh.area() - 1.5 - 0.75_f64.sqrt()).abs() < 1e-6);
    assert_eq!(model.fields[0].location, Location::Corner);
    assert_eq!(
        values(&model, "x"),
        cells.nodes(0).iter().map(|&node| cells.point(node as usize).x.into()).collect::<Vec<f64>>()
    );
}
