//! What OBJ and GLB hold.

use serde_json::{Value, json};

use crate::export_support::{BEAMS, Desk, HOT_CUBE};

fn info(desk: &Desk, name: &str) -> Value {
    crate::command_line::json(&desk.path(""), &["info", name, "--json"])
}

fn gltf(desk: &Desk, name: &str) -> Value {
    let bytes = std::fs::read(desk.path(name)).unwrap();
    let length = u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
    serde_json::from_slice(&bytes[20..20 + length]).unwrap()
}

#[test]
fn a_glb_is_y_up_and_an_obj_keeps_its_axes() {
    let desk = Desk::new();
    desk.write("box.vtk", &HOT_CUBE.replace("SPACING 1 1 1", "SPACING 1 2 3"));
    ["a.glb", "a.obj"].into_iter().for_each(|name| desk.render(&format!("box.vtk -o {name}")));
    assert_eq!(info(&desk, "a.glb")["bounds"], json!([[0.0, 0.0, -4.0], [2.0, 6.0, 0.0]]));
    assert_eq!(info(&desk, "a.obj")["bounds"], json!([[0.0, 0.0, 0.0], [2.0, 4.0, 6.0]]));
    desk.render("a.glb -o b.glb");
    assert_eq!(info(&desk, "b.glb")["bounds"], info(&desk, "a.glb")["bounds"]);
}

#[test]
fn bands_carry_no_vertex_colours_and_one_sided_materials_stay_so() {
    let desk = Desk::new();
    desk.write("red.obj", "v 0 0 0 1 0 0\nv 1 0 0 1 0 0\nv 0 1 0 1 0 0\nf 1 2 3\n");
    for (settings, has_colors) in [("", true), (" --set objects.0.contour.field=x", false)] {
        ["a.glb", "a.obj"].into_iter().for_each(|name| desk.render(&format!("red.obj -o {name}{settings}")));
        assert_eq!(gltf(&desk, "a.glb").to_string().contains("COLOR_0"), has_colors);
        assert_eq!(desk.text("a.obj").contains("1.0000 0.0000 0.0000"), has_colors);
    }
    desk.render("red.obj -o one.glb --set objects.0.cull=back");
    desk.render("one.glb -o again.glb");
    assert_eq!(
        ["a.glb", "again.glb"].map(|name| gltf(&desk, name)["materials"][0]["doubleSided"].clone()),
        [true, false]
    );
}

#[test]
fn lines_are_cut_at_the_band_edges_and_points_keep_their_band() {
    let desk = Desk::new();
    desk.write("ramp.vtk", BEAMS);
    for name in ["a.glb", "a.obj"] {
        desk.render(&format!("ramp.toml -o {name} --set objects.0.contour.hidden=[0]"));
        let info = info(&desk, name);
        assert_eq!((&info["segments"], info["bounds"][0][0].as_f64().unwrap() as f32), (&json!(3), 0.1), "{name}");
    }
    desk.write("ramp.vtk", &BEAMS.replace("LINES", "VERTICES"));
    desk.render("ramp.toml -o a.glb");
    let (document, count) = (gltf(&desk, "a.glb"), info(&desk, "a.glb")["points"].clone());
    let color = |index: usize| document["materials"][index]["pbrMetallicRoughness"]["baseColorFactor"].clone();
    assert_eq!((count, color(0), color(1)), (json!(3), json!([0.0, 0.0, 1.0, 1.0]), json!([1.0, 0.0, 0.0, 1.0])));
}

#[test]
fn a_slice_is_exported_without_the_ghost_around_it() {
    let desk = Desk::new();
    desk.write("cube.vtk", HOT_CUBE);
    desk.render("cube.vtk -o a.obj --set objects.0.extracts=[{kind='slice',point=[0.5,1,1],normal=[1,0,0]}]");
    assert!((info(&desk, "a.obj")["area"].as_f64().unwrap() - 4.0).abs() < 1e-5);
}
