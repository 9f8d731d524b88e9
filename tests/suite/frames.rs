//! The renderer's own promises: exact band edges, and drafts that agree with final frames.

mod dense;
mod drawables;
mod flow_texture;

use std::collections::HashSet;

use drape::base::Patience;
use drape::gl::{Headless, Profile};
use drape::image_cache::Purpose;
use drape::render::probe::{Explanation, Prober, Question};
use drape::render::{Frame, LiveView, Quality, Renderer, pixels_off};
use drape::scene::Scene;
use drape::workspace::{Stage, Workspace};
use glam::UVec2;
use image::RgbaImage;

const SIZE: UVec2 = UVec2::new(200, 100);

struct Studio {
    renderer: Renderer,
    workspace: Workspace,
    scene: Scene,
    context: Headless,
}

impl Studio {
    fn new(text: &str) -> Self {
        let context = Headless::new(Profile::Core).unwrap();
        let scene = Scene::parse(&format!("version = 1\nantialias = false\n{text}")).unwrap();
        Self {
            renderer: Renderer::new(context.gl().clone()).unwrap(),
            workspace: Workspace::headless(Purpose::Window),
            scene,
            context,
        }
    }

    fn set(&mut self, assignment: &str) {
        self.scene.assign(&[assignment.parse().unwrap()], None).unwrap();
    }

    fn stage(&mut self) -> Stage {
        let stage = self.workspace.stage(&self.scene, 0.0, Patience::Forever);
        assert_eq!(stage.error(), None);
        stage
    }

    fn draw(&mut self, quality: Quality) -> RgbaImage {
        let stage = self.stage();
        self.renderer.draw(&stage, &Frame { quality, ..Frame::of_size(SIZE) }).unwrap();
        self.renderer.read()
    }

    /// The final picture of `frame`, which must also come out the same when it is drawn in four tiles.
    fn draw_whole_and_tiled(&mut self, frame: Frame) -> RgbaImage {
        let (stage, cut) = (self.stage(), frame.size / UVec2::new(4, 6) * 2);
        self.renderer.draw(&stage, &frame).unwrap();
        let (whole, mut tiled) = (self.renderer.read(), RgbaImage::new(frame.size.x, frame.size.y));
        for origin in [UVec2::ZERO, cut.with_x(0), cut.with_y(0), cut] {
            let size = UVec2::select(origin.cmpeq(cut), frame.size - cut, cut);
            self.renderer.draw(&stage, &Frame { region: Some([origin, size]), ..frame }).unwrap();
            image::imageops::replace(&mut tiled, &self.renderer.read(), origin.x.into(), origin.y.into());
        }
        assert!(pixels_off(&tiled, &whole, false) <= frame.size.element_product() as usize / 2000);
        whole
    }

    fn explain(&mut self, x: u32, y: u32) -> Explanation {
        let (stage, frame, pixel) = (self.stage(), Frame::of_size(SIZE), UVec2::new(x, y));
        let question =
            Question { workspace: &self.workspace, stage: &stage, frame, pixel, patience: Patience::Forever };
        let explanation = Prober::default().draw_and_explain(&mut self.renderer, question).unwrap();
        assert_eq!(explanation.difference, None, "{explanation}");
        explanation
    }
}

/// An unlit white plane that just fills the picture, with x from -2 to 2.
fn flat_plot(contour: &str) -> Studio {
    Studio::new(&format!(
        "lighting.enabled = false\ncamera = {{ eye = [0, 0, 4], projection = 'orthographic', height = 2 }}\n\
         [[objects]]\nshape = {{ kind = 'plane', size = [4, 2], resolution = [4, 3] }}\nmaterial.diffuse = [1, 1, 1]\n\
         [objects.contour]\n{contour}"
    ))
}

/// The columns at which the middle row changes colour.
fn changes(picture: &RgbaImage) -> Vec<u32> {
    (1..SIZE.x).filter(|&x| picture[(x, 50)] != picture[(x - 1, 50)]).collect()
}

