//! Arithmetic over named variables.
//!
//! Expression crates were rejected for reading `-x^2` as `(-x)^2`, which turns `exp(-x^2)` upside down.

use std::f64::consts;

use crate::base::Result;

const MAX_LENGTH: usize = 2000;
const MAX_DEPTH: usize = 64;

type Unary = fn(f64) -> f64;
type Binary = fn(f64, f64) -> f64;

const CONSTANTS: &[(&str, f64)] = &[("pi", consts::PI), ("π", consts::PI), ("tau", consts::TAU), ("e", consts::E)];

const UNARY: &[(&str, Unary)] = &[
    ("abs", f64::abs),
    ("sign", |a| if a == 0.0 { 0.0 } else { a.signum() }),
    ("sqrt", f64::sqrt),
    ("cbrt", f64::cbrt),
    ("exp", f64::exp),
    ("ln", f64::ln),
    ("log", f64::ln),
    ("log2", f64::log2),
    ("log10", f64::log10),
    ("sin", f64::sin),
    ("cos", f64::cos),
    ("tan", f64::tan),
    ("asin", f64::asin),
    ("acos", f64::acos),
    ("atan", f64::atan),
    ("sinh", f64::sinh),
    ("cosh", f64::cosh),
    ("tanh", f64::tanh),
    ("floor", f64::floor),
    ("ceil", f64::ceil),
    ("round", f64::round),
    ("degrees", f64::to_degrees),
    ("radians", f64::to_radians),
];

// `f64::min` and `max` would turn a missing value into a real one.
const BINARY: &[(&str, Binary)] = &[
    ("min", |a, b| if a < b || a.is_nan() { a } else { b }),
    ("max", |a, b| if a > b || a.is_nan() { a } else { b }),
    ("pow", f64::powf),
    ("atan2", f64::atan2),
    ("hypot", f64::hypot),
    ("mod", f64::rem_euclid),
];

/// A parsed formula, such as `exp(-x^2) * {wall stress}`.
#[derive(Clone, Debug)]
pub struct Formula {
    root: Term,
    variables: Vec<usize>,
}

#[derive(Clone, Debug)]
enum Term {
    Number(f64),
    Variable(usize),
    Unary(Unary, Box<Term>),
    Binary(Binary, Box<[Term; 2]>),
}

impl Formula {
    /// Reads a formula over the variables `names`. A name that is not one word goes in braces.
    pub fn parse(text: &str, names: &[impl AsRef<str>]) -> Result<Self> {
        if text.chars().count() > MAX_LENGTH {
            return Err(format!("the formula is longer than {MAX_LENGTH} characters").into());
        }
        let names = names.iter().map(AsRef::as_ref).collect();
        let mut parser = Parser { text, rest: text.trim_start(), names, variables: Vec::new(), depth: 0 };
        let root = parser.sum()?;
        if !parser.rest.is_empty() {
            return Err(parser.expected("an operator such as + or *").into());
        }
        Ok(Self { root, variables: parser.variables })
    }

    /// The variables that it uses, as indices into the names that it was parsed with.
    pub fn variables(&self) -> &[usize] {
        &self.variables
    }

    /// Its value, given a value for each of the names that it was parsed with.
    pub fn evaluate(&self, values: &[f64]) -> f64 {
        self.evaluate_with(&|index| values[index])
    }

    /// Its value, given a way to get those of its [`Formula::variables`].
    pub fn evaluate_with(&self, value: &impl Fn(usize) -> f64) -> f64 {
        self.root.evaluate(value)
    }
}

impl Term {
    fn evaluate(&self, values: &impl Fn(usize) -> f64) -> f64 {
        match self {
            Self::Number(number) => *number,
            Self::Variable(index) => values(*index),
            Self::Unary(function, term) => function(term.evaluate(values)),
            Self::Binary(function, terms) => function(terms[0].evaluate(values), terms[1].evaluate(values)),
        }
    }
}

