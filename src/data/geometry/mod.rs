//! Making and reshaping meshes.
