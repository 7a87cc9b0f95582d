# Times what the recorder adds to a tick of 200 rigid bodies, all of which move and turn.
extends Node

const BODIES := 200
const SETTLING := 30
const TICKS := 600

var started := 0
var times := []


func _ready() -> void:
	for number in BODIES:
		var body := RigidBody3D.new()
		var holder := CollisionShape3D.new()
		holder.shape = BoxShape3D.new()
		body.add_child(holder)
		body.position = Vector3(3 * number, 0, 0)
		body.angular_velocity = Vector3(1, 2, 3)
		body.gravity_scale = 0.1
		add_child(body)
	# One node runs just before the recorder, and this one just after it.
	var first := First.new()
	first.process_physics_priority = (1 << 30) - 1
	add_child(first)
	process_physics_priority = (1 << 30) + 1


class First extends Node:
	func _physics_process(_delta: float) -> void:
		get_parent().started = Time.get_ticks_usec()


func _physics_process(_delta: float) -> void:
	times.append((Time.get_ticks_usec() - started) / 1000.0)
	if times.size() == SETTLING + TICKS:
		var sorted := times.slice(SETTLING)
		sorted.sort()
		var figures := [BODIES, sorted[TICKS / 2], sorted[TICKS * 95 / 100]]
		get_tree().call_group("colliscope", "note", "recording %d bodies adds %.2f ms to the median tick, and %.2f ms at the 95th percentile" % figures)
		get_tree().quit()
