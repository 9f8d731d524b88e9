//! Coordinate systems in every notation, against `gdaltransform`.

use drape::data::Crs;
use drape::formats::images::georeference::Georeference;
use drape::formats::{ReadContext, Source, read_model};
use glam::{DVec2, dvec2};

use super::fixture;

fn pair(text: &str) -> DVec2 {
    DVec2::from_slice(&text.split(' ').map(|number| number.parse().unwrap()).collect::<Vec<_>>())
}

#[test]
fn every_notation_agrees_with_gdal() {
    let (table, mut wrong) = (std::fs::read_to_string(fixture("systems.tsv")).unwrap(), Vec::new());
    assert!(table.lines().count() > 40);
    for line in table.lines() {
        let [place, right, slack, definition] = line.split('\t').collect::<Vec<_>>()[..] else { panic!("{line}") };
        let in_file = || Georeference::read(&Source::open(&fixture(definition))?, &ReadContext::default())?.crs;
        let crs = if definition.ends_with(".tif") { in_file().map(Option::unwrap) } else { Crs::parse(definition) };
        let off = crs.map(|crs| {
            let forward = Crs::wgs84().to(&crs);
            let found = forward.apply(pair(place)).unwrap_or(DVec2::NAN);
            let back = forward.inverse().apply(found).unwrap_or(DVec2::NAN);
            found.distance(pair(right)) * crs.metres_per_unit().unwrap()
                + (back.distance(pair(place)) - 1e-6).max(0.0) * 1e5
        });
        if !off.as_ref().is_ok_and(|off| *off <= slack.parse().unwrap()) {
            wrong.push(format!("{off:?} for {definition}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn what_is_no_system_is_refused_with_its_cause() {
    let deep = "A[".repeat(100_000);
    let cases = [
        ("EPSG:1", "EPSG:1 is not known"),
        ("EPSG:4978", "not that of a map"),
        ("+proj=nothing", "cannot be used"),
        ("LOCAL_CS[\"Site grid\",UNIT[\"metre\",1]]", "not tied to the earth"),
        ("PROJCS[\"cut\",GEOGCS[", "do not match"),
        (&deep, "do not match"),
        ("north", "such as EPSG:32632"),
    ];
    for (text, cause) in cases {
        assert!(Crs::parse(text).is_err_and(|fault| fault.cause().contains(cause)), "{cause}");
    }
}

#[test]
fn old_prj_files_and_lidar_records_name_their_system() {
    let zone = Crs::from_epsg(32610).unwrap();
    let is_the_zone = |crs: &Crs| crs.to(&zone).apply(dvec2(5e5, 4e6)).unwrap().distance(dvec2(5e5, 4e6)) < 1e-3;
    assert!(is_the_zone(
        &Crs::parse("Projection    UTM\r\nZone          10\r\nDatum         WGS84\r\nUnits         METERS\r\n")
            .unwrap()
    ));

    let folder = tempfile::tempdir().unwrap();
    let keys: Vec<u8> =
        [1u16, 1, 0, 2, 1024, 0, 1, 1, 3072, 0, 1, 32610].iter().flat_map(|word| word.to_le_bytes()).collect();
    let wkt = b"COMPD_CS[\"x\",PROJCS[\"y\",GEOGCS[\"z\"],AUTHORITY[\"EPSG\",\"32610\"]],VERT_CS[\"h\",AUTHORITY[\"EPSG\",\"5703\"]]]\0";
    for (record_id, data) in [(34735, keys), (2112, wkt.to_vec())] {
        let (mut header, path) = (las::Builder::from((1, 2)), folder.path().join("cloud.las"));
        header.vlrs.push(las::Vlr { user_id: "LASF_Projection".into(), record_id, data, ..Default::default() });
        let mut writer = las::Writer::from_path(&path, header.into_header().unwrap()).unwrap();
        writer.write_point(las::Point::default()).unwrap();
        writer.close().unwrap();
        assert!(is_the_zone(&read_model(&path, &ReadContext::default()).unwrap().crs.unwrap()));
    }
}
