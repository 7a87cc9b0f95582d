//! The panel, driven by label.
