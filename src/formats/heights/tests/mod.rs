//! Small files of each kind, as programs and people save them.

mod gdal;
mod lists;

use std::io::Cursor;

use glam::{DVec3, Vec2};
use tiff::encoder::{TiffEncoder, colortype};
use tiff::tags::Tag;

use super::*;
use crate::base::Result;
use crate::data::{Location, Mesh, ModelKind};
use crate::formats::parse_model;

const ESRI: &str = "ncols 3\nnrows 2\nxllcorner 100\nyllcorner 200\ncellsize 10\nNODATA_value -1\n1 2 -1\n4 5.5 6\n";
const POINTS: &str = "x,y,z\n0,0,1.5\n4,0,-2\n0,3,1234.5\n5,4,7\n";
const MATRIX: &str = "5,3,8,1\n2,9.5,4,7\n6,1,3,2\n";

fn source(name: &str, bytes: impl AsRef<[u8]>) -> Source {
    Source::from_bytes(name, bytes.as_ref().to_vec())
}

fn read(name: &str, bytes: impl AsRef<[u8]>) -> Result<Model> {
    parse_model(&source(name, bytes), &ReadContext::default())
}

/// The points that are drawn, in order of x and then y. Every triangle must face up.
fn drawn(name: &str, bytes: impl AsRef<[u8]>) -> Vec<[f64; 3]> {
    let text = String::from_utf8_lossy(bytes.as_ref()).into_owned();
    let mesh = read(name, bytes).unwrap_or_else(|error| panic!("{error} in {text:?}")).mesh;
    assert!(
        mesh.triangles.iter().map(|&triangle| mesh.corners(triangle)).all(|[a, b, c]| (b - a).cross(c - a).z > 0.0)
    );
    let mut points: Vec<_> =
        mesh.triangles.as_flattened().iter().map(|&vertex| mesh.point(vertex).to_array()).collect();
    points.sort_by(|a, b| a.partial_cmp(b).unwrap());
    points.dedup();
    points
}

fn geotiff(tags: &[(Tag, &[f64])], keys: &[u16]) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut bytes).unwrap();
    let mut image = encoder.new_image::<colortype::GrayI16>(3, 2).unwrap();
    image.rows_per_strip(1).unwrap();
    tags.iter().for_each(|&(tag, numbers)| image.encoder().write_tag(tag, numbers).unwrap());
    image.encoder().write_tag(Tag::GeoKeyDirectoryTag, &[&[1, 1, 0, 1], keys].concat()[..]).unwrap();
    image.encoder().write_tag(Tag::GdalNodata, "-1").unwrap();
    image.write_data(&[1, 2, -1, 4, 5, 6]).unwrap();
    bytes.into_inner()
}

#[test]
fn an_esri_grid_has_its_first_row_north_and_holes_at_no_data() {
    let expected = [[105., 205., 4.], [105., 215., 1.], [115., 205., 5.5], [115., 215., 2.], [125., 205., 6.]];
    for text in [
        ESRI.into(),
        ESRI.to_uppercase().replace('\n', "\r\n\r\n"),
        ESRI.replace("corner 100", "center 105").replace("cellsize 10", "dy\t10\ndx 10"),
        format!("\u{feff}Site survey\n{}", ESRI.replace('.', ",").replace("-1\n4", "nan 4\n")),
    ] {
        assert_eq!(drawn("a.asc", text), expected);
    }
    let model = read("a.txt", ESRI).unwrap();
    assert_eq!(
        (model.kind, model.fields[0].read(&Default::default()).unwrap().range()),
        (ModelKind::Heights, Some([1.0, 6.0]))
    );
    assert!(model.mesh.uvs.unwrap()[0].abs_diff_eq(Vec2::new(1.0 / 6.0, 0.75), 1e-6));
    assert_eq!(*model.mesh.diagonals.unwrap(), [0b100, 0b001, 0]);
}

