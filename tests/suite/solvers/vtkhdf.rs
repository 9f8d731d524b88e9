//! What VTK's own writer makes of partitions, blocks and images.

use super::*;

#[test]
fn partitions_of_polyhedra_are_one_mesh_at_each_step() {
    let folder = Folder::copy_of("vtkhdf");
    let model = folder.read("partitions.vtkhdf");
    assert_box(&model);
    assert_lazy(&folder.path("partitions.vtkhdf"));
    assert_eq!(model.timeline.as_ref().unwrap().steps[1].value, 0.1);
    assert_temperature(&model, 0.1);
    assert_temperature(&at_step(&model, 0), 0.0);
}

#[test]
fn blocks_are_named_as_the_assembly_names_them() {
    let model = Folder::copy_of("vtkhdf").read("blocks.vtkhdf");
    assert_box(&model);
    assert_temperature(&model, 0.0);
    assert_eq!(sets(&model), [("left", SetKind::Block), ("right", SetKind::Block)]);
    assert_eq!(members(&model, "right"), [2, 3, 4, 5]);
}

#[test]
fn an_image_begins_where_its_extent_does() {
    let model = Folder::copy_of("vtkhdf").read("image.vtkhdf");
    assert_box(&model);
    assert_temperature(&model, 0.0);
}

#[test]
fn other_hdf5_files_and_cut_ones_are_refused() {
    let folder = Folder::copy_of("vtkhdf");
    folder.write("a.hdf", std::fs::read(fixture("xdmf/series.h5")).unwrap());
    assert_eq!(folder.refusal("a.hdf"), "a.hdf: it is an HDF5 file, but has no group VTKHDF");
    assert!(folder.cut("image.vtkhdf", 100).refusal("image.vtkhdf").contains(": the file ends early"));
}
