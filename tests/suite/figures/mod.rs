//! Figures with notes, axes and panes, and the differences and distances that they plot.

mod difference;
mod distance;
mod lettering;
mod panes;
mod window;

use drape::base::Patience;
use drape::image_cache::Purpose;
use drape::workspace::{Stage, Workspace};

use crate::export_support::Desk;

/// The scene whose lines after the version are `text`, with all of its data.
fn stage(desk: &Desk, text: &str) -> Stage {
    desk.write("scene.toml", &format!("version = 1\n{text}"));
    let mut workspace = Workspace::headless(Purpose::OneShot);
    let scene = workspace.open(&[desk.path("scene.toml")]).unwrap();
    workspace.stage(&scene, 0.0, Patience::Forever)
}

/// The contoured value of a pane's first item, at each point or cell.
fn values(stage: &Stage, pane: usize) -> Vec<f64> {
    assert_eq!(stage.error(), None);
    let scalars = stage.panes[pane].items[0].content.scalars.as_ref().unwrap();
    (0..scalars.numbers().len()).map(|tuple| scalars.numbers().get(tuple)).collect()
}

/// Each upright text of an SVG file, with its x and y in the figure's points.
fn texts(svg: &str) -> Vec<(String, f64, f64)> {
    let text = |line: &str| {
        let number = |name: &str| line.split_once(name)?.1.split('"').next()?.parse().ok();
        Some((line.strip_suffix("</text>")?.rsplit('>').next()?.to_owned(), number(" x=\"")?, number(" y=\"")?))
    };
    svg.lines().filter_map(text).collect()
}

fn count(svg: &str, text: &str) -> usize {
    svg.matches(&format!(">{text}</text>")).count()
}
