//! Animated characters and their hitboxes.
