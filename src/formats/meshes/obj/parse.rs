//! The statements of one block of an OBJ file, read without knowing what came before.

use glam::{DVec3, Vec2, Vec3, Vec4};

use crate::base::Result;
use crate::formats::meshes::blocks::{Lines, number};
use crate::formats::meshes::points;
use crate::formats::text::{Scanner, quoted};

/// An object's name is looked up again for each of its groups.
const MAX_NAME_BYTES: usize = 1024;

/// A face's point, uv and normal as written: counted from 1, or back from -1, with 0 for none.
pub type Corner = [i32; 3];

/// Neighbouring faces, polylines or lists of points with no other statement between them, one to a line.
pub struct Run {
    pub first_line: u64,
    pub face_count: usize,
    /// How many corners each face has.
    pub sides: usize,
    /// How many points, uvs and normals stand before it in its block.
    pub seen: [usize; 3],
}

pub enum Statement {
    Faces(Run),
    /// A run of polylines.
    Lines(Run),
    Points(Run),
    Object(Vec<u8>),
    Group(Vec<u8>),
    Library(String),
    Material(Vec<u8>),
    /// Group 0 is flat.
    Smoothing(u32),
    Unknown(String),
}

#[derive(Default)]
pub struct Block {
    pub points: Vec<DVec3>,
    /// Of the first points. It is NaN for a point with no colour.
    pub colors: Vec<Vec4>,
    pub uvs: Vec<Vec2>,
    pub normals: Vec<Vec3>,
    pub corners: Vec<Corner>,
    pub statements: Vec<Statement>,
    line: u64,
}

impl Block {
    pub fn parse(lines: Lines) -> Result<Self> {
        let mut block = Self { line: lines.first_line, ..Self::default() };
        lines.scan(|scanner| {
            while !scanner.rest().is_empty() {
                if let Some(keyword) = scanner.word_in_line() {
                    block.statement(keyword, scanner)?;
                }
                scanner.line();
                block.line += 1;
            }
            Ok(())
        })?;
        Ok(block)
    }

    fn statement(&mut self, keyword: &[u8], scanner: &mut Scanner) -> Result<()> {
        match keyword {
            b"f" | b"fo" | b"l" | b"p" => self.element(keyword[0], scanner)?,
            b"v" => self.point(scanner)?,
            b"vt" => {
                let uv = [self.required(scanner)?, self.number(scanner).unwrap_or(0.0)];
                self.uvs.push(uv.map(|value| value as f32).into());
            }
            b"vn" => {
                let normal = self.vector(scanner)?;
                self.normals.push(normal.as_vec3());
            }
            [b'#', ..] => {}
            _ => self.rare_statement(keyword, *scanner),
        }
        Ok(())
    }

    fn rare_statement(&mut self, keyword: &[u8], mut scanner: Scanner) {
        let rest = scanner.line();
        let name = || rest[..rest.len().min(MAX_NAME_BYTES)].to_vec();
        let statement = match &keyword.to_ascii_lowercase()[..] {
            b"o" => Statement::Object(name()),
            b"g" => Statement::Group(name()),
            b"usemtl" => Statement::Material(rest.into()),
            b"mtllib" => Statement::Library(String::from_utf8_lossy(rest).into()),
            b"s" if rest.eq_ignore_ascii_case(b"on") => Statement::Smoothing(1),
            b"s" => Statement::Smoothing(Scanner::new(rest).integer().unwrap_or(0)),
            _ if self.statements.len() > 64 && matches!(self.statements.last(), Some(Statement::Unknown(_))) => return,
            _ => Statement::Unknown(quoted(keyword)),
        };
        self.statements.push(statement);
    }

    /// Steps over a backslash that continues the statement on the next line.
    #[cold]
    fn continues(&mut self, scanner: &mut Scanner) -> bool {
        let mut ahead = *scanner;
        let continues = ahead.eat(b'\\') && ahead.line().is_empty();
        if continues {
            *scanner = ahead;
            self.line += 1;
        }
        continues
    }

    #[inline]
    fn number(&mut self, scanner: &mut Scanner) -> Option<f64> {
        loop {
            let value = number(scanner);
            if value.is_some() || scanner.at_word_end() || !self.continues(scanner) {
                return value;
            }
        }
    }

    #[inline]
    fn required(&mut self, scanner: &mut Scanner) -> Result<f64> {
        self.number(scanner).ok_or_else(|| scanner.expected("a number"))
    }

    fn vector(&mut self, scanner: &mut Scanner) -> Result<DVec3> {
        Ok(DVec3::new(self.required(scanner)?, self.required(scanner)?, self.required(scanner)?))
    }

    fn point(&mut self, scanner: &mut Scanner) -> Result<()> {
        let point = self.vector(scanner)?;
        if !points::is_finite(point) {
            return Err(scanner.fault(points::NOT_FINITE));
        }
        // One more number is a weight, which only curves use. Three or four are a colour.
        if !scanner.at_line_end()
            && let [Some(red), Some(green), Some(blue), alpha] = [(); 4].map(|()| self.number(scanner))
        {
            self.colors.resize(self.points.len(), Vec4::NAN);
            self.colors.push([red, green, blue, alpha.unwrap_or(f64::INFINITY)].map(|value| value as f32).into());
        }
        self.points.push(point);
        Ok(())
    }

    /// Reads a face, polyline or list of points, which `kind` names by its first letter.
    fn element(&mut self, kind: u8, scanner: &mut Scanner) -> Result<()> {
        let (start, first_line) = (self.corners.len(), self.line);
        while !scanner.at_line_end() {
            match corner(scanner) {
                Some(corner) => self.corners.push(corner),
                None if scanner.rest().starts_with(b"#") => break,
                None if self.continues(scanner) => {}
                None => return Err(scanner.expected("a corner such as 7, 7/2 or 7/2/5")),
            }
        }
        let sides = self.corners.len() - start;
        let seen = [self.points.len(), self.uvs.len(), self.normals.len()];
        // A face of two corners is a line, and of one a point.
        let dimension = match kind {
            b'f' if sides < 3 && scanner.rest().is_empty() => return Err(scanner.expected("three corners")),
            _ if sides == 0 => return Ok(()),
            b'f' => sides.min(3) - 1,
            b'l' => sides.min(2) - 1,
            _ => 0,
        };
        match (self.statements.last_mut(), dimension) {
            (Some(Statement::Faces(run)), 2) | (Some(Statement::Lines(run)), 1) | (Some(Statement::Points(run)), 0)
                if run.sides == sides && run.first_line + run.face_count as u64 == first_line =>
            {
                run.face_count += 1;
            }
            _ => {
                let statement = [Statement::Points, Statement::Lines, Statement::Faces][dimension];
                self.statements.push(statement(Run { first_line, face_count: 1, sides, seen }));
            }
        }
        Ok(())
    }
}

#[inline]
fn corner(scanner: &mut Scanner) -> Option<Corner> {
    let mut ahead = *scanner;
    let mut corner = [ahead.leading_integer()?.try_into().ok()?, 0, 0];
    for index in &mut corner[1..] {
        if ahead.eat(b'/') {
            *index = ahead.leading_integer().unwrap_or(0).try_into().ok()?;
        }
    }
    (ahead.at_word_end() || matches!(ahead.rest(), [b'\\' | b'#', ..])).then(|| {
        *scanner = ahead;
        corner
    })
}
