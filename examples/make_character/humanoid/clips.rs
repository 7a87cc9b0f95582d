//! The three looping clips. Legs are solved from where the feet must be, so that the feet do not slide.

use std::f64::consts::{PI, TAU};

use colliscope::glam::{DQuat, DVec3, EulerRot, dvec3};

use super::Bone::{self, *};
use super::Side;

pub struct Clip {
    pub name: &'static str,
    pub seconds: f64,
    /// The stance at a phase from 0 up to 1.
    pub stance: fn(f64) -> Stance,
}

pub const CLIPS: [Clip; 3] = [
    Clip { name: "Idle", seconds: 3.0, stance: idle },
    Clip { name: "Walk", seconds: 1.0, stance: walk },
    Clip { name: "Wave", seconds: 2.4, stance: wave },
];

/// The metres of ground that one cycle of the walk covers.
const STRIDE: f64 = 1.4;
/// The share of the cycle for which a foot is down.
const PLANTED: f64 = 0.55;
/// The ends of the sole, from the ankle.
const HEEL: DVec3 = dvec3(0.0, -0.09, -0.064);
const TOE: DVec3 = dvec3(0.0, -0.09, 0.184);

pub struct Stance {
    /// How far the hips are from their place at rest.
    pub shift: DVec3,
    pub turns: [DQuat; Bone::ALL.len()],
}

impl Stance {
    fn shifted(shift: DVec3) -> Self {
        Self { shift, turns: [DQuat::IDENTITY; Bone::ALL.len()] }
    }

    /// Adds a turn, in degrees about x, y and z.
    fn turn(&mut self, bone: Bone, degrees: DVec3) {
        let [x, y, z] = degrees.to_array().map(f64::to_radians);
        self.turns[bone.index()] *= DQuat::from_euler(EulerRot::XZY, x, z, y);
    }

    /// Lets an arm hang by the side, swung forward and bent by so many degrees.
    fn hang_arm(&mut self, side: Side, swing: f64, bend: f64) {
        self.turn(UpperArm(side), dvec3(-swing, 0.0, -12.0 * side.sign()));
        self.turn(Forearm(side), dvec3(-bend, 0.0, -2.0 * side.sign()));
    }

    /// Bends a leg, seen from the side, to put its ankle `moved` from its place at rest with the toes down by `pitch`.
    fn place_foot(&mut self, side: Side, moved: DVec3, pitch: f64) {
        let flat = |vector: DVec3| vector.with_x(0.0);
        let angle = |vector: DVec3| (-vector.z).atan2(-vector.y);
        let (thigh, shin) = (flat(Shin(side).offset()), flat(Foot(side).offset()));
        let reach = thigh + shin + flat(moved - self.shift);
        // The law of cosines, for the angle between a bone and the line from hip to ankle.
        let splay = |near: DVec3, far: DVec3| {
            let sides = near.length_squared() + reach.length_squared() - far.length_squared();
            (sides / (2.0 * near.length() * reach.length())).min(1.0).acos()
        };
        let thigh_turn = angle(reach) - splay(thigh, shin) - angle(thigh);
        let shin_turn = angle(reach) + splay(shin, thigh) - angle(shin);
        self.turns[Thigh(side).index()] = DQuat::from_rotation_x(thigh_turn);
        self.turns[Shin(side).index()] = DQuat::from_rotation_x(shin_turn - thigh_turn);
        self.turns[Foot(side).index()] = DQuat::from_rotation_x(pitch - shin_turn);
    }
}

/// From 0 at `start` to 1 at `end`, gently.
fn ease(start: f64, end: f64, value: f64) -> f64 {
    let share = ((value - start) / (end - start)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

fn idle(phase: f64) -> Stance {
    let (breath, glance) = ((TAU * phase).cos(), (TAU * phase).sin());
    let mut stance = Stance::shifted(dvec3(0.0, 0.004 * breath - 0.008, 0.006 * glance));
    stance.turn(Spine, dvec3(1.0 - breath, 2.0 * glance, 0.0));
    stance.turn(Chest, dvec3(-1.5 * breath, 2.0 * glance, 0.0));
    stance.turn(Neck, dvec3(breath, 5.0 * glance, 0.0));
    stance.turn(Head, dvec3(breath, 10.0 * glance, 0.0));
    for side in Side::BOTH {
        stance.hang_arm(side, -2.0 * breath, 6.0 + 3.0 * breath);
        stance.place_foot(side, DVec3::ZERO, 0.0);
    }
    stance
}

fn walk(phase: f64) -> Stance {
    let twist = (TAU * phase).cos();
    let mut stance = Stance::shifted(dvec3(0.0, -0.03 - 0.025 * (2.0 * TAU * phase).cos(), 0.0));
    stance.turn(Spine, dvec3(3.0, 3.0 * twist, 0.0));
    stance.turn(Chest, dvec3(1.0, 5.0 * twist, 0.0));
    stance.turn(Neck, dvec3(-2.0, -4.0 * twist, 0.0));
    stance.turn(Head, dvec3(-1.0, -3.0 * twist, 0.0));
    for (side, lag) in [(Side::Left, 0.0), (Side::Right, 0.5)] {
        let swing = -twist * side.sign();
        stance.hang_arm(side, 19.0 * swing - 7.0, 10.0 + 9.0 * swing);
        let (moved, pitch) = step((phase + lag).fract());
        stance.place_foot(side, moved, pitch);
    }
    stance
}

/// An ankle's place and its foot's pitch, from the moment that the heel strikes.
fn step(phase: f64) -> (DVec3, f64) {
    let (heel_strike, toe_off) = (-15_f64.to_radians(), 42_f64.to_radians());
    let swung = ((phase - PLANTED) / (1.0 - PLANTED)).max(0.0);
    let pitch = heel_strike * (1.0 - ease(0.0, 0.12, phase) + ease(0.4, 1.0, swung))
        + toe_off * (ease(0.28, PLANTED + 0.05, phase) - ease(0.1, 0.8, swung));
    // The ground runs back under a planted foot. In the air, the foot makes up a whole stride.
    let forward = 0.33 - STRIDE * phase + STRIDE * (0.75 * ease(0.0, 1.0, swung) + 0.25 * swung);
    let pivot = if pitch < 0.0 { HEEL } else { TOE };
    let rolled = pivot - DQuat::from_rotation_x(pitch) * pivot;
    (dvec3(0.0, 0.055 * (PI * swung).sin(), forward) + rolled, pitch)
}

fn wave(phase: f64) -> Stance {
    let raised = ease(0.0, 0.22, phase) - ease(0.78, 1.0, phase);
    let sway = (4.0 * TAU * phase).sin();
    let mut stance = idle(0.0);
    let turns = [
        (Chest, dvec3(0.0, 0.0, -4.0)),
        (Head, dvec3(-3.0, -6.0, 7.0)),
        (UpperArm(Side::Right), dvec3(-12.0, 0.0, -82.0)),
        (Forearm(Side::Right), dvec3(6.0, 0.0, -62.0 + 22.0 * sway)),
    ];
    for (bone, degrees) in turns {
        stance.turn(bone, degrees * raised);
    }
    // The forearm and the wrist share the twist that shows the palm.
    for bone in [Forearm(Side::Right), Hand(Side::Right)] {
        let length = Hand(Side::Right).offset().normalize();
        stance.turns[bone.index()] *= DQuat::from_axis_angle(length, 40_f64.to_radians() * raised);
    }
    stance
}
