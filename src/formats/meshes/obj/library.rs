//! The materials of one OBJ file: finding its libraries and pictures, and matching names to them.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::Vec3;

use super::mtl::{self, Definition, Map};
use crate::base::Result;
use crate::data::{MapKind, Material, MaterialMap, MaterialTexture, Pbr, PictureSource, Warning};
use crate::formats::meshes::Skipped;
use crate::formats::meshes::blocks::{Lines, without_byte_order_mark};
use crate::formats::meshes::builder::ModelBuilder;
use crate::formats::side_files::{self, SideFiles};
use crate::formats::text::quoted;
use crate::formats::{ReadContext, udim};

/// The pictures of a library this small are announced at once. A larger one may serve many models.
const SMALL_LIBRARY: usize = 8;

/// A material from a library.
struct Entry {
    definition: Definition,
    library: PathBuf,
    located: Option<Located>,
}

/// What a material has once its pictures have been looked for.
#[derive(Clone)]
struct Located {
    texture: Option<MaterialTexture>,
    pbr: Option<Arc<Pbr>>,
    /// Of the pictures that are missing.
    warnings: Vec<Warning>,
}

pub struct Library<'a> {
    model: &'a Path,
    context: &'a ReadContext,
    files: SideFiles<'a>,
    /// The `mtllib` statements and the files that have been read.
    statements: HashSet<String>,
    loaded: HashSet<PathBuf>,
    entries: HashMap<Vec<u8>, Entry>,
    /// The number of each name that `usemtl` has given. Its library may come later.
    selected: HashMap<Vec<u8>, usize>,
    warnings: Vec<Warning>,
}

impl<'a> Library<'a> {
    pub fn new(model: &'a Path, context: &'a ReadContext) -> Self {
        let (statements, loaded, entries, selected, warnings) = Default::default();
        Self { model, context, files: SideFiles::new(model, context), statements, loaded, entries, selected, warnings }
    }

    /// Follows an `mtllib` statement, which holds one name with spaces or several names.
    pub fn load(&mut self, names: &str) {
        if names.is_empty() || !self.statements.insert(names.into()) {
            return;
        }
        if let Some(path) = self.files.find(names) {
            return self.load_file(path);
        }
        for name in split_names(names) {
            match self.files.find(&name) {
                Some(path) => self.load_file(path),
                None => self.warnings.push(side_files::missing("material library", &name)),
            }
        }
    }

    fn load_file(&mut self, path: PathBuf) {
        if !self.loaded.insert(path.canonicalize().unwrap_or_else(|_| path.clone())) {
            return;
        }
        let mut definitions = Vec::new();
        if let Err(fault) = self.parse(&path, &mut definitions) {
            self.warnings.push(Warning::new(fault.to_string()));
        }
        // Some exporters write transparency as `d`, which would hide the whole model.
        if definitions.iter().all(|definition| definition.dissolve == Some(0.0)) {
            definitions.iter_mut().for_each(|definition| definition.dissolve = None);
        }
        let is_small = definitions.len() <= SMALL_LIBRARY;
        for definition in definitions {
            // The specification searches libraries in order, so the first of a name wins.
            let entry = self.entries.entry(definition.name.clone());
            let entry = entry.or_insert(Entry { definition, library: path.clone(), located: None });
            if is_small {
                entry.locate(&mut self.files, self.context);
            }
        }
    }

    fn parse(&self, path: &Path, definitions: &mut Vec<Definition>) -> Result<()> {
        let source = self.context.open(path)?;
        let mut read = || {
            let (text, progress, mut outcome) = (without_byte_order_mark(&source)?, Default::default(), Ok(()));
            for lines in Lines::blocks(&text, 0, 1, &progress) {
                outcome = outcome.and(lines?.scan(|scanner| mtl::parse(scanner, definitions)));
            }
            outcome
        };
        read().map_err(|fault| fault.in_file(path))
    }

    /// Follows a `usemtl` statement. [`Library::apply`] turns the number into a material.
    pub fn select(&mut self, name: Vec<u8>) -> Option<usize> {
        match self.entries.get_mut(&name) {
            Some(entry) => _ = entry.locate(&mut self.files, self.context),
            None if matches!(&name[..], b"" | b"(null)" | b"None") => return None,
            None => {}
        }
        let next = self.selected.len();
        Some(*self.selected.entry(name).or_insert(next))
    }

