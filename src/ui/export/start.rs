//! Starting an export on another thread.

use std::path::Path;

use egui::ColorImage;

use super::frame_renderer::WindowRenderer;
use crate::base::{Choice, Error, Progress, Result};
use crate::export::{Exporter, Files, Format, Options, Saved};
use crate::ui::{Context, FileChoice, Request};

/// Asks for a name, and saves what the viewport shows.
pub fn save_picture(context: &mut Context<'_>) {
    save(context, Format::Png, of_viewport(context));
}

/// Puts what the viewport shows on the clipboard.
pub fn copy_picture(context: &mut Context<'_>) {
    copy(context, of_viewport(context));
}

fn of_viewport(context: &Context<'_>) -> Options {
    Options { is_of_window: true, ..Options::of_size(context.viewport_size) }
}

pub fn save(context: &mut Context<'_>, format: Format, options: Options) {
    // The clock may run on while the name is being chosen.
    let options = Options { time: Some(context.time), ..options };
    let subject = context.stage.main_pane().items.first().map_or("scene", |item| &item.label);
    let stem = Path::new(subject).file_stem().unwrap_or_default().to_string_lossy().replace('*', "");
    // A model's picture often has the model's name, and the suggestion must not be an input.
    let choice = FileChoice::save("Export", &format!("{stem}-export.{}", format.key()));
    context.choose_file(choice.filter(&format.name(), &[format.key()]), move |context, path| {
        let label = format!("Exporting {}", path.file_name().unwrap_or_default().display());
        let work = job(context, options, move |exporter| exporter.save(&path, &mut Files::default()));
        context.write(label, work, announce);
    });
}

fn announce(context: &mut Context<'_>, Saved { paths, warnings }: Saved) {
    let first = paths.first().and_then(|path| path.file_name()).unwrap_or_default().display();
    let others = if paths.len() > 1 { format!(" and {} more", paths.len() - 1) } else { String::new() };
    context.notify(format!("Exported {first}{others}"));
    warnings.into_iter().for_each(|warning| context.report_error(warning));
}

pub fn copy(context: &mut Context<'_>, options: Options) {
    draw(context, "Copying the picture", options, |context, picture| match picture {
        Ok(picture) => {
            context.requests.push(Request::Copy(picture));
            context.notify("Copied the picture");
        }
        Err(error) => context.report_error(error),
    });
}

/// Draws the scene as it is now, and gives `then` the picture or why there is none.
pub fn draw(
    context: &mut Context<'_>,
    label: &str,
    options: Options,
    then: impl FnOnce(&mut Context<'_>, Result<ColorImage>) + 'static,
) {
    let work = job(context, Options { time: Some(context.time), ..options }, |exporter| match exporter.picture() {
        Ok(picture) => {
            let size = [picture.width(), picture.height()].map(|side| side as usize);
            Ok(Ok(ColorImage::from_rgba_unmultiplied(size, &picture)))
        }
        Err(Error::Cancelled) => Err(Error::Cancelled),
        Err(error) => Ok(Err(error)),
    });
    context.work(label, work, then);
}

/// Work that exports the scene as it is now, whatever is edited meanwhile.
fn job<T, F: FnOnce(Exporter<'_>) -> Result<T>>(
    context: &Context<'_>,
    options: Options,
    export: F,
) -> impl FnOnce(&Progress) -> Result<T> + use<T, F> {
    let (scene, mut workspace) = (context.scene.clone(), context.workspace.fork());
    move |progress| {
        let mut renderer = WindowRenderer::Unopened(workspace.waker().clone());
        export(Exporter::new(scene, &mut workspace, &mut renderer, options, progress))
    }
}
