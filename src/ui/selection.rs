//! What the user has picked.

use crate::scene::{Object, ObjectId};
use crate::workspace::{Content, Role};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Selection {
    pub object: ObjectId,
    /// One of the model's own nodes or materials, as [`crate::scene::PartSettings`] names it.
    pub part: Option<String>,
    pub detail: Option<Detail>,
    /// Whole objects that are selected with it. The panels show `object`, and repeat each edit in these.
    pub others: Vec<ObjectId>,
}

/// What of a result has a row under it in the outliner.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Detail {
    /// One or more of its named sets, with the one that was clicked last at the end.
    Sets(Vec<String>),
    /// Into [`Object::extracts`].
    Extract(usize),
    Threshold,
    FlowTexture,
}

impl From<ObjectId> for Selection {
    fn from(object: ObjectId) -> Self {
        Self { object, part: None, detail: None, others: Vec::new() }
    }
}

impl Selection {
    pub fn of_part(object: ObjectId, name: &str) -> Self {
        Self { part: Some(name.to_owned()), ..object.into() }
    }

    pub fn of_detail(object: ObjectId, detail: Detail) -> Self {
        Self { detail: Some(detail), ..object.into() }
    }

    pub fn objects(&self) -> impl Iterator<Item = ObjectId> {
        [self.object].into_iter().chain(self.others.iter().copied())
    }

    /// With `id` added, or taken out if it was there.
    pub fn toggled(&self, id: ObjectId) -> Option<Self> {
        let mut objects: Vec<_> = self.objects().collect();
        if objects.extract_if(.., |other| *other == id).count() == 0 {
            objects.push(id);
        }
        let (&first, others) = objects.split_first()?;
        Some(Self { others: others.to_vec(), ..first.into() })
    }

    pub fn is_whole_object(&self) -> bool {
        self.part.is_none() && self.detail.is_none()
    }

    /// The index of the selected extract.
    pub fn extract(&self) -> Option<usize> {
        if let Some(Detail::Extract(index)) = self.detail { Some(index) } else { None }
    }

    /// The names of the selected sets.
    pub fn sets(&self) -> &[String] {
        if let Some(Detail::Sets(names)) = &self.detail { names } else { &[] }
    }
}

impl Detail {
    /// Why it shows nothing, without its own name, with which the message begins.
    pub fn problem<'a>(&self, object: &Object, content: &'a Content) -> Option<&'a str> {
        let (role, label) = match self {
            Self::Extract(index) => (Role::Extract(*index), object.extracts.get(*index)?.label()),
            Self::Threshold => (Role::Skin, "Threshold".to_owned()),
            Self::Sets(_) | Self::FlowTexture => return None,
        };
        let message = &content.problems.iter().find(|problem| problem.role == Some(role))?.message;
        Some(message.strip_prefix(&format!("{label}: ")).unwrap_or(message))
    }

    /// Whether `object` still has it, as after an undo it may not.
    pub fn is_in(&self, object: &Object) -> bool {
        match self {
            Self::Sets(names) => !names.is_empty(),
            Self::Extract(index) => *index < object.extracts.len(),
            Self::Threshold => object.threshold.is_some(),
            Self::FlowTexture => object.flow_texture.is_some(),
        }
    }
}

/// What the left button does on a surface.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    #[default]
    Navigate,
    Probe,
    Ruler,
    Line,
    /// This part of the figure is about to be edited. With none, a click places a note.
    Write(Option<crate::figure::Part>),
    /// The selected object has a handle that moves, turns and scales it.
    Transform,
}
