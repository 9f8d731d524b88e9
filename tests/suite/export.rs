//! Pictures, animations, surfaces and batches from `drape render`, and from the window.

mod nothing_lost;
mod print;
mod surfaces;

use std::fs::File;
use std::io::BufReader;

use drape::base::{Progress, Result};
use drape::export::{Exporter, Files, FrameRenderer, Options};
use drape::image_cache::Purpose;
use drape::render::Frame;
use drape::ui::Command;
use drape::workspace::{Stage, Workspace};
use egui::{Key, Modifiers};
use image::{AnimationDecoder, RgbaImage};

use crate::export_support::{BLUE, Desk, GREEN, RAMP, RED, share_apart};
use crate::window_harness::Window;

#[test]
fn tiles_and_strips_join_without_a_seam() {
    let desk = Desk::new();
    // The bands' edges lie at 1/40 and 25/40 of the length, which runs across in one picture and down in the other.
    desk.render("ramp.toml -o wide.png --bare --size 20000x16 --set camera.height=0.0032");
    desk.render("ramp.toml -o tall.jpg --bare --size 16x5000 --set camera.height=4 --set camera.up=[-1,0,0]");
    let expected = |share: f64| [RED, GREEN, BLUE][usize::from(share >= 0.025) + usize::from(share >= 0.625)];
    let wide = RgbaImage::from_fn(20000, 16, |x, _| expected(f64::from(x) / 20000.0).into());
    let tall = RgbaImage::from_fn(16, 5000, |_, y| expected(f64::from(y) / 5000.0).into());
    assert!(share_apart(&desk.picture("wide.png"), &wide, 0) <= 2.0 / 20000.0);
    assert!(share_apart(&desk.picture("tall.jpg"), &tall, 30) <= 4.0 / 5000.0);
}

#[test]
fn the_legend_has_the_bands_exact_colours_and_scales_with_the_picture() {
    let desk = Desk::new();
    let swatch_areas = |size: &str| {
        desk.render(&format!("ramp.toml -o a.png --transparent --size {size} --set objects.0.translate=[0,50,0]"));
        let picture = desk.picture("a.png");
        assert_eq!(picture.get_pixel(picture.width() / 2, 0)[3], 0);
        [RED, GREEN, BLUE].map(|color| picture.pixels().filter(|pixel| pixel.0 == color).count())
    };
    assert_eq!(swatch_areas("1280x720"), [18 * 30; 3]);
    assert_eq!(swatch_areas("2560x1440"), [4 * 18 * 30; 3]);
}

#[test]
fn a_turntable_goes_once_round_in_every_format() {
    let desk = Desk::new();
    for name in ["t.png", "t.gif", "t.apng"] {
        desk.render(&format!("ramp.toml -o {name} --frames 2 --fps 10 --bare --size 400x200"));
    }
    let frames = [desk.picture("t_0000.png"), desk.picture("t_0001.png")];
    assert_eq!((frames[0].get_pixel(5, 100).0, desk.path("t_0002.png").exists()), (RED, false));
    assert!(share_apart(&image::imageops::flip_horizontal(&frames[0]), &frames[1], 2) < 0.01);

    let apng = image::codecs::png::PngDecoder::new(BufReader::new(File::open(desk.path("t.apng")).unwrap())).unwrap();
    let apng = apng.apng().unwrap().into_frames().collect_frames().unwrap();
    assert!(apng.iter().map(|frame| frame.buffer()).eq(&frames));
    assert_eq!(std::time::Duration::from(apng[1].delay()).as_millis(), 100);

    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let gif: Vec<_> =
        options.read_info(File::open(desk.path("t.gif")).unwrap()).unwrap().into_iter().flatten().collect();
    assert!(gif.iter().map(|frame| (&frame.buffer[..], frame.delay)).eq(frames.iter().map(|frame| (&**frame, 10))));
}

