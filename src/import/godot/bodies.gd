# Builds a scene in Godot, and writes what its physics server then holds, with the visible meshes, as a GLB file.
#
#   godot --headless --path PROJECT --script bodies.gd -- JOB.json
#
# The job names the scene and the two files to write: the GLB, and a report in JSON.
extends SceneTree

const BODIES := "KHR_physics_rigid_bodies"
## CSG and GridMap nodes make their bodies a few frames after they enter the tree.
const SETTLING_FRAMES := 4
## The width of the box in which bodies that have no node are looked for.
const WORLD_SIZE := 200000.0

var job: Dictionary
var report := {"uses": [], "missing": [], "stale": [], "warnings": []}
var scene: Node
var frames_left := SETTLING_FRAMES
var guard := Thread.new()
## The kind of each rigid body before it was frozen.
var kinds := {}
## A space of its own, with one plane in it, for `planes_are_mirrored`.
var trial_space: RID

var gltf := {"nodes": [], "meshes": [], "accessors": [], "bufferViews": [], "materials": []}
var shown := []
var shapes := []
var masks := []
var binary := PackedByteArray()
var known := {}


func _init() -> void:
	# colliscope holds our standard input open. However it ends, and whatever hangs here, we end too.
	guard.start(func() -> void:
		OS.callv("read_string_from_stdin", [1024] if Engine.get_version_info().hex >= 0x040400 else [])
		OS.kill(OS.get_process_id()))


func _initialize() -> void:
	job = JSON.parse_string(FileAccess.get_file_as_string(OS.get_cmdline_user_args()[0]))
	if job.seconds == null:
		strip(root)
	else:
		frames_left += int(job.seconds * Engine.physics_ticks_per_second)
	set_up_trial()
	build()
	if scene == null:
		finish()


func _physics_process(_delta: float) -> bool:
	frames_left -= 1
	if frames_left == 0:
		# An error ends only the function that it is in, so we always get to finish.
		report["done"] = write_level()
		finish()
	return false


func finish() -> void:
	var file := FileAccess.open(job.report, FileAccess.WRITE)
	file.store_string(JSON.stringify(report))
	file.close()
	# A normal exit would run the game's own code once more, and wait for the guard.
	OS.kill(OS.get_process_id())


# Building the scene

func build() -> void:
	var path := plain_path(job.scene if job.scene != null else ProjectSettings.get_setting("application/run/main_scene", ""))
	if path.is_empty():
		report["has_no_main_scene"] = true
		report["needs_import"] = job.checks_import
		return
	note_use(path)
	if job.checks_import and (report.has("needs_import") or not report.stale.is_empty()):
		report["needs_import"] = true
		return
	ResourceLoader.set_abort_on_missing_resources(false)
	var packed := load(path) as PackedScene
	scene = packed.instantiate() if packed != null else null
	if scene == null:
		return
	if job.seconds == null:
		strip(scene)
	root.add_child(scene)
	current_scene = scene


## Takes away all that would move or change the scene.
func strip(node: Node) -> void:
	node.set_script(null)
	if node is RigidBody3D:
		kinds[node] = kind_of(node)
		node.freeze = true
	elif node is AnimationPlayer:
		node.autoplay = ""
	elif node is AnimationTree:
		node.active = false
	for child in node.get_children():
		strip(child)


func plain_path(reference: String) -> String:
	var pieces := reference.split("::")
	var id := ResourceUID.text_to_id(pieces[0]) if pieces[0].begins_with("uid://") else ResourceUID.INVALID_ID
	if id != ResourceUID.INVALID_ID and ResourceUID.has_id(id):
		return ResourceUID.get_id_path(id)
	if not pieces[0].begins_with("uid://"):
		return pieces[0]
	return pieces[2] if pieces.size() > 2 else ""


