//! Tables that list points: as a surface or as a cloud, and as values at a mesh's labels.

use std::f64::consts::TAU;

use super::*;
use crate::base::Error;
use crate::data::Labels;
use crate::formats::TableAs;

fn read_as(table: TableAs, text: &str) -> Result<Model> {
    let mut context = ReadContext::default();
    context.table = table;
    parse_model(&source("a.csv", text), &context)
}

/// Rows of `point`, which is given two random numbers from 0 to 1.
fn table(count: usize, point: impl Fn(f64, f64) -> DVec3) -> String {
    let mut random = fastrand::Rng::with_seed(4);
    (0..count).map(|_| point(random.f64(), random.f64())).map(|at| format!("{},{},{}\n", at.x, at.y, at.z)).collect()
}

fn on_ball(u: f64, v: f64) -> DVec3 {
    let z = 2.0 * v - 1.0;
    (glam::DVec2::from_angle(TAU * u) * (1.0 - z * z).sqrt()).extend(z)
}

fn point_count(model: &Model) -> usize {
    model.points.as_ref().map_or(0, |points| points.mesh.primitive_count())
}

#[test]
fn bodies_are_clouds_and_terrain_is_a_surface_unless_asked_otherwise() {
    let hills = |u: f64, v: f64| (9.0 * u).sin() * (7.0 * v).cos();
    let bodies = [
        table(300, on_ball),
        table(3000, |u, v| on_ball(u, v) * DVec3::new(1.0, 3.0, 0.3) + 5e5),
        table(3000, |u, v| (on_ball(u, v) * 8.0).round()),
        table(3000, |u, v| DVec3::new((TAU * u).cos(), (TAU * u).sin(), 5.0 * v)),
    ];
    let terrains = [
        table(40, |u, v| DVec3::new(u, v, hills(u, v))),
        table(3000, |u, v| DVec3::new(u, v, hills(u, v))),
        table(3000, |u, v| DVec3::new(u, 1000.0 * v, 300.0 * hills(u, v))),
        table(3000, |u, v| DVec3::new(u, v, if u > 0.5 { 1.0 } else { 0.0 })),
        table(3000, |u, v| DVec3::new(100.0 * u, 100.0 * v, (1e6 * u).fract())),
    ];
    for (index, text) in bodies.iter().chain(&terrains).enumerate() {
        let [automatic, heights, points] =
            [TableAs::Automatic, TableAs::Heights, TableAs::Points].map(|table| read_as(table, text).unwrap());
        assert_eq!(
            automatic.kind,
            if index < bodies.len() { ModelKind::Survey } else { ModelKind::Heights },
            "{index}"
        );
        assert_eq!((point_count(&heights), point_count(&points)), (0, text.lines().count()));
        assert!(points.mesh.triangles.is_empty() && !heights.mesh.triangles.is_empty());
    }
    let track = "0,0,1\n1,1,2\n2,2,3\n";
    assert_eq!(point_count(&read("a.csv", track).unwrap()), 3);
    assert!(read_as(TableAs::Heights, track).unwrap_err().cause().contains("one line"));
    assert_eq!(point_count(&read_as(TableAs::Points, ESRI).unwrap()), 5);
}

#[test]
fn a_cloud_keeps_its_colours_normals_fields_and_millimetres() {
    let rows = "5400000.001 620000.002 3 -7 255 0 9 0 0 1\n5400001 620000 nan 5 1 1 1 0 1 0\n5400000 620001 4 8 0 51 0 1 0 0\n";
    for text in [rows.into(), format!("//X Y Z Intensity R G B Nx Ny Nz\n{rows}"), format!("3\n{rows}")] {
        let model = read_as(TableAs::Points, &text).unwrap();
        let crate::data::Geometry { mesh, links } = model.points.unwrap();
        assert!(mesh.point(0).distance(DVec3::new(5_400_000.001, 620_000.002, 3.0)) < 1e-6);
        assert_eq!(*mesh.colors.unwrap(), [[255, 0, 9, 255], [0, 51, 0, 255]]);
        assert_eq!(*mesh.normals.unwrap(), [glam::Vec3::Z, glam::Vec3::X]);
        let second =
            model.fields.iter().map(|field| field.read(&Default::default()).unwrap().magnitude(links.point(1)));
        assert_eq!(second.collect::<Vec<_>>(), [4.0, 8.0]);
    }
}

