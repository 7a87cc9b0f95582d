//! Running Godot within a time limit, and leaving nothing of it behind.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{ErrorKind, Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use super::GodotError;
use crate::Progress;
use crate::import::error::Cause;

/// The embedded script uses `Dictionary.merged` and `is not`.
const OLDEST: (u32, u32) = (4, 3);
/// How much of the end of Godot's output is kept. A scene that fails in every frame can write without end.
const MOST_OUTPUT: u64 = 1 << 20;

pub(super) struct Program {
    path: PathBuf,
    limit: Duration,
}

/// What Godot wrote.
pub(super) struct Output(pub String);

impl Program {
    /// The one that was named, else `$GODOT`, else `godot` or `godot4` on the path.
    pub fn find(named: Option<&Path>, limit: Duration, progress: &Progress) -> Result<Self, Cause> {
        let named = named
            .map(Path::to_owned)
            .or_else(|| std::env::var_os("GODOT").filter(|it| !it.is_empty()).map(PathBuf::from));
        let candidates = named.clone().map_or_else(|| vec!["godot".into(), "godot4".into()], |named| vec![named]);
        let mut failure = GodotError::NoProgram(match &named {
            Some(named) => format!("there is no program {}", named.display()),
            None => "neither `godot` nor `godot4` is on the path".to_owned(),
        });
        for path in candidates {
            let program = Self { path, limit };
            match program.run(["--version"], progress) {
                Ok(output) if output.version().is_some_and(|version| version >= OLDEST) => return Ok(program),
                Ok(Output(text)) => {
                    let version = text.lines().next_back().unwrap_or_default().chars().take(200).collect();
                    failure = GodotError::WrongVersion { program: program.path.display().to_string(), version };
                }
                Err(Cause::Godot(GodotError::Io { cause, .. })) if cause.kind() == ErrorKind::NotFound => {}
                Err(cause) => return Err(cause),
            }
        }
        Err(failure.into())
    }

    pub fn run(
        &self,
        arguments: impl IntoIterator<Item = impl AsRef<OsStr>>,
        progress: &Progress,
    ) -> Result<Output, Cause> {
        let mut started = self.start(arguments, false)?;
        started.wait_until(|| false, Some(self.limit), progress)?;
        Ok(started.output())
    }

    /// With `shows_output`, what it writes goes to our standard error and is not kept.
    pub fn start(
        &self,
        arguments: impl IntoIterator<Item = impl AsRef<OsStr>>,
        shows_output: bool,
    ) -> Result<Started, Cause> {
        let starting = GodotError::trying("start Godot");
        // A file and not a pipe, which would block Godot once it was full.
        let log = tempfile::tempfile().map_err(&starting)?;
        let mut command = Command::new(&self.path);
        command.args(arguments).stdin(Stdio::piped());
        if shows_output {
            command.stdout(std::io::stderr());
        } else {
            command.stdout(log.try_clone().map_err(&starting)?).stderr(log.try_clone().map_err(&starting)?);
        }
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        Ok(Started { running: Running(command.spawn().map_err(&starting)?), log })
    }
}

pub(super) struct Started {
    running: Running,
    log: File,
}

impl Started {
    /// Or until the program ends.
    pub fn wait_until(
        &mut self,
        is_ready: impl Fn() -> bool,
        limit: Option<Duration>,
        progress: &Progress,
    ) -> Result<(), Cause> {
        let started = Instant::now();
        while !is_ready() && self.running.0.try_wait().map_err(GodotError::trying("wait for Godot"))?.is_none() {
            progress.advance(0)?;
            if let Some(limit) = limit.filter(|&limit| started.elapsed() > limit) {
                return Err(GodotError::TimedOut { seconds: limit.as_secs_f64(), said: self.output().errors() }.into());
            }
            std::thread::sleep(Duration::from_millis(10));
        }
        Ok(())
    }

    pub fn output(&mut self) -> Output {
        Output::read(&mut self.log)
    }
}

/// Dropping it ends the process and all that it started.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        // The program may be a wrapper script. The standard library cannot signal a group, but every shell can.
        #[cfg(unix)]
        Command::new("/bin/sh")
            .arg("-c")
            .arg(format!("kill -s KILL -- -{}", self.0.id()))
            .stderr(Stdio::null())
            .status()
            .ok();
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

impl Output {
    fn read(log: &mut File) -> Self {
        let (length, mut bytes) = (log.metadata().map_or(0, |found| found.len()), Vec::new());
        if log.seek(std::io::SeekFrom::Start(length.saturating_sub(MOST_OUTPUT))).is_ok() {
            log.take(MOST_OUTPUT).read_to_end(&mut bytes).ok();
        }
        Self(String::from_utf8_lossy(&bytes).into_owned())
    }

    fn version(&self) -> Option<(u32, u32)> {
        self.0.lines().find_map(|line| {
            let mut numbers = line.trim().split('.').map(str::parse);
            Some((numbers.next()?.ok()?, numbers.next()?.ok()?))
        })
    }

    /// Whether an error was raised inside a script of this name, and not just below it.
    pub fn has_error_in(&self, script: &str) -> bool {
        let lines: Vec<&str> = self.0.lines().collect();
        lines.array_windows().any(|[error, place]| error.contains("SCRIPT ERROR") && place.contains(script))
    }

    /// Godot's first and last errors, which are the cause and what it led to, or else its last words, to end a sentence.
    pub fn errors(&self) -> String {
        let mut errors: Vec<&str> =
            self.0.lines().filter_map(|line| Some(line.split_once("ERROR: ")?.1.trim())).collect();
        errors.dedup();
        if errors.is_empty() {
            errors.extend(
                self.0.lines().map(str::trim).rfind(|line| !line.is_empty() && !line.starts_with("Godot Engine")),
            );
        }
        if errors.len() > 4 {
            errors.splice(2..errors.len() - 2, ["…"]);
        }
        let shown: Vec<String> = errors.iter().map(|error| error.chars().take(300).collect()).collect();
        if shown.is_empty() { String::new() } else { format!(". It said: {}", shown.join(" | ")) }
    }
}