#[test]
fn a_geotiff_is_placed_by_any_of_its_tags() {
    let expected = [[105., 205., 4.], [105., 215., 1.], [115., 205., 5.], [115., 215., 2.], [125., 205., 6.]];
    let scale = (Tag::ModelPixelScaleTag, &[10., 10., 0.][..]);
    let matrix = [10., 0., 0., 100., 0., -10., 0., 220., 0., 0., 0., 0., 0., 0., 0., 1.];
    let ties = [
        [0., 0., 0., 100., 220., 0.],
        [2., 0., 0., 120., 220., 0.],
        [0., 2., 0., 100., 200., 0.],
        [2., 2., 0., 120., 200., 0.],
    ];
    for bytes in [
        geotiff(&[scale, (Tag::ModelTiepointTag, &ties[1])], &[1025, 0, 1, 1]),
        geotiff(&[scale, (Tag::ModelTiepointTag, &[0., 0., 0., 105., 215., 0.])], &[1025, 0, 1, 2]),
        geotiff(&[(Tag::ModelTransformationTag, &matrix)], &[]),
        geotiff(&[(Tag::ModelTiepointTag, ties.as_flattened())], &[]),
    ] {
        assert!(is_height_tiff(&source("a.tif", &bytes)));
        assert_eq!(drawn("a.tif", bytes), expected);
    }
    let mut picture = Cursor::new(Vec::new());
    TiffEncoder::new(&mut picture).unwrap().write_image::<colortype::Gray16>(2, 2, &[1; 4]).unwrap();
    assert!(!is_height_tiff(&source("a.tif", picture.into_inner())));
}

#[test]
fn only_heights_that_would_look_wrong_are_stretched() {
    let relief = |cell_size: &str| {
        let model = read("a.asc", ESRI.replace("cellsize 10", &format!("cellsize {cell_size}"))).unwrap();
        let (factor, size) = (suggested_exaggeration(&model), model.mesh.bounds().size());
        (factor, factor * size.z / size.x)
    };
    assert_eq!(relief("10").0, 1.0);
    assert!([relief("0.0001").1, relief("90000").1].iter().all(|relief| (0.1..0.4).contains(relief)));
}

