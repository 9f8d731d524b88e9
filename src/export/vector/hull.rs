//! Tight bounds for long, thin triangles. Those of a fan all have boxes that overlap, but their hulls only touch.

use glam::DVec2;

/// A hull's sides turn by about this many radians at least, which bounds their number.
const LEAST_TURN: f64 = 0.4;
/// A corner this many pixels from a line is on it.
const ON_THE_LINE: f64 = 1e-4;

/// A convex polygon of few sides around some points. Its sharp corners are their own.
pub struct Hull(Box<[DVec2]>);

impl Hull {
    pub fn around(mut points: Vec<DVec2>) -> Option<Self> {
        points.sort_unstable_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
        points.dedup();
        let corners = [chain(points.iter()), chain(points.iter().rev())].concat();
        let count = Some(corners.len()).filter(|&count| count > 2)?;
        let side = |index: usize| corners[(index + 1) % count] - corners[index % count];
        // A side is left out where the next still turns little from the last one kept, and those two then meet.
        let mut kept = vec![0];
        for index in 1..count {
            if !(0.0..LEAST_TURN).contains(&side(kept[kept.len() - 1]).angle_to(side(index + 1))) {
                kept.push(index);
            }
        }
        let meeting = |(&first, &next): (&usize, &usize)| match (first + 1) % count == next {
            true => corners[next],
            false => {
                corners[first]
                    + side(first) * (corners[next] - corners[first]).perp_dot(side(next))
                        / side(first).perp_dot(side(next))
            }
        };
        Some(Self(kept.iter().zip(kept.iter().cycle().skip(1)).map(meeting).collect()))
            .filter(|hull| hull.0.iter().all(|it| it.is_finite()))
    }

    /// Whether it lies outside one side of a segment, or of a convex polygon of positive area, but for one corner.
    pub fn is_clear_of(&self, polygon: &[DVec2]) -> bool {
        polygon.iter().zip(polygon.iter().cycle().skip(1)).any(|(&from, &to)| {
            let inward = (to - from).perp().normalize_or_zero();
            let mut near = self.0.iter().map(|&corner| inward.dot(corner - from)).filter(|&depth| depth > -ON_THE_LINE);
            near.next().is_none_or(|depth| depth < ON_THE_LINE && near.next().is_none())
        })
    }
}

/// Half of the hull of sorted points, without its last corner, by Andrew's monotone chain.
fn chain<'a>(points: impl Iterator<Item = &'a DVec2>) -> Vec<DVec2> {
    let mut kept: Vec<DVec2> = Vec::new();
    for &point in points {
        while let [.., before, last] = kept[..]
            && (last - before).perp_dot(point - last) <= 0.0
        {
            kept.pop();
        }
        kept.push(point);
    }
    kept.pop();
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wedge_is_clear_of_the_rest_of_its_fan_and_of_none_of_its_own_triangles() {
        let rim = |step: i32| DVec2::from_angle(f64::from(step) * 1e-3) * 300.0;
        let hull = Hull::around((0..=1500).map(rim).chain([DVec2::ZERO]).collect()).unwrap();
        let is_clear = |step: i32| hull.is_clear_of(&[DVec2::ZERO, rim(step), rim(step + 1)]);
        assert!(hull.0.len() < 12 && !(0..1500).any(is_clear) && (1502..3100).all(is_clear));
        assert!((0..1500).all(|step| !hull.is_clear_of(&[rim(step) * 0.9999, rim(step + 1) * 0.9999])));
    }
}
