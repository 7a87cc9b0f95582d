//! Colliscope against tobj, parry3d, obvhs, Embree and f3d on the same meshes, in one run.

mod building;
mod characters;
mod cores;
mod embree;
mod frames;
mod heap;
#[path = "../../../../tests/query/oracle.rs"]
mod oracle;
mod parry;
mod processes;
mod queries;
mod rays;
mod report;
mod timing;

use std::path::PathBuf;
use std::process::ExitCode;

use colliscope_benches::workloads::{self, Workload};
use report::Report;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const GROUPS: [&str; 8] = ["load", "build", "queries", "open", "picture", "frames", "scaling", "cores"];

const USAGE: &str = "usage: peers [--only GROUP,...] [--on NAME,...] [--scale X] [--level FILE] [--colliscope PROGRAM] [--json FILE] [--keep FOLDER]

  --only        some of load, build, queries, open, picture, frames, scaling, cores; all by default
  --on          some of terrain, level and the name of --level; all by default
  --level       a real level to measure too, in all but frames, scaling and cores
  --scale       the workloads' size as a share of the standard one
  --colliscope  the release program for open, picture, frames and cores; target/release/colliscope by default
  --json        where the JSON goes; after the table by default
  --keep        a folder to leave the workloads' files in

Embree 4 is a peer where the system has it, or $EMBREE_LIBRARY names it.";

struct Options {
    groups: Vec<String>,
    /// Empty for all.
    workloads: Vec<String>,
    scale: f64,
    level: Option<PathBuf>,
    program: PathBuf,
    json: Option<PathBuf>,
    keep: Option<PathBuf>,
}

impl Options {
    fn parse(arguments: &[String]) -> Result<Self> {
        let program = [env!("CARGO_MANIFEST_DIR"), "..", "target", "release", "colliscope"].iter().collect();
        let mut options = Self {
            groups: GROUPS.map(String::from).into(),
            workloads: Vec::new(),
            scale: 1.0,
            level: None,
            program,
            json: None,
            keep: None,
        };
        for pair in arguments.chunks(2) {
            match (pair[0].as_str(), pair.get(1)) {
                ("--only", Some(groups)) => options.groups = groups.split(',').map(String::from).collect(),
                ("--on", Some(names)) => options.workloads = names.split(',').map(String::from).collect(),
                ("--level", Some(path)) => options.level = Some(path.into()),
                ("--scale", Some(scale)) => options.scale = scale.parse().map_err(|_| USAGE)?,
                ("--colliscope", Some(program)) => options.program = program.into(),
                ("--json", Some(path)) => options.json = Some(path.into()),
                ("--keep", Some(path)) => options.keep = Some(path.into()),
                _ => return Err(USAGE.into()),
            }
        }
        let known = options.groups.iter().all(|group| GROUPS.contains(&group.as_str()));
        if known && options.scale > 0.0 { Ok(options) } else { Err(USAGE.into()) }
    }

    fn wants(&self, group: &str) -> bool {
        self.groups.iter().any(|wanted| wanted == group)
    }
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let outcome = match arguments.as_slice() {
        [flag, file] if flag == processes::PEER_FLAG => processes::run_as_peer(file.as_ref()).map(|()| true),
        [flag, file] if flag == building::OPEN_FLAG => building::print_time_to_open(file.as_ref()).map(|()| true),
        _ => Options::parse(&arguments).and_then(|options| run(&options)),
    };
    match outcome {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::from(2)
        }
    }
}

/// Says whether all our answers were right.
fn run(options: &Options) -> Result<bool> {
    let folder = tempfile::tempdir()?;
    let mut report = Report::default();
    let real_level = options.level.as_deref().map(Workload::read).transpose()?;
    for workload in workloads::both(options.scale).chain(real_level) {
        if !options.workloads.is_empty() && !options.workloads.contains(&workload.name) {
            continue;
        }
        eprintln!("{}: {} triangles", workload.name, workload.triangles.len());
        report.start(&workload);
        if options.wants("build") {
            building::build(&workload, &mut report)?;
        }
        if options.wants("queries") {
            queries::compare(&workload, &mut report)?;
        }
        if options.groups.iter().all(|group| ["build", "queries"].contains(&group.as_str())) {
            continue;
        }
        let file = workload.write_obj(options.keep.as_deref().unwrap_or(folder.path()))?;
        if options.wants("load") {
            building::load(&file, &mut report)?;
        }
        if options.wants("open") {
            processes::first_query(&options.program, &file, &mut report)?;
        }
        if options.wants("picture") {
            processes::picture(&options.program, &file, &mut report)?;
        }
        if options.wants("frames") && workload.is_generated() {
            frames::compare(&options.program, &workload, &file, &mut report)?;
        }
        if options.wants("scaling") && workload.is_generated() {
            building::scaling(&workload, &file, &mut report)?;
        }
        if options.wants("cores") && workload.name == "terrain" {
            cores::compare(&options.program, &workload, &file, &mut report)?;
        }
    }
    print!("{report}");
    match &options.json {
        Some(path) => std::fs::write(path, format!("{:#}\n", report.json()))?,
        None => println!("\n{}", report.json()),
    }
    Ok(report.all_right())
}
