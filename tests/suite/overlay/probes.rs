//! Probes, plotted lines and their charts, against closed forms.

use drape::figure::Chart;
use egui::pos2;
use glam::DVec3;

use super::Figure;
use crate::export_support::{BEAMS, Desk, HOT_CUBE};

const CUT: &str = "objects.0.clip={point=[1,1,1],normal=[0,-1,0]}";

fn chart(desk: &Desk, file: &str, settings: &[&str]) -> Chart {
    Figure::of(desk, file, settings).sheet.charts.remove(0)
}

fn peak(chart: &Chart) -> f32 {
    chart.curves[0].values.iter().fold(f64::MIN, |most, &value| most.max(value)) as f32
}

#[test]
fn a_probe_in_the_volume_reads_its_value_with_or_without_a_cut() {
    let desk = Desk::new();
    desk.write("cube.vtk", HOT_CUBE);
    // The value is trilinear in each cell.
    let probes = "objects.0.probes=[[0.5,1,0.5],[1,0.25,1.5]]";
    let whole = Figure::of(&desk, "cube.vtk", &[probes]);
    assert_eq!([whole.count("25 (inside)"), whole.count("12.5 (inside)")], [1, 1], "{:?}", whole.texts);
    let cut = Figure::of(&desk, "cube.vtk", &[probes, CUT, "legend.visible=false"]);
    assert_eq!([cut.count("25"), cut.count("12.5 (cut away)")], [1, 1], "{:?}", cut.texts);
}

#[test]
fn a_line_through_the_material_is_straight_with_or_without_a_cut() {
    let desk = Desk::new();
    desk.write("cube.vtk", HOT_CUBE);
    for ends in ["[[0,1,1],[2,1,1]]", "[[0.5,1,0.5],[1.5,1,1.5]]", "[[0,0,0],[2,2,2]]"] {
        let line = format!("objects.0.line_plot={ends}");
        let (whole, cut) = (chart(&desk, "cube.vtk", &[&line]), chart(&desk, "cube.vtk", &[&line, CUT]));
        assert_eq!((peak(&whole), whole.csv()), (100.0, cut.csv()), "{ends}");
    }
}

#[test]
fn a_line_over_a_round_solid_stays_on_it() {
    let desk = Desk::new();
    // A solid wedge of a cylinder, whose value is the radius.
    let point = |index: usize| {
        let (radius, (sin, cos)) = ([0.2, 1.0][index % 2], ((index / 2 % 13) as f64 * 0.1).sin_cos());
        format!("{} {} {}\n", radius * cos, radius * sin, index / 26)
    };
    let head = "# vtk DataFile Version 3.0\nw\nASCII\nDATASET STRUCTURED_GRID\nDIMENSIONS 2 13 2\nPOINTS 52 float\n";
    let values = format!("POINT_DATA 52\nSCALARS r float\nLOOKUP_TABLE default\n{}", "0.2 1 ".repeat(26));
    desk.write("wedge.vtk", &format!("{head}{}{values}", (0..52).map(point).collect::<String>()));
    let line = format!(
        "objects.0.line_plot=[[{},{},0.5],[{},{},0.5]]",
        0.1_f64.cos(),
        0.1_f64.sin(),
        1.1_f64.cos(),
        1.1_f64.sin()
    );
    let least = |chart: Chart| chart.curves[0].values.iter().fold(f64::MAX, |least, &value| least.min(value));
    assert!((least(chart(&desk, "wedge.vtk", &[&line])) - 1.0).abs() < 1e-4);
    assert!((least(chart(&desk, "wedge.vtk", &[&line, "objects.0.chart.path=straight"])) - 0.5_f64.cos()).abs() < 2e-3);
}

#[test]
fn a_buried_probe_follows_the_deformation() {
    let desk = Desk::new();
    desk.write("cube.vtk", &format!("{HOT_CUBE}VECTORS move float\n{}", "0.5 0 0\n".repeat(27)));
    let camera = ["camera.eye=[2,1,9]", "camera.target=[2,1,1]", "camera.up=[0,1,0]"];
    let settings = ["objects.0.deform={field='move',scale=2}", "objects.0.probes=[[1,1,1]]"];
    assert!(Figure::of(&desk, "cube.vtk", &[&camera[..], &settings].concat()).has_dot_at(pos2(600.0, 300.0)));
}

#[test]
fn beams_and_points_are_probed_and_plotted_along() {
    let desk = Desk::new();
    desk.write("ramp.vtk", BEAMS);
    let settings = ["objects.0.probes=[[1.3,0.6,0]]", "objects.0.line_plot=[[1,0.5,0],[4,1,0]]"];
    let mut figure = Figure::of(&desk, "ramp.toml", &settings);
    let chart = figure.sheet.charts.remove(0);
    assert_eq!(
        (figure.count("13"), chart.runs(&chart.curves[0])),
        (1, vec![vec![[0.0, 10.0], [3.0, 40.0], [3.5, 40.0]]])
    );
    desk.write("ramp.vtk", &BEAMS.replace("LINES", "VERTICES").replace("0 40 40", "7 38 40"));
    let figure = Figure::of(
        &desk,
        "ramp.toml",
        &["objects.0.probes=[[1.3,0.6,0]]", "objects.0.line_plot=[[0,0.5,0],[4,0.5,0]]"],
    );
    assert!(figure.count("7") == 1 && figure.has_dot_at(pos2(0.0, 300.0)), "{:?}", figure.texts);
    assert_eq!(figure.sheet.charts[0].curves[0].values, [7.0, 38.0]);
}

#[test]
fn further_curves_share_the_rows_of_the_line() {
    let curves = "objects.0.chart.curves=[{formula='2*load+y',name='=twice'},{field='lode'}]";
    let chart = chart(&Desk::new(), "ramp.toml", &["objects.0.line_plot=[[1,0.5,0],[3,0.5,0]]", curves]);
    for (sample, value) in chart.line.iter().flatten().zip(&chart.curves[1].values) {
        assert!((sample.position.dot(DVec3::new(20.0, 1.0, 0.0)) - value).abs() < 1e-4);
    }
    assert!(
        chart.x.len() > 2 && chart.csv().starts_with("distance,load,'=twice,x,y,z,run\n0.0,10.0,20.5,"),
        "{}",
        chart.csv()
    );
    assert!(chart.problem.unwrap().contains("lode"));
}

#[test]
fn a_history_has_each_probe_at_each_time() {
    let desk = Desk::new();
    desk.write("late.vtk", &desk.text("ramp.vtk").replace("0 40 40 0", "0 80 80 0"));
    let steps = r#"<DataSet timestep="0" file="ramp.vtk"/><DataSet timestep="2.5" file="late.vtk"/>"#;
    desk.write("run.pvd", &format!(r#"<VTKFile type="Collection"><Collection>{steps}</Collection></VTKFile>"#));
    let settings = ["objects.0.probes=[[1,0.5,0],[2,0.5,3]]", "objects.0.chart={history=true,time_unit='s'}"];
    let figure = Figure::of(&desk, "run.pvd", &settings);
    assert_eq!(figure.sheet.charts[0].csv(), "Time [s],P1,P2,step\n0.0,10.0,20.0,0\n2.5,20.0,40.0,1\n");
    assert_eq!((figure.count("P2: 40"), figure.sheet.charts[0].cursor), (1, Some(2.5)));
}
