//! The surface of a volume mesh, and cuts through it.
