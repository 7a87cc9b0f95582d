//! The real window, on an X server of its own, driven by xdotool.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use crate::folder::{Folder, ROOM, Run};
use crate::picture::{ORANGE, Picture};

/// Only reached when the test is failing.
const GIVE_UP: Duration = Duration::from_secs(90);

struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

/// The server and its display. `screen` is its size and depth, and any other options.
fn x_server(screen: &str) -> (Process, String) {
    let mut server = Command::new("Xvfb");
    server.args(["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0"]).args(screen.split(' '));
    let mut server = Process(
        server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("Xvfb is installed by scripts/test"),
    );
    let display = format!(":{}", BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap());
    (server, display)
}

struct Window<'a> {
    folder: &'a Folder,
    display: String,
    messages: Receiver<String>,
    _program: Process,
    _server: Process,
}

impl<'a> Window<'a> {
    fn open(folder: &'a Folder, arguments: &str) -> Self {
        Self::open_on("1280x720x24", folder, arguments)
    }

    fn open_on(screen: &str, folder: &'a Folder, arguments: &str) -> Self {
        let (server, display) = x_server(screen);
        let mut program = folder.command(arguments);
        let mut program = Process(
            program.env("DISPLAY", &display).env("WINIT_X11_SCALE_FACTOR", "1").stderr(Stdio::piped()).spawn().unwrap(),
        );
        let (sender, messages) = channel();
        let stderr = BufReader::new(program.0.stderr.take().unwrap());
        std::thread::spawn(move || stderr.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        let window = Self { folder, display, messages, _program: program, _server: server };
        window.xdotool("search --sync --onlyvisible --name colliscope windowfocus --sync");
        window
    }

    fn xdotool(&self, commands: &str) {
        let mut xdotool = Command::new("timeout");
        xdotool
            .args([&GIVE_UP.as_secs().to_string(), "xdotool"])
            .args(commands.split(' '))
            .env("DISPLAY", &self.display);
        assert!(xdotool.status().unwrap().success(), "xdotool {commands}");
    }

    #[track_caller]
    fn wait_for(&self, words: &str) -> String {
        let mut messages = std::iter::from_fn(|| self.messages.recv_timeout(GIVE_UP).ok());
        messages.find(|message| message.contains(words)).unwrap_or_else(|| panic!("the window never said {words:?}"))
    }

    /// The screenshots make sure that a frame has seen each step, however slow the machine is.
    fn drag(&self, [from_x, from_y]: [u32; 2], [to_x, to_y]: [u32; 2]) {
        for step in [
            format!("mousemove {from_x} {from_y}"),
            "mousedown 1".into(),
            format!("mousemove {to_x} {to_y}"),
            "mouseup 1".into(),
        ] {
            self.xdotool(&step);
            self.screenshot();
        }
    }

    fn screenshot(&self) -> Picture {
        self.xdotool("key F12");
        let message = self.wait_for(".png");
        Picture::read(&self.folder.path(message.rsplit('/').next().unwrap()))
    }
}

#[test]
fn dragging_moves_the_probe_then_orbits_and_f12_never_overwrites() {
    let folder = Folder::new();
    folder.write("room-001.png", "taken");
    let window = Window::open(
        &folder,
        "room.obj --only mesh,probe --probe 0,1,0 --radius 0.4 --camera-position 0,5,12 --camera-focal-point 0,1,0",
    );
    let before = window.screenshot();
    assert_eq!((before.size, folder.read("room-001.png").as_str()), ([980, 644], "taken"));

    // The probe is in the middle of the viewport, which starts at 300.
    window.drag([790, 372], [890, 372]);
    let dragged = window.screenshot();
    let [left, _, right, _] = dragged.extent(ORANGE);
    assert!(left.midpoint(right).abs_diff(890 - 300) <= 3, "{left} {right}");
    assert!(dragged.setting("probe", "position")[0] > 1.0);
    assert_eq!(dragged.setting("camera", "position"), [0.0, 5.0, 12.0]);

    window.drag([400, 150], [550, 150]);
    let orbited = window.screenshot();
    assert!(orbited.setting("camera", "position")[0] < -5.0);
    assert_eq!(orbited.setting("probe", "position"), dragged.setting("probe", "position"));

    window.xdotool("key ctrl+z ctrl+s");
    window.wait_for("room.toml");
    assert_eq!(folder.picture("room.toml").setting("camera", "position"), orbited.setting("camera", "position"));
    assert_eq!(window.screenshot().setting("probe", "position"), [0.0, 1.0, 0.0]);
    folder.run("room-002.png -o again.png --reference room-002.png").exits(0);
}

#[test]
fn watch_follows_an_export_and_keeps_the_last_good_scene() {
    let folder = Folder::new();
    let window = Window::open(&folder, "room.obj --watch --probe 1,1,1 --only mesh");
    let before = window.screenshot();

    folder.write("room.obj", &ROOM[..ROOM.find("2 -2\no Wall1").unwrap()]);
    window.wait_for("is kept");
    assert_eq!(window.screenshot().differences(&before), 0);

    folder.write("export.tmp", format!("{}f 9 10 11\n", ROOM.replace("//2", "//1")));
    std::fs::rename(folder.path("export.tmp"), folder.path("room.obj")).unwrap();
    window.wait_for("Reloaded: 15 triangles");
    let changes = window.wait_for("Findings:");
    assert!(changes.contains("1 new (duplicate-") && changes.contains("1 gone (normal-mismatch-"), "{changes}");
    let after = window.screenshot();
    assert_eq!(after.setting("camera", "position"), before.setting("camera", "position"));
    assert_eq!(after.setting("probe", "position"), [1.0; 3]);

    // An exporter that stalls where the half that it has written is a sound file.
    let (floor, wall) = ROOM.split_at(ROOM.find("o Wall1").unwrap());
    let mut export = std::fs::File::create(folder.path("room.obj")).unwrap();
    export.write_all(floor.as_bytes()).unwrap();
    std::thread::sleep(Duration::from_secs(1));
    export.write_all(wall.as_bytes()).unwrap();
    drop(export);
    assert_eq!(window.wait_for("Reloaded"), "Reloaded: 14 triangles");
}

#[test]
fn a_16_bit_display_without_glx_is_enough_and_an_8_bit_one_is_refused_in_words() {
    let folder = Folder::new();
    let window = Window::open_on("1300x760x16 -extension GLX", &folder, "room.obj --only probe");
    assert!(window.screenshot().count(ORANGE) > 0);

    let (_server, display) = x_server("1300x760x8 -extension GLX");
    let run = Run::from(folder.command("room.obj").env("DISPLAY", display).output().unwrap());
    run.exits(2).says(&["OpenGL 3.3 is not available"]);
}

#[test]
fn watch_follows_a_buffer_in_a_subfolder() {
    let folder = Folder::new();
    let gltf = serde_json::json!({
        "asset": {"version": "2.0"}, "nodes": [{"mesh": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": "data/sheet.bin", "byteLength": 36}]
    });
    let corners = |x: f32| [0.0, 0.0, 0.0, 0.0, 0.0, 1.0, x, 0.0, 0.0].map(f32::to_le_bytes).concat();
    folder.write("sheet.gltf", gltf.to_string());
    folder.write("data/sheet.bin", corners(1.0));
    let window = Window::open(&folder, "sheet.gltf --watch --only mesh");
    let before = window.screenshot();
    folder.write("data/sheet.bin", corners(0.5));
    window.wait_for("Reloaded");
    assert!(window.screenshot().differences(&before) > 1000);
}
