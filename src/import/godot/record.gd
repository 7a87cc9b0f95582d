# Runs a scene with its scripts, and the recorder beside it.
#
#   godot --path PROJECT --script record.gd -- JOB.json
extends SceneTree

var job: Dictionary
var recorder: Node
var has_started := false
var guard := Thread.new()


func _init() -> void:
	# The add-on then leaves the starting to us.
	Engine.set_meta("colliscope_record", true)
	# colliscope holds our standard input open. However it ends, and whatever hangs here, we end too.
	guard.start(func() -> void:
		OS.callv("read_string_from_stdin", [1024] if Engine.get_version_info().hex >= 0x040400 else [])
		OS.kill(OS.get_process_id()))


func _initialize() -> void:
	job = JSON.parse_string(FileAccess.get_file_as_string(OS.get_cmdline_user_args()[0]))
	var path: String = job.scene if job.scene != null else ProjectSettings.get_setting("application/run/main_scene", "")
	var packed := load(path) as PackedScene if not path.is_empty() else null
	var scene := packed.instantiate() if packed != null else null
	var driver := load(job.driver) as GDScript if job.driver != null else null
	if scene == null or job.driver != null and (driver == null or not driver.can_instantiate()):
		finish("no main scene" if path.is_empty() else "failed")
		return
	recorder = root.get_node_or_null("Colliscope")
	if recorder == null or not recorder.has_method("teleported"):
		recorder = load(job.recorder).new()
		recorder.name = "Colliscope"
		root.add_child(recorder)
	root.add_child(scene)
	current_scene = scene
	if driver != null:
		root.add_child(driver.new())


func _physics_process(_delta: float) -> bool:
	if not has_started:
		has_started = true
		if recorder.start(job.output) != OK:
			finish("failed")
		FileAccess.open(job.started, FileAccess.WRITE).close()
	if job.ticks != null:
		# A paused game records nothing, and would never get there.
		job.ticks -= 1
		if job.ticks < 0:
			finish("done")
	return false


func _finalize() -> void:
	finish("done")


func finish(how: String) -> void:
	if is_instance_valid(recorder):
		recorder.stop()
	var file := FileAccess.open(job.ending, FileAccess.WRITE)
	file.store_string(how)
	file.close()
	# A normal exit would wait for the guard.
	OS.kill(OS.get_process_id())
