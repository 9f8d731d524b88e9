//! The texture view, at the right of an exported picture.

use egui::{Align, Color32, pos2};
use glam::UVec2;

use super::{Exporter, Format};
use crate::base::{Choice, Handle};
use crate::figure::Mark;
use crate::render::texture_view::{Drawing, Lens, Skin, UvLayout, make_room, shown_item, shows_faults};
use crate::scene::Channel;
use crate::workspace::Stage;

/// Points around the picture, which leave room for its caption.
const MARGIN: f32 = 30.0;

impl Exporter<'_> {
    fn skin(&self, stage: &Stage) -> Option<Skin> {
        let settings = Some(&self.scene.texture_view).filter(|settings| settings.visible)?;
        Skin::all_of(shown_item(stage, settings)?).into_iter().take(settings.picture.saturating_add(1)).next_back()
    }

    /// The part of the picture that the texture view leaves.
    pub(super) fn page_size(&self, stage: &Stage) -> UVec2 {
        let size = self.size();
        size.with_x(size.x - self.skin(stage).map_or(0, |_| size.y.min(size.x / 2)))
    }

    /// Settles what the texture view shows, and returns the width that is left for `stage`.
    pub(super) fn place_texture_view(&mut self, stage: &mut Stage) -> u32 {
        let (size, before) = (self.size(), self.flat.take());
        let flat_size = size.with_x(size.x - self.page_size(stage).x);
        let Some(skin) = self.skin(stage).filter(|_| flat_size.x > 0) else { return size.x };
        let layout = before.filter(|before| before.skin == skin).and_then(|before| before.layout);
        let layout = layout.unwrap_or_else(|| Handle::new(UvLayout::new(&skin.surface.model.mesh, &skin.triangles)));
        let margin = if self.options.bare { 0.0 } else { MARGIN * self.options.scale() };
        let settings = &self.scene.texture_view;
        self.flat = Some(Drawing {
            lens: Lens::fitting(skin.extent(Some(&layout)), skin.size(), flat_size, margin.into()),
            skin,
            layout: Some(layout),
            shows_layout: settings.layout,
            shows_faults: shows_faults(stage, &self.scene),
            level: settings.level,
            channel: settings.channel,
            paper: stage.background.to_rgb8(),
            is_paper_clear: self.options.transparent,
            line_width: self.options.line_scale(),
        });
        let width = size.x - flat_size.x;
        stage.camera = make_room(stage, size.with_x(width));
        width
    }

    pub(super) fn texture_view_caption(&self, stage: &Stage) -> Option<Mark> {
        let flat @ Drawing { skin, lens, channel, .. } = self.flat.as_ref().filter(|_| !self.options.bare)?;
        let mut words = vec![skin.name.clone()];
        words.extend((flat.level > 0).then(|| format!("level {}", flat.shown_level())));
        words.extend((*channel != Channel::All).then(|| channel.key().to_owned()));
        let [min, max] = skin.extent(flat.layout.as_deref());
        let foot = lens.to_pixel(min.midpoint(max).with_y(min.y)).as_vec2();
        let at = pos2(foot.x + (self.size().x - lens.size.x) as f32, foot.y) / self.options.scale();
        let color = if stage.background.is_light() { Color32::BLACK } else { Color32::WHITE };
        let at = at + egui::Vec2::Y * MARGIN / 2.0;
        Some(Mark::Text { at, align: Align::Center, text: words.join(", "), size: 13.0, color })
    }

    /// Why the picture lacks the texture view that the scene asks for.
    pub(super) fn texture_view_warning(&self, stage: &Stage, format: Format) -> Option<String> {
        let settings = Some(&self.scene.texture_view).filter(|settings| settings.visible)?;
        match &settings.object {
            _ if !(format.needs_opengl() || format.is_vector()) || self.skin(stage).is_some() => None,
            Some(name) => Some(format!("the texture view is left out: no visible object named \"{name}\" has uv")),
            None => Some("the texture view is left out: no visible object has uv".to_owned()),
        }
    }
}
