//! The data behind the diagnostic views: which plot each shows, and the fields that come from uv and pictures.

pub mod colors;
mod fields;
mod sight;

pub(super) use fields::{MeasureUv, shape_of};
pub use fields::{Survey, UvFault, UvField};
pub use sight::Sight;

use super::{Content, Plot};
use crate::analysis::ColorMap;
use crate::data::range_union;
use crate::scene::{Color, Contour, Diagnostic, Object, Outside};

const STRETCH_EDGES: [f64; 8] = [1.0, 1.1, 1.25, 1.5, 2.0, 3.0, 5.0, 10.0];
/// Densities that differ by more than this factor get bands that double.
const WIDE_SPREAD: f64 = 16.0;
/// Neighbouring levels differ clearly, and each level has the same colour in every scene.
const LEVEL_COLORS: [[u8; 3]; 8] = [
    [0x3b, 0x6f, 0xe0],
    [0x2f, 0xc4, 0xd8],
    [0x3f, 0xb5, 0x4f],
    [0xf2, 0xdc, 0x3c],
    [0xf5, 0x91, 0x2b],
    [0xe0, 0x3c, 0x3c],
    [0xf0, 0x8c, 0xc8],
    [0x8e, 0x52, 0xd0],
];
const MAGNIFIED_COLOR: [u8; 3] = [0xf4, 0xf1, 0xea];

/// What `object` plots in `view`: its own contour if that suits the view, or else the view's.
pub(super) fn contour_in(view: Diagnostic, object: &Object) -> Option<Contour> {
    if view == Diagnostic::None {
        return object.contour.clone();
    }
    let field = UvField::shown_by(view)?;
    let own = object.contour.clone().filter(|contour| UvField::named_by(contour) == Some(field));
    own.or_else(|| Some(Contour { automatic: true, outside: Outside::Clamp, ..Contour::of(field.name()) }))
}

/// Gives the views' own plots their bands. Objects share them, so that their colours can be compared.
pub(super) fn settle_plots(plots: Vec<(&Content, &mut Option<Plot>)>) {
    let surveys: Vec<_> =
        plots.iter().map(|(content, plot)| content.main.values.as_ref()?.survey.filter(|_| plot.is_some())).collect();
    let shared = [false, true].map(|has_pictures| {
        let alike = surveys.iter().flatten().filter(|survey| survey.has_pictures == has_pictures);
        alike.filter_map(|survey| survey.bulk).reduce(range_union)
    });
    for ((_, plot), survey) in plots.into_iter().zip(surveys) {
        let Some((plot, survey)) = plot.as_mut().zip(survey) else { continue };
        if plot.contour.automatic {
            let range =
                if survey.field == UvField::Density { shared[usize::from(survey.has_pictures)] } else { shared[1] };
            let contour = Contour { automatic: true, ..own_contour(&survey, range.unwrap_or([0.0, 1.0])) };
            let bands = contour.resolve([0.0, 1.0], None);
            *plot = Plot { contour, bands };
        }
        if survey.field == UvField::MipLevel && plot.bands.edges[0] == 0.0 {
            plot.bands.below = MAGNIFIED_COLOR;
        }
    }
}

/// A view's own plot, for values that mostly lie within `range`.
fn own_contour(survey: &Survey, range @ [low, high]: [f64; 2]) -> Contour {
    let plain = |title: &str| Contour {
        title: Some(title.to_owned()),
        outside: Outside::Clamp,
        ..Contour::of(survey.field.name())
    };
    let steps = |first: f64, count: usize| Some((0..=count).map(|step| first + step as f64).collect());
    match survey.field {
        UvField::Density => {
            let title = if survey.has_pictures { "Texels / length" } else { "Uv / length" };
            let doublings = || (low.log2().floor() as i32..=high.log2().ceil() as i32).map(|power| 2_f64.powi(power));
            let edges = if low > 0.0 && high > WIDE_SPREAD * low {
                doublings().collect()
            } else {
                plain(title).resolve(range, None).edges
            };
            Contour { edges: Some(edges), ..plain(title) }
        }
        UvField::Stretch => {
            Contour { edges: Some(STRETCH_EDGES.to_vec()), color_map: ColorMap::BlueYellowRed, ..plain("Stretch") }
        }
        UvField::MipLevel => {
            // Each further round of the colours is paler, which shading cannot imitate.
            let color = |level: usize| {
                let depth = 0.45_f32.powi((level / LEVEL_COLORS.len()) as i32);
                Color::from_rgb8(
                    LEVEL_COLORS[level % LEVEL_COLORS.len()].map(|part| 255 - (f32::from(255 - part) * depth) as u8),
                )
            };
            Contour {
                edges: steps(0.0, high as usize),
                colors: Some((0..high as usize).map(color).collect()),
                outside: Outside::Distinct,
                ..plain("Mip level")
            }
        }
        UvField::Faults => Contour {
            edges: steps(0.0, UvFault::ALL.len()),
            colors: Some(UvFault::ALL.map(|fault| Color::from_rgb8(fault.color())).to_vec()),
            ..plain("Uv faults")
        },
    }
}
