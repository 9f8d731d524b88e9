//! Which legends a stage needs, and where they go.

use egui::Align;
use egui::epaint::{Pos2, Rect, Vec2, vec2};
use glam::DVec2;

use super::bar::{Bar, TITLE_WIDTH};
use super::keys::{self, Key};
use super::pen::{BODY, Block, PADDING, Pen, TITLE};
use super::place::Place;
use crate::scene::Orientation;
use crate::workspace::Stage;

/// Upright legends stand above each other if each gets the first of these heights, or a later one where they would
/// otherwise crowd the scene.
const LEAST_HEIGHTS: [f32; 3] = [270.0, 130.0, 95.0];
/// The share of the picture's width, or height, that legends should keep within, and that which they never pass.
const SHARES: [f32; 2] = [0.25, 0.6];

/// One legend.
#[derive(Clone, Debug, PartialEq)]
enum Entry {
    Bar(Bar),
    Key(Key),
}

/// The legends that `stage` needs, each once.
fn entries(stage: &Stage) -> Vec<Entry> {
    let mut bars: Vec<Bar> = Vec::new();
    let mut keys = Vec::new();
    for (index, pane) in stage.panes.iter().enumerate() {
        if let Some(key) = keys::key(pane).map(Entry::Key) {
            keys.extend((!keys.contains(&key)).then_some(key));
            continue;
        }
        let owned = pane.items.iter().filter_map(|item| {
            let letter = stage.is_side_by_side().then(|| super::panes::letter(index));
            Bar::of(item, letter.as_ref().or(pane.label.as_ref().filter(|_| stage.is_split())).unwrap_or(&item.label))
        });
        for bar in owned {
            if !bars.iter_mut().any(|earlier| earlier.absorb(&bar)) {
                bars.push(bar);
            }
        }
    }
    let named = |bar: &Bar| {
        let is_ambiguous = bars.iter().filter(|other| other.title == bar.title).count() > 1;
        Entry::Bar(if is_ambiguous { bar.clone().with_owner_in_title() } else { bar.clone() })
    };
    bars.iter().map(named).chain(keys).collect()
}

pub(super) fn place(pen: &mut Pen<'_, '_>, stage: &Stage, room: Rect) -> Option<Place> {
    let entries = Some(stage).filter(|stage| stage.legend.visible).map(entries).filter(|all| !all.is_empty())?;
    let is_upright = stage.legend.orientation == Orientation::Upright;
    let across = usize::from(!is_upright);
    let mut arranged = arrange(pen, &entries, is_upright, room, LEAST_HEIGHTS[0]);
    for least in &LEAST_HEIGHTS[1..] {
        if entries.len() > 1 && (arranged.left_out > 0 || arranged.size[across] > SHARES[0] * room.size()[across]) {
            arranged = arrange(pen, &entries, is_upright, room, *least);
        }
    }
    let usual = if is_upright { DVec2::new(1.0, 0.5) } else { DVec2::new(0.5, 1.0) };
    let place = Place::within(room, arranged.size, stage.legend.position.unwrap_or(usual));
    arranged.blocks.into_iter().for_each(|(block, at)| pen.put(block, place.rect.min + at));
    pen.left_out.extend(entries[entries.len() - arranged.left_out..].iter().map(|entry| match entry {
        Entry::Bar(Bar { title, .. }) | Entry::Key(Key { title, .. }) => format!("the legend \"{title}\""),
    }));
    Some(place)
}

struct Arranged {
    /// Each with its place from the top left.
    blocks: Vec<(Block, Vec2)>,
    size: Vec2,
    /// How many of the last entries have no room.
    left_out: usize,
}

/// Legends follow each other along their bars' direction, in as many lanes as that takes.
fn arrange(pen: &mut Pen<'_, '_>, entries: &[Entry], is_upright: bool, room: Rect, least_height: f32) -> Arranged {
    let (along, across) = if is_upright { (1, 0) } else { (0, 1) };
    let least = if is_upright { least_height } else { 1.6 * least_height };
    let in_lane = entries.len().min((room.size()[along] / least) as usize).max(1);
    let length = room.size()[along] / in_lane as f32 - 2.0 * PADDING;
    // About what a fitted camera leaves beside its subject.
    let title_width = (0.12 * room.area().max(0.0).sqrt() + 0.03 * room.width() - 22.0).clamp(80.0, TITLE_WIDTH);

    let (mut placed, mut size, mut left_out) = (Vec::new(), Vec2::ZERO, 0);
    for lane in entries.chunks(in_lane) {
        let mut blocks: Vec<_> =
            lane.iter().map(|entry| pen.block(|pen| entry.draw(pen, is_upright, length, title_width))).collect();
        let thickness = blocks.iter().map(|block| block.size[across]).fold(0.0, f32::max);
        let is_full = !placed.is_empty() && size[across] + thickness > SHARES[1] * room.size()[across];
        if is_full {
            left_out = entries.len() - placed.len();
            let note = [format!("+{left_out} more")];
            blocks = vec![pen.block(|pen| pen.rows(Pos2::ZERO, Align::Min, &note, BODY))];
        }
        let mut at = Vec2::ZERO;
        at[across] = size[across];
        for block in blocks {
            size = size.max(at + block.size);
            let step = block.size[along];
            placed.push((block, at));
            at[along] += step;
        }
        if is_full {
            break;
        }
    }
    Arranged { blocks: placed, size, left_out }
}

impl Entry {
    /// Draws it at most `length` long, and returns its size.
    fn draw(&self, pen: &mut Pen<'_, '_>, is_upright: bool, length: f32, title_width: f32) -> Vec2 {
        match self {
            Self::Bar(bar) if is_upright => bar.draw_upright(pen, length, title_width),
            Self::Bar(bar) => bar.draw_flat(pen, length),
            Self::Key(key) => {
                let title = pen.wrap(&key.title, TITLE, if is_upright { 1.4 * TITLE_WIDTH } else { length });
                let head = pen.rows(Pos2::ZERO, Align::Min, &title, TITLE) + Vec2::Y * 4.0;
                let rows = pen.named_swatches(&key.swatches, head.y, if is_upright { 0.0 } else { length });
                vec2(head.x.max(rows.x), head.y + rows.y)
            }
        }
    }
}
