//! Every region that the agent can get to, and which leads to which.

use glam::IVec2;

use super::arc::Ballistics;
use super::atlas::{Atlas, Region};
use super::leaf::Form;
use super::leaps::{self, Leap};
use super::{DIRECTIONS, Footing, Place, Site};
use crate::Cancelled;
use crate::mesh::bulk;

/// Regions are handed to the cores this many at a time.
const CHUNK: usize = 16;

/// What a region that was not reached has for a number.
const UNREACHED: u32 = u32::MAX;

/// A move that leaves the level.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Exit {
    /// The last place that holds the agent.
    pub brink: Place,
    /// The column that it falls down.
    pub void: IVec2,
}

/// A way from one region into another, which need not lead back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Link {
    pub to: Region,
    pub effort: Effort,
}

/// What a move takes, from the least to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Effort {
    Walk,
    /// It starts or ends leaning over an edge, or sliding.
    Lean,
    Jump,
}

/// All that can be done from some regions.
#[derive(Default)]
struct Outlook {
    links: Vec<Link>,
    /// Where the links of each region end.
    link_ends: Vec<u32>,
    exits: Vec<Exit>,
    deaths: Vec<Region>,
    /// The links of the region in hand.
    own: Vec<Link>,
}

#[derive(Default)]
pub(crate) struct Flood {
    /// In the order in which they were reached, which numbers them.
    pub regions: Vec<Region>,
    numbers: Vec<u32>,
    /// Where the links of each region that has been left so far end.
    link_ends: Vec<u32>,
    links: Vec<Link>,
    pub(super) leaps: Vec<Leap>,
    /// At most one from each place.
    pub exits: Vec<Exit>,
    /// The regions from which the agent can die.
    pub(super) deaths: Vec<Region>,
}

impl Flood {
    pub fn from(regions: impl IntoIterator<Item = Region>) -> Self {
        let mut flood = Self::default();
        regions.into_iter().for_each(|region| flood.enter(region));
        flood
    }

    fn enter(&mut self, region: Region) {
        let index = region.0 as usize;
        if index >= self.numbers.len() {
            self.numbers.resize(index + 1, UNREACHED);
        }
        if self.numbers[index] == UNREACHED {
            self.numbers[index] = self.regions.len() as u32;
            self.regions.push(region);
        }
    }

    /// A region's place in [`Self::regions`], if it was reached.
    #[inline]
    pub fn number(&self, region: Region) -> Option<usize> {
        self.numbers.get(region.0 as usize).filter(|&&number| number != UNREACHED).map(|&number| number as usize)
    }

    pub fn has(&self, region: Region) -> bool {
        self.number(region).is_some()
    }

    /// The regions that have been reached and not yet left.
    pub fn front(&self) -> &[Region] {
        &self.regions[self.link_ends.len()..]
    }

    /// The links from the region of this number, to regions that were entered or not.
    pub(super) fn links(&self, number: usize) -> &[Link] {
        let Some(&end) = self.link_ends.get(number) else { return &[] };
        &self.links[number.checked_sub(1).map_or(0, |before| self.link_ends[before]) as usize..end as usize]
    }

    /// Leaves each region of the front in every way, and enters those of the new ones that are allowed.
    pub fn advance(&mut self, atlas: &mut Atlas, site: Site, allows: impl Fn(Region) -> bool) -> Result<(), Cancelled> {
        atlas.survey_around(self.front(), site)?;
        let outlooks = bulk::map(self.front().chunks(CHUNK), |regions| Outlook::from(atlas, regions));
        for Outlook { links, link_ends, exits, deaths, .. } in outlooks {
            links.iter().filter(|link| allows(link.to)).for_each(|link| self.enter(link.to));
            self.link_ends.extend(link_ends.iter().map(|end| self.links.len() as u32 + end));
            self.links.extend(links);
            self.exits.extend(exits);
            self.deaths.extend(deaths);
        }
        site.progress.advance(0)
    }

    /// Advances until there is nowhere new to go. It leaps only when it can get no further on foot.
    pub fn spread(
        &mut self,
        atlas: &mut Atlas,
        ballistics: Option<Ballistics>,
        site: Site,
        allows: impl Fn(Region) -> bool + Sync,
    ) -> Result<(), Cancelled> {
        let mut leapt_from = 0;
        while !self.front().is_empty() {
            self.advance(atlas, site, &allows)?;
            if let Some(ballistics) = ballistics.filter(|_| self.front().is_empty() && !atlas.is_full) {
                let is_wanted = |region| !self.has(region) && allows(region);
                let leaps = leaps::find(atlas, site, ballistics, &self.regions[leapt_from..], is_wanted)?;
                leapt_from = self.regions.len();
                leaps.iter().filter_map(|leap| atlas.region(leap.to)).for_each(|region| self.enter(region));
                self.leaps.extend(leaps);
            }
        }
        Ok(())
    }
}

impl Outlook {
    fn from(atlas: &Atlas, regions: &[Region]) -> Self {
        let mut outlook = Self { links: Vec::with_capacity(8 * CHUNK), ..Self::default() };
        for &region in regions {
            match atlas.plain(region) {
                Some((_, floor)) => outlook.look_round_plain(atlas, region, floor),
                None => atlas.members(region).for_each(|place| outlook.look_round(atlas, region, place)),
            }
            // Only the easiest way to each region is kept.
            outlook.own.sort_unstable();
            outlook.own.dedup_by_key(|link| link.to);
            outlook.links.append(&mut outlook.own);
            outlook.link_ends.push(outlook.links.len() as u32);
        }
        outlook
    }

    fn look_round(&mut self, atlas: &Atlas, region: Region, from: Place) {
        let (around, mut exit) = (atlas.around(region), None);
        for direction in DIRECTIONS {
            if around.stays_in(region, from, direction) {
                continue;
            }
            around.for_each_step(from, direction, |step| {
                if step.is_deadly {
                    self.deaths.extend((self.deaths.last() != Some(&region)).then_some(region));
                } else if step.to.span.footing == Footing::Void {
                    exit.get_or_insert(Exit { brink: from, void: step.to.column });
                } else if let Some(to) = atlas.region(step.to).filter(|&to| to != region) {
                    let effort = match (from.span.footing, step.to.span.footing) {
                        _ if step.is_jump => Effort::Jump,
                        (Footing::Level, Footing::Level) => Effort::Walk,
                        _ => Effort::Lean,
                    };
                    self.link(Link { to, effort });
                }
            });
        }
        self.exits.extend(exit);
    }

    fn look_round_plain(&mut self, atlas: &Atlas, region: Region, floor: usize) {
        let (ring, span) = (atlas.rect(region).grown(1), atlas.anchor(region).span);
        atlas.for_each_leaf_in(ring, |leaf| {
            let most = if matches!(leaf.form, Form::Plain(_)) { 1 } else { usize::MAX };
            let columns = leaf.square.rect().within(ring).columns(1).take(most);
            let places = columns.filter_map(|column| atlas.on_floor(leaf, floor, column, span));
            for to in places.filter_map(|place| atlas.region(place)).filter(|&to| to != region) {
                self.link(Link { to, effort: Effort::Walk });
            }
        });
    }

    #[inline]
    fn link(&mut self, link: Link) {
        // Most moves repeat one of the last few.
        if !self.own.iter().rev().take(4).any(|known| known.to == link.to && known.effort <= link.effort) {
            self.own.push(link);
        }
    }
}
