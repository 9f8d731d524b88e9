//! Binary glTF 2.0.

use std::io::{self, Write};

use glam::{DMat3, DVec3, Vec2, Vec3, Vec4};
use serde_json::{Value, json};

use super::pbr::Texels;
use super::piece::Piece;
use super::{Baked, Finish, write_png};
use crate::base::color::to_linear;
use crate::data::{AlphaMode, Image, PbrFactors, Primitive, Sampler, Wrap};
use crate::gl::sampler_codes;

const UNLIT: &str = "KHR_materials_unlit";

/// The quarter or half turn that takes the axis nearest to `up` to y, which is up in glTF.
pub fn y_up_from(up: DVec3) -> DMat3 {
    let axis = up.abs().max_position();
    let y = DVec3::AXES[axis] * up[axis].signum();
    let x = if axis == 0 { y.cross(DVec3::Z) } else { DVec3::X };
    DMat3::from_cols(x, y, x.cross(y)).transpose()
}

/// The binary chunk, and the lists that point into it.
#[derive(Default)]
struct Buffer {
    bytes: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

impl Buffer {
    fn view(&mut self, bytes: &[u8]) -> usize {
        self.views.push(json!({ "buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len() }));
        self.bytes.extend_from_slice(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.views.len() - 1
    }

    fn accessor<T: bytemuck::Pod>(&mut self, kind: &str, items: impl Iterator<Item = T>) -> usize {
        let items: Vec<T> = items.collect();
        let view = self.view(bytemuck::cast_slice(&items));
        let (component, target) = match kind {
            "SCALAR" => (glow::UNSIGNED_INT, glow::ELEMENT_ARRAY_BUFFER),
            _ => (glow::FLOAT, glow::ARRAY_BUFFER),
        };
        self.views[view]["target"] = target.into();
        self.accessors
            .push(json!({ "bufferView": view, "componentType": component, "count": items.len(), "type": kind }));
        self.accessors.len() - 1
    }

    fn image(&mut self, image: &Image) -> io::Result<Value> {
        let mut png = Vec::new();
        write_png(image, &mut png)?;
        Ok(json!({ "bufferView": self.view(&png), "mimeType": "image/png" }))
    }

    fn primitive(&mut self, piece: &Piece, finish: &Finish, material: usize) -> Value {
        let positions = piece.vertices.iter().map(|vertex| vertex.position);
        let position = self.accessor("VEC3", positions.clone());
        self.accessors[position]["min"] = json!(positions.clone().fold(Vec3::INFINITY, Vec3::min));
        self.accessors[position]["max"] = json!(positions.fold(Vec3::NEG_INFINITY, Vec3::max));
        let mut attributes = json!({ "POSITION": position });
        if piece.has_normals {
            attributes["NORMAL"] = self.accessor("VEC3", piece.vertices.iter().map(|vertex| vertex.normal)).into();
        }
        let base: Option<Vec<_>> = finish.image.map(|_| piece.vertices.iter().map(|vertex| vertex.uv).collect());
        for (number, uvs) in base.iter().chain(finish.pbr.iter().flat_map(|pbr| &pbr.uv_sets)).enumerate() {
            // glTF's v runs down the picture.
            let uvs = uvs.iter().map(|uv| Vec2::new(uv.x, 1.0 - uv.y));
            attributes[format!("TEXCOORD_{number}")] = self.accessor("VEC2", uvs).into();
        }
        if let Some(tangents) = finish.pbr.as_ref().and_then(|pbr| pbr.tangents.as_ref()) {
            attributes["TANGENT"] = self.accessor("VEC4", tangents.iter().copied()).into();
        }
        if piece.has_colors {
            let colors = piece.vertices.iter().map(|vertex| to_linear(Vec4::from(vertex.color.map(f32::from)) / 255.0));
            attributes["COLOR_0"] = self.accessor("VEC4", colors).into();
        }
        let indices = self.accessor("SCALAR", piece.indices.iter().copied());
        let mode = match piece.primitive {
            Primitive::Triangles => glow::TRIANGLES,
            Primitive::Lines => glow::LINES,
            Primitive::Points => glow::POINTS,
        };
        json!({ "attributes": attributes, "indices": indices, "material": material, "mode": mode })
    }
}

impl Baked {
    pub fn write_glb(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut buffer = Buffer::default();
        let [mut images, mut samplers, mut textures, mut materials, mut meshes, mut nodes] =
            [(); 6].map(|()| Vec::new());
        for image in &self.images {
            images.push(buffer.image(image)?);
        }
        let mut texture = |image: usize, settings: Sampler| {
            textures.push(json!({ "source": image, "sampler": samplers.len() }));
            samplers.push(sampler(settings));
            textures.len() - 1
        };
        let mut written: Vec<_> =
            self.known.iter().map(|(picture, at)| (Texels::Whole(picture.clone()), *at)).collect();
        let mut extensions = Vec::new();
        for (index, (piece, finish)) in self.pieces.iter().enumerate() {
            let mut material = self.material(piece, finish);
            if let Some(image) = finish.image {
                material["pbrMetallicRoughness"]["baseColorTexture"] =
                    json!({ "index": texture(image, finish.sampler) });
            }
            if let Some(pbr) = &finish.pbr {
                let mut indices = Vec::new();
                for map in &pbr.maps {
                    let image =
                        written.iter().find(|(texels, _)| *texels == map.texels).map_or(images.len(), |it| it.1);
                    if image == images.len() {
                        images.push(buffer.image(&map.texels.read()?)?);
                        written.push((map.texels.clone(), image));
                    }
                    indices.push(texture(image, map.sampler));
                }
                pbr.describe(&mut material, &indices, &mut extensions);
            }
            extensions.extend(finish.material.unlit.then_some(UNLIT));
            materials.push(material);
            meshes.push(json!({ "primitives": [buffer.primitive(piece, finish, index)] }));
            nodes.push(json!({ "name": finish.name, "mesh": index, "translation": piece.origin }));
        }
        extensions.sort_unstable();
        extensions.dedup();
        let mut document = json!({
            "asset": { "version": "2.0", "generator": "Drape" }, "extensionsUsed": extensions,
            "scene": 0, "scenes": [{ "nodes": (0..nodes.len()).collect::<Vec<_>>() }],
            "nodes": nodes, "meshes": meshes, "materials": materials,
            "textures": textures, "samplers": samplers, "images": images,
            "accessors": buffer.accessors, "bufferViews": buffer.views, "buffers": [{ "byteLength": buffer.bytes.len() }],
        });
        // The specification allows no empty list.
        document.as_object_mut().into_iter().for_each(|lists| lists.retain(|_, list| *list != json!([])));
        let mut text = document.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');

        let word = |number: usize| {
            u32::try_from(number)
                .map(u32::to_le_bytes)
                .map_err(|_| io::Error::other("a GLB file can hold at most 4 GB"))
        };
        out.write_all([*b"glTF", word(2)?, word(28 + text.len() + buffer.bytes.len())?].as_flattened())?;
        for (kind, bytes) in [(*b"JSON", &text), (*b"BIN\0", &buffer.bytes)] {
            out.write_all([word(bytes.len())?, kind].as_flattened())?;
            out.write_all(bytes)?;
        }
        Ok(())
    }

    fn material(&self, piece: &Piece, finish: &Finish) -> Value {
        let material = &finish.material;
        let roughness =
            if material.specular == Vec3::ZERO { 1.0 } else { PbrFactors::roughness_for_exponent(material.shininess) };
        let mut entry = json!({
            "name": material.name,
            "pbrMetallicRoughness": {
                "baseColorFactor": to_linear(material.diffuse), "metallicFactor": 0, "roughnessFactor": roughness,
            },
            "emissiveFactor": to_linear(material.emission.extend(1.0)).truncate(),
            "doubleSided": finish.is_two_sided,
        });
        let image = finish.image.map(|image| &self.images[image]);
        let is_translucent = material.diffuse.w < 1.0
            || image.is_some_and(|image| image.channels.any_translucent(&image.pixels))
            || piece.vertices.iter().any(|vertex| vertex.color[3] < 255);
        match material.alpha_mode {
            AlphaMode::Blend if is_translucent => entry["alphaMode"] = "BLEND".into(),
            AlphaMode::Mask { cutoff } => (entry["alphaMode"], entry["alphaCutoff"]) = ("MASK".into(), cutoff.into()),
            _ => {}
        }
        if material.unlit {
            entry["extensions"] = json!({ UNLIT: {} });
        }
        entry
    }
}

/// The numbers are OpenGL's. glTF has no border colour.
fn sampler(sampler: Sampler) -> Value {
    let wrap = sampler.wrap.map(|wrap| if wrap == Wrap::ClampToBorder { Wrap::ClampToEdge } else { wrap });
    let [magnified, minified, across, down] = sampler_codes(Sampler { wrap, ..sampler });
    json!({ "magFilter": magnified, "minFilter": minified, "wrapS": across, "wrapT": down })
}
