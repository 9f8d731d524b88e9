//! Round numbers along an axis.

use crate::base::{exponent_of, to_digits};

/// `range`, with some width if it has none but round-off.
pub(super) fn widened([low, high]: [f64; 2]) -> [f64; 2] {
    let reach = low.abs().max(high.abs());
    let room = if reach.is_normal() { 0.1 * reach } else { 1.0 };
    if (high - low).is_normal() && high - low > 1e-12 * reach { [low, high] } else { [low - room, high + room] }
}

/// Multiples of 1, 2 or 5 times a power of ten that enclose `range` in at most about `most` steps.
pub(super) fn round_ticks(range: [f64; 2], most: f32) -> Vec<f64> {
    let [low, high] = widened(range);
    let least = (high - low) / f64::from(most.clamp(2.0, 10.0));
    let power = 10_f64.powf(least.log10().floor());
    let step =
        [1.0, 2.0, 5.0].into_iter().map(|digit| digit * power).find(|&step| step >= least).unwrap_or(10.0 * power);
    // Round-off past a tick must not add another.
    let [first, last] = [(low / step + 1e-6).floor() as i64, (high / step - 1e-6).ceil() as i64];
    (first..=last.max(first + 1)).take(16).map(|count| to_digits(count as f64 * step, 15)).collect()
}

/// The [`round_ticks`] that lie within `range`. There are at least two.
pub(super) fn ticks_within(range: [f64; 2], most: f32) -> Vec<f64> {
    let [low, high] = widened(range);
    let slack = 1e-4 * (high - low);
    let within = |most: f32| {
        let mut ticks = round_ticks(range, most);
        ticks.retain(|tick| (low - slack..=high + slack).contains(tick));
        ticks
    };
    [most, most + 1.5, most + 3.0].into_iter().map(within).find(|ticks| ticks.len() > 1).unwrap_or(vec![low, high])
}

/// The greatest of 1, 2 and 5 times a power of ten that is no more than `limit`.
pub(super) fn round_down(limit: f64) -> f64 {
    let power = 10_f64.powi(exponent_of(limit));
    [5.0, 2.0].into_iter().map(|digit| digit * power).find(|&length| length <= limit).unwrap_or(power)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_are_round_and_enclose_the_range() {
        assert_eq!(round_ticks([0.0, 0.3 + 1e-12], 4.0), [0.0, 0.1, 0.2, 0.3]);
        assert_eq!(round_ticks([-13.0, 257.0], 4.0), [-100.0, 0.0, 100.0, 200.0, 300.0]);
        assert_eq!(round_ticks([5.0, 5.0], 3.0), [4.5, 5.0, 5.5]);
    }
}
