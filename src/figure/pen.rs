//! Measuring text, making marks, and remembering which parts of the picture are taken.

use egui::emath::GuiRounding;
use egui::epaint::text::FontsView;
use egui::epaint::{Color32, FontFamily, FontId, Pos2, Rect, Shape, Stroke, Vec2, pos2, vec2};
use egui::{Align, Align2};

use super::place::{Part, Place};
use super::{Mark, Page, typeface};
use crate::analysis::Rgb8;
use crate::scene::{Color, ObjectId};

/// Text sizes.
pub const HEADING: f32 = 17.0;
pub const TITLE: f32 = 15.0;
pub const BODY: f32 = 13.0;
pub const SMALL: f32 = 11.5;
/// The height of a row of text, for each point of its size.
pub const LEADING: f32 = 1.3;
/// Between a plate's border and what is on it.
pub const PADDING: f32 = 8.0;

pub fn opaque([red, green, blue]: Rgb8) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

/// Where a point that the user put on a model shows, for dragging it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grip {
    pub object: ObjectId,
    pub held: Held,
    pub at: Pos2,
}

/// An index into an object's `probes` or `line_plot`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Held {
    Probe(usize),
    LineEnd(usize),
    /// Which of its `rulers`, and which end of that.
    RulerEnd(usize, usize),
}

/// Marks that move as one, with their top left at zero.
pub struct Block {
    pub size: Vec2,
    marks: Vec<Mark>,
}

pub struct Pen<'a, 'f> {
    fonts: &'a mut FontsView<'f>,
    pub family: FontFamily,
    scale: f32,
    pub ink: Color32,
    /// The background's colour. A plate of it shows only where it lies over the model.
    pub paper: Color32,
    pub marks: Vec<Mark>,
    pub grips: Vec<Grip>,
    pub parts: Vec<(Part, Place)>,
    /// What found no free place, in words.
    pub left_out: Vec<String>,
    taken: Vec<Rect>,
}

impl<'a, 'f> Pen<'a, 'f> {
    pub fn new(fonts: &'a mut FontsView<'f>, background: Color, scale: f32) -> Self {
        let ink = if background.is_light() { Color32::BLACK } else { Color32::WHITE };
        Self {
            fonts,
            family: FontFamily::Proportional,
            parts: Vec::new(),
            left_out: Vec::new(),
            scale,
            ink,
            paper: opaque(background.to_rgb8()),
            marks: Vec::new(),
            grips: Vec::new(),
            taken: Vec::new(),
        }
    }

    /// In the page's font and colours.
    pub fn on(page: &Page<'_>, fonts: &'a mut FontsView<'f>) -> Self {
        let family = typeface::family(page.stage.lettering.font.as_deref());
        Self { family, ..Self::new(fonts, page.stage.background, page.scale) }
    }

    /// Tells the window where a part is, so that it can be edited there.
    pub fn offer(&mut self, part: Part, place: Place) {
        self.parts.push((part, place));
    }

    /// For outlines and ticks.
    pub fn rule(&self) -> Color32 {
        self.paper.lerp_to_gamma(self.ink, 0.62)
    }

    /// Paper that lets a little through, rounded so that over the plain background it changes no pixel.
    fn backing(&self) -> Color32 {
        const THROUGH: u8 = 34;
        let own = |level: u8| level - (f32::from(level) * f32::from(THROUGH) / 255.0).round() as u8;
        let [red, green, blue, alpha] = self.paper.to_array().map(own);
        Color32::from_rgba_premultiplied(red, green, blue, alpha)
    }

    pub fn width(&mut self, text: &str, size: f32) -> f32 {
        self.fonts.layout_no_wrap(text.to_owned(), FontId::new(size, self.family.clone()), Color32::WHITE).size().x
    }

    pub fn widest(&mut self, texts: &[String], size: f32) -> f32 {
        texts.iter().map(|text| self.width(text, size)).fold(0.0, f32::max)
    }

    /// `text` in at most five rows of `width`, ending in an ellipsis if there is more.
    pub fn wrap(&mut self, text: &str, size: f32, width: f32) -> Vec<String> {
        self.rows_of(text, size, width, 5)
    }

