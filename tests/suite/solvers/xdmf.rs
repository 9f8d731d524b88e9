//! XDMF as meshio writes it, and as FEniCS and people's scripts do.

use super::*;

fn item(dimensions: &str, numbers: impl IntoIterator<Item = impl ToString>) -> String {
    format!("<DataItem Dimensions='{dimensions}'>{}</DataItem>", words(numbers))
}

fn geometry() -> String {
    format!("<Geometry>{}</Geometry>", item("8 3", CORNERS.as_flattened()))
}

fn topology(kind: &str, numbers: &str) -> String {
    format!("<Topology TopologyType='{kind}'><DataItem>{numbers}</DataItem></Topology>")
}

fn attribute(name: &str, center: &str, item: &str) -> String {
    format!("<Attribute Name='{name}' Center='{center}'>{item}</Attribute>")
}

fn temperatures(time: f64) -> [f64; 8] {
    CORNERS.map(|corner| temperature(corner.into(), time))
}

fn domain(grids: &str) -> String {
    format!("<Xdmf xmlns:xi='http://www.w3.org/2001/XInclude'><Domain>\n{grids}</Domain></Xdmf>")
}

fn parse(grids: &str) -> Model {
    Folder::new().write("a.xdmf", domain(grids)).read("a.xdmf")
}

const TWO_WEDGES: &str = "0 1 2 4 5 6  0 2 3 4 6 7";

/// A file with most of what XDMF can say, and no other file beside it.
pub fn intricate() -> String {
    let slab = |row: u32| {
        let all = "<DataItem Reference='XML'>/Xdmf/Domain/DataItem[@Name='all']</DataItem>";
        format!("<DataItem ItemType='HyperSlab'>{}{all}</DataItem>", item("3 2", [row, 0, 1, 1, 1, 8]))
    };
    let step = |row: u32| {
        let vector = format!("<DataItem ItemType='Function' Function='JOIN($0, 2 * $0, 0)'>{}</DataItem>", slab(row));
        let mesh = "<xi:include xpointer=\"xpointer(//Grid[@Name='mesh']/*[self::Topology or self::Geometry])\"/>";
        format!("<Grid>{mesh}{}{}</Grid>", attribute("T", "Node", &slab(row)), attribute("V", "Node", &vector))
    };
    let faces = words(FACES.iter().map(|face| format!("4 {}", words(face))));
    let grids = format!(
        "<DataItem Name='all' Dimensions='&steps; 8'>{} <!-- later --> {}</DataItem>
        <Grid GridType='Collection' CollectionType='Temporal'><Time TimeType='HyperSlab'>{}</Time>{}{}</Grid>
        <Grid Name='mesh'>{}{}<Set Name='tip' SetType='Node'>{}</Set></Grid>",
        words(temperatures(0.0)),
        words(temperatures(0.25)),
        item("3", [0.0, 0.25, 2.0]),
        step(0),
        step(1),
        topology("Mixed", &format!("16 6 {faces}")),
        geometry(),
        item("1", [6]),
    );
    format!("<!DOCTYPE Xdmf [<!ENTITY steps \"2\">]>{}", domain(&grids))
}

#[test]
fn a_series_by_meshio_has_one_mesh() {
    let model = read(&fixture("xdmf/series.xdmf"));
    assert_box(&model);
    assert_lazy(&fixture("xdmf/series.xdmf"));
    assert_temperature(&model, 0.5);
    assert_eq!(values(&at_step(&model, 0), "n"), [0.0, 1.0, 2.0]);
    assert!(model.files.contains(&fixture("xdmf/series.h5")));
}

#[test]
fn entities_references_slabs_and_functions_are_resolved() {
    let model = Folder::new().write("a.xmf", intricate()).read("a.xmf");
    assert_box(&model);
    assert_eq!(captions(&model), ["Time 0", "Time 0.25"]);
    assert_temperature(&model, 0.25);
    assert_eq!(values(&at_step(&model, 0), "V"), temperatures(0.0).map(|value| [value, 2.0 * value, 0.0]).concat());
    assert_eq!(members(&model, "tip"), [6]);
}

#[test]
fn grids_that_repeat_a_mesh_add_only_their_fields() {
    let grid = |cells: &str, rest: String| format!("<Grid>{}{}{rest}</Grid>", topology("Wedge", cells), geometry());
    let series = |name: &str| {
        let step = |time| {
            grid(
                TWO_WEDGES,
                format!("<Time Value='{time}'/>{}", attribute(name, "Node", &item("8", temperatures(time)))),
            )
        };
        format!("<Grid GridType='Collection' CollectionType='Temporal'>{}{}</Grid>", step(0.0), step(1.0))
    };
    let tags = grid("7 6 4 3 2 0", attribute("tag", "Cell", &item("1", [5])));
    let model = parse(&[series("T"), series("other"), tags].concat());
    assert_box(&model);
    assert_temperature(&model, 1.0);
    assert_eq!((model.step_count(), values(&model, "other")), (2, values(&model, "T")));
    assert_near(&values(&model, "tag"), &[f64::NAN, 5.0], 0.0);
}

