//! The slips of real writers, and arrays that are read late.

use base64::Engine;
use drape::base::Progress;
use glam::DVec3;

use super::support::{Grid, array};
use super::{parse, read_files, values, xml};

fn block(stated: usize, values: &[f32]) -> Vec<u8> {
    [&(stated as u32).to_le_bytes(), bytemuck::cast_slice(values)].concat()
}

fn base64(bytes: &[u8]) -> Vec<u8> {
    base64::engine::general_purpose::STANDARD.encode(bytes).into()
}

/// An image of `side` points a side, with the appended arrays `a` and `b`.
fn image(side: usize, encoding: &str, [a, b]: [Vec<u8>; 2]) -> Vec<u8> {
    let [a, b] = [a, b].map(|bytes| if encoding == "raw" { bytes } else { base64(&bytes) });
    let array =
        |name, offset| format!(r#"<DataArray type="Float32" Name="{name}" format="appended" offset="{offset}"/>"#);
    let piece = format!(
        r#"<Piece Extent="1 {side} 1 {side} 0 0"><PointData>{}{}</PointData></Piece>"#,
        array("a", 0),
        array("b", a.len())
    );
    let start = xml("ImageData", &piece).replace("</VTKFile>", &format!("<AppendedData encoding=\"{encoding}\">_"));
    [start.as_bytes(), &a, &b, b"\n</AppendedData></VTKFile>\n"].concat()
}

#[test]
fn an_overstated_length_is_forgiven_and_a_short_array_is_not() {
    let numbers = [1.0, 2.0, 3.0, 4.0];
    for (encoding, stated) in [("raw", 20), ("raw", 64), ("base64", 64), ("base64", 1 << 30)] {
        let model = parse("vti", image(2, encoding, [block(stated, &numbers), block(stated, &numbers)])).unwrap();
        assert_eq!([values(&model, "a"), values(&model, "b")], [[1.0, 2.0, 3.0, 4.0]; 2]);
        assert_eq!(model.warnings, []);
    }
    for (encoding, stated) in [("raw", 12), ("raw", 16), ("raw", 64), ("base64", 16), ("base64", 64)] {
        assert!(
            parse("vti", image(2, encoding, [block(stated, &numbers[..3]), block(16, &numbers)])).is_err(),
            "{encoding} {stated}"
        );
    }
}

#[test]
fn offsets_may_begin_with_zero_and_points_may_be_flat() {
    let mut grid = Grid::default();
    grid.add(5, [DVec3::ZERO, DVec3::X, DVec3::Y], true);
    let points = |components, values: &[u8]| array("Points", &format!(r#"NumberOfComponents="{components}""#), values);
    let text = grid.text().replace(&array("offsets", "", [3]), &array("offsets", "", [0, 3]));
    let text = text.replace(&points(3, &[0, 0, 0, 1, 0, 0, 0, 1, 0]), &points(2, &[0, 0, 2, 0, 0, 2]));
    assert_eq!(parse("vtu", text).unwrap().mesh.area(), 2.0);
}

#[test]
fn a_large_array_waits_in_its_file_even_as_part_of_a_block() {
    let numbers: Vec<_> = (0..200 * 200).map(|index| index as f32).collect();
    for encoding in ["raw", "base64"] {
        let folder = tempfile::tempdir().unwrap();
        let bytes = image(200, encoding, [(); 2].map(|()| block(4 * numbers.len(), &numbers)));
        let blocks = xml("vtkMultiBlockDataSet", r#"<DataSet file="a.vti"/><DataSet file="b.vti"/>"#);
        let model =
            read_files(folder.path(), &[("all.vtm", blocks.as_bytes()), ("a.vti", &bytes), ("b.vti", &bytes)]).unwrap();
        assert!(model.fields.iter().all(|field| !field.values.is_read()));
        assert_eq!(values(&model, "a")[39_999..40_002], [39_999.0, 0.0, 1.0]);

        assert!(read_files(folder.path(), &[("b.vti", &bytes[..bytes.len() - 99])]).is_err());
        let error = model.fields[1].read(&Progress::default()).unwrap_err().to_string();
        assert!(error.contains("b.vti") && error.contains("has changed"), "{error}");
    }
}