## Lists a file and all that it uses, and notes those that are missing or have changed since they were imported.
func note_use(path: String) -> void:
	if path.is_empty() or known.has(path):
		return
	known[path] = true
	report.uses.append(path)
	if not FileAccess.file_exists(path):
		report.missing.append(path)
		return
	if FileAccess.file_exists(path + ".import"):
		note_import(path)
	elif not ResourceLoader.exists(path) and path.get_extension() != "cs":
		report["needs_import"] = true
	if ResourceLoader.exists(path):
		for reference in ResourceLoader.get_dependencies(path):
			note_use(plain_path(reference))


func note_import(path: String) -> void:
	var inputs := [path, path + ".import"]
	if path.get_extension() == "gltf":
		var json: Variant = JSON.parse_string(FileAccess.get_file_as_string(path))
		for buffer in json.get("buffers", []) if json is Dictionary else []:
			if not buffer.get("uri", "data:").begins_with("data:"):
				inputs.append(path.get_base_dir().path_join(buffer.uri.uri_decode()).simplify_path())
	report.uses.append_array(inputs.slice(1))
	var settings := ConfigFile.new()
	settings.load(path + ".import")
	for made in settings.get_value("deps", "dest_files", []):
		var when := FileAccess.get_modified_time(made) if FileAccess.file_exists(made) else 0
		# The import settings are written a moment after what they make.
		if inputs.any(func(input: String) -> bool: return FileAccess.get_modified_time(input) > when + (2 if input == inputs[1] else 0)):
			report.stale.append(made)


# Reading the world

func write_level() -> bool:
	if not is_instance_valid(scene):
		scene = current_scene
	var nodes := root.find_children("*", "Node3D", true, false).filter(
		func(node: Node3D) -> bool: return node.get_world_3d() == root.find_world_3d())
	var listed: Array[RID] = []
	for node in nodes:
		if node is CollisionObject3D:
			listed.append(node.get_rid())
			add_body(node.get_rid(), node)
		elif node is SoftBody3D:
			listed.append(node.get_physics_rid())
			report.warnings.append("left out the soft body %s" % name_of(node))
		if node.is_visible_in_tree():
			add_looks(node)
	add_bodies_without_nodes(listed)
	return save({"isComplete": true}.merged(player_among(nodes)))


func add_bodies_without_nodes(listed: Array[RID]) -> void:
	var query := PhysicsShapeQueryParameters3D.new()
	query.shape = BoxShape3D.new()
	query.shape.size = Vector3.ONE * WORLD_SIZE
	var found := []
	while true:
		query.exclude = listed
		var hits := root.find_world_3d().direct_space_state.intersect_shape(query, 32)
		if hits.is_empty():
			break
		for hit in hits:
			if hit.rid not in listed:
				listed.append(hit.rid)
				found.append(hit)
	# The order in which they were made, which is the same under either physics engine.
	found.sort_custom(func(a: Dictionary, b: Dictionary) -> bool: return a.rid < b.rid)
	for hit in found:
		add_body(hit.rid, hit.collider as Node)


func add_body(rid: RID, node: Node) -> void:
	var prefix := "area_" if node is Area3D else "body_"
	var ask := func(what: String, more := []) -> Variant: return PhysicsServer3D.callv(prefix + what, [rid] + more)
	if not ask.call("get_space").is_valid():
		return
	var place: Transform3D = ask.call("get_transform") if node is Area3D else ask.call("get_state", [PhysicsServer3D.BODY_STATE_TRANSFORM])
	var kind := kind_of(node)
	if node is not CollisionObject3D and PhysicsServer3D.body_get_mode(rid) > PhysicsServer3D.BODY_MODE_KINEMATIC:
		kind = "moving"
	var count: int = ask.call("get_shape_count")
	for index in count:
		var named := node
		if node is CollisionObject3D:
			var holder: int = node.shape_find_owner(index)
			if node.is_shape_owner_disabled(holder):
				continue
			if count > 1 and node.shape_owner_get_owner(holder) is Node:
				named = node.shape_owner_get_owner(holder)
		var shape: RID = ask.call("get_shape", [index])
		if not known.has(shape):
			known[shape] = describe_shape(shape)
		if known[shape].is_empty():
			if kind == "fixed":
				report.warnings.append("left out a shape of %s that is empty or is only a ray" % name_of(named))
			continue
		var layers: int = ask.call("get_collision_layer")
		if layers not in masks:
			masks.append(layers)
		var collider: Dictionary = known[shape].collider.merged({"collisionFilter": masks.find(layers)})
		var physics := {"trigger": collider} if kind == "trigger" else {"collider": collider}
		if kind == "moving":
			physics["motion"] = {}
		add_node(name_of(named), place * ask.call("get_shape_transform", [index]) * known[shape].place, {"extensions": {BODIES: physics}})