#[test]
fn a_short_table_is_a_list_if_its_columns_are_unlike() {
    let with_value = |text: String, value: &str| text.replace('\n', &format!(",{value}\n"));
    for text in [
        with_value(table(5, |u, v| DVec3::new(5000.0 + 90.0 * u, 7000.0 + 90.0 * v, 100.0 + u * v)), "1.5"),
        with_value(table(14, |u, v| DVec3::new(u, v, (40.0 * u).sin())), "0.5"),
        "0,0,1,7\n1,0,2,8\n0,1,2,6\n1,1,3,7\n".into(),
    ] {
        let model = read("a.csv", &text).unwrap();
        assert_eq!(
            (model.fields[1].name.as_str(), model.links.point_count),
            ("column 4", text.lines().count()),
            "{text}"
        );
    }
    let shapes: [fn(f64, f64) -> f64; 4] = [
        |x, y| 100.0 * x + y / 10.0,
        |x, y| x * y,
        |x, y| (x + 0.5).sin() * (y / 2.0).cos(),
        |x, y| (x / 3.0 + y / 2.0).sin(),
    ];
    for shape in shapes {
        let row = |y: i32| (0..4).map(|x| shape(x.into(), y.into()).to_string()).collect::<Vec<_>>().join(",") + "\n";
        assert_eq!(read("a.csv", (0..12).map(row).collect::<String>()).unwrap().links.point_count, 48);
    }
}

#[test]
fn survey_lines_are_joined_over_their_whole_hull() {
    // Lines of uneven stations between x = 0 and 100, at y = 0, 10 and so on to 40, on a slope of 3 in 4.
    let mut random = fastrand::Rng::with_seed(5);
    let mut x = |station: u32| if station < 2 { 100.0 * f64::from(station) } else { 100.0 * random.f64() };
    let text: String =
        (0..2000).map(|at| format!("{},{},{}\n", x(at % 400), at / 400 * 10, f64::from(at / 400) * 7.5)).collect();
    let mesh = read("a.csv", text).unwrap().mesh;
    assert_eq!(mesh.triangles.len(), 4 * 2 * 399);
    assert!((mesh.area() - 100.0 * 50.0).abs() < 1e-6);
}

#[test]
fn sorting_agrees_with_the_standard_sort_and_work_stops_when_cancelled() {
    let mut numbers: Vec<u64> = (0..150_000).map(|at| crate::base::mix_bits(at) % 1000).collect();
    let (mut wanted, progress) = (numbers.clone(), crate::base::Progress::default());
    wanted.sort_unstable();
    sort::sort_by(&mut numbers, &Ord::cmp, &progress).unwrap();
    assert!(numbers == wanted);
    progress.cancel();
    let places = [glam::DVec2::ZERO, glam::DVec2::X, glam::DVec2::Y];
    assert_eq!(scattered::surface(&places, &vec![0.0_f64; 3].into(), &progress).err(), Some(Error::Cancelled));
}

#[test]
fn ids_are_the_files_own_labels() {
    let mut model =
        parse_model(&source("a.obj", "v 0 0 0\nv 1 0 0\nv 2 0 0\nl 1 2 3\n"), &ReadContext::default()).unwrap();
    model.labels = Labels { points: Some(vec![3, 1, 2].into()), cells: Some(vec![70, 50].into()) };
    let attach = |text: &str| {
        let field = read_column(&source("a.csv", text), None, &model)?.remove(0);
        let values = field.read(&Default::default())?.values;
        Ok::<_, Error>(format!(
            "{:?} {:?}",
            field.location,
            (0..values.len()).map(|at| values.get(at)).collect::<Vec<_>>()
        ))
    };
    for (text, wanted) in [
        ("node,v\n1,10\n2,20\n3,30\n", "Point [30.0, 10.0, 20.0]"),
        (",Node Label,v\n0,1,10\n1,2,20\n2,3,30\n", "Point [30.0, 10.0, 20.0]"),
        (",v\n0,30\n1,10\n2,20\n", "Point [30.0, 10.0, 20.0]"),
        ("id,v\n2,20\n0,30\n1,10\n", "Point [30.0, 10.0, 20.0]"),
        ("node,v\n2,20\n3,30\n", "Point [30.0, NaN, 20.0]"),
        ("id,v\n50,5\n70,7\n", "Cell [7.0, 5.0]"),
    ] {
        assert_eq!(attach(text).unwrap(), wanted, "{text}");
    }
    assert!(attach("node,v\n1,10\n9,20\n3,30\n").unwrap_err().cause().contains("has 9, which is no label"));
}
