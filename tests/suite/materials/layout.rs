//! Faults and crowded outlines in the texture view.

use std::fmt::Write;

use super::*;

const GREY: [u8; 4] = [90, 90, 90, 255];
const FLAT_SIDE: u32 = 256;

/// The texture view of separate triangles on a grey picture.
fn texture_view(triangles: &[[[f32; 2]; 3]], setting: &str) -> RgbaImage {
    let (folder, mut text) = (Folder::new(), "mtllib a.mtl\nusemtl m\n".to_owned());
    for (index, uvs) in triangles.iter().enumerate() {
        writeln!(text, "v 0 0 {index}\nv 1 0 {index}\nv 0 1 {index}").unwrap();
        uvs.iter().for_each(|[u, v]| writeln!(text, "vt {u} {v}").unwrap());
        text += "f -3/-3 -2/-2 -1/-1\n";
    }
    folder.write("a.obj", text);
    folder.write("a.mtl", "newmtl m\nmap_Kd grey.png");
    folder.quarters("grey.png", [GREY; 4]);
    let words = "render a.obj -o out.png --size 512x256 --bare --set texture_view.visible=true --set".split(' ');
    assert!(drape(folder.0.path(), &words.chain([setting]).collect::<Vec<_>>()).status.success());
    image::open(folder.path("out.png")).unwrap().crop_imm(FLAT_SIDE, 0, FLAT_SIDE, FLAT_SIDE).into_rgba8()
}

#[test]
fn each_fault_is_marked_where_it_lies_however_small() {
    let upright = |u: f32, v: f32, side: f32| [[u, v], [u + side, v], [u, v + side]];
    let flipped = |[a, b, c]: [[f32; 2]; 3]| [a, c, b];
    let twice = upright(0.1, 0.6, 0.3);
    let triangles = [
        upright(0.1, 0.1, 0.3),
        flipped(upright(0.6, 0.1, 0.3)),
        twice,
        twice,
        [[0.6, 0.6]; 3],
        flipped(upright(0.8, 0.8, 1e-4)),
    ];
    let around = |picture: &RgbaImage, [u, v]: [f32; 2]| {
        let [x, y] = [u, 1.0 - v].map(|share| (share * FLAT_SIDE as f32) as u32 - 4);
        let pixels = (0..64).map(|at| picture[(x + at % 8, y + at / 8)].0.map(i32::from));
        pixels.max_by_key(|[r, g, b, _]| (r - g).abs() + (g - b).abs() + (b - r).abs()).unwrap()
    };
    let marked = texture_view(&triangles, "texture_view.layout=true");
    assert_eq!(around(&marked, [0.18, 0.18]), GREY.map(i32::from));
    assert!(matches!(around(&marked, [0.68, 0.18]), [190..256, 0..80, 0..80, _]), "flipped is red");
    assert!(matches!(around(&marked, [0.18, 0.68]), [0..80, _, 190..256, _]), "overlapping is blue");
    assert_eq!(around(&marked, [0.6, 0.6]), [0xf5, 0xc2, 0x1b, 255]);
    assert_eq!(around(&marked, [0.8, 0.8]), [0xe8, 0x3a, 0x3a, 255]);
    assert_eq!(around(&texture_view(&triangles, "texture_view.faults=false"), [0.68, 0.18]), GREY.map(i32::from));
}

#[test]
fn the_outlines_of_many_islands_leave_the_picture_to_be_seen() {
    let island = |index: u16| {
        [[0.0, 0.0], [0.9, 0.0], [0.0, 0.9]]
            .map(|[u, v]: [f32; 2]| [(f32::from(index % 40) + u) / 40.0, (f32::from(index / 40) + v) / 40.0])
    };
    let picture = texture_view(&Vec::from_iter((0..1600).map(island)), "texture_view.layout=true");
    let change: u32 = picture.pixels().map(|pixel| u32::from(pixel[2].abs_diff(GREY[2]))).sum();
    let is_orange = |pixel: &Rgba<u8>| pixel[0] > pixel[2] + 10;
    assert!(
        change / FLAT_SIDE.pow(2) < 12 && picture.pixels().filter(|pixel| is_orange(pixel)).count() > 5000,
        "{change}"
    );
}
