//! Why Godot gave no level.

use crate::text::significant;

#[derive(Debug, thiserror::Error)]
pub(crate) enum GodotError {
    #[error(
        "this is a Godot scene, and opening it starts Godot, which can run the project's code. \
         To allow that, name it on the command line or open it by itself"
    )]
    NotAsked,
    #[error("this is a Godot scene, but no folder above it has a project.godot; open it where it lies in its project")]
    NoProject,
    #[error("this is a project for Godot 3 or older; open it once in Godot 4, which converts it")]
    OldProject,
    #[error("Godot 4 is needed to open this, and {0}; install it and give its path with --godot or in $GODOT")]
    NoProgram(String),
    #[error("Godot 4.3 or later is needed, and {program} says \"{version}\"; give another with --godot")]
    WrongVersion { program: String, version: String },
    #[error("Godot had not finished after {} s and was stopped{said}", significant(*seconds, 3))]
    TimedOut { seconds: f64, said: String },
    #[error("Godot could not build the scene{said}")]
    Failed { said: String },
    #[error("the game crashed or was killed, and the recording holds all up to there{said}")]
    Crashed { said: String },
    #[error("addons/colliscope/{0} is there already, and is not this version's")]
    AddonDiffers(&'static str),
    #[error("the project has no main scene; open one of its scenes")]
    NoMainScene,
    #[error("the scene has no bodies and no meshes; if its scripts build or load the level, give --run-scripts 2")]
    Empty,
    #[error("cannot {what}: {cause}")]
    Io { what: &'static str, cause: std::io::Error },
}

impl GodotError {
    pub(super) fn trying(what: &'static str) -> impl Fn(std::io::Error) -> Self {
        move |cause| Self::Io { what, cause }
    }
}
