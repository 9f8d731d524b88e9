//! Dense meshes, which a software driver never sees, against the driver's own picture of them.

use drape::base::Patience;
use drape::gl::{Format, Framebuffer, Gl};
use drape::render::{Frame, LiveView, Quality, Renderer};
use glam::{IVec2, UVec2};
use glow::HasContext;
use image::RgbaImage;

use super::{SIZE, Studio};

const TORUS: &str = "camera = { eye = [0.5, -1.9, 1.6], up = [0, 0, 1] }\n\
                     [[objects]]\nshape = { kind = 'torus', resolution = [240, 120] }\n";
const PICTURE: &str = concat!("texture.file = '", env!("CARGO_MANIFEST_DIR"), "/assets/thumbnails/planets.jpg'\n");

fn drawn_by_driver(studio: &mut Studio) -> RgbaImage {
    let mut renderer = Renderer::new(studio.context.gl().clone()).unwrap();
    renderer.treat_driver_as_gpu();
    renderer.draw(&studio.stage(), &Frame::of_size(SIZE)).unwrap();
    assert!(renderer.buffer_count() > 0);
    renderer.read()
}

/// The share of the subject's pixels that differ by more than `slack`.
fn share_off(ours: &RgbaImage, theirs: &RgbaImage, slack: u8) -> f64 {
    let covered = theirs.pixels().filter(|pixel| **pixel != theirs[(0, 0)]).count();
    assert!(covered > 2000);
    let is_off = |(a, b): &(&image::Rgba<u8>, &image::Rgba<u8>)| (0..4).any(|k| a[k].abs_diff(b[k]) > slack);
    ours.pixels().zip(theirs.pixels()).filter(is_off).count() as f64 / covered as f64
}

#[test]
fn they_are_drawn_as_the_driver_draws_them() {
    let bands = "contour = { formula = 'x * y + z', bands = 7 }\n";
    let second = "[[objects]]\nshape = { kind = 'box' }\nrotate.degrees = 30\nmaterial.diffuse = [1, 0.3, 0.1]\n";
    let cases: [(&str, &[&str]); 9] = [
        ("material = { specular = [1, 1, 1], shininess = 100 }", &[]),
        ("scale = [1, -0.6, 2]", &["lighting.shading=flat"]),
        ("scale = [1, 0.6, 2]\ncull = 'front'", &["lighting.two_sided=false"]),
        ("cull = 'front'", &["lighting.two_sided=true", "camera.projection=orthographic"]),
        (bands, &["objects.0.contour.isolines=true"]),
        ("contour = { formula = 'sqrt(x)' }", &[]),
        (PICTURE, &[]),
        (&format!("{PICTURE}{second}"), &["objects.0.texture.anisotropy=8"]),
        (&format!("{bands}{second}"), &["lights.0.position=[1, -1, 2, 1]"]),
    ];
    for (object, settings) in cases {
        let mut studio = Studio::new(&format!("{TORUS}{object}"));
        settings.iter().for_each(|setting| studio.set(setting));
        let ours = studio.draw_whole_and_tiled(Frame::of_size(SIZE));
        assert_eq!(studio.renderer.buffer_count(), 0, "{object} went to the driver");
        // The driver takes a picture's level from the differences between pixels, and not from its slope at each.
        let slack = if object.contains("texture") { 8 } else { 2 };
        let off = share_off(&ours, &drawn_by_driver(&mut studio), slack);
        assert!(off < 0.01, "{object}: {off}");
    }
}

