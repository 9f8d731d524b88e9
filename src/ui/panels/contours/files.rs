//! The files that the panel reads and writes, all in the background.

use std::path::{Path, PathBuf};

use egui::Ui;

use super::data::{Data, edit};
use crate::base::{Error, Handle, Progress, Result};
use crate::data::Model;
use crate::formats;
use crate::formats::Source;
use crate::scene::{BandSet, Column, Contour, ObjectId};
use crate::ui::widgets::buttons;
use crate::ui::{Context, FileChoice};

pub fn band_sets(ui: &mut Ui, context: &mut Context<'_>, id: ObjectId, contour: &Contour, data: Data<'_>) {
    let [load, store] = buttons(
        ui,
        [
            ("Load bands…", "Takes the edges and colours from a saved band set.", true),
            ("Save bands…", "Keeps these edges and colours in a file, for other plots.", true),
        ],
    );
    if load {
        let choice = FileChoice::open("Load bands").filter("Band sets", &["toml"]);
        open(context, choice, BandSet::read, move |context, _, set| edit(context, id, |contour| set.apply(contour)));
    } else if store {
        let set = BandSet::of(contour, &data.bands(contour));
        let choice = FileChoice::save("Save bands", "bands.toml").filter("Band sets", &["toml"]);
        save(context, choice, move |path| set.save(path));
    }
}

/// Asks where to save, and refuses a file that the scene is made from.
pub fn save(
    context: &mut Context<'_>,
    choice: FileChoice,
    write: impl FnOnce(&Path) -> std::io::Result<()> + Send + 'static,
) {
    context.choose_file(choice, |context, path| {
        let inputs = context.workspace.files();
        let write = move |_: &Progress| {
            let target = path.canonicalize().ok();
            if target.is_some() && inputs.iter().any(|input| input.canonicalize().ok() == target) {
                return Err(Error::new("the scene uses this file, so choose another name").in_file(&path));
            }
            write(&path).map_err(|error| Error::from(error).in_file(&path))?;
            Ok(path)
        };
        context.write("Saving", write, |context, path| context.notify(format!("Saved {}", path.display())));
    });
}

/// Asks for a file, and gives `then` what `read` makes of it.
pub fn open<T: Send + 'static>(
    context: &mut Context<'_>,
    choice: FileChoice,
    read: impl FnOnce(&Source) -> Result<T> + Send + 'static,
    then: impl FnOnce(&mut Context<'_>, PathBuf, T) + 'static,
) {
    context.choose_file(choice, |context, path| {
        let file = path.clone();
        let read = move |_: &Progress| {
            Source::open(&file).and_then(|source| read(&source).map_err(|fault| fault.in_file(&file)))
        };
        context.work(format!("Reading {}", path.display()), read, |context, value| then(context, path, value));
    });
}

/// A table that does not fit the mesh is refused before the document names it.
pub fn attach_table(context: &mut Context<'_>, id: ObjectId, model: Handle<Model>) {
    let choice = FileChoice::open("Attach a table").filter("Tables", &["csv", "tsv", "txt"]);
    let read = move |source: &Source| formats::heights::read_column(source, None, &model);
    open(context, choice, read, move |context, file, fields| {
        let Some((object, first)) = context.scene.object_mut(id).zip(fields.first()) else { return };
        let column = Column { file, column: None };
        if !object.columns.contains(&column) {
            object.columns.push(column);
        }
        edit(context, id, |contour| contour.set_field(&first.name));
    });
}