#[test]
fn structured_grids_list_their_sizes_from_z_to_x() {
    let ordered = [0, 1, 3, 2, 4, 5, 7, 6];
    let axis = |axis: usize| item("8", ordered.map(|corner| CORNERS[corner][axis]));
    for (kind, layout, items) in [
        ("3DCoRectMesh", "ORIGIN_DXDYDZ", item("3", [0; 3]) + &item("3", [1, 2, 3])),
        ("3DRectMesh", "VXVYVZ", [3, 2, 1].map(|end| item("2", [0, end])).concat()),
        ("3DSMesh", "X_Y_Z", [0, 1, 2].map(axis).concat()),
    ] {
        let field = attribute("T", "Node", &item("2 2 2", ordered.map(|corner| temperatures(0.0)[corner])));
        let model = parse(&format!(
            "<Grid><Topology Type='{kind}' Dimensions='2 2 2'/><Geometry Type='{layout}'>{items}</Geometry>{field}</Grid>"
        ));
        assert_box(&model);
        assert_temperature(&model, 0.0);
    }
}

#[test]
fn grids_may_be_in_other_files_and_numbers_in_raw_ones() {
    let raw = "<DataItem Format='Binary' Dimensions='8' Precision='8' Endian='Big' Seek='3'>t.raw</DataItem>";
    let piece = |name, cells| {
        domain(&format!(
            "<Grid Name='{name}'>{}{}{}</Grid>",
            topology("Wedge", cells),
            geometry(),
            attribute("T", "Node", raw)
        ))
    };
    let include = |name| format!("<xi:include href='parts/{name}.xmf' xpointer='xpointer(//Xdmf/Domain/Grid)'/>");
    let folder = Folder::new();
    folder.write("parts/t.raw", [&[0; 3][..], &temperatures(0.0).map(f64::to_be_bytes).concat()].concat());
    folder.write("parts/a.xmf", piece("a", &TWO_WEDGES[..12])).write("parts/b.xmf", piece("b", &TWO_WEDGES[12..]));
    let model = folder
        .write("all.xmf", domain(&format!("<Grid GridType='Collection'>{}{}</Grid>", include("a"), include("b"))))
        .read("all.xmf");
    assert_box(&model);
    assert_temperature(&model, 0.0);
    assert_eq!(sets(&model), [("a", SetKind::Block), ("b", SetKind::Block)]);
}

#[test]
fn a_checkpoint_of_fenics_gives_its_values_at_the_corners() {
    // The degrees of freedom are numbered backwards, and each cell lists those of x before those of y.
    let items = item("12", [7, 5, 3, 6, 4, 2, 7, 3, 1, 6, 2, 0]) + &item("8", [2, 0, 2, 3, 0, 3, 0, 0]);
    let function =
        "ItemType='FiniteElementFunction' ElementFamily='CG' ElementDegree='1' ElementCell='triangle' Center='Other'";
    let model = parse(&format!(
        "<Grid>{}{}<Attribute Name='u' {function}>{items}</Attribute></Grid>",
        topology("Triangle", "0 1 2 0 2 3"),
        geometry()
    ));
    assert_eq!(values(&model, "u")[..8], [0., 0., 3., 0., 3., 2., 0., 2.]);
}

#[test]
fn faults_name_their_line() {
    let grid = |rest: &str| format!("<Grid>{}{}{rest}</Grid>", topology("Wedge", TWO_WEDGES), geometry());
    let heavy = |name: &str| grid(&attribute("T", "Node", &format!("<DataItem Format='HDF'>{name}:/T</DataItem>")));
    for (grids, refusal) in [
        (grid(&attribute("T", "Node", &item("7", [0; 7]))), "the Attribute has 7 values, which do not fit 8 nodes"),
        (grid(&attribute("T", "Node", &item("8", [0; 7]))), "the DataItem should have 8 values, but ends after 7"),
        (grid("").replace("4 6 7", "4 6 8"), "cell 1 has the point index 8, which is out of range for 8 points"),
        (heavy("gone.h5"), "the file \"gone.h5\" was not found"),
        (heavy("series.h5"), "series.h5: there is no array /T"),
        (grid("<xi:include xpointer='xpointer(//Grid)'/>"), "the Grids include each other in a loop"),
        (grid(&attribute("T", "Node", "<DataItem Reference='//Attribute/DataItem'/>")), "the references form a loop"),
    ] {
        assert_eq!(
            Folder::copy_of("xdmf").write("a.xmf", domain(&grids)).refusal("a.xmf"),
            format!("a.xmf: line 2: {refusal}")
        );
    }
    let vast = "<Grid><Topology Type='3DCoRectMesh' Dimensions='9000 9000 9000'/><Geometry Type='ORIGIN_DXDYDZ'>";
    let vast = domain(&format!("{vast}{}{}</Geometry></Grid>", item("3", [0; 3]), item("3", [1; 3])));
    assert!(Folder::new().write("a.xmf", vast).refusal("a.xmf").contains("beyond the limit"));
}
