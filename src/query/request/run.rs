//! Checking a request and answering it.

use glam::DVec3;

use super::{Faces, IndexKind, Op, Request, RequestError};
use crate::query::error::check_point;
use crate::query::explain::Recorder;
use crate::query::session::{Filter, Session, faces};
use crate::query::{Answer, Cell, Collider, GridError, Outcome, Shape, Verdict};
use crate::spatial::{Grid, Index, Observer};
use crate::{Mesh, NormalSource, Up};

/// What a request is asked of. An index is fetched only if the request needs it, so it can be built lazily.
#[derive(Clone, Copy)]
pub(crate) struct Target<'a> {
    pub mesh: &'a Mesh,
    pub up: Up,
    pub normals: NormalSource,
    /// Whether a triangle takes part in a query that starts at a point.
    pub admits: &'a dyn Fn(u32, DVec3) -> bool,
    pub collider: &'a dyn Fn() -> &'a Collider,
    pub grid: &'a dyn Fn() -> Result<&'a Grid, GridError>,
}

/// A request's sound numbers. An op that does not move ends where it starts.
#[derive(Clone, Copy)]
struct Probe {
    from: DVec3,
    to: DVec3,
    shape: Shape,
}

impl Request {
    pub fn answer(&self, target: &Target<'_>) -> Result<Answer, RequestError> {
        let probe = self.probe(target.up)?;
        let keep = |index| {
            (target.admits)(index, probe.from)
                && (self.faces == Faces::Both || faces(target.mesh, index, probe.from, target.normals))
        };
        let (outcome, recorder) = self.run(target, probe, Box::new(keep))?;
        let Some(recorder) = recorder else { return Ok(Answer { outcome, explanation: None }) };
        let hits = outcome.triangles();
        let verdict = |index| match hits.binary_search(&index) {
            Ok(_) => Verdict::Hit,
            Err(_) if self.op == Op::Cell || !keep(index) => Verdict::FacingAway,
            Err(_) => Verdict::TooFar,
        };
        let explanation = recorder.finish(self.index_used(), target.mesh.triangle_count(), verdict);
        Ok(Answer { outcome, explanation: Some(explanation) })
    }

    /// Finds whatever [`Self::answer`] would refuse in the request itself, with no mesh at hand.
    pub fn validate(&self) -> Result<(), RequestError> {
        self.probe(Up::default()).map(drop)
    }

    fn probe(&self, up: Up) -> Result<Probe, RequestError> {
        let (op, moves, has_shape) = (self.op.name(), self.op.moves(), self.op.has_shape());
        let point = |field, point: Option<DVec3>| -> Result<DVec3, RequestError> {
            let point = point.ok_or(RequestError::Missing { op, field })?;
            check_point(field, point)?;
            Ok(point)
        };
        let from = if moves { point("from", self.from)? } else { point("at", self.at)? };
        let to = if moves { point("to", self.to)? } else { from };
        let unused = [
            ("at", moves && self.at.is_some()),
            ("from", !moves && self.from.is_some()),
            ("to", !moves && self.to.is_some()),
            ("radius", !has_shape && self.radius.is_some()),
            ("height", !has_shape && self.height.is_some()),
            ("half_extents", !has_shape && self.half_extents.is_some()),
            ("rotation", !has_shape && self.rotation.is_some()),
        ];
        let shape = if has_shape { self.shape(up)? } else { Shape::sphere(0.0)? };
        match unused.into_iter().find(|&(_, unused)| unused) {
            Some((field, _)) => Err(RequestError::Unused { op, field }),
            None => Ok(Probe { from, to, shape }),
        }
    }

    /// The probe that its fields describe.
    pub fn shape(&self, up: Up) -> Result<Shape, RequestError> {
        let shape = match (self.half_extents, self.radius, self.height) {
            (None, Some(radius), height) => Shape::new(radius, height, up)?,
            (None, None, _) => return Err(RequestError::Missing { op: self.op.name(), field: "radius" }),
            (Some(half_extents), None, None) => Shape::cuboid(half_extents)?,
            (Some(_), radius, _) => {
                return Err(RequestError::NotOfABox(if radius.is_some() { "radius" } else { "height" }));
            }
        };
        Ok(self.rotation.map_or(Ok(shape), |rotation| shape.rotated(rotation))?)
    }

    /// Every query is compiled anew for each type of session, so only a plain search of the tree does without a recorder.
    fn run(
        &self,
        target: &Target<'_>,
        probe: Probe,
        keep: Box<Filter<'_>>,
    ) -> Result<(Outcome, Option<Recorder>), RequestError> {
        let (mesh, observer) = (target.mesh, self.explain.then(Recorder::default));
        if self.index_used() == IndexKind::Grid {
            return self.run_in(Session { mesh, index: (target.grid)()?, keep, observer }, target, probe);
        }
        let index = (target.collider)().tree();
        if self.explain {
            self.run_in(Session { mesh, index, keep, observer }, target, probe)
        } else {
            Ok((self.run_in(Session { mesh, index, keep, observer: () }, target, probe)?.0, None))
        }
    }

    fn run_in<O: Observer>(
        &self,
        mut session: Session<'_, impl Index, impl Fn(u32) -> bool, O>,
        target: &Target<'_>,
        Probe { from, to, shape }: Probe,
    ) -> Result<(Outcome, O), RequestError> {
        let outcome = match self.op {
            Op::Cell => Outcome::Cell(self.cell(target, from, &mut session.observer)?),
            Op::Closest => Outcome::Closest(session.closest(from, f64::INFINITY)),
            Op::Contact => Outcome::Contact(session.contact(from, shape)),
            Op::Ray => Outcome::Ray { hit: session.ray(from, to) },
            Op::Sweep => Outcome::Sweep { hit: session.sweep(from, to, shape) },
            Op::Slide => Outcome::Slide(session.slide(from, to, shape)),
        };
        Ok((outcome, session.observer))
    }

    fn cell(&self, target: &Target<'_>, at: DVec3, observer: &mut impl Observer) -> Result<Cell, RequestError> {
        let grid = (target.grid)()?;
        let mut cell = Cell::at(target.mesh, grid, at, target.normals)?;
        if !cell.triangles.is_empty() {
            observer.visit(|| grid.cell_bounds(cell.cell));
        }
        for triangle in &cell.triangles {
            observer.test(&[triangle.index]);
        }
        cell.triangles.retain(|triangle| triangle.facing || self.faces == Faces::Both);
        Ok(cell)
    }
}
