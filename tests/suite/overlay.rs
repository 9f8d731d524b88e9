//! The overlay's layout.

mod probes;

use drape::base::Patience;
use drape::figure::{FigureLayout, Mark, Overlay, Page, file_position};
use drape::image_cache::Purpose;
use drape::scene::Scene;
use drape::workspace::Workspace;
use egui::epaint::text::{FontDefinitions, Fonts, TextOptions};
use egui::{Align, Align2, FontId, Pos2, Rect, pos2};
use glam::{DVec2, DVec3, UVec2};

use crate::export_support::{Desk, RAMP};

const SIZE: UVec2 = UVec2::new(1200, 600);

struct Figure {
    sheet: FigureLayout,
    /// Each text, with the box around it.
    texts: Vec<(String, Rect)>,
}

impl Figure {
    fn of(desk: &Desk, file: &str, settings: &[&str]) -> Self {
        let mut workspace = Workspace::headless(Purpose::OneShot);
        let stage = scene(&mut workspace, desk, file, settings);
        let stage = workspace.stage(&stage, 0.0, Patience::Forever);
        let mut fonts = Fonts::new(TextOptions::default(), FontDefinitions::default());
        let mut fonts = fonts.with_pixels_per_point(1.0);
        let page = Page { workspace: &workspace, stage: &stage, size: SIZE, scale: 1.0, patience: Patience::Forever };
        let sheet = Overlay::default().lay_out_within(&page, &Default::default(), &mut fonts);
        let text = |mark: &Mark| {
            let Mark::Text { at, align, text, size, color } = mark else { return None };
            let galley = fonts.layout_no_wrap(text.clone(), FontId::proportional(*size), *color);
            Some((text.clone(), Align2([*align, Align::Center]).anchor_size(*at, galley.size())))
        };
        Self { texts: sheet.marks.iter().filter_map(text).collect(), sheet }
    }

    fn count(&self, text: &str) -> usize {
        self.texts.iter().filter(|(own, _)| own == text).count()
    }

    fn has_dot_at(&self, place: Pos2) -> bool {
        self.sheet.marks.iter().any(|mark| matches!(mark, Mark::Disc { center, .. } if center.distance(place) < 0.01))
    }
}

/// A setting with no dot in its key is the first contour's.
fn scene(workspace: &mut Workspace, desk: &Desk, file: &str, settings: &[&str]) -> Scene {
    let mut scene = workspace.open(&[desk.path(file)]).unwrap();
    let full = |setting: &&str| {
        let is_short = !setting.split('=').next().unwrap().contains('.');
        format!("{}{setting}", if is_short { "objects.0.contour." } else { "" }).parse().unwrap()
    };
    scene.assign(&["display.axes=false"].iter().chain(settings).map(full).collect::<Vec<_>>(), None).unwrap();
    scene
}

#[test]
fn no_two_texts_collide_or_leave_the_picture() {
    let desk = Desk::new();
    let object = |index| format!("[[objects]]\nfile = 'ramp.vtk'\ncontour.range = [{index}, 50]\n");
    desk.write("many.toml", &format!("{RAMP}{}", (1..4).map(object).collect::<String>()));
    let page = Rect::from_min_max(Pos2::ZERO, pos2(1200.0, 600.0));
    for orientation in ["legend.orientation=upright", "legend.orientation=flat"] {
        for bands in ["bands=1", "bands=17", "bands=33", "bands=256"] {
            let extras = ["markers=true", "isoline_labels=true", "objects.0.line_plot=[[1,0.5,0],[3,0.5,0]]"];
            let Figure { texts, .. } = Figure::of(&desk, "many.toml", &[&[orientation, bands], &extras[..]].concat());
            assert!(texts.len() > 30);
            for (index, (text, rect)) in texts.iter().enumerate() {
                let hit = texts[..index].iter().find(|(_, other)| other.intersects(*rect));
                assert!(hit.is_none() && page.contains_rect(*rect), "{orientation} {bands}: {text} {rect} {hit:?}");
            }
        }
    }
}

#[test]
fn a_legend_names_only_what_occurs_and_twins_share_one() {
    let desk = Desk::new();
    let words = |figure: Figure| figure.texts.into_iter().map(|(text, _)| text).collect::<Vec<_>>().join("|");
    desk.write("twins.toml", &format!("{RAMP}{}", &RAMP[RAMP.find("[[objects]]").unwrap()..]));
    assert_eq!(words(Figure::of(&desk, "twins.toml", &[])), "load|0|1|25|40");
    assert_eq!(words(Figure::of(&desk, "ramp.toml", &["edges=[0,30]", "unit=kN"])), "load [kN]|> 30|0|30");
    assert_eq!(words(Figure::of(&desk, "ramp.toml", &["edges=[5,40]", "outside=clamp"])), "load|≤ 5|40");
    desk.write("ramp.vtk", &desk.text("ramp.vtk").replace("0 40 40 0", "0 40 40 nan"));
    assert_eq!(Figure::of(&desk, "ramp.toml", &[]).count("Missing"), 1);
}

