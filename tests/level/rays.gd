# Casts rays in a scene with Godot's own physics: godot --headless --script rays.gd -- SCENE RAYS.json HITS.json
# A hit is a point, null for a miss, or "inside" for a ray that starts in a solid.
extends SceneTree

var moving: Array[RID] = []


func _initialize() -> void:
	ResourceLoader.set_abort_on_missing_resources(false)
	root.add_child(load(OS.get_cmdline_user_args()[0]).instantiate())
	for node in root.find_children("*", "", true, false):
		node.set_script(null)
		if node is AnimationMixer:
			node.active = false
		if node is CharacterBody3D or node is PhysicalBone3D or node is RigidBody3D and not node.freeze:
			moving.append(node.get_rid())


func _physics_process(_delta: float) -> bool:
	if Engine.get_physics_frames() < 6:
		return false
	var hits := []
	for ray in JSON.parse_string(FileAccess.get_file_as_string(OS.get_cmdline_user_args()[1])):
		var query := PhysicsRayQueryParameters3D.create(Vector3(ray[0][0], ray[0][1], ray[0][2]), Vector3(ray[1][0], ray[1][1], ray[1][2]), 0xFFFFFFFF, moving)
		query.hit_from_inside = true
		var hit := root.world_3d.direct_space_state.intersect_ray(query)
		hits.append(null if hit.is_empty() else "inside" if hit.normal == Vector3.ZERO else [hit.position.x, hit.position.y, hit.position.z])
	FileAccess.open(OS.get_cmdline_user_args()[2], FileAccess.WRITE).store_string(JSON.stringify(hits))
	return true
