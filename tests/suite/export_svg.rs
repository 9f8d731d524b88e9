//! SVG, read back by a point-in-polygon test that shares nothing with the writer.

use glam::DVec2;
use quick_xml::events::Event;

use crate::export_support::{BEAMS, Desk, HOT_CUBE, RAMP};

fn attribute<'a>(element: &'a str, name: &str) -> Option<&'a str> {
    element.split_once(&format!(" {name}=\""))?.1.split('"').next()
}

fn subpaths(element: &str) -> Vec<Vec<DVec2>> {
    let points = |subpath: &str| {
        let numbers: Vec<f64> = subpath.trim_end_matches('z').split([' ', 'L']).map(|it| it.parse().unwrap()).collect();
        numbers.chunks(2).map(DVec2::from_slice).collect()
    };
    attribute(element, "d").unwrap().split('M').skip(1).map(points).collect()
}

/// The filled paths, with their colours.
pub fn fills(svg: &str) -> Vec<(&str, Vec<Vec<DVec2>>)> {
    let filled = svg.lines().filter(|line| line.starts_with("<path fill=\"#"));
    filled.map(|line| (attribute(line, "fill").unwrap(), subpaths(line))).collect()
}

fn holds(rings: &[Vec<DVec2>], point: DVec2) -> bool {
    let crossing = |side: &[DVec2]| {
        let turn = (side[1] - side[0]).perp_dot(point - side[0]);
        let rise = i32::from(side[1].y > point.y) - i32::from(side[0].y > point.y);
        if turn * f64::from(rise) > 0.0 { rise } else { 0 }
    };
    rings.iter().flat_map(|ring| ring.windows(2)).map(crossing).sum::<i32>() != 0
}

#[test]
fn bands_are_merged_polygons_with_exact_edges() {
    let desk = Desk::new();
    desk.render("ramp.toml -o a.svg --bare --size 400x200");
    let svg = desk.text("a.svg");
    let area = |ring: &Vec<DVec2>| ring.windows(2).map(|side| side[0].perp_dot(side[1]) / 2.0).sum::<f64>();
    let areas: Vec<_> = fills(&svg).iter().map(|(color, rings)| (*color, rings.iter().map(area).collect())).collect();
    assert_eq!(areas, [("#0000ff", vec![15000.0]), ("#00ff00", vec![24000.0]), ("#ff0000", vec![1000.0])]);
}

#[test]
fn hidden_parts_are_gone_and_the_rest_matches_the_picture() {
    let desk = Desk::new();
    let object = |kind: &str, field: &str, rest: &str| {
        format!(
            "[[objects]]\nshape = {{ kind = '{kind}' }}\nmaterial.diffuse = [1, 1, 1]\ncontour = {{ field = '{field}', {rest} }}\n"
        )
    };
    // The shapes pass through each other, and the far side of the sphere shows through a hidden band.
    let objects = [
        object("torus", "x", "bands = 5") + "scale = [1.3, 1.3, 1.3]\n",
        object("sphere", "y", "bands = 7, hidden = [4]"),
        object("plane", "y", "colors = ['#ff0000', '#00ff00']") + "scale = [9, 9, 9]\nrotate.degrees = 25\n",
    ];
    let head =
        "version = 1\nbackground = '#ffffff'\nantialias = false\ncamera.eye = [1, 2, 4]\nlighting.enabled = false\n";
    desk.write("scene.toml", &format!("{head}{}", objects.concat()));
    desk.render("scene.toml -o a.svg --bare --size 160x120");
    desk.render("scene.toml -o a.png --bare --size 160x120");
    let (svg, picture) = (desk.text("a.svg"), desk.picture("a.png"));
    let fills = fills(&svg);
    let is_wrong = |&(x, y, pixel): &(u32, u32, &image::Rgba<u8>)| {
        let center = DVec2::new(x.into(), y.into()) + 0.5;
        let covering: Vec<_> = fills.iter().filter(|(_, rings)| holds(rings, center)).map(|fill| fill.0).collect();
        let drawn = format!("#{:02x}{:02x}{:02x}", pixel[0], pixel[1], pixel[2]);
        covering != Vec::from_iter(Some(&*drawn).filter(|&drawn| drawn != "#ffffff"))
    };
    let wrong = picture.enumerate_pixels().filter(is_wrong).count();
    assert!(fills.len() > 8 && wrong < 160 * 120 / 200, "{wrong} pixels differ");
}

#[test]
fn isolines_stop_behind_what_covers_them() {
    let desk = Desk::new();
    desk.write("scene.toml", &format!("{RAMP}[[objects]]\nfile = 'ramp.vtk'\ntranslate = [1, 0.75, 1]"));
    desk.render("scene.toml -o a.svg --bare --size 400x200 --set objects.0.contour.isolines=true");
    let svg = desk.text("a.svg");
    let lines = svg.lines().filter(|line| attribute(line, "class") == Some("isoline")).flat_map(subpaths);
    let spans: Vec<_> = lines.map(|line| [line[0].x, line[0].y.min(line[1].y), line[0].y.max(line[1].y)]).collect();
    assert_eq!(spans, [[10.0, 50.0, 150.0], [250.0, 75.0, 150.0]]);
}

