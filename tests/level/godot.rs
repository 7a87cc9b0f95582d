//! Godot scenes, held against the engine itself. These need `$GODOT`, which `scripts/get-godot` can provide.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use colliscope::check::{CheckOptions, Rule};
use colliscope::glam::{DVec3, dvec3};
use colliscope::import::{self, Godot};
use colliscope::level::{BodyKind, Level, LevelOptions};
use colliscope::{Progress, World};
use fastrand::Rng;
use serde_json::{Value, json};

use crate::support::{direction, point};
use crate::{body, census, folder_from, in_project, read};

/// A copy of our project, and a cache for it.
struct Project {
    folder: tempfile::TempDir,
    godot: Godot,
}

impl Project {
    fn new(engine: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("game")).unwrap();
        for file in in_project("tests/godot").read_dir().unwrap().map(Result::unwrap) {
            let text = fs::read_to_string(file.path()).unwrap().replace("GodotPhysics3D", engine);
            fs::write(folder.path().join("game").join(file.file_name()), text).unwrap();
        }
        let mut godot = Godot::default();
        godot.cache = Some(folder.path().join("cache"));
        Self { folder, godot }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join("game").join(name)
    }

    fn open(&self, name: &str) -> Result<Level, String> {
        let model = self.godot.load(self.path(name), &Progress::default()).map_err(|error| error.to_string())?;
        assert!(model.warnings.iter().all(|it| it.contains("opposite distance")), "{:?}", model.warnings);
        Ok(model.into_level(&LevelOptions::default(), &Progress::default()).unwrap())
    }

    fn edit(&self, name: &str, from: &str, to: &str) {
        let text = fs::read_to_string(self.path(name)).unwrap();
        assert!(text.contains(from));
        fs::write(self.path(name), text.replace(from, to)).unwrap();
    }

    /// Every file outside `.godot`.
    fn files(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let paths = self.path("").read_dir().unwrap().map(|file| file.unwrap().path()).filter(|path| path.is_file());
        paths.map(|path| (path.clone(), fs::read(path).unwrap())).collect()
    }
}

/// The copy that was imported.
fn imported(cache: &Path) -> PathBuf {
    cache.read_dir().unwrap().next().unwrap().unwrap().path().join("project")
}

fn run_godot(program: &Path, project: &Path, arguments: &[&str]) {
    let mut command = Command::new(program);
    command.arg("--headless").arg("--path").arg(project).args(arguments).stdout(Stdio::null()).stderr(Stdio::null());
    command.status().unwrap();
}

/// Of 2,000 rays that are aimed at fixed bodies and start outside them, how many end within 3 cm of Godot's own.
fn agreeing_rays(program: &Path, project: &Path, scene: &str, level: &Level) -> usize {
    let solids: Vec<_> = level.bodies().iter().filter(|body| body.is_solid() && body.layers != 0).collect();
    let mut rng = Rng::with_seed(15);
    let ray = |_| {
        let bounds = solids[rng.usize(..solids.len())].bounds;
        let aim = bounds.center() + point(&mut rng, 0.5) * bounds.size();
        let away = direction(&mut rng) * bounds.size().length().clamp(2.0, 50.0);
        [aim + away, aim - away].map(|end| end.as_vec3().as_dvec3())
    };
    let rays: Vec<[DVec3; 2]> = (0..5000).map(ray).collect();
    let scratch = tempfile::tempdir().unwrap();
    let [asked, answered] = ["rays.json", "hits.json"].map(|name| scratch.path().join(name));
    fs::write(&asked, json!(rays).to_string()).unwrap();
    let script = in_project("tests/level/rays.gd");
    let [script, asked_name, answered_name] = [&script, &asked, &answered].map(|path| path.to_str().unwrap());
    run_godot(program, project, &["--quit-after", "600", "--script", script, "--", scene, asked_name, answered_name]);

    let hits: Vec<Value> = serde_json::from_slice(&fs::read(answered).unwrap()).unwrap();
    let outside: Vec<_> = rays.iter().zip(hits).filter(|(_, hit)| hit != "inside").take(2000).collect();
    assert!(outside.len() == 2000 && outside.iter().filter(|(_, hit)| !hit.is_null()).count() > 1000);
    // Every layer but the last, since all 32 would take in the bodies that are on none.
    let agrees = |&([from, to], ref theirs): &(&[DVec3; 2], Value)| match (
        level.queries(u32::MAX >> 1).ray(*from, *to),
        serde_json::from_value::<Option<DVec3>>(theirs.clone()).unwrap(),
    ) {
        (Some(ours), Some(theirs)) => ours.point.distance(theirs) <= 0.03,
        (ours, theirs) => ours.is_none() && theirs.is_none(),
    };
    outside.iter().filter(|ray| agrees(ray)).count()
}