#[test]
fn layers_physical_materials_fog_and_diagnostics_are_drawn_as_the_driver_draws_them() {
    let file = |name: &str| format!("file = '{}/assets/{name}'", env!("CARGO_MANIFEST_DIR"));
    let (bricks, bumps) = (file("lessons/bricks.jpg"), file("lessons/brick-normals.png"));
    let (bands, second) = ("contour = { formula = 'sqrt(x + 0.5)' }\n", "[[objects]]\nshape.kind = 'box'\n");
    let decal = format!("layers = [{{ {bricks}, projection = 'decal', decal.width = 1.2 }}]\n");
    let bumpy = format!("material = {{ model = 'pbr', roughness = 0.6, maps.normal = {{ {bumps} }} }}\n");
    let fog = ["fog.mode=linear", "fog.start=1.5", "fog.end=3.5"];
    let cases: [(&str, &[&str]); 14] = [
        (&decal, &[]),
        (&format!("{decal}{bands}"), &["objects.0.layers.0.decal.distance=2", "camera.projection=orthographic"]),
        (&format!("{PICTURE}layers = [{{ {bricks}, env = 'add', anisotropy = 8 }}]"), &[]),
        ("material = { model = 'pbr', metallic = 1, roughness = 0.4 }", &[]),
        (&format!("{bumpy}{PICTURE}"), &[]),
        (&format!("{bumpy}scale = [1, -0.6, 2]"), &[]),
        (&format!("{bumpy}cull = 'front'"), &[]),
        (&format!("{bands}{second}"), &fog),
        (
            &format!("{bands}normals = 'flat'\ncull = 'front'"),
            &[&fog[..], &["objects.0.contour.isolines=true"]].concat(),
        ),
        (&format!("{PICTURE}material.specular = [1, 1, 1]"), &["lighting.separate_specular=true"]),
        ("", &["display.diagnostic=checker"]),
        ("scale = [1, -1, 1]", &["display.diagnostic=normals"]),
        ("clip = { point = [0, 0, 0.05], normal = [0, 0, 1] }", &["display.diagnostic=back_faces"]),
        (PICTURE, &["display.diagnostic=density"]),
    ];
    for (object, settings) in cases {
        let mut studio = Studio::new(&format!("{TORUS}{object}"));
        settings.iter().for_each(|setting| studio.set(setting));
        let ours = studio.draw_whole_and_tiled(Frame::of_size(SIZE));
        assert_eq!(studio.renderer.buffer_count(), 0, "{object} went to the driver");
        let is_sampled = object.contains("file") || object.is_empty();
        let off = share_off(&ours, &drawn_by_driver(&mut studio), if is_sampled { 8 } else { 2 });
        assert!(off < 0.01, "{object} {settings:?}: {off}");
    }
}