func kind_of(node: Node) -> String:
	if kinds.has(node):
		return kinds[node]
	if node is Area3D:
		return "trigger"
	if node is CharacterBody3D or node is PhysicalBone3D or node is RigidBody3D and not node.freeze:
		return "moving"
	return "fixed"


func name_of(node: Node) -> String:
	if node == null:
		return "a body with no node"
	if node == scene:
		return node.name
	return str((scene if scene != null and scene.is_ancestor_of(node) else root).get_path_to(node))


## The collider of a shape, and its place in the shape's space. It is empty for one that has no surface.
func describe_shape(shape: RID) -> Dictionary:
	var data: Variant = PhysicsServer3D.shape_get_data(shape)
	var place := Transform3D.IDENTITY
	var collider := {}
	match PhysicsServer3D.shape_get_type(shape):
		PhysicsServer3D.SHAPE_BOX:
			collider = primitive("box", {"size": [2 * data.x, 2 * data.y, 2 * data.z]})
		PhysicsServer3D.SHAPE_SPHERE:
			collider = primitive("sphere", {"radius": data})
		PhysicsServer3D.SHAPE_CAPSULE:
			collider = primitive("capsule", {"radiusBottom": data.radius, "radiusTop": data.radius, "height": maxf(data.height - 2 * data.radius, 0)})
		PhysicsServer3D.SHAPE_CYLINDER:
			collider = primitive("cylinder", {"radiusBottom": data.radius, "radiusTop": data.radius, "height": data.height})
		PhysicsServer3D.SHAPE_WORLD_BOUNDARY:
			collider = primitive("plane", {}).merged({"extras": {"oneSided": true}})
			place = Transform3D(Basis(Quaternion(Vector3.UP, data.normal.normalized())), data.normalized().get_center())
			if data.d != 0 and planes_are_mirrored():
				place.origin *= -1
				report.warnings.append("this Godot puts a world boundary whose d is %s at the opposite distance from its node, and so it is shown there" % data.d)
		PhysicsServer3D.SHAPE_CONVEX_POLYGON when data.size() >= 3:
			collider = {"geometry": {"mesh": add_mesh([surface(fan(data), null)]), "convexHull": true}}
		PhysicsServer3D.SHAPE_CONCAVE_POLYGON when not data.faces.is_empty():
			collider = {"geometry": {"mesh": add_mesh([surface(data.faces, null)])}, "extras": {"oneSided": not data.backface_collision}}
		PhysicsServer3D.SHAPE_HEIGHTMAP when data.width > 1 and data.depth > 1:
			var heights := add_accessor(PackedFloat32Array(Array(data.heights)).to_byte_array(), 5126, "SCALAR", data.heights.size())
			collider = {"extras": {"oneSided": true, "heightField": {"columns": data.width, "heights": heights}}}
	return {} if collider.is_empty() else {"collider": collider, "place": place}


func set_up_trial() -> void:
	trial_space = PhysicsServer3D.space_create()
	PhysicsServer3D.space_set_active(trial_space, true)
	var plane := PhysicsServer3D.world_boundary_shape_create()
	PhysicsServer3D.shape_set_data(plane, Plane(Vector3.UP, 1))
	var body := PhysicsServer3D.body_create()
	PhysicsServer3D.body_set_mode(body, PhysicsServer3D.BODY_MODE_STATIC)
	PhysicsServer3D.body_add_shape(body, plane)
	PhysicsServer3D.body_set_space(body, trial_space)


