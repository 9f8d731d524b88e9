use super::*;

pub const SQUARE: [[f32; 9]; 2] = [[0., 0., 0., 1., 0., 0., 1., 1., 0.], [-0., 0., 0., 1., 1., 0., 0., 1., 0.]];

pub fn binary(header: &[u8], facets: &[[f32; 9]], attribute: impl Fn(usize) -> u16) -> Vec<u8> {
    let mut bytes = header.to_vec();
    bytes.resize(80, b' ');
    bytes.extend((facets.len() as u32).to_le_bytes());
    for (index, facet) in facets.iter().enumerate() {
        bytes.extend([0.0; 3].iter().chain(facet).flat_map(|value| value.to_le_bytes()));
        bytes.extend(attribute(index).to_le_bytes());
    }
    bytes
}

pub fn ascii(name: &str, facets: &[[f32; 9]]) -> String {
    let vertex = |at: &[f32]| format!("  vertex {:e} {} {}\n", at[0], at[1], at[2]);
    let facet = |facet: &[f32; 9]| {
        format!(
            "facet normal 0 0 0\n outer loop\n{} endloop\nendfacet\n",
            facet.chunks(3).map(vertex).collect::<String>()
        )
    };
    format!("solid {name}\n{}endsolid {name}\n", facets.iter().map(facet).collect::<String>())
}

#[test]
fn a_binary_file_may_begin_with_solid_or_lack_its_count() {
    let mut bytes = binary(b"solid part\nfacet normal", &SQUARE, |_| 0x2020);
    let mesh = parse("a.STL", &bytes).mesh;
    assert_eq!((mesh.area(), mesh.positions.len(), mesh.normals, mesh.colors), (1.0, 4, None, None));
    assert_eq!(parse("a.stl", binary(b"\xff\xfe", &SQUARE, |_| 0)).mesh.area(), 1.0);
    bytes[80] = 0;
    assert_eq!(parse("a.stl", &bytes).mesh.area(), 1.0);
}

#[test]
fn each_solid_is_a_node() {
    let model = parse("a.stl", ascii("left wing", &SQUARE) + &ascii("", &SQUARE[..1]));
    assert_eq!(node_names(&model), [("left wing", None), ("Solid 2", None)]);
    assert_eq!(model.parts.iter().map(|part| part.triangles.len()).collect::<Vec<_>>(), [2, 1]);
}

#[test]
fn the_way_text_was_saved_changes_nothing() {
    let text = ascii("a", &SQUARE);
    let ends = [" ", "\r", "\r\n\r\n"].map(|end| text.replace('\n', end));
    for form in ends.into_iter().chain([text.to_uppercase(), format!("\u{feff} {text}"), text.replace("end", "end ")]) {
        assert_eq!(parse("a.stl", &form).mesh.area(), 1.0, "{form}");
    }
}

#[test]
fn a_large_shuffled_grid_is_welded_exactly() {
    let cell = |k: usize| SQUARE.map(|facet| std::array::from_fn(|c| facet[c] + [k % 150, k / 150, 0][c % 3] as f32));
    let mut facets: Vec<[f32; 9]> = (0..150 * 150).flat_map(cell).collect();
    fastrand::Rng::with_seed(1).shuffle(&mut facets);
    for bytes in [binary(b"", &facets, |_| 0), ascii("grid", &facets).into_bytes()] {
        let mesh = parse("a.stl", bytes).mesh;
        assert_eq!(mesh.positions.len(), 151 * 151);
        let read = mesh.triangles.iter().map(|&triangle| bytemuck::cast::<_, [f32; 9]>(mesh.corners(triangle)));
        assert!(read.eq(facets.iter().copied()));
    }
}

#[test]
fn both_conventions_for_facet_colours_are_read() {
    let colors = |header: &[u8], attributes: [u16; 2]| {
        let model = parse("a.stl", binary(header, &SQUARE, |facet| attributes[facet]));
        [0, 1].map(|facet| at_corners(&model, &model.mesh.colors, facet)[0])
    };
    assert_eq!(colors(b"COLOR=\x01\x02\x03\xff", [0x001f, 0x8000]), [[255, 0, 0, 255], [1, 2, 3, 255]]);
    assert_eq!(colors(b"", [0x801f, 0xfc00]), [[0, 0, 255, 255], [255, 0, 0, 255]]);
}
