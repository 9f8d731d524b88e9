//! Results in the solvers' own formats. tests/data/solvers/make.py tells how the files were made.
//!
//! Most meshes are a box of 3 x 2 x 1, and most hold T = x + 10 y + 100 z + 1000 t on their nodes.

mod bad_input;
mod ensight;
mod exodus;
mod foam;
mod frd;
mod sound;
mod vtkhdf;
mod xdmf;

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use drape::analysis::volume::total_volume;
use drape::base::{Progress, Result};
use drape::data::{Location, Members, Model, SetKind};
use drape::formats::{self, ReadContext};
use glam::DVec3;
use tempfile::TempDir;

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/solvers").join(name)
}

/// The files below a folder, by their paths within it.
fn files_below(folder: &Path) -> Vec<PathBuf> {
    let mut entries: Vec<_> =
        folder.read_dir().unwrap().map(|entry| PathBuf::from(entry.unwrap().file_name())).collect();
    entries.sort();
    let below = |name: PathBuf| match folder.join(&name) {
        inner if inner.is_dir() => files_below(&inner).iter().map(|file| name.join(file)).collect(),
        _ => vec![name],
    };
    entries.into_iter().flat_map(below).collect()
}

/// Files that a test may change.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A folder of fixtures. VTKHDF files are kept packed, and are unpacked here.
    fn copy_of(name: &str) -> Self {
        let folder = Self::new();
        for file in files_below(&fixture(name)) {
            let (name, bytes) = (file.to_str().unwrap(), std::fs::read(fixture(name).join(&file)).unwrap());
            if let Some(name) = name.strip_suffix(".gz").filter(|name| name.ends_with(".vtkhdf")) {
                let mut unpacked = Vec::new();
                flate2::read::GzDecoder::new(&bytes[..]).read_to_end(&mut unpacked).unwrap();
                folder.write(name, unpacked);
            } else {
                folder.write(name, bytes);
            }
        }
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
        self
    }

    fn bytes(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    /// Replaces the first `old` in a file.
    fn edit(&self, name: &str, old: &str, new: &str) -> &Self {
        let text = String::from_utf8(self.bytes(name)).unwrap();
        assert!(text.contains(old), "{name} has no {old:?}");
        self.write(name, text.replacen(old, new, 1))
    }

    /// Takes `count` bytes off a file's end.
    fn cut(&self, name: &str, count: usize) -> &Self {
        let bytes = self.bytes(name);
        self.write(name, &bytes[..bytes.len() - count])
    }

    /// Makes a file look as if its solver had stopped long ago.
    fn age(&self, name: &str) -> &Self {
        let file = std::fs::File::options().write(true).open(self.path(name)).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(3600)).unwrap();
        self
    }

    fn try_read(&self, name: &str) -> Result<Model> {
        formats::read_model(&self.path(name), &ReadContext::default())
    }

    fn read(&self, name: &str) -> Model {
        read(&self.path(name))
    }

    /// Why a result, or else one of its fields, is refused, with the folder left out.
    fn refusal(&self, name: &str) -> String {
        let read_fields =
            |model: Model| model.fields.iter().try_for_each(|field| field.read(&Progress::default()).map(drop));
        let message = self.try_read(name).and_then(read_fields).unwrap_err().to_string();
        message.replace(self.path("").to_str().unwrap(), "").replace('\\', "/")
    }
}

fn read(path: &Path) -> Model {
    let model = formats::read_model(path, &ReadContext::default()).unwrap();
    assert!(sound::assert_sound_result(&model), "{} cannot be read whole", path.display());
    model
}

fn at_step(model: &Model, step: usize) -> Model {
    model.at_step(step, &Progress::default()).unwrap()
}

fn captions(model: &Model) -> Vec<String> {
    (0..model.step_count()).map(|step| model.timeline.as_ref().unwrap().caption(step)).collect()
}

