#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| drop(colliscope_fuzz::load("fuzz.ply", bytes)));
