//! The one table of rules: each one's name, what its size measures, and the pass that finds it.

use std::fmt;
use std::str::FromStr;

use super::{fit, of_surface, tunnel};
use crate::check::surface::Surface;
use crate::check::{CheckOptions, Defect, Rule, Severity, Subject};
use crate::{Cancelled, Progress, Units, text};

struct Entry {
    rule: Rule,
    name: &'static str,
    /// What its size measures, and in what.
    size: (&'static str, Dimension),
    /// What it finds, as a phrase.
    summary: &'static str,
    pass: &'static Pass,
}

enum Dimension {
    Length,
    Area,
    Volume,
    Speed,
    /// In degrees.
    Angle,
}

/// One look at the level. Rules that share their work, or that decide between them which fits a fault, share a pass.
pub(in crate::check) struct Pass {
    /// What it needs and was not given.
    pub lacks: fn(&Subject, &CheckOptions) -> Option<&'static str>,
    /// It may also give defects of rules that were not asked for.
    pub find: fn(&Run) -> Result<Vec<Defect>, Cancelled>,
}

/// One check in progress.
pub(in crate::check) struct Run<'a> {
    pub subject: &'a Subject,
    pub options: &'a CheckOptions,
    /// The rules that were chosen and can run.
    pub rules: &'a [Rule],
    pub progress: &'a Progress,
}

use Dimension::{Angle, Area, Length, Speed, Volume};

/// In the order of [`Rule`].
#[rustfmt::skip]
static TABLE: &[Entry] = &[
    Entry { rule: Rule::Degenerate, name: "degenerate", size: ("longest edge", Length), summary: "triangles with no area", pass: &SURFACE },
    Entry { rule: Rule::Duplicate, name: "duplicate", size: ("area", Area), summary: "the same triangles twice", pass: &SURFACE },
    Entry { rule: Rule::Flipped, name: "flipped", size: ("area", Area), summary: "faces wound against their neighbours", pass: &SURFACE },
    Entry { rule: Rule::InsideOut, name: "inside-out", size: ("volume", Volume), summary: "closed surfaces that face inward", pass: &SURFACE },
    Entry { rule: Rule::NormalMismatch, name: "normal-mismatch", size: ("area", Area), summary: "normals that point against the winding", pass: &SURFACE },
    Entry { rule: Rule::Crack, name: "crack", size: ("gap", Length), summary: "narrow gaps in a surface", pass: &SURFACE },
    Entry { rule: Rule::Hole, name: "hole", size: ("width", Length), summary: "openings inside a surface", pass: &SURFACE },
    Entry { rule: Rule::TJunction, name: "t-junction", size: ("edge", Length), summary: "vertices on another triangle's edge", pass: &SURFACE },
    Entry { rule: Rule::Lip, name: "lip", size: ("height", Length), summary: "tiny steps in level ground", pass: &SURFACE },
    Entry { rule: Rule::NonManifold, name: "non-manifold", size: ("length", Length), summary: "edges of three or more faces", pass: &SURFACE },
    Entry { rule: Rule::InvisibleWall, name: "invisible-wall", size: ("distance", Length), summary: "collision far from anything visible", pass: &FIT },
    Entry { rule: Rule::WalkThrough, name: "walk-through", size: ("distance", Length), summary: "visible things far outside all collision", pass: &FIT },
    Entry { rule: Rule::Tunnel, name: "tunnel", size: ("safe up to", Speed), summary: "walls that a fast agent passes in one tick", pass: &THIN_WALLS },
    Entry { rule: Rule::Leak, name: "leak", size: ("width", Length), summary: "places to fall out of the level", pass: &PLAY },
    Entry { rule: Rule::Stuck, name: "stuck", size: ("area", Area), summary: "places to get into and never out of", pass: &PLAY },
    Entry { rule: Rule::Unreachable, name: "unreachable", size: ("obstacle", Length), summary: "goals that no spawn leads to", pass: &PLAY },
    Entry { rule: Rule::ReachLost, name: "reach-lost", size: ("area lost", Area), summary: "ground that the baseline's agent reached", pass: &PLAY },
    Entry { rule: Rule::Snag, name: "snag", size: ("angle", Angle), summary: "contacts whose normals belong to no surface", pass: &RECORDED },
    Entry { rule: Rule::Sunk, name: "sunk", size: ("depth", Length), summary: "bodies that stayed inside something fixed", pass: &RECORDED },
    Entry { rule: Rule::WrongAnswer, name: "wrong-answer", size: ("difference", Length), summary: "queries that the game answered wrongly", pass: &RECORDED },
    Entry { rule: Rule::PassedThrough, name: "passed-through", size: ("step", Length), summary: "bodies that crossed something solid", pass: &RECORDED },
];

