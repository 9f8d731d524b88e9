//! Small scenes that between them make every setting show.

use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::base::Result;
use crate::scene::{Assignment, ExtractKind, Scene};
use crate::workspace::Workspace;

pub struct Specimen {
    /// What it has that the ones before it lack.
    pub need: &'static str,
    /// As on the command line. Those that are not examples are among [`FILES`].
    inputs: &'static [&'static str],
    settings: &'static [&'static str],
}

const fn specimen(need: &'static str, inputs: &'static [&'static str], settings: &'static [&'static str]) -> Specimen {
    Specimen { need, inputs, settings }
}

const PICTURE: &str = "example:/checker.png";
const PLATE: &str = "example:/plate.vtu";
const LINE: &str = "objects.0.line_plot=[[0, 0, 0], [1, 1, 0]]";
const SPHERE: &str = "objects.0.shape.kind=sphere";

/// From the plainest on.
pub const SPECIMENS: &[Specimen] = &[
    specimen("does not apply to this scene", &[], &[]),
    specimen("needs an object", &["triangle.obj"], &[]),
    specimen("needs a built-in shape", &[], &[SPHERE]),
    specimen("needs a picture on the object", &["triangle.obj", PICTURE], &[]),
    specimen(
        "needs a second texture layer",
        &["triangle.obj", PICTURE],
        &["objects.0.layers.0.file=example:/letter.png"],
    ),
    specimen(
        "needs a decal",
        &["triangle.obj", PICTURE],
        &["objects.0.texture.projection=decal", "objects.0.texture.decal={}"],
    ),
    specimen("needs a map", &["heights.asc", PICTURE], &["objects.0.texture.projection=map"]),
    specimen("needs a model with materials", &["example:/fish.obj"], &[]),
    specimen("needs a physically based material", &["triangle.obj", PICTURE], &["objects.0.material.model=pbr"]),
    specimen("needs a note", &["triangle.obj"], &["notes=[{text='a'}, {text='b', at=[0, 0, 0]}]"]),
    specimen("needs a model with vertex colours", &["example:/colored-triangle.ply"], &[]),
    specimen("needs a ruler", &["triangle.obj"], &["objects.0.rulers.0.to=[1, 0, 0]"]),
    specimen("needs contours", &["triangle.obj"], &["objects.0.contour.field=x"]),
    specimen("needs a terrain", &["heights.asc"], &[]),
    specimen("needs a table of x, y and z", &["table.csv"], &[]),
    specimen("needs a point cloud", &["points.obj"], &[]),
    specimen("needs beams or other lines", &["line.obj"], &[]),
    specimen("needs a result", &[PLATE], &["objects.0.probes=[[0, 0, 0]]", LINE]),
    specimen("needs a field on the elements", &["step1.vtk"], &["objects.0.contour.field=pressure"]),
    specimen("needs a second object", &["step1.vtk", "mode.frd"], &[]),
    specimen("needs a deformed mode shape", &["mode.frd"], &[]),
    specimen(
        "needs a result with steps",
        &["step1.vtk", "step2.vtk"],
        &["objects.0.probes=[[0, 0, 0]]", LINE, "objects.0.chart={history=true, curves=[{}]}"],
    ),
    specimen("needs panes side by side", &["step1.vtk", "step2.vtk", "mode.frd"], &["panes=[{}, {}]"]),
    specimen(
        "needs a slice or another extract",
        &["step1.vtk"],
        &[
            "objects.0.extracts=[{kind='slice'}, {kind='isosurface'}, {kind='arrows'}, {kind='streamlines'}]",
            "objects.0.extracts.4={kind='streamlines', patch='inlet'}",
            "objects.0.threshold={}",
            "objects.0.flow_texture={}",
        ],
    ),
];

macro_rules! files {
    ($($name:literal $(from $source:literal)?),+) => { &[$(($name, files!(@text $($source)? $name))),+] };
    (@text $source:literal $($name:literal)?) => { include_str!(concat!("../../../assets/specimens/", $source)) };
}

const FILES: &[(&str, &str)] = files![
    "triangle.obj", "points.obj", "line.obj", "heights.asc", "table.csv", "mode.frd",
    "step1.vtk" from "cell.vtk", "step2.vtk" from "cell.vtk"
];

pub fn write_files() -> Result<TempDir> {
    let folder = tempfile::tempdir()?;
    FILES.iter().try_for_each(|(name, text)| std::fs::write(folder.path().join(name), text))?;
    Ok(folder)
}

pub fn need_of(kind: ExtractKind) -> &'static str {
    match kind {
        ExtractKind::Slice => "needs a slice",
        ExtractKind::Isosurface => "needs an isosurface",
        ExtractKind::Arrows => "needs arrows",
        ExtractKind::Streamlines => "needs streamlines",
    }
}

impl Specimen {
    /// `folder` is the one that [`write_files`] made.
    pub fn open(&self, workspace: &mut Workspace, folder: &Path) -> Result<Scene> {
        let path = |input: &&str| if input.starts_with("example:") { PathBuf::from(input) } else { folder.join(input) };
        let inputs: Vec<_> = self.inputs.iter().map(path).collect();
        let mut scene = if inputs.is_empty() { Scene::default() } else { workspace.open(&inputs)? };
        let assignments: Vec<Assignment> =
            self.settings.iter().map(|setting| setting.parse()).collect::<Result<_>>()?;
        scene.assign(&assignments, None)?;
        Ok(scene)
    }
}
