# Plays any game that has the usual actions, at random but always alike.
extends Node

const HELD := ["move_left", "move_right", "move_forward", "move_back"]
const TAPPED := {"jump": 0.5, "shoot": 0.3, "reset_position": 0.02}

var random := RandomNumberGenerator.new()
var ticks := 0


func _ready() -> void:
	random.seed = 1


func _physics_process(_delta: float) -> void:
	var beat := roundi(Engine.physics_ticks_per_second / 4.0)
	for action: String in HELD if ticks % (3 * beat) == 0 else []:
		hold(action, random.randf() < 0.4)
	for action: String in TAPPED if ticks % beat == 0 else []:
		hold(action, random.randf() < TAPPED[action])
	ticks += 1


func hold(action: String, is_held: bool) -> void:
	if InputMap.has_action(action):
		if is_held:
			Input.action_press(action)
		else:
			Input.action_release(action)
