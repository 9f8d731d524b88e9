//! The part of glTF's JSON that Drape uses.
//!
//! The `gltf` crate refuses a whole file for an omission in a part that is never drawn, such as an animation's target.

use std::collections::BTreeMap;

use serde::Deserialize;

/// Declares JSON objects in which every key may be left out.
macro_rules! objects {
    ($($name:ident { $($(#[$meta:meta])* $field:ident: $type:ty),+ $(,)? })+) => {$(
        #[derive(Default, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        pub struct $name { $($(#[$meta])* pub $field: $type),+ }
    )+};
}

/// Accessors by their meaning, such as `POSITION`.
pub type Attributes = BTreeMap<String, usize>;

objects! {
    Preamble { asset: Option<Asset>, extensions_required: Vec<String>, extensions_used: Vec<String> }
    Asset { version: String }
    Document {
        scene: Option<usize>,
        scenes: Vec<Scene>,
        nodes: Vec<Node>,
        meshes: Vec<Mesh>,
        skins: Vec<Skin>,
        accessors: Vec<Accessor>,
        buffer_views: Vec<View>,
        buffers: Vec<Buffer>,
        materials: Vec<Material>,
        textures: Vec<Texture>,
        samplers: Vec<Sampler>,
        images: Vec<Image>,
        animations: Vec<serde::de::IgnoredAny>,
    }
    Scene { nodes: Vec<usize> }
    Node {
        name: Option<String>,
        children: Vec<usize>,
        mesh: Option<usize>,
        skin: Option<usize>,
        weights: Option<Vec<f64>>,
        matrix: Option<[f64; 16]>,
        translation: [f64; 3],
        rotation: Option<[f64; 4]>,
        scale: Option<[f64; 3]>,
        extensions: NodeExtensions,
    }
    NodeExtensions { #[serde(rename = "EXT_mesh_gpu_instancing")] instancing: Instancing }
    Instancing { attributes: Attributes }
    Mesh { name: Option<String>, primitives: Vec<Primitive>, weights: Vec<f64> }
    Primitive {
        attributes: Attributes,
        indices: Option<usize>,
        material: Option<usize>,
        mode: Option<u32>,
        targets: Vec<Attributes>,
        extensions: PrimitiveExtensions,
    }
    PrimitiveExtensions { #[serde(rename = "KHR_draco_mesh_compression")] draco: Option<Draco> }
    Draco { buffer_view: usize, attributes: Attributes }
    Skin { joints: Vec<usize>, inverse_bind_matrices: Option<usize> }
    Accessor {
        buffer_view: Option<usize>,
        byte_offset: usize,
        component_type: u32,
        normalized: bool,
        count: usize,
        r#type: String,
        sparse: Option<Sparse>,
    }
    Sparse { count: usize, indices: SparseArray, values: SparseArray }
    SparseArray { buffer_view: usize, byte_offset: usize, component_type: u32 }
    View { buffer: usize, byte_offset: usize, byte_length: usize, byte_stride: usize, extensions: ViewExtensions }
    ViewExtensions {
        #[serde(rename = "EXT_meshopt_compression", alias = "KHR_meshopt_compression")] meshopt: Option<Meshopt>,
    }
    Meshopt {
        buffer: usize,
        byte_offset: usize,
        byte_length: usize,
        byte_stride: usize,
        count: usize,
        mode: String,
        filter: String,
    }
    Buffer { uri: Option<String> }
    Material {
        name: Option<String>,
        pbr_metallic_roughness: MetallicRoughness,
        emissive_factor: [f32; 3],
        emissive_texture: Option<TextureUse>,
        normal_texture: Option<TextureUse>,
        occlusion_texture: Option<TextureUse>,
        double_sided: bool,
        alpha_mode: String,
        alpha_cutoff: Option<f32>,
        extensions: MaterialExtensions,
    }
    MetallicRoughness {
        base_color_factor: Option<[f32; 4]>,
        base_color_texture: Option<TextureUse>,
        metallic_factor: Option<f32>,
        roughness_factor: Option<f32>,
        metallic_roughness_texture: Option<TextureUse>,
    }
    MaterialExtensions {
        #[serde(rename = "KHR_materials_unlit")] unlit: Option<serde::de::IgnoredAny>,
        #[serde(rename = "KHR_materials_pbrSpecularGlossiness")] specular_glossiness: Option<SpecularGlossiness>,
        #[serde(rename = "KHR_materials_transmission")] transmission: Transmission,
        #[serde(rename = "KHR_materials_emissive_strength")] emissive_strength: EmissiveStrength,
        #[serde(rename = "KHR_materials_specular")] specular: Specular,
        #[serde(rename = "KHR_materials_ior")] ior: Ior,
    }
    EmissiveStrength { emissive_strength: Option<f32> }
    Specular {
        specular_factor: Option<f32>,
        specular_texture: Option<TextureUse>,
        specular_color_factor: Option<[f32; 3]>,
        specular_color_texture: Option<TextureUse>,
    }
    Ior { ior: Option<f32> }
    SpecularGlossiness {
        diffuse_factor: Option<[f32; 4]>,
        diffuse_texture: Option<TextureUse>,
        specular_factor: Option<[f32; 3]>,
        glossiness_factor: Option<f32>,
        specular_glossiness_texture: Option<TextureUse>,
    }
    Transmission { transmission_factor: f32 }
    TextureUse {
        index: usize,
        tex_coord: usize,
        scale: Option<f32>,
        strength: Option<f32>,
        extensions: TextureUseExtensions,
    }
    TextureUseExtensions { #[serde(rename = "KHR_texture_transform")] transform: TextureTransform }
    TextureTransform { offset: [f32; 2], rotation: f32, scale: Option<[f32; 2]>, tex_coord: Option<usize> }
    Texture { source: Option<usize>, sampler: Option<usize>, extensions: TextureExtensions }
    TextureExtensions { #[serde(rename = "EXT_texture_webp")] webp: TextureSource }
    TextureSource { source: Option<usize> }
    Sampler { mag_filter: u32, min_filter: u32, wrap_s: u32, wrap_t: u32 }
    Image { uri: Option<String>, buffer_view: Option<usize> }
}

impl TextureUse {
    /// The n of the `TEXCOORD_n` that it takes.
    pub fn uv_set(&self) -> usize {
        self.extensions.transform.tex_coord.unwrap_or(self.tex_coord)
    }
}

/// The extensions that are followed.
pub const EXTENSIONS: &[&str] = &[
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_texture_transform",
];

/// A fault in a document whose JSON is sound.
pub struct Flaw {
    pub cause: String,
    /// The top-level list and the entry that it lies in.
    pub entry: Option<(&'static str, usize)>,
}

impl<Cause: std::fmt::Display> From<Cause> for Flaw {
    fn from(cause: Cause) -> Self {
        Self { cause: cause.to_string(), entry: None }
    }
}

/// Runs `read` on an entry of the top-level list `name`, and blames that entry for what goes wrong.
pub fn with_entry<'a, Entry, T>(
    name: &'static str,
    list: &'a [Entry],
    index: usize,
    read: impl FnOnce(&'a Entry) -> Result<T, Flaw>,
) -> Result<T, Flaw> {
    let entry =
        list.get(index).ok_or_else(|| format!("index {index} is out of range: there are {} {name}", list.len()))?;
    read(entry).map_err(|flaw| Flaw { entry: flaw.entry.or(Some((name, index))), ..flaw })
}
