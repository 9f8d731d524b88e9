//! The card by the pointer that says what is under it.

use egui::emath::GuiRounding;
use egui::{Align2, Color32, Id, Pos2, Rect, Role, Sense, StrokeKind, TextStyle, Ui, Vec2, WidgetInfo, vec2};
use glam::{DVec2, UVec2};

use super::handle::card;
use super::{Mode, flat};
use crate::analysis::Class;
use crate::base::{Patience, edge_labels, format_value};
use crate::data::picture::Status;
use crate::data::{Channels, Crs, ModelKind, Primitive};
use crate::figure::file_position;
use crate::filters::ShapeKind;
use crate::filters::overlay::{Ground, MapPlacement};
use crate::ui::document::name_of;
use crate::ui::widgets::sentence;
use crate::ui::{Context, Tool, Viewport, parts};
use crate::workspace::{self, Item, Pick, ResolvedMaterial, TextureSlot};

/// From the pointer to the card's nearest corner, clear of the cursor's picture.
const OFFSET: Vec2 = vec2(16.0, 18.0);
const PADDING: Vec2 = vec2(8.0, 5.0);
const SWATCH: f32 = 11.0;
/// Longer names are cut short.
const MAX_NAME: usize = 40;

/// How many of the parts that hold an element are named.
const MAX_PARTS: usize = 3;

pub struct Readout;

struct Row {
    text: String,
    swatch: Option<Color32>,
    is_strong: bool,
}

impl Row {
    fn strong(text: String) -> Self {
        Self { text, swatch: None, is_strong: true }
    }

    fn plain(text: String, swatch: Option<Color32>) -> Self {
        Self { text, swatch, is_strong: false }
    }
}

impl Tool for Readout {
    fn paint(&mut self, ui: &mut Ui, viewport: &Viewport, context: &mut Context<'_>) {
        let is_busy = ui.input(|input| input.pointer.is_decidedly_dragging());
        let Some(pointer) = viewport.response.hover_pos().filter(|_| !is_busy) else { return };
        let (stage, pixel) = (context.stage, viewport.pixel_under(pointer));
        // Picking builds an index of the mesh, which a surface with nothing to read should not cost.
        let is_readable = |item: &Item| {
            item.plot.is_some()
                || has_sites(item)
                || item.main.table.has_pictures()
                || is_globe(item)
                || item.main.overlays.crs.is_some()
        };
        let mut rows = Vec::new();
        if *context.mode != Mode::Ruler && stage.panes.iter().flat_map(|pane| &pane.items).any(is_readable) {
            let picks = context.workspace.pick(stage, viewport.size, pixel, Patience::none());
            rows.extend(
                picks
                    .first()
                    .into_iter()
                    .flat_map(|pick| [value(pick), site(pick), place(pick), on_earth(pick), texel(pick)])
                    .flatten(),
            );
        }
        let hint = match *context.mode {
            Mode::Navigate | Mode::Transform => None,
            Mode::Probe => Some("Click to pin a probe. Esc ends."),
            Mode::Ruler => Some("Click the two ends. Esc cancels."),
            Mode::Write(_) => Some("Click to place a note. Esc cancels."),
            Mode::Line => Some("Drag from A to B. Esc cancels."),
        };
        rows.extend(hint.map(|hint| Row::plain(hint.to_owned(), None)));
        if !rows.is_empty() {
            show(ui, viewport.rect.shrink(4.0), pointer, &rows);
        }
    }
}

fn value(pick: &Pick<'_>) -> Vec<Row> {
    let (Some(plot), Some(values), Some(value)) = (&pick.item.plot, &pick.drawable.values, pick.value()) else {
        return Vec::new();
    };
    let (contour, bands) = (&plot.contour, &plot.bands);
    let name = shortened(contour.title.as_ref().unwrap_or(&values.scalars.title));
    let unit = contour.unit.as_deref().filter(|_| !value.is_nan()).unwrap_or_default();
    let headline = format!("{name}: {} {unit}", format_value(value));
    let edges = edge_labels(&bands.edges, contour.number_format, contour.digits);
    let band = match bands.classify(value) {
        Class::Band(band) => format!("Band {}: {} to {}", band + 1, edges[band], edges[band + 1]),
        Class::Below => format!("Below {}", edges[0]),
        Class::Above => format!("Above {}", edges[edges.len() - 1]),
        Class::Missing => "No value here".to_owned(),
    };
    let [red, green, blue] = bands.color(value);
    let band = contour.fill.then(|| Row::plain(band, Some(Color32::from_rgb(red, green, blue))));
    [Row::strong(headline.trim_end().to_owned())].into_iter().chain(band).collect()
}

