//! Results, steps and fields side by side.

use super::{count, stage, texts};
use crate::export_support::Desk;
use crate::run_files::{cube, write_run};

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("a.vtk", &cube(5.0));
    desk.write("b.vtk", &cube(20.0));
    write_run(&desk.path(""), &[1.0, 4.0, 9.0]);
    desk
}

/// The first and last edge of each pane's bands.
fn ranges(desk: &Desk, scene: &str) -> Vec<[f64; 2]> {
    let stage = stage(desk, scene);
    assert_eq!(stage.error(), None);
    let edges = stage.panes.iter().map(|pane| &pane.items[0].plot.as_ref().unwrap().bands.edges);
    edges.map(|edges| [edges[0], edges[edges.len() - 1]]).collect()
}

#[test]
fn panes_share_bands_over_all_their_values_where_those_are_of_one_kind() {
    let desk = desk();
    let run = "[[objects]]\nfile = 'run.pvd'\nstep = 2\ncontour = { field = 'temperature', spacing = 'equal' }";
    let of_run = |top: &str| ranges(&desk, &format!("{top}\n{run}"));
    assert_eq!(of_run("panes = [{ step = 0 }, { step = 1 }]"), [[0.0, 4.0]; 2]);
    assert_eq!(of_run("panes = [{ step = 0 }, { step = 1 }]\nlegend.shared = false"), [[0.0, 1.0], [0.0, 4.0]]);
    let fields = "panes = [{}, { field = 'shift', component = 'z' }]";
    assert_eq!(of_run(fields), [[0.0, 9.0], [0.0, 0.09]]);
    assert_eq!(of_run(&format!("{fields}\nlegend.shared = true")), [[0.0, 9.0]; 2]);
    let wrong = stage(&desk, &format!("panes = [{{}}, {{ field = 'sift' }}]\n{run}"));
    assert!(wrong.error().unwrap().message.contains("there is no field \"sift\""));
}

#[test]
fn two_files_get_labelled_panes_of_one_size_the_first_ones_look_and_one_legend() {
    let desk = desk();
    let figure = "a.vtk b.vtk --size 170x60mm --dpi 100 --set objects.0.contour.field=damage --panes";
    desk.render(&format!("{figure} files -o two.svg"));
    desk.render(&format!("{figure} difference -o three.svg"));
    let (two, three) = (desk.text("two.svg"), desk.text("three.svg"));
    assert_eq!(["(a) a.vtk", "(b) b.vtk", "damage", "temperature"].map(|text| count(&two, text)), [1, 1, 1, 0]);
    assert!(count(&three, "(c) a.vtk, difference") == 1 && three.contains("minus"), "{:?}", texts(&three));

    desk.render(&format!(
        "{figure} files -o two.png --transparent --set legend.visible=false --set display.axes=false"
    ));
    let picture = desk.picture("two.png");
    let covered = |half: u32| {
        let own = picture.enumerate_pixels().filter(|(x, y, _)| x * 2 / picture.width() == half && *y > 30);
        own.filter(|(.., pixel)| pixel[3] > 128).count()
    };
    assert!(covered(0) > 10_000 && covered(0).abs_diff(covered(1)) < 100, "{} {}", covered(0), covered(1));
}

#[test]
fn steps_and_components_make_rows_and_columns() {
    let desk = desk();
    desk.render("run.pvd -o a.svg --set objects.0.contour.field=shift --panes step=0,last --panes component=x,y,z");
    let texts = texts(&desk.text("a.svg"));
    let at = |wanted: &str| texts.iter().find(|(text, ..)| text == wanted).unwrap_or_else(|| panic!("{texts:?}"));
    let [a, c, d] = ["(a) shift (x), Time 0", "(c) shift (z), Time 0", "(d) shift (x), Time 1"].map(at);
    assert!(a.2 == c.2 && a.1 < c.1 && a.1 == d.1 && a.2 < d.2);
    assert_eq!(texts.iter().filter(|(text, ..)| text == "shift").count(), 1);
}

#[test]
fn curves_of_different_units_get_their_own_axes() {
    let desk = desk();
    let chart = |curves: &str| {
        let line = "line_plot = [[0, 0.5, 0.5], [1, 0.5, 0.5]]\ncontour.field = 'temperature'";
        let stage = stage(&desk, &format!("[[objects]]\nfile = 'a.vtk'\n{line}\nchart.curves = [{curves}]"));
        let chart = drape::figure::line_chart(&stage.panes[0].items[0], &Default::default()).unwrap();
        (chart.curves.iter().map(|curve| curve.axis).collect::<Vec<_>>(), chart.further_y_labels)
    };
    assert_eq!(chart("{ formula = '0.9 * temperature' }"), (vec![0, 0], vec![]));
    assert_eq!(
        chart("{ field = 'shift', component = 'y' }, { field = 'shift', component = 'z' }"),
        (vec![0, 1, 1], vec!["shift".into()])
    );
    assert_eq!(chart("{ formula = 'temperature', unit = 'W', name = 'Heat' }"), (vec![0, 1], vec!["Heat [W]".into()]));
}
