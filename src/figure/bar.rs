//! The legend of a contour plot: a swatch for each band and a number on each edge.

use egui::Align;
use egui::epaint::{Pos2, Rect, Vec2, pos2, vec2};

use super::pen::{BODY, LEADING, Pen, TITLE, opaque};
use crate::analysis::{Bands, Rgb8};
use crate::base::{edge_labels, value_label};
use crate::data::{Filter, range_union};
use crate::workspace::{Item, Plot, UvField};

/// An upright legend's title is wrapped to this width at most.
pub(super) const TITLE_WIDTH: f32 = 124.0;
const THICKNESS: f32 = 18.0;
const TICK: f32 = 4.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Bar {
    pub(super) title: String,
    owner: String,
    bands: Bands,
    labels: Vec<String>,
    /// Whether the user chose how many decimals the labels have.
    has_set_digits: bool,
    /// Whether what is drawn has values below the range, above it, and missing.
    occurs: [bool; 3],
    uv_field: Option<UvField>,
}

/// The name of what `item` plots, with its unit.
pub fn title_of(item: &Item) -> Option<String> {
    let (contour, values) = (&item.plot.as_ref()?.contour, item.main.values.as_ref()?);
    Some(with_unit(contour.title.as_ref().unwrap_or(&values.scalars.title), contour.unit.as_deref()))
}

pub(super) fn with_unit(name: &str, unit: Option<&str>) -> String {
    unit.filter(|unit| !unit.is_empty()).map_or_else(|| name.to_owned(), |unit| format!("{name} [{unit}]"))
}

/// A value as the plot's legend would write it, with its unit.
pub(super) fn value_text(Plot { contour, bands }: &Plot, value: f64) -> String {
    let number = value_label(value, &bands.edges, contour.number_format, contour.digits);
    let unit = contour.unit.as_deref().filter(|unit| !unit.is_empty() && value.is_finite());
    unit.map_or_else(|| number.clone(), |unit| format!("{number} {unit}"))
}

impl Bar {
    /// `owner` tells it from other bars with the same title.
    pub(super) fn of(item: &Item, owner: &str) -> Option<Self> {
        let (plot, values) = (item.plot.as_ref().filter(|plot| plot.contour.fill)?, item.main.values.as_ref()?);
        let edges = &plot.bands.edges;
        let banded = || item.drawables.iter().filter(|it| it.plot.is_some()).filter_map(|it| it.values.as_ref());
        let range = banded().filter_map(|values| values.surface_range).reduce(range_union);
        let [least, greatest] = range.unwrap_or([edges[0]; 2]);
        Some(Self {
            title: title_of(item)?,
            owner: owner.to_owned(),
            bands: plot.bands.clone(),
            labels: edge_labels(edges, plot.contour.number_format, plot.contour.digits),
            has_set_digits: plot.contour.digits.is_some(),
            occurs: [
                least < edges[0],
                greatest > edges[edges.len() - 1],
                banded().any(|values| values.missing.is_some()),
            ],
            uv_field: values.survey.map(|survey| survey.field),
        })
    }

    /// Stands for `other` too, if they say the same.
    pub(super) fn absorb(&mut self, other: &Self) -> bool {
        let is_same = (&self.title, &self.bands, &self.labels) == (&other.title, &other.bands, &other.labels);
        if is_same {
            self.occurs = std::array::from_fn(|kind| self.occurs[kind] || other.occurs[kind]);
        }
        is_same
    }

    pub(super) fn with_owner_in_title(self) -> Self {
        Self { title: format!("{}: {}", self.owner, self.title), ..self }
    }

    fn count(&self) -> usize {
        self.bands.colors.len()
    }

    /// Where the end bands also colour what lies past them, their labels say so.
    fn edge_texts(&self) -> Vec<String> {
        let mut texts = self.labels.clone();
        for (occurs, end, sign) in [(self.occurs[0], 0, "≤ "), (self.occurs[1], self.count(), "≥ ")] {
            if occurs && self.bands.clamp {
                texts[end].insert_str(0, sign);
            }
        }
        texts
    }