#[test]
fn band_edges_fall_on_the_right_pixel_at_any_magnitude() {
    for (formula, edges) in [
        ("x", "[-2, -1, 0.5, 0.6, 2]"),
        ("1e9 + x / 2", "[999999999, 999999999.5, 1000000000.25, 1000000000.3, 1000000001]"),
        ("x * 1e-12", "[-2e-12, -1e-12, 5e-13, 6e-13, 2e-12]"),
    ] {
        assert_eq!(
            changes(&flat_plot(&format!("formula = '{formula}'\nedges = {edges}")).draw(Quality::Final)),
            [50, 125, 130],
            "{formula}"
        );
    }
    let mut zoomed = flat_plot("field = 'x'\nedges = [-2, 0.5, 0.5001, 2]");
    for assignment in ["camera.eye=[0.5, 0, 4]", "camera.target=[0.5, 0, 0]", "camera.height=0.001"] {
        zoomed.set(assignment);
    }
    assert_eq!(changes(&zoomed.draw(Quality::Final)), [100, 110]);
}

#[test]
fn many_bands_are_each_drawn_in_their_own_colour() {
    let mut studio = flat_plot("field = 'x'\nbands = 100\ncolor_map = 'turbo'");
    let (picture, stage) = (studio.draw(Quality::Final), studio.stage());
    let colors = &stage.main_pane().items[0].plot.as_ref().unwrap().bands.colors;
    assert!((0..SIZE.x).all(|x| picture[(x, 20)].0[..3] == colors[x as usize / 2]));
}

#[test]
fn outside_missing_and_hidden_values_look_like_no_band() {
    // The square root is missing left of x = -1.
    let mut studio = flat_plot("formula = 'x + 0 * sqrt(x + 1)'\nedges = [-0.5, 0, 1, 1.5]\nhidden = [1]");
    let picture = studio.draw(Quality::Final);
    assert_eq!(changes(&picture), [50, 75, 100, 150, 175]);
    assert_eq!([25, 60, 80, 125, 160, 190].map(|x| picture[(x, 50)]).into_iter().collect::<HashSet<_>>().len(), 6);
    assert_eq!(picture[(125, 50)].0[..3], studio.scene.background.to_rgb8());
}

#[test]
fn a_plateau_on_an_edge_has_no_speckles() {
    let mut studio = flat_plot("formula = '0.3 + 0 * x'\nedges = [0.1, 0.3, 0.7]\ncolors = ['#ff0000', '#00ff00']");
    for assignment in ["camera.projection=perspective", "camera.eye=[3, -2, 1]", "background=#00ff00"] {
        studio.set(assignment);
    }
    assert!(studio.draw(Quality::Final).pixels().all(|pixel| pixel.0 == [0, 255, 0, 255]));
}

#[test]
fn distant_coordinates_draw_like_near_ones() {
    let at = |x: f64| {
        let camera = format!("camera = {{ eye = [{}, 1, 3], target = [{x}, 0, 0] }}", x + 1.0);
        Studio::new(&format!("{camera}\n[[objects]]\nshape.kind = 'torus'\ntranslate = [{x}, 0, 0]"))
            .draw(Quality::Final)
    };
    assert_eq!(pixels_off(&at(0.0), &at(6.5e6), false), 0);
}

const LIT_PAIR: &str = "
camera.eye = [0, 1, 5]
lights = [{ position = [1, 2, 2, 1], space = 'world', attenuation = [0.5, 0.1, 0] }, { position = [0, 0, 1, 0], intensity = 0.2 }]
[[objects]]
shape.kind = 'sphere'
translate = [-1.3, 0, 0]
texture.file = 'example:/crate.bmp'
[[objects]]
shape.kind = 'torus'
translate = [1.3, 0, 0]
contour = { field = 'x', isolines = true }
";

#[test]
fn edits_with_the_camera_still_draw_no_triangles_and_match_the_final_frame() {
    for (projection, shows_both) in [("perspective", true), ("orthographic", true), ("perspective", false)] {
        let mut studio = Studio::new(LIT_PAIR);
        studio.set(&format!("camera.projection={projection}"));
        studio.set(&format!("objects.0.visible={shows_both}"));
        studio.draw(Quality::Draft);
        studio.draw(Quality::Draft);
        let buffers = studio.renderer.buffer_count();
        for edit in [
            "lights.0.position=[-2, 1, 2, 1]",
            "objects.0.material={ specular = [0.6, 0.5, 0.4], shininess = 9 }",
            "objects.0.texture.env=blend",
            "objects.0.material.unlit=true",
            "objects.1.contour.bands=23",
            "objects.1.material.emission=[0.2, 0, 0]",
            "lighting.enabled=false",
        ] {
            studio.set(edit);
            let draft = studio.draw(Quality::Draft);
            assert_eq!((studio.renderer.triangles(), studio.renderer.buffer_count()), (0, buffers), "{edit}");
            let exact = studio.draw(Quality::Final);
            assert!(draft.iter().zip(exact.iter()).all(|(a, b)| a.abs_diff(*b) <= 2), "{projection}: {edit}");
        }
    }
}