static SURFACE: Pass = Pass {
    lacks: |_, _| None,
    find: |run| {
        let surface = Surface::new(run.subject, run.options, run.progress)?;
        Ok(run.subject.renumbered(of_surface::find(&surface)?))
    },
};

static FIT: Pass = Pass {
    lacks: |subject, _| {
        let need = "a collision shape apart from the visible one: --visual, --collision or --boxes";
        subject.comparison.is_none().then_some(need)
    },
    find: |&Run { subject, rules, progress, .. }| {
        let Some(comparison) = &subject.comparison else { return Ok(Vec::new()) };
        let reach = subject.reach.as_ref().filter(|reach| reach.is_complete());
        let is_met = reach.map(|reach| |point| reach.touches(&subject.collider, point));
        comparison.defects_where(|rule| rules.contains(&rule), is_met.as_ref().map(|it| it as fit::IsMet), progress)
    },
};

static THIN_WALLS: Pass = Pass {
    lacks: |_, options| options.speed.is_none().then_some("--speed"),
    find: |&Run { subject, options, progress, .. }| {
        let Some(speed) = options.speed else { return Ok(Vec::new()) };
        Ok(subject.renumbered(tunnel::thin_walls(
            &subject.collider,
            &options.world,
            speed,
            options.tick_rate,
            progress,
        )?))
    },
};

static PLAY: Pass = Pass {
    lacks: |subject, _| subject.reach.is_none().then_some("--spawn"),
    find: |run| {
        Ok(run.subject.renumbered(run.subject.reach.iter().flat_map(|reach| reach.defects().to_vec()).collect()))
    },
};

/// A level alone has no ticks. [`super::motion`] adds these to its report.
static RECORDED: Pass = Pass { lacks: |_, _| Some("a recording"), find: |_| Ok(Vec::new()) };

impl Rule {
    /// Every rule.
    pub const ALL: &[Self] = &{
        let mut all = [Self::Degenerate; TABLE.len()];
        let mut index = 0;
        while index < all.len() {
            all[index] = TABLE[index].rule;
            assert!(all[index] as usize == index, "the table must be in the order of the enum");
            index += 1;
        }
        all
    };

    /// The name that flags and JSON use, such as `t-junction`.
    pub fn name(self) -> &'static str {
        self.entry().name
    }

    /// What it finds, as a phrase.
    pub(crate) fn summary(self) -> &'static str {
        self.entry().summary
    }

    /// Whether it is found by moving the agent about, so that it is within reach by its nature.
    pub(crate) fn is_played(self) -> bool {
        std::ptr::eq(self.pass(), &PLAY)
    }

    /// Whether it judges the ticks of a recording.
    pub(crate) fn is_recorded(self) -> bool {
        std::ptr::eq(self.pass(), &RECORDED)
    }

    pub(in crate::check) fn pass(self) -> &'static Pass {
        self.entry().pass
    }

    /// A finding's size with what it measures: "gap 4 mm", "area 2.5 m²".
    pub(crate) fn describe_size(self, size: f64, units: Units) -> String {
        let metres = |power: i32| text::significant(size * units.to_metres(1.0).powi(power), 3);
        let (measure, dimension) = &self.entry().size;
        match dimension {
            Length => format!("{measure} {}", units.describe(size)),
            Area => format!("{measure} {} m²", metres(2)),
            Volume => format!("{measure} {} m³", metres(3)),
            Speed => format!("{measure} {} m/s", metres(1)),
            Angle => format!("{measure} {}°", text::significant(size, 2)),
        }
    }

    fn entry(self) -> &'static Entry {
        &TABLE[self as usize]
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A word that is no rule's name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "there is no rule \"{}\"; did you mean {}? The rules are {}",
    text::printable(.0),
    text::nearest(.0, names()).unwrap_or_default(),
    text::some_of(names(), usize::MAX)
)]
pub struct UnknownRule(String);

fn names() -> impl Iterator<Item = &'static str> {
    Rule::ALL.iter().map(|rule| rule.name())
}

impl FromStr for Rule {
    type Err = UnknownRule;

    fn from_str(name: &str) -> Result<Self, UnknownRule> {
        Self::ALL.iter().copied().find(|rule| rule.name() == name).ok_or_else(|| UnknownRule(name.to_owned()))
    }
}

impl Severity {
    /// `note`, `warning` or `error`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}
