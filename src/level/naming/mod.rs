//! Each engine's way of saying in a name what collides.

pub(super) mod godot;
pub(super) mod marks;
pub(super) mod unreal;