#[test]
fn the_mip_level_view_shows_the_level_that_the_texels_in_a_pixel_give() {
    let (width, height) =
        image::image_dimensions(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/thumbnails/planets.jpg")).unwrap();
    let mut studio = Studio::new(&format!(
        "display.diagnostic = 'mip_level'\nlighting.enabled = false\n\
         camera = {{ eye = [0, 0, 4], projection = 'orthographic', height = 2 }}\n\
         [[objects]]\nshape = {{ kind = 'plane', size = [4, 2], resolution = [240, 120] }}\n{PICTURE}"
    ));
    for repeat in [[1, 1], [3, 1], [1, 5], [10, 10]] {
        studio.set(&format!("objects.0.texture.scale={repeat:?}"));
        let texels = (UVec2::new(width, height) * UVec2::from(repeat)).as_vec2() / SIZE.as_vec2();
        let (picture, stage) = (studio.draw(Quality::Final), studio.stage());
        assert_eq!(studio.renderer.buffer_count(), 0, "it went to the driver");
        let color =
            stage.main_pane().items[0].plot.as_ref().unwrap().bands.colors[texels.max_element().log2() as usize];
        assert!(picture.pixels().all(|pixel| pixel.0[..3] == color), "{repeat:?}");
    }
}

#[test]
fn a_decal_leaves_a_diagnostic_view_as_it_is() {
    let decal = concat!("file = '", env!("CARGO_MANIFEST_DIR"), "/assets/lessons/bricks.jpg', projection = 'decal'");
    for view in ["density", "stretch", "mip_level", "uv_faults"] {
        let [bare, covered] = [String::new(), format!("layers = [{{ {decal}, decal.width = 1.2 }}]")].map(|layers| {
            let mut studio = Studio::new(&format!("display.diagnostic = '{view}'\n{TORUS}{PICTURE}{layers}"));
            [studio.draw(Quality::Final), drawn_by_driver(&mut studio)]
        });
        bare.iter().zip(&covered).for_each(|(bare, covered)| assert_eq!(share_off(covered, bare, 1), 0.0, "{view}"));
    }
}

#[test]
fn the_old_picture_stays_in_sight_while_a_resized_view_is_drawn_in_steps() {
    let mut studio = Studio::new(&format!("background = [0, 0, 0]\n{TORUS}"));
    studio.set("objects.0.shape.resolution=[1000, 700]");
    let (stage, context) = (studio.stage(), studio.context.gl());
    let (gl, size) = (Gl::new(context.clone()).unwrap(), UVec2::new(2000, 1400));
    let mut live = LiveView::new(context.clone()).unwrap();
    while live.draw(&stage, size + 100, 1.0, false).unwrap().again_in.is_some() {}
    let screen = Framebuffer::with_depth(&gl, Format::RGBA8, size, 1).unwrap();
    loop {
        let report = live.draw(&stage, size, 1.0, false).unwrap();
        screen.bind();
        live.present(gl.target(), IVec2::ZERO);
        let mut row = vec![[0_u8; 4]; size.x as usize];
        let pixels = glow::PixelPackData::Slice(Some(row.as_flattened_mut()));
        // SAFETY: The slice holds the whole row.
        unsafe { context.read_pixels(0, 700, size.x as i32, 1, glow::RGBA, glow::UNSIGNED_BYTE, pixels) };
        assert!(row.iter().filter(|pixel| pixel[0] > 0).count() > 500);
        if report.again_in.is_none() {
            break;
        }
    }
}

#[test]
fn maps_on_a_terrain_are_drawn_as_the_driver_draws_them_and_the_window_rests_on_that() {
    let mut studio = Studio::new("");
    let island = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/island.toml");
    studio.scene = studio.workspace.open(&[island.into()]).unwrap();
    let mut live = LiveView::new(studio.context.gl().clone()).unwrap();
    for (change, slack) in [("antialias=false", 8), ("lights.0.intensity=0.5", 8), ("antialias=true", 48)] {
        studio.set(change);
        let (stage, exported) = (studio.stage(), studio.draw(Quality::Final));
        assert_eq!(studio.renderer.buffer_count(), 0, "it went to the driver");
        while live.draw(&stage, SIZE, 1.0, false).unwrap().again_in.is_some() {}
        assert!(live.renderer().read() == exported, "{change}");
        let off = share_off(&exported, &drawn_by_driver(&mut studio), slack);
        assert!(off < 0.01, "{change}: {off}");
    }
}

#[test]
fn triangles_of_a_few_pixels_and_long_slivers_are_drawn_as_the_driver_draws_them() {
    for resolution in [[220, 110], [5, 1200], [3000, 3]] {
        let mut studio = Studio::new(&format!("{TORUS}contour = {{ formula = 'x * y + z', bands = 7 }}"));
        studio.set(&format!("objects.0.shape.resolution={resolution:?}"));
        let (stage, frame) = (studio.stage(), Frame::of_size(UVec2::new(640, 400)));
        studio.renderer.draw(&stage, &frame).unwrap();
        assert_eq!(studio.renderer.buffer_count(), 0, "{resolution:?} went to the driver");
        let ours = studio.renderer.read();
        studio.renderer.treat_driver_as_gpu();
        studio.renderer.draw(&stage, &frame).unwrap();
        assert!(studio.renderer.buffer_count() > 0);
        let off = share_off(&ours, &studio.renderer.read(), 2);
        assert!(off < 0.002, "{resolution:?}: {off}");
    }
}

#[test]
fn lines_and_glass_meet_them_at_the_right_depth() {
    let glass = "[[objects]]\nshape = { kind = 'sphere' }\nscale = [0.9, 0.9, 0.3]\nmaterial.diffuse = [1, 0, 0, 0.5]";
    let mut studio =
        Studio::new(&format!("{TORUS}[[objects]]\nshape.kind = 'box'\nstyle = 'wireframe_over_solid'\n{glass}"));
    studio.set("display.grid=true");
    assert!(share_off(&studio.draw(Quality::Final), &drawn_by_driver(&mut studio), 2) < 0.01);
}

#[test]
fn the_window_comes_to_rest_on_the_exported_picture() {
    let mut studio = Studio::new(&format!("{TORUS}contour = {{ field = 'x' }}"));
    let mut live = LiveView::new(studio.context.gl().clone()).unwrap();
    for change in ["antialias=true", "objects.0.contour.bands=3", "camera.eye=[2, 0, 1]", "antialias=false"] {
        studio.set(change);
        let stage = studio.stage();
        while live.draw(&stage, SIZE, 1.0, false).unwrap().again_in.is_some() {}
        let exported = studio.draw(Quality::Final);
        assert!(live.renderer().read() == exported, "{change}");
        // Supersampling and multisampling have their samples in different places.
        assert!(share_off(&exported, &drawn_by_driver(&mut studio), 48) < 0.01, "{change}");
    }
}

#[test]
fn objects_that_hide_each_other_are_drawn_as_the_driver_draws_them() {
    let mut random = fastrand::Rng::with_seed(2);
    let object = |number: usize| {
        let (place, color) = ([(); 3].map(|()| 7.0 * random.f32()), [(); 3].map(|()| random.f32()));
        let (kind, normals) = [("sphere", "smooth"), ("torus", "flat"), ("wave", "smooth")][number % 3];
        format!(
            "[[objects]]\nshape.kind = '{kind}'\nnormals = '{normals}'\ntranslate = {place:?}\nmaterial.diffuse = {color:?}\n"
        )
    };
    let (mut studio, frame) =
        (Studio::new(&(0..90).map(object).collect::<String>()), Frame::of_size(UVec2::new(403, 301)));
    let ours = studio.draw_whole_and_tiled(frame);
    assert_eq!(studio.renderer.buffer_count(), 0, "they went to the driver");
    let stage = studio.stage();
    studio.renderer.treat_driver_as_gpu();
    studio.renderer.draw(&stage, &frame).unwrap();
    let off = share_off(&ours, &studio.renderer.read(), 2);
    assert!(off < 0.005, "{off}");
}

#[test]
fn a_draft_that_keeps_every_triangle_is_the_final_picture_and_stays_chosen() {
    let mut studio = Studio::new(&format!("{TORUS}contour = {{ formula = 'x * y + z', bands = 7 }}"));
    studio.set("objects.0.shape.resolution=[400, 300]");
    let (stage, exact) = (studio.stage(), studio.draw(Quality::Final));
    let lods = &stage.main_pane().drawables[0].lods;
    for step in [2, -1] {
        lods.regrade(step, true);
        studio.workspace.prepare_drafts(&stage, Patience::Forever);
        assert_eq!(lods.best().map(|draft| draft.triangles.len()), Some(240_000));
        studio.renderer.forget_pixels();
        assert!(studio.draw(Quality::Draft) == exact);
    }
}

#[test]
fn a_mesh_too_large_to_copy_is_drawn_step_by_step_as_the_driver_draws_it() {
    // Light at vertices is for the driver, and a draft's triangles name vertices from all over the mesh.
    let mut studio = Studio::new(&format!("lighting.shading = 'vertex'\n{TORUS}contour = {{ field = 'x' }}"));
    studio.set("objects.0.shape.resolution=[1300, 1000]");
    let stage = studio.stage();
    studio.workspace.prepare_drafts(&stage, Patience::Forever);
    let (draft, exact) = (studio.draw(Quality::Draft), studio.draw(Quality::Final));
    assert_eq!(studio.renderer.buffer_count(), 0, "the vertices were copied");
    let theirs = drawn_by_driver(&mut studio);
    assert_eq!(share_off(&exact, &theirs, 0), 0.0);
    assert!(share_off(&draft, &theirs, 16) < 0.03);
}
