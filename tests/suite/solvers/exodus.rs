//! Exodus files in each kind of netCDF.

use super::*;

#[test]
fn classic_and_hdf5_files_hold_the_same_blocks_sets_and_steps() {
    for name in ["exodus/classic.e", "exodus/netcdf4.exo"] {
        let model = read(&fixture(name));
        assert_box(&model);
        assert_lazy(&fixture(name));
        assert_eq!(captions(&model), ["Time 0", "Time 0.5"]);
        assert_temperature(&model, 0.5);
        assert_temperature(&at_step(&model, 0), 0.0);
        let moved = points(&model).into_iter().flat_map(|point| (point / 100.0).to_array());
        assert_near(&values(&model, "disp"), &moved.collect::<Vec<_>>(), 1e-9);

        let [block, patch, selection] = [SetKind::Block, SetKind::Patch, SetKind::Selection];
        assert_eq!(
            sets(&model),
            [("steel", block), ("Block 20", block), ("end", patch), ("end (node set)", selection)]
        );
        let side = members(&model, "end")[0];
        let mut nodes: Vec<_> = model.cells.as_ref().unwrap().nodes(side).iter().map(|&node| node as usize).collect();
        nodes.sort_unstable();
        assert_eq!(nodes, members(&model, "end (node set)"));
        assert_eq!([0, 2, side].map(|cell| model.labels.cell(cell)), [7, 9, 9]);
        assert_eq!(model.labels.point(0), 1);
    }
}

#[test]
fn six_scalars_on_one_block_are_a_tensor_there() {
    let model = read(&fixture("exodus/classic.e"));
    assert_eq!(model.field("stress").unwrap().component_names, ["xx", "yy", "zz", "xy", "yz", "zx"]);
    let none = [f64::NAN; 6];
    assert_near(&values(&model, "stress"), &[none, none, [2., 3., 4., 1., 5., 6.], none].concat(), 0.0);
}

#[test]
fn meshio_puts_all_coordinates_in_one_variable() {
    let model = read(&fixture("exodus/meshio.e"));
    assert_box(&model);
    assert_temperature(&model, 0.0);
}

#[test]
fn the_files_of_an_adapted_mesh_are_further_steps() {
    let folder = Folder::copy_of("exodus");
    let model = folder.write("meshio.e-s002", folder.bytes("classic.e")).read("meshio.e");
    assert_eq!([0, 1, 2].map(|step| points(&at_step(&model, step)).len()), [16, 63, 63]);
    assert_temperature(&model, 0.5);
}

#[test]
fn a_step_that_is_being_written_is_left_out_and_a_file_that_was_cut_is_refused() {
    let folder = Folder::copy_of("exodus");
    assert_temperature(&folder.write("more.e", [folder.bytes("classic.e"), vec![7; 500]].concat()).read("more.e"), 0.5);
    let refusal = folder.cut("classic.e", 100).refusal("classic.e");
    assert!(refusal.starts_with("classic.e: it is cut short") && refusal.ends_with("has only 8068 bytes"), "{refusal}");
    assert!(
        folder
            .cut("netcdf4.exo", 1)
            .refusal("netcdf4.exo")
            .contains("the file ends early: its header says that it has")
    );
}
