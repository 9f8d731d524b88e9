//! Programs put together from named pieces of GLSL, and specialised so that a feature which is off costs nothing.

use std::collections::hash_map::Entry;
use std::fmt::Write;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::base::Result;
use crate::gl::{Gl, Program};

macro_rules! pieces {
    ($($name:literal,)+) => { &[$(($name, include_str!(concat!("../../assets/shaders/", $name)))),+] };
}

const PIECES: &[(&str, &str)] = pieces![
    "bands.glsl",
    "brdf.glsl",
    "combine.glsl",
    "coordinates.glsl",
    "copy.frag",
    "diagnostic.glsl",
    "edge.frag",
    "edge.vert",
    "environment.glsl",
    "flow.glsl",
    "flow_convolve.frag",
    "flow_noise.frag",
    "fog.glsl",
    "interpolated.glsl",
    "kept.glsl",
    "kept_varyings.glsl",
    "lighting.glsl",
    "material.glsl",
    "output.glsl",
    "overlay.glsl",
    "placement.glsl",
    "pbr.glsl",
    "points.frag",
    "prelude.glsl",
    "reshade.frag",
    "sampling.glsl",
    "screen.vert",
    "srgb.glsl",
    "surface.frag",
    "surface.vert",
    "survey.frag",
    "texel.frag",
    "tiles.glsl",
    "tube.geom",
    "tube.vert",
    "varyings.glsl",
];

macro_rules! switches {
    ($($switch:ident = $name:literal,)+) => {
        /// A macro that the pieces test. Each is 0 unless a variant sets it.
        #[derive(Clone, Copy)]
        pub enum Switch { $($switch),+ }

        const SWITCHES: &[&str] = &[$($name),+];
    };
}

switches! {
    Affine = "AFFINE",
    AmbientMask = "AMBIENT_MASK",
    Anisotropic = "ANISOTROPIC",
    Banded = "BANDED",
    BandsBlend = "BANDS_BLEND",
    BandsSmooth = "BANDS_SMOOTH",
    Biased = "BIASED",
    Blends = "BLENDS",
    Diagnostic = "DIAGNOSTIC",
    Discards = "DISCARDS",
    Emissive = "EMISSIVE",
    Environment = "ENVIRONMENT",
    EvenEdges = "EVEN_EDGES",
    FlatColors = "FLAT_COLORS",
    FlowDirections = "FLOW_DIRECTIONS",
    Fog = "FOG",
    GBuffer = "G_BUFFER",
    Ghost = "GHOST",
    Glossiness = "GLOSSINESS",
    Graticule = "GRATICULE",
    HasMissing = "HAS_MISSING",
    HasNormals = "HAS_NORMALS",
    Isolines = "ISOLINES",
    Kept = "KEPT",
    Layered = "LAYERED",
    LevelPerQuad = "LEVEL_PER_QUAD",
    LightCount = "LIGHT_COUNT",
    ListedEdges = "LISTED_EDGES",
    Lit = "LIT",
    LitAtVertices = "LIT_AT_VERTICES",
    LocalViewer = "LOCAL_VIEWER",
    MapUnit = "MAP_UNIT",
    MapUnits = "MAP_UNITS",
    MaterialTable = "MATERIAL_TABLE",
    Overlaid = "OVERLAID",
    Pbr = "PBR",
    Peels = "PEELS",
    PlotsLevels = "PLOTS_LEVELS",
    PositionalMask = "POSITIONAL_MASK",
    Probe = "PROBE",
    RoundTube = "ROUND_TUBE",
    SecondUv = "SECOND_UV",
    SeeksMisses = "SEEKS_MISSES",
    SeparateSpecular = "SEPARATE_SPECULAR",
    ShownMap = "SHOWN_MAP",
    SpecularMask = "SPECULAR_MASK",
    SpotMask = "SPOT_MASK",
    Streaked = "STREAKED",
    TexGen = "TEX_GEN",
    Tiled = "TILED",
    TileLevels = "TILE_LEVELS",
    TileOverlay = "TILE_OVERLAY",
    Tints = "TINTS",
    Tube = "TUBE",
    TwoSided = "TWO_SIDED",
    UnitCount = "UNIT_COUNT",
    Wireframe = "WIREFRAME",
}

/// One specialisation of a set of shaders.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Variant {
    vertex: &'static str,
    geometry: Option<&'static str>,
    fragment: &'static str,
    switches: [u32; SWITCHES.len()],
}

