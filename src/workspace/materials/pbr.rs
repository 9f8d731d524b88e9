//! A part's physically based material, with every override applied.

use glam::Mat2;

use super::TextureSlot;
use crate::base::{Choice, Handle};
use crate::data::{EnvironmentMap, MapKind, Material, PbrFactors, PictureSource};
use crate::scene::{MaterialModel, MaterialSettings, TextureSettings, Texturing};

/// What a part has besides its base colour, which is its diffuse colour under its texture layers.
#[derive(Clone, PartialEq)]
pub struct ResolvedPbr {
    pub factors: PbrFactors,
    /// In the order of their kinds.
    pub maps: Vec<MapSlot>,
    /// Takes a normal map's x and y to the directions of u and v, if the user has turned or flipped it.
    pub normal_turn: Mat2,
    /// It shows this alone, unlit.
    pub shown: Option<MapKind>,
    /// `None` is the studio.
    pub environment: Option<Handle<EnvironmentMap>>,
}

#[derive(Clone, PartialEq)]
pub struct MapSlot {
    pub kind: MapKind,
    pub slot: TextureSlot,
    pub uses_second_uvs: bool,
}

/// Whether a part under `overrides`, of which the last wins, is shaded physically.
pub fn is_pbr(overrides: &[(&MaterialSettings, &TextureSettings)]) -> bool {
    let model = overrides.iter().rev().find_map(|(settings, _)| settings.model);
    model == Some(MaterialModel::Pbr) || overrides.iter().any(|(settings, _)| settings.show_map.is_some())
}

impl ResolvedPbr {
    /// It has no pictures yet. `has_picture` tells whether a map's will be there.
    pub fn resolve(
        material: &Material,
        overrides: &[(&MaterialSettings, &TextureSettings)],
        has_picture: impl Fn(&PictureSource) -> bool,
    ) -> Self {
        let (mut factors, mut maps) = (material.pbr_factors(), Vec::new());
        let settings = || overrides.iter().map(|(settings, _)| *settings);
        let following = followed(overrides);
        for &kind in MapKind::ALL {
            let own = material.pbr.as_ref().and_then(|pbr| pbr.map(kind));
            let file = settings().rev().find_map(|settings| settings.maps[kind].file.clone()).map(PictureSource::File);
            let given = file.map(|file| if kind == MapKind::Normal { PictureSource::Bump(file.into()) } else { file });
            let is_enabled = settings().rev().find_map(|settings| settings.maps[kind].enabled) != Some(false);
            let source = given.clone().or_else(|| Some(own?.texture.picture.clone()));
            let Some(source) = source.filter(|source| is_enabled && has_picture(source)) else {
                own.iter().for_each(|_| factors.lose(kind));
                continue;
            };
            given.iter().for_each(|_| factors.gain(kind));
            // A new map lies where the one that it replaces did, or else where the base colour's picture does.
            let texture = own.map(|own| &own.texture).or(material.texture.as_ref()).cloned();
            let placed = Texturing::resolve(&Material { texture, ..Material::default() }, &following);
            let slot = TextureSlot { texturing: Texturing { source: Some(source), ..placed }, picture: None };
            maps.push(MapSlot { kind, slot, uses_second_uvs: own.is_some_and(|own| own.uses_second_uvs) });
        }
        settings().for_each(|settings| settings.apply_to_factors(&mut factors));
        let turn = Texturing::resolve(&Material::default(), &following).picture_from_uv().matrix2.transpose();
        let normal_turn = Mat2::from_cols(turn.x_axis.normalize_or_zero(), turn.y_axis.normalize_or_zero());
        Self { factors, maps, normal_turn, shown: settings().rev().find_map(|it| it.show_map), environment: None }
    }

    pub fn map(&self, kind: MapKind) -> Option<&MapSlot> {
        self.maps.iter().find(|map| map.kind == kind)
    }
}

/// The settings of the first texture layer that the maps follow: how it is filtered, and where it lies unless it is
/// a picture of the user's own, which the maps were not made for.
fn followed(overrides: &[(&MaterialSettings, &TextureSettings)]) -> Vec<TextureSettings> {
    let is_replaced = overrides.iter().any(|(_, texture)| texture.file.is_some());
    let follow = |&(_, it): &(_, &TextureSettings)| {
        let &TextureSettings {
            mag_filter, min_filter, lod_bias, anisotropy, wrap, scale, offset, rotation, flip, ..
        } = it;
        let filtering = TextureSettings { mag_filter, min_filter, lod_bias, anisotropy, ..TextureSettings::default() };
        if is_replaced { filtering } else { TextureSettings { wrap, scale, offset, rotation, flip, ..filtering } }
    };
    overrides.iter().map(follow).collect()
}
