//! Real runs. These need `$GODOT`, which `scripts/get-godot` can provide, and `$RAPIER_EXAMPLE`, the program that
//! `recorders/rapier` builds.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use colliscope::Progress;
use colliscope::check::{CheckOptions, Rule};
use colliscope::import::{Godot, RecordOptions};
use colliscope::recording::Recording;

use crate::{findings_of, in_project};

pub fn program(variable: &str) -> Option<PathBuf> {
    let found = std::env::var_os(variable).map(PathBuf::from);
    found.or_else(|| {
        eprintln!("skipped, since ${variable} is not set");
        None
    })
}

/// A copy of our game, for one of Godot's physics engines.
pub fn game(engine: &str) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("game")).unwrap();
    for file in in_project("tests/recording/godot").read_dir().unwrap().map(Result::unwrap) {
        let text = fs::read_to_string(file.path()).unwrap().replace("GodotPhysics3D", engine);
        fs::write(folder.path().join("game").join(file.file_name()), text).unwrap();
    }
    folder
}

fn record(folder: &Path, scene: &str) -> Result<Recording, String> {
    let (mut godot, mut options, progress) = (Godot::default(), RecordOptions::default(), Progress::default());
    (godot.cache, options.ticks, options.headless) = (Some(folder.join("cache")), Some(150), true);
    let output = folder.join("run.jsonl");
    let ran = godot
        .record(folder.join("game").join(scene), &output, &options, &progress)
        .and_then(|game| game.wait(&progress));
    ran.map(|()| Recording::open(output, &progress).unwrap()).map_err(|error| error.to_string())
}

/// The game notes when it sees the ball beyond the wall, and when the crate loses its speed.
#[track_caller]
fn assert_finds_each_mishap(recording: &Recording) {
    let noted =
        |text: &str| recording.notes().find(|note| note.text == text).unwrap_or_else(|| panic!("not {text}")).tick;
    let findings = findings_of(recording);
    let ticks_of = |rule, body: &str| {
        Vec::from_iter(findings.iter().filter(|it| it.rule == rule && it.bodies[0] == body).map(|it| it.tick.unwrap()))
    };
    let (through, snags) = (ticks_of(Rule::PassedThrough, "Ball"), ticks_of(Rule::Snag, "Crate"));
    assert!(through == [noted("through")] && snags.contains(&noted("caught")), "{findings:#?}");
    assert_eq!(findings.len(), 1 + snags.len(), "{findings:#?}");
}

#[track_caller]
fn assert_is_sound(recording: &Recording) {
    assert_eq!(recording.notes().collect::<Vec<_>>(), [] as [&colliscope::recording::Note; 0]);
    let report = recording.check(&Default::default(), &CheckOptions::default(), &Progress::default()).unwrap();
    assert!(report.findings().is_empty() && recording.warnings().is_empty(), "{report} {:?}", recording.warnings());
    // Silence proves nothing unless there was much to judge.
    let moments: Vec<_> = recording.ticks().map(|tick| recording.at(tick)).collect();
    assert!(moments.iter().flat_map(|it| it.contacts()).filter(|contact| &*contact.body == "Player").count() > 50);
    assert!(moments.iter().flat_map(|it| it.queries()).filter(|query| query.stop().is_some()).count() > 100);
}

#[test]
fn in_rapier_a_ball_tunnels_and_a_crate_catches_and_their_twins_do_not() {
    let Some(example) = program("RAPIER_EXAMPLE") else { return };
    let run = |flags: &[&str]| {
        Recording::from_bytes("rapier", &Command::new(&example).args(flags).output().unwrap().stdout).unwrap()
    };
    assert_finds_each_mishap(&run(&[]));
    assert_is_sound(&run(&["--sound"]));
}

#[test]
fn in_godot_a_ball_tunnels_and_a_crate_catches_and_their_twins_do_not() {
    let Some(_) = program("GODOT") else { return };
    let folder = game("GodotPhysics3D");
    let faulty = record(folder.path(), "project.godot").unwrap();
    assert_finds_each_mishap(&faulty);
    assert_eq!(faulty.ticks(), 0..=149);
    let jumps = faulty.ticks().filter(|&tick| faulty.at(tick).bodies().any(|body| body.teleported));
    assert_eq!(jumps.collect::<Vec<_>>(), [110]);
    assert_is_sound(&record(folder.path(), "sound.tscn").unwrap());
    assert_eq!(folder.path().join("game").read_dir().unwrap().count(), 4, "the project is left as it was");

    fs::write(folder.path().join("game/broken.tscn"), "[gd_scene format=3]\n[node").unwrap();
    assert!(record(folder.path(), "broken.tscn").unwrap_err().contains("could not build the scene"));
    assert_is_sound(&Recording::open(folder.path().join("run.jsonl"), &Progress::default()).unwrap());
}

#[test]
fn the_addon_records_a_game_that_runs_by_itself_under_jolt() {
    let Some(godot) = program("GODOT") else { return };
    let folder = game("Jolt Physics");
    let (project, output) = (folder.path().join("game/project.godot"), folder.path().join("run.jsonl"));
    let addon = Godot::install_addon(&project, false).unwrap();
    let autoload = "[autoload]\nColliscope=\"*res://addons/colliscope/recorder.gd\"";
    fs::write(
        &project,
        format!("{}\n{autoload}\n[colliscope]\nrecording={output:?}\n", fs::read_to_string(&project).unwrap()),
    )
    .unwrap();
    let run = |scene: &str| {
        let mut command = Command::new(&godot);
        command
            .args(["--headless", "--fixed-fps", "60", "--quit-after", "150", "--path"])
            .arg(folder.path().join("game"));
        let said = command.arg("--log-file").arg(folder.path().join("log")).arg(scene).output().unwrap().stderr;
        assert!(!String::from_utf8_lossy(&said).contains("recorder.gd"), "{}", String::from_utf8_lossy(&said));
        Recording::open(&output, &Progress::default()).unwrap()
    };
    assert_is_sound(&run("sound.tscn"));
    assert!(findings_of(&run("faulty.tscn")).iter().any(|finding| finding.rule == Rule::PassedThrough));

    fs::write(addon.join("recorder.gd"), "# edited").unwrap();
    assert!(Godot::install_addon(&project, false).is_err() && Godot::install_addon(&project, true).is_ok());
}
