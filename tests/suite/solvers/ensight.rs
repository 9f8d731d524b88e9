//! EnSight Gold as OpenFOAM writes it, and one case in every encoding.

use super::*;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Encoding {
    Text,
    C,
    BigEndianC,
    Fortran,
}

pub const ENCODINGS: [Encoding; 4] = [Encoding::Text, Encoding::C, Encoding::BigEndianC, Encoding::Fortran];

/// Records that are parted by semicolons: `i 1 2` is integers, `f 1 2` reals, and anything else a line.
fn encode(records: &str, encoding: Encoding) -> Vec<u8> {
    let word = |bits: u32| if encoding == Encoding::BigEndianC { bits.to_be_bytes() } else { bits.to_le_bytes() };
    let record = |record: &str| {
        let numbers = || record[2..].split_whitespace().map(|number| number.parse::<f32>().unwrap());
        let bytes: Vec<u8> = match (record.get(..2), encoding) {
            // Without a space between them, as Fortran's formats print them.
            (Some("f "), Encoding::Text) => {
                (numbers().map(|real| format!("{real:12.6e}")).collect::<String>() + "\n").into()
            }
            (Some("i "), Encoding::Text) => format!("{}\n", &record[2..]).into(),
            (_, Encoding::Text) => format!("{record}\r\n").into(),
            (Some("f "), _) => numbers().flat_map(|real| word(real.to_bits())).collect(),
            (Some("i "), _) => numbers().flat_map(|integer| word(integer as u32)).collect(),
            _ => format!("{record:80}").into(),
        };
        let marker = if encoding == Encoding::Fortran { word(bytes.len() as u32).to_vec() } else { Vec::new() };
        [&marker[..], &bytes, &marker].concat()
    };
    records.split(';').flat_map(record).collect()
}

fn write_geometry(folder: &Folder, name: &str, records: &str, encoding: Encoding) {
    let first = match encoding {
        Encoding::Text => "",
        Encoding::Fortran => "Fortran Binary;",
        _ => "C Binary;",
    };
    folder.write(name, encode(&format!("{first}{records}"), encoding));
}

fn coordinates(stretch: f64) -> String {
    [(0, stretch), (1, 1.0), (2, 1.0)]
        .map(|(axis, scale)| format!("f {}", words(CORNERS.map(|at| at[axis] * scale))))
        .join(";")
}

/// The box as a polyhedron with a patch on its end, and two steps.
pub fn case(encoding: Encoding) -> Folder {
    let folder = Folder::new();
    let faces = words(FACES.as_flattened().iter().map(|node| node + 1));
    let geometry = format!(
        "a box;;node id given;element id given;extents;f 0 3 0 2 0 1;\
         part;i 1;solid;coordinates;i 8;i 11 12 13 14 15 16 17 18;{};nfaced;i 1;i 70;i 6;i 4 4 4 4 4 4;i {faces};\
         part;i 5;end;coordinates;i 4;i 12 13 17 16;f 3 3 3 3;f 0 2 2 0;f 0 0 1 1;bar2;i 1;i 71;i 1 2;nsided;i 1;i 72;i 4;i 1 2 3 4",
        coordinates(1.0)
    );
    write_geometry(&folder, "box.geo", &geometry, encoding);
    let step = |time: f64| {
        let values = |corners: &[usize]| words(corners.iter().map(|&corner| temperature(CORNERS[corner].into(), time)));
        let (solid, end) = (values(&[0, 1, 2, 3, 4, 5, 6, 7]), values(&[1, 2, 6, 5]));
        format!("BEGIN TIME STEP;T;part;i 1;coordinates;f {solid};part;i 5;coordinates;f {end};END TIME STEP")
    };
    folder.write("all T", encode(&[step(0.0), step(0.5)].join(";"), encoding));
    for (name, x) in [("010/U", 1), ("020/U", 2)] {
        let records =
            format!("U;part;i 5;nsided undef;f -9;f {x};f -9;f -3;part;i 1;nfaced partial;i 1;i 1;f -4;f -5;f -6");
        folder.write(name, encode(&records, encoding));
    }
    let case = "# by hand\nFORMAT\ntype: ensight gold\nGEOMETRY\nmodel: box.geo\nVARIABLE\nconstant per case: g 9.81\n\
        scalar per node: 1 1 T \"all T\"\nvector per element: 1 U ***/U\nTIME\ntime set: 1\nnumber of steps: 2\n\
        filename start number: 10\nfilename increment: 10\ntime values: 0\n0.5\nFILE\nfile set: 1\nnumber of steps: 2\n";
    folder.write("a.case", case);
    folder
}

