//! Tiled pictures, against the same pictures held whole and against their own texels.

use std::path::Path;
use std::process::Command;

use drape::base::{Choice, Patience, Result};
use drape::data::{MinFilter, Wrap};
use drape::gl::{Headless, Profile};
use drape::image_cache::Purpose;
use drape::render::{Frame, LiveView};
use drape::scene::{Environment, Scene};
use drape::workspace::{Stage, Workspace};
use glam::UVec2;
use image::{DynamicImage, RgbImage, Rgba, RgbaImage};
use tempfile::TempDir;

const SIZE: UVec2 = UVec2::new(320, 240);

/// A floor that runs from magnified texels to the horizon, and past the picture's edges.
const FLOOR: &str = "camera = { eye = [0.3, -0.5, 0.07], target = [0.1, 0.1, 0], up = [0, 0, 1], fov = 60 }
    [[objects]]
    shape = { kind = 'plane', size = [8, 8] }
    material = { diffuse = [0.9, 0.6, 0.4, 1] }
    [objects.texture]
    scale = [8, 8]
    offset = [-3.3, -3.6]
    env_color = [0, 0.6, 1, 1]
    border_color = [0.8, 0.1, 0.5, 0.6]";

/// Colour and alpha that change by 16 or so from each texel to the next, so that a seam or a shift of a texel shows.
fn pattern(width: u32, height: u32) -> DynamicImage {
    let mut rng = fastrand::Rng::with_seed(11);
    let zigzag = |value: u32| (value % 440).abs_diff(220) as u8;
    let texel = |x, y| Rgba([16 * x, 16 * y, x + y, 5 * x + 3 * y].map(|value| zigzag(value) + rng.u8(..16)));
    RgbaImage::from_fn(width, height, texel).into()
}

struct Studio {
    live: LiveView,
    workspace: Workspace,
    folder: TempDir,
    context: Headless,
}

impl Studio {
    fn new(picture: &DynamicImage) -> Self {
        let (context, folder) = (Headless::new(Profile::Core).unwrap(), TempDir::new().unwrap());
        picture.save(folder.path().join("picture.png")).unwrap();
        let (live, workspace) = (LiveView::new(context.gl().clone()).unwrap(), Workspace::headless(Purpose::OneShot));
        Self { live, workspace, folder, context }
    }

    /// `text` ends within a texture's table.
    fn scene(&self, text: &str) -> Scene {
        let path = self.folder.path().join("scene.toml");
        std::fs::write(&path, format!("version = 1\nantialias = false\n{text}\nfile = 'picture.png'")).unwrap();
        let mut scene = Scene::load(&path).unwrap();
        scene.tiles.cell_size = 128;
        scene
    }

    fn stage(&mut self, scene: &Scene, is_tiled: bool) -> Stage {
        let mut scene = scene.clone();
        scene.tiles.force = is_tiled;
        let stage = self.workspace.stage(&scene, 0.0, Patience::Forever);
        assert!(stage.error().is_none());
        stage
    }

    fn draw(&mut self, scene: &Scene, is_tiled: bool) -> RgbaImage {
        let stage = self.stage(scene, is_tiled);
        self.live.renderer().draw(&stage, &Frame::of_size(SIZE)).unwrap();
        self.live.renderer().read()
    }

    /// The window's frames, until one satisfies `is_done`.
    fn watch(&mut self, scene: &Scene, is_done: impl Fn(&RgbaImage, Option<String>) -> bool) {
        let stage = self.stage(scene, true);
        let mut frames = (0..3000).map(|_| {
            std::thread::sleep(std::time::Duration::from_millis(10));
            let report = self.live.draw(&stage, SIZE, 1.0, false).unwrap();
            report.again_in.is_none() && is_done(&self.live.renderer().read(), report.notice)
        });
        assert!(frames.any(|is_done| is_done), "the window never got there");
    }

    /// Where the nearest texel or level changes, a few pixels may round either way.
    fn assert_seamless(&mut self, text: &str, adjust: impl Fn(&mut Scene)) {
        let mut scene = self.scene(text);
        adjust(&mut scene);
        let (whole, tiled) = (self.draw(&scene, false), self.draw(&scene, true));
        let colors: std::collections::HashSet<_> = whole.pixels().collect();
        assert!(colors.len() > 50, "the picture does not show");
        let off = pixels_off(&whole, &tiled);
        assert!(off <= 15, "{off} pixels are off for {}", text.strip_prefix(FLOOR).unwrap_or(text));
    }
}

fn pixels_off(a: &RgbaImage, b: &RgbaImage) -> usize {
    a.pixels().zip(b.pixels()).filter(|(a, b)| (0..4).any(|channel| a[channel].abs_diff(b[channel]) > 3)).count()
}