fn holds_against_the_engine(engine: &str) -> Option<Project> {
    let (program, project) = (folder_from("GODOT")?, Project::new(engine));
    let before = project.files();
    let level = project.open("project.godot").unwrap();
    assert!(project.files() == before && !project.path(".godot").exists());
    let mut found = census(&level);
    found.sort();
    let expected = "Arch/Stones/StaticBody3D: fixed mesh, Barrel: moving cylinder, Carved: fixed mesh, CrateA: fixed box, \
        CrateB: fixed box, Deep: fixed plane, Floor: fixed box, Grid: fixed box, Grid: fixed box, Grid: fixed box, \
        Hills: fixed heightfield, Lava: trigger box, Lift/Shape: fixed box, Player: moving capsule, Props/Ball: fixed sphere, \
        Props/Box: fixed box, Props/Drum: fixed cylinder, Props/Fence: fixed mesh, Props/Pill: fixed capsule, \
        Props/Rock: fixed hull, Props/Sheet: fixed mesh";
    assert_eq!(found.join(", "), expected);
    assert_eq!(["Lift/Shape", "Lava"].map(|name| body(&level, name).layers), [6, 8]);
    assert_eq!(["Props/Sheet", "Props/Fence"].map(|name| body(&level, name).one_sided), [true, false]);
    assert_eq!(body(&level, "Barrel").bounds.center().y, 4.0, "it has not begun to fall");
    let seen: Vec<_> =
        level.bodies().iter().filter(|body| body.seen).map(|body| (body.name.as_str(), body.kind)).collect();
    assert!(
        seen.len() == 9
            && seen.contains(&("Barrel/Mesh", BodyKind::Moving))
            && seen.contains(&("Carved", BodyKind::Fixed)),
        "{seen:?}"
    );
    let player = level.player().unwrap();
    assert_eq!(player.spawns, [dvec3(1.0, 0.0, 3.0)]);
    assert_eq!((player.radius, player.height, player.slope, player.mask), (Some(0.3), Some(1.6), Some(40.0), Some(3)));

    let agreeing = agreeing_rays(&program, &imported(project.godot.cache.as_ref().unwrap()), "res://yard.tscn", &level);
    eprintln!("{engine}: {agreeing} of 2000");
    assert!(agreeing >= 1980, "{agreeing} of 2000");
    crate::export::assert_survives(&level);
    Some(project)
}

#[test]
fn under_godot_physics_it_agrees_and_follows_edits() {
    let Some(mut project) = holds_against_the_engine("GodotPhysics3D") else { return };
    let (program, missing) = (project.godot.program.clone(), Some(PathBuf::from("no-such-godot")));
    project.godot.program = missing.clone();
    assert!(project.open("project.godot").is_ok(), "an unchanged scene needs no Godot");
    project.edit("crate.tscn", "Vector3(1, 1, 1)", "Vector3(1, 3.5, 1)");
    assert!(project.open("project.godot").unwrap_err().contains("there is no program no-such-godot"));

    project.godot.program = program;
    project.edit("arch.gltf", "Stones-col", "Stones-convcol");
    let level = project.open("project.godot").unwrap();
    assert_eq!(
        (body(&level, "CrateA").bounds.size().y, body(&level, "Arch/Stones/StaticBody3D").shape.name()),
        (3.5, "hull")
    );

    project.edit("yard.tscn", "[node name=\"Floor\"", "[node name=\"Floor");
    let error = project.open("yard.tscn").unwrap_err();
    assert!(error.contains("could not build") && error.contains("Parse Error"), "{error}");
}

#[test]
fn under_jolt_it_agrees_and_scripts_run_only_when_asked() {
    let Some(mut project) = holds_against_the_engine("Jolt Physics") else { return };
    project.godot.run_scripts = Some(0.2);
    assert!(census(&project.open("yard.tscn").unwrap()).contains(&"Built: fixed box".to_owned()));

    // A project that its own editor has imported is read where it lies.
    let imported_here = Project::new("Jolt Physics");
    run_godot(&folder_from("GODOT").unwrap(), &imported_here.path(""), &["--import"]);
    let before = imported_here.files();
    assert_eq!(census(&imported_here.open("yard.tscn").unwrap()).len(), 21);
    assert!(imported_here.files() == before && !imported(imported_here.godot.cache.as_ref().unwrap()).exists());
}

