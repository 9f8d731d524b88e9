//! A table whose cells are the heights of a grid.

use glam::DAffine2;
use rayon::prelude::*;

use super::cell::Cell;
use super::grid::{Grid, check_size, counting};
use super::table::{Table, counts_up};
use super::voids::mask_voids;
use crate::base::{Error, Result};
use crate::data::Warning;

/// The first row and column may give x and y, or number the columns and rows. Otherwise the first row is north.
pub fn read(table: Table, warnings: &mut Vec<Warning>) -> Result<Grid> {
    let width = table.columns.len();
    // Labels and stray separators may stand on either side.
    let is_grid = |&column: &usize| {
        let column = &table.columns[column];
        column.is_numeric() || (column.texts == 0 && !column.name.is_empty())
    };
    let left = (0..width).find(is_grid).unwrap_or(0);
    let right = (0..width).rfind(is_grid).map_or(0, |last| last + 1);
    let (top_row, left_column) =
        (&table.values[left.min(table.values.len())..right.min(table.values.len())], table.column(left));
    let (Some((corner, xs)), Some((_, ys))) = (top_row.split_first(), left_column.split_first()) else {
        return Err(Error::new("there are no rows of numbers"));
    };

    let has_axes = !table.has_header && corner.is_nan() && is_monotonic(xs) && is_monotonic(ys);
    let labels_but_for_gaps = |labels: &[f64]| {
        let known: Vec<_> = labels.iter().copied().filter(|label| !label.is_nan()).collect();
        known.len() > 3 && known.len() + 1 >= labels.len() && is_monotonic(&known)
    };
    if !table.has_header && corner.is_nan() && !has_axes && labels_but_for_gaps(xs) && labels_but_for_gaps(ys) {
        let cause = "the first row and column look like x and y, but one of their cells is not a number";
        return Err(Error::new(cause));
    }
    let has_label_row = has_axes || (!table.has_header && is_column_numbers(&table, left, right));
    let is_unnamed = table.columns[left].name.is_empty() || table.columns[left].is_id();
    let has_label_column = has_axes || (table.has_header && is_unnamed && is_monotonic(&left_column));
    let (first_row, first_column) = (usize::from(has_label_row), left + usize::from(has_label_column));
    let (columns, rows) = (right - first_column, table.row_count() - first_row);
    if columns < 3 && !has_axes && rows > 2 * columns {
        let cause = format!("heights need columns for x, y and z, or a grid, but there are numbers in only {columns}");
        let blemish =
            table.columns.iter().find(|column| column.texts > 0).and_then(|column| column.first_text.as_ref());
        return Err(blemish.map_or(Error::new(&cause), |found| found.fault(&format!("a number ({cause})"))));
    }
    check_size(columns, rows)?;
    for (index, column) in table.columns.iter().enumerate().take(right).skip(left) {
        let is_corner_label = has_axes && index == left && column.texts <= 1;
        if !is_corner_label {
            column.require_numbers()?;
        }
    }
    if has_label_row && !has_axes {
        warnings.push(Warning::new("the first row counts up by one, and was taken to number the columns"));
    }

    let named_xs: Option<Vec<f64>> =
        table.columns[first_column..right].iter().map(|column| number(&column.name)).collect();
    let (xs, ys) = match named_xs {
        _ if has_axes && !(counts_up(xs) && counts_up(ys)) => (xs.to_vec(), ys.to_vec()),
        Some(xs) if has_label_column && is_monotonic(&xs) && !counts_up(&xs) => (xs, left_column),
        _ => (counting(columns), counting(rows).into_iter().rev().collect()),
    };
    let mut heights = table.values;
    if columns < width || first_row > 0 {
        let rows = heights.par_chunks(width).skip(first_row);
        heights = rows.flat_map_iter(|row| &row[first_column..right]).copied().collect();
    }
    let warnings = mask_voids(&mut heights).into_iter().collect();
    Ok(Grid {
        xs,
        ys,
        heights: heights.into(),
        map_from_grid: DAffine2::IDENTITY,
        margin: 0.0,
        bands: Vec::new(),
        crs: None,
        warnings,
    })
}

fn number(name: &str) -> Option<f64> {
    if let Cell::Number(number) = Cell::parse_either(name.as_bytes()) { Some(number) } else { None }
}

fn is_monotonic(numbers: &[f64]) -> bool {
    numbers.len() > 1 && (numbers.is_sorted_by(|a, b| a < b) || numbers.is_sorted_by(|a, b| a > b))
}

/// pandas heads a bare array with 0, 1, 2 and so on. A ramp of heights does too, but its second row also rises.
fn is_column_numbers(table: &Table, left: usize, right: usize) -> bool {
    let mut rows = table.values.chunks(table.columns.len()).map(|row| &row[left..right]);
    right - left > 3 && rows.next().is_some_and(counts_up) && rows.next().is_some_and(|second| !is_monotonic(second))
}
