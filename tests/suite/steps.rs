//! Results with steps: runs of numbered files, what is read when, and how they first look.

use std::path::{Path, PathBuf};

use drape::base::Handle;
use drape::pictures::Purpose;
use drape::scene::{Scene, StepChoice};
use drape::workspace::{Content, Patience, Stage, Workspace};

use crate::common::{json, render};
use crate::run_files::{cube, step_file, write_column, write_run};

struct Open {
    workspace: Workspace,
    scene: Scene,
}

impl Open {
    fn new(inputs: &[PathBuf]) -> Self {
        let mut workspace = Workspace::headless(Purpose::Window);
        Self { scene: workspace.open(inputs).unwrap(), workspace }
    }

    fn stage(&mut self, settings: &[&str]) -> Stage {
        let settings: Vec<_> = settings.iter().map(|setting| format!("objects.0.{setting}").parse().unwrap()).collect();
        self.scene.assign(&settings, None).unwrap();
        self.workspace.stage(&self.scene, self.scene.animation.time, Patience::Forever)
    }

    fn content(&mut self, settings: &[&str]) -> Handle<Content> {
        let stage = self.stage(settings);
        assert_eq!(stage.error(), None);
        stage.main_pane().items[0].content.clone()
    }

    /// Tells the workspace of a file that changed, which it must be following.
    fn changed(&mut self, path: &Path) {
        assert!(self.workspace.files().contains(path), "{} is not followed", path.display());
        self.workspace.reload(path);
    }
}

fn new_folder() -> (tempfile::TempDir, PathBuf) {
    let keep = tempfile::tempdir().unwrap();
    let path = keep.path().canonicalize().unwrap();
    (keep, path)
}

#[test]
fn numbered_files_are_one_object_that_opens_on_its_last_step_and_follows_the_solver() {
    let (_keep, folder) = new_folder();
    let files = [10, 2, 9].map(|step| step_file(&folder, step));
    files.iter().zip([10.0, 2.0, 9.0]).for_each(|(file, load)| std::fs::write(file, cube(load)).unwrap());
    let mut open = Open::new(&files);
    assert_eq!((open.scene.objects.len(), open.scene.objects[0].step), (1, Some(StepChoice::Last)));
    assert_eq!(open.content(&[]).field_range, Some([0.0, 10.0]));
    assert_eq!(open.content(&["step=0"]).field_range, Some([0.0, 2.0]));

    let (next, text) = (step_file(&folder, 11), cube(11.0));
    std::fs::write(&next, &text[..text.len() / 2]).unwrap();
    open.changed(&folder);
    assert_eq!(open.content(&["step=last"]).source.caption().unwrap(), "Step 3 of 4");
    std::fs::write(&next, text).unwrap();
    open.changed(&next);
    assert_eq!(open.content(&[]).field_range, Some([0.0, 11.0]));

    // A choice among the files stays that choice, in a saved scene too.
    let saved = folder.join("some.toml");
    Open::new(&files[..2]).scene.save(&saved).unwrap();
    assert_eq!(Open::new(&[saved]).content(&[]).source.step_count(), 2);
}

#[test]
fn the_range_over_all_steps_takes_in_an_attached_table_and_follows_it() {
    let (_keep, folder) = new_folder();
    let mut open = Open::new(&[write_run(&folder, &[1.0, 2.0])]);
    let table = write_column(&folder, 100.0);
    let attach = format!("columns.0.file='{}'", table.display());
    let settings = [&attach, "contour.formula=measured + temperature", "contour.range_over=all_steps", "step=0"];
    assert_eq!(open.content(&settings).field_range, Some([100.0, 165.0]));
    open.changed(&write_column(&folder, 200.0));
    assert_eq!(open.content(&[]).field_range, Some([200.0, 265.0]));
}

