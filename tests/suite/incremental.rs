//! After any sequence of edits, a workspace and a live view that were kept give what fresh ones give.

use std::path::Path;

use drape::export::band_table::BandTable;
use drape::gl::{Headless, Profile};
use drape::pictures::Purpose;
use drape::render::{Frame, LiveView, Renderer};
use drape::scene::{History, Scene};
use drape::workspace::{Patience, Stage, Workspace};
use fastrand::Rng;
use glam::UVec2;

use crate::run_files::{cube, step_file, write_column, write_run};
use crate::scene_file::{assigned, offered};

const SIZE: UVec2 = UVec2::new(96, 64);
const SETTINGS_IN_A_SEQUENCE: usize = 12;
/// These name other files or hold whole looks. Edits of their own stand for them.
const SKIPPED: &[&str] =
    &["version", "views", "children", "pinned", "variants", "search", "numbers", "adjoining", "columns", "shape"];
/// A setting takes whichever of these it accepts.
const VALUES: &[&str] = &[
    "true",
    "false",
    "0.4",
    "1",
    "2",
    "12",
    "[0.3, 0.8]",
    "[3, 5]",
    "[0.4, 0.6, 0.5]",
    "[1, -2, 3]",
    "[0.2, 0.5, 0.9, 0.6]",
    "[1]",
    "[true, false]",
    "['clamp_to_border', 'mirrored_repeat']",
    "[[0.2, 0.3, 0.4], [0.9, 0.6, 0.8]]",
    "['#ff0000', '#0000ff']",
];
/// Edits that make the other settings matter, and the combinations that are most easily got wrong.
const USUAL: &[&str] = &[
    "objects.0.step=0",
    "objects.0.step=1",
    "objects.0.step=last",
    "animation.time=0.25",
    "objects.0.contour.range_over=all_steps",
    "objects.0.contour.field=measured",
    "objects.0.contour.field=damage",
    "objects.0.contour.field=shift",
    "objects.0.contour.field=temperature",
    "objects.0.deform.field=shift",
    "objects.0.clip.normal=[1, 1, 0]",
    "objects.0.edges=element",
    "objects.0.threshold.range=[0.8, 99]",
    "objects.0.extracts.0.kind=slice",
    "objects.0.extracts.0.kind=isosurface",
    "legend.orientation=flat",
    "legend.visible=false",
    "compare.layout=split",
    "objects.0.extracts.0.kind=streamlines",
    "objects.0.extracts.0.kind=arrows",
    "objects.1.texture.file=example:/crate.bmp",
];

/// The dotted key of every setting under `table`, as the scene's own messages list them.
fn settings_under(table: &str) -> Vec<String> {
    let mut keys = Vec::new();
    for name in offered(format!("{table}_=1")).into_iter().filter(|name| !SKIPPED.contains(&name.as_str())) {
        let key = format!("{table}{name}");
        let is_table = |prefix: &String| {
            assigned(&[format!("{prefix}_=1")]).is_err_and(|error| error.cause().contains("unknown key"))
        };
        match [format!("{key}."), format!("{key}.0.")].into_iter().find(is_table) {
            Some(prefix) => keys.extend(settings_under(&prefix)),
            None if key != "objects.0.file" => keys.push(key),
            None => {}
        }
    }
    keys
}

/// Gives `key` a value that changes the scene, and returns the assignment.
fn change(scene: &mut Scene, key: &str, rng: &mut Rng) -> Option<String> {
    let mut values: Vec<_> = match key.rsplit('.').next().unwrap() {
        "file" => ["example:/sunrise.bmp", "example:/ring.png"].map(String::from).into(),
        "rgb_sources" | "alpha_sources" => vec!["['primary', '1-texture', 'constant']".to_owned()],
        "planes" => vec!["[[0, 1, 0, 0], [1, 0, 1, 0.5]]".to_owned()],
        "tolerance" => vec!["1e-3".to_owned()],
        "field" => ["shift", "temperature", "damage"].map(String::from).into(),
        "formula" => vec!["x + y".to_owned()],
        "crs" => vec!["EPSG:32632".to_owned()],
        "component" => ["x", "z", "1"].map(String::from).into(),
        _ => offered(format!("{}=_", key.replace("objects.1", "objects.0")))
            .into_iter()
            .chain(VALUES.iter().map(|&value| value.to_owned()))
            .collect(),
    };
    rng.shuffle(&mut values);
    let before = scene.clone();
    let mut assignments = values.into_iter().map(|value| format!("{key}={value}"));
    assignments.find(|text| scene.assign(&[text.parse().unwrap()], None).is_ok() && *scene != before)
}

/// All that can be told of a stage's data without drawing it.
fn data_of(stage: &Stage) -> String {
    let mut text = format!("{:?}\n", stage.problems.iter().map(|(_, problem)| &problem.message).collect::<Vec<_>>());
    for item in stage.panes.iter().flat_map(|pane| &pane.items) {
        let (content, areas) = (&item.content, BandTable::of(item, None).map(|table| table.csv()));
        text += &format!("{:?} {areas:?}\n", (content.source.step, content.field_range, content.deformation_scale));
        for drawable in &item.drawables {
            let values = drawable.values.as_ref().map(|values| values.surface_range);
            let lines: Vec<_> = drawable.lines.iter().map(|lines| lines.segments.len()).collect();
            text += &format!(
                "{:?}\n",
                (drawable.role, drawable.surface.model.mesh.primitive_count(), drawable.bounds(), values, lines)
            );
        }
    }
    text
}

struct Session<'a> {
    folder: &'a Path,
    context: &'a Headless,
    scene: Scene,
    history: History,
    workspace: Workspace,
    view: LiveView,
    edits: Vec<String>,
}

