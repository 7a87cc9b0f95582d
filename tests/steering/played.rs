//! Playing a level through the library, with every path held against the mesh.

use colliscope::check::{CheckOptions, Finding, Report, Rule, check};
use colliscope::glam::DVec3;
use colliscope::query::{Collider, Shape};

use crate::level::Level;

pub const PLAY: [Rule; 4] = [Rule::Leak, Rule::Stuck, Rule::Unreachable, Rule::ReachLost];

impl Level {
    pub fn jumping(mut self, jump: f64, air_jumps: u32) -> Self {
        (self.world.agent.jump, self.world.agent.air_jumps) = (jump, air_jumps);
        self
    }

    pub fn options(&self, spawn: [f64; 3], goals: &[[f64; 3]]) -> CheckOptions {
        let mut options = CheckOptions::default();
        (options.world, options.rules, options.spawn) = (self.world, PLAY.into(), Some(self.point(spawn)));
        options.goals = goals.iter().map(|&goal| self.point(goal)).collect();
        options
    }

    /// Options for a game in which falling is no leak.
    pub fn platformer(&self, spawn: [f64; 3], goals: &[[f64; 3]], speed: f64) -> CheckOptions {
        let mut options = self.options(spawn, goals);
        (options.speed, options.kill_height) = (Some(speed), Some(self.point([0.0, -30.0, 0.0]).y));
        options
    }

    /// The report, in which no leg of any path touches anything, and no flight is more than the agent can do.
    #[track_caller]
    pub fn play(&self, options: &CheckOptions) -> Report {
        let report = check(self.mesh(), options).unwrap();
        let solid = Collider::new(self.clone().without("Lava").mesh());
        let (agent, up) = (self.world.agent, self.world.up);
        let (body, waist) = (Shape::capsule(agent.radius, agent.height, up).unwrap(), up.vector() * agent.height / 2.0);
        let found = report.findings().iter().map(|finding| &finding.path);
        for path in found.chain(report.goals().iter().filter(|goal| goal.reached).map(|goal| &goal.path)) {
            let mut spawns = options.spawn.iter().chain(&options.more_spawns);
            assert!(spawns.any(|spawn| spawn.distance(path[0]) < agent.radius), "{path:?}");
            for leg in path.windows(2) {
                assert_eq!(solid.sweep(leg[0] + waist, leg[1] + waist, body), None);
            }
        }
        let gravity = options.gravity.unwrap_or(self.world.units.metres(9.81));
        for (path, flight) in report.goals().iter().flat_map(|goal| goal.flights.iter().map(|it| (&goal.path, it))) {
            let across = path[flight.to] - path[flight.from];
            let seconds: f64 = flight.jumps.iter().map(|jump| jump.seconds).sum();
            let rise: f64 =
                flight.jumps.iter().map(|jump| (jump.launch - gravity * jump.seconds / 2.0) * jump.seconds).sum();
            assert!((rise - across.dot(up.vector())).abs() < 1e-6 * agent.height, "{flight:?}");
            assert!(across.reject_from(up.vector()).length() <= options.speed.unwrap() * seconds * (1.0 + 1e-9));
            assert!(flight.jumps.len() as u32 <= agent.air_jumps + 1);
            assert!(flight.jumps.iter().all(|jump| jump.launch.powi(2) <= 2.0 * gravity * agent.jump * (1.0 + 1e-9)));
        }
        report
    }

    /// The only finding, which is of this rule and near a point of the plan.
    #[track_caller]
    pub fn only(&self, options: &CheckOptions, rule: Rule, near: [f64; 3], within: f64) -> Finding {
        let report = self.play(options);
        let [finding] = report.findings() else { panic!("{report}") };
        assert!(
            finding.rule == rule && self.plan(finding.position).distance(DVec3::from(near)) <= within,
            "{finding:#?}"
        );
        finding.clone()
    }

    #[track_caller]
    pub fn assert_sound(&self, options: &CheckOptions) -> Report {
        let report = self.play(options);
        assert!(report.findings().is_empty() && report.goals().iter().all(|goal| goal.reached), "{report}");
        report
    }
}
