//! VTK's legacy format, versions 1.0 to 5.1.

mod arrays;
mod attributes;
mod geometry;

use self::geometry::Geometry;
use super::dataset::DataSet;
use super::ghosts;
use super::input::Input;
use super::reading::Reading;
use crate::base::Result;
use crate::data::Location;
use crate::formats::Source;

pub fn read(source: &Source, reading: Reading) -> Result<DataSet> {
    let bytes = source.read_all()?;
    let mut input = Input { is_big_endian: true, ..Input::new(&bytes) };
    input.scanner.at_end();
    let signature = input;
    if !(input.scanner.eat(b'#') && input.accept("vtk")) {
        return Err(signature.expected("\"# vtk DataFile Version\" or XML"));
    }
    input.scanner.line();
    let _title = input.scanner.line();
    input.is_binary = input.accept("BINARY");
    if !input.is_binary && !input.accept("ASCII") {
        return Err(input.expected("ASCII or BINARY"));
    }
    input.require("DATASET")?;
    let report = |input: &Input| reading.reached(input.scanner.offset() as u64, source.len());

    let mut geometry = Geometry::begin(&mut input)?;
    while geometry.read_section(&mut input)? {
        report(&input)?;
    }
    let (mut data, blanked) = geometry.finish(&input, reading.allowance)?;
    attributes::read(&mut input, &mut data, report)?;
    ghosts::hide(&mut data, Location::Point, blanked);
    ghosts::apply(&mut data, reading.allowance)?;
    Ok(data)
}