#[test]
fn a_dragged_legend_lands_where_it_was_put() {
    let desk = Desk::new();
    let target = pos2(300.0, 120.0);
    let DVec2 { x, y } = Figure::of(&desk, "ramp.toml", &[]).sheet.legend.unwrap().position_at(target);
    let moved = Figure::of(&desk, "ramp.toml", &[&format!("legend.position=[{x},{y}]")]);
    assert!(moved.sheet.legend.unwrap().rect.min.distance(target) < 0.01);
}

#[test]
fn markers_and_probes_follow_the_deformed_shape() {
    let desk = Desk::new();
    let lifted =
        desk.text("ramp.vtk").replace("0 40 40 0", "0 40 44 4") + "VECTORS move float\n0 0 0 -1 0 0 -1 0 0 0 0 0\n";
    desk.write("ramp.vtk", &lifted);
    let settings = ["markers=true", "objects.0.deform={field='move',scale=2}", "objects.0.probes=[[2,0.5,0]]"];
    let figure = Figure::of(&desk, "ramp.toml", &settings);
    // The strip is squeezed to half its length, and a unit is 300 pixels.
    assert!(figure.count("Max 44") == 1 && figure.has_dot_at(pos2(600.0, 150.0)), "{:?}", figure.texts);
    assert!(figure.count("22") == 1 && figure.has_dot_at(pos2(300.0, 300.0)), "{:?}", figure.texts);

    let mut workspace = Workspace::headless(Purpose::OneShot);
    let scene = scene(&mut workspace, &desk, "ramp.toml", &settings);
    let stage = workspace.stage(&scene, 0.0, Patience::Forever);
    let pick = workspace.pick(&stage, SIZE, DVec2::new(450.0, 300.0), Patience::Forever)[0];
    assert!(file_position(&pick).distance(DVec3::new(3.0, 0.5, 0.0)) < 1e-9);
}

#[test]
fn an_extreme_within_the_volume_says_so() {
    let desk = Desk::new();
    let values: Vec<_> = (0..27).map(|point| if point == 13 { "99".to_owned() } else { point.to_string() }).collect();
    let head = "# vtk DataFile Version 3.0\nc\nASCII\nDATASET STRUCTURED_POINTS\nDIMENSIONS 3 3 3\nORIGIN 0 0 0\nSPACING 1 1 1";
    desk.write(
        "cube.vtk",
        &format!("{head}\nPOINT_DATA 27\nSCALARS t float\nLOOKUP_TABLE default\n{}\n", values.join(" ")),
    );
    let figure = Figure::of(&desk, "cube.vtk", &["markers=true", "camera.eye=[6, -5, 4]", "camera.target=[1, 1, 1]"]);
    assert!(figure.count("Max 99 (inside)") == 1 && figure.has_dot_at(pos2(600.0, 300.0)), "{:?}", figure.texts);
}

#[test]
fn isoline_labels_lie_on_their_line_and_not_behind_a_surface() {
    let desk = Desk::new();
    let settings = ["isoline_labels=true", "legend.visible=false", "edges=[0,10,25,40]"];
    let columns = |figure: Figure| -> Vec<_> {
        figure.texts.into_iter().map(|(text, rect)| format!("{text} at {:.0}", rect.center().x)).collect()
    };
    assert_eq!(columns(Figure::of(&desk, "ramp.toml", &settings)), ["10 at 300", "25 at 750"]);
    desk.write("covered.toml", &format!("{RAMP}[[objects]]\nfile = 'ramp.vtk'\ntranslate = [2, 0, 1]"));
    assert_eq!(columns(Figure::of(&desk, "covered.toml", &settings)), ["10 at 300"]);
}

#[test]
fn above_is_over_the_bar_and_below_is_under_it() {
    let figure = Figure::of(&Desk::new(), "ramp.toml", &["edges=[5,30]"]);
    let height = |text: &str| figure.texts.iter().find(|(own, _)| own == text).unwrap().1.center().y;
    assert!(["load", "> 30", "30", "5", "< 5"].map(height).is_sorted());
}

#[test]
fn markers_follow_the_legend_and_name_the_files_own_node() {
    let desk = Desk::new();
    let nodes = "$Nodes\n3\n11 0 0 0\n25 4 0 0\n37 0 1 0\n$EndNodes\n$Elements\n1\n7 2 0 11 25 37\n$EndElements\n";
    let view = "$NodeData\n1\n\"load\"\n1\n0\n3\n0\n1\n3\n11 1\n25 33.333\n37 2\n$EndNodeData\n";
    desk.write("a.msh", &format!("$MeshFormat\n2.2 0 8\n$EndMeshFormat\n{nodes}{view}"));
    let figure = Figure::of(&desk, "a.msh", &["markers=true", "marked=max", "digits=1", "unit=MPa"]);
    let markers: Vec<_> = figure.texts.iter().map(|(text, _)| text).filter(|text| text.starts_with('M')).collect();
    assert_eq!(markers, ["Max 33.3 MPa at node 25"]);
}
