//! Lines, points, ghosts and single-sided materials, against their geometry.

use std::fmt::Write;

use drape::base::Patience;
use drape::render::{Frame, Quality};
use glam::{DVec2, DVec3, dvec2};
use image::{Rgba, RgbaImage};

use super::{SIZE, Studio, changes};

const BLACK: Rgba<u8> = Rgba([0, 0, 0, 255]);
const BANDS: &str = "contour = { field = 'x', edges = [-2, -0.5, 1, 2], colors = ['#ff0000', '#00ff00', '#0000ff'] }";

/// A white model on black, with 50 pixels to the unit and the origin in the middle.
fn showing(obj: &str, settings: &str) -> (Studio, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model.obj");
    std::fs::write(&path, obj).unwrap();
    std::fs::write(path.with_extension("mtl"), "newmtl front\nnewmtl back").unwrap();
    let studio = Studio::new(&format!(
        "background = [0, 0, 0]\ncamera = {{ eye = [0, 0, 4], up = [0, 1, 0], projection = 'orthographic', height = 2 }}\n\
         [[objects]]\nfile = '{}'\nmaterial.diffuse = [1, 1, 1]\n{settings}",
        path.display()
    ));
    (studio, folder)
}

fn vertices(points: impl IntoIterator<Item = DVec3>) -> String {
    points.into_iter().fold(String::new(), |mut text, point| {
        writeln!(text, "v {} {} {}", point.x, point.y, point.z).unwrap();
        text
    })
}

/// Checks that just those pixels are drawn whose centres have a negative `distance`, in pixels, but for the `doubt`.
fn assert_covers(picture: &RgbaImage, doubt: f64, distance: impl Fn(DVec2) -> f64) {
    let size = dvec2(picture.width().into(), picture.height().into());
    for (x, y, pixel) in picture.enumerate_pixels() {
        let distance = distance((dvec2(x.into(), y.into()) + 0.5 - size / 2.0) * dvec2(1.0, -1.0));
        assert!(distance.abs() <= doubt || (*pixel != BLACK) == (distance < 0.0), "{x}, {y} is {distance} outside");
    }
}

