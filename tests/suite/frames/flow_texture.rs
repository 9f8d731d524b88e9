//! The flow texture of a vortex, whose streamlines are circles.

use drape::render::{Frame, Quality, pixels_off};
use glam::DVec2;
use image::{RgbaImage, imageops};

use super::{SIZE, Studio};

/// A plane of `side` by `side` points that fills the picture. The flow turns about its middle and also leaves it.
fn vortex(magnitude: f64, side: u32) -> (Studio, tempfile::TempDir) {
    let (folder, count) = (tempfile::tempdir().unwrap(), side * side);
    let place = |index: u32| [index % side, index / side].map(|at| 4.0 * f64::from(at) / f64::from(side - 1) - 2.0);
    let points: String = (0..count).map(place).map(|[x, y]| format!("{x} {y} 0\n")).collect();
    let vector = |[x, y]: [f64; 2]| format!("{:e} {:e} {magnitude:e}\n", -y * magnitude, x * magnitude);
    let flow: String = (0..count).map(place).map(vector).collect();
    let text = format!(
        "# vtk DataFile Version 3.0\nvortex\nASCII\nDATASET STRUCTURED_GRID\nDIMENSIONS {side} {side} 1\n\
         POINTS {count} float\n{points}POINT_DATA {count}\nVECTORS flow double\n{flow}"
    );
    let path = folder.path().join("vortex.vtk");
    std::fs::write(&path, text).unwrap();
    let studio = Studio::new(&format!(
        "lighting.enabled = false\ncamera = {{ eye = [0, 0, 4], up = [0, 1, 0], projection = 'orthographic', height = 2 }}\n\
         [[objects]]\nfile = '{}'\nmaterial.diffuse = [1, 1, 1]\nflow_texture = {{ field = 'flow' }}\n\
         contour = {{ field = 'x', range = [-2, 2], colors = ['#2080c0', '#2080c0'] }}",
        path.display()
    ));
    (studio, folder)
}

/// Of the green channel, at a place from the middle.
fn green(picture: &RgbaImage, at: DVec2) -> f64 {
    let at = at + SIZE.as_dvec2() / 2.0 - 0.5;
    imageops::interpolate_bilinear(picture, at.x as f32, at.y as f32).unwrap()[1].into()
}

/// Between the two figures that `pair` gives, over a ring of places about the middle.
fn correlation(pair: impl Fn(DVec2) -> [f64; 2]) -> f64 {
    let places = (0..4000).map(|index| DVec2::from_angle(f64::from(index)) * (15.0 + f64::from(index) / 140.0));
    let pairs: Vec<_> = places.map(|at| DVec2::from(pair(at))).collect();
    let mean = pairs.iter().sum::<DVec2>() / pairs.len() as f64;
    let squares: DVec2 = pairs.iter().map(|pair| (pair - mean).powf(2.0)).sum();
    pairs.iter().map(|pair| (pair - mean).element_product()).sum::<f64>() / squares.element_product().sqrt()
}

#[test]
fn streaks_follow_the_flow_and_keep_the_bands_hue() {
    for (magnitude, quality, least) in
        [(1.0, Quality::Final, 0.8), (1e-25, Quality::Final, 0.8), (1.0, Quality::Draft, 0.45)]
    {
        let picture = vortex(magnitude, 2).0.draw(quality);
        let apart = |step: &dyn Fn(DVec2) -> DVec2| correlation(|at| [green(&picture, at), green(&picture, step(at))]);
        let along = apart(&|at| DVec2::from_angle(5.0 / at.length()).rotate(at));
        let across = apart(&|at| at + 5.0 * at.normalize());
        assert!(along > least && across.abs() < 0.25, "{along} along and {across} across");

        assert!(picture.pixels().all(|pixel| pixel[0] < pixel[1] && pixel[1] < pixel[2]));
        let greens = || picture.pixels().map(|pixel| f64::from(pixel[1]) - 128.0);
        let count = f64::from(SIZE.element_product());
        let (shift, spread) = (greens().sum::<f64>() / count, (greens().map(|it| it * it).sum::<f64>() / count).sqrt());
        assert!(shift.abs() < 12.0 && spread > 20.0, "{shift} and {spread}");
    }
}

#[test]
fn tiles_and_larger_scales_show_the_same_streaks_and_the_probe_follows_them() {
    let (mut studio, _folder) = vortex(1.0, 2);
    let small = studio.draw_whole_and_tiled(Frame::of_size(SIZE));
    let large = studio.draw_whole_and_tiled(Frame { scale: 3.0, ..Frame::of_size(SIZE * 3) });
    let shrunk = imageops::thumbnail(&large, SIZE.x, SIZE.y);
    let likeness = correlation(|at| [green(&small, at), green(&shrunk, at)]);
    assert!(likeness > 0.85, "{likeness}");
    assert!(studio.explain(130, 40).to_string().contains("Flow texture"));
}

#[test]
fn a_dense_mesh_shows_the_streaks_of_a_coarse_one() {
    let [coarse, dense] = [2, 200].map(|side| vortex(1.0, side).0.draw(Quality::Final));
    let off = pixels_off(&dense, &coarse, false);
    assert!(off < 100, "{off}");
}
