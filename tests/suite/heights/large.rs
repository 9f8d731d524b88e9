//! A terrain that stays a grid, against closed forms and against the mesh of all its heights.

use drape::base::{Patience, Progress};
use drape::filters::terrain::with_every_height;
use drape::filters::{Recipe, prepare};
use drape::formats::{ReadContext, read_model};
use drape::gl::{Headless, Profile};
use drape::image_cache::Purpose;
use drape::render::{Frame, Quality, Renderer, pixels_off};
use drape::workspace::{Fineness, Stage, Workspace};
use glam::{DVec2, UVec2};

use super::support::{GeoTiff, assert_near, total_area};
use crate::common::json;

const TIFF: GeoTiff = GeoTiff { size: [1101, 1001], corner: [-0.5, 1000.5], cell: 1.0, epsg: 32632 };

/// Ridges with slopes of 3 in 4, one cell wide, which any coarser mesh loses.
fn ridges(x: f64, _: f64) -> f64 {
    0.75 * (x % 2.0)
}

fn hills(x: f64, y: f64) -> f64 {
    let is_lake = (x - 700.0).hypot(y - 300.0) < 120.0;
    let is_small_void = x % 64.0 == 0.0 && y % 64.0 == 0.0;
    if is_lake || is_small_void {
        f64::NAN
    } else {
        60.0 * (x / 90.0).sin() * (y / 70.0).cos() + 3.0 * (x / 9.0 + y / 11.0).sin()
    }
}

fn stage_of(workspace: &mut Workspace, path: &str, settings: &[&str]) -> Stage {
    let mut scene = workspace.open(&[path.into()]).unwrap();
    let settings = ["antialias=false", "objects.0.exaggeration=1"].iter().chain(settings);
    scene.assign(&settings.map(|setting| setting.parse().unwrap()).collect::<Vec<_>>(), None).unwrap();
    let stage = workspace.stage(&scene, 0.0, Patience::Forever);
    assert!(stage.error().is_none() && stage.has_large_terrain());
    stage
}

#[test]
fn figures_come_from_every_height() {
    let folder = tempfile::tempdir().unwrap();
    let (path, area) = (TIFF.write(folder.path(), "a.tif", ridges), 1100.0 * 1000.0 * 1.25);
    let bands = json(&["bands", &path, "--set", "objects.0.contour.edges=[0,0.25,0.75]"]);
    assert_near(total_area(&bands), area, 1.0);
    assert_near(bands["bands"][0]["area"].clone(), area / 3.0, 1.0);
    let measured = json(&["measure", &path]);
    assert_near(measured["area"].clone(), area, 1.0);
    assert_near(measured["mean"].clone(), 0.375, 1e-9);
    let samples = json(&["sample", &path, "--at", "501,20.3,0.75", "--to", "502,20.3,0", "--count", "4"]);
    (0..4).for_each(|k| assert_near(samples["samples"][k]["value"].clone(), 0.75 - 0.25 * k as f64, 1e-6));
}

#[test]
fn a_threshold_and_a_clip_leave_their_own_area_and_bounds() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut workspace) = (TIFF.write(folder.path(), "a.tif", ridges), Workspace::headless(Purpose::OneShot));
    let settings = [
        "objects.0.threshold.field=x",
        "objects.0.threshold.range=[101,299]",
        "objects.0.clip.normal=[0,1,0]",
        "objects.0.clip.point=[0,400.5,0]",
    ];
    let item = stage_of(&mut workspace, &path, &settings).main_pane().items[0].clone();
    let areas = item.main.values.as_ref().unwrap().areas(&[-1.0, 1.0], glam::DMat3::IDENTITY);
    assert_near(areas.bands[0], 200.0 * 400.5 * 1.25, 0.1);
    assert!(item.bounds().size().truncate().abs_diff_eq(DVec2::new(200.0, 400.5), 1.0), "{:?}", item.bounds());
}

#[test]
fn picks_meet_the_true_surface() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut workspace) = (TIFF.write(folder.path(), "a.tif", ridges), Workspace::headless(Purpose::OneShot));
    let stage = stage_of(&mut workspace, &path, &["objects.0.exaggeration=2"]);
    for step in 0..20 {
        let pixel = DVec2::new(180.0 + 2.1 * f64::from(step), 150.0);
        let pick = workspace.pick(&stage, UVec2::new(400, 300), pixel, Patience::none())[0];
        let (position, value) = (pick.local_position(), pick.value().unwrap());
        assert_near(value, 0.75 * (1.0 - (position.x % 2.0 - 1.0).abs()), 1e-4);
        assert_near(position.z, 2.0 * value, 1e-4);
    }
}

#[test]
fn a_pixel_is_explained_by_the_triangle_that_was_drawn() {
    let folder = tempfile::tempdir().unwrap();
    let path = TIFF.write(folder.path(), "a.tif", hills);
    let explained = json(&["probe", &path, "--at", "110,90", "--size", "240x160", "--set", "antialias=false"]);
    assert_eq!(explained["layers"].as_array().unwrap().len(), 1, "{explained}");
    assert!(explained["difference"].is_null(), "{explained}");
}

