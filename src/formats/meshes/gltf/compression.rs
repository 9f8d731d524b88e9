//! Unpacks meshopt's buffer views and Draco's primitives into plain buffers, so that nothing else need know of them.

use std::collections::HashMap;

use draco_core::{DataType, DecodeLimits, DecoderBuffer, MeshDecoder, PointAttribute, PointIndex};
use rayon::prelude::*;

use super::contents::Contents;
use super::schema::{Accessor, Document, Draco, Flaw, Meshopt, View, with_entry};
use crate::base::Progress;

/// How many bytes a file may unpack to: so many, and so many more for each of its own.
const MAX_UNPACKED: [usize; 2] = [1 << 30, 100];
const UNSIGNED_INT: u32 = 5125;

pub fn unpack(document: &mut Document, contents: &mut Contents, progress: &Progress) -> Result<(), Flaw> {
    let limit = MAX_UNPACKED[0] + MAX_UNPACKED[1] * contents.total_bytes;
    unpack_meshopt(document, contents, limit, progress)?;
    unpack_draco(document, contents, limit, progress)
}

fn too_large(limit: usize) -> Flaw {
    format!("the compressed data unpacks to more than the limit of {} MB", limit >> 20).into()
}

fn unpack_meshopt(
    document: &mut Document,
    contents: &mut Contents,
    limit: usize,
    progress: &Progress,
) -> Result<(), Flaw> {
    let views = &document.buffer_views;
    let packed: Vec<_> =
        views.iter().enumerate().filter_map(|(index, view)| Some((index, view.extensions.meshopt.as_ref()?))).collect();
    if packed.iter().map(|(_, packed)| packed.count.saturating_mul(packed.byte_stride)).fold(0, usize::saturating_add)
        > limit
    {
        return Err(too_large(limit));
    }
    let decode = |&(index, packed): &(usize, &Meshopt)| {
        with_entry("bufferViews", views, index, |_| {
            progress.check()?;
            Ok((index, decode_meshopt(packed, contents.range(packed.buffer, packed.byte_offset, packed.byte_length)?)?))
        })
    };
    for (index, bytes) in packed.par_iter().map(decode).collect::<Result<Vec<_>, _>>()? {
        let view = &mut document.buffer_views[index];
        *view = View { byte_stride: view.byte_stride, ..contents.add(bytes) };
    }
    Ok(())
}

fn decode_meshopt(
    &Meshopt { count, byte_stride: stride, ref mode, ref filter, .. }: &Meshopt,
    bytes: &[u8],
) -> Result<Vec<u8>, Flaw> {
    let damaged = || Flaw::from("its meshopt data is damaged");
    let indices = match (mode.as_str(), stride) {
        ("ATTRIBUTES", 4..=256) if stride % 4 == 0 => {
            let mut words = vec![0_u32; count * stride / 4];
            // SAFETY: `words` holds `count` vertices of `stride` bytes, which is a multiple of 4 up to 256 as the decoder
            // requires, and it reads no more than the length that it is given. The safe wrapper takes its stride from a type.
            let status = unsafe {
                meshopt::ffi::meshopt_decodeVertexBuffer(
                    words.as_mut_ptr().cast(),
                    count,
                    stride,
                    bytes.as_ptr(),
                    bytes.len(),
                )
            };
            if status != 0 {
                return Err(damaged());
            }
            undo_filter(&mut words, filter, stride)?;
            return Ok(bytemuck::cast_slice(&words).to_vec());
        }
        ("TRIANGLES", 2 | 4) if count % 3 == 0 => meshopt::decode_index_buffer::<u32>(bytes, count),
        ("INDICES", 2 | 4) => meshopt::decode_index_sequence::<u32>(bytes, count),
        _ => return Err(format!("meshopt's mode {mode:?} cannot have {count} values of {stride} bytes").into()),
    };
    Ok(indices.map_err(|_| damaged())?.iter().flat_map(|index| index.to_le_bytes().into_iter().take(stride)).collect())
}

fn undo_filter(words: &mut [u32], filter: &str, stride: usize) -> Result<(), Flaw> {
    use bytemuck::cast_slice_mut;
    match (filter, stride) {
        ("" | "NONE", _) => {}
        ("OCTAHEDRAL", 4) => meshopt::decode_filter_oct::<i8>(cast_slice_mut(words)),
        ("OCTAHEDRAL", 8) => meshopt::decode_filter_oct::<i16>(cast_slice_mut(words)),
        ("QUATERNION", 8) => meshopt::decode_filter_quat(cast_slice_mut(words)),
        ("EXPONENTIAL", _) => meshopt::decode_filter_exp::<1>(cast_slice_mut(words)),
        ("COLOR", 4) => meshopt::decode_filter_color::<i8>(cast_slice_mut(words)),
        ("COLOR", 8) => meshopt::decode_filter_color::<i16>(cast_slice_mut(words)),
        _ => return Err(format!("meshopt's filter {filter:?} cannot have values of {stride} bytes").into()),
    }
    Ok(())
}

