//! How a layer is combined with the colour that reaches it.

use egui::Ui;

use crate::base::Choice;
use crate::scene::{
    COMBINE_SCALES, Color, Combine, CombineFunction, CombineInput, CombineSource, Environment, TextureSettings,
    Texturing, ranges,
};
use crate::ui::widgets::{Row, Scale, Section, Setting, note};

pub fn show(ui: &mut Ui, settings: &mut TextureSettings, inherited: &Texturing) {
    let tip = "How the picture is combined with the colour so far. T tries the next.\nglTexEnvi(GL_TEXTURE_ENV_MODE)";
    Row::new("Mode", tip).choice(ui, Setting::over(&mut settings.env, inherited.env));
    let (env, mut combine) = (settings.env.unwrap_or(inherited.env), settings.combine.unwrap_or(inherited.combine));
    if env != Environment::Combine {
        let tip = "The colour that Blend mode shows where the picture is white.\nglTexEnvfv(GL_TEXTURE_ENV_COLOR)";
        ui.add_enabled_ui(env == Environment::Blend, |ui| {
            Row::new("Blend colour", tip).color(ui, Setting::over(&mut settings.env_color, inherited.env_color))
        });
        return;
    }
    let (before, default) = (combine, Combine::default());
    function(ui, false, &mut combine.rgb, &mut combine.rgb_sources, &mut combine.rgb_scale);
    if combine.reads(CombineInput::Constant) {
        let tip = "The colour of the source Constant.\nglTexEnvfv(GL_TEXTURE_ENV_COLOR)";
        Row::new("Constant", tip).color(ui, Setting::over(&mut settings.env_color, inherited.env_color));
        let row = Row::new("Constant alpha", "The alpha of the source Constant.\nThe alpha of GL_TEXTURE_ENV_COLOR");
        alpha_of(ui, row, &mut settings.env_color, inherited.env_color);
    }
    let is_usual =
        (combine.alpha, combine.alpha_sources, combine.alpha_scale) == (default.alpha, default.alpha_sources, 1.0);
    Section::open_if("Combining alpha", !is_usual)
        .show(ui, |ui| function(ui, true, &mut combine.alpha, &mut combine.alpha_sources, &mut combine.alpha_scale));
    if combine != before {
        settings.combine = Some(combine).filter(|combine| *combine != inherited.combine);
    }
}

/// A slider for the alpha of a colour that overrides `inherited`.
pub fn alpha_of(ui: &mut Ui, row: Row<'_>, color: &mut Option<Color>, inherited: Color) {
    let Color(mut rgba) = color.unwrap_or(inherited);
    if row.slider(ui, Setting::new(&mut rgba[3], inherited.0[3]), Scale::linear(ranges::FRACTION)) {
        *color = Some(Color(rgba)).filter(|color| *color != inherited);
    }
}

/// One half of a combiner: the colour's, or the alpha's.
fn function(
    ui: &mut Ui,
    is_alpha: bool,
    function: &mut CombineFunction,
    sources: &mut [CombineSource; 3],
    scale: &mut f64,
) {
    let (whose, part) = if is_alpha { ("Alpha", "ALPHA") } else { ("Colour", "RGB") };
    let functions = CombineFunction::ALL.iter().filter(|&&function| !is_alpha || function != CombineFunction::Dot3Rgb);
    Row::new("Function", &format!("What is made of the sources.\nglTexEnvi(GL_COMBINE_{part})"))
        .named(&format!("{whose} function"))
        .options(ui, Setting::new(function, CombineFunction::default()), functions.map(|&it| (it, it.label())));
    let letters = ["a", "b", "c"];
    for (index, source) in sources.iter_mut().enumerate().take(function.argument_count()) {
        let tip = format!(
            "Previous is the result of the layer above, and Primary is the lit colour.\nglTexEnvi(GL_SRC{index}_{part}), glTexEnvi(GL_OPERAND{index}_{part})"
        );
        // The alpha function reads alpha whichever way its source is written.
        let offered = all_sources().filter(|offered| !is_alpha || offered.alpha == source.alpha);
        let offered: Vec<_> =
            offered.map(|it| (it, source_label(CombineSource { alpha: it.alpha && !is_alpha, ..it }))).collect();
        Row::new(&format!("Source {}", letters[index]), &tip)
            .named(&format!("{whose} source {}", letters[index]))
            .options(ui, source, offered);
    }
    Row::new("Times", &format!("Multiplies the result, before it is clamped.\nglTexEnvf(GL_{part}_SCALE)"))
        .named(&format!("{whose} times"))
        .options(ui, scale, COMBINE_SCALES.map(|scale| (scale, format!("× {scale}"))));
    note(ui, &format!("{whose} = {}", function.formula(letters)));
}

fn all_sources() -> impl Iterator<Item = CombineSource> {
    let operands = [(false, false), (false, true), (true, false), (true, true)];
    operands.into_iter().flat_map(|(one_minus, alpha)| {
        CombineInput::ALL.iter().map(move |&input| CombineSource { input, alpha, one_minus })
    })
}

fn source_label(CombineSource { input, alpha, one_minus }: CombineSource) -> String {
    let name = if one_minus { format!("1 − {}", input.key()) } else { input.label() };
    if alpha { name + " alpha" } else { name }
}
