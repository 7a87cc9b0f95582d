//! The search for a small oriented box round a set of points.
