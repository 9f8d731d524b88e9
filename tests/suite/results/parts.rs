//! Blocks, patches and physical groups, labels and steps.

use std::sync::Arc;

use drape::base::Progress;
use drape::data::{Model, SetKind, StepKind};
use glam::{DVec3, dvec3};

use super::support::{
    Grid, area_of_value, array, assert_near, enclosed_volume, fixture, isolated, quantity, scalars, with_parts,
};
use super::{gmsh, parse, read_files, times, values, xml};

fn names(model: &Model) -> Vec<&str> {
    model.sets.iter().map(|set| set.name.as_str()).collect()
}

#[test]
fn physical_groups_are_parts_in_every_form_of_gmsh_file() {
    for file in ["groups_2.2.msh", "groups_4.1.msh", "groups_partitioned.msh"] {
        let model = fixture(file);
        assert_eq!(names(&model), ["steel", "rubber pad", "Volume group 30", "base", "joint", "weld", "pin"], "{file}");
        assert_eq!((model.sets[0].kind, model.sets[3].kind), (SetKind::Block, SetKind::Patch));
        assert!(model.lines.is_none() && model.points.is_none());
        assert_near(model.mesh.area(), 14.0);

        let pad = with_parts(&model, &[("steel", false)]);
        assert_near(pad.mesh.area(), 10.0);
        assert_near(enclosed_volume(&pad), 2.0);
        assert_eq!(scalars(&model, &quantity("z")).restricted_to(&pad).range, Some([1.0, 3.0]));
        assert_near(enclosed_volume(&isolated(&model, "steel")), 1.0);
        assert_near(enclosed_volume(&with_parts(&model, &[("Volume group 30", false), ("steel", true)])), 1.0);
        // The opening shows the surface between the two volumes.
        assert_near(with_parts(&model, &[("base", false)]).mesh.area(), 14.0 - 1.0 + 1.0);
        assert_eq!(isolated(&model, "joint").mesh.bounds().center(), dvec3(0.5, 0.5, 1.0));
        assert_eq!(isolated(&model, "weld").lines.unwrap().mesh.segments.len(), 1);
        let pinned = with_parts(&model, &[("pin", true)]);
        assert_eq!((pinned.points.unwrap().mesh.point(0), pinned.mesh.triangles.len()), (dvec3(1.0, 1.0, 0.0), 28));
    }
}

#[test]
fn damaged_groups_are_refused_or_can_be_shown() {
    let mut random = fastrand::Rng::with_seed(1);
    let files: [&[u8]; 3] = [
        include_bytes!("../../data/results/groups_2.2.msh"),
        include_bytes!("../../data/results/groups_4.1.msh"),
        include_bytes!("../../data/results/groups_partitioned.msh"),
    ];
    let mut opened = 0;
    for original in files.into_iter().cycle().take(1500) {
        let mut bytes = original.to_vec();
        let at = random.usize(..bytes.len());
        bytes[at] = if random.bool() { random.digit(10) as u8 } else { random.u8(..) };
        let Ok(model) = parse("msh", bytes) else { continue };
        opened += 1;
        let name = random.choice(names(&model)).unwrap_or_default();
        assert!(
            [isolated(&model, name), with_parts(&model, &[(name, false)])]
                .iter()
                .all(|shown| shown.mesh.area().is_finite())
        );
    }
    assert!((300..1400).contains(&opened), "{opened}");
}

#[test]
fn blocks_keep_their_names_and_a_patch_its_values() {
    let (mut inside, mut lid) = (Grid::default(), Grid::default());
    inside.add_cubes(DVec3::ZERO, 1, true);
    inside.cell_data = array("p", "", [5]) + &array("GlobalElementId", "", [71]);
    lid.add(7, [[0., 0., 1.], [0., 1., 1.], [1., 1., 1.], [1., 0., 1.]].map(DVec3::from), true);
    lid.cell_data = array("yPlus", "", [30]);
    let blocks = r#"<DataSet name="internal" file="a.vtu"/><Block name="boundary"><DataSet name="lid" file="b.vtu"/><DataSet name="none"/></Block>"#;
    let series = r#"{"file-series-version": "1.0", "files": [{"name": "case.vtm", "time": 2.5}, {"name": "case.vtm", "time": 0.5},]}"#;
    let files = [
        ("run.vtm.series", series.into()),
        ("case.vtm", xml("vtkMultiBlockDataSet", blocks)),
        ("a.vtu", inside.text()),
        ("b.vtu", lid.text()),
    ];
    let folder = tempfile::tempdir().unwrap();
    let model = read_files(folder.path(), &files.each_ref().map(|(name, text)| (*name, text.as_bytes()))).unwrap();
    assert_eq!((names(&model), times(&model), model.labels.cell(0)), (vec!["internal", "lid"], vec![0.5, 2.5], 71));
    assert_near(area_of_value(&model, &scalars(&model, &quantity("yPlus")), 30.0), 1.0);
    assert_near(area_of_value(&model, &scalars(&model, &quantity("p")), 5.0), 6.0);
    let areas = [
        with_parts(&model, &[("lid", false)]),
        with_parts(&model, &[("internal", false)]),
        isolated(&model, "internal"),
    ];
    assert_eq!(areas.map(|shown| shown.mesh.area()), [5.0, 1.0, 6.0]);
    assert!(Arc::ptr_eq(&model.mesh.triangles, &model.at_step(1, &Progress::default()).unwrap().mesh.triangles));
}

fn view(name: &str, time: f64, step: usize, value: f64) -> String {
    format!("$ElementData\n1\n\"{name}\"\n1\n{time}\n3\n{step}\n1\n1\n17 {value}\n$EndElementData\n")
}

const ELEMENT: &str = "$Elements\n1\n17 4 2 0 1 1 2 3 4\n$EndElements\n";

#[test]
fn gmsh_views_that_repeat_the_mesh_are_of_one_mesh_and_never_stale() {
    let views = [
        ("once", 0.0, 0, 7.0),
        ("short", 0.0, 0, 1.0),
        ("short", 5.0, 1, 2.0),
        ("late", 5.0, 0, 3.0),
        ("late", 9.0, 1, 4.0),
    ];
    let text: String =
        views.map(|(name, time, step, value)| gmsh(&(ELEMENT.to_owned() + &view(name, time, step, value)))).concat();
    let model = parse("msh", text).unwrap();
    assert_eq!((model.mesh.triangles.len(), model.labels.cell(0), model.labels.point(0)), (4, 17, 1));
    let at = |step| {
        ["once", "short", "late"].map(|name| values(&model.at_step(step, &Progress::default()).unwrap(), name)[0])
    };
    assert_eq!(format!("{:?}", [0, 1, 2].map(at)), "[[7.0, 1.0, NaN], [7.0, 2.0, 3.0], [7.0, NaN, 4.0]]");
}

#[test]
fn gmsh_steps_without_rising_times_are_cases() {
    let model = parse("msh", gmsh(&[ELEMENT, &view("u", 0.0, 0, 1.0), &view("u", 0.0, 1, 2.0)].concat())).unwrap();
    let timeline = model.timeline.unwrap();
    assert_eq!((timeline.steps[1].kind, timeline.caption(1)), (StepKind::Case, "Step 2 of 2".into()));
}