#[test]
fn every_filter_and_wrap_mode_matches_one_texture() {
    for picture in [pattern(512, 256), pattern(645, 387)] {
        let mut studio = Studio::new(&picture.into_rgb8().into());
        for (filter, wrap) in MinFilter::ALL.iter().flat_map(|filter| Wrap::ALL.iter().map(move |wrap| (filter, wrap)))
        {
            let magnified = if (*wrap as u8).is_multiple_of(2) { "linear" } else { "nearest" };
            let wraps = [wrap.key(), wrap.next().key()];
            let text =
                format!("{FLOOR}\nmin_filter = '{}'\nmag_filter = '{magnified}'\nwrap = {wraps:?}", filter.key());
            studio.assert_seamless(&text, |_| {});
        }
    }
}

#[test]
fn every_environment_and_base_format_matches_one_texture() {
    let rgba = pattern(300, 200);
    for picture in [rgba.to_luma8().into(), rgba.to_luma_alpha8().into(), rgba] {
        let mut studio = Studio::new(&picture);
        for environment in Environment::ALL {
            let text = format!("{FLOOR}\nenv = '{}'\nwrap = ['repeat', 'clamp_to_border']", environment.key());
            studio.assert_seamless(&text, |_| {});
        }
    }
}

#[test]
fn anisotropy_cell_sizes_and_hidden_layers_match_one_texture() {
    let mut studio = Studio::new(&pattern(2048, 1024));
    studio.assert_seamless(&format!("{FLOOR}\nanisotropy = 16"), |_| {});
    studio.assert_seamless(FLOOR, |scene| scene.tiles.cell_size = 1024);
    let torus = "camera = { eye = [0, 1.2, 1.6] }\n[[objects]]\nshape = { kind = 'torus' }\n[objects.texture]";
    studio.assert_seamless(torus, |_| {});
}

#[test]
fn a_view_over_the_budget_is_exact_in_a_command_and_coarser_in_the_window() {
    let mut studio = Studio::new(&pattern(1900, 1500).into_rgb8().into());
    let text = "[[objects]]\nshape = { kind = 'plane' }\n[objects.texture]";
    let mut scene = studio.scene(text);
    (scene.tiles.mipmaps, scene.tiles.budget_mb) = (false, 2);
    studio.assert_seamless(text, |other| other.tiles = scene.tiles);
    studio
        .watch(&scene, |_, notice| notice.is_some_and(|notice| notice.contains("2 MB") && notice.contains("level 2")));
}

#[test]
fn the_window_sharpens_to_the_full_picture() {
    let mut studio = Studio::new(&pattern(2048, 1024).into_rgb8().into());
    let mut scene = studio.scene(FLOOR);
    let whole = studio.draw(&scene, false);
    studio.watch(&scene, |frame, notice| notice.is_none() && pixels_off(frame, &whole) <= 15);
    scene.tiles.overlay = true;
    studio.watch(&scene, |frame, _| pixels_off(frame, &whole) > 10_000);
}

#[test]
fn the_window_finds_every_cell_of_a_surface_that_it_surveys_in_slices() {
    let mut studio = Studio::new(&pattern(2048, 1024).into_rgb8().into());
    let scene = studio.scene(&FLOOR.replace("size = [8, 8]", "size = [8, 8], resolution = [700, 700]"));
    let whole = studio.draw(&scene, false);
    studio.watch(&scene, |frame, notice| notice.is_none() && pixels_off(frame, &whole) <= 15);
}

#[test]
fn cells_that_only_a_thin_ribbon_beside_a_dense_mesh_shows_are_found() {
    // The ribbon is two pixels high, and lies between the rows that the coarse survey looks at.
    let text = "camera = { eye = [0, 0, 5], target = [0, 0, 0], projection = 'orthographic', height = 2 }
        [[objects]]
        shape = { kind = 'torus', resolution = [300, 150] }
        translate = [0, 0, -1]
        texture = { file = 'picture.png', scale = [0.05, 0.05] }
        [[objects]]
        shape = { kind = 'plane', size = [2.5, 0.017] }
        layers = [{ file = 'picture.png', scale = [0.1, 0.001], offset = [0.8, 0.8] }]
        [objects.texture]
        scale = [0.1, 0.001]
        offset = [0.4, 0.5]";
    let mut studio = Studio::new(&pattern(2048, 1024).into_rgb8().into());
    let scene = studio.scene(text);
    let whole = studio.draw(&scene, false);
    studio.watch(&scene, |frame, notice| notice.is_none() && pixels_off(frame, &whole) <= 15);
    drop(studio);
    Studio::new(&pattern(2048, 1024).into_rgb8().into()).assert_seamless(text, |_| {});
}