    /// Gives the parts their materials, keeping only those that are used.
    pub fn apply(mut self, builder: &mut ModelBuilder) {
        // A model and its library are often renamed together, which leaves the statement behind.
        if self.entries.is_empty()
            && !(self.selected.is_empty() && self.statements.is_empty())
            && let Some(name) = self.model.with_extension("mtl").file_name()
            && let Some(path) = self.files.find(&name.to_string_lossy())
        {
            self.load_file(path);
        }
        if self.entries.len() == 1 && self.selected.is_empty() {
            self.selected.extend(self.entries.keys().map(|name| (name.clone(), 0)));
            builder.parts.iter_mut().for_each(|part| part.material = Some(0));
        }
        let names: HashMap<_, _> = self.selected.iter().map(|(name, &number)| (number, name)).collect();
        let by_loose_name: HashMap<_, _> = self.entries.keys().map(|name| (loosely(name), name.clone())).collect();
        let (mut undefined, mut other_maps) = (Skipped::default(), Skipped::default());
        let mut materials = HashMap::new();
        let mut used = Vec::new();
        for material in builder.material_uses() {
            let Some(name) = material.map(|number| names[&number]) else { continue };
            *material = *materials.entry(*material).or_insert_with(|| {
                let key = self.entries.contains_key(name).then_some(name).or_else(|| by_loose_name.get(&loosely(name)));
                let Some(entry) = key.and_then(|key| self.entries.get_mut(key)) else {
                    undefined.add(quoted(name));
                    return None;
                };
                let Located { texture, pbr, warnings } = entry.locate(&mut self.files, self.context).clone();
                self.warnings.extend(warnings);
                // The texture modulates ambient light too, which is all that an ambient map beside it asks for.
                let is_drawn = |map: &str| map == "map_ka" && texture.is_some();
                entry.definition.other_maps.iter().filter(|map| !is_drawn(map)).for_each(|map| other_maps.add(map));
                used.push(Material { texture, pbr, ..entry.definition.material() });
                Some(used.len() - 1)
            });
        }
        builder.materials = used;
        if !self.entries.is_empty() || self.warnings.is_empty() {
            self.warnings.extend(undefined.warning("materials that no library defines"));
        }
        self.warnings.extend(other_maps.warning("material maps that are not drawn"));
        let mut told = HashSet::new();
        builder.warnings.extend(self.warnings.into_iter().filter(|warning| told.insert(warning.message.clone())));
        builder.prefer_pictures_to_colors();
        // Exporters add a grey material to a coloured scan. Where only some vertices have colours, materials matter.
        if !builder.colors.is_empty() && builder.materials.len() == 1 {
            let material = &mut builder.materials[0];
            (material.ambient, material.diffuse) = (Vec3::ONE, Vec3::ONE.extend(material.diffuse.w));
        }
    }
}

impl Entry {
    /// Looks for the pictures, once, and announces that of the colour.
    fn locate(&mut self, files: &mut SideFiles, context: &ReadContext) -> &Located {
        let Definition { color_map, opacity_map, maps, .. } = &self.definition;
        self.located.get_or_insert_with(|| {
            let mut warnings = Vec::new();
            let mut find = |Map { file: name, .. }: &Map| {
                let mut find = |name: &str| udim::find(name, |name| files.find_from(&self.library, name));
                let path = find(name).or_else(|| find(&name.replace("\\ ", " ").replace("%20", " ")));
                warnings.extend(path.is_none().then(|| side_files::missing("texture", name)));
                path.map(PictureSource::File)
            };
            let [color, opacity] = [color_map, opacity_map].map(|map| find(map.as_ref()?));
            let picture = match opacity.filter(|opacity| Some(opacity) != color.as_ref()) {
                Some(opacity) => Some(PictureSource::Masked { color: color.map(Box::new), opacity: opacity.into() }),
                None => color,
            };
            picture.iter().filter(|picture| !udim::is_pattern(picture.name())).for_each(|it| context.announce(it));
            let texture = picture.zip(color_map.as_ref().or(opacity_map.as_ref())).map(|(it, map)| map.texture(it));
            let pbr = self.definition.pbr_factors().map(|factors| {
                let mut pbr = Pbr { factors, ..Pbr::default() };
                for &(kind, ref map) in maps {
                    // Exporters write normal maps as `bump` too.
                    match find(map).map(|it| if kind == MapKind::Normal { PictureSource::Bump(it.into()) } else { it })
                    {
                        Some(it) => {
                            pbr.maps.push(MaterialMap { kind, texture: map.texture(it), uses_second_uvs: false })
                        }
                        None => pbr.factors.lose(kind),
                    }
                }
                Arc::new(pbr)
            });
            Located { texture, pbr, warnings }
        })
    }
}

/// A material's name without its quotes and letter case.
fn loosely(name: &[u8]) -> Vec<u8> {
    name.iter().filter(|&&byte| byte != b'"').map(u8::to_ascii_lowercase).collect()
}

/// The names in an `mtllib` statement. One ends at its closing quote, or else at a word with a library's extension.
fn split_names(mut rest: &str) -> Vec<String> {
    let mut names = Vec::new();
    while !rest.is_empty() {
        let end = match rest.strip_prefix('"') {
            Some(inside) => inside.find('"').map(|quote| quote + 2),
            None => {
                let ends_name = |text: &[u8]| text[..4].eq_ignore_ascii_case(b".mtl") && text[4].is_ascii_whitespace();
                rest.as_bytes().windows(5).position(ends_name).map(|dot| dot + 4)
            }
        };
        let (name, after) = rest.split_at(end.unwrap_or(rest.len()));
        names.push(name.replace("\\ ", " "));
        rest = after.trim_start();
    }
    names
}
