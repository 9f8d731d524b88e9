//! Edits to a contour's bands that keep its edges, colours and hidden bands in step.
//!
//! `shown` is always what [`Contour::resolve`] gives before the edit.

use super::{Color, Contour};
use crate::analysis::{Bands, ColorMap, Component, MAX_BANDS, Rgb8, Spacing, band_edges, band_positions, blend_along};
use crate::data::Location;

impl Contour {
    /// Plots another field, without what belonged to the old one.
    pub fn set_field(&mut self, field: &str) {
        self.forget_quantity();
        (self.field, self.formula) = (Some(field.to_owned()), None);
    }

    /// Plots the field of the same name that lies at `location`.
    pub fn set_location(&mut self, location: Option<Location>) {
        self.forget_values();
        self.location = location;
    }

    pub fn set_component(&mut self, component: Component) {
        self.forget_values();
        self.component = Some(component);
    }

    pub fn set_formula(&mut self, formula: String) {
        self.forget_quantity();
        self.formula = Some(formula);
    }

    /// Plots the same values in another unit.
    pub fn set_conversion(&mut self, scale: f64, offset: f64) {
        self.hidden.clear();
        self.set_range(None);
        (self.scale, self.offset, self.unit) = (scale, offset, None);
    }

    fn forget_quantity(&mut self) {
        if self.distance_to.is_some() {
            self.set_distance_to(None);
        }
        self.forget_values();
        self.set_conversion(1.0, 0.0);
        (self.location, self.component) = (None, None);
    }

    fn forget_values(&mut self) {
        self.title = None;
        self.hidden.clear();
        self.set_range(None);
    }

    /// Spreads the bands over `range`, which must rise, or over the field's own.
    pub fn set_range(&mut self, range: Option<[f64; 2]>) {
        (self.range, self.edges) = (range, None);
        // Listed colours cannot follow round numbers, whose count depends on the range.
        if self.colors.is_some() && self.spacing == Spacing::Round {
            self.spacing = Spacing::Equal;
        }
    }

    /// The range that the user chose, by itself or with the edges.
    pub fn chosen_range(&self) -> Option<[f64; 2]> {
        self.edges.as_ref().map(|edges| [edges[0], edges[edges.len() - 1]]).or(self.range)
    }

    /// How many bands are asked for. Round numbers may give a few more or fewer.
    pub fn count(&self) -> usize {
        let listed = self.edges.as_ref().map(|edges| edges.len() - 1);
        listed.or(self.colors.as_ref().map(Vec::len)).unwrap_or(self.bands)
    }

    /// Spreads `count` bands between the same ends.
    pub fn set_count(&mut self, count: usize) {
        self.set_range(self.chosen_range());
        self.recount(count.clamp(1, MAX_BANDS));
    }

    /// Spreads the bands anew between the same ends.
    pub fn set_spacing(&mut self, spacing: Spacing, field_range: [f64; 2]) {
        let (range, count) = (self.chosen_range(), self.count());
        (self.range, self.edges, self.spacing, self.bands) = (range, None, spacing, count);
        if self.colors.is_some() && spacing == Spacing::Round {
            self.set_edges(band_edges(spacing, range.unwrap_or(field_range), count, None));
        }
    }

    /// `edges` must rise, and make 1 to [`MAX_BANDS`] bands.
    pub fn set_edges(&mut self, edges: Vec<f64>) {
        self.recount(edges.len() - 1);
        (self.edges, self.range) = (Some(edges), None);
    }

    fn recount(&mut self, count: usize) {
        self.bands = count;
        self.hidden.clear();
        if let Some(colors) = self.colors.as_mut().filter(|colors| colors.len() != count) {
            let old: Vec<_> = colors.iter().map(|color| color.to_rgb8()).collect();
            let at = |position: f64| Color::from_rgb8(blend_along(&old, position * (old.len() - 1) as f64));
            *colors = band_positions(count).map(at).collect();
        }
    }

    /// Lists the edges as they are shown, so that one can change alone.
    fn list_edges(&mut self, shown: &Bands) -> &mut Vec<f64> {
        let hidden = std::mem::take(&mut self.hidden);
        self.recount(shown.colors.len());
        self.hidden = hidden.into_iter().filter(|&band| band < shown.colors.len()).collect();
        self.range = None;
        self.edges.insert(shown.edges.clone())
    }

    /// Says whether `value` lies between the edge's neighbours, as it must.
    pub fn move_edge(&mut self, shown: &Bands, edge: usize, value: f64) -> bool {
        let (lower, upper) = (&shown.edges[..edge], &shown.edges[edge + 1..]);
        let fits = lower.last().is_none_or(|&below| below < value) && upper.first().is_none_or(|&above| value < above);
        if fits && value != shown.edges[edge] {
            self.list_edges(shown)[edge] = value;
        }
        fits
    }

    /// Splits a band at `value`, or adds a band that reaches out to it. Returns the new edge's index.
    pub fn add_edge(&mut self, shown: &Bands, value: f64) -> Option<usize> {
        let count = shown.colors.len();
        if count == MAX_BANDS || shown.edges.contains(&value) {
            return None;
        }
        let edge = shown.edges.partition_point(|&edge| edge < value);
        self.list_edges(shown).insert(edge, value);
        let band = edge.min(count);
        let mut colors = shown.colors.clone();
        colors.insert(band, blend_along(&shown.colors, band as f64 - 0.5));
        self.after_recount(colors, |hidden| Some(hidden + usize::from(hidden >= band)));
        Some(edge)
    }