/// Whether a point of it is worth naming even where there is no value to read.
fn has_sites(item: &Item) -> bool {
    item.content.source.model.kind == ModelKind::Result || item.main.primitive() != Primitive::Triangles
}

/// Where the point is: its coordinates, its node and element as the solver numbers them, and its parts.
fn site(pick: &Pick<'_>) -> Vec<Row> {
    if pick.item.plot.is_none()
        && !has_sites(pick.item)
        && (pick.item.main.overlays.crs.is_none() || is_globe(pick.item))
    {
        return Vec::new();
    }
    // Four or five digits of the model's own size, however far from the origin it lies.
    let step = 10f64.powf((1e-4 * pick.item.main.surface.radius).max(1e-300).log10().floor());
    let decimals = (-step.log10()).round().clamp(0.0, 12.0) as usize;
    let position =
        file_position(pick).to_array().map(|along| format!("{:.decimals$}", (along / step).round() * step + 0.0));
    let mut lines = vec![format!("At {}", position.join(", "))];
    let model = &pick.item.content.source.model;
    if model.kind == ModelKind::Result {
        let (cell, is_own) = (pick.cell(), !matches!(pick.drawable.role, workspace::Role::Extract(_)));
        let node =
            pick.nearest_point().filter(|&point| is_own && model.listed_points.is_none_or(|listed| point < listed));
        let labels = [
            cell.map(|cell| format!("element {}", model.labels.cell(cell))),
            node.map(|point| format!("near node {}", model.labels.point(point))),
        ];
        lines.push(sentence(&labels.into_iter().flatten().collect::<Vec<_>>().join(", ")));
        let sets = cell.map(|cell| parts::holding(&model.sets, cell)).unwrap_or_default();
        let names: Vec<_> = sets.iter().take(MAX_PARTS).map(|set| shortened(&set.name)).collect();
        lines.extend((!names.is_empty()).then(|| format!("In {}", names.join(", "))));
    }
    lines.into_iter().filter(|line| !line.is_empty()).map(|line| Row::plain(line, None)).collect()
}

fn shortened(name: &str) -> String {
    let mut name: Vec<_> = name.chars().map(|letter| if letter.is_control() { ' ' } else { letter }).collect();
    if name.len() > MAX_NAME {
        name.splice(MAX_NAME - 1.., ['…']);
    }
    String::from_iter(name)
}

fn is_globe(item: &Item) -> bool {
    item.main.shape == Some(ShapeKind::Sphere) && item.main.surface.recipe.projection.is_none()
}

/// Taken from uv, so that it agrees with the map and the graticule even on a sphere of few faces.
fn place(pick: &Pick<'_>) -> Vec<Row> {
    let Some(uv) = pick.uv().filter(|_| is_globe(pick.item)) else { return Vec::new() };
    let picture = pick.drawable.material_of(pick.hit.triangle).and_then(|resolved| resolved.base.picture.as_ref());
    let has_map = !pick.item.main.overlays.layers.is_empty();
    // Enough decimals to tell one texel from the next.
    let decimals =
        picture.map_or(1.0, |it| (f64::from(it.size()[0]) / 360.0).log10().ceil()).max(if has_map { 3.0 } else { 1.0 })
            as usize
            + 1;
    vec![Row::strong(Ground::latitude_and_longitude(MapPlacement::GROUND_FROM_UV.transform_point2(uv), decimals))]
}

/// The latitude and longitude in WGS 84, to about a metre, of a point of a model whose coordinate system is known.
fn on_earth(pick: &Pick<'_>) -> Vec<Row> {
    let crs = pick.item.main.overlays.crs.as_ref().filter(|_| !is_globe(pick.item));
    let place = crs.and_then(|crs| crs.to(&Crs::wgs84()).apply(file_position(pick).truncate()));
    Vec::from_iter(place.map(|place| Row::strong(Ground::latitude_and_longitude(place, 5))))
}

/// The topmost map or decal that shows at the point, with the place in it in texels.
fn overlay_at<'a>(pick: &Pick<'_>, resolved: &'a ResolvedMaterial) -> Option<(&'a TextureSlot, DVec2)> {
    let shown = resolved.units().filter_map(|(_, slot, picture)| {
        let placement = slot.texturing.overlay.as_ref()?.placement.as_ref()?;
        let st = placement.shown_at(pick.local_position(), pick.uv().unwrap_or_default(), None)?;
        let at = st * UVec2::from(picture.size()).as_dvec2();
        picture.texel(0, at.x as u32, at.y as u32).is_none_or(|[.., alpha]| alpha > 0).then_some((slot, at))
    });
    shown.last()
}

