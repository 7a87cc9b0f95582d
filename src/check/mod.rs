//! Finding the mesh faults that break collision.

mod finding;

pub(crate) use finding::Defect;
pub use finding::{Rule, Severity};