#[test]
fn points_read_alike_however_they_are_saved() {
    let expected = [[0., 0., 1.5], [0., 3., 1234.5], [4., 0., -2.], [5., 4., 7.]];
    for text in [
        POINTS.into(),
        POINTS.replace(',', ";").replace('.', ",").replace("1234", "1.234"),
        POINTS.replace(',', "\t").replace('\n', "\r"),
        POINTS.replace(',', " \t ").replace("x \t y \t z", "# x y z"),
        POINTS.replace(',', " , ").replace('\n', ",\r\n,,,\r\n").replace('-', "−"),
        POINTS.replace("x,y,z\n", "").replace("1234", "\"1,234").replace("4.5", "4.5\""),
        format!("Survey,2024,\n\n{}Total,7,1241\n", POINTS.replace("x,y,z", "X (m),Y (m),Level\nm,m,m")),
        "Survey\t\t\t\nname\tx\ty\tz\n-\t-\t-\t-\nPt 1\t0\t0\t1.5\nPt 2\t4\t0\t(2)\nPt 3\t0\t3\t1234.5\nPt 4\t5\t4\t7\n".into(),
        "id,note,Elevation,Lat,Lon\n1,\"a,\nb\",1.5,0,0\n2,,-2,0,4\n3,c,1234.5,3,0\n4,d,7,4,5\n".into(),
        "\"x\" \"y\" \"z\"\n\"1\" 0 0 1.5\n\"2\" 4 0 -2\n\"3\" 0 3 1234.5\n\"4\" 5 4 7\n".into(),
    ] {
        assert_eq!(drawn("a.csv", &text), expected, "{text}");
    }
    let wide: Vec<u8> = format!("\u{feff}{POINTS}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(drawn("a.txt", wide), expected);
}

#[test]
fn extra_columns_become_fields() {
    let model = read("a.csv", "id,x,y,depth,name,heat\n7,0,0,1,a,20\n8,1,0,2,b,\n9,0,1,3,c,40\n").unwrap();
    let fields: Vec<_> = model
        .fields
        .iter()
        .take(2)
        .map(|field| (field.name.as_str(), field.read(&Default::default()).unwrap().range().unwrap()))
        .collect();
    assert_eq!(fields, [("height", [1.0, 3.0]), ("heat", [20.0, 40.0])]);
}

#[test]
fn a_listed_grid_keeps_its_holes() {
    let is_kept = |at: &u32| !(4..7).contains(&(at % 20)) || !(4..7).contains(&(at / 20));
    let text: String = (0..400).filter(is_kept).map(|at| format!("{} {} 0\n", at / 20, at % 20)).collect();
    // The hole takes 4 by 4 cells, but for half of each corner cell.
    assert_eq!(read("a.xyz", text).unwrap().mesh.area(), 19.0 * 19.0 - 14.0);
}

#[test]
fn a_matrix_reads_alike_with_any_labels() {
    let expected = drawn("a.csv", MATRIX);
    assert_eq!((expected.len(), expected[2], expected[4]), (12, [0., 2., 5.], [1., 1., 9.5]));
    for text in [
        format!("V1,V2,V3,V4\n{MATRIX}"),
        format!("0,1,2,3\n{MATRIX}"),
        ",0,1,2,3\n0,5,3,8,1\n1,2,9.5,4,7\n2,6,1,3,2\n".into(),
        "\"\",\"V1\",\"V2\",\"V3\",\"V4\"\n\"1\",5,3,8,1\n\"2\",2,9.5,4,7\n\"3\",6,1,3,2\n".into(),
        "y\\x;0;1;2;3\n2;5;3;8;1\n1;2;9,5;4;7\n0;6;1;3;2\n".into(),
    ] {
        assert_eq!(drawn("a.csv", &text), expected, "{text}");
    }
    assert_eq!(drawn("a.csv", ",10,30\n5,1,2\n7,3,4\n"), [[10., 5., 1.], [10., 7., 3.], [30., 5., 2.], [30., 7., 4.]]);
    for hole in ["", "NaN", "#N/A", "-9999"] {
        assert_eq!(drawn("a.csv", MATRIX.replacen('5', hole, 1)).len(), 11, "{hole}");
    }
}

#[test]
fn bad_files_are_refused_with_the_place_and_cause() {
    for (text, message) in [
        (String::new(), "empty"),
        ("just words\n".into(), "no rows of numbers"),
        (ESRI.replace(" 6\n", "\n"), "line 8: there are 5 heights"),
        (ESRI.replace("5.5", "inf"), "line 8: expected a height, found \"inf\""),
        (ESRI.replace("cellsize 10", "cellsize 0"), "line 5: expected a positive number"),
        (ESRI.replace("cellsize 10\n", ""), "without cellsize"),
        (ESRI.replace("ncols 3", "ncols 4000000000"), "over the limit"),
        (ESRI.replace("100", "1e300"), "over the limit"),
        (POINTS.replace("4,0,", "nan,0,"), "line 3: expected a number for x"),
        (POINTS.replace("1.5", "1.5O"), "line 2: expected a number, found \"1.5O\""),
        (POINTS.replace("0,0,1.5", "O,O,1.5"), "line 2: expected a number"),
        (POINTS.replace(",7\n", ""), "line 5: this row has 2 cells"),
        (POINTS.replace("0,3", "lost\n0,3"), "line 4: expected a row of numbers"),
        ("x\ty\tz\n0\t0\t1,234\n1\t0\t2\n0\t1\t3\n".into(), "line 2: the comma"),
        ("x,y,z,note\n0,0,1,a\n1,0,2,b\n0,1,3,\"c\n1,1,4,d\n".into(), "line 4: a quotation mark"),
        (",0,1,,3,4\n0,5,3,8,1,2\n1,2,9,4,7,1\n2,6,1,3,2,5\n3,1,1,1,1,1\n".into(), "look like x and y"),
        (MATRIX.replace("9.5", "inf"), "line 2: expected a number"),
    ] {
        let error = read("a.csv", &text).err().map(String::from).unwrap_or_default();
        assert!(error.starts_with("a.csv: ") && error.contains(message), "{text}: {error}");
    }
    let tiff = geotiff(&[], &[]);
    assert!((1..tiff.len()).all(|length| read("a.tif", &tiff[..length]).is_err()));
}

#[test]
fn columns_attach_by_row_count_and_id() {
    let mesh = Mesh::from_points(&[DVec3::ZERO, DVec3::X, DVec3::Y, DVec3::ONE], vec![[0, 1, 2], [2, 1, 3]]);
    let model = Model::from_mesh(ModelKind::Surface, mesh);
    let attach = |text: &str, column| {
        let fields = read_column(&source("a.csv", text), column, &model)?;
        let values = |field: &crate::data::Field| {
            (0..field.read(&Default::default()).unwrap().tuple_count())
                .map(|at| field.read(&Default::default()).unwrap().magnitude(at))
                .collect()
        };
        Ok::<Vec<(Location, Vec<f64>)>, String>(fields.iter().map(|field| (field.location, values(field))).collect())
    };
    let by_id = "Node ID,heat,wear\n4,40,0\n2,20,0\n1,10,0\n3,30,1\n";
    assert_eq!(attach(by_id, Some("heat")), Ok(vec![(Location::Point, vec![10., 20., 30., 40.])]));
    assert_eq!(attach(by_id, None).unwrap().len(), 2);
    for text in ["heat\n1,5\n2\n", "1.5\n2", "element;heat\n1;2\n0;1,5\n"] {
        assert_eq!(attach(text, None), Ok(vec![(Location::Cell, vec![1.5, 2.])]), "{text}");
    }
    assert!(attach(by_id, Some("haet")).unwrap_err().contains("did you mean \"heat\""));
    assert!(attach(&by_id.replace("3,30", "2,30"), None).unwrap_err().contains("has 2 where 3"));
    assert!(attach("1\n2\n3\n", None).unwrap_err().contains("4 points and 2 cells"));
}

#[test]
fn mutated_files_are_refused_or_sound() {
    let mut random = fastrand::Rng::with_seed(6);
    let tiff = geotiff(&[(Tag::ModelPixelScaleTag, &[1., 1., 0.])], &[]);
    let labelled = b",1,2,4\n1,5,3,8\n3,2,,4\n4,6,1,3\n";
    let files = [("a.asc", ESRI.as_bytes()), ("a.csv", POINTS.as_bytes()), ("a.csv", labelled), ("a.tif", &tiff)];
    for (name, original) in files {
        for _ in 0..2000 {
            let mut bytes = original.to_vec();
            for _ in 0..random.usize(1..5) {
                let at = random.usize(..bytes.len());
                let byte = *random.choice(b"0199,,;\n\n \t-.e\"#\r\xff").unwrap();
                match random.u8(..4) {
                    0 => bytes.insert(at, byte),
                    1 => drop(bytes.remove(at)),
                    2 => bytes[at] = byte,
                    _ => bytes[at] = random.u8(..),
                }
            }
            if let Ok(Model { mesh, fields, links, .. }) = read(name, &bytes) {
                assert!(mesh.area().is_finite() && mesh.positions.iter().all(|position| position.is_finite()));
                assert!(
                    fields
                        .iter()
                        .all(|field| field.read(&Default::default()).unwrap().tuple_count() == links.point_count)
                );
            }
        }
    }
}
