//! Notes, the caption, the scale bar, axes and fonts, measured against the picture of the model.

use std::process::Command;

use image::RgbaImage;

use super::{count, texts};
use crate::export_support::{BLUE, Desk, GREEN, RAMP, RED, share_apart};
use crate::run_files::write_run;

/// At this size a point of the figure is a pixel.
const FIGURE: &str = "--size 800x400 --scale 1";
/// A fitted camera that looks at the ramp from above.
const FITTED: &str = "--set camera={projection='orthographic'} --set display.axes=false";

/// The first column of the ramp and the one after its last, which are at x = 0 and x = 4.
fn ramp_ends(picture: &RgbaImage) -> [f64; 2] {
    let in_ramp = |&(x, y): &(u32, u32)| [RED, GREEN, BLUE].contains(&picture.get_pixel(x, y).0);
    let rows = (0..picture.height()).map(|y| (0..picture.width()).map(move |x| (x, y)).skip_while(|at| !in_ramp(at)));
    let row: Vec<_> = rows
        .map(|row| row.take_while(|&(x, y)| picture.get_pixel(x, y).0 != [255; 4]).collect())
        .max_by_key(Vec::len)
        .unwrap();
    [row[0].0, row[row.len() - 1].0 + 1].map(f64::from)
}

fn render(desk: &Desk, settings: &str) -> (String, [f64; 2]) {
    ["svg", "png"].iter().for_each(|kind| desk.render(&format!("ramp.toml -o a.{kind} {FIGURE} {FITTED} {settings}")));
    (desk.text("a.svg"), ramp_ends(&desk.picture("a.png")))
}

#[test]
fn ticks_stand_at_their_coordinates_and_the_scale_bar_has_its_length() {
    let desk = Desk::new();
    let (svg, [left, right]) =
        render(&desk, "--set axes.unit=mm --set scale_bar.length=1.5 --set legend.visible=false");
    let texts = texts(&svg);
    for (label, share) in [("1.0", 0.25), ("3.0", 0.75)] {
        let tick = texts.iter().find(|(text, ..)| text == label).unwrap_or_else(|| panic!("{texts:?}"));
        assert!((tick.1 - (left + share * (right - left))).abs() < 1.5, "{tick:?} {left} {right}");
    }
    assert_eq!(["x [mm]", "y [mm]", "z [mm]", "1.5 mm"].map(|text| count(&svg, text)), [1, 1, 0, 1]);
    let bar = svg.lines().find(|line| line.contains(r#"stroke-width="1.2""#)).unwrap().split('"').nth(1).unwrap();
    let ends: Vec<f64> = bar.split([',', ' ']).map(|number| number.parse().unwrap()).collect();
    assert!((ends[2] - ends[0] - 1.5 / 4.0 * (right - left)).abs() < 1.5);
}

#[test]
fn a_note_follows_its_object_reads_its_value_and_stays_text() {
    let desk = Desk::new();
    let notes = "[[notes]]\ntext = '<b> & {value} {other}'\nat = [3, 0.5, 0]\noffset = [0, -4]\n\
                 [[notes]]\ntext = \"Top\\nleft\"\nposition = [0, 0]";
    desk.write("ramp.toml", &format!("{RAMP}translate = [7, 2, 0]\n{notes}"));
    let (svg, [left, right]) = render(&desk, "--set legend.visible=false");
    let texts = texts(&svg);
    let [pinned, top, below] = &texts[..] else { panic!("{texts:?}") };
    assert_eq!([&pinned.0, &top.0, &below.0], ["&lt;b&gt; &amp; 30 {other}", "Top", "left"]);
    assert!((pinned.1 - (left + 0.75 * (right - left))).abs() < 1.5 && top.1 < 20.0 && top.2 < 30.0);
}

#[test]
fn the_caption_follows_the_steps_and_can_be_hidden() {
    let desk = Desk::new();
    write_run(&desk.path(""), &[1.0, 2.0, 3.0]);
    desk.render("run.pvd -o f.svg --motion steps --set caption=t={time:.2}s,{step}/{steps}");
    assert_eq!(
        [count(&desk.text("f_0001.svg"), "t=0.50s,2/3"), count(&desk.text("f_0002.svg"), "t=1.00s,3/3")],
        [1, 1]
    );
    desk.render("run.pvd -o a.svg --set caption=''");
    assert!(!desk.text("a.svg").contains("Time"));
}

#[test]
fn in_a_narrow_picture_a_wide_legend_keeps_off_a_long_model() {
    let desk = Desk::new();
    for size in ["360x600", "520x600", "700x500"] {
        let wide = "--set objects.0.contour.title=Displacements --set objects.0.contour.digits=6";
        desk.render(&format!("ramp.toml -o a.svg --size {size} {FITTED} {wide}"));
        desk.render(&format!("ramp.toml -o a.png --size {size} {FITTED} {wide}"));
        let svg = desk.text("a.svg");
        let scale: f64 = svg.split_once("scale(").unwrap().1.split(')').next().unwrap().parse().unwrap();
        let legend = texts(&svg).iter().map(|(_, x, _)| x * scale).fold(f64::MAX, f64::min);
        let [left, right] = ramp_ends(&desk.picture("a.png"));
        assert!(right + 2.0 < legend && right - left > 150.0, "{size}: {left} {right} {legend}");
    }
}

/// Read back by Poppler.
#[test]
fn a_chosen_font_is_in_every_format_and_a_missing_one_is_named() {
    let desk = Desk::new();
    let (status, errors) = desk.try_render("ramp.toml -o a.pdf --set font=Nonesuch");
    assert!(status == 1 && errors.contains("the font \"Nonesuch\" is not installed"), "{errors}");
    let font = drape::figure::installed_families().find(|name| name.contains("Serif")).unwrap();
    desk.write("ramp.toml", &format!("title = 'Illuminating titles'\naxes = {{}}\n{RAMP}"));
    let figure = "--size 4x2in --dpi 200";
    desk.render(&format!("ramp.toml -o plain.png {figure}"));
    for name in ["a.pdf", "a.png", "a.svg"] {
        desk.render(&format!("ramp.toml -o {name} {figure} --set font={}", font.replace(' ', "")));
    }
    let run = |words: &[&str]| {
        String::from_utf8(Command::new(words[0]).args(&words[1..]).current_dir(desk.path("")).output().unwrap().stdout)
            .unwrap()
    };
    let listed = run(&["pdffonts", "a.pdf"]);
    assert!(listed.contains(&format!("+{}", font.replace(' ', ""))) && !listed.contains("Ubuntu"), "{listed}");
    assert!(desk.text("a.svg").contains(&format!("font-family=\"&apos;{font}&apos;, ")));
    run(&["pdftoppm", "-r", "200", "-png", "-singlefile", "a.pdf", "back"]);
    let [back, direct, plain] = ["back.png", "a.png", "plain.png"].map(|name| desk.picture(name));
    assert!(share_apart(&back, &direct, 128) < 0.6 * share_apart(&back, &plain, 128));
}