#[test]
fn a_polyline_covers_what_lies_within_half_its_width_at_any_scale() {
    let arc = (0..=20).map(|step| dvec2(0.9, 0.0) + 0.7 * DVec2::from_angle(3.0 - 0.2 * f64::from(step)));
    let path: Vec<_> = [dvec2(-1.7, -0.6), dvec2(-1.0, 0.7), dvec2(-0.8, -0.7)].into_iter().chain(arc).collect();
    let indices: String = (1..=path.len()).map(|index| format!(" {index}")).collect();
    let obj = vertices(path.iter().map(|point| point.extend(0.2 * point.y))) + "l" + &indices;
    let (mut studio, _folder) = showing(&obj, "lines.width = 9");
    for scale in [1, 3] {
        let picture = studio.draw_whole_and_tiled(Frame { scale: scale as f32, ..Frame::of_size(SIZE * scale) });
        assert_covers(&picture, 0.4 * f64::from(scale), |at| {
            let from_segment = |ends: &[DVec2]| {
                let [from, to] = [ends[0], ends[1]].map(|end| end * 50.0 * f64::from(scale));
                at.distance(from.lerp(to, ((at - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0)))
            };
            path.windows(2).map(from_segment).fold(f64::MAX, f64::min) - 4.5 * f64::from(scale)
        });
    }
}

#[test]
fn a_line_has_exact_bands_and_is_picked_and_explained() {
    let (mut studio, _folder) =
        showing("v -3 0 0\nv 0.4 0 0\nv 3 0 0\nl 1 2 3", &format!("lines = {{ width = 8, tubes = false }}\n{BANDS}"));
    for quality in [Quality::Final, Quality::Draft] {
        let picture = studio.draw(quality);
        assert_eq!((changes(&picture), picture[(100, 47)].0), (vec![75, 150], [0, 255, 0, 255]));
    }
    let stage = studio.stage();
    let pick = |y| studio.workspace.pick(&stage, SIZE, dvec2(160.0, y), Patience::Forever);
    assert!((pick(53.0)[0].value().unwrap() - 1.2).abs() < 1e-6 && pick(59.0).is_empty());

    // A tube's normal turns from the viewer to its side.
    studio.set("objects.0.lines.tubes=true");
    let layer = studio.explain(160, 47).layers.remove(0);
    assert!(layer.triangle == 1 && (layer.normal.y - 2.5 / 4.0).abs() < 0.01, "{layer:#?}");
}

#[test]
fn a_line_that_passes_the_eye_is_cut_and_one_in_a_surface_shows() {
    let obj = "v 0 -0.2 -9\nv 0 -0.2 9\nv -9 -0.2 -9\nv 9 -0.2 -9\nv 0 -0.2 20\nl 1 2\nf 3 5 4";
    let (mut studio, _folder) =
        showing(obj, "lines = { width = 6, tubes = false }\nmaterial.ambient = [0.3, 0.3, 0.3]");
    studio.set("camera.projection=perspective");
    let picture = studio.draw(Quality::Final);
    let width = |y| (0..SIZE.x).filter(|&x| picture[(x, y)].0 == [255; 4]).count();
    assert_eq!([width(20), width(70), width(99)], [0, 6, 6]);
}

#[test]
fn points_are_discs_and_a_hidden_band_uncovers_those_behind() {
    let obj = "v -1.2 0.3 0\nv 1.6 -0.5 0\nv 0.98 0 1\nv 1.02 0 -1\n";
    let (mut studio, _folder) = showing(obj, &format!("points = {{ size = 20, depth_shading = false }}\n{BANDS}"));
    let centers = [dvec2(-60.0, 15.0), dvec2(80.0, -25.0), dvec2(49.0, 0.0), dvec2(51.0, 0.0)];
    let picture = studio.draw_whole_and_tiled(Frame::of_size(SIZE));
    assert_covers(&picture, 0.01, |at| {
        centers.iter().map(|center| center.distance(at)).fold(f64::MAX, f64::min) - 10.0
    });
    assert_eq!([picture[(40, 35)].0, picture[(150, 50)].0], [[255, 0, 0, 255], [0, 255, 0, 255]]);
    assert_eq!(studio.explain(150, 50).layers[0].triangle, 2);

    studio.set("objects.0.contour.hidden=[1]");
    assert_eq!(studio.draw(Quality::Draft)[(150, 50)].0, [0, 0, 255, 255]);
    let stage = studio.stage();
    let picks = studio.workspace.pick(&stage, SIZE, dvec2(150.0, 50.0), Patience::Forever);
    assert_eq!(picks.iter().map(|pick| pick.nearest_point()).collect::<Vec<_>>(), [Some(3)]);
}

/// `count` points spread evenly over a sphere with a radius of 45 pixels.
fn ball(count: u32) -> String {
    vertices((0..count).map(|index| {
        let z = 1.0 - (2.0 * f64::from(index) + 1.0) / f64::from(count);
        0.9 * (DVec2::from_angle(2.399_963 * f64::from(index)) * (1.0 - z * z).sqrt()).extend(z)
    }))
}

#[test]
fn the_draft_of_a_dense_cloud_is_closed_and_has_its_bands_in_place() {
    let (mut studio, _folder) = showing(&ball(90_000), &format!("points.depth_shading = false\n{BANDS}"));
    let picture = studio.draw(Quality::Draft);
    assert_covers(&picture, 2.0, |at| at.length() - 46.0);
    assert_eq!([72, 78].map(|x| picture[(x, 50)].0), [[255, 0, 0, 255], [0, 255, 0, 255]]);
}

#[test]
fn a_cloud_closes_by_itself_and_depth_shading_shows_its_shape() {
    let (mut studio, _folder) = showing(&ball(3000), "");
    for antialias in [true, false] {
        studio.set(&format!("antialias={antialias}"));
        let picture = studio.draw_whole_and_tiled(Frame::of_size(SIZE));
        assert_covers(&picture, 3.0, |at| at.length() - 48.0);
        let brightness = |x: u32| (45..55).map(|y| u32::from(picture[(x, y)][0])).sum::<u32>() / 10;
        assert!(brightness(100) > 230 && brightness(140) + 30 < brightness(100) && brightness(140) < brightness(59));
        assert!(studio.explain(120, 40).layers[0].position.z > 0.6);
    }
}

#[test]
fn a_ghost_is_faint_and_leaves_what_is_inside_its_own_colour() {
    let mut studio = Studio::new(
        "background = [0, 0, 0]\ncamera = { eye = [0, 0, 4], projection = 'orthographic', height = 2 }\nobjects = [\n\
         { shape = { kind = 'box' }, rotate = { degrees = 20 }, skin = 'ghost' },\n\
         { shape = { kind = 'plane', size = [0.4, 0.4] }, material = { diffuse = [1, 0, 0], unlit = true } }]",
    );
    let picture = studio.draw(Quality::Final);
    let [inside, middle, rim] = [100, 115, 148].map(|x| picture[(x, 50)].0);
    assert!(
        inside == [255, 0, 0, 255] && middle[2] > 8 && rim[2] > middle[2] + 15 && rim[2] < 80,
        "{middle:?} {rim:?}"
    );
}

#[test]
fn a_single_sided_face_is_neither_drawn_nor_picked_from_behind_even_when_mirrored() {
    // Two faces that lie back to back are each single-sided.
    let obj = "mtllib model.mtl\nv -2 -1 0\nv 2 -1 0\nv 0 1 0\nusemtl front\nf 1 2 3\nusemtl back\nf 3 2 1";
    let (mut studio, _folder) = showing(obj, "");
    for (eye, scale, triangle) in [(4, 1, 0), (-4, 1, 1), (4, -1, 0)] {
        studio.set(&format!("camera.eye=[0,0,{eye}]"));
        studio.set(&format!("objects.0.scale=[{scale},1,1]"));
        let stage = studio.stage();
        let picks = studio.workspace.pick(&stage, SIZE, dvec2(100.5, 50.5), Patience::Forever);
        assert_eq!(picks.iter().map(|pick| pick.hit.triangle).collect::<Vec<_>>(), [triangle]);
        assert_eq!(studio.explain(100, 50).layers[0].triangle, triangle);
    }
}
