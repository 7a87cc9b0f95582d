//! Which geometry collides, and which is seen.

mod naming;
mod shapes;

pub(crate) use naming::Role;
pub(crate) use shapes::{Selection, SelectionBuilder, Shapes};