#[test]
fn dragging_a_plane_reads_nothing_and_a_half_written_step_leaves_the_scale_alone() {
    let (_keep, folder) = new_folder();
    let collection = write_run(&folder, &[0.1, 1.0, 1.0]);
    let mut open = Open::new(std::slice::from_ref(&collection));
    let scale = open.content(&["deform.field=shift", "step=1"]).deformation_scale;
    assert_eq!(scale, Some(20.0));
    (0..3).for_each(|step| std::fs::remove_file(step_file(&folder, step)).unwrap());
    for x in [0.3, 0.6] {
        let content = open.content(&[&format!("clip.point=[{x}, 0, 0]")]);
        assert_eq!((content.deformation_scale, content.problems.len()), (scale, 0));
    }

    write_run(&folder, &[0.1, 1.0, 1.0]);
    std::fs::write(step_file(&folder, 2), &cube(1.0)[..300]).unwrap();
    open.changed(&step_file(&folder, 2));
    let content = open.content(&[]);
    assert_eq!(content.deformation_scale, scale);
    assert!(content.problems[0].message.contains("run_2.vtk"), "{:?}", content.problems);
}

#[test]
fn a_figure_says_which_elements_a_threshold_keeps() {
    let (_keep, folder) = new_folder();
    let mut open = Open::new(&[write_run(&folder, &[3.0])]);
    open.stage(&["threshold.range=[2.5, 1e9]", "threshold.outline=true"]);
    let (figure, options) = (folder.join("figure.svg"), drape::export::Options::of_size(glam::uvec2(600, 400)));
    drape::export::save(&open.scene, &mut open.workspace, &figure, options).unwrap();
    assert!(std::fs::read_to_string(figure).unwrap().contains("Elements with temperature ≥ 2.5<"));
    let stage = open.stage(&[]);
    // The last third of the cube is kept, and the camera fits all of it.
    assert!((stage.main_pane().items[0].bounds().min.x - 2.0 / 3.0).abs() < 1e-6 && stage.subject.bounds.min.x == 0.0);
}

#[test]
fn an_unknown_part_is_reported() {
    let stage = Open::new(&["example:/fish.obj".into()]).stage(&["parts.0.name=finz"]);
    assert!(stage.problems[0].1.message.starts_with("there is no part \"finz\""), "{:?}", stage.problems);
}

#[cfg(unix)]
#[test]
fn a_linked_scene_finds_its_data_beside_the_real_file() {
    let ((_real, real), (_other, other)) = (new_folder(), new_folder());
    Open::new(&[write_run(&real, &[1.0, 2.0])]).scene.save(&real.join("scene.toml")).unwrap();
    let link = other.join("link.toml");
    std::os::unix::fs::symlink(real.join("scene.toml"), &link).unwrap();
    let scene = Scene::load(&link).unwrap();
    assert_eq!(scene.objects[0].file, Some(real.join("run.pvd")));
    scene.save(&link).unwrap();
    assert_eq!(Scene::load(&real.join("scene.toml")).unwrap(), scene);
}

#[test]
fn a_wall_is_not_seen_on_edge_whichever_way_it_stands() {
    let (_keep, folder) = new_folder();
    for degrees in (0..180).step_by(20) {
        let (sin, cos) = f64::from(degrees).to_radians().sin_cos();
        let wall = folder.join("wall.vtk");
        let text = format!(
            "# vtk DataFile Version 3.0\nwall\nASCII\nDATASET POLYDATA\nPOINTS 4 double\n0 0 0 {cos} {sin} 0 {cos} {sin} 1 0 0 1\n\
             POLYGONS 1 5\n4 0 1 2 3\n"
        );
        std::fs::write(&wall, text).unwrap();
        let view = Open::new(&[wall]).stage(&[]).view(glam::uvec2(100, 100));
        assert!(
            (view.eye - view.target).normalize().dot(glam::dvec3(-sin, cos, 0.0)).abs() > 0.5,
            "at {degrees} degrees"
        );
    }
}

#[test]
fn every_face_of_a_new_result_keeps_most_of_its_colour() {
    let (_keep, folder) = new_folder();
    let run = write_run(&folder, &[1.0]);
    let options = ["--bare", "--set", "antialias=false", "--set", "objects.0.contour.colors=['#fa0000']"];
    let picture = render(run.to_str().unwrap(), [64, 64], &options);
    let reds: Vec<_> = picture.pixels().filter(|pixel| pixel[1] == 0).map(|pixel| pixel[0]).collect();
    assert!(reds.len() > 500 && reds.iter().all(|red| (194..=250).contains(red)));
    assert!(reds.iter().max().unwrap() - reds.iter().min().unwrap() > 8, "the faces can be told apart");
    assert_eq!(json(&["bands", run.to_str().unwrap()])["field"], "temperature");
}
