//! Small result files in every encoding. Each holds a box of 1 x 2 x 3 whose point field `t` runs from 0 to 7.

use std::io::Write;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

pub const AREA: f64 = 22.0;

/// In the order of a hexahedron's nodes.
const POINTS: [f64; 24] =
    [0., 0., 0., 1., 0., 0., 1., 2., 0., 0., 2., 0., 0., 0., 3., 1., 0., 3., 1., 2., 3., 0., 2., 3.];
const FACES: [[u8; 4]; 6] = [[0, 3, 2, 1], [4, 5, 6, 7], [0, 1, 5, 4], [1, 2, 6, 5], [2, 3, 7, 6], [3, 0, 4, 7]];
const COUNTING: [f64; 8] = [0., 1., 2., 3., 4., 5., 6., 7.];

/// Numbers as text, or as binary of a type named as in VTK's XML.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Encoding {
    Text,
    Little,
    Big,
}

impl Encoding {
    fn of(self, kind: &str, values: &[f64]) -> Vec<u8> {
        let encode = |&value: &f64| {
            let mut bytes = match kind {
                _ if self == Self::Text => format!("{value} ").into_bytes(),
                "Float32" => (value as f32).to_le_bytes().to_vec(),
                "Float64" => value.to_le_bytes().to_vec(),
                "UInt8" => vec![value as u8],
                "Int32" | "UInt32" => (value as i32).to_le_bytes().to_vec(),
                _ => (value as i64).to_le_bytes().to_vec(),
            };
            if self == Self::Big {
                bytes.reverse();
            }
            bytes
        };
        values.iter().flat_map(encode).collect()
    }

    /// Fills each `{}` of `template` with numbers.
    fn fill(self, template: &str, arrays: &[(&str, &[f64])]) -> Vec<u8> {
        let arrays = arrays.iter().map(|(kind, values)| self.of(kind, values)).chain([Vec::new()]);
        template.split("{}").zip(arrays).flat_map(|(text, array)| [text.into(), array]).flatten().collect()
    }
}

fn face_stream() -> Vec<f64> {
    FACES.iter().flat_map(|face| [&[4], &face[..]].concat()).map(f64::from).collect()
}

/// How a `.vtu` file stores its arrays.
#[derive(Clone, Copy, Debug)]
pub struct Xml {
    /// `ascii`, `binary`, or the encoding of appended data.
    pub form: &'static str,
    pub compressor: &'static str,
    pub header: &'static str,
    pub order: Encoding,
}

impl Xml {
    pub const ASCII: Self = Self { form: "ascii", compressor: "", header: "UInt32", order: Encoding::Text };

    /// An array's header and its data, in blocks that split its values.
    fn pack(self, bytes: &[u8]) -> [Vec<u8>; 2] {
        const BLOCK: usize = 20;
        let compress = |block: &[u8]| {
            let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
            encoder.write_all(block).unwrap();
            if self.compressor.contains("LZ4") { lz4_flex::block::compress(block) } else { encoder.finish().unwrap() }
        };
        if self.compressor.is_empty() {
            return [self.order.of(self.header, &[bytes.len() as f64]), bytes.to_vec()];
        }
        let blocks: Vec<_> = bytes.chunks(BLOCK).map(compress).collect();
        let header = [blocks.len(), BLOCK, bytes.len() % BLOCK].into_iter().chain(blocks.iter().map(Vec::len));
        [self.order.of(self.header, &header.map(|size| size as f64).collect::<Vec<_>>()), blocks.concat()]
    }

