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
    "copy.frag",
    "diagnostic.glsl",
    "environment.glsl",
    "lighting.glsl",
    "line.frag",
    "line.vert",
    "material.glsl",
    "reshade.frag",
    "sampling.glsl",
    "screen.vert",
    "surface.frag",
    "surface.vert",
    "survey.frag",
    "tiles.glsl",
    "trace.glsl",
    "varyings.glsl",
];

/// Every macro that the pieces test. Each is 0 unless a variant sets it.
const SWITCHES: &[&str] = &[
    "AMBIENT_MASK",
    "ANISOTROPIC",
    "BANDED",
    "BANDS_BLEND",
    "BANDS_SMOOTH",
    "BLENDS",
    "DIAGNOSTIC",
    "DISCARDS",
    "EMISSIVE",
    "ENVIRONMENT",
    "EVEN_EDGES",
    "GRATICULE",
    "HAS_COLORS",
    "HAS_MISSING",
    "HAS_NORMALS",
    "ISOLINES",
    "KEEPS_PIXELS",
    "LEVEL_PER_QUAD",
    "LIGHT_COUNT",
    "LISTED_EDGES",
    "LIT",
    "LIT_AT_VERTICES",
    "LOOK_TABLE",
    "PEELS",
    "PLOTS_LEVELS",
    "POSITIONAL_MASK",
    "PROBE",
    "SEEKS_MISSES",
    "SPECULAR_MASK",
    "SPOT_MASK",
    "TEXTURED",
    "TILED",
    "TILE_LEVELS",
    "TILE_OVERLAY",
    "TWO_SIDED",
    "WIREFRAME",
];

/// One specialisation of a pair of shaders.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Variant {
    vertex: &'static str,
    fragment: &'static str,
    switches: Vec<(&'static str, u32)>,
}

impl Variant {
    pub fn new(vertex: &'static str, fragment: &'static str) -> Self {
        Self { vertex, fragment, switches: Vec::new() }
    }

    /// Sets one of [`SWITCHES`]. The last setting counts.
    pub fn set(&mut self, switch: &'static str, value: impl Into<u32>) {
        self.switches.push((switch, value.into()));
    }

    fn source(&self, piece: &str) -> String {
        assert!(self.switches.iter().all(|(name, _)| SWITCHES.contains(name)), "a switch is not listed in {self:?}");
        let mut source = "#version 330 core\n".to_owned();
        for switch in SWITCHES {
            let value = self.switches.iter().rfind(|(name, _)| name == switch).map_or(0, |&(_, value)| value);
            writeln!(source, "#define {switch} {value}").expect("a String takes any text");
        }
        append("trace.glsl", &mut source);
        append(piece, &mut source);
        source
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
                let variant = new.key();
                let program = Program::new(gl, &variant.source(variant.vertex), &variant.source(variant.fragment))?;
                new.insert(Arc::new(program)).clone()
            }
        };
        program.bind();
        Ok(program)
    }
}
