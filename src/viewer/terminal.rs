//! Warnings and progress, on standard error.

use std::io::{IsTerminal, Write};
use std::sync::LazyLock;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::Progress;

const STEPS: u64 = 1000;

static BAR: LazyLock<ProgressBar> = LazyLock::new(|| {
    let style =
        ProgressStyle::with_template("{msg} [{bar:30}] {percent}%").unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(STEPS).with_style(style.progress_chars("=> "))
});

/// Unlike `eprintln!`, this survives a closed pipe.
pub fn say(prefix: &str, text: &str) {
    end_progress();
    writeln!(std::io::stderr(), "{prefix}{text}").ok();
}

pub fn warn(warnings: impl IntoIterator<Item = impl AsRef<str>>) {
    for warning in warnings {
        say("warning: ", warning.as_ref());
    }
}

/// A handle whose work shows as a bar, on a terminal, once it has run long enough to be noticed.
pub fn progress() -> Progress {
    let progress = Progress::default();
    if std::io::stderr().is_terminal() {
        let watched = progress.clone();
        std::thread::spawn(move || {
            std::thread::sleep(Duration::from_millis(400));
            while !BAR.is_finished() {
                BAR.set_message(watched.stage());
                BAR.set_position((watched.fraction() * STEPS as f32) as u64);
                std::thread::sleep(Duration::from_millis(80));
            }
        });
    }
    progress
}

/// Clears the bar, before anything else is printed.
pub fn end_progress() {
    BAR.finish_and_clear();
}
