//! One grid, as GDAL writes it in many ways. tests/data/heights/make.py describes it.

use super::*;
use crate::formats::{is_picture, read_model};

fn path(name: &str) -> std::path::PathBuf {
    std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/heights").join(name)
}

#[test]
fn every_encoding_gives_the_same_heights_holes_and_place() {
    let plain = ["alpha.tif", "mask.tif", "void.tif", "vertical.tif", "lzma.tif", "half.tif", "world.tif"];
    let lerc = ["lerc.tif", "lerc_deflate.tif", "lerc_zstd.cog"];
    for name in [&plain[..], &lerc, &["bands.tif", "bands_planar.tif", "bands_lerc.tif"]].concat() {
        assert!(!is_picture(&path(name)), "{name}");
        let model = read_model(&path(name), &ReadContext::default()).unwrap();
        assert_eq!(model.fields.len(), 3 + usize::from(name.starts_with("bands")), "{name}");
        assert_eq!(model.mesh.point(21), DVec3::new(500_015.0, 4_100_165.0, 121.0), "{name}");
        for (field, value) in
            model.fields[..model.fields.len() - 2].iter().zip([|height| height, |height| 2.0 * (height - 50.0)])
        {
            let values = field.read(&Default::default()).unwrap().values;
            let found = (0..values.len()).map(|at| Some(values.get(at)).filter(|value| !value.is_nan()));
            let wanted = (0..360).map(|at| (!(22..24).contains(&at)).then(|| value(f64::from(100 + at))));
            assert_eq!(found.collect::<Vec<_>>(), wanted.collect::<Vec<_>>(), "{name}");
        }
    }
}

#[test]
fn a_pictures_mask_is_its_alpha_at_every_level() {
    let file = crate::formats::images::ImageFile::open(&Source::open(&path("masked_picture.tif")).unwrap()).unwrap();
    // The picture has ten texels to a cell, and its reduction five.
    for (raster, side) in [(&file.raster, 10), (&file.reductions[0].1, 5)] {
        let image = raster.read_whole(&Default::default()).unwrap();
        let is_clear = |cell: &u32| image.rgba(cell % 20 * side + side / 2, cell / 20 * side + side / 2)[3] == 0;
        assert_eq!((0..360).filter(is_clear).collect::<Vec<_>>(), [22, 23]);
        assert_eq!(image.rgba(image.width - 1, image.height - 1), [200, 200, 200, 255]);
    }
}

#[test]
fn a_world_file_may_turn_the_grid_and_be_named_in_any_way() {
    for name in ["a.TFW", "a.tifw", "a.wld"] {
        let folder = tempfile::tempdir().unwrap();
        std::fs::copy(path("world.tif"), folder.path().join("a.tif")).unwrap();
        let read_with = |text: &str| {
            std::fs::write(folder.path().join(name), text).unwrap();
            read_model(&folder.path().join("a.tif"), &ReadContext::default())
        };
        let model = read_with("4\r\n3\r\n1,5\r\n-2\r\n1000\r\n2000\r\n").unwrap();
        assert_eq!([1, 20].map(|at| model.mesh.point(at).truncate().to_array()), [[1004.0, 2003.0], [1001.5, 1998.0]]);
        assert_eq!(model.files.len(), 2);
        assert!(read_with("4\n3\nx").unwrap_err().to_string().contains("line 3: expected a world file's six numbers"));
    }
}

#[test]
fn a_void_is_a_depth_only_among_others_as_deep() {
    let holes = |heights: &mut [f32]| {
        voids::mask_voids(heights);
        heights.iter().filter(|height| height.is_nan()).count()
    };
    assert_eq!(holes(&mut [-32768.0, -32767.0, -9999.0, 5.0]), 3);
    assert_eq!(holes(&mut [-32768.0, -9999.0, -10900.0]), 1);
    assert_eq!(holes(&mut [-32767.0, -32000.0, 32767.0]), 0);
}

#[test]
fn damaged_files_are_refused_or_read_without_a_panic() {
    let mut random = fastrand::Rng::with_seed(3);
    for name in ["lerc.tif", "bands_lerc.tif", "bands_planar.tif", "mask.tif", "lzma.tif"] {
        let original = std::fs::read(path(name)).unwrap();
        let outcomes = (0..150).map(|_| {
            let mut bytes = original.clone();
            bytes[random.usize(..original.len())] = random.u8(..);
            read(name, bytes).is_ok()
        });
        assert!((1..150).contains(&outcomes.filter(|&is_read| is_read).count()), "{name}");
    }
}