fn values(model: &Model, field: &str) -> Vec<f64> {
    let values = model.field(field).unwrap().read(&Progress::default()).unwrap().values;
    (0..values.len()).map(|index| values.get(index)).collect()
}

fn points(model: &Model) -> Vec<DVec3> {
    let cells = model.cells.as_ref().unwrap();
    (0..cells.point_count()).map(|point| cells.origin + cells.point(point).as_dvec3()).collect()
}

/// The mean of a cell's nodes.
fn centre(model: &Model, cell: usize) -> DVec3 {
    let (points, nodes) = (points(model), model.cells.as_ref().unwrap().nodes(cell));
    nodes.iter().map(|&node| points[node as usize]).sum::<DVec3>() / nodes.len() as f64
}

fn members(model: &Model, set: &str) -> Vec<usize> {
    match &model.sets.iter().find(|own| own.name == set).unwrap().members {
        Members::Cells(runs) => runs.iter().cloned().flatten().map(|cell| cell as usize).collect(),
        Members::Points(points) => points.iter().map(|&point| point as usize).collect(),
    }
}

fn sets(model: &Model) -> Vec<(&str, SetKind)> {
    model.sets.iter().map(|set| (set.name.as_str(), set.kind)).collect()
}

fn messages(model: &Model) -> Vec<&str> {
    model.warnings.iter().map(|warning| warning.message.as_str()).collect()
}

#[track_caller]
fn assert_near(found: &[f64], wanted: &[f64], tolerance: f64) {
    let is_near = |(a, b): (&f64, &f64)| (a - b).abs() <= tolerance || a.is_nan() && b.is_nan();
    assert!(found.len() == wanted.len() && found.iter().zip(wanted).all(is_near), "{found:?} is not {wanted:?}");
}

#[track_caller]
fn assert_size(model: &Model, area: f64, volume: f64) {
    assert_near(&[model.mesh.area(), total_volume(model, &Progress::default()).unwrap()], &[area, volume], 1e-4);
}

#[track_caller]
fn assert_box(model: &Model) {
    assert_size(model, 22.0, 6.0);
    assert_eq!([model.bounds().min, model.bounds().max], [DVec3::ZERO, DVec3::new(3.0, 2.0, 1.0)]);
}

fn temperature(point: DVec3, time: f64) -> f64 {
    point.dot(DVec3::new(1.0, 10.0, 100.0)) + 1000.0 * time
}

#[track_caller]
fn assert_temperature(model: &Model, time: f64) {
    assert_eq!(model.field("T").unwrap().location, Location::Point);
    let wanted: Vec<_> = points(model).into_iter().map(|point| temperature(point, time)).collect();
    assert_near(&values(model, "T"), &wanted, 1e-4);
}

/// The steps of a mesh that stays as it is have one skin, and no field is read before it is asked for.
#[track_caller]
fn assert_lazy(path: &Path) {
    let model = formats::read_model(path, &ReadContext::default()).unwrap();
    let other = at_step(&model, usize::from(model.step == 0));
    assert!(Arc::ptr_eq(&model.mesh.triangles, &other.mesh.triangles));
    assert!(!other.fields.is_empty() && model.fields.iter().chain(&other.fields).all(|field| !field.values.is_read()));
}

/// The box's eight corners, in the order of a hexahedron's nodes.
const CORNERS: [[f64; 3]; 8] =
    [[0., 0., 0.], [3., 0., 0.], [3., 2., 0.], [0., 2., 0.], [0., 0., 1.], [3., 0., 1.], [3., 2., 1.], [0., 2., 1.]];
/// Its faces towards -x, +x, -y, +y, -z and +z, wound outward.
const FACES: [[u32; 4]; 6] = [[0, 4, 7, 3], [1, 2, 6, 5], [0, 1, 5, 4], [3, 7, 6, 2], [0, 3, 2, 1], [4, 5, 6, 7]];

fn words<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(" ")
}
