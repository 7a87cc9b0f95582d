//! The sparse grid and the tree of nested boxes.