struct Parser<'a> {
    text: &'a str,
    /// Never starts with white space.
    rest: &'a str,
    names: Vec<&'a str>,
    variables: Vec<usize>,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest.trim_start();
        taken
    }

    fn eat(&mut self, symbol: &str) -> bool {
        self.rest.starts_with(symbol) && !self.take(symbol.len()).is_empty()
    }

    fn require(&mut self, symbol: &str) -> Result<()> {
        if self.eat(symbol) { Ok(()) } else { Err(self.expected(&format!("\"{symbol}\"")).into()) }
    }

    fn expected(&self, what: &str) -> String {
        let column = self.text.chars().count() - self.rest.chars().count() + 1;
        match self.rest.chars().next() {
            Some(found) => format!("expected {what} at character {column} of the formula, not \"{found}\""),
            None => format!("expected {what} at the end of the formula"),
        }
    }

    fn sum(&mut self) -> Result<Term> {
        self.chain([("+", |a, b| a + b), ("-", |a, b| a - b)], Self::product)
    }

    fn product(&mut self) -> Result<Term> {
        self.chain([("*", |a, b| a * b), ("/", |a, b| a / b)], Self::signed)
    }

    fn chain(&mut self, operators: [(&str, Binary); 2], operand: fn(&mut Self) -> Result<Term>) -> Result<Term> {
        let mut term = operand(self)?;
        while let Some((_, function)) = operators.into_iter().find(|(symbol, _)| self.eat(symbol)) {
            term = Term::Binary(function, Box::new([term, operand(self)?]));
        }
        Ok(term)
    }

    /// Every kind of nesting passes through here.
    fn signed(&mut self) -> Result<Term> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(format!("the formula nests more than {MAX_DEPTH} deep").into());
        }
        let term = if self.eat("-") {
            Term::Unary(|a| -a, Box::new(self.signed()?))
        } else if self.eat("+") {
            self.signed()?
        } else {
            self.power()?
        };
        self.depth -= 1;
        Ok(term)
    }

    fn power(&mut self) -> Result<Term> {
        let base = self.atom()?;
        if !(self.eat("^") || self.eat("**")) {
            return Ok(base);
        }
        Ok(match self.signed()? {
            Term::Number(2.0) => Term::Unary(|a| a * a, Box::new(base)),
            exponent => Term::Binary(f64::powf, Box::new([base, exponent])),
        })
    }

    fn atom(&mut self) -> Result<Term> {
        if self.eat("(") {
            let term = self.sum()?;
            return self.require(")").map(|()| term);
        }
        if self.rest.starts_with('{') {
            let end = self.rest.find('}').ok_or("a \"{\" in the formula is never closed")?;
            let name = &self.take(end + 1)[1..end];
            return self.variable(name);
        }
        if self.rest.starts_with(|first: char| first.is_ascii_digit() || first == '.') {
            let (number, length) = fast_float2::parse_partial(self.rest).map_err(|_| self.expected("a number"))?;
            self.take(length);
            return Ok(Term::Number(number));
        }
        match self.take(self.rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(self.rest.len())) {
            "" => Err(self.expected("a number or a name").into()),
            name if self.eat("(") => self.call(name),
            name => self.variable(name),
        }
    }

    /// A variable hides a constant of the same name, since a field may well be called `e`.
    fn variable(&mut self, name: &str) -> Result<Term> {
        if let Some(index) = self.names.iter().position(|&known| known == name) {
            if !self.variables.contains(&index) {
                self.variables.push(index);
            }
            return Ok(Term::Variable(index));
        }
        if let Some(constant) = look_up(CONSTANTS, name) {
            return Ok(Term::Number(constant));
        }
        if let Some(long) = self.names.iter().find(|known| known.split([' ', '.', ':']).next() == Some(name)) {
            return Err(format!("there is no variable \"{name}\"; write {{{long}}} in braces").into());
        }
        Err(format!("there is no variable \"{name}\"{}", suggestion(name, self.names.iter().copied())).into())
    }

    fn call(&mut self, name: &str) -> Result<Term> {
        let term = if let Some(function) = look_up(UNARY, name) {
            Term::Unary(function, Box::new(self.sum()?))
        } else if let Some(function) = look_up(BINARY, name) {
            let first = self.sum()?;
            self.require(",")?;
            Term::Binary(function, Box::new([first, self.sum()?]))
        } else {
            let known = UNARY.iter().map(|entry| entry.0).chain(BINARY.iter().map(|entry| entry.0));
            return Err(format!("there is no function \"{name}\"{}", suggestion(name, known)).into());
        };
        self.require(")").map(|()| term)
    }
}

fn look_up<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    table.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|&(_, value)| value)
}

/// A remark in brackets that names the known word most like `typed`, or nothing if none is close.
pub fn suggestion<'a>(typed: &str, known: impl Iterator<Item = &'a str>) -> String {
    let likeness = |word: &str| strsim::normalized_damerau_levenshtein(&typed.to_lowercase(), &word.to_lowercase());
    let best = known.map(|word| (likeness(word), word)).max_by(|a, b| a.0.total_cmp(&b.0));
    best.filter(|best| best.0 >= 0.5).map(|(_, word)| format!(" (did you mean \"{word}\"?)")).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    const NAMES: [&str; 4] = ["x", "max_stress", "wall shear", "hole"];

    fn value(text: &str) -> f64 {
        Formula::parse(text, &NAMES).unwrap().evaluate(&[3.0, 10.0, 0.5, f64::NAN])
    }

    #[test]
    fn formulas_read_as_in_mathematics() {
        for (text, expected) in [
            ("-x^2", -9.0),
            ("2^3^2", 512.0),
            ("2**-1 * 4", 2.0),
            ("10 - 3 - 2", 5.0),
            ("12 / 3 / 2 * 5", 10.0),
            ("1.5e-3 * 2E3 + .5", 3.5),
            ("max_stress * {wall shear}", 5.0),
            ("max(1, min(x, 2)) + 1", 3.0),
            (" COS( pi ) ", -1.0),
            ("mod(-1, x)", 2.0),
        ] {
            assert_eq!(value(text), expected, "{text}");
        }
        assert!(value("max(hole, 0)").is_nan() && value("min(0, hole)").is_nan());
    }

    #[test]
    fn mistakes_are_explained() {
        for (text, message) in [
            ("max_stres", "did you mean \"max_stress\""),
            ("sqr(x)", "did you mean \"sqrt\""),
            ("wall shear", "{wall shear}"),
            ("2x", "character 2"),
            ("(x", "\")\" at the end"),
            ("", "at the end"),
            ("{x", "never closed"),
            (&"(".repeat(500), "nests"),
            (&"x+".repeat(5000), "longer"),
        ] {
            let error = Formula::parse(text, &NAMES).unwrap_err();
            assert!(error.cause().contains(message), "{error}");
        }
    }
}