## Under Jolt, Godot 4.6 takes a plane's distance with the wrong sign. We ask, since a later version may not.
func planes_are_mirrored() -> bool:
	var down := PhysicsRayQueryParameters3D.create(Vector3.UP * 5, Vector3.DOWN * 5)
	return PhysicsServer3D.space_get_direct_state(trial_space).intersect_ray(down).get("position", Vector3.UP).y < 0


func primitive(type: String, measures: Dictionary) -> Dictionary:
	shapes.append({"type": type, type: measures})
	return {"geometry": {"shape": shapes.size() - 1}}


## Triangles with all the points as corners. They are in order round the middle, so that flat ones are covered.
func fan(points: PackedVector3Array) -> PackedVector3Array:
	var middle := Vector3.ZERO
	var normal := Vector3.ZERO
	for point in points:
		middle += point / points.size()
	for point in points:
		var across := (points[0] - middle).cross(point - middle)
		normal = across if across.length() > normal.length() else normal
	var ring := Array(points)
	var angle := func(point: Vector3) -> float: return (points[0] - middle).signed_angle_to(point - middle, normal)
	ring.sort_custom(func(a: Vector3, b: Vector3) -> bool: return angle.call(a) < angle.call(b))
	var corners := PackedVector3Array()
	for index in range(2, ring.size()):
		corners.append_array([ring[0], ring[index - 1], ring[index]])
	return corners


func add_looks(node: Node3D) -> void:
	if node is GeometryInstance3D and (node.cast_shadow == GeometryInstance3D.SHADOW_CASTING_SETTING_SHADOWS_ONLY or node.visibility_range_begin > 0):
		return
	var placed := []
	if node is MeshInstance3D:
		placed = [Transform3D.IDENTITY, node.mesh]
	elif node is MultiMeshInstance3D and node.multimesh != null:
		placed = copies(node.multimesh)
	elif node.is_class("GridMap") or node.is_class("CSGShape3D") and node.is_root_shape():
		placed = node.get_meshes()
	var carrier: Node = node
	while carrier != null and carrier is not CollisionObject3D:
		carrier = carrier.get_parent()
	var kind := "moving" if node is MeshInstance3D and node.skin != null else kind_of(carrier)
	for index in range(0, placed.size(), 2):
		var mesh: Mesh = placed[index + 1]
		if mesh == null:
			continue
		var look := [mesh, range(mesh.get_surface_count()).filter(func(at: int) -> bool: return is_light(material_of(node, mesh, at)))]
		if not known.has(look):
			known[look] = add_visible_mesh(mesh, look[1])
		if known[look] >= 0:
			add_node(name_of(node), node.global_transform * placed[index], {"mesh": known[look], "extensions": {BODIES: {"extras": {"kind": kind}}}})


func copies(multimesh: MultiMesh) -> Array:
	var numbers := multimesh.buffer
	var count := multimesh.instance_count
	var placed := []
	if multimesh.transform_format != MultiMesh.TRANSFORM_3D or numbers.size() < 12 * count or count == 0:
		return placed
	@warning_ignore("integer_division")
	var stride := numbers.size() / count
	for copy in count if multimesh.visible_instance_count < 0 else multimesh.visible_instance_count:
		var column := func(at: int) -> Vector3: return Vector3(numbers[copy * stride + at], numbers[copy * stride + at + 4], numbers[copy * stride + at + 8])
		placed.append_array([Transform3D(column.call(0), column.call(1), column.call(2), column.call(3)), multimesh.mesh])
	return placed


func material_of(node: Node3D, mesh: Mesh, index: int) -> Material:
	if node is MeshInstance3D:
		return node.get_active_material(index)
	return node.material_override if node is GeometryInstance3D and node.material_override != null else mesh.surface_get_material(index)


