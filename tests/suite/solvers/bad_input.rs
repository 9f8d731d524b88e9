//! Every reader on files that are damaged at random.

use super::*;

/// Damages the bytes a little, favouring the digits and small integers that counts and indices are made of.
fn mutated(bytes: &[u8], random: &mut fastrand::Rng) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for _ in 0..random.usize(1..4) {
        let at = random.usize(..bytes.len());
        let next = |wanted: fn(&u8) -> bool| bytes[at..].iter().position(wanted).map_or(at, |ahead| at + ahead);
        let (digit, small) = (next(u8::is_ascii_digit), next(|byte| (1..9).contains(byte)));
        let number = random.choice(["0", "7", "-1", "4294967295", "1e38", "18446744073709551615"]).unwrap();
        match random.u8(..10) {
            0 => bytes.truncate(at + 1),
            1 | 2 => bytes[at] = random.u8(..),
            3 => bytes.insert(at, random.choice(*b" \n/-(){};$#\"\0\xff").unwrap()),
            4..=6 => bytes[small] = random.choice([0, 1, 2, 3, 9, 127, 255]).unwrap(),
            7 | 8 => bytes[digit] = random.u8(b'0'..=b'9'),
            _ => drop(bytes.splice(digit..=digit, number.bytes())),
        }
    }
    bytes
}

/// Damages one of the folder's files that begin with `prefix` at a time, and reads `name`.
fn assert_survives(folder: &Folder, name: &str, prefix: &str, rounds: usize) {
    let files = files_below(folder.0.path());
    let files: Vec<_> =
        files.iter().map(|file| file.to_str().unwrap()).filter(|file| file.starts_with(prefix)).collect();
    let mut random = fastrand::Rng::with_seed(1);
    let mut is_read = |file: &str| {
        let whole = folder.bytes(file);
        let model = folder.write(file, mutated(&whole, &mut random)).try_read(name);
        let is_read = model.is_ok_and(|model| sound::assert_sound_result(&model));
        folder.write(file, whole);
        is_read
    };
    let read = files.iter().cycle().take(rounds).filter(|file| is_read(file)).count();
    assert!((1..rounds).contains(&read), "{name}: {read}");
}

#[test]
fn damaged_frd_files_and_decks() {
    let folder = Folder::copy_of("frd");
    let deck = [folder.bytes("mesh.inp"), folder.bytes("bar.inp")].concat();
    assert_survives(folder.write("bar.inp", deck), "bar.frd", "bar", 400);
    assert_survives(&folder, "binary.frd", "binary", 300);
}

#[test]
fn damaged_openfoam_cases() {
    for name in ["foam/serial", "foam/ranks", "foam/collated"] {
        assert_survives(&Folder::copy_of(name), "a.foam", "", 400);
    }
}

#[test]
fn damaged_exodus_files() {
    let folder = Folder::copy_of("exodus");
    assert_survives(&folder, "classic.e", "classic", 400);
    assert_survives(&folder, "netcdf4.exo", "netcdf4", 150);
}

#[test]
fn damaged_xdmf_files() {
    assert_survives(&Folder::copy_of("xdmf"), "series.xdmf", "", 400);
    assert_survives(Folder::new().write("a.xmf", xdmf::intricate()), "a.xmf", "", 600);
}

#[test]
fn damaged_vtkhdf_files() {
    let folder = Folder::copy_of("vtkhdf");
    for name in ["blocks.vtkhdf", "image.vtkhdf", "partitions.vtkhdf"] {
        assert_survives(&folder, name, name, 200);
    }
}

#[test]
fn damaged_ensight_cases() {
    for encoding in ensight::ENCODINGS {
        assert_survives(&ensight::case(encoding), "a.case", "", 300);
    }
}
