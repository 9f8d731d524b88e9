//! SVG, read back by a point-in-polygon test that shares nothing with the writer.

use glam::DVec2;
use quick_xml::events::Event;

use crate::export_support::{Desk, RAMP};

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
fn fills(svg: &str) -> Vec<(&str, Vec<Vec<DVec2>>)> {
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
