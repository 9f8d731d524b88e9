use std::sync::{Arc, Mutex};

use drape::data::Wrap;
use glam::{Vec2, Vec4};

use super::obj::SQUARE;
use super::*;

/// A triangle whose one material has these statements, beside two pictures.
fn with_statements(statements: &str) -> Model {
    let (obj, mtl) = (format!("mtllib m.mtl\n{SQUARE}usemtl m\nf 1 2 3\n"), format!("newmtl m\n{statements}"));
    read_files(&[("a.obj", obj.as_bytes()), ("m.mtl", mtl.as_bytes()), ("Old Wood.png", b"."), ("mask.png", b".")])
}

fn converted(statements: &str) -> Material {
    material(&with_statements(statements), 0).clone()
}

#[test]
fn library_names_may_have_spaces_quotes_and_company() {
    for names in [
        "my lib.mtl",
        "\"my lib.mtl\"",
        r"my\ lib.mtl",
        r"C:\work\MY LIB.MTL",
        "b.mtl my lib.mtl",
        "\"b.mtl\" \"my lib.mtl\"",
    ] {
        let obj = format!("{SQUARE}usemtl red paint\nf 1 2 3\nmtllib {names}\n");
        let library = b"newmtl red paint\nKd 1 0 0\nnewmtl other";
        let model = read_files(&[("a.obj", obj.as_bytes()), ("my lib.mtl", library), ("b.mtl", b"newmtl b")]);
        assert_eq!((material(&model, 0).diffuse, model.warnings.len()), (Vec4::new(1.0, 0.0, 0.0, 1.0), 0), "{names}");
    }
}

#[test]
fn picture_names_may_be_written_in_any_way() {
    for name in
        ["Old Wood.png", "\"Old Wood.png\"", r".\old wood.PNG", r"D:\maps\Old Wood.png", "-bm 1 -s 1 1 Old Wood.png"]
    {
        assert!(picture(&with_statements(&format!("MAP_KD {name}")), 0).name().ends_with("Old Wood.png"), "{name}");
    }
}

#[test]
fn pictures_lie_beside_their_library() {
    let obj = format!("mtllib sub\\m.mtl\n{SQUARE}usemtl m\nf 1 2 3\n");
    let files =
        [("a.obj", obj.as_bytes()), ("sub/m.mtl", b"newmtl m\nmap_Kd p.png"), ("sub/p.png", b"."), ("p.png", b".")];
    assert!(picture(&read_files(&files), 0).name().ends_with("sub/p.png"));
}

#[test]
fn one_material_needs_no_usemtl() {
    let obj = format!("mtllib m.mtl\n{SQUARE}f 1 2 3\n");
    assert_eq!(material(&read_files(&[("a.obj", obj.as_bytes()), ("m.mtl", b"newmtl only")]), 0).name, "only");
}

#[test]
fn opacity_follows_what_exporters_mean() {
    let cases =
        [("Tr 1", 1.0), ("Tr 0", 1.0), ("Tr 0.25", 0.75), ("d 0.5\nTr 0.9", 0.5), ("d -halo 0.5", 0.5), ("d 0", 1.0)];
    for (statements, opacity) in cases {
        assert_eq!(converted(statements).diffuse.w, opacity, "{statements}");
    }
}

#[test]
fn a_pictures_alpha_counts_with_or_without_map_d() {
    assert_eq!(converted("map_Kd mask.png").alpha_mode, drape::data::AlphaMode::Blend);
    assert!(matches!(picture(&with_statements("map_Kd mask.png\nmap_d mask.png"), 0), PictureSource::File(_)));
    let model = with_statements("map_Kd Old Wood.png\nmap_d mask.png");
    assert!(
        matches!(picture(&model, 0), PictureSource::Masked { color: Some(_), opacity } if opacity.name().ends_with("mask.png"))
    );
}

#[test]
fn odd_values_give_sensible_materials() {
    assert_eq!(converted("map_Kd mask.png").diffuse, Vec4::ONE);
    assert_eq!(converted("Kd 0 0 0\nmap_Kd mask.png").diffuse, Vec4::ONE);
    assert_eq!(converted("Kd 255 0 51").diffuse, Vec4::new(1.0, 0.0, 0.2, 1.0));
    assert_eq!(converted("Ka 1 1 1\nKd 1 0 0").ambient, Vec3::X);
    assert_eq!(converted("Ka 0.3").ambient, Vec3::splat(0.3));
    for dull in ["", "Ns 0", "Ns 50\nillum 1"] {
        assert_eq!(converted(&format!("Ks 1 1 1\n{dull}")).specular, Vec3::ZERO);
    }
    let shiny = converted("Ks 0.5 0.5 0.5\nNs 900");
    assert_eq!((shiny.specular, shiny.shininess), (Vec3::splat(0.5), 128.0));
}

#[test]
fn texture_options_are_followed() {
    let texture = converted("map_Kd -clamp on -o 0.5 0.25 -s 2 3 1 -mm 0 1 mask.png").texture.unwrap();
    assert_eq!(texture.sampler.wrap, [Wrap::ClampToEdge; 2]);
    assert_eq!(texture.uv_transform.transform_point2(Vec2::ONE), Vec2::new(2.5, 3.25));
}

#[test]
fn what_is_missing_or_unreadable_is_named() {
    let model = with_statements("Kd red\nmap_Kd maps\\gone.png\ndisp mask.png");
    assert!(messages(&model)[0].ends_with("m.mtl: line 2: the value \"red\" was not understood"));
    assert_eq!(model.warnings[1].missing_file, Some("maps/gone.png".into()));
    assert_eq!(messages(&model)[2], "material maps that are not drawn: disp");
    let model = parse("a.obj", format!("mtllib gone.mtl\n{SQUARE}usemtl m\nf 1 2 3\n"));
    assert_eq!(messages(&model), ["the material library \"gone.mtl\" was not found"]);
}

#[test]
fn pictures_are_announced_before_the_mesh_is_read() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("m.mtl"), "newmtl m\nmap_Kd p.png").unwrap();
    std::fs::write(folder.path().join("p.png"), ".").unwrap();
    let announced = Arc::new(Mutex::new(Vec::new()));
    let (mut context, heard) = (ReadContext::default(), announced.clone());
    context.on_picture = Some(Box::new(move |picture| heard.lock().unwrap().push(picture.clone())));
    let text = format!("mtllib m.mtl\n{}v broken\n", SQUARE.repeat(20_000));
    assert!(
        formats::parse_model(&Source::from_bytes(folder.path().join("a.obj"), text.into_bytes()), &context).is_err()
    );
    assert_eq!(*announced.lock().unwrap(), [PictureSource::File(folder.path().join("p.png"))]);
}