    /// The edges whose labels fit `apart` from each other, with their texts.
    fn shown_labels(&self, apart: f32) -> Vec<(usize, String)> {
        let texts = self.edge_texts();
        let mut shown: Vec<_> =
            labelled_edges(&self.labels, apart).into_iter().map(|edge| (edge, texts[edge].clone())).collect();
        // Decimals that only the unlabelled edges need are dropped.
        let is_padded =
            |(_, text): &(usize, String)| text.contains('.') && !text.contains('e') && text.ends_with(['0', '.']);
        while !self.has_set_digits && shown.iter().all(is_padded) {
            shown.iter_mut().for_each(|(_, text)| _ = text.pop());
        }
        shown
    }

    /// The swatches for below, above and missing, where those occur.
    fn other_swatches(&self) -> [Option<(Rgb8, String)>; 3] {
        let ([below, above, missing], bands) = (self.occurs, &self.bands);
        let is_magnified = self.uv_field == Some(UvField::MipLevel) && bands.edges[0] == 0.0;
        let lack = match self.uv_field {
            None => "Missing",
            Some(UvField::MipLevel) => "No picture",
            Some(UvField::Density) => "No uv or picture",
            Some(UvField::Stretch) => "No uv, or collapsed",
            Some(UvField::Faults) => "No uv",
        };
        let ends = self.shown_labels(self.count() as f32);
        let low = if is_magnified { "Magnified".to_owned() } else { format!("< {}", ends[0].1) };
        [
            (below && !bands.clamp).then_some((bands.below, low)),
            (above && !bands.clamp).then(|| (bands.above, format!("> {}", ends[1].1))),
            missing.then(|| (bands.missing, lack.to_owned())),
        ]
    }

    pub(super) fn draw_upright(&self, pen: &mut Pen<'_, '_>, height: f32, title_width: f32) -> Vec2 {
        let ([below, above, missing], row) = (self.other_swatches(), BODY * LEADING);
        let others: Vec<_> = below.into_iter().chain(missing).collect();
        let words: Vec<_> = self.title.split(' ').take(20).map(str::to_owned).collect();
        let unbroken = (pen.widest(&words, TITLE) + 2.0).min(TITLE_WIDTH);
        let title = pen.wrap(&self.title, TITLE, title_width.max(unbroken));
        let title = pen.rows(Pos2::ZERO, Align::Min, &title, TITLE) + Vec2::Y * 5.0;
        let above = pen.named_swatches(above.as_slice(), title.y, 0.0);
        let head = vec2(title.x.max(above.x), title.y + above.y + row / 2.0);
        let foot = row / 2.0 + others.len() as f32 * (row + 4.0);
        let count = self.count() as f32;
        // It grows past its usual length only while that lets every edge have its label.
        let usual = (count * 30.0).clamp(90.0, 340.0);
        let room = (height - head.y - foot).max(2.0 * row);
        let length = Some(count * row).filter(|&all| all <= room).map_or(usual, |all| all.max(usual)).min(room);
        let rect = Rect::from_min_size(pos2(0.0, head.y), vec2(THICKNESS, length));
        self.draw_bands(pen, rect, true);
        let mut width = 0.0_f32;
        for (edge, text) in self.shown_labels(row * 0.99 / (length / count)) {
            let at = pos2(THICKNESS, rect.bottom() - length * edge as f32 / count);
            let tick = at + Vec2::Y * if edge == 0 { 0.8 } else { 0.0 };
            pen.hairline(tick + Vec2::X, tick + Vec2::X * (TICK + 1.0), pen.rule());
            pen.text(at + Vec2::X * 2.0 * TICK, Align::Min, &text, BODY);
            width = width.max(THICKNESS + 2.0 * TICK + pen.width(&text, BODY));
        }
        let top = rect.bottom() + row / 2.0 + if others.is_empty() { 0.0 } else { 4.0 };
        let swatches = pen.named_swatches(&others, top, 0.0);
        vec2(width.max(head.x).max(swatches.x), top + swatches.y)
    }

