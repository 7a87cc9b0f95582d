@tool
extends EditorPlugin


func _enable_plugin() -> void:
	add_autoload_singleton("Colliscope", "res://addons/colliscope/recorder.gd")


func _disable_plugin() -> void:
	remove_autoload_singleton("Colliscope")
