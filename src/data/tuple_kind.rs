//! What the components of a field mean, by their names or else their number.

use super::Field;

/// Which stored component each part of a vector or tensor is. A part that is not stored is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TupleKind {
    Scalar,
    Vector([Option<usize>; 3]),
    /// By row and column. A symmetric one names a component twice.
    Tensor([[Option<usize>; 3]; 3]),
    /// Numbers that make no vector or tensor.
    List,
}

/// The ways of naming three axes.
const AXIS_NAMES: [[char; 3]; 5] =
    [['x', 'y', 'z'], ['0', '1', '2'], ['1', '2', '3'], ['r', 't', 'z'], ['r', 'θ', 'z']];

impl Field {
    pub fn kind(&self) -> TupleKind {
        if self.components == 1 {
            return TupleKind::Scalar;
        }
        let names: Vec<_> = self.component_names.iter().take(self.components).map(|name| letters(name)).collect();
        let named = || {
            let tensor = AXIS_NAMES.iter().find_map(|axes| tensor(&names, axes)).map(TupleKind::Tensor);
            tensor.or_else(|| AXIS_NAMES.iter().find_map(|axes| vector(&names, axes)).map(TupleKind::Vector))
        };
        // Names that only count the components say nothing.
        let counts_from = |first| names.iter().zip(first..).all(|(name, k): (_, usize)| is_number(name, k));
        if counts_from(0) || counts_from(1) { self.kind_by_count() } else { named().unwrap_or(TupleKind::List) }
    }

    fn kind_by_count(&self) -> TupleKind {
        let name = self.name.to_lowercase();
        let has_any = |words: &[&str]| words.iter().any(|word| name.contains(word));
        let is_stress =
            has_any(&["stress", "strain", "sigma"]) && !has_any(&["shear", "wall", "princ", "normal", "vec"]);
        match self.components {
            3 if is_stress => TupleKind::tensor_of("xx yy xy"),
            4 if is_stress => TupleKind::tensor_of("xx yy zz xy"),
            2 | 3 => TupleKind::Vector([Some(0), Some(1), (self.components == 3).then_some(2)]),
            6 => TupleKind::tensor_of("xx yy zz xy yz xz"),
            9 => TupleKind::tensor_of("xx xy xz yx yy yz zx zy zz"),
            _ => TupleKind::List,
        }
    }
}

impl TupleKind {
    /// The tensor whose components have these names, with spaces between them.
    pub fn tensor_of(names: &str) -> Self {
        tensor(&names.split(' ').map(letters).collect::<Vec<_>>(), &AXIS_NAMES[0]).map_or(Self::List, Self::Tensor)
    }

    /// The stored component that a name such as `y`, `yx`, `S12` or `sigma_xy` stands for.
    pub fn component(self, name: &str) -> Option<usize> {
        let name = letters(name);
        [AXIS_NAMES[0], AXIS_NAMES[2]].iter().find_map(|axes| match self {
            Self::Vector(parts) => parts[last_axis(&name, axes).filter(|(stem, _)| stem.len() < 2)?.1],
            Self::Tensor(parts) => last_pair(&name, axes).and_then(|[row, column]| parts[row][column]),
            _ => None,
        })
    }
}

/// In lower case, without spaces and signs.
fn letters(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn is_number(name: &str, number: usize) -> bool {
    let digits = ["component", "comp"].iter().find_map(|word| name.strip_prefix(word)).unwrap_or(name);
    digits.is_empty() || digits.parse() == Ok(number)
}

/// What comes before the axis that ends a name, and that axis.
fn last_axis<'a>(name: &'a str, axes: &[char; 3]) -> Option<(&'a str, usize)> {
    (0..3).find_map(|axis| Some((name.strip_suffix(axes[axis])?, axis)))
}

fn last_pair(name: &str, axes: &[char; 3]) -> Option<[usize; 2]> {
    let (stem, column) = last_axis(name, axes)?;
    Some([last_axis(stem, axes)?.1, column])
}

/// The first names that differ only in their axis. A fourth of them, as in mode 1 to mode 6, makes them a list.
fn vector(names: &[String], axes: &[char; 3]) -> Option<[Option<usize>; 3]> {
    let find = |stem: &str, axis: char| names.iter().position(|name| name.strip_suffix(axis) == Some(stem));
    // Looking at few of the stems keeps a long list of names quick.
    names.iter().filter_map(|name| name.strip_suffix(axes[0])).take(8).find_map(|stem| {
        let fourth = axes[2].to_digit(10).and_then(|digit| find(stem, char::from_digit(digit + 1, 10)?));
        let parts = axes.map(|axis| find(stem, axis));
        (fourth.is_none() && parts[1].or(parts[2]).is_some()).then_some(parts)
    })
}

fn tensor(names: &[String], axes: &[char; 3]) -> Option<[[Option<usize>; 3]; 3]> {
    if names.iter().any(|name| name.ends_with(|last: char| ('4'..='9').contains(&last))) {
        return None;
    }
    let mut parts = [[None; 3]; 3];
    let mut singles = names.to_vec();
    for (index, name) in names.iter().enumerate() {
        if let Some([row, column]) = last_pair(name, axes) {
            parts[row][column].get_or_insert(index);
            singles[index].clear();
        }
    }
    // Some solvers name the diagonal by one axis: SX SY SZ SXY SYZ SXZ.
    if parts[0][0].is_none() && parts.as_flattened().iter().any(Option::is_some) {
        let diagonal = vector(&singles, axes)?;
        (0..3).for_each(|axis| parts[axis][axis] = diagonal[axis]);
    }
    let parts = [0, 1, 2].map(|row| [0, 1, 2].map(|column| parts[row][column].or(parts[column][row])));
    (parts[0][0].is_some() && parts[1][1].or(parts[2][2]).is_some()).then_some(parts)
}
