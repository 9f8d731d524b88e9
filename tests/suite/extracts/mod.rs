//! Extracts, samples and measures through the command line, against closed forms.

use std::f64::consts::PI;
use std::path::Path;

use serde_json::Value;

use crate::command_line::{drape, json};

/// `cube.pvd` has two steps of a cube from -1 to 1, at the times 1 and 3. `ramp` is time × (x + 2y + 3z), `radius` is
/// the distance from the middle, `swirl` is (-y, x, 1/2), and `column`, a cell field, is x at the cell's middle.
fn folder() -> tempfile::TempDir {
    const SIDE: usize = 20;
    let places = |count: usize, shift: f64| {
        (0..count.pow(3))
            .map(move |k| [k % count, k / count % count, k / count / count].map(|i| (i as f64 + shift) / 10.0 - 1.0))
    };
    let array = |name: &str, components: usize, values: Vec<f64>| {
        let text: Vec<_> = values.iter().map(f64::to_string).collect();
        format!(
            r#"<DataArray type="Float64" Name="{name}" NumberOfComponents="{components}" format="ascii">{}</DataArray>"#,
            text.join(" ")
        )
    };
    let (folder, points) = (tempfile::tempdir().unwrap(), || places(SIDE + 1, 0.0));
    for time in [1.0, 3.0] {
        let at_points = [
            array("ramp", 1, points().map(|[x, y, z]| time * (x + 2.0 * y + 3.0 * z)).collect()),
            array("radius", 1, points().map(|[x, y, z]| x.hypot(y).hypot(z)).collect()),
            array("swirl", 3, points().flat_map(|[x, y, _]| [-y, x, 0.5]).collect()),
        ];
        let text = format!(
            r#"<VTKFile type="ImageData" version="1.0"><ImageData WholeExtent="0 20 0 20 0 20" Origin="-1 -1 -1" Spacing="0.1 0.1 0.1">
            <Piece Extent="0 20 0 20 0 20"><PointData Scalars="ramp">{}</PointData><CellData>{}{}</CellData></Piece></ImageData></VTKFile>"#,
            at_points.concat(),
            array("column", 1, places(SIDE, 0.5).map(|[x, ..]| x).collect()),
            array("drift", 3, places(SIDE, 0.5).flat_map(|_| [1.0, 0.5, 0.0]).collect()),
        );
        std::fs::write(folder.path().join(format!("at{time}.vti")), text).unwrap();
    }
    let steps = r#"<DataSet timestep="1" file="at1.vti"/><DataSet timestep="3" file="at3.vti"/>"#;
    let series = format!(r#"<VTKFile type="Collection"><Collection>{steps}</Collection></VTKFile>"#);
    std::fs::write(folder.path().join("cube.pvd"), series).unwrap();
    folder
}

/// The words of `command`, with each of `settings` set on the first object.
fn arguments(command: &str, settings: &[&str]) -> Vec<String> {
    let sets = settings.iter().flat_map(|setting| ["--set".to_owned(), format!("objects.0.{setting}")]);
    command.split(' ').map(str::to_owned).chain(sets).collect()
}

fn report(folder: &Path, command: &str, settings: &[&str]) -> Value {
    json(folder, &arguments(&format!("{command} --json"), settings).iter().map(String::as_str).collect::<Vec<_>>())
}

/// Whether it succeeded, and what it printed on both streams.
fn outcome(folder: &Path, command: &str, settings: &[&str]) -> (bool, String) {
    let output = drape(folder, &arguments(command, settings).iter().map(String::as_str).collect::<Vec<_>>());
    (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[track_caller]
fn assert_near(found: &Value, wanted: f64, tolerance: f64) {
    assert!(found.as_f64().is_some_and(|found| (found - wanted).abs() <= tolerance), "{found} is not {wanted}");
}

#[test]
fn sample_gives_a_line_and_a_history() {
    let folder = folder();
    let line =
        &report(folder.path(), "sample at1.vti --at -0.95,0.13,0.2 --to 1.45,0.13,0.2 --count 3", &[])["samples"];
    assert_near(&line[0]["value"], -0.09, 1e-6);
    assert_near(&line[1]["position"][0], 0.25, 1e-12);
    assert_near(&line[1]["value"], 1.11, 1e-6);
    assert!(line[2]["value"].is_null());
    let history = &report(folder.path(), "sample cube.pvd --node 0 --all-steps", &["contour.scale=2"])["samples"];
    for (step, time) in [1.0, 3.0].into_iter().enumerate() {
        assert_near(&history[step]["time"], time, 0.0);
        assert_near(&history[step]["value"], -12.0 * time, 1e-9);
    }
    assert_eq!(outcome(folder.path(), "sample at1.vti --at 2,0,0 --csv", &[]).1, "x,y,z,time,value\n2.0,0.0,0.0,,\n");
    assert!(outcome(folder.path(), "sample at1.vti --node 9261", &[]).1.contains("there is no node 9261"));
}

#[test]
fn measure_gives_the_figures_of_a_threshold_and_its_extracts() {
    let settings = [
        "contour.field=swirl",
        "contour.component=x",
        "threshold={field='column',range=[0,9]}",
        "deform={field='swirl',scale=0.3}",
        "extracts=[{kind='slice',normal=[0,0,-1],point=[0,0,0.33]},{kind='isosurface',field='radius',values=[0.9]},{visible=false}]",
    ];
    let found = report(folder().path(), "measure at1.vti", &settings);
    for (key, wanted) in [("volume", 4.0), ("area", 16.0), ("min", -1.0), ("max", 1.0), ("mean", 0.0), ("flux", 0.0)] {
        assert_near(&found[key], wanted, 1e-5);
    }
    assert_near(&found["extracts"][0]["area"], 2.0, 1e-5);
    assert_near(&found["extracts"][0]["flux"], -1.0, 1e-5);
    assert_near(&found["extracts"][1]["area"], 2.0 * PI * 0.81, 0.03);
    assert!(found["extracts"][2]["area"].is_null());
}

#[test]
fn measure_follows_the_steps() {
    let found = report(folder().path(), "measure cube.pvd --all-steps", &["extracts=[{point=[0,0,0.5]}]"]);
    assert_near(&found["steps"][0]["extracts"][0]["mean"], 1.5, 1e-6);
    assert_near(&found["steps"][1]["extracts"][0]["integral"], 18.0, 1e-5);
}

#[test]
fn streamlines_follow_point_and_cell_data() {
    let lines = "extracts=[{kind='streamlines',field='swirl',seeds=[[0.6,0,0]],direction='forward'},\
                 {kind='streamlines',field='drift',seeds=[[0,0,0.3]]}]";
    let found = &report(folder().path(), "measure at1.vti", &[lines])["extracts"];
    for (axis, wanted) in [0.6 * 2_f64.cos(), 0.6 * 2_f64.sin(), 1.0].into_iter().enumerate() {
        assert_near(&found[0]["ends"][0][axis], wanted, 1e-4);
    }
    assert_near(&found[1]["length"], 5_f64.sqrt(), 1e-4);
}

#[test]
fn isosurfaces_follow_the_band_edges_and_have_one_colour_each() {
    let folder = folder();
    let mut settings =
        vec!["contour.field=radius", "contour.edges=[0,0.5,0.9,2]", "extracts=[{kind='isosurface',follow_bands=true}]"];
    let found = &report(folder.path(), "measure at1.vti", &settings)["extracts"][0];
    assert_near(&found["min"], 0.5, 1e-12);
    assert_near(&found["max"], 0.9, 1e-12);
    settings.extend(["skin=hidden", "contour.colors=['#ff0000','#00ff00','#0000ff']"]);
    assert!(
        outcome(folder.path(), "render at1.vti --bare -o out.png --size 200x200 --set background=[0,0,0]", &settings).0
    );
    let picture = image::open(folder.path().join("out.png")).unwrap().into_rgb8();
    let count = |channel: usize| picture.pixels().filter(|pixel| pixel[channel] > pixel[0].saturating_add(60)).count();
    assert!(count(2) > 1000 && count(1) == 0, "{} blue, {} green", count(2), count(1));
}

#[test]
fn an_extract_that_finds_nothing_says_why() {
    let folder = folder();
    for (extract, is_drawn, words) in [
        ("{kind='isosurface',field='radius',values=[500]}", true, "no values reach 500; the greatest is 1.732"),
        ("{point=[0,0,1.25]}", true, "the plane misses the model by 0.25"),
        ("{kind='streamlines',seeds=[[5,5,5]]}", true, "no seed lies in the cells that are shown"),
        ("{kind='arrows',field='swirls'}", false, "the vector fields are swirl, drift"),
        ("{kind='streamlines',patch='inlet'}", false, "there is no part \"inlet\""),
    ] {
        let (succeeded, text) = outcome(folder.path(), "measure at1.vti", &[&format!("extracts=[{extract}]")]);
        assert!(succeeded == is_drawn && text.contains(words), "{text}");
    }
}

#[test]
fn a_patch_is_counted_once_and_measured_by_name() {
    let folder = tempfile::tempdir().unwrap();
    let corners = ["0 0 0", "2 0 0", "2 1 0", "0 1 0", "0 0 1", "2 0 1", "2 1 1", "0 1 1"];
    let rows = |row: &dyn Fn(&str) -> String| -> String {
        corners.iter().zip(11..).map(|(corner, label)| format!("{label} {}\n", row(corner))).collect()
    };
    let text = format!(
        "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$PhysicalNames\n2\n2 1 \"outlet\"\n3 2 \"duct\"\n$EndPhysicalNames\n\
         $Nodes\n8\n{}$EndNodes\n$Elements\n2\n1 3 2 1 1 12 13 17 16\n2 5 2 2 1 11 12 13 14 15 16 17 18\n$EndElements\n\
         $NodeData\n1\n\"U\"\n1\n0\n3\n0\n3\n8\n{}$EndNodeData\n",
        rows(&str::to_owned),
        rows(&|corner| format!("{} 0 0", 1 + corner[..1].parse::<u8>().unwrap())),
    );
    std::fs::write(folder.path().join("duct.msh"), text).unwrap();
    let lines = "extracts=[{kind='streamlines',patch='outlet',count=5,direction='backward'}]";
    for (options, area, flux, sum) in
        [("", 10.0, 2.0, 16.0), (" --part duct", 10.0, 2.0, 16.0), (" --part outlet", 1.0, 3.0, 12.0)]
    {
        let found = report(folder.path(), &format!("measure duct.msh{options}"), &["contour.field=U", lines]);
        assert_near(&found["area"], area, 1e-9);
        assert_near(&found["flux"], flux, 1e-9);
        assert_near(&found["resultant"][0], sum, 1e-9);
        assert_near(&found["extracts"][0]["ends"][0][0], 0.0, 1e-3);
    }
    assert_near(
        &report(folder.path(), "sample duct.msh --node 17", &["contour.field=U"])["samples"][0]["value"],
        3.0,
        0.0,
    );
}
