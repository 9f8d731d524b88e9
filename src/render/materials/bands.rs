//! Contour bands on the GPU. Goes with bands.glsl.

use std::collections::VecDeque;

use glam::{UVec2, Vec2, Vec3, Vec4};

use crate::analysis::{Bands, Rgb8};
use crate::base::Result;
use crate::data::Filter;
use crate::gl::{Format, Gl, Program, Texture};
use crate::render::pane_view::PaneView;
use crate::render::shaders::{Switch, Variant};
use crate::scene::{Color, IndexLines};
use crate::workspace::{Banding, Packing, Values};

/// Up to this many edges are compared one by one. It is fixed so that changing the count compiles nothing.
const LISTED_EDGES: usize = 17;
pub const ISOLINE_WIDTH: f32 = 1.2;
const TABLES_KEPT: usize = 32;

struct Table {
    bands: Bands,
    packing: Packing,
    edges: Vec<f32>,
    edge_texture: Texture,
    color_texture: Texture,
}

/// The tables of the plots that were drawn last.
#[derive(Default)]
pub struct BandTables(VecDeque<Table>);

impl BandTables {
    /// Only a surface has isolines: on a line or a point they would be specks.
    pub fn specialize(plot: &Banding, values: &Values, view: &PaneView<'_>, is_surface: bool, variant: &mut Variant) {
        variant.set(Switch::Banded, true);
        variant.set(Switch::ListedEdges, if plot.bands.edges.len() <= LISTED_EDGES { LISTED_EDGES as u32 } else { 0 });
        variant.set(Switch::EvenEdges, view.is_draft && even_slots(&plot.bands, values.packing).is_some());
        variant.set(Switch::BandsBlend, plot.bands.filter == Filter::Linear);
        variant.set(Switch::BandsSmooth, view.is_antialiased);
        variant.set(Switch::Isolines, plot.isolines.is_some() && is_surface);
        variant.set(Switch::HasMissing, values.missing.is_some());
    }

    /// Gives the bound `program` the plot's bands.
    pub fn bind(
        &mut self,
        gl: &Gl,
        program: &Program,
        plot: &Banding,
        values: &Values,
        view: &PaneView<'_>,
    ) -> Result<()> {
        let known = self.0.iter().position(|table| table.bands == plot.bands && table.packing == values.packing);
        if known.is_none() {
            self.0.truncate(TABLES_KEPT);
            self.0.push_front(Table::new(gl, &plot.bands, values.packing)?);
        }
        let table = &self.0[known.unwrap_or(0)];
        let listed: [f32; LISTED_EDGES] =
            std::array::from_fn(|index| table.edges.get(index).copied().unwrap_or(f32::MAX));
        program.set("u_listed_edges", &listed[..]);
        let [slope, offset] = even_slots(&table.bands, table.packing).unwrap_or_default();
        let count = table.bands.colors.len();
        program.set("u_even_edges", Vec4::new(slope, offset, count as f32, table.edges[count]));
        program.set_texture("u_band_edges", &table.edge_texture);
        program.set_texture("u_band_colors", &table.color_texture);
        program.set("u_band_count", plot.bands.colors.len() as i32);
        program.set(
            "u_value_range",
            Vec2::from(values.surface_range.unwrap_or_default().map(|end| values.packing.pack(end))),
        );
        program.set("u_isoline_color", plot.isolines.map_or(Vec3::ZERO, Color::rgb));
        let width = ISOLINE_WIDTH * view.line_scale;
        let index_lines =
            |lines: IndexLines| Vec3::new(lines.first as f32, lines.every as f32, width * IndexLines::WEIGHT);
        program.set("u_isoline_width", width);
        program.set("u_index_lines", plot.index_lines.map_or(Vec3::new(0.0, 1.0, width), index_lines));
        Ok(())
    }
}

/// The slope and offset that take a packed value to its slot, if the edges are evenly spaced.
fn even_slots(bands: &Bands, packing: Packing) -> Option<[f32; 2]> {
    /// In bands. It keeps a value that lies on an edge in the band above.
    const NUDGE: f32 = 1e-5;
    let (first, count) = (packing.pack(bands.edges[0]), bands.colors.len());
    let slope = count as f32 / (packing.pack(bands.edges[count]) - first);
    let offset = 1.0 + NUDGE - first * slope;
    let lands = |(slot, &edge): (u16, &f64)| {
        (0.0..2.0 * NUDGE).contains(&(packing.pack(edge) * slope + offset - f32::from(slot)))
    };
    (1..).zip(&bands.edges).all(lands).then_some([slope, offset])
}

impl Table {
    fn new(gl: &Gl, bands: &Bands, packing: Packing) -> Result<Self> {
        let mut edges: Vec<_> = bands.edges.iter().map(|&edge| packing.pack(edge)).collect();
        let last = bands.colors.len();
        // The last band holds its upper edge too. GPUs flush the number just above zero to zero.
        edges[last] = if edges[last] == 0.0 { f32::MIN_POSITIVE } else { edges[last].next_up() };
        let shown = |[r, g, b]: Rgb8, is_hidden: bool| [r, g, b, if is_hidden { 0 } else { 255 }];
        let band = |index: usize| shown(bands.colors[index], bands.hidden[index]);
        let [below, above] = if bands.clamp {
            [band(0), band(last - 1)]
        } else {
            [bands.below, bands.above].map(|color| shown(color, false))
        };
        let colors: Vec<_> =
            [below].into_iter().chain((0..last).map(band)).chain([above, shown(bands.missing, false)]).collect();
        let row = |format, len: usize, bytes| Texture::new(gl, format, UVec2::new(len as u32, 1), Some(bytes));
        Ok(Self {
            edge_texture: row(Format::R32F, edges.len(), bytemuck::cast_slice(&edges))?,
            color_texture: row(Format::RGBA8, colors.len(), colors.as_flattened())?,
            bands: bands.clone(),
            packing,
            edges,
        })
    }
}