    /// The user's own text in rows of `width`, with its line breaks.
    pub fn paragraph(&mut self, text: &str, size: f32, width: f32) -> Vec<String> {
        const MOST_ROWS: usize = 40;
        text.lines().flat_map(|line| self.rows_of(line, size, width, MOST_ROWS)).take(MOST_ROWS).collect()
    }

    fn rows_of(&mut self, text: &str, size: f32, width: f32, most: usize) -> Vec<String> {
        let plain =
            text.chars().take(200 * most).map(|letter| if letter.is_control() { ' ' } else { letter }).collect();
        let font = FontId::new(size, self.family.clone());
        let mut job = egui::text::LayoutJob::simple(plain, font, Color32::WHITE, width.max(size));
        job.wrap.max_rows = most;
        let galley = self.fonts.layout_job(job);
        galley.rows.iter().map(|row| row.text().trim().to_owned()).filter(|row| !row.is_empty()).collect()
    }

    pub fn text(&mut self, at: Pos2, align: Align, text: impl Into<String>, size: f32) {
        self.marks.push(Mark::Text { at, align, text: text.into(), size, color: self.ink });
    }

    /// Writes `rows` downward from `top`, and returns the size that they take.
    pub fn rows(&mut self, top: Pos2, align: Align, rows: &[String], size: f32) -> Vec2 {
        for (index, row) in rows.iter().enumerate() {
            self.text(top + Vec2::Y * (index as f32 + 0.5) * size * LEADING, align, row, size);
        }
        vec2(self.widest(rows, size), rows.len() as f32 * size * LEADING)
    }

    pub fn line(&mut self, points: impl Into<Vec<Pos2>>, width: f32, color: Color32) {
        self.marks.push(Mark::Line { points: points.into(), stroke: Stroke::new(width, color) });
    }

    /// A line in ink with a border of paper, which shows on any colour.
    pub fn cased_line(&mut self, points: &[Pos2], width: f32) {
        self.line(points, width + 2.0, self.paper.gamma_multiply(0.7));
        self.line(points, width, self.ink);
    }

    /// [`Pen::cased_line`] in dashes.
    pub fn dashed_line(&mut self, points: &[Pos2], width: f32) {
        let ends = |dash| if let Shape::LineSegment { points, .. } = dash { Some(points) } else { None };
        let pieces: Vec<_> = Shape::dashed_line(points, Stroke::NONE, 6.0, 5.0).into_iter().filter_map(ends).collect();
        // A dash that turns a corner comes in pieces.
        for dash in pieces.chunk_by(|a, b| a[1].distance(b[0]) < 0.01) {
            self.cased_line(&[dash[0][0], dash[dash.len() - 1][1]], width);
        }
    }

    pub fn swatch(&mut self, rect: Rect, colors: [Color32; 2], upward: bool) {
        self.marks.push(Mark::Swatch { rect: rect.round_to_pixels(self.scale), colors, upward });
    }

    /// A sharp, thin line between two points that share an x or a y.
    pub fn hairline(&mut self, from: Pos2, to: Pos2, color: Color32) {
        let span = Rect::from_two_pos(from, to).round_to_pixels(self.scale);
        let weight = Vec2::splat((0.8 * self.scale).round().max(1.0) / self.scale);
        self.swatch(Rect::from_min_max(span.min - weight, span.max), [color; 2], false);
    }

    /// A hairline just outside `rect`.
    pub fn outline(&mut self, rect: Rect) {
        let weight = (0.8 * self.scale).round().max(1.0) / self.scale;
        let Rect { min, max } = rect.round_to_pixels(self.scale);
        let max = max + Vec2::splat(weight);
        let corners = [min, pos2(max.x, min.y), max, pos2(min.x, max.y), min];
        corners.windows(2).for_each(|side| self.hairline(side[0], side[1], self.rule()));
    }

