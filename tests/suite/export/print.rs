//! Figures of a size in millimetres, with their title, legend and charts in room of their own.

use std::process::Command;

use crate::export_support::{Desk, GREEN, HOT_CUBE, share_apart};

#[test]
fn a_png_carries_its_dpi_and_an_svg_its_millimetres_and_points() {
    let desk = Desk::new();
    desk.render("ramp.toml -o a.png --size 2x1in --dpi 200");
    let file = std::io::BufReader::new(std::fs::File::open(desk.path("a.png")).unwrap());
    let reader = png::Decoder::new(file).read_info().unwrap();
    assert_eq!((reader.info().size(), reader.info().pixel_dims.unwrap().xppu), ((400, 200), 7874));
    desk.render("ramp.toml -o a.svg --size 85x60mm --dpi 600");
    let svg = desk.text("a.svg");
    let number =
        |before: &str| svg.split_once(before).unwrap().1.split(['"', ')', 'm']).next().unwrap().parse::<f64>().unwrap();
    let label = svg.lines().find(|line| line.contains(">25<")).unwrap();
    assert!((number("width=\"") - 85.0).abs() < 0.03 && label.contains(r#"font-size="13""#));
    assert!((13.0 * number("scale(") * 72.0 / 600.0 - 8.0).abs() < 1e-4);
}

#[test]
fn the_model_keeps_clear_of_the_title_legend_axes_and_chart() {
    let desk = Desk::new();
    desk.write("cube.vtk", HOT_CUBE);
    let figure = "--transparent --size 85x80mm --dpi 100 --set title=Cube --set objects.0.line_plot=[[0,1,1],[2,1,1]]";
    for orientation in ["upright", "flat"] {
        let figure = format!("{figure} --set legend.orientation={orientation}");
        desk.render(&format!("cube.vtk -o with.png {figure}"));
        desk.render(&format!("cube.vtk -o with.svg {figure}"));
        // With its skin hidden, the rest of the figure stays where it is.
        desk.render(&format!("cube.vtk -o without.png {figure} --set objects.0.skin=hidden"));
        let (with, without) = (desk.picture("with.png"), desk.picture("without.png"));
        let changed: Vec<_> =
            with.enumerate_pixels().filter(|&(x, y, pixel)| pixel != without.get_pixel(x, y)).collect();
        let covered = changed.iter().filter(|&&(x, y, _)| without.get_pixel(x, y)[3] > 0).count();
        // Only the line and its labels A and B lie on the model.
        assert!(changed.len() > 3000 && covered < 1200, "{orientation}: {} {covered}", changed.len());
        assert!([">Cube<", ">Distance from A to B<"].iter().all(|text| desk.text("with.svg").contains(text)));
    }
}

/// Read back by Poppler.
#[test]
fn a_pdf_has_its_size_real_text_and_the_picture_of_the_png() {
    let desk = Desk::new();
    for name in ["a.pdf", "a.png"] {
        desk.render(&format!("ramp.toml -o {name} --size 4x2in --dpi 100 --set title=Größe(≥1)"));
    }
    let run = |words: &[&str]| {
        let output = Command::new(words[0]).args(&words[1..]).current_dir(desk.path("")).output().unwrap();
        String::from_utf8(output.stdout).unwrap()
    };
    let text = run(&["pdftotext", "a.pdf", "-"]);
    assert!(["Größe(≥1)", "load", "25"].iter().all(|word| text.contains(word)), "{text}");
    run(&["pdftoppm", "-r", "100", "-png", "-singlefile", "a.pdf", "back"]);
    let (back, direct) = (desk.picture("back.png"), desk.picture("a.png"));
    assert!(share_apart(&back, &direct, 100) < 0.03 && back.get_pixel(120, 115).0 == GREEN);
}
