//! Exact collision queries: cell, closest point, contact, ray, sweep and slide.
//!
//! ```
//! use colliscope::Mesh;
//! use colliscope::glam::dvec3;
//! use colliscope::query::{Collider, Shape};
//!
//! let corners = [dvec3(-9.0, 0.0, -9.0), dvec3(0.0, 0.0, 9.0), dvec3(9.0, 0.0, -9.0)];
//! let floor = Collider::new(Mesh::from_indexed(&corners, &[[0, 1, 2]])?);
//! let hit = floor.sweep(dvec3(0.0, 2.5, 0.0), dvec3(0.0, -1.5, 0.0), Shape::sphere(0.5)?);
//! assert_eq!(hit.map(|hit| hit.t), Some(0.5));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod answer;
mod box_probe;
mod cell;
mod closest;
mod collider;
mod contact;
mod error;
mod explain;
pub(crate) mod inside;
mod overlap;
pub(crate) mod primitives;
mod ray;
mod request;
mod session;
mod shape;
mod simulation;
mod slide;
mod sweep;

pub use crate::spatial::GridError;
pub(crate) use answer::{Answer, Outcome};
pub use cell::{Cell, CellGrid, CellTriangle};
pub use closest::Closest;
pub use collider::{Collider, FrontFaces};
pub use contact::{Contact, ContactPoint};
pub use error::QueryError;
pub(crate) use explain::{Explanation, Verdict};
pub use ray::RayHit;
pub(crate) use request::{Faces, IndexKind, Op, Request, RequestError, Target};
pub(crate) use session::faces;
pub use shape::Shape;
pub(crate) use simulation::{CollisionTest, Physics, Simulation, SimulationState};
pub use slide::Slide;
pub use sweep::SweepHit;
