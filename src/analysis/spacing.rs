//! Where band edges go.

use super::{Histogram, MAX_BANDS};
use crate::base::{SOLVER_TOLERANCE, choice, exponent_of};

choice! {
    /// How edges are spread over a range.
    pub enum Spacing {
        /// Multiples of a round step that cover the range, in about as many bands as asked for.
        #[default]
        Round = "round",
        Equal = "equal",
        Logarithmic = "logarithmic",
        /// Each band covers as much of the surface.
        EqualArea = "equal_area",
        /// Equal bands from a round number below zero to the same number above it.
        Symmetric = "symmetric",
    }
}

/// How many powers of ten logarithmic bands span when the range reaches zero.
const DECADES_TO_ZERO: f64 = 4.0;

/// Strictly increasing edges that cover `range`, for 1 to [`MAX_BANDS`] bands. There are fewer than `count` where
/// edges would coincide, and a constant gets one band around it. Equal areas need the `distribution`.
pub fn band_edges(spacing: Spacing, range: [f64; 2], count: usize, distribution: Option<&Histogram>) -> Vec<f64> {
    let [low, high] = [range[0].min(range[1]), range[0].max(range[1])];
    if !(low.is_finite() && high.is_finite()) {
        return vec![0.0, 1.0];
    }
    if low == high {
        let margin = if low == 0.0 { 1.0 } else { decimal(1.0, exponent_of(low) - 1).max(f64::MIN_POSITIVE) };
        return vec![(low - margin).max(f64::MIN), (low + margin).min(f64::MAX)];
    }
    let count = count.clamp(1, MAX_BANDS);
    let (slack, reach) = (high * SOLVER_TOLERANCE - low * SOLVER_TOLERANCE, low.abs().max(high.abs()));
    // So slight an overshoot widens the band at that end, and does not get one of its own.
    let covering = |edges: Vec<f64>| {
        let (&first, &last) = (edges.first()?, edges.last()?);
        Some(between(first.min(low), last.max(high), edges[1..].iter().copied().filter(|&edge| edge < last)))
    };
    let edges = match spacing {
        Spacing::Equal => None,
        Spacing::Round => round(low + slack, high - slack, count).and_then(covering),
        Spacing::Symmetric => symmetric(reach - slack, count).and_then(covering),
        Spacing::Logarithmic => Some(between(low, high, logarithmic(low, high, count))),
        Spacing::EqualArea => (distribution.and_then(|histogram| histogram.quantiles([low, high], count)))
            .map(|quantiles| between(low, high, quantiles)),
    };
    let is_sound = |edges: &Vec<f64>| edges.iter().all(|edge| edge.is_finite()) && edges.is_sorted_by(|a, b| a < b);
    edges.filter(is_sound).unwrap_or_else(|| between(low, high, equal(low, high, count)))
}

/// `range` without what round-off adds beyond a round number, which would get a band of its own.
/// A range that is nothing but round-off becomes a constant.
pub(super) fn without_round_off([low, high]: [f64; 2]) -> [f64; 2] {
    let (span, size) = (high - low, low.abs().max(high.abs()));
    if span == 0.0 || !span.is_finite() {
        return [low, high];
    }
    if span <= 16.0 * f64::EPSILON * size {
        return [crate::base::to_digits(low.midpoint(high), 13).clamp(low, high); 2];
    }
    let exponent = exponent_of(span) - 3;
    let rounded = |end: f64| {
        let is_narrow = f64::from(end as f32) == end;
        let noise = if is_narrow { 2.0 * f64::from(f32::EPSILON) } else { 16.0 * f64::EPSILON } * size;
        // Adding zero turns -0 into 0.
        let round = decimal((end / decimal(1.0, exponent)).round(), exponent) + 0.0;
        if (round - end).abs() <= noise.clamp(1e-10 * span, 1e-5 * span) { round } else { end }
    };
    [rounded(low).max(low), rounded(high).min(high)]
}

/// The ends, with those of the `inner` edges that keep the whole increasing.
fn between(low: f64, high: f64, inner: impl IntoIterator<Item = f64>) -> Vec<f64> {
    let mut edges = vec![low];
    for edge in inner {
        if edges[edges.len() - 1] < edge && edge < high {
            edges.push(edge);
        }
    }
    edges.push(high);
    edges
}

/// The inner edges. Dividing last makes 0.3 of the third tenth, and exactly 0 of the middle of a symmetric range.
fn equal(low: f64, high: f64, count: usize) -> impl Iterator<Item = f64> {
    (1..count).map(move |edge| (low * (count - edge) as f64 + high * edge as f64) / count as f64)
}

/// The number nearest to `digits` × 10^`exponent`, which multiplying would miss: 3 × 0.1 is not 0.3.
fn decimal(digits: f64, exponent: i32) -> f64 {
    format!("{digits}e{exponent}").parse().unwrap_or(f64::NAN)
}