    pub(super) fn draw_flat(&self, pen: &mut Pen<'_, '_>, width: f32) -> Vec2 {
        let (texts, count) = (self.edge_texts(), self.count() as f32);
        let label = pen.widest(&texts, BODY);
        let pitch = label + 12.0;
        let room = (width - label).max(pitch);
        let length = Some(count * pitch).filter(|&all| all <= room).unwrap_or(0.0).max(440.0).min(room);
        let title = pen.wrap(&self.title, TITLE, length + label);
        let head = pen.rows(pos2((length + label) / 2.0, 0.0), Align::Center, &title, TITLE).y + 5.0;
        let rect = Rect::from_min_size(pos2(label / 2.0, head), vec2(length, THICKNESS - 2.0));
        self.draw_bands(pen, rect, false);
        let bottom = rect.bottom() + TICK + 2.0 + BODY * LEADING;
        for (edge, text) in self.shown_labels(pitch * 0.99 / (length / count)) {
            let at = pos2(rect.left() + length * edge as f32 / count, rect.bottom());
            let tick = at + Vec2::X * if edge == self.count() { 0.8 } else { 0.0 };
            pen.hairline(tick + Vec2::Y, tick + Vec2::Y * (TICK + 1.0), pen.rule());
            pen.text(pos2(at.x, bottom - BODY * LEADING / 2.0), Align::Center, &text, BODY);
        }
        let others: Vec<_> = self.other_swatches().into_iter().flatten().collect();
        let swatches = pen.named_swatches(&others, bottom, length + label);
        vec2((length + label).max(swatches.x), bottom + swatches.y)
    }

    /// Each band gets the same length, so that narrow ones can be read too.
    fn draw_bands(&self, pen: &mut Pen<'_, '_>, rect: Rect, upward: bool) {
        let part = |from: f32, to: f32| {
            let [from, to] = [from, to].map(|edge| edge / self.count() as f32);
            let shares = if upward { [[0.0, 1.0 - to], [1.0, 1.0 - from]] } else { [[from, 0.0], [to, 1.0]] };
            Rect::from_min_max(rect.lerp_inside(shares[0]), rect.lerp_inside(shares[1]))
        };
        for (band, &color) in self.bands.colors.iter().enumerate() {
            let (from, color) = (band as f32, opaque(color));
            let whole = part(from, from + 1.0);
            if self.bands.hidden[band] {
                pen.line([whole.left_bottom(), whole.right_top()], 1.0, pen.rule());
            } else if self.bands.filter == Filter::Nearest {
                pen.swatch(whole, [color; 2], upward);
            } else {
                let [low, high] = [band, band + 1].map(|edge| opaque(self.bands.color(self.bands.edges[edge])));
                pen.swatch(part(from, from + 0.5), [low, color], upward);
                pen.swatch(part(from + 0.5, from + 1.0), [color, high], upward);
            }
        }
        pen.outline(rect);
    }
}

/// The edges that get a label when labels must be `apart` edges from each other: both ends, and between them the
/// evenly spaced set with the roundest numbers.
pub(super) fn labelled_edges(labels: &[String], apart: f32) -> Vec<usize> {
    let (last, least) = (labels.len() - 1, (apart.ceil() as usize).max(1));
    let digits = |&edge: &usize| {
        let mantissa = labels[edge].split('e').next().unwrap_or_default().replace(['-', '.'], "");
        mantissa.trim_matches('0').len().max(1) as f32
    };
    let inner = |stride: usize, first: usize| -> Vec<usize> {
        (first..last).step_by(stride).filter(|edge| *edge >= least && edge + least <= last).collect()
    };
    let strides = least..=if least == 1 { 1 } else { 2 * least };
    let choices = strides.flat_map(|stride| (0..stride).map(move |first| (stride, first)));
    let cost = |&(stride, first): &(usize, usize)| {
        let edges = inner(stride, first);
        let is_even = first == 0 && last % stride == 0;
        let roughness =
            if edges.is_empty() { 99.0 } else { edges.iter().map(digits).sum::<f32>() / edges.len() as f32 };
        roughness + 0.5 * stride as f32 / least as f32 - if is_even { 0.4 } else { 0.0 }
    };
    let (stride, first) = choices.min_by(|a, b| cost(a).total_cmp(&cost(b))).unwrap_or((1, 0));
    [vec![0], inner(stride, first), vec![last]].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thinned_labels_keep_the_ends_and_the_roundest_numbers() {
        let labels: Vec<_> = (-3..=42).map(|edge| edge.to_string()).collect();
        let shown =
            |apart| labelled_edges(&labels, apart).iter().map(|&edge| &*labels[edge]).collect::<Vec<_>>().join(" ");
        assert_eq!(shown(5.5), "-3 10 20 30 42");
        assert_eq!(shown(0.7), labels.join(" "));
        assert_eq!(shown(60.0), "-3 42");
    }
}
