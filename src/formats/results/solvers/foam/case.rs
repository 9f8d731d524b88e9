//! The folders of a case: its times, its regions, and the ranks of a parallel run.

use std::path::{Path, PathBuf};

use super::file;
use crate::base::{Progress, Result};

const CONSTANT: &str = "constant";
const MESH: &str = "polyMesh";

pub struct Case {
    folder: PathBuf,
    /// The folders that hold the times: the case's own, or those of a parallel run in the order of their ranks.
    pub roots: Vec<PathBuf>,
    /// The names of the meshes. A case with one mesh has one empty name.
    pub regions: Vec<String>,
    /// Those that hold a field, in order.
    pub times: Vec<Time>,
    /// Those that may hold a mesh, in order.
    mesh_times: Vec<Time>,
}

#[derive(Clone)]
pub struct Time {
    pub value: f64,
    pub name: String,
}

/// The names in a folder. One that cannot be listed has none.
pub fn entries(folder: &Path) -> impl Iterator<Item = String> + use<> {
    folder.read_dir().into_iter().flatten().flatten().filter_map(|entry| entry.file_name().into_string().ok())
}

pub fn is_case(folder: &Path) -> bool {
    folder.join("system").join("controlDict").is_file()
        || folder.join(CONSTANT).join(MESH).is_dir()
        || [rank_folders(folder), collated_folders(folder)].iter().flatten().any(|root| root.join(CONSTANT).is_dir())
}

impl Case {
    pub fn open(folder: &Path, progress: &Progress) -> Result<Self> {
        let mut best: Option<Self> = None;
        let reach = |case: &Self| (case.times.last().map(|time| time.value), case.times.len());
        for roots in [vec![folder.to_owned()], rank_folders(folder), collated_folders(folder)] {
            let case = Self::within(folder, roots, progress)?;
            // A parallel run is read from its ranks until all of it has been reconstructed.
            if case.as_ref().is_some_and(|case| best.as_ref().is_none_or(|best| reach(case) > reach(best))) {
                best = case;
            }
        }
        best.ok_or_else(|| match is_case(folder) {
            true => "the case has no mesh in constant/polyMesh; run blockMesh or another mesher first".into(),
            false => format!("{} is not an OpenFOAM case: it has no constant/polyMesh", folder.display()).into(),
        })
    }

    /// The case as some of its folders hold it, unless they have no mesh.
    fn within(folder: &Path, roots: Vec<PathBuf>, progress: &Progress) -> Result<Option<Self>> {
        let Some(root) = roots.first() else { return Ok(None) };
        let time =
            |name: String| Some(Time { value: name.parse().ok().filter(|value: &f64| value.is_finite())?, name });
        let mut all: Vec<_> = entries(root).filter_map(time).collect();
        all.sort_by(|a, b| a.value.total_cmp(&b.value).then_with(|| a.name.cmp(&b.name)));

        let has_mesh =
            |instance: &str, region: &str| file::find(&root.join(instance).join(region).join(MESH), "faces").is_some();
        let mut regions: Vec<_> = entries(&root.join(CONSTANT)).filter(|region| has_mesh(CONSTANT, region)).collect();
        regions.sort();
        let has_own_mesh = has_mesh(CONSTANT, "") || all.iter().any(|time| has_mesh(&time.name, ""));
        // A mesh that was split into regions stays behind, without results.
        let has_own_results = || all.last().is_none_or(|time| file::any_field(&root.join(&time.name)).is_some());
        let has_region_results = |time: &Time| regions.iter().any(|region| root.join(&time.name).join(region).is_dir());
        if has_own_mesh
            && (regions.is_empty() || has_own_results() && (all.len() > 1 || !all.iter().any(has_region_results)))
        {
            regions = vec![String::new()];
        }
        if regions.is_empty() {
            return Ok(None);
        }

        let (mut times, mut mesh_times, mut known) = (Vec::new(), Vec::new(), None::<PathBuf>);
        for time in all {
            progress.check()?;
            let folder = root.join(&time.name);
            if regions.iter().any(|region| folder.join(region).join(MESH).exists()) {
                mesh_times.push(time.clone());
            }
            // Looking for the field that the time before had is many times quicker than listing the folder.
            if !known.as_ref().is_some_and(|field| folder.join(field).is_file()) {
                let field = |region: &String| Some(Path::new(region).join(file::any_field(&folder.join(region))?));
                let Some(field) = regions.iter().find_map(field) else { continue };
                known = Some(field);
            }
            times.push(time);
        }
        Ok(Some(Self { folder: folder.to_owned(), roots, regions, times, mesh_times }))
    }

    /// The `polyMesh` folder, within each root, whose file `name` holds at a time. No time means the latest.
    pub fn mesh_folder(&self, region: &str, name: &str, time: Option<&Time>) -> Option<PathBuf> {
        let earlier = self.mesh_times.iter().rev().filter(|other| time.is_none_or(|time| other.value <= time.value));
        let instances = earlier.map(|time| time.name.as_str()).chain([CONSTANT]);
        let mut folders = instances.map(|instance| Path::new(instance).join(region).join(MESH));
        folders.find(|folder| file::find(&self.roots[0].join(folder), name).is_some())
    }

    /// Whether its ranks are read. One rank's folder may also be opened as a case of its own.
    pub fn is_parallel(&self) -> bool {
        self.roots[0] != self.folder
    }

    /// The first and the last rank stand for all, of which there may be thousands.
    fn outer_roots(&self) -> impl Iterator<Item = &PathBuf> {
        self.roots[..1].iter().chain(self.roots[1..].last())
    }

    pub fn time_folders(&self, time: &Time) -> Vec<PathBuf> {
        self.outer_roots().map(|root| root.join(&time.name)).collect()
    }

    pub fn watched_folders(&self) -> Vec<PathBuf> {
        let mut folders: Vec<_> = [&self.folder].into_iter().chain(self.outer_roots()).cloned().collect();
        folders.dedup();
        folders
    }
}

/// `processor0`, `processor1` and so on.
fn rank_folders(folder: &Path) -> Vec<PathBuf> {
    let mut ranks: Vec<u32> = entries(folder).filter_map(|name| name.strip_prefix("processor")?.parse().ok()).collect();
    ranks.sort_unstable();
    // A missing rank is listed too, so that reading names it instead of leaving a hole.
    (0..ranks.len()).map(|rank| folder.join(format!("processor{rank}"))).collect()
}

/// `processors8`, or `processors8_0-3` and `processors8_4-7`.
fn collated_folders(folder: &Path) -> Vec<PathBuf> {
    let parse = |name: String| {
        let numbers = name.strip_prefix("processors")?;
        let (count, ranks) = numbers.split_once('_').unwrap_or((numbers, "0"));
        let count: u32 = if count.is_empty() { 0 } else { count.parse().ok()? };
        Some((count, ranks.split('-').next()?.parse::<u32>().ok()?, folder.join(&name)))
    };
    let mut folders: Vec<_> = entries(folder).filter_map(parse).collect();
    folders.sort();
    // Of runs on different numbers of ranks, the one that was written last counts.
    let written = |run: &&[(u32, u32, PathBuf)]| run[0].2.metadata().and_then(|folder| folder.modified()).ok();
    let run = folders.chunk_by(|a, b| a.0 == b.0).max_by_key(written).unwrap_or_default();
    run.iter().map(|(.., folder)| folder.clone()).collect()
}
