//! What keeps the agent from a place, and its measure.

use glam::DVec3;
use serde::Serialize;

use super::atlas::Region;
use super::explored::{Aim, Explored};
use super::flood::Flood;
use super::homeward::Homeward;
use super::obstacle::Gauge;
use super::standing::floor_under;
use super::{Footing, Place, Rect, Site, Span};
use crate::Cancelled;
use crate::mesh::bulk;
use crate::query::Collider;
use crate::sorting::Order;

/// In columns: how far from the goal's ground the reach is looked for, before it is looked for everywhere.
const NEAR: i32 = 96;

/// How many lines between the two are measured, the shortest first, and how many are drawn when none is near.
const MOST_PAIRS: usize = 1500;
const FAR_PAIRS: usize = 200;

/// The kind of obstacle that ends the best route to a goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum BlockedBy {
    /// A ledge that is too high. Its measure is the height.
    Step,
    /// Missing ground, too far to leap. Its measure is the distance across.
    Gap,
    /// A ceiling that is too low. Its measure is the height under it.
    Headroom,
    /// Ground that is too steep. Its measure is in degrees.
    Slope,
    /// Something solid. Its measure is the width of the opening if there is one, and else its height.
    Wall,
}

/// What is in the agent's way.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Barrier {
    /// Its kind.
    pub blocked_by: BlockedBy,
    /// Its measure, as the kind defines.
    pub size: f64,
    /// The point of the ground at which the best route ends.
    pub position: DVec3,
    /// It, its measure and what the agent can do: "a step of 41 cm; the agent climbs 35 cm".
    pub message: String,
    /// The line that was measured.
    #[serde(skip)]
    pub(crate) line: [DVec3; 2],
    #[serde(skip)]
    pub(crate) triangles: Vec<u32>,
    /// How many times what the agent can do it would take to pass.
    #[serde(skip)]
    pub(super) excess: f64,
}

impl Explored {
    /// The least obstacle between the ground that was reached and that which leads to a goal, and the place before it.
    pub(crate) fn barrier(&mut self, aim: &Aim, site: Site) -> Result<(Barrier, Place), Cancelled> {
        let (goal, beyond) = (aim.point, self.leading_to(aim.place, site)?);
        let (lattice, collider) = (self.atlas.lattice, site.collider);
        let floor = |place: Place| {
            let feet = lattice.feet_in(place);
            floor_under(collider, &lattice.world, feet).unwrap_or_else(|| collider.closest(feet).point)
        };
        let span = Span { floor: lattice.height_of(goal), contact: lattice.height_of(goal), ..Span::BOTTOMLESS };
        let at_goal = Place { column: lattice.column_at(goal), id: 0, span };
        let nearest = self.nearest_reached(at_goal, i32::MAX, collider).unwrap_or(self.starts[0].place);

        let mut pairs = self.pairs(&beyond, collider);
        pairs.order_by_key(|[from, to]| {
            (self.apart(*from, *to).to_bits(), from.column.to_array(), to.column.to_array())
        });
        let lines = pairs.into_iter().take(MOST_PAIRS).map(|[from, to]| (from, floor(to))).chain([(nearest, goal)]);
        let gauge = Gauge { collider, kill_volumes: site.kill_volumes, lattice: &lattice, ballistics: self.ballistics };
        let judge = |(from, to): (Place, DVec3)| {
            let barrier = gauge.first_between(floor(from), to);
            // Past a long way of other ground there may be more. Of equals, the one nearest the goal is named.
            let rest = barrier.line[1].distance(to) / lattice.world.agent.radius;
            let rank = (50.0 * barrier.excess.ln() + 5.0 * (rest - 3.0).max(0.0)).round() as i64;
            ((rank, barrier.position.distance(goal).to_bits()), barrier, from)
        };
        let judged = bulk::map(lines, judge);
        let (_, barrier, from) = judged.into_iter().min_by_key(|(rank, ..)| *rank).expect("the goal has a line");
        site.progress.advance(0).map(|()| (barrier, from))
    }

    /// The regions out of reach from which the agent could get to a place.
    fn leading_to(&mut self, place: Option<Place>, site: Site) -> Result<Vec<Region>, Cancelled> {
        let Self { atlas, flood: reached, ballistics, .. } = self;
        let mut flood = Flood::from(place.and_then(|place| atlas.region(place)));
        flood.spread(atlas, *ballistics, site, |region| !reached.has(region))?;
        let mut homeward = Homeward::new(atlas, &flood);
        homeward.add((0..flood.regions.len()).take(1));
        homeward.add_leaps(atlas, &flood, *ballistics, site)?;
        Ok(flood
            .regions
            .into_iter()
            .zip(homeward.leads_home)
            .filter_map(|(region, leads)| leads.then_some(region))
            .collect())
    }

    /// For each region on the border of some ground, its place that is nearest the reach, after the one it is nearest.
    fn pairs(&self, regions: &[Region], collider: &Collider) -> Vec<[Place; 2]> {
        let atlas = &self.atlas;
        let pair = |region: Region, range: i32| {
            let from = self.nearest_reached(Some(atlas.anchor(region)).filter(is_level)?, range, collider)?;
            let to = self.nearest_in(region, from, collider)?;
            Some([self.nearest_in(atlas.region(from)?, to, collider)?, to])
        };
        let border: Vec<Region> = regions.iter().copied().filter(|&region| atlas.plain(region).is_none()).collect();
        let near = bulk::gather(border.len(), |nth| pair(border[nth], NEAR));
        if !near.is_empty() {
            return near;
        }
        let stride = border.len().div_ceil(FAR_PAIRS).max(1);
        bulk::gather(border.len().div_ceil(stride), |nth| pair(border[nth * stride], i32::MAX))
    }

    /// The nearest place on a floor that was reached, within about `range` columns.
    fn nearest_reached(&self, to: Place, range: i32, collider: &Collider) -> Option<Place> {
        let (atlas, mut best) = (&self.atlas, None);
        atlas.for_each_region_in(Rect::at(to.column).grown(range), |region| {
            let anchor = atlas.anchor(region);
            if self.flood.has(region) && is_level(&anchor) {
                let column =
                    if atlas.plain(region).is_some() { atlas.rect(region).nearest(to.column) } else { anchor.column };
                let distance = self.apart(Place { column, ..anchor }, to);
                best = best.filter(|&(least, _)| least <= distance).or(Some((distance, region)));
            }
        });
        self.nearest_in(best?.1, to, collider)
    }

    fn nearest_in(&self, region: Region, to: Place, collider: &Collider) -> Option<Place> {
        let atlas = &self.atlas;
        if atlas.plain(region).is_some() {
            let column = atlas.rect(region).nearest(to.column);
            return Some(atlas.settled(Place { column, ..atlas.anchor(region) }, collider));
        }
        atlas.members(region).filter(is_level).min_by_key(|&place| self.apart(place, to).to_bits())
    }

    /// The square of the distance between two places.
    fn apart(&self, a: Place, b: Place) -> f64 {
        let across = (a.column - b.column).as_dvec2() * self.atlas.lattice.spacing;
        across.extend((a.span.contact - b.span.contact).into()).length_squared()
    }
}

fn is_level(place: &Place) -> bool {
    place.span.footing == Footing::Level
}