## Whether it adds to what is behind it, or is unlit and see-through. A cut-out is neither.
func is_light(material: Material) -> bool:
	if material is BaseMaterial3D:
		var is_blended: bool = material.transparency == BaseMaterial3D.TRANSPARENCY_ALPHA
		return material.blend_mode == BaseMaterial3D.BLEND_MODE_ADD or is_blended and material.shading_mode == BaseMaterial3D.SHADING_MODE_UNSHADED
	if material is not ShaderMaterial or material.shader == null:
		return false
	if not known.has(material.shader):
		var code := RegEx.create_from_string(r"//.*|/\*[\s\S]*?\*/").sub(material.shader.code, "", true)
		var has := func(pattern: String) -> bool: return RegEx.create_from_string(pattern).search(code) != null
		var is_blended: bool = has.call(r"\bALPHA\s*[-+*/]?=") and not has.call(r"\bALPHA_(SCISSOR|HASH)")
		known[material.shader] = has.call(r"render_mode[^;]*\bblend_add\b") or is_blended and has.call(r"render_mode[^;]*\bunshaded\b")
	return known[material.shader]


## `lights` lists the surfaces that are drawn as light.
func add_visible_mesh(mesh: Mesh, lights: Array) -> int:
	var surfaces := []
	for index in mesh.get_surface_count():
		if mesh is ArrayMesh and mesh.surface_get_primitive_type(index) != Mesh.PRIMITIVE_TRIANGLES:
			continue
		var arrays := mesh.surface_get_arrays(index)
		if arrays.is_empty() or arrays[Mesh.ARRAY_VERTEX] is not PackedVector3Array or arrays[Mesh.ARRAY_VERTEX].size() < 3:
			continue
		surfaces.append(surface(arrays[Mesh.ARRAY_VERTEX], arrays[Mesh.ARRAY_INDEX]))
		var material := mesh.surface_get_material(index) as BaseMaterial3D
		var written := {"name": "light", "alphaMode": "BLEND", "extensions": {"KHR_materials_unlit": {}}} if index in lights else {}
		if material != null and material.albedo_texture == null:
			var color := material.albedo_color.srgb_to_linear()
			written.merge({"name": material.resource_name, "pbrMetallicRoughness": {"baseColorFactor": [color.r, color.g, color.b, 1]}}, true)
		if not written.is_empty():
			surfaces[-1]["material"] = gltf.materials.size()
			gltf.materials.append(written)
	return -1 if surfaces.is_empty() else add_mesh(surfaces)


## The character body that is named as the player, or carries the camera, or is the only one. Else, its markers.
func player_among(nodes: Array) -> Dictionary:
	var is_named := func(node: Node) -> bool: return "player" in node.name.to_lower() or node.is_in_group("player")
	var has_camera := func(node: Node) -> bool: return not node.find_children("*", "Camera3D", true, false).is_empty()
	var characters := nodes.filter(func(node: Node) -> bool: return node is CharacterBody3D)
	var rigid := nodes.filter(func(node: Node) -> bool: return node is RigidBody3D)
	var likely := characters.filter(is_named) + characters.filter(has_camera) + rigid.filter(is_named) + (characters if characters.size() == 1 else [])
	for body in likely:
		var boxes := []
		for holder in body.get_shape_owners():
			for index in 0 if body.is_shape_owner_disabled(holder) else body.shape_owner_get_shape_count(holder):
				var shape: Shape3D = body.shape_owner_get_shape(holder, index)
				var scaled: Transform3D = Transform3D.IDENTITY.scaled(body.global_basis.get_scale()) * body.shape_owner_get_transform(holder)
				boxes.append(scaled * shape.get_debug_mesh().get_aabb())
		if boxes.is_empty():
			continue
		var box: AABB = boxes.reduce(func(a: AABB, b: AABB) -> AABB: return a.merge(b))
		var feet: Vector3 = body.global_position + Vector3(box.get_center().x, box.position.y, box.get_center().z)
		var radius := minf(maxf(box.size.x, box.size.z), box.size.y) / 2
		var player := {"name": name_of(body), "spawns": [tidy(feet)], "radius": floorf(radius * 1000 + 0.01) / 1000, "height": ceilf(box.size.y * 1000 - 0.01) / 1000, "mask": body.collision_mask}
		if body is CharacterBody3D:
			player["slope"] = minf(snappedf(rad_to_deg(body.floor_max_angle), 0.1), 89)
		return {"player": player}
	var markers := nodes.filter(func(node: Node) -> bool: return node is Marker3D and name_of(node).matchn("*player*spawn*"))
	if markers.is_empty():
		return {}
	return {"player": {"name": name_of(markers[0]), "spawns": markers.map(func(marker: Node3D) -> Array: return tidy(marker.global_position))}}


