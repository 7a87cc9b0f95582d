#![no_main]

use colliscope_fuzz::load;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // The reader's fast path takes only lines with 264 bytes after their start. Blank lines at the
    // end bring more lines its way, which must change nothing.
    let [plain, padded] = [&b"\n"[..], &[b'\n'; 300]].map(|end| load("fuzz.obj", &[b"v 0 0 0\n", bytes, end].concat()));
    // At one exact length any bytes are a binary STL, whose triangles come from no line.
    let [plain, padded] = [plain, padded].map(|triangles| triangles.filter(|triangles| triangles[0].2.is_some()));
    if let (Some(plain), Some(padded)) = (plain, padded) {
        assert_eq!(plain, padded);
    }
});