    /// Joins the bands on either side of an edge, or drops the band at an end. The last band stays.
    pub fn remove_edge(&mut self, shown: &Bands, edge: usize) {
        if shown.colors.len() > 1 {
            self.list_edges(shown).remove(edge);
            let band = edge.min(shown.colors.len() - 1);
            let mut colors = shown.colors.clone();
            colors.remove(band);
            self.after_recount(colors, |hidden| (hidden != band).then(|| hidden - usize::from(hidden > band)));
        }
    }

    /// A colour map spreads itself over the new bands, so `colors` serve only where colours are listed.
    fn after_recount(&mut self, colors: Vec<Rgb8>, renumber: impl Fn(usize) -> Option<usize>) {
        self.bands = colors.len();
        self.hidden = self.hidden.iter().copied().filter_map(renumber).collect();
        if self.colors.is_some() {
            self.list_colors(colors);
        }
    }

    fn list_colors(&mut self, mut colors: Vec<Rgb8>) {
        if self.reverse {
            colors.reverse();
        }
        self.colors = Some(colors.into_iter().map(Color::from_rgb8).collect());
    }

    /// Gives each band a colour of its own, lowest first, and leaves the edges where they are.
    pub fn set_colors(&mut self, shown: &Bands, colors: Vec<Rgb8>) {
        if self.spacing == Spacing::Round || self.count() != colors.len() {
            self.list_edges(shown);
        }
        self.list_colors(colors);
    }

    pub fn set_band_color(&mut self, shown: &Bands, band: usize, color: Rgb8) {
        let mut colors = shown.colors.clone();
        colors[band] = color;
        self.set_colors(shown, colors);
    }

    /// The classic map is eight particular colours, so it brings eight bands.
    pub fn set_color_map(&mut self, map: ColorMap, shown: &Bands) {
        (self.bands, self.color_map, self.colors) = (self.count(), map, None);
        if map == ColorMap::Classic && shown.colors.len() != 8 {
            self.set_count(8);
            if self.spacing == Spacing::Round {
                self.spacing = Spacing::Equal;
            }
        }
    }

    pub fn toggle_hidden(&mut self, band: usize) {
        if self.hidden.contains(&band) {
            self.hidden.retain(|&hidden| hidden != band);
        } else {
            self.hidden.push(band);
            self.hidden.sort_unstable();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Choice;

    const FIELD: [f64; 2] = [3.0, 97.0];

    fn shown(contour: &Contour) -> Bands {
        contour.resolve(FIELD, None)
    }

    #[test]
    fn a_picked_colour_and_a_hidden_band_stay_with_their_values() {
        let mut contour = Contour { reverse: true, ..Contour::of("a") };
        let edges = shown(&contour).edges;
        contour.set_band_color(&shown(&contour), 7, [1, 2, 3]);
        assert_eq!(shown(&contour).edges, edges);
        contour.toggle_hidden(8);
        contour.add_edge(&shown(&contour), 15.0);
        contour.add_edge(&shown(&contour), -5.0);
        contour.remove_edge(&shown(&contour), 5);
        let bands = shown(&contour);
        assert_eq!(bands.edges, [-5.0, 0.0, 10.0, 15.0, 20.0, 40.0, 50.0, 60.0, 70.0, 80.0, 90.0, 100.0]);
        assert_eq!(bands.color(75.0), [1, 2, 3]);
        assert_eq!(bands.edges[contour.hidden[0]], 80.0);
    }

    #[test]
    fn any_run_of_edits_leaves_a_valid_contour() {
        let mut rng = fastrand::Rng::with_seed(4);
        let mut contour = Contour::of("a");
        for round in 0..3000 {
            let bands = contour.resolve(if round % 7 == 0 { [5.0, 5.0] } else { FIELD }, None);
            let (edge, band) = (rng.usize(..bands.edges.len()), rng.usize(..bands.colors.len()));
            let value = f64::from(rng.i32(-20..120));
            match rng.u8(..11) {
                0 => drop(contour.move_edge(&bands, edge, value)),
                1 => drop(contour.add_edge(&bands, value)),
                2 => contour.remove_edge(&bands, edge),
                3 => contour.set_band_color(&bands, band, [rng.u8(..); 3]),
                4 => contour.set_count([0, 1, 2, 9, 256, 300][rng.usize(..6)]),
                5 => contour.set_spacing(*rng.choice(Spacing::ALL).unwrap(), FIELD),
                6 => contour.set_color_map(*rng.choice(ColorMap::ALL).unwrap(), &bands),
                7 => contour.set_range(rng.bool().then_some([value, value + 1.0])),
                8 => contour.set_field("b"),
                9 => contour.reverse ^= true,
                _ => contour.toggle_hidden(band),
            }
            assert_eq!(crate::scene::check::contour(&contour), Ok(()), "{contour:?}");
            assert!(contour.edges.is_none() || contour.range.is_none());
        }
    }
}