impl Variant {
    pub fn new(vertex: &'static str, fragment: &'static str) -> Self {
        Self { vertex, geometry: None, fragment, switches: [0; SWITCHES.len()] }
    }

    pub fn with_vertex(self, vertex: &'static str) -> Self {
        Self { vertex, ..self }
    }

    pub fn with_geometry(self, geometry: &'static str) -> Self {
        Self { geometry: Some(geometry), ..self }
    }

    pub fn set(&mut self, switch: Switch, value: impl Into<u32>) {
        self.switches[switch as usize] = value.into();
    }

    /// Gives one texture unit a value below 16, which the shader reads with `OF_UNIT`. The eighth's must be below 8.
    pub fn set_for_unit(&mut self, switch: Switch, unit: usize, value: impl Into<u32>) {
        self.switches[switch as usize] |= value.into() << (4 * unit);
    }

    fn source(&self, piece: &str) -> String {
        let mut source = "#version 330 core\n".to_owned();
        for (switch, value) in SWITCHES.iter().zip(self.switches) {
            writeln!(source, "#define {switch} {value}").expect("a String takes any text");
        }
        append("prelude.glsl", &mut source);
        append(piece, &mut source);
        source
    }

    fn compile(&self, gl: &Gl) -> Result<Program> {
        let geometry = self.geometry.map(|piece| self.source(piece));
        Program::new(gl, &self.source(self.vertex), geometry.as_deref(), &self.source(self.fragment))
    }
}

fn append(name: &str, source: &mut String) {
    let (_, text) = PIECES.iter().find(|(known, _)| *known == name).expect("every piece is listed");
    for line in text.lines() {
        match line.strip_prefix("#include ") {
            Some(included) => append(included.trim_matches('"'), source),
            None => source.extend([line, "\n"]),
        }
    }
}

/// The variants that have been compiled.
#[derive(Default)]
pub struct Programs(FxHashMap<Variant, Arc<Program>>);

impl Programs {
    pub fn contains(&self, variant: &Variant) -> bool {
        self.0.contains_key(variant)
    }

    /// Binds the variant's program, compiling it the first time.
    pub fn bind(&mut self, gl: &Gl, variant: Variant) -> Result<Arc<Program>> {
        let program = match self.0.entry(variant) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(new) => {
                let program = Arc::new(new.key().compile(gl)?);
                new.insert(program).clone()
            }
        };
        program.bind();
        Ok(program)
    }
}

/// OpenGL passes over a uniform that it does not know, and takes an unknown macro for 0, so only these can tell.
#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::path::Path;

    use super::*;

    fn words(text: &str) -> impl Iterator<Item = &str> {
        text.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_').filter(|word| !word.is_empty())
    }

    /// The words of every line of GLSL that starts with `start`, less the first.
    fn words_after(start: &str) -> impl Iterator<Item = &'static str> {
        let lines = PIECES.iter().flat_map(|(_, text)| text.lines());
        lines.filter(move |line| line.starts_with(start)).flat_map(|line| words(line).skip(1))
    }

    fn rust_source(path: &Path) -> String {
        match std::fs::read_dir(path) {
            Ok(entries) => entries.map(|entry| rust_source(&entry.unwrap().path())).collect(),
            Err(_) => std::fs::read_to_string(path).unwrap_or_default(),
        }
    }

    #[test]
    fn the_uniforms_that_are_set_are_those_that_are_declared() {
        let is_uniform = |word: &&str| word.len() > 2 && word.starts_with("u_");
        let declared: BTreeSet<_> = words_after("uniform ").filter(is_uniform).collect();
        let source = rust_source(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src/render"));
        let set: BTreeSet<_> = source.split('"').filter(is_uniform).collect();
        assert!(declared.len() > 50);
        assert_eq!(set.symmetric_difference(&declared).collect::<Vec<_>>(), [&""; 0]);
    }

    #[test]
    fn every_macro_that_is_tested_is_defined_and_every_switch_is_used() {
        let defined: BTreeSet<_> = words_after("#define ").chain(SWITCHES.iter().copied()).collect();
        for tested in words_after("#if ").chain(words_after("#elif ")).filter(|word| word.parse::<u32>().is_err()) {
            assert!(defined.contains(tested), "{tested}");
        }
        for switch in SWITCHES {
            assert!(PIECES.iter().any(|(_, text)| words(text).any(|word| word == *switch)), "{switch}");
        }
    }
}
