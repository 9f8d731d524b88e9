//! `drape probe`: how one pixel got its colour.

use std::path::PathBuf;

use glam::{DVec2, DVec3, UVec2};
use serde::Serialize;

use super::load::{Loaded, Settings, Size};
use super::{Failure, output};
use crate::analysis::Rgb8;
use crate::base::{Patience, Result};
use crate::export::Options;
use crate::image_cache::Purpose;
use crate::render::probe::{Explanation, Prober, Question};
use crate::render::{Frame, Renderer};

#[derive(clap::Args)]
pub struct Arguments {
    /// A mesh, result, grid, image or scene file, or example:NAME
    input: PathBuf,
    /// The pixel, counted from 0 at the top left
    #[arg(long, value_name = "X,Y", value_parser = parse_pixel, allow_hyphen_values = true)]
    at: UVec2,
    #[command(flatten)]
    size: Size,
    /// The moment to show
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true)]
    time: Option<f64>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    settings: Settings,
}

fn parse_pixel(text: &str) -> Result<UVec2> {
    let pixel =
        text.split_once(',').and_then(|(x, y)| Some(UVec2::new(x.trim().parse().ok()?, y.trim().parse().ok()?)));
    pixel.ok_or_else(|| "expected two whole numbers from 0, as in 640,360".into())
}

/// The nearest surface's main figures, and then the whole chain.
#[derive(Serialize)]
struct Report<'a> {
    hit: bool,
    color: Rgb8,
    #[serde(skip_serializing_if = "Option::is_none")]
    position: Option<DVec3>,
    #[serde(skip_serializing_if = "Option::is_none")]
    uv: Option<DVec2>,
    #[serde(skip_serializing_if = "Option::is_none")]
    texel: Option<[u32; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lod: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<f64>,
    #[serde(flatten)]
    chain: &'a Explanation,
}

impl<'a> Report<'a> {
    fn of(chain: &'a Explanation) -> Self {
        let nearest = chain.layers.first();
        let texture = nearest.and_then(|layer| layer.texture.as_ref());
        Self {
            hit: nearest.is_some(),
            color: chain.color(),
            position: nearest.map(|layer| layer.position),
            uv: nearest.and_then(|layer| layer.uv),
            texel: texture.and_then(|texture| texture.texel),
            lod: texture.map(|texture| texture.lod),
            value: nearest.and_then(|layer| layer.band.as_ref()?.value),
            chain,
        }
    }
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let (pixel, size) = (arguments.at, arguments.size.pixels);
    if pixel.cmpge(size).any() {
        return Err(Failure::Usage(format!(
            "--at {},{} lies outside the picture, whose pixels run from 0,0 to {},{}; --size changes that",
            pixel.x,
            pixel.y,
            size.x - 1,
            size.y - 1
        )));
    }
    let inputs = std::slice::from_ref(&arguments.input);
    let (Loaded { workspace, mut stage, .. }, context) =
        Loaded::with_context(inputs, &arguments.settings.assignments, arguments.time, Purpose::OneShot)?;
    // The picture is that of `drape render --bare`.
    stage.display.grid = false;
    let mut renderer = Renderer::new(context.gl().clone())?;
    let question = Question {
        workspace: &workspace,
        stage: &stage,
        frame: Frame { scale: Options::of_size(size).line_scale(), ..Frame::of_size(size) },
        pixel,
        patience: Patience::Forever,
    };
    let explanation = Prober::default().draw_and_explain(&mut renderer, question)?;
    match arguments.json {
        true => output::print(&Report::of(&explanation), true),
        false => output::write(explanation.to_string().as_bytes()),
    }
}
