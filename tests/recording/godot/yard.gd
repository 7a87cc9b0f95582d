# A ball flies at a thin wall, and a crate slides over a floor. Round them is all that a sound game does and that
# must raise nothing. The game notes each mishap when it sees it, for the test to hold the findings against.
extends Node3D

@export var is_sound := false

var ticks := 0
var ball: RigidBody3D
var crate: RigidBody3D
var player: CharacterBody3D
var rider: CharacterBody3D
var lift: AnimatableBody3D
var door: StaticBody3D
var noted := {}


func _ready() -> void:
	add(StaticBody3D.new(), "Ground", box(60, 1, 20), Vector3(0, -0.5, 14))
	add(StaticBody3D.new(), "Wall", box(0.1, 4, 4), Vector3(8, 2, -4))
	ball = add(RigidBody3D.new(), "Ball", sphere(0.1), Vector3(-10, 2, -4))
	ball.linear_velocity = Vector3(200, 0, 0)
	ball.gravity_scale = 0
	ball.continuous_cd = is_sound

	for tile in 1 if is_sound else 12:
		add(StaticBody3D.new(), "Tile%d" % tile, box(24 if is_sound else 2, 1, 4), Vector3(0 if is_sound else 2 * tile - 11, -0.5, 0))
	crate = add(RigidBody3D.new(), "Crate", box(1, 1, 1), Vector3(-11, 0.8, 0))
	crate.physics_material_override = PhysicsMaterial.new()
	crate.physics_material_override.friction = 0
	crate.linear_velocity = Vector3(6, -2, 0)
	crate.linear_damp_mode = RigidBody3D.DAMP_MODE_REPLACE
	crate.contact_monitor = true
	crate.max_contacts_reported = 8

	# The player walks through a wall on another layer and a door that opens, up a ramp into a real wall, and respawns.
	player = add(CharacterBody3D.new(), "Player", CapsuleShape3D.new(), Vector3(-8, 0, 8), Vector3.UP)
	add(StaticBody3D.new(), "Curtain", box(0.1, 4, 4), Vector3(-6, 2, 8)).collision_layer = 2
	door = add(StaticBody3D.new(), "Door", box(0.1, 4, 4), Vector3(-4, 2, 8))
	add(StaticBody3D.new(), "Ramp", box(4, 0.2, 4), Vector3(0, 0.3, 8)).rotation.z = 0.2
	var fence := CSGBox3D.new()
	fence.name = "Fence"
	fence.use_collision = true
	fence.size = Vector3(0.2, 6, 4)
	fence.position = Vector3(2, 2, 8)
	add_child(fence)
	var eye := RayCast3D.new()
	eye.position = Vector3.UP
	eye.target_position = Vector3(5, -1.5, 0)
	player.add_child(eye)
	var feeler := ShapeCast3D.new()
	feeler.shape = sphere(0.3)
	feeler.position = Vector3(0, 1.5, 0)
	feeler.target_position = Vector3(3, 0, 0.5)
	player.add_child(feeler)

	lift = add(AnimatableBody3D.new(), "Lift", box(3, 0.2, 3), Vector3(0, 0.2, 16))
	rider = add(CharacterBody3D.new(), "Rider", CylinderShape3D.new(), Vector3(0, 0.4, 16), Vector3.UP)
	add(Area3D.new(), "Checkpoint", box(1, 3, 3), Vector3(-2, 1.5, 8))
	add(RigidBody3D.new(), "Barrel", CylinderShape3D.new(), Vector3(8, 4, 16)).rotation.x = 1.2


func _physics_process(delta: float) -> void:
	player.velocity = Vector3(7, player.velocity.y - 20 * delta, 0)
	player.move_and_slide()
	rider.velocity.y -= 20 * delta
	rider.move_and_slide()
	lift.position.y += 2 * delta
	door.get_child(0).disabled = ticks > 35
	if ticks == 110:
		player.position = Vector3(-8, 0.1, 8)
	var down := PhysicsRayQueryParameters3D.create(Vector3(1, 9, 17), Vector3(1, -1, 17))
	get_tree().call_group("colliscope", "ray", down, get_world_3d().direct_space_state.intersect_ray(down))
	note_once("through", ball.position.x > 8)
	note_once("caught", crate.linear_velocity.x < 5.5)
	ticks += 1


func note_once(text: String, has_happened: bool) -> void:
	if has_happened and not noted.has(text):
		noted[text] = true
		get_tree().call_group("colliscope", "note", text)


func add(body: CollisionObject3D, named: String, shape: Shape3D, at: Vector3, offset := Vector3.ZERO) -> CollisionObject3D:
	var holder := CollisionShape3D.new()
	holder.shape = shape
	holder.position = offset
	body.name = named
	body.position = at
	body.add_child(holder)
	add_child(body)
	return body


func box(x: float, y: float, z: float) -> Shape3D:
	var shape := BoxShape3D.new()
	shape.size = Vector3(x, y, z)
	return shape


func sphere(radius: float) -> Shape3D:
	var shape := SphereShape3D.new()
	shape.radius = radius
	return shape
