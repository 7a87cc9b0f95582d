//! Standard output: readable text, or one JSON document.

use std::fmt::Display;
use std::io::{ErrorKind, Write};

use anyhow::Context;
use serde::Serialize;

use crate::level::Assumptions;
use crate::viewer::scene::Scene;
use crate::viewer::terminal;

/// The version of every command's JSON. Fields may be added under it, and never removed or changed.
const FORMAT: u32 = 1;

#[derive(clap::Args)]
pub struct Format {
    /// Print one JSON document instead of text
    #[arg(long)]
    json: bool,
}

/// A result, after what was assumed of the level.
#[derive(Serialize)]
struct AboutLevel<'a, T> {
    #[serde(flatten)]
    result: &'a T,
    assumed: Assumptions,
    #[serde(skip_serializing_if = "Option::is_none")]
    player: Option<&'a str>,
}

impl<T: Display> Display for AboutLevel<'_, T> {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        writeln!(out, "assumed: {}", self.assumed)?;
        self.player.iter().try_for_each(|player| writeln!(out, "assumed {player}"))?;
        self.result.fmt(out)
    }
}

impl Format {
    /// As [`Self::print`], for a result that depends on the units and the up axis, and so states them.
    pub fn print_about_level(&self, scene: &Scene, result: &(impl Serialize + Display)) -> anyhow::Result<()> {
        self.print(scene, &AboutLevel { result, assumed: scene.assumptions(), player: scene.adopted.as_deref() })
    }

    /// The scene's warnings to standard error, and then the result.
    pub fn print(&self, scene: &Scene, result: &(impl Serialize + Display)) -> anyhow::Result<()> {
        terminal::warn(scene.warnings());
        self.print_alone(result)
    }

    pub fn print_alone(&self, result: &(impl Serialize + Display)) -> anyhow::Result<()> {
        if self.json {
            print_json(result)
        } else {
            write(format!("{}\n", result.to_string().trim_end()).as_bytes()).map(drop)
        }
    }
}

pub fn print_json(result: &impl Serialize) -> anyhow::Result<()> {
    #[derive(Serialize)]
    struct Document<T> {
        format: u32,
        #[serde(flatten)]
        result: T,
    }

    write(format!("{}\n", serde_json::to_string(&Document { format: FORMAT, result })?).as_bytes()).map(drop)
}

/// Returns whether anyone is still reading. A closed pipe is no error.
pub fn write(bytes: &[u8]) -> anyhow::Result<bool> {
    terminal::end_progress();
    let mut stdout = std::io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(false),
        written => written.map(|()| true).context("cannot write to standard output"),
    }
}
