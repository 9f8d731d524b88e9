//! The maps and the material's model in the window.

use drape::data::MapKind;
use drape::scene::MaterialModel;
use egui::Role;

use super::maps::{material, write};
use crate::window_harness::Window;

#[test]
fn maps_can_be_switched_seen_alone_and_replaced_and_classic_shading_is_a_click_away() {
    let folder = write(material(), None);
    let mut window = Window::open(&[folder.path("a.gltf")]);
    window.tab("Texture");
    window.visibly(|window| window.tick("Normal map on"));
    window.visibly(|window| window.push("Roughness map alone"));
    assert_eq!(window.object().material.show_map, Some(MapKind::Roughness));
    window.visibly(|window| {
        window.push("Replace roughness map");
        window.choose(&folder.path("glow.png"));
    });
    window.visibly(|window| window.push("Restore roughness map"));
    window.visibly(|window| window.push("Roughness map alone"));
    window.tab("Material");
    window.visibly(|window| window.activate(Role::RadioButton, "Material model: Classic"));
    assert_ne!(window.object().material.model, Some(MaterialModel::Pbr));
}