#[test]
fn each_time_step_is_a_frame() {
    let desk = Desk::new();
    desk.write("late.vtk", &desk.text("ramp.vtk").replace("0 40 40 0", "30 30 30 30"));
    let steps = r#"<DataSet timestep="0" file="ramp.vtk"/><DataSet timestep="2.5" file="late.vtk"/>"#;
    desk.write("run.pvd", &format!(r#"<VTKFile type="Collection"><Collection>{steps}</Collection></VTKFile>"#));
    desk.render("ramp.toml --set objects.0.file=run.pvd -o s%d.png --motion steps --bare --size 400x200");
    assert_eq!(["s0.png", "s1.png"].map(|name| desk.picture(name).get_pixel(100, 100).0), [GREEN, BLUE]);
    desk.render("run.pvd -o s.svg --motion steps");
    assert!(desk.text("s_0001.svg").contains(">Time 2.5<"));
    // The legend spans both steps, though the second is 30 everywhere.
    assert!(["s_0000.svg", "s_0001.svg"].iter().all(|name| desk.text(name).contains(">40<")));
}

#[test]
fn a_mode_shape_swings_through_one_period() {
    let desk = Desk::new();
    let frd = [
        "    1C",
        "    2C                             3                                     1",
        " -1         1 0.00000E+00 0.00000E+00 0.00000E+00",
        " -1         2 1.00000E+00 0.00000E+00 0.00000E+00",
        " -1         3 0.00000E+00 1.00000E+00 0.00000E+00",
        " -3",
        "    3C                             1                                     1",
        " -1         1    7    0    1",
        " -2         1         2         3",
        " -3",
        "    1PMODE                         1",
        "  100CL  101 744.6000000           3                     2    1MODAL      1",
        " -4  DISP        3    1",
        " -5  D1          1    2    1    0",
        " -5  D2          1    2    2    0",
        " -5  D3          1    2    3    0",
        " -1         1 0.00000E+00 0.00000E+00 0.00000E+00",
        " -1         2 1.00000E+00 0.00000E+00 0.00000E+00",
        " -1         3 0.00000E+00 0.00000E+00 0.00000E+00",
        " -3",
        " 9999\n",
    ];
    desk.write("mode.frd", &frd.join("\n"));
    let swing = "--set objects.0.deform={field='DISP',scale=0.5,oscillate=true} --size 300x200";
    desk.render(&format!("mode.frd -o s.png --motion swing --frames 4 --bare --transparent {swing}"));
    let area =
        |index: u32| desk.picture(&format!("s_000{index}.png")).pixels().map(|pixel| f64::from(pixel[3])).sum::<f64>();
    for (index, stretch) in [(0, 1.5), (2, 0.5), (3, 1.0)] {
        assert!((area(index) / area(1) - stretch).abs() < 0.03, "frame {index}");
    }
    desk.render(&format!("mode.frd -o s.svg --motion swing --fps 2 {swing}"));
    assert!([">Mode 1, 744.6 Hz<", ">Deformation × 0.5<"].iter().all(|text| desk.text("s_0002.svg").contains(text)));
    assert!(!desk.path("s_0003.svg").exists());
}

#[test]
fn an_mp4_has_every_frame_or_says_that_it_needs_ffmpeg() {
    use std::process::Command;
    let desk = Desk::new();
    let words = ["render", "ramp.toml", "-o", "t.mp4", "--frames", "3", "--bare", "--size", "399x200"];
    let mut bare = Command::new(env!("CARGO_BIN_EXE_drape"));
    let failed = bare.current_dir(desk.path("")).args(words).env("PATH", desk.path("")).output().unwrap();
    assert!(String::from_utf8_lossy(&failed.stderr).contains("needs the program ffmpeg") && desk.names().len() == 2);
    desk.render(&words[1..].join(" "));
    let decode = ["-v", "error", "-i", "t.mp4", "-f", "rawvideo", "-pix_fmt", "rgba", "-"];
    let frames = Command::new("ffmpeg").current_dir(desk.path("")).args(decode).output().unwrap().stdout;
    assert_eq!(frames.len(), 3 * 400 * 200 * 4);
    assert!(frames[4 * (100 * 400 + 100)..].iter().zip(GREEN).all(|(got, wanted)| got.abs_diff(wanted) < 5));
}

#[test]
fn exported_surfaces_show_the_same_bands() {
    let desk = Desk::new();
    desk.write("plain.toml", &RAMP[..RAMP.find("material").unwrap()]);
    for bands in ["filter=nearest", "filter=linear", "hidden=[1]", "edges=[5,5.5,20,30]"] {
        let set = format!("--set objects.0.contour.{bands} --set antialias=false");
        desk.render(&format!("ramp.toml -o direct.png --bare --size 400x200 {set}"));
        for name in ["out.obj", "out.glb"] {
            desk.render(&format!("ramp.toml -o {name} {set}"));
            desk.render(&format!("plain.toml --set objects.0.file={name} -o back.png --bare --size 400x200"));
            assert_eq!(share_apart(&desk.picture("direct.png"), &desk.picture("back.png"), 2), 0.0, "{name} {bands}");
        }
    }
}

#[test]
fn exported_surfaces_keep_their_picture_and_place() {
    let desk = Desk::new();
    RgbaImage::from_fn(2, 2, |x, y| [RED, GREEN, BLUE, [255; 4]][(x + 2 * y) as usize].into())
        .save(desk.path("quarters.png"))
        .unwrap();
    let head = "version = 1\ncamera.eye = [5400000, 0, 4]\ncamera.target = [5400000, 0, 0]\nlighting.enabled = false\n[[objects]]\n";
    let object = "shape.kind = 'plane'\nscale = [-1, 0.5, 1]\ntranslate = [5400000.25, 0, 0]\n\
                  material.diffuse = [1, 0.9, 0.8]\ntexture = { file = 'quarters.png', rotation = 90, offset = [0.1, 0.2] }";
    desk.write("made.toml", &format!("{head}{object}"));
    desk.render("made.toml -o direct.png --bare --size 200x200");
    for name in ["my #1.obj", "out.glb"] {
        let output = desk.path(name);
        assert!(
            crate::command_line::drape(&desk.path(""), &["render", "made.toml", "-o", output.to_str().unwrap()])
                .status
                .success()
        );
        desk.write("back.toml", &format!("{head}file = '{name}'"));
        desk.render("back.toml -o back.png --bare --size 200x200");
        assert!(share_apart(&desk.picture("direct.png"), &desk.picture("back.png"), 3) < 0.002, "{name}");
    }
}

#[test]
fn no_export_overwrites_an_input() {
    let desk = Desk::new();
    desk.render("ramp.toml -o a.obj");
    std::fs::copy(desk.path("a.obj"), desk.path("b.obj")).unwrap();
    std::fs::copy(desk.path("ramp.vtk"), desk.path("a_texture1.vtk")).unwrap();
    std::fs::remove_file(desk.path("a.obj")).unwrap();
    let inputs = || ["b.obj", "a.mtl", "a_texture1.png"].map(|name| std::fs::read(desk.path(name)).unwrap());
    let before = inputs();
    for words in [
        "b.obj -o ./b.obj",
        "b.obj -o a.obj",
        "b.obj -o a_texture1.png",
        "b.obj --set objects.0.texture.enabled=false -o a_texture1.png",
        "a_texture1.vtk b.obj -o {name}.png --size 64x64",
    ] {
        let (status, errors) = desk.try_render(words);
        assert!(status == 1 && errors.contains("is an input"), "{words}: {errors}");
        assert!(inputs() == before && !desk.path("a.obj").exists(), "{words}");
    }
}

/// Cancels the export as soon as it has drawn anything, and counts what it drew.
struct Impatient(Progress, usize);

impl FrameRenderer for Impatient {
    fn draw(&mut self, _: &Stage, frame: &Frame) -> Result<RgbaImage> {
        self.0.cancel();
        self.1 += 1;
        let size = frame.region.map_or(frame.size, |[_, size]| size);
        Ok(RgbaImage::new(size.x, size.y))
    }
}

#[test]
fn a_cancelled_export_stops_and_keeps_the_old_file() {
    let desk = Desk::new();
    for name in ["old.png", "old.jpg", "old.gif", "old.apng"] {
        desk.write(name, "old");
        let (mut workspace, progress) = (Workspace::headless(Purpose::OneShot), Progress::default());
        let (scene, mut renderer) =
            (workspace.open(&[desk.path("ramp.toml")]).unwrap(), Impatient(progress.clone(), 0));
        let options = Options { bare: true, ..Options::of_size([8, 5000].into()) };
        let exporter = Exporter::new(scene, &mut workspace, &mut renderer, options, &progress);
        assert!(
            exporter
                .save(&desk.path(name), &mut Files::default())
                .is_err_and(|error| error == drape::base::Error::Cancelled)
        );
        assert_eq!((desk.text(name).as_str(), renderer.1), ("old", 1), "{name}");
    }
}

#[test]
fn a_batch_goes_on_past_a_bad_file() {
    let desk = Desk::new();
    desk.write("bad.vtk", "not a result");
    desk.write("high.vtk", &desk.text("ramp.vtk").replace("0 40 40 0", "30 30 30 30"));
    let (status, errors) =
        desk.try_render("ramp.toml ramp.vtk bad.vtk high.vtk -o out/{name}.png --bare --size 400x200");
    assert!(status == 1 && errors.contains("bad.vtk") && errors.contains("1 of 3"), "{errors}");
    assert_eq!(["out/ramp.png", "out/high.png"].map(|name| desk.picture(name).get_pixel(100, 100).0), [GREEN, BLUE]);
    assert_eq!(std::fs::read_dir(desk.path("out")).unwrap().count(), 2);
}

#[test]
fn what_cannot_be_written_is_wrong_usage() {
    let desk = Desk::new();
    for words in ["a.xyz", "a.png --size 70000x10", "a.jpg --transparent", "a.gif --frames 0", "a.glb --frames 3"] {
        assert_eq!(desk.try_render(&format!("ramp.toml -o {words}")).0, 2, "{words}");
    }
    let (status, errors) = desk.try_render("ramp.toml -o nowhere/a.svg");
    assert!(status == 1 && errors.contains("no folder"), "{errors}");
}

#[test]
fn the_window_exports_what_its_viewport_shows() {
    let desk = Desk::new();
    let mut window = Window::open(&[desk.path("ramp.toml")]);
    window.press(Modifiers::NONE, Key::F12);
    window.choose(&desk.path("shot.png"));
    assert!(window.shows("Exported shot.png"));
    let shown = image::DynamicImage::from(window.viewport()).into_rgba8();
    // The toolbar lies over the viewport's left side.
    let beside_toolbar = |picture: &RgbaImage| image::imageops::crop_imm(picture, 48, 0, u32::MAX, u32::MAX).to_image();
    assert!(share_apart(&beside_toolbar(&desk.picture("shot.png")), &beside_toolbar(&shown), 40) < 0.02);

    window.run(Command::Toggle("Export"));
    window.click_role(egui::accesskit::Role::CheckBox, "Transparent");
    window.click("Export to a file…");
    window.choose(&desk.path("clear.png"));
    assert_eq!(desk.picture("clear.png").get_pixel(shown.width() / 2, 0)[3], 0);
}