fn round(low: f64, high: f64, count: usize) -> Option<Vec<f64>> {
    let exponent = exponent_of(high / count as f64 - low / count as f64) - 1;
    let cover = |step: f64| {
        let edge = move |multiple: i64| decimal(multiple as f64 * step, exponent);
        let guess = |end: f64| Some(end / edge(1)).filter(|multiple| multiple.abs() < 1e14).map(|m| m.round() as i64);
        let (first, last) = (guess(low)?, guess(high)?);
        let (first, last) = (first - i64::from(edge(first) > low), last + i64::from(edge(last) < high));
        // A step is judged by how far it misses the count and overshoots the range. Quarters read a little worse.
        let miss = ((last - first) as f64 / count as f64).ln().abs();
        let overshoot = ((edge(last) - edge(first)) / (high - low)).ln();
        let cost = miss + overshoot + if step == 25.0 { 0.1 } else { 0.0 };
        (last - first <= MAX_BANDS as i64).then_some((cost, (first..=last).map(edge)))
    };
    let covers = [10.0, 20.0, 25.0, 50.0, 100.0, 200.0].into_iter().filter_map(cover);
    covers.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, edges)| edges.collect())
}

fn symmetric(reach: f64, count: usize) -> Option<Vec<f64>> {
    let exponent = exponent_of(reach / count as f64 * 2.0) - 1;
    let edge = |step: f64, index: usize| decimal((index as f64 - count as f64 / 2.0) * step, exponent);
    let steps = [10.0, 12.0, 15.0, 20.0, 25.0, 30.0, 40.0, 50.0, 60.0, 80.0, 100.0];
    let step = steps.into_iter().find(|&step| edge(step, count) >= reach)?;
    Some((0..=count).map(|index| edge(step, index)).collect())
}

/// The inner edges. A range that reaches zero has an edge there, and its bands grow away from it on either side.
fn logarithmic(low: f64, high: f64, count: usize) -> Vec<f64> {
    if high <= 0.0 {
        return logarithmic(-high, -low, count).into_iter().rev().map(|edge| -edge).collect();
    }
    if low > 0.0 {
        let power = |power: f64| if power.fract() == 0.0 { decimal(1.0, power as i32) } else { 10_f64.powf(power) };
        return equal(low.log10(), high.log10(), count).map(power).collect();
    }
    if count == 1 {
        return Vec::new();
    }
    if low == 0.0 {
        let least = high / 10_f64.powf(DECADES_TO_ZERO.min((count - 1) as f64));
        return [vec![least], logarithmic(least.max(f64::MIN_POSITIVE), high, count - 1)].concat();
    }
    let decades = |end: f64| ((end / high.max(-low)).log10() + DECADES_TO_ZERO).max(0.0);
    let share_below = decades(-low) / (decades(-low) + decades(high));
    let below = ((count as f64 * share_below).round() as usize).clamp(1, count - 1);
    [logarithmic(low, 0.0, below), vec![0.0], logarithmic(0.0, high, count - below)].concat()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Choice;

    #[test]
    fn edges_are_the_numbers_one_would_write() {
        let edges = |spacing, range, count| band_edges(spacing, range, count, None);
        assert_eq!(edges(Spacing::Round, [0.03, 0.38], 4), [0.0, 0.1, 0.2, 0.3, 0.4]);
        assert_eq!(edges(Spacing::Round, [1e9 - 1.0, 1e9 + 1.0], 2), [1e9 - 1.0, 1e9, 1e9 + 1.0]);
        assert_eq!(edges(Spacing::Round, [1e-12, 4e-12], 3), [1e-12, 2e-12, 3e-12, 4e-12]);
        assert_eq!(edges(Spacing::Round, [-0.9, 0.8], 2), [-1.0, 0.0, 1.0]);
        assert_eq!(edges(Spacing::Equal, [0.0, 1.0], 10)[3], 0.3);
        assert_eq!(edges(Spacing::Logarithmic, [0.01, 10.0], 3), [0.01, 0.1, 1.0, 10.0]);
        assert_eq!(edges(Spacing::Logarithmic, [0.0, 100.0], 3), [0.0, 1.0, 10.0, 100.0]);
        assert_eq!(edges(Spacing::Logarithmic, [-10.0, 10.0], 4), [-10.0, -1.0, 0.0, 1.0, 10.0]);
        assert_eq!(edges(Spacing::Symmetric, [-3.0, 9.7], 4), [-10.0, -5.0, 0.0, 5.0, 10.0]);
        assert_eq!(edges(Spacing::Round, [20.0, 20.0], 8), [19.0, 21.0]);
    }

    #[test]
    fn any_range_is_covered_by_increasing_edges() {
        let ends = [f64::MIN, -1e9, -3.7, -1e-12, 0.0, 5e-324, 1e-12, 1.0, 1.0_f64.next_up(), 1e9, 1e9 + 1.0, f64::MAX];
        for (index, &low) in ends.iter().enumerate() {
            for (&high, &spacing) in ends[index..].iter().flat_map(|high| Spacing::ALL.iter().map(move |s| (high, s))) {
                for count in [0, 1, 2, 9, 256, 999] {
                    let edges = band_edges(spacing, [low, high], count, None);
                    let is_sound = (2..=MAX_BANDS + 1).contains(&edges.len()) && edges.is_sorted_by(|a, b| a < b);
                    assert!(is_sound && edges[0] <= low && high <= edges[edges.len() - 1], "{spacing:?} {low} {high}");
                }
            }
        }
    }
}