    /// The box, moved along x, with its cell given by `cells`.
    fn grid(self, shift: f64, cells: &[(&str, &[f64])]) -> Vec<u8> {
        let mut appended = Vec::new();
        let mut array = |name: &str, kind: &str, components: usize, values: &[f64]| {
            let tag = format!(r#"<DataArray Name="{name}" type="{kind}" NumberOfComponents="{components}""#);
            let bytes = self.order.of(kind, values);
            let base64 = || self.pack(&bytes).map(|part| STANDARD.encode(part)).concat();
            let offset = appended.len();
            match self.form {
                "ascii" => return format!("{tag} format=\"ascii\">{}</DataArray>\n", str::from_utf8(&bytes).unwrap()),
                "binary" => return format!("{tag} format=\"binary\">\n{}\n</DataArray>\n", base64()),
                "raw" => appended.extend(self.pack(&bytes).concat()),
                _ => appended.extend(base64().bytes()),
            }
            format!("{tag} format=\"appended\" offset=\"{offset}\"/>\n")
        };
        let moved: Vec<_> = POINTS.chunks(3).flat_map(|point| [point[0] + shift, point[1], point[2]]).collect();
        let points = array("Points", "Float64", 3, &moved);
        let cells: String = cells.iter().map(|(name, values)| array(name, "Int64", 1, values)).collect();
        let fields = array("other", "UInt8", 1, &[9.0; 8]) + &array("t", "Float32", 1, &COUNTING);
        let Self { form, compressor, header, order } = self;
        let mut file = format!(
            r#"<VTKFile type="UnstructuredGrid" byte_order="{order:?}Endian" header_type="{header}" compressor="{compressor}">
<UnstructuredGrid><Piece NumberOfPoints="8" NumberOfCells="1">
<Points>{points}</Points><Cells>{cells}</Cells><PointData Scalars="t">{fields}</PointData>
</Piece></UnstructuredGrid>"#
        )
        .into_bytes();
        if !appended.is_empty() {
            file.extend(
                [format!("<AppendedData encoding=\"{form}\">\n _").as_bytes(), &appended, b"\n</AppendedData>"]
                    .concat(),
            );
        }
        [&file[..], b"</VTKFile>"].concat()
    }

    pub fn hexahedron(self, shift: f64) -> Vec<u8> {
        self.grid(shift, &[("connectivity", &COUNTING), ("offsets", &[8.0]), ("types", &[12.0])])
    }
}

fn xml_samples() -> Vec<(&'static str, Vec<u8>)> {
    let mut files = vec![("vtu", Xml::ASCII.hexahedron(0.0))];
    for form in ["binary", "raw", "base64"] {
        for compressor in ["", "vtkZLibDataCompressor", "vtkLZ4DataCompressor"] {
            for (header, order) in [("UInt32", Encoding::Big), ("UInt64", Encoding::Little)] {
                files.push(("vtu", Xml { form, compressor, header, order }.hexahedron(0.0)));
            }
        }
    }
    let polyhedron: &[(&str, &[f64])] = &[("connectivity", &COUNTING), ("offsets", &[8.0]), ("types", &[42.0])];
    let (stream, rings) =
        ([vec![6.0], face_stream()].concat(), FACES.concat().into_iter().map(f64::from).collect::<Vec<_>>());
    let old: &[(&str, &[f64])] = &[("faces", &stream), ("faceoffsets", &[31.0])];
    let new: &[(&str, &[f64])] = &[
        ("face_connectivity", &rings),
        ("face_offsets", &[4., 8., 12., 16., 20., 24.]),
        ("polyhedron_to_faces", &COUNTING[..6]),
        ("polyhedron_offsets", &[6.0]),
    ];
    files.extend([old, new].map(|faces| ("vtu", Xml::ASCII.grid(0.0, &[polyhedron, faces].concat()))));

    // The values were packed by liblzma.
    let image = r#"<VTKFile type="ImageData" compressor="vtkLZMADataCompressor">
<ImageData WholeExtent="0 1 0 1 2 3" Origin="1 0 -6" Spacing="2 1 3" Direction="0 -1 0 1 0 0 0 0 1"><Piece Extent="0 1 0 1 2 3">
<PointData><DataArray type="Float32" Name="t" format="binary">AQAAACAAAAAAAAAAUAAAAA==/Td6WFoAAAFpIt42AgAhARYAAAB0L+Wj4AAfABZd
AABpnmFwaF8foYEj+uqhAqSoaGfjAAAAAAB8QAp6AAEuIM+c7xCQQpkNAQAAAAABWVo=</DataArray></PointData></Piece></ImageData></VTKFile>"#;
    files.push(("vti", image.into()));
    files
}

fn legacy_samples(encoding: Encoding) -> Vec<(&'static str, Vec<u8>)> {
    let points = ("Float64", &POINTS[..]);
    let lattice: Vec<_> = [0, 1, 3, 2, 4, 5, 7, 6].iter().flat_map(|&k| POINTS[3 * k..][..3].to_vec()).collect();
    let (hexahedron, polyhedron) = ([&[8.0], &COUNTING[..]].concat(), [vec![31.0, 6.0], face_stream()].concat());
    let file = |geometry: &str, arrays: &[(&str, &[f64])]| {
        let form = if encoding == Encoding::Text { "ASCII" } else { "BINARY" };
        let template = format!(
            "# vtk DataFile Version 3.0\n\n{form}\nDATASET {geometry}\npoint_data 8\nFIELD f 1\nan%20other 1 8 unsigned_char\n{{}}\n\
             METADATA\nCOMPONENT_NAMES\n\nINFORMATION 0\n\nSCALARS t float\nLOOKUP_TABLE default\n{{}}"
        );
        ("vtk", encoding.fill(&template, &[arrays, &[("UInt8", &[9.0; 8]), ("Float32", &COUNTING)]].concat()))
    };
    let unstructured =
        |cells: &str| format!("UNSTRUCTURED_GRID\nPOINTS 8 double\n{{}}\nCELLS {cells}\n{{}}\nCELL_TYPES 1\n{{}}");
    vec![
        file(&unstructured("1 9"), &[points, ("Int32", &hexahedron), ("Int32", &[12.0])]),
        file(&unstructured("1 32"), &[points, ("Int32", &polyhedron), ("Int32", &[42.0])]),
        file(
            &unstructured("2 8\nOFFSETS vtktypeint64\n{}\nCONNECTIVITY vtktypeint32"),
            &[points, ("Int64", &[0.0, 8.0]), ("Int32", &COUNTING), ("Int32", &[12.0])],
        ),
        file("POLYDATA\nPOINTS 8 double\n{}\nPOLYGONS 6 30\n{}", &[points, ("Int32", &face_stream())]),
        file("STRUCTURED_GRID\nDIMENSIONS 2 2 2\nPOINTS 8 float\n{}", &[("Float32", &lattice)]),
        file("STRUCTURED_POINTS\nDIMENSIONS 2 2 2\nORIGIN 1 0 0\nSPACING -1 2 3", &[]),
        file(
            "RECTILINEAR_GRID\nDIMENSIONS 2 2 2\nX_COORDINATES 2 int\n{}\nY_COORDINATES 2 int\n{}\nZ_COORDINATES 2 int\n{}",
            &[("Int32", &[0.0, 1.0]), ("Int32", &[0.0, 2.0]), ("Int32", &[0.0, 3.0])],
        ),
    ]
}

fn gmsh_samples(encoding: Encoding) -> Vec<(&'static str, Vec<u8>)> {
    let tags = COUNTING.map(|index| 1000.0 * index + 5.0);
    let rows = |columns: &[f64]| -> Vec<u8> {
        let row = |(&tag, row): (&f64, &[f64])| [encoding.of("Int32", &[tag]), encoding.of("Float64", row)].concat();
        tags.iter().zip(columns.chunks(columns.len() / 8)).flat_map(row).collect()
    };
    let file = |version: &str, nodes: Vec<u8>, elements: Vec<u8>| {
        let format = match encoding {
            Encoding::Text => b"0 8".to_vec(),
            _ => encoding.fill("1 8\n{}", &[("Int32", &[1.0])]),
        };
        let start = format!("$MeshFormat\n{version} ").into_bytes();
        let sections: [&[u8]; 9] = [
            &start,
            &format,
            b"\n$EndMeshFormat\n$Comments\n$Nodes\n$EndComments\n$Nodes\n",
            &nodes,
            b"\n$EndNodes\n$Elements\n",
            &elements,
            b"\n$EndElements\n$NodeData\n1\n\"t\"\n1\n0.0\n3\n0\n1\n8\n",
            &rows(&COUNTING),
            b"\n$EndNodeData",
        ];
        ("msh", sections.concat())
    };
    let heading: &[f64] = if encoding == Encoding::Text { &[1., 5., 2., 7., 1.] } else { &[5., 1., 2., 1., 7., 1.] };
    let node_block: &[(&str, &[f64])] = &[
        ("Int64", &[1., 8., 5., 7005.]),
        ("Int32", &[3., 1., 0.]),
        ("Int64", &[8.]),
        ("Int64", &tags),
        ("Float64", &POINTS),
    ];
    let element_block: &[(&str, &[f64])] =
        &[("Int64", &[1., 1., 1., 1.]), ("Int32", &[3., 1., 5.]), ("Int64", &[1., 1.]), ("Int64", &tags)];
    vec![
        file(
            "2.2",
            [b"8\n".to_vec(), rows(&POINTS)].concat(),
            encoding.fill("1\n{}{}", &[("Int32", heading), ("Int32", &tags)]),
        ),
        file("4.1", encoding.fill("{}{}{}{}{}", node_block), encoding.fill("{}{}{}{}", element_block)),
    ]
}

/// Each file's extension and bytes.
pub fn samples() -> Vec<(&'static str, Vec<u8>)> {
    let legacy = [Encoding::Text, Encoding::Big].map(legacy_samples);
    let gmsh = [Encoding::Text, Encoding::Little, Encoding::Big].map(gmsh_samples);
    [xml_samples(), legacy.concat(), gmsh.concat()].concat()
}
