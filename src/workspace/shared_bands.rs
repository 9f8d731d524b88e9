//! One legend for panes that are side by side.

use super::{Content, Plot};
use crate::base::{Patience, Waker};
use crate::data::range_union;
use crate::scene::{Contour, Spacing};

/// Values of unknown units can share a scale if each spans at least this share of it.
const LEAST_SHARE: f64 = 0.1;

/// Whether two ranges of values can both be read on one scale.
pub fn are_comparable(a: [f64; 2], b: [f64; 2]) -> bool {
    let [low, high] = range_union(a, b);
    [a, b].iter().all(|[from, to]| to - from >= LEAST_SHARE * (high - low))
}

/// With the title that its pane gives its legend.
type Plotted<'a> = (&'a Content, &'a mut Plot, Option<&'a String>);

fn may_share((a, a_plot, _): &Plotted<'_>, (b, b_plot, _): &Plotted<'_>) -> bool {
    let kind = |it: &Contour| (it.is_against_another(), it.distance_to.is_some());
    let quantity = |content: &Content, contour: &Contour| {
        let quantity = contour.quantity(&content.source.model);
        (quantity.formula.unwrap_or(quantity.field), quantity.conversion)
    };
    let (first, second) = (&a_plot.contour, &b_plot.contour);
    kind(first) == kind(second)
        && match (&first.unit, &second.unit) {
            (Some(first), Some(second)) => first == second,
            _ if first.distance_to.is_some() => first.scale == second.scale,
            _ if quantity(a, first) == quantity(b, second) => true,
            (None, None) => a.field_range.zip(b.field_range).is_some_and(|(a, b)| are_comparable(a, b)),
            _ => false,
        }
}

/// Gives the plots that can share a legend the bands of the first of them, over the values of all. `is_forced` shares
/// one among all of them.
pub(super) fn share_bands(plots: Vec<Plotted<'_>>, is_forced: bool, waker: &Waker) {
    let mut groups: Vec<Vec<Plotted<'_>>> = Vec::new();
    for plotted in plots {
        match groups.iter_mut().find(|group| is_forced || may_share(&group[0], &plotted)) {
            Some(group) => group.push(plotted),
            None => groups.push(vec![plotted]),
        }
    }
    for group in groups.into_iter().filter(|group| group.len() > 1) {
        let Some(range) = group.iter().filter_map(|(content, ..)| content.field_range).reduce(range_union) else {
            continue;
        };
        let (content, first) = (group[0].0, group[0].1.contour.clone());
        let values = content.main.values.as_ref().filter(|_| first.spacing == Spacing::EqualArea);
        let histogram = values.and_then(|values| values.histogram(waker, Patience::none()));
        let (bands, title) = (first.resolve(range, histogram), shared_title(&group));
        let unit = group.iter().find_map(|(_, plot, _)| plot.contour.unit.clone());
        for (_, plot, _) in group {
            let contour = &mut plot.contour;
            (contour.title, contour.unit, contour.range) = (title.clone(), unit.clone(), first.range.or(Some(range)));
            (contour.number_format, contour.digits, plot.bands) = (first.number_format, first.digits, bands.clone());
        }
    }
}

/// Components of one field go by that field's name, since the panes' labels tell them apart.
fn shared_title(group: &[Plotted<'_>]) -> Option<String> {
    let distinct = |name: &dyn Fn(&Content, &Contour) -> Option<String>| {
        let mut names = Vec::new();
        for name in group.iter().filter_map(|(content, plot, _)| name(content, &plot.contour)) {
            names.extend(Some(name).filter(|name| !names.contains(name)));
        }
        names
    };
    let titles = distinct(&|content, _| Some(content.main.values.as_ref()?.scalars.title.clone()));
    let fields = distinct(&|content, contour| {
        let quantity = contour.quantity(&content.source.model);
        Some(match quantity.formula.unwrap_or(quantity.field) {
            _ if contour.distance_to.is_some() => "Distance".to_owned(),
            name if contour.is_against_another() => format!("Difference in {name}"),
            name => name,
        })
    });
    // A contour's own title was written for one value, and would mislabel the others.
    let first = &group[0].1.contour.title;
    let is_for_all =
        titles.len() == 1 || (first.is_some() && group.iter().all(|(_, plot, _)| plot.contour.title == *first));
    let given = group.iter().find_map(|(.., title)| title.cloned());
    given.or_else(|| if is_for_all { first.clone() } else { Some(fields.join(", ")) })
}
