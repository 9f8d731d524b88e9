//! Where values lie along the band editor's bar.

use egui::Rangef;

/// The share of the bar at each end that lies past the edges, so that the end ones can be dragged outward.
const MARGIN: f64 = 0.035;

#[derive(Clone, Copy, Debug)]
pub struct Axis {
    span: Rangef,
    /// The first and last edge, once warped.
    ends: [f64; 2],
    /// On a logarithmic axis, the size below which it turns linear to pass through zero.
    knee: Option<f64>,
}

impl Axis {
    pub fn new(edges: &[f64], span: Rangef, is_logarithmic: bool) -> Self {
        let least = edges.iter().map(|edge| edge.abs()).filter(|&size| size > 0.0).reduce(f64::min);
        // asinh(5) is nearly ln(10), so the band from zero is as wide as a decade.
        let knee = least.filter(|_| is_logarithmic).map(|least| least / 5.0);
        let warped = Self { span: span.shrink(span.span() * MARGIN as f32), ends: [0.0; 2], knee };
        let ends = [edges[0], edges[edges.len() - 1]].map(|edge| warped.warp(edge));
        if knee.is_some() && !(ends[1] - ends[0]).is_normal() {
            Self::new(edges, span, false)
        } else {
            Self { ends, ..warped }
        }
    }

    fn warp(&self, value: f64) -> f64 {
        self.knee.map_or(value, |knee| (value / knee).asinh())
    }

    pub fn x(&self, value: f64) -> f32 {
        let share = (self.warp(value) - self.ends[0]) / (self.ends[1] - self.ends[0]);
        self.span.min + self.span.span() * share.clamp(-10.0, 10.0) as f32
    }

    pub fn value(&self, x: f32) -> f64 {
        let share = f64::from((x - self.span.min) / self.span.span());
        let warped = self.ends[0] + share * (self.ends[1] - self.ends[0]);
        self.knee.map_or(warped, |knee| warped.sinh() * knee)
    }

    /// The roundest value that lies within `slack` points of `x`.
    pub fn round_value(&self, x: f32, slack: f32) -> f64 {
        egui::emath::smart_aim::best_in_range_f64(self.value(x - slack), self.value(x + slack))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SPAN: Rangef = Rangef { min: 10.0, max: 310.0 };

    #[test]
    fn decades_are_evenly_spaced_through_zero() {
        let edges = [-100.0, -10.0, -1.0, 0.0, 1.0, 10.0, 100.0];
        let places = edges.map(|edge| Axis::new(&edges, SPAN, true).x(edge));
        assert!(places.windows(2).all(|pair| (pair[1] - pair[0] - 46.5).abs() < 0.5), "{places:?}");
    }

    #[test]
    fn the_pointer_finds_round_values_at_any_size() {
        for (edges, wanted) in [([1e9 - 1.0, 1e9 + 1.0], 1e9 + 0.5), ([1e-12, 4e-12], 3e-12), ([-5.0, 3.0], 0.0)] {
            for is_logarithmic in [false, true] {
                let axis = Axis::new(&edges, SPAN, is_logarithmic);
                let found = axis.round_value(axis.x(wanted) + 0.3, 1.0);
                assert!((found - wanted).abs() <= 1e-15 * wanted.abs(), "{found} for {wanted}");
            }
        }
    }
}
