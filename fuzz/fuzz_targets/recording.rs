#![no_main]

use colliscope::check::{CheckOptions, Rule};
use colliscope::recording::{Reader, Recording};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let is_printable = |text: &str| !text.contains(char::is_control);
    let places = |recording: Recording| Vec::from_iter(recording.at(u64::MAX).bodies().map(|body| body.at));
    let whole = Recording::from_bytes("fuzz.jsonl", bytes).map_err(|error| error.to_string());
    let mut reader = Reader::new("fuzz.jsonl");
    let in_pieces = bytes.chunks(7).try_for_each(|piece| reader.feed(piece)).and_then(|()| reader.finish());
    assert_eq!(whole.clone().map(places), in_pieces.map(places).map_err(|error| error.to_string()));

    let Ok(recording) = whole.inspect_err(|error| assert!(is_printable(error))) else { return };
    assert!(recording.warnings().iter().all(|warning| is_printable(warning)));
    // A level would be read from the disk.
    if recording.level_files().is_empty() {
        let mut options = CheckOptions::default();
        options.world = recording.world();
        options.rules = vec![Rule::PassedThrough, Rule::Sunk, Rule::Snag, Rule::WrongAnswer];
        let report = recording.check(&Default::default(), &options, &Default::default()).unwrap();
        for finding in report.findings() {
            assert!(is_printable(&finding.message) && finding.position.is_finite() && finding.size.is_finite());
            assert!(recording.ticks().contains(&finding.tick.unwrap()));
        }
    }
});
