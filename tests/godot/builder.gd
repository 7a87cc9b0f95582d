extends Node3D
## Builds a part of the level when the game starts.


func _ready() -> void:
	var body := StaticBody3D.new()
	body.name = "Built"
	body.position = Vector3(0, 5, -12)
	var shape := CollisionShape3D.new()
	shape.shape = BoxShape3D.new()
	body.add_child(shape)
	add_child(body)