#[test]
fn a_title_stays_text() {
    let desk = Desk::new();
    desk.render("ramp.toml -o a.svg --set objects.0.contour.title=\"<b>&\\u0001x\"");
    let svg = desk.text("a.svg");
    let (mut reader, mut names) = (quick_xml::Reader::from_str(&svg), Vec::new());
    loop {
        match reader.read_event().unwrap() {
            Event::Start(element) => names.push(element.name().0.to_owned()),
            Event::Eof => break,
            _ => {}
        }
    }
    assert!(svg.contains(">&lt;b&gt;&amp; x<") && svg.contains(">25<"), "{svg}");
    assert!(names.iter().all(|name| [&b"svg"[..], b"g", b"text"].contains(&&name[..])));
}

/// The polylines of one class, each with its colour.
fn strokes<'a>(svg: &'a str, class: &str) -> Vec<(&'a str, Vec<DVec2>)> {
    let lines = svg.lines().filter(|line| attribute(line, "class") == Some(class));
    lines
        .flat_map(|line| subpaths(line).into_iter().map(|points| (attribute(line, "stroke").unwrap(), points)))
        .collect()
}

#[test]
fn beams_and_points_are_banded_and_stop_behind_a_surface() {
    let desk = Desk::new();
    desk.write("beams.vtk", BEAMS);
    desk.write("points.vtk", &BEAMS.replace("LINES", "VERTICES"));
    desk.write("scene.toml", &format!("{RAMP}[[objects]]\nfile = 'ramp.vtk'\ntranslate = [3, 0, 1]"));
    let spans = |file: &str, class: &str| {
        desk.render(&format!("scene.toml -o a.svg --bare --size 500x200 --set objects.0.file={file}"));
        let svg = desk.text("a.svg");
        let span = |(color, line): (&str, Vec<DVec2>)| format!("{color} {:.0} to {:.0}", line[0], line[line.len() - 1]);
        strokes(&svg, class).into_iter().map(span).collect::<Vec<_>>()
    };
    let lines =
        ["#0000ff [300, 100] to [350, 100]", "#0000ff [450, 50] to [450, 25]", "#00ff00 [60, 100] to [300, 100]"];
    assert_eq!(spans("beams.vtk", "lines"), [&lines[..], &["#ff0000 [50, 100] to [60, 100]"]].concat());
    assert_eq!(spans("points.vtk", "points"), ["#0000ff [450, 25] to [450, 25]", "#ff0000 [50, 100] to [50, 100]"]);
}

#[test]
fn a_ghost_is_its_outline_around_a_slice_with_isolines() {
    let desk = Desk::new();
    desk.write("cube.vtk", HOT_CUBE);
    let contour = "--set objects.0.contour={field='t',edges=[0,50,100],isolines=true,isoline_labels=true}";
    desk.render(&format!("cube.vtk -o a.svg --set objects.0.extracts=[{{kind='slice'}}] {contour}"));
    let svg = desk.text("a.svg");
    assert_eq!((fills(&svg).len(), strokes(&svg, "isoline").len(), svg.matches(">50<").count()), (2, 1, 2));
    assert!(!strokes(&svg, "edges").is_empty() && !svg.contains("<image"));
}

#[test]
fn a_fan_of_thin_triangles_hides_just_what_is_behind_it() {
    let desk = Desk::new();
    let rim = (0..3000).map(|step| (f64::from(step) * std::f64::consts::TAU / 3000.0).sin_cos());
    let points: String = rim.map(|(sin, cos)| format!("v {} {} 1\n", 2.0 + 0.4 * cos, 0.5 + 0.4 * sin)).collect();
    let faces: String = (0..3000).map(|step| format!("f 1 {} {}\n", step + 2, (step + 1) % 3000 + 2)).collect();
    desk.write("cone.obj", &format!("v 2.1 0.5 2\n{points}{faces}"));
    desk.write("scene.toml", &format!("{RAMP}[[objects]]\nfile = 'cone.obj'\nmaterial.diffuse = [1, 1, 0]"));
    desk.render("scene.toml -o a.svg --bare --size 400x200");
    let svg = desk.text("a.svg");
    let area = |color: &str| {
        let rings = fills(&svg).into_iter().filter(|fill| fill.0 == color).flat_map(|fill| fill.1);
        rings.map(|ring| ring.windows(2).map(|side| side[0].perp_dot(side[1]) / 2.0).sum::<f64>()).sum::<f64>()
    };
    let disc = std::f64::consts::PI * 1600.0;
    assert!((area("#ffff00") - disc).abs() < 10.0 && (area("#00ff00") - (24000.0 - disc)).abs() < 10.0);
}

#[test]
fn a_picture_is_a_bitmap_under_vector_lines_and_text() {
    use base64::Engine;
    let desk = Desk::new();
    image::RgbaImage::from_pixel(2, 2, [0, 200, 0, 255].into()).save(desk.path("green.png")).unwrap();
    let settings = "--set objects.0.texture.file=green.png --set objects.0.contour.isolines=true --size 400x200";
    desk.render(&format!("ramp.toml -o a.svg {settings}"));
    let svg = desk.text("a.svg");
    let encoded = svg.split_once("base64,").unwrap().1.split('"').next().unwrap();
    let bitmap = image::load_from_memory(&base64::engine::general_purpose::STANDARD.decode(encoded).unwrap()).unwrap();
    assert_eq!(bitmap.into_rgb8().get_pixel(100, 100).0, [0, 200, 0]);
    assert!(strokes(&svg, "isoline").len() == 2 && svg.contains(">25<") && fills(&svg).is_empty());
}