#[test]
fn a_survey_that_waited_for_its_shaders_finds_every_cell() {
    let mut studio = Studio::new(&pattern(2048, 1024).into_rgb8().into());
    studio.live = LiveView::new(studio.context.gl().clone()).unwrap().compiling_in_background();
    let scene = studio.scene(FLOOR);
    let (plain, whole) = (studio.stage(&scene, false), studio.draw(&scene, false));
    while studio.live.draw(&plain, SIZE, 1.0, false).unwrap().again_in.is_some() {}
    studio.watch(&scene, |frame, notice| notice.is_none() && pixels_off(frame, &whole) <= 15);
}

#[test]
fn leaving_out_unsampled_levels_changes_nothing() {
    let mut studio = Studio::new(&pattern(2048, 2048).into_rgb8().into());
    let scene = studio.scene("[[objects]]\nshape = { kind = 'torus' }\n[objects.texture]");
    // Only a renderer's first frame leaves them out.
    assert_eq!(pixels_off(&studio.draw(&scene, false), &studio.draw(&scene, false)), 0);
}

fn render(input: &Path, settings: &[String]) -> Result<RgbImage> {
    let (output, mut command) = (input.with_file_name("out.png"), Command::new(env!("CARGO_BIN_EXE_drape")));
    command
        .env("DRAPE_CACHE_MB", "0")
        .arg("render")
        .arg(input)
        .args(["--bare", "--size", "256x256", "-o"])
        .arg(&output);
    let result = command.args(settings.iter().flat_map(|setting| ["--set", setting])).output().unwrap();
    match result.status.code() {
        Some(0) => Ok(image::open(output).unwrap().into_rgb8()),
        Some(1) if !output.exists() => Err(String::from_utf8(result.stderr).unwrap().into()),
        _ => panic!("{result:?}"),
    }
}

#[test]
fn texels_at_the_far_corner_of_the_largest_image_are_exact() {
    const SIDE: u32 = 262_144;
    const TILE: u32 = 1024;
    // A grey TIFF whose tiles are all one black tile, but for the last, which is noise.
    let (count, tile_len) = ((SIDE / TILE).pow(2), TILE * TILE);
    let mut texels = vec![0; 2 * tile_len as usize];
    fastrand::Rng::with_seed(12).fill(&mut texels[tile_len as usize..]);
    let lists = 8 + 2 * tile_len;
    let single = [(256, SIDE), (257, SIDE), (258, 8), (262, 1), (322, TILE), (323, TILE)]
        .map(|(tag, value)| [4 << 16 | tag, 1, value]);
    let entries = [&single[..], &[[4 << 16 | 324, count, lists], [4 << 16 | 325, count, lists + 4 * count]]].concat();
    let offsets: Vec<_> = (1..=count).map(|number| 8 + tile_len * u32::from(number == count)).collect();
    let bytes = |words: &[u32]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>();
    let (head, tables) =
        (bytes(&[0x2a_4949, lists + 8 * count]), bytes(&[offsets, vec![tile_len; count as usize]].concat()));
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("largest.tif");
    std::fs::write(
        &path,
        [&head, &texels, &tables, &vec![8, 0], &bytes(entries.as_flattened()), &vec![0; 4]].map(Vec::as_slice).concat(),
    )
    .unwrap();

    // The plane is 2 units a side, and the view shows its last 64 texels each way.
    let (height, centre) = (128.0 / f64::from(SIDE), 1.0 - 64.0 / f64::from(SIDE));
    let picture = render(
        &path,
        &[
            format!("camera.eye=[{centre},-{centre},1]"),
            format!("camera.target=[{centre},-{centre},0]"),
            format!("camera.height={height}"),
            "objects.0.texture.mag_filter=nearest".into(),
            "antialias=false".into(),
        ],
    );
    for (x, y, pixel) in picture.unwrap().enumerate_pixels() {
        let texel = texels[(tile_len + (TILE - 64 + y / 4) * TILE + TILE - 64 + x / 4) as usize];
        assert_eq!(pixel.0, [texel; 3], "at {x}, {y}");
    }
}

#[test]
fn a_large_picture_that_is_cut_or_damaged_is_refused() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("wide.png");
    pattern(9000, 40).save(&path).unwrap();
    let mut bytes = std::fs::read(&path).unwrap();
    std::fs::write(&path, &bytes[..bytes.len() - 100]).unwrap();
    let message = render(&path, &[]).unwrap_err();
    assert!(
        message.to_string().contains("wide.png") && message.to_string().contains("the file ends early"),
        "{message}"
    );

    bytes[5000..9000].fill(0xff);
    std::fs::write(&path, bytes).unwrap();
    let message = render(&path, &[]).unwrap_err();
    assert!(
        message.to_string().contains("wide.png") && message.to_string().contains("the PNG is damaged"),
        "{message}"
    );
}