fn texel(pick: &Pick<'_>) -> Vec<Row> {
    let Some(resolved) = pick.drawable.material_of(pick.hit.triangle) else { return Vec::new() };
    let by_uv = || {
        let slot = Some(&resolved.base).filter(|slot| slot.texturing.overlay.is_none())?;
        Some((slot, flat::texel_from_uv(&slot.texturing, slot.picture.as_ref()?).transform_point2(pick.uv()?)))
    };
    let Some((TextureSlot { texturing, picture: Some(picture), .. }, at)) = overlay_at(pick, resolved).or_else(by_uv)
    else {
        return Vec::new();
    };
    let [x, y] = [0, 1].map(|side| texturing.sampler.wrap[side].texel(at[side].floor() as i64, picture.size()[side]));
    let Some((x, y)) = x.zip(y) else { return vec![Row::strong("Outside the picture".to_owned())] };
    let file = texturing.source.as_ref().filter(|_| texturing.overlay.is_some()).map(|source| name_of(source.name()));
    let whose = file.map(|file| format!(" of {}", shortened(&file))).unwrap_or_default();
    let value = match picture.texel(0, x, y) {
        Some([red, green, blue, alpha]) => {
            let text = match picture.channels() {
                Channels::Luminance => format!("L {red}"),
                Channels::LuminanceAlpha => format!("L {red}  A {alpha}"),
                Channels::Rgb => format!("R {red}  G {green}  B {blue}"),
                Channels::Rgba => format!("R {red}  G {green}  B {blue}  A {alpha}"),
            };
            Row::plain(text, Some(Color32::from_rgba_unmultiplied(red, green, blue, alpha)))
        }
        None if matches!(picture.status(), Status::Failed(_)) => Row::plain("Unreadable".to_owned(), None),
        None => Row::plain("Reading…".to_owned(), Some(Color32::TRANSPARENT)),
    };
    vec![Row::strong(format!("Texel {x}, {y}{whose}")), value]
}

fn show(ui: &Ui, room: Rect, pointer: Pos2, rows: &[Row]) {
    let (painter, visuals, font) = (ui.painter(), ui.visuals(), TextStyle::Body.resolve(ui.style()));
    let indent = |row: &Row| if row.swatch.is_some() { SWATCH + 6.0 } else { 0.0 };
    let lay_out = |row: &Row| {
        let color = if row.is_strong { visuals.strong_text_color() } else { visuals.weak_text_color() };
        painter.layout_no_wrap(row.text.clone(), font.clone(), color)
    };
    let galleys: Vec<_> = rows.iter().map(lay_out).collect();
    let width = rows.iter().zip(&galleys).map(|(row, galley)| indent(row) + galley.size().x).fold(0.0, f32::max);
    let step = galleys[0].size().y.ceil() + 2.0;
    // In steps, so that the card holds still while digits change.
    let size = vec2((width / 12.0).ceil() * 12.0, step * rows.len() as f32) + 2.0 * PADDING;
    let corner = |side: usize| {
        let after = pointer[side] + OFFSET[side];
        let fits = after + size[side] <= room.max[side];
        if fits { after } else { (pointer[side] - OFFSET[side] / 2.0 - size[side]).max(room.min[side]) }
    };
    let rect = Rect::from_min_size(Pos2::new(corner(0), corner(1)), size).round_to_pixels(ui.pixels_per_point());
    painter.add(card(ui).inner_margin(0).paint(rect));
    for (index, (row, galley)) in rows.iter().zip(galleys).enumerate() {
        let line = Rect::from_min_size(rect.min + PADDING + Vec2::Y * step * index as f32, vec2(width, step));
        if let Some(color) = row.swatch {
            let swatch = Align2::LEFT_CENTER.align_size_within_rect(Vec2::splat(SWATCH), line);
            painter.rect(swatch, 2.0, color, visuals.window_stroke, StrokeKind::Outside);
        }
        painter.galley(line.min + vec2(indent(row), 1.0), galley, Color32::PLACEHOLDER);
        let response = ui.interact(line, Id::unique(("readout", index)), Sense::hover());
        response.widget_info(|| WidgetInfo::labeled(Role::Label, true, &row.text));
    }
}