#[test]
fn normals_are_those_of_the_mesh() {
    let folder = tempfile::tempdir().unwrap();
    let tiff = GeoTiff { size: [9, 7], cell: 3.0, ..TIFF };
    let path = tiff.write(folder.path(), "a.tif", |x, y| (x * 7.0 + y * y * 3.0) % 5.0);
    let (model, progress) = (read_model(path.as_ref(), &ReadContext::default()).unwrap(), Progress::default());
    let grid = model.grid.as_ref().unwrap().drawn(2.5, None);
    let own = grid.geometry(&grid.every_height(), true, &progress).unwrap().mesh.normals.unwrap();
    let recipe = Recipe { exaggeration: 2.5, ..Recipe::default() };
    let wanted =
        prepare(&with_every_height(&model, &progress).unwrap(), &recipe, &progress).unwrap().mesh.normals.unwrap();
    assert!(own.iter().zip(wanted.iter()).all(|(own, wanted)| own.abs_diff_eq(*wanted, 1e-5)));
}

#[test]
fn pictures_match_those_of_every_height() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut workspace) = (TIFF.write(folder.path(), "a.tif", hills), Workspace::headless(Purpose::OneShot));
    let context = Headless::new(Profile::Core).unwrap();
    let (mut renderer, frame) = (Renderer::new(context.gl().clone()).unwrap(), Frame::of_size(UVec2::new(240, 160)));
    let whole =
        stage_of(&mut workspace, &path, &["objects.0.clip.normal=[-1,-2,0]", "objects.0.clip.point=[200,200,0]"]);
    let every_height = whole.with_every_height(&Progress::default()).unwrap();
    let views = [
        (None, 0.01),
        (Some([[300.0, 400.0, 90.0], [700.0, 700.0, 0.0]]), 0.01),
        (Some([[400.0, 400.0, 80.0], [410.0, 420.0, -30.0]]), 0.0),
    ];
    for (view, most_off) in views {
        let mut camera = whole.camera;
        view.into_iter()
            .for_each(|[eye, target]| (camera.eye, camera.target) = (Some(eye.into()), Some(target.into())));
        let [fitted, exact] = [&whole, &every_height].map(|stage| {
            renderer.draw(&Stage { camera, ..stage.clone() }, &frame).unwrap();
            (renderer.read(), renderer.triangles())
        });
        let share = pixels_off(&fitted.0, &exact.0, false) as f64 / f64::from(frame.size.element_product());
        assert!(share <= most_off && fitted.1 < exact.1 / 2, "{view:?}: {share} off with {} triangles", fitted.1);
    }
}

#[test]
fn a_draft_is_packed_at_rest_and_looks_the_same() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut workspace) = (TIFF.write(folder.path(), "a.tif", hills), Workspace::headless(Purpose::Window));
    let (context, stage) = (Headless::new(Profile::Core).unwrap(), stage_of(&mut workspace, &path, &[]));
    let frame = Frame { quality: Quality::Draft, ..Frame::of_size(UVec2::new(640, 400)) };
    let [before, after] = [false, true].map(|is_packed| {
        let draft = stage.for_picture(frame.size, None, Fineness::Draft(1 << 21), Patience::Forever).unwrap().unwrap();
        assert_eq!(draft.main_pane().drawables[0].lods.best().is_some(), is_packed);
        let mut renderer = Renderer::new(context.gl().clone()).unwrap();
        renderer.draw(&draft, &frame).unwrap();
        workspace.prepare_drafts(&stage, Patience::Forever);
        renderer.read()
    });
    assert!(before == after && before[(320, 200)] != before[(0, 0)]);
}

#[test]
fn the_svg_of_rough_ground_is_small_and_has_its_bands_in_place() {
    let folder = tempfile::tempdir().unwrap();
    let rough = |x: f64, y: f64| x / 4.0 + (drape::base::mix_bits((x + 1e3 * y) as u64) % 100) as f64 / 100.0;
    let path = GeoTiff { size: [401, 401], corner: [-0.5, 400.5], ..TIFF }.write(folder.path(), "a.tif", rough);
    let scene = "version = 1
camera = { eye = [200, 200, 999], target = [200, 200, 0], up = [0, 1, 0], projection = 'orthographic', height = 400 }
[[objects]]
material.diffuse = [1, 1, 1]
contour = { field = 'height', edges = [0, 25.5, 101], colors = ['#ff0000', '#0000ff'] }
";
    let desk = crate::export_support::Desk::new();
    desk.write("a.toml", &format!("{scene}file = '{path}'"));
    desk.render("a.toml -o a.svg --bare --size 100x100");
    let svg = desk.text("a.svg");
    assert!(svg.len() < 1_000_000 && !svg.contains("<image"), "{} bytes", svg.len());
    let area = |ring: &Vec<DVec2>| ring.windows(2).map(|side| side[0].perp_dot(side[1]) / 2.0).sum::<f64>();
    for ((_, rings), wanted) in crate::export_svg::fills(&svg).iter().zip([7500.0, 2500.0]) {
        assert_near(rings.iter().map(area).sum::<f64>(), wanted, 40.0);
    }
}