fn unpack_draco(
    document: &mut Document,
    contents: &mut Contents,
    limit: usize,
    progress: &Progress,
) -> Result<(), Flaw> {
    let mut packed = Vec::new();
    for (mesh, entry) in document.meshes.iter_mut().enumerate() {
        let primitives = entry.primitives.iter_mut().enumerate();
        packed.extend(
            primitives.filter_map(|(primitive, entry)| Some((mesh, primitive, entry.extensions.draco.take()?))),
        );
    }
    // A batch is as much as is ever unpacked past the limit.
    for batch in packed.chunks(4 * rayon::current_num_threads()) {
        progress.check()?;
        let decode = |(mesh, _, draco): &(usize, usize, Draco)| {
            let bytes = contents.view(document, draco.buffer_view)?.0;
            with_entry("meshes", &document.meshes, *mesh, |_| decode_draco(draco, bytes, limit))
        };
        let decoded: Vec<_> = batch.par_iter().map(decode).collect::<Result<_, _>>()?;
        for (&(mesh, primitive, _), Decoded { indices, attributes }) in batch.iter().zip(decoded) {
            let Document { meshes, accessors, buffer_views, .. } = document;
            let mut add = |(accessor, bytes): Array, replaced: Option<usize>| {
                let normalized = replaced.and_then(|index| accessors.get(index)).is_some_and(|old| old.normalized);
                accessors.push(Accessor { buffer_view: Some(buffer_views.len()), normalized, ..accessor });
                buffer_views.push(contents.add(bytes));
                accessors.len() - 1
            };
            let primitive = &mut meshes[mesh].primitives[primitive];
            // Draco gives a list of triangles, whether or not they were a strip.
            primitive.mode = Some(if indices.is_some() { 4 } else { 0 });
            primitive.indices = indices.map(|indices| add(indices, None));
            for (name, array) in attributes {
                let accessor = add(array, primitive.attributes.get(&name).copied());
                primitive.attributes.insert(name, accessor);
            }
        }
        if contents.total_bytes > limit {
            return Err(too_large(limit));
        }
    }
    Ok(())
}

/// An accessor without a view, and its bytes.
type Array = (Accessor, Vec<u8>);

struct Decoded {
    /// A cloud has none.
    indices: Option<Array>,
    attributes: HashMap<String, Array>,
}

fn decode_draco(draco: &Draco, bytes: &[u8], limit: usize) -> Result<Decoded, Flaw> {
    let most = limit as u64;
    let limits =
        DecodeLimits::default().with_max_decoded_bytes(most).with_max_faces(most / 12).with_max_points(most / 12);
    let mut mesh = draco_core::Mesh::new();
    let outcome = MeshDecoder::new().decode(&mut DecoderBuffer::new(bytes).with_limits(limits), &mut mesh);
    outcome.map_err(|error| format!("its Draco data is damaged ({error})"))?;
    let corners = mesh.faces().iter().flatten().flat_map(|corner| corner.0.to_le_bytes());
    let count = 3 * mesh.num_faces();
    let accessor = Accessor { component_type: UNSIGNED_INT, count, r#type: "SCALAR".into(), ..Accessor::default() };
    let (mut attributes, mut total) = (HashMap::new(), 0);
    for (name, &id) in &draco.attributes {
        let attribute = u32::try_from(id).ok().and_then(|id| mesh.attribute_by_unique_id(id));
        let array = attribute.and_then(|attribute| array_of(attribute, mesh.num_points()));
        let array = array.ok_or_else(|| format!("its Draco data has no usable {name}"))?;
        total += array.1.len();
        if total > limit {
            return Err(too_large(limit));
        }
        attributes.insert(name.clone(), array);
    }
    Ok(Decoded { indices: (count > 0).then(|| (accessor, corners.collect())), attributes })
}

/// An attribute's value at each point. Draco stores each distinct value once.
fn array_of(attribute: &PointAttribute, count: usize) -> Option<Array> {
    let component_type = match attribute.data_type() {
        DataType::Int8 => 5120,
        DataType::Uint8 => 5121,
        DataType::Int16 => 5122,
        DataType::Uint16 => 5123,
        DataType::Uint32 => UNSIGNED_INT,
        DataType::Float32 => 5126,
        _ => return None,
    };
    let width = usize::from(attribute.num_components());
    let kind = *["SCALAR", "VEC2", "VEC3", "VEC4"].get(width.checked_sub(1)?)?;
    let (size, stride) = (width * attribute.data_type().byte_length(), usize::try_from(attribute.byte_stride()).ok()?);
    let mut bytes = Vec::new();
    for point in 0..count {
        let start = (attribute.mapped_index(PointIndex(point as u32)).0 as usize).checked_mul(stride)?;
        bytes.extend_from_slice(attribute.buffer().data().get(start..)?.get(..size)?);
    }
    Some((Accessor { component_type, count, r#type: kind.into(), ..Accessor::default() }, bytes))
}