impl<'a> Session<'a> {
    fn new(folder: &'a Path, context: &'a Headless) -> Self {
        let mut workspace = Workspace::headless(Purpose::Window);
        let mut scene = workspace.open(&[write_run(folder, &[1.0, 2.0, 3.0])]).unwrap();
        let column = format!("objects.0.columns.0.file='{}'", write_column(folder, 0.0).display());
        let ball = "objects.1={ shape = { resolution = [8, 6] }, translate = [1.2, 0.5, 0.5], scale = [0.4, 0.4, 0.4], \
                    texture.file = 'example:/sunrise.bmp' }";
        scene.assign(&[column.parse().unwrap(), ball.parse().unwrap()], None).unwrap();
        let (history, view) = (History::new(&scene), LiveView::new(context.gl().clone()).unwrap());
        Self { folder, context, scene, history, workspace, view, edits: Vec::new() }
    }

    /// Rewrites a file, and tells the workspace only if it follows that file, as the window would.
    fn rewrite(&mut self, rng: &mut Rng) -> String {
        let load = f64::from(rng.u8(1..40));
        let path = match rng.usize(..4) {
            3 => write_column(self.folder, load),
            step => {
                std::fs::write(step_file(self.folder, step), cube(load)).unwrap();
                step_file(self.folder, step)
            }
        };
        if self.workspace.files().contains(&path) {
            self.workspace.reload(&path);
        }
        format!("rewrite {} with {load}", path.display())
    }

    fn usual_edit(&mut self, rng: &mut Rng) -> String {
        match rng.usize(..10) {
            0..3 => return self.rewrite(rng),
            3 => self.history.undo(&mut self.scene),
            4 => self.history.redo(&mut self.scene),
            5 => self.scene.compare.pinned = Some(self.scene.pin()),
            _ => {
                let text = *rng.choice(USUAL).unwrap();
                self.scene.assign(&[text.parse().unwrap()], None).unwrap();
                return text.to_owned();
            }
        }
        "undo, redo or pin".to_owned()
    }

    /// Draws as the window does, through a moving frame to one at rest, and compares with a fresh start.
    fn check(&mut self, edit: String) {
        self.edits.push(edit);
        self.history.record(&self.scene);
        let time = self.scene.animation.time;
        // The first stage may be of data that is still being built.
        let early = self.workspace.stage(&self.scene, time, Patience::none());
        self.view.draw(&early, SIZE, 1.0, true).unwrap();
        let kept = self.workspace.stage(&self.scene, time, Patience::Forever);
        let fresh = Workspace::headless(Purpose::Window).stage(&self.scene, time, Patience::Forever);
        if fresh.main_pane().items.len() < kept.main_pane().items.len() {
            // An object that cannot be built keeps its last good data on purpose.
            assert_eq!(kept.error(), fresh.error(), "after {:#?}", self.edits);
            return self.history.undo(&mut self.scene);
        }
        assert_eq!(data_of(&kept), data_of(&fresh), "after {:#?}", self.edits);

        while self.view.draw(&kept, SIZE, 1.0, false).unwrap().again_in.is_some() {}
        let mut renderer = Renderer::new(self.context.gl().clone()).unwrap();
        renderer.draw(&fresh, &Frame::of_size(SIZE)).unwrap();
        assert!(self.view.renderer().read() == renderer.read(), "the pictures differ after {:#?}", self.edits);
    }
}

#[test]
fn every_setting_in_random_sequences_gives_what_a_fresh_start_gives() {
    let seed = std::env::var("DRAPE_SEED").map_or(1, |seed| seed.parse().unwrap());
    let (context, mut rng) = (Headless::new(Profile::Core).unwrap(), Rng::with_seed(seed));
    let mut keys = settings_under("");
    assert!(
        ["objects.0.contour.title", "lights.0.spot.cutoff", "legend.orientation"]
            .iter()
            .all(|key| keys.contains(&key.to_string()))
    );
    rng.shuffle(&mut keys);
    let mut unchanged = Vec::new();
    for keys in keys.chunks(SETTINGS_IN_A_SEQUENCE) {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path().canonicalize().unwrap();
        let mut session = Session::new(&folder, &context);
        session.check("open".to_owned());
        for key in keys {
            let edit = session.usual_edit(&mut rng);
            session.check(edit);
            // The result has no picture, so what concerns pictures is mostly tried on the ball.
            let is_of_pictures = key.contains(".texture.") || key.contains(".layers.");
            let key =
                if is_of_pictures && rng.u8(..4) > 0 { key.replace("objects.0", "objects.1") } else { key.clone() };
            match change(&mut session.scene, &key, &mut rng) {
                Some(edit) => session.check(edit),
                None => unchanged.push(key),
            }
        }
    }
    assert!(unchanged.len() * 20 < keys.len(), "no value suited {unchanged:?}");
}

#[test]
fn the_legend_redraws_the_scene_only_when_it_moves_the_camera() {
    let mut workspace = Workspace::headless(Purpose::Window);
    let mut scene = workspace.open(&["example:/plate.vtu".into()]).unwrap();
    let mut stage_with = |setting: &str| {
        scene.assign(&[setting.parse().unwrap()], None).unwrap();
        workspace.stage(&scene, 0.0, Patience::Forever)
    };
    let (first, titled, flat) = (
        stage_with("objects.0.contour.markers=true"),
        stage_with("objects.0.contour.title=Stress"),
        stage_with("legend.orientation=flat"),
    );
    assert!(first.draws_as(&titled));
    assert!(titled.view(SIZE) != flat.view(SIZE) && !titled.draws_as(&flat));
}