#[test]
fn every_encoding_gives_the_same_parts_labels_and_values() {
    for encoding in ENCODINGS {
        let folder = case(encoding);
        let model = folder.read("a.case");
        assert_box(&model);
        assert_eq!(sets(&model)[0], ("solid", SetKind::Block));
        assert_eq!((members(&model, "end"), model.labels.cell(2), model.labels.point(10)), (vec![1, 2], 72, 17));
        for (step, time, x) in [(0, 0.0, 1.0), (1, 0.5, 2.0)] {
            let step = at_step(&model, step);
            assert_temperature(&step, time);
            assert_near(&values(&step, "U"), &[[-4., -5., -6.], [f64::NAN; 3], [x, f64::NAN, -3.]].concat(), 0.0);
        }
        assert_lazy(&folder.age("all T").path("a.case"));
    }
}

#[test]
fn what_openfoam_exports_has_its_patches_and_their_values() {
    let model = read(&fixture("ensight/serial.case"));
    assert_box(&model);
    assert_eq!(sets(&model)[..2], [("internalMesh", SetKind::Block), ("cold", SetKind::Patch)]);
    let temperatures = values(&model, "T");
    let wanted: Vec<_> = (0..temperatures.len()).map(|cell| centre(&model, cell).x).collect();
    assert_near(&temperatures, &wanted, 1e-5);
}

#[test]
fn blocks_may_be_curved_rectilinear_or_uniform() {
    let folder = Folder::new();
    folder.write("a.case", "FORMAT\ntype: ensight gold\nGEOMETRY\nmodel: a.geo");
    for block in [
        "block;i 2 2 2;f 0 3 0 3 0 3 0 3;f 0 0 2 2 0 0 2 2;f 0 0 0 0 1 1 1 1",
        "block rectilinear iblanked;i 3 2 2;f 0 3 9;f 0 2;f 0 1;i 1 1 0 1 1 1 1 1 1 1 1 1",
        "block uniform with_ghost range;i 9 9 9;i 2 6 1 2 1 2;f 0 0 0;f 1 2 1;ghost_flags;i 0 0 0 1",
    ] {
        for encoding in ENCODINGS {
            write_geometry(
                &folder,
                "a.geo",
                &format!("a;b;node id off;element id off;part;i 1;grid;{block}"),
                encoding,
            );
            assert_box(&folder.read("a.case"));
        }
    }
}

#[test]
fn later_steps_may_give_only_the_points() {
    let folder = Folder::new();
    let start = "a;b;node id off;element id off;part;i 1;solid;coordinates;i 8";
    write_geometry(&folder, "0.geo", &format!("{start};{};hexa8;i 1;i 1 2 3 4 5 6 7 8", coordinates(1.0)), Encoding::C);
    write_geometry(&folder, "1.geo", &format!("{start};{}", coordinates(2.0)), Encoding::C);
    let case = "FORMAT\ntype: ensight gold\nGEOMETRY\nmodel: 1 *.geo change_coords_only 0\nTIME\ntime set: 1\ntime values file: times";
    let model = folder.write("times", "0.1\n0.2\n").write("a.case", case).read("a.case");
    assert_size(&model, 40.0, 12.0);
    assert_box(&at_step(&model, 0));
}

#[test]
fn a_step_that_is_being_written_is_waited_for_and_a_file_that_was_cut_is_refused() {
    let model = case(Encoding::C).cut("020/U", 2).try_read("a.case").unwrap();
    assert!(model.step == 0 && messages(&model)[0].contains("the values needs 4 bytes, but the file ends after 2"));
    let refusal = |encoding| case(encoding).cut("box.geo", 6).refusal("a.case");
    assert_eq!(refusal(Encoding::Text), "a.case: box.geo: line 39: the file ends in the middle of the faces' nodes");
    assert!(refusal(Encoding::C).ends_with("the faces' nodes needs 16 bytes, but the file ends after 10"));
    let older = case(Encoding::C).edit("a.case", "ensight gold", "ensight").refusal("a.case");
    assert_eq!(older, "a.case: line 3: this is an EnSight 6 case, and Drape reads EnSight Gold");
}
