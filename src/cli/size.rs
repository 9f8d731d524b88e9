//! A picture's size, as `--size` gives it.

use glam::{DVec2, UVec2};

use crate::base::Result;

/// Millimetres to each unit of length that a size may have.
const UNITS: [(&str, f64); 4] = [("mm", 1.0), ("cm", 10.0), ("in", 25.4), ("pt", 25.4 / 72.0)];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PageSize {
    Pixels(UVec2),
    Millimetres(DVec2),
}

/// Such as 1280x720, 85x60mm or 3.5inx2in.
pub fn parse(text: &str) -> Result<PageSize> {
    let text = text.trim().to_lowercase();
    let Some((unit, millimetres)) = UNITS.into_iter().find(|(unit, _)| text.ends_with(unit)) else {
        return parse_pixels(&text.replace("px", ""))
            .map(PageSize::Pixels)
            .map_err(|error| format!("{error} or 85x60mm").into());
    };
    let size =
        sides(&text.replace(unit, "")).map(DVec2::from).filter(|size| size.is_finite() && size.min_element() > 0.0);
    Ok(PageSize::Millimetres(
        size.ok_or("expected a width and a height above 0 in one unit, as in 85x60mm")? * millimetres,
    ))
}

pub fn parse_pixels(text: &str) -> Result<UVec2> {
    let size = sides(text).map(UVec2::from).filter(|size| size.min_element() > 0);
    size.ok_or_else(|| "expected a width and a height above 0, as in 1280x720".into())
}

fn sides<T: std::str::FromStr>(text: &str) -> Option<[T; 2]> {
    let (width, height) = text.split_once(['x', 'X', '×'])?;
    Some([width.trim().parse().ok()?, height.trim().parse().ok()?])
}
