//! Datums that a file names without saying how they are shifted from WGS 84, as ESRI's `.prj` files do.

use super::{datum_words, epsg_definition, simplified};

pub const NAD27: &str = "+ellps=clrk66 +towgs84=-8,160,176";

/// The EPSG code of a geographic system on each datum, and the datum's simplified names in ESRI's and EPSG's spelling.
const NAMES: &[(u32, &[&str])] = &[
    (4326, &["wgs1984", "wgs84", "worldgeodeticsystem1984", "worldgeodeticsystem1984ensemble"]),
    (4269, &["northamerican1983", "northamericandatum1983", "nad83"]),
    (4267, &["northamerican1927", "northamericandatum1927", "nad27"]),
    (4258, &["etrs1989", "europeanterrestrialreferencesystem1989", "europeanterrestrialreferencesystem1989ensemble"]),
    (3906, &["mgi1901"]),
    (4121, &["ggrs1987", "greekgeodeticreferencesystem1987"]),
    (4123, &["kkj", "kartastokoordinaattijarjestelma1966"]),
    (4124, &["rt1990", "riketskoordinatsystem1990"]),
    (4134, &["pdo1993", "pdosurveydatum1993"]),
    (4135, &["oldhawaiian"]),
    (4139, &["puertorico"]),
    (4141, &["israel", "israel1993"]),
    (4145, &["kalianpur1962"]),
    (4146, &["kalianpur1975"]),
    (4149, &["ch1903"]),
    (4156, &["sjtsk", "systemoftheunifiedtrigonometricalcadastralnetwork"]),
    (4159, &["europeanlibyan1979", "europeanlibyandatum1979"]),
    (4162, &["koreandatum1985"]),
    (4178, &["pulkovo1942adj1983", "pulkovo194283"]),
    (4179, &["pulkovo1942adj1958", "pulkovo194258"]),
    (4181, &["luxembourg1930", "luxembourgreferenceframe"]),
    (4200, &["pulkovo1995"]),
    (4201, &["adindan"]),
    (4202, &["australian1966", "australiangeodeticdatum1966"]),
    (4203, &["australian1984", "australiangeodeticdatum1984"]),
    (4204, &["ainelabd1970"]),
    (4207, &["lisbon", "lisbon1937"]),
    (4208, &["aratu"]),
    (4209, &["arc1950"]),
    (4210, &["arc1960"]),
    (4214, &["beijing1954"]),
    (4218, &["bogota", "bogota1975"]),
    (4221, &["campoinchauspe"]),
    (4222, &["cape"]),
    (4223, &["carthage"]),
    (4225, &["corregoalegre", "corregoalegre197072"]),
    (4229, &["egypt1907"]),
    (4230, &["european1950", "europeandatum1950", "ed50"]),
    (4236, &["hutzushan", "hutzushan1950"]),
    (4237, &["hungarian1972", "hungariandatum1972"]),
    (4238, &["indonesian1974", "indonesiandatum1974"]),
    (4240, &["indian1975"]),
    (4245, &["kertau", "kertau1968"]),
    (4247, &["lacanoa"]),
    (4248, &["provisionalsamerican1956", "provisionalsouthamericandatum1956"]),
    (4250, &["leigon"]),
    (4253, &["luzon1911"]),
    (4261, &["merchich"]),
    (4263, &["minna"]),
    (4265, &["montemario", "montemariorome"]),
    (4270, &["nahrwan1967"]),
    (4272, &["newzealand1949", "newzealandgeodeticdatum1949"]),
    (4273, &["ngo1948"]),
    (4274, &["datum73"]),
    (4275, &["ntf", "nouvelletriangulationfrancaise", "nouvelletriangulationfrancaiseparis"]),
    (4277, &["osgb1936", "ordnancesurveyofgreatbritain1936"]),
    (4281, &["palestine1923"]),
    (4284, &["pulkovo1942"]),
    (4289, &["amersfoort"]),
    (4298, &["timbalai1948"]),
    (4299, &["tm65"]),
    (4300, &["tm75", "geodeticdatumof1965"]),
    (4301, &["tokyo"]),
    (4307, &["nordsahara1959"]),
    (4312, &["mgi", "militargeographischeinstitut", "militargeographischeinstitutferro"]),
    (4313, &["belge1972", "reseaunationalbelge1972"]),
    (4314, &["deutscheshauptdreiecksnetz"]),
    (4317, &["dealulpiscului1970"]),
    (4322, &["wgs1972", "worldgeodeticsystem1972", "wgs72"]),
    (4324, &["wgs1972be", "wgs72transitbroadcastephemeris"]),
    (4611, &["hongkong1980"]),
    (4618, &["southamerican1969", "southamericandatum1969"]),
    (4754, &["libyangeodeticdatum2006"]),
    (4756, &["vietnam2000"]),
    (5561, &["ukraine2000"]),
];

/// The PROJ words for the datum of the geographic system with this EPSG code.
pub fn of_code(code: u32) -> Option<String> {
    epsg_definition(code).map(datum_words)
}

/// The PROJ words for a named datum, with its longitudes counted from Greenwich.
pub fn of_name(name: &str) -> Option<String> {
    let name = simplified(name.strip_prefix("D_").or(name.strip_prefix("d_")).unwrap_or(name));
    of_code(NAMES.iter().find(|(_, names)| names.contains(&name.as_str()))?.0)
}

/// The PROJ words for an ellipsoid. An inverse flattening of 0 means a sphere.
pub fn of_ellipsoid(major: f64, inverse_flattening: f64) -> String {
    if inverse_flattening == 0.0 {
        format!("+a={major} +b={major}")
    } else {
        format!("+a={major} +rf={inverse_flattening}")
    }
}

/// The PROJ word for a shift to WGS 84 of three or seven numbers, or nothing.
pub fn shift(numbers: &[f64]) -> String {
    match numbers.len() {
        3 | 7 => format!("+towgs84={}", numbers.iter().map(f64::to_string).collect::<Vec<_>>().join(",")),
        _ => String::new(),
    }
}