func tidy(point: Vector3) -> Array:
	return [point.x, point.y, point.z].map(func(value: float) -> float: return roundf(value * 1000) / 1000)


# Writing glTF

func add_node(name: String, place: Transform3D, fields: Dictionary) -> void:
	if not place.is_finite():
		report.warnings.append("left out %s, whose transform is not finite" % name)
		return
	var matrix := []
	for column in [place.basis.x, place.basis.y, place.basis.z, place.origin]:
		matrix.append_array([column.x, column.y, column.z, 0])
	matrix[15] = 1
	shown.append(gltf.nodes.size())
	gltf.nodes.append(fields.merged({"name": name, "matrix": matrix}))


## Godot's front faces are clockwise and glTF's are not. Reversing the whole list turns every triangle.
func surface(positions: PackedVector3Array, indices: Variant) -> Dictionary:
	var made := {}
	if indices == null or indices.is_empty():
		positions = positions.duplicate()
		positions.reverse()
	else:
		indices.reverse()
		made["indices"] = add_accessor(indices.to_byte_array(), 5125, "SCALAR", indices.size())
	var bytes := positions.to_byte_array()
	# A build with double precision.
	if bytes.size() > 12 * positions.size():
		bytes = PackedFloat32Array(Array(bytes.to_float64_array())).to_byte_array()
	made["attributes"] = {"POSITION": add_accessor(bytes, 5126, "VEC3", positions.size())}
	return made


func add_mesh(surfaces: Array) -> int:
	gltf.meshes.append({"primitives": surfaces})
	return gltf.meshes.size() - 1


func add_accessor(bytes: PackedByteArray, component: int, type: String, count: int) -> int:
	gltf.accessors.append({"bufferView": gltf.bufferViews.size(), "componentType": component, "type": type, "count": count})
	gltf.bufferViews.append({"buffer": 0, "byteOffset": binary.size(), "byteLength": bytes.size()})
	binary.append_array(bytes)
	return gltf.accessors.size() - 1


func save(ours: Dictionary) -> bool:
	var filters := masks.map(func(mask: int) -> Dictionary:
		var layers := range(1, 33).filter(func(layer: int) -> bool: return mask >> (layer - 1) & 1 == 1)
		return {"collisionSystems": layers.map(func(layer: int) -> String: return "layer %d" % layer)})
	gltf.merge({
		"asset": {"version": "2.0"},
		"scenes": [{"nodes": shown}],
		"buffers": [{"byteLength": binary.size()}],
		"extensions": {"KHR_implicit_shapes": {"shapes": shapes}, BODIES: {"collisionFilters": filters}},
		"extras": {"colliscope": ours},
	})
	report["is_empty"] = shown.is_empty()
	var json := JSON.stringify(gltf, "", false, true).to_utf8_buffer()
	while json.size() % 4 != 0:
		json.append(32)
	var file := FileAccess.open(job.level, FileAccess.WRITE)
	for word in [0x46546C67, 2, 28 + json.size() + binary.size(), json.size(), 0x4E4F534A]:
		file.store_32(word)
	file.store_buffer(json)
	file.store_32(binary.size())
	file.store_32(0x004E4942)
	file.store_buffer(binary)
	file.close()
	return true
