//! From a model's x and y to a place on a map, exactly, and what to say when the two do not meet.

use glam::{DAffine2, DVec2, UVec2};

use crate::base::{Error, Result};
use crate::data::{Bounds, Crs, Transformer};

/// A rectangle along the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Extent {
    pub min: DVec2,
    pub max: DVec2,
}

impl Extent {
    pub const UNIT: Self = Self { min: DVec2::ZERO, max: DVec2::ONE };
    pub const GLOBE: Self = Self { min: DVec2::new(-180.0, -90.0), max: DVec2::new(180.0, 90.0) };

    pub fn of(points: impl IntoIterator<Item = DVec2>) -> Option<Self> {
        let each = points.into_iter().map(|point| Self { min: point, max: point });
        each.reduce(|a, b| Self { min: a.min.min(b.min), max: a.max.max(b.max) })
    }

    pub fn size(self) -> DVec2 {
        self.max - self.min
    }

    /// The point that lies `shares` of the way across.
    pub fn at(self, shares: DVec2) -> DVec2 {
        self.min + self.size() * shares
    }

    pub fn contains(self, point: DVec2) -> bool {
        point.cmpge(self.min).all() && point.cmple(self.max).all()
    }

    pub fn grown(self, margin: DVec2) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// Its size is negative along an axis on which the two do not meet.
    pub fn intersection(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    /// The corners of `cells` by `cells` equal cells, row by row.
    pub fn lattice(self, cells: u32) -> impl Iterator<Item = DVec2> + Clone {
        let shares = (0..=cells).flat_map(move |y| (0..=cells).map(move |x| UVec2::new(x, y).as_dvec2()));
        shares.map(move |shares| self.at(shares / f64::from(cells)))
    }

    /// In words, such as `x 0 to 10 and y 5 to 8 in EPSG:32632`.
    fn describe(self, crs: Option<&Crs>) -> String {
        let decimals = (3.0 - self.size().max_element().log10()).clamp(0.0, 9.0) as usize;
        let Self { min, max } = self;
        let numbers = format!("x {:.4$} to {:.4$} and y {:.4$} to {:.4$}", min.x, max.x, min.y, max.y, decimals);
        let Some(crs) = crs else { return format!("{numbers} in no stated system") };
        let middle = crs.to(&Crs::wgs84()).apply(self.at(DVec2::splat(0.5))).filter(|_| !crs.is_geographic());
        let around = middle.map(|middle| format!(", around {}", Ground::latitude_and_longitude(middle, 3)));
        format!("{numbers} in {crs}{}", around.unwrap_or_default())
    }
}

impl From<Bounds> for Extent {
    fn from(bounds: Bounds) -> Self {
        Self { min: bounds.min.truncate(), max: bounds.max.truncate() }
    }
}

/// A model as seen from above. A globe's x and y are longitude and latitude.
#[derive(Clone, Debug, PartialEq)]
pub struct Ground {
    pub extent: Extent,
    pub crs: Option<Crs>,
    pub is_globe: bool,
}

impl Ground {
    pub fn globe() -> Self {
        Self { extent: Extent::GLOBE, crs: Some(Crs::wgs84()), is_globe: true }
    }

    /// Such as `49.611° N, 6.130° E`, for a longitude in x and a latitude in y.
    pub fn latitude_and_longitude(place: DVec2, decimals: usize) -> String {
        let angle = |degrees: f64, [less, more]: [char; 2]| {
            format!("{:.decimals$}° {}", degrees.abs(), if degrees < 0.0 { less } else { more })
        };
        format!("{}, {}", angle(place.y, ['S', 'N']), angle(place.x, ['W', 'E']))
    }
}

/// A raster's size, and where it lies.
#[derive(Clone, Debug, PartialEq)]
pub struct MapSheet {
    pub size: UVec2,
    pub map_from_st: DAffine2,
    pub crs: Option<Crs>,
}

impl MapSheet {
    pub fn new(size: [u32; 2], map_from_raster: DAffine2, crs: Option<Crs>) -> Result<Self> {
        let map_from_st = map_from_raster * DAffine2::from_scale(UVec2::from(size).as_dvec2());
        if !map_from_st.inverse().is_finite() {
            return Err(Error::new("its georeference gives its pixels no size"));
        }
        Ok(Self { size: size.into(), map_from_st, crs })
    }

    pub fn extent(&self) -> Extent {
        Extent::of(Extent::UNIT.lattice(1).map(|corner| self.map_from_st.transform_point2(corner)))
            .unwrap_or(Extent::UNIT)
    }

