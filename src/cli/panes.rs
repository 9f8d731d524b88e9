//! `drape render --panes`.

use std::str::FromStr;

use crate::base::{Error, Result};
use crate::scene::{MAX_VARIANTS, Object, PaneSettings, Scene, StepChoice};
use crate::workspace::Workspace;

/// What a row of panes differs in.
#[derive(Clone)]
pub enum Panes {
    Files,
    /// Two files, and the first less the second.
    Difference,
    Listed(Vec<PaneSettings>),
}

impl FromStr for Panes {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (key, values) = match (text, text.split_once('=')) {
            ("files", _) => return Ok(Self::Files),
            ("difference", _) => return Ok(Self::Difference),
            (_, Some((key @ ("step" | "field" | "component"), values))) => (key, values),
            _ => return Err("expected files, difference, step=A,B, field=A,B or component=A,B".into()),
        };
        let pane = |value: &str| {
            let mut scene = Scene::default();
            scene.assign(&[format!("panes.0.{key}={value}").parse()?], None).map(|()| scene.panes.remove(0))
        };
        values.split(',').map(pane).collect::<Result<_>>().map(Self::Listed)
    }
}

impl Panes {
    fn row(&self, scene: &mut Scene, workspace: &Workspace, input_count: usize) -> Result<Vec<PaneSettings>> {
        let files = match (self, &scene.objects[..]) {
            (Self::Listed(panes), _) => return Ok(panes.clone()),
            // Files that differ only in a number were opened as the steps of one run.
            (_, [run])
                if input_count > 1 && workspace.model_of(run).is_some_and(|it| it.step_count() == input_count) =>
            {
                let pane = |step| PaneSettings { step: Some(StepChoice::Number(step)), ..PaneSettings::default() };
                (0..input_count).map(pane).collect()
            }
            (_, [] | [_]) => return Err("there is only one file to show".into()),
            (_, objects) if objects.len() > MAX_VARIANTS => return Err(too_many()),
            (_, objects) => {
                let ids: Vec<_> = objects.iter().map(Object::id).collect();
                scene.add_panes_for(&ids);
                std::mem::take(&mut scene.panes)
            }
        };
        match (self, &files[..]) {
            (Self::Difference, [first, second]) => {
                let set = second.step.iter().map(|_| "objects.0.contour.minus_step=1".to_owned()).collect();
                let difference = PaneSettings { minus: second.object.clone(), set, ..first.clone() };
                Ok([files, vec![difference]].concat())
            }
            (Self::Difference, _) => Err("a difference takes two files".into()),
            _ => Ok(files),
        }
    }
}

fn too_many() -> Error {
    format!("a figure has at most {MAX_VARIANTS} panes").into()
}

/// Gives `scene` a pane for each combination of `all`. The last of them runs along the rows.
pub fn arrange(all: &[Panes], scene: &mut Scene, workspace: &Workspace, input_count: usize) -> Result<()> {
    let mut panes = vec![PaneSettings::default()];
    for kind in all {
        scene.panes.clear();
        let row = kind.row(scene, workspace, input_count)?;
        if panes.len() * row.len() > MAX_VARIANTS {
            return Err(too_many());
        }
        scene.pane_columns = (panes.len() > 1).then_some(row.len() as u32);
        panes = panes.iter().flat_map(|outer| row.iter().map(|inner| combined(outer.clone(), inner.clone()))).collect();
        scene.panes.clone_from(&panes);
    }
    Ok(())
}

fn combined(outer: PaneSettings, inner: PaneSettings) -> PaneSettings {
    PaneSettings {
        label: None,
        title: None,
        object: inner.object.or(outer.object),
        step: inner.step.or(outer.step),
        field: inner.field.or(outer.field),
        component: inner.component.or(outer.component),
        minus: inner.minus.or(outer.minus),
        set: [outer.set, inner.set].concat(),
    }
}

/// Gives the first result's look to the others, unless `--set` or a scene file gave them one. `opened` are the objects
/// as they were before `--set`.
pub fn share_look(scene: &mut Scene, opened: &[Object], workspace: &Workspace) {
    let Some((first, others)) = scene.objects.split_first_mut().filter(|(first, _)| first.contour.is_some()) else {
        return;
    };
    for (object, opened) in others.iter_mut().zip(opened.iter().skip(1)) {
        if object == opened && object.contour.as_ref().is_some_and(|contour| contour.automatic) {
            for field in object.take_look(first, workspace.model_of(object).as_deref()) {
                eprintln!("drape: warning: {} has no field {field}", object.label());
            }
        }
    }
}
