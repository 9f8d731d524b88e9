//! What is drawn from inside a result: slices, isosurfaces, streamlines and arrows.
