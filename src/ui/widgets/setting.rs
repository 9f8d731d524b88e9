//! A value in the document, with the way to reset it.

/// What a control edits. Nothing is written until the user changes it.
pub struct Setting<'a, T>(Kind<'a, T>);

enum Kind<'a, T> {
    Plain { value: &'a mut T, default: Option<T> },
    Override { slot: &'a mut Option<T>, inherited: T },
}

impl<'a, T: Clone + PartialEq> Setting<'a, T> {
    /// A value that resets to `default`.
    pub fn new(value: &'a mut T, default: T) -> Self {
        Self(Kind::Plain { value, default: Some(default) })
    }

    /// An override, which shows `inherited` until it is set and resets to nothing.
    pub fn over(slot: &'a mut Option<T>, inherited: T) -> Self {
        Self(Kind::Override { slot, inherited })
    }

    pub(super) fn get(&self) -> T {
        match &self.0 {
            Kind::Plain { value, .. } => T::clone(value),
            Kind::Override { slot, inherited } => slot.as_ref().unwrap_or(inherited).clone(),
        }
    }

    pub(super) fn set(&mut self, new: T) {
        match &mut self.0 {
            Kind::Plain { value, .. } => **value = new,
            Kind::Override { slot, .. } => **slot = Some(new),
        }
    }

    pub(super) fn can_reset(&self) -> bool {
        match &self.0 {
            Kind::Plain { value, default } => default.as_ref().is_some_and(|default| default != *value),
            Kind::Override { slot, .. } => slot.is_some(),
        }
    }

    pub(super) fn reset(self) {
        match self.0 {
            Kind::Plain { value, default: Some(default) } => *value = default,
            Kind::Plain { default: None, .. } => {}
            Kind::Override { slot, .. } => *slot = None,
        }
    }
}

/// A value with no reset button.
impl<'a, T> From<&'a mut T> for Setting<'a, T> {
    fn from(value: &'a mut T) -> Self {
        Self(Kind::Plain { value, default: None })
    }
}
