//! Scene files, Tiled maps and LDtk projects.
