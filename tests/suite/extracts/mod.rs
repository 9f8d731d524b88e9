//! Slices, isosurfaces, streamlines, arrows, samples and measures.
