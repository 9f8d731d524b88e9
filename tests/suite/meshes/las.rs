//! Lidar files that laspy wrote. tests/data/meshes/make.py has their values.

use drape::data::ModelKind;

use super::*;

const FILES: [(&str, &[u8]); 2] = [
    ("a.las", include_bytes!("../../data/meshes/legacy.las")),
    ("a.LAZ", include_bytes!("../../data/meshes/extended.laz")),
];

#[test]
fn points_keep_their_millimetres_colours_and_attributes() {
    for (name, bytes) in FILES {
        let model = parse(name, bytes);
        let mesh = &model.points.as_ref().unwrap().mesh;
        assert_eq!((model.kind, mesh.primitive_count()), (ModelKind::Survey, 4));
        assert!(mesh.point(3).distance(DVec3::new(512_348.001, 5_412_354.002, 97.003)) < 1e-6);
        assert_eq!(mesh.colors.as_ref().unwrap()[3], [252, 3, 7, 255]);
        let second = |field: &drape::data::Field| field.read(&Default::default()).unwrap().magnitude(1);
        let found: Vec<_> = model.fields.iter().map(|field| format!("{} {:.3}", field.name, second(field))).collect();
        let wanted = "height 99.003, intensity 1000.000, classification 3.000, return_number 2.000, \
                      number_of_returns 5.000, gps_time 300000000.250, echo 9.500";
        assert_eq!(found.join(", "), wanted);
        assert_eq!(messages(&model), ["points left out because the file marks them as withheld: 1"]);
    }
}

#[test]
fn cut_files_are_refused_and_damaged_ones_never_panic() {
    let mut random = fastrand::Rng::with_seed(8);
    for (name, bytes) in FILES {
        assert!((1..bytes.len() - 30).step_by(7).all(|length| try_parse(name, &bytes[..length]).is_err()));
        for _ in 0..400 {
            let mut damaged = bytes.to_vec();
            damaged[random.usize(..bytes.len())] = random.u8(..);
            _ = try_parse(name, damaged);
        }
    }
}