#[test]
fn culling_a_solid_never_changes_the_picture() {
    for (edit, is_seen) in [
        ("objects.0.scale=[1, 1, 1]", "front"),
        ("objects.0.scale=[-1, 1, 1]", "back"),
        ("camera.eye=[0, 0, 0.5]", "back"),
    ] {
        let mut studio = Studio::new("camera.eye = [2, 2, 5]\n[[objects]]\nshape.kind = 'box'\ncontour.field = 'z'");
        studio.set(edit);
        let unasked = studio.draw(Quality::Final);
        studio.set(if is_seen == "front" { "objects.0.cull=back" } else { "objects.0.cull=front" });
        assert!(unasked == studio.draw(Quality::Final), "{edit}");
        assert_ne!(unasked[(100, 50)].0[..3], studio.scene.background.to_rgb8());
    }
}

#[test]
fn the_live_view_ends_on_the_exact_frame_and_then_rests() {
    let mut studio =
        Studio::new("[[objects]]\nshape = { kind = 'torus', resolution = [800, 400] }\ncontour.field = 'x'");
    let mut live = LiveView::new(studio.context.gl().clone()).unwrap();
    for edit in ["antialias=true", "camera.eye=[3, 2, 2]", "objects.0.material.diffuse=[1, 1, 1, 0.5]"] {
        studio.set(edit);
        let stage = studio.stage();
        studio.workspace.prepare_drafts(&stage, Patience::Forever);
        while live.draw(&stage, SIZE, 1.0, false).unwrap().again_in.is_some() {}
        assert!(live.renderer().read() == studio.draw(Quality::Final), "{edit}");
        assert!(!live.draw(&stage, SIZE, 1.0, false).unwrap().redrew);
    }
}

#[test]
fn a_simplified_draft_is_light_and_close() {
    let mut studio =
        Studio::new("[[objects]]\nshape = { kind = 'wave', resolution = [400, 400] }\ncontour.field = 'y'");
    let stage = studio.stage();
    studio.workspace.prepare_drafts(&stage, Patience::Forever);
    let draft = studio.draw(Quality::Draft);
    assert!(studio.renderer.triangles() < 40_000);
    let exact = studio.draw(Quality::Final);
    assert_eq!(studio.renderer.triangles(), 320_000);
    let covered = exact.pixels().filter(|pixel| **pixel != exact[(0, 0)]).count();
    assert!(pixels_off(&draft, &exact, false) * 100 <= 3 * covered);
}

#[test]
fn a_picture_that_is_uploaded_in_steps_has_every_row_in_its_place() {
    let (folder, color) = (tempfile::tempdir().unwrap(), |x: u32, y: u32| [(x / 15) as u8, (y / 15) as u8, 77]);
    let path = folder.path().join("ramps.bmp");
    image::RgbImage::from_fn(3000, 1500, |x, y| color(x, y).into()).save(&path).unwrap();
    let mut studio = flat_plot("");
    studio.scene.objects[0].contour = None;
    studio.set(&format!("objects.0.texture={{ file = '{}', min_filter = 'nearest' }}", path.display()));
    let (stage, mut live) = (studio.stage(), LiveView::new(studio.context.gl().clone()).unwrap());
    while live.draw(&stage, SIZE, 1.0, false).unwrap().again_in.is_some() {}
    for (x, y, pixel) in live.renderer().read().enumerate_pixels() {
        assert_eq!(pixel.0[..3], [x as u8, y as u8, 77]);
    }
}

#[test]
fn a_stage_follows_the_camera_and_tells_objects_that_look_alike_apart() {
    const BOX: &str = "[[objects]]\nshape.kind = 'box'";
    let mut studio = Studio::new(BOX);
    studio.stage();
    studio.set("camera.eye=[1, 2, 3]");
    assert_eq!(studio.stage().camera, studio.scene.camera);
    studio.scene.objects = Scene::parse(&format!("version = 1\n{BOX}")).unwrap().objects;
    assert_eq!(studio.stage().main_pane().items[0].id, studio.scene.objects[0].id());
}
