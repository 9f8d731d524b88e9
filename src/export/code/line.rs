//! Lines of C, kept as tokens so that the window can colour them.

use std::fmt;

use glam::Vec4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Plain,
    Function,
    Constant,
    Number,
    Comment,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Line(pub Vec<(Kind, String)>);

impl Line {
    /// Whatever `text` holds, it stays inside the comment.
    pub fn comment(text: &str) -> Self {
        Self(vec![(Kind::Comment, format!("/* {} */", inert(text)))])
    }

    /// A statement of the program's own. Never a user's text.
    pub fn plain(text: String) -> Self {
        Self(vec![(Kind::Plain, text)])
    }

    pub fn call(function: &str, arguments: &[&dyn Argument]) -> Self {
        let mut line = Self(vec![(Kind::Function, function.to_owned())]);
        line.list("(", arguments.iter().copied(), ");");
        line
    }

    fn list<'a>(&mut self, open: &str, arguments: impl Iterator<Item = &'a dyn Argument>, close: &str) {
        self.0.push((Kind::Plain, open.to_owned()));
        for (index, argument) in arguments.enumerate() {
            self.0.extend((index > 0).then(|| (Kind::Plain, ", ".to_owned())));
            argument.append_to(self);
        }
        self.0.push((Kind::Plain, close.to_owned()));
    }
}

impl fmt::Display for Line {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|(_, text)| out.write_str(text))
    }
}

/// `call!(glEnable, "GL_LIGHTING")`.
macro_rules! call {
    ($function:ident $(, $argument:expr)*) => { $crate::export::code::Line::call(stringify!($function), &[$(&$argument),*]) };
}
pub(super) use call;

pub trait Argument {
    fn append_to(&self, line: &mut Line);
}

/// A constant, or a name in the program. Never a user's text.
impl Argument for &str {
    fn append_to(&self, line: &mut Line) {
        line.0.push((if self.starts_with("GL_") { Kind::Constant } else { Kind::Plain }, (*self).to_owned()));
    }
}

impl Argument for String {
    fn append_to(&self, line: &mut Line) {
        self.as_str().append_to(line);
    }
}

impl Argument for f32 {
    fn append_to(&self, line: &mut Line) {
        line.0.push((Kind::Number, number(*self)));
    }
}

impl Argument for f64 {
    fn append_to(&self, line: &mut Line) {
        (*self as f32).append_to(line);
    }
}

impl Argument for Vec4 {
    fn append_to(&self, line: &mut Line) {
        line.list("vec4(", self.as_ref().iter().map(|value| value as &dyn Argument), ")");
    }
}

/// To four decimals, which is far finer than a pixel can show.
pub fn color(rgba: Vec4) -> Vec4 {
    (rgba * 1e4).round() / 1e4
}

/// The fewest digits that give `value` back.
pub fn number(value: f32) -> String {
    match value {
        _ if value.is_nan() => "0".to_owned(),
        // A whole number is written as one, but a long one must be a floating literal to fit.
        _ if value.fract() == 0.0 && value.abs() < 1e9 => (value as i32).to_string(),
        _ => format!("{:?}", value.clamp(f32::MIN, f32::MAX)),
    }
}

/// `text` without anything that could end a comment, join lines, form a trigraph or reorder what an editor shows.
pub fn inert(text: &str) -> String {
    let is_safe = |letter: char| letter.is_alphanumeric() || " .,:;-+=()[]<>'\"%#&×°".contains(letter);
    text.chars().map(|letter| if is_safe(letter) { letter } else { '_' }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn calls_and_comments_are_c() {
        let line = call!(glLightfv, "GL_LIGHT0", Vec4::new(0.8, -1.0, 1e-30, 3e20));
        assert_eq!(line.to_string(), "glLightfv(GL_LIGHT0, vec4(0.8, -1, 1e-30, 3e20));");
        assert_eq!(Line::comment("Fuß */ x\\\n??/\u{202e}").to_string(), "/* Fuß __ x______ */");
    }
}
