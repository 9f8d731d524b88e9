//! What the commands do to the session.

use egui::gui_zoom;

use super::document::Document;
use super::files::opening::{self, Intent};
use super::files::saving;
use super::session::{Framing, Session};
use super::steps::Stepped;
use super::{Command, clock, difference, edits, registry};
use crate::base::Choice;
use crate::scene::{Diagnostic, History, Object, SavedView, Scene};

/// The commands that need more than the session, such as those that fly the camera, are the window's own.
pub fn execute(session: &mut Session, command: Command) {
    let scene = &mut session.document.scene;
    match command {
        Command::New => {
            saving::unless_unsaved(session, None, |it| it.replace_document(Document::new(Scene::default())))
        }
        Command::Open => opening::ask_to_open(session, "Open", Intent::Open),
        Command::OpenFolder => opening::ask_for_folder(session),
        Command::Add => opening::ask_to_open(session, "Add to the scene", Intent::Add),
        Command::OpenPicture => opening::ask_for_picture(session),
        Command::OpenPath(path) => opening::open(session, vec![path], Intent::Replace),
        Command::Save => saving::save(session, |_| {}),
        Command::SaveAs => saving::save_as(session, |_| {}),
        Command::Quit => saving::quit(session),
        Command::Undo => travel(session, History::undo, "Undid"),
        Command::Redo => travel(session, History::redo, "Redid"),
        Command::Duplicate => edits::duplicate(&mut session.context()),
        Command::Hide => {
            session.selection.clone().iter().for_each(|it| edits::toggle_visible(&mut session.context(), it))
        }
        Command::Isolate => edits::isolate(&mut session.context()),
        Command::ShowAllParts => edits::show_all_parts(&mut session.context()),
        Command::Delete => edits::delete(&mut session.context()),
        Command::Deselect => session.selection = None,
        Command::AddShape(kind) => {
            edits::add_shape(&mut session.context(), kind);
            session.framing = Some(Framing::Fit);
        }
        Command::AddGroup => edits::add(&mut session.context(), Object::default()),
        Command::Orthographic => {
            let mut view = session.view();
            view.set_projection(view.projection.next());
            session.document.scene.camera = view.into();
        }
        Command::Wireframe => edits::next_style(&mut session.context()),
        Command::TextureMode => edits::next_texture_mode(&mut session.context()),
        Command::Legend => scene.legend.visible ^= true,
        Command::Diagnose(view) => {
            scene.display.diagnostic = if scene.display.diagnostic == view { Diagnostic::None } else { view }
        }
        Command::Grid => scene.display.grid ^= true,
        Command::Axes => scene.display.axes ^= true,
        Command::Play => play(session),
        Command::NextStep => go_to_step(session, |step| step + 1),
        Command::PreviousStep => go_to_step(session, |step| step.saturating_sub(1)),
        Command::GoToStep(step) => go_to_step(session, |_| step),
        Command::SaveView => {
            let camera = session.view().into();
            let views = &mut session.document.scene.views;
            let mut names = (1..=views.len() + 1).map(|number| format!("View {number}"));
            let name = names.find(|name| views.iter().all(|view| view.name != *name)).unwrap_or_default();
            views.push(SavedView { name: name.clone(), camera, ..SavedView::default() });
            session.context().notify(format!("Saved the camera as {name}"));
        }
        Command::Outliner => session.preferences.shows_outliner ^= true,
        Command::Settings => session.preferences.shows_settings ^= true,
        Command::Statistics => session.preferences.shows_statistics ^= true,
        Command::Theme(theme) => session.egui.set_theme(theme),
        Command::Larger => gui_zoom::zoom_in(&session.egui),
        Command::Smaller => gui_zoom::zoom_out(&session.egui),
        Command::NormalSize => session.egui.set_zoom_factor(1.0),
        Command::Tool(tool) => tool.run(&session.egui.clone(), &mut session.context()),
        Command::Toggle(name) => session.toggle_pane(name),
        Command::Act(name) => registry::action(name).into_iter().for_each(|it| (it.run)(&mut session.context())),
        _ => debug_assert!(false, "{command:?} is the window's"),
    }
}

fn travel(session: &mut Session, step: fn(&mut History, &mut Scene), verb: &str) {
    let Document { scene, history, .. } = &mut session.document;
    let before = scene.clone();
    step(history, scene);
    if let Some(name) = difference::name(&before, scene) {
        session.context().notify(format!("{verb} the change of {name}"));
    }
}

fn play(session: &mut Session) {
    let plays = !clock::is_playing(session.shown());
    if let Some(stepped) = Stepped::of(session.shown()).filter(|stepped| plays && !stepped.is_held) {
        session.document.amend(Scene::play_steps);
        if !stepped.follows_clock {
            session.document.scene.animation.time = 0.0;
        }
    }
    session.document.scene.animation.playing = plays;
}

fn go_to_step(session: &mut Session, from_present: impl Fn(usize) -> usize) {
    if let Some(stepped) = Stepped::of(session.shown()) {
        session.document.amend(|scene| stepped.go_to(scene, from_present(stepped.step)));
    }
}