    /// Both extents, for a message.
    pub fn compared_with(&self, ground: &Ground) -> String {
        let [own, other] = [self.extent().describe(self.crs.as_ref()), ground.extent.describe(ground.crs.as_ref())];
        format!("the map covers {own}; the model covers {other}")
    }
}

/// Finds points of the ground on a sheet.
pub struct Locator {
    /// To the sheet's system and back, unless the two share one.
    transformers: Option<[Transformer; 2]>,
    st_from_map: DAffine2,
    map_from_st: DAffine2,
    /// How much s grows in a full turn of longitude, on a sheet in degrees. Otherwise 0.
    pub period: f64,
    is_ground_geographic: bool,
    /// How far a point may be from itself after the way there and back.
    slack: f64,
    /// The part of the ground that holds all of the sheet that lies on it.
    pub footprint: Extent,
}

/// How finely the ground and the sheet are searched for each other.
const SEARCH_CELLS: u32 = 48;

impl Locator {
    /// `None` if the sheet misses the ground. Where either has no system, they are taken to share one.
    pub fn new(sheet: &MapSheet, ground: &Ground) -> Option<Self> {
        // A terrain that came in degrees is drawn in metres, and a world file made for it is still in degrees.
        let may_be_degrees = |_: &&Crs| {
            let (own, limits) = (sheet.extent(), Extent::GLOBE.grown(DVec2::new(181.0, 1.0)));
            sheet.crs.is_none() && limits.contains(own.min) && limits.contains(own.max)
        };
        let in_degrees = ground.crs.as_ref().filter(may_be_degrees).map(|crs| crs.with_projection("+proj=longlat"));
        let guessed = in_degrees.and_then(|crs| Self::through(sheet, ground, Some(&crs.ok()?)));
        guessed.or_else(|| Self::through(sheet, ground, sheet.crs.as_ref()))
    }

    fn through(sheet: &MapSheet, ground: &Ground, crs: Option<&Crs>) -> Option<Self> {
        let forward = ground.crs.as_ref().zip(crs).map(|(from, to)| from.to(to)).filter(|it| !it.is_identity());
        let st_from_map = sheet.map_from_st.inverse();
        let turn =
            crs.filter(|_| ground.crs.is_some()).and_then(Crs::degrees_per_unit).map_or(0.0, |unit| 360.0 / unit);
        let mut locator = Self {
            transformers: forward.map(|forward| [forward.clone(), forward.inverse()]),
            period: if st_from_map.matrix2.x_axis.y == 0.0 { (turn * st_from_map.matrix2.x_axis.x).abs() } else { 0.0 },
            st_from_map,
            map_from_st: sheet.map_from_st,
            is_ground_geographic: ground.crs.as_ref().is_some_and(Crs::is_geographic),
            slack: 1e-3 * ground.extent.size().max_element(),
            footprint: ground.extent,
        };
        // The first search finds a ground that is small beside the sheet, and the second a sheet that is small.
        let on_sheet = |point: &DVec2| locator.st_at(*point).is_some_and(|st| Extent::UNIT.contains(st));
        let of_ground: Vec<_> = ground.extent.lattice(SEARCH_CELLS).filter(on_sheet).collect();
        let of_sheet: Vec<_> = Extent::UNIT.lattice(SEARCH_CELLS).filter_map(|st| locator.ground_at(st)).collect();
        let is_met = !of_ground.is_empty() || of_sheet.iter().any(|&point| ground.extent.contains(point));
        let around = Extent::of(of_ground.into_iter().chain(of_sheet))?;
        // The margins hold curved edges, and what a deformation moves outward.
        let (around, reach) =
            (around.grown(0.05 * around.size()), DVec2::splat(0.05 * ground.extent.size().max_element()));
        locator.footprint =
            around.intersection(if ground.is_globe { ground.extent } else { ground.extent.grown(reach) });
        (is_met && locator.footprint.size().min_element() > 0.0).then_some(locator)
    }

    /// Whether [`Locator::st_at`] needs no projection.
    pub fn is_affine(&self) -> bool {
        self.transformers.is_none()
    }

    pub fn st_at(&self, point: DVec2) -> Option<DVec2> {
        let on_map = match &self.transformers {
            None => point,
            // Far from where it is meant for, a projection gives numbers that stand for some other place.
            Some([forward, back]) => {
                forward.apply(point).filter(|&there| back.apply(there).is_some_and(|it| self.is_near(it, point)))?
            }
        };
        Some(nearest_turn(self.st_from_map.transform_point2(on_map), 0.5, self.period))
    }

    fn ground_at(&self, st: DVec2) -> Option<DVec2> {
        let on_map = self.map_from_st.transform_point2(st);
        let point = self.transformers.as_ref().map_or(Some(on_map), |[_, back]| back.apply(on_map))?;
        let middle = self.footprint.at(DVec2::splat(0.5)).x;
        Some(nearest_turn(point, middle, if self.is_ground_geographic { 360.0 } else { 0.0 }))
    }

    fn is_near(&self, a: DVec2, b: DVec2) -> bool {
        let gap = match self.is_ground_geographic {
            true => nearest_turn(a - b, 0.0, 360.0) * DVec2::new(b.y.to_radians().cos(), 1.0),
            false => a - b,
        };
        gap.length() <= self.slack.max(1e-2)
    }
}

/// `point` with whole periods added to x, so that x is nearest to `near`. A period of 0 leaves it alone.
pub(super) fn nearest_turn(point: DVec2, near: f64, period: f64) -> DVec2 {
    // A point that is just half a period away, as on the edge of a map of the world, stays where it is.
    if period == 0.0 {
        point
    } else {
        point.with_x(point.x - period * ((point.x - near) / period * (1.0 - 1e-9)).round())
    }
}