#[test]
fn what_is_drawn_as_light_is_no_missing_wall_and_stays_so_when_exported() {
    let Some(_) = folder_from("GODOT") else { return };
    let level = Project::new("Jolt Physics").open("lights.tscn").unwrap();
    let mut options = CheckOptions::default();
    options.rules = vec![Rule::WalkThrough];
    for level in [&level, &read("saved.glb", level.to_glb(&World::default())).0] {
        let report = level.check(&options, &Progress::default()).unwrap();
        let mut found: Vec<_> = report.findings().iter().map(|it| format!("{} {}", it.severity, it.parts[0])).collect();
        found.sort();
        let expected = "error Cutout, error Flat, error Glass, error Water, warning Glow, warning Haze, warning Shaft";
        assert_eq!(found.join(", "), expected);
    }
}

/// `$COLLISCOPE_GODOT_SCENES` lists scenes as `PATH` lists folders.
#[test]
fn public_scenes_agree_with_the_engine() {
    let Some((scenes, program)) = folder_from("COLLISCOPE_GODOT_SCENES").zip(folder_from("GODOT")) else { return };
    for scene in std::env::split_paths(&scenes) {
        let project = scene.ancestors().find(|folder| folder.join("project.godot").exists()).unwrap();
        if !project.join(".godot").exists() {
            run_godot(&program, project, &["--import"]);
        }
        let model = Godot::default().load(&scene, &Progress::default()).unwrap();
        let level = model.into_level(&LevelOptions::default(), &Progress::default()).unwrap();
        let name = format!("res://{}", scene.strip_prefix(project).unwrap().display());
        let agreeing = agreeing_rays(&program, project, &name, &level);
        eprintln!("{}: {} bodies, {agreeing} of 2000", scene.display(), census(&level).len());
        assert!(agreeing >= 1980);
    }
}

#[test]
fn what_is_no_godot_4_project_says_so_and_a_plain_load_starts_nothing() {
    let project = Project::new("");
    assert!(import::load(project.path("yard.tscn")).unwrap_err().to_string().contains("import::Godot"));
    project.edit("project.godot", "config_version=5", "config_version=4");
    assert!(project.open("yard.tscn").unwrap_err().contains("Godot 3"));
    fs::remove_file(project.path("project.godot")).unwrap();
    assert!(project.open("yard.tscn").unwrap_err().contains("no folder above it has a project.godot"));
}

#[cfg(target_os = "linux")]
#[test]
fn an_old_program_is_refused_and_one_that_hangs_is_stopped_with_all_that_it_started() {
    let mut project = Project::new("");
    let (script, child) = (project.folder.path().join("godot"), project.folder.path().join("child"));
    let pretend = |version: &str| {
        let text = format!(
            "#!/bin/sh\n[ $1 = --version ] && exec echo {version}\necho 'ERROR: stuck on a lock'\nsleep 100 &\necho $! >{}\nwait\n",
            child.display()
        );
        // Written by another process, since a file that this one has open cannot be run by its other threads.
        Command::new("sh")
            .args(["-c", "printf %s \"$1\" >\"$0\"; chmod +x \"$0\""])
            .arg(&script)
            .arg(text)
            .status()
            .unwrap();
    };
    (project.godot.program, project.godot.time_limit) = (Some(script.clone()), Duration::from_secs(2));
    pretend("3.6.stable.official");
    assert!(project.open("yard.tscn").unwrap_err().contains("says \"3.6.stable.official\""));

    pretend("4.4.1.stable.official");
    let error = project.open("yard.tscn").unwrap_err();
    assert!(error.contains("not finished after 2 s") && error.contains("stuck on a lock"), "{error}");
    let (status, started) = (format!("/proc/{}/status", fs::read_to_string(child).unwrap().trim()), Instant::now());
    while fs::read_to_string(&status).is_ok_and(|status| !status.contains("zombie")) {
        assert!(started.elapsed() < Duration::from_secs(30), "its child lives on");
        std::thread::sleep(Duration::from_millis(20));
    }
}