    /// Draws `swatches` from `top` down, as many to a row as fit in `width`, and returns their size.
    pub fn named_swatches(&mut self, swatches: &[(Rgb8, String)], top: f32, width: f32) -> Vec2 {
        const SWATCH: Vec2 = vec2(18.0, 12.0);
        const ROW: f32 = BODY * LEADING + 2.0;
        let (mut at, mut size) = (Vec2::ZERO, Vec2::ZERO);
        for (color, name) in swatches {
            let extent = vec2(SWATCH.x + 8.0 + self.width(name, BODY), ROW);
            if at.x > 0.0 && at.x + extent.x > width {
                at = vec2(0.0, at.y + ROW);
            }
            let rect = Rect::from_center_size(pos2(at.x + SWATCH.x / 2.0, top + at.y + ROW / 2.0), SWATCH);
            self.swatch(rect, [opaque(*color); 2], false);
            self.outline(rect);
            self.text(rect.right_center() + Vec2::X * 8.0, Align::Min, name, BODY);
            size = size.max(at + extent);
            at.x += extent.x + 16.0;
        }
        size
    }

    /// What `draw` makes, which returns its size, on a plate.
    pub fn block(&mut self, draw: impl FnOnce(&mut Self) -> Vec2) -> Block {
        let earlier = std::mem::take(&mut self.marks);
        let size = draw(self) + Vec2::splat(2.0 * PADDING);
        let mut marks = std::mem::replace(&mut self.marks, earlier);
        marks.iter_mut().for_each(|mark| mark.shift(Vec2::splat(PADDING).round_to_pixels(self.scale)));
        let rect = Rect::from_min_size(Pos2::ZERO, size);
        marks.insert(0, Mark::Plate { rect, radius: 5.0, color: self.backing() });
        Block { size, marks }
    }

    pub fn put(&mut self, mut block: Block, top_left: Pos2) {
        let top_left = top_left.round_to_pixels(self.scale);
        block.marks.iter_mut().for_each(|mark| mark.shift(top_left.to_vec2()));
        self.marks.append(&mut block.marks);
        self.take(Rect::from_min_size(top_left, block.size));
    }

    /// The first free place for `size` in `room`, trying each of `corners` and then sliding inward from it.
    pub fn free_corner(&self, size: Vec2, room: Rect, corners: &[Align2]) -> Option<Rect> {
        let slides = (0..16).flat_map(|step| corners.iter().map(move |corner| (corner, step as f32 * 24.0)));
        let slid = |(corner, by): (&Align2, f32)| {
            let (rect, inward) = (corner.align_size_within_rect(size, room), -corner.to_sign() * by);
            [rect.translate(Vec2::Y * inward.y), rect.translate(Vec2::X * inward.x)]
        };
        slides.flat_map(slid).find(|rect| room.expand(0.5).contains_rect(*rect) && self.is_free(*rect))
    }

    pub fn take(&mut self, rect: Rect) {
        self.taken.push(rect);
    }

    pub fn is_free(&self, rect: Rect) -> bool {
        !self.taken.iter().any(|taken| taken.intersects(rect))
    }

    /// The size of a [`Pen::tag`].
    pub fn tag_size(&mut self, text: &str, size: f32) -> Vec2 {
        vec2(self.width(text, size) + 0.7 * size, 1.35 * size)
    }

    /// [`Pen::tag_size`] for several rows.
    pub fn label_size(&mut self, rows: &[String], size: f32) -> Vec2 {
        vec2(self.widest(rows, size) + 0.7 * size, (rows.len() as f32 * LEADING + 0.05) * size)
    }

    /// [`Pen::tag`] for several rows.
    pub fn label(&mut self, rect: Rect, rows: &[String], size: f32) {
        self.marks.push(Mark::Plate { rect, radius: 3.0, color: self.backing() });
        self.rows(rect.center() - Vec2::Y * rows.len() as f32 * size * LEADING / 2.0, Align::Center, rows, size);
        self.take(rect.expand(2.0));
    }

    /// A short text on a plate of its own.
    pub fn tag(&mut self, rect: Rect, text: &str, size: f32) {
        self.label(rect, &[text.to_owned()], size);
    }
}
