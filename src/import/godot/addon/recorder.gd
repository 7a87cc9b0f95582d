## Records the game's bodies, slide collisions and casts, for colliscope to replay and check.
##
## As an autoload it records each run of a debug build to the project setting [code]colliscope/recording[/code],
## which is [code]user://recording.jsonl[/code] unless it is set. An empty setting leaves it to [method start].
extends Node

## How many bodies that have never moved are looked at in a tick. The rest wait their turn.
const RESTING_PER_TICK := 64
## How many of the others have their layers and shapes looked at in a tick. All have their places looked at.
const CLOSE_PER_TICK := 40
## How many bodies in a tick are asked for what is slow to ask and seldom changes.
const THOROUGH_PER_TICK := 2
## A step of under this many metres is never taken for a teleport.
const LEAST_TELEPORT := 0.05
## A shape cast halves its way eight times, and so is off by up to this share of it.
const CAST_PRECISION := 1.0 / 128
## Jolt rounds the edges of shapes by up to their margin.
const SHAPE_MARGIN := 0.04

## What a look at a body can find. A jolt is a sudden change of pace, which may be a teleport.
enum { MOVED = 1, JOLTED = 2, CHANGED = 4, CONTACTS = 8 }

## The tick being recorded.
var tick := 0

var _file: FileAccess
var _lines := PackedStringArray()
var _writing := -1
var _entered: Array[Node] = []
var _watches := {}
var _everything: Array[Watch] = []
var _active: Array[Watch] = []
var _resting: Array[Watch] = []
var _casts: Array[Node3D] = []
var _has_departures := false
var _names := {}
var _shape_names := {}
var _shape_count := 0
var _teleported := {}
var _is_jolt := str(ProjectSettings.get_setting("physics/3d/physics_engine")).containsn("jolt")


## One body, as it was last written.
class Watch:
	var node: Node3D
	var object: CollisionObject3D
	var character: CharacterBody3D
	var rigid: RigidBody3D
	var name: String
	## The start of each of its lines.
	var opening: String
	var place: Transform3D
	var step := Vector3.ZERO
	var scale := Vector3.ONE
	var is_gone := false
	var is_active := false
	var is_stale := true
	var layers := 0
	var mask := 0
	var frozen := false
	var holders: Array[CollisionShape3D] = []
	var holder_places: Array[Transform3D] = []
	var holder_shapes: Array[Shape3D] = []
	var seldom := []
	var traits := ""
	var last_contact := Vector3.INF
	var step_before := Vector3.ZERO
	var has_contacts := false

	## What has happened to it since the last look. This runs for every body in every tick, so it is one call, and
	## uses getters, which cost a third of what properties do.
	func look(is_close: bool) -> int:
		var news := CONTACTS if has_contacts else 0
		var now := node.get_global_transform()
		if now != place:
			step_before = step
			step = now.origin - place.origin
			place = now
			news |= MOVED if step.distance_squared_to(step_before) < LEAST_TELEPORT * LEAST_TELEPORT else MOVED | JOLTED
		if is_stale:
			return news | CHANGED
		if not is_close or object == null:
			return news
		if object.get_collision_layer() != layers or object.get_collision_mask() != mask or rigid != null and rigid.is_freeze_enabled() != frozen:
			return news | CHANGED
		var index := 0
		for holder in holders:
			if (null if holder.is_disabled() else holder.get_shape()) != holder_shapes[index] or holder.get_transform() != holder_places[index]:
				return news | CHANGED
			index += 1
		return news

	func make_stale() -> void:
		is_stale = true


func _ready() -> void:
	add_to_group("colliscope")
	process_mode = Node.PROCESS_MODE_ALWAYS
	# After every script of the game has had its turn.
	process_physics_priority = 1 << 30
	set_physics_process(_file != null)
	var path: String = ProjectSettings.get_setting("colliscope/recording", "user://recording.jsonl")
	if OS.is_debug_build() and not path.is_empty() and not Engine.has_meta("colliscope_record"):
		start(path)


func _exit_tree() -> void:
	stop()


## Starts a new recording in a file.
func start(path: String) -> Error:
	stop()
	_file = FileAccess.open(path, FileAccess.WRITE)
	if _file == null:
		push_error("colliscope cannot write %s" % path)
		return FileAccess.get_open_error()
	_file.store_line('{"colliscope_recording":1,"tick_rate":%d}' % Engine.physics_ticks_per_second)
	_file.flush()
	tick = 0
	get_tree().node_added.connect(_on_added)
	get_tree().root.find_children("*", "Node3D", true, false).map(_on_added)
	set_physics_process(true)
	return OK


## Writes the rest and closes the file.
func stop() -> void:
	if _file == null:
		return
	_wait_for_writer()
	_write(-1, [], _lines)
	_file = null
	get_tree().node_added.disconnect(_on_added)
	set_physics_process(false)
	_lines = PackedStringArray()
	for collection in [_entered, _watches, _everything, _active, _resting, _casts, _names, _shape_names]:
		collection.clear()


## Leaves words on the timeline, and at a point if one is given.
func note(text: String, at := Vector3.INF) -> void:
	if _file != null:
		_lines.append('{"note":%s%s}' % [_quoted(text), ',"at":' + _vector(at) if at.is_finite() else ""])


## Says that the game has put a body somewhere in this tick. Most such jumps are noticed without this.
func teleported(body: Node3D) -> void:
	if _file != null:
		_teleported[body] = true


## Records a call of [code]intersect_ray[/code], with what it returned.
func ray(query: PhysicsRayQueryParameters3D, result: Dictionary, by: Node = null) -> void:
	if _file != null:
		var hit := "null" if result.is_empty() else '{"point":%s%s}' % [_vector(result.position), _field("body", result.collider)]
		_add_ray(query, ',"hit":' + hit, by)


## Records a call of [code]cast_motion[/code] for a sphere, a capsule or a box, with what it returned.
func sweep(query: PhysicsShapeQueryParameters3D, result: PackedFloat32Array, by: Node = null) -> void:
	if _file != null and result.size() == 2:
		_add_sweep(query, ',"hit":' + ("null" if result[0] >= 1 else '{"t":%s}' % result[0]), by)


## Records what [code]move_and_collide[/code] returned. Those of [code]move_and_slide[/code] need no call.
func collision(body: Node3D, found: KinematicCollision3D) -> void:
	if _file == null or found == null or not _watches.has(body):
		return
	for index in found.get_collision_count():
		_add_contact(_watches[body], found.get_position(index), found.get_normal(index), found.get_collider(index))


# Each tick

func _physics_process(delta: float) -> void:
	if get_tree().paused:
		return
	_wait_for_writer()
	_take_in_nodes()
	for turn in mini(THOROUGH_PER_TICK, _everything.size()):
		var watch := _everything[(tick * THOROUGH_PER_TICK + turn) % _everything.size()]
		if not watch.is_stale and watch.seldom != _seldom_changed(watch):
			watch.is_stale = true
			_wake(watch)
	var moved: Array[Watch] = []
	var turns := ceili(float(_active.size()) / CLOSE_PER_TICK)
	var wait := tick
	for watch in _active:
		wait += 1
		var news := watch.look(wait % turns == 0)
		if news == MOVED:
			moved.append(watch)
		elif news != 0:
			_take_news(watch, news, moved, delta)
	for turn in mini(RESTING_PER_TICK, _resting.size()):
		var watch := _resting[(tick * RESTING_PER_TICK + turn) % _resting.size()]
		var news := 0 if watch.is_active else watch.look(true)
		if news != 0:
			_wake(watch)
			_take_news(watch, news, moved, delta)
	for node: Variant in _teleported:
		if _watches.has(node):
			_lines.append(_watches[node].opening + ',"teleport":true}')
	_teleported.clear()
	for cast in _casts:
		_add_cast(cast)

	# Turning numbers into text is most of the work, and another thread does it while the game goes on.
	_writing = WorkerThreadPool.add_task(_write.bind(tick, moved, _lines), true)
	_lines = PackedStringArray()
	tick += 1


func _take_news(watch: Watch, news: int, moved: Array[Watch], delta: float) -> void:
	if news & CHANGED:
		_describe(watch)
	if news & MOVED:
		moved.append(watch)
	if news & JOLTED and _was_put_there(watch, delta):
		_teleported[watch.node] = true
		watch.step = Vector3.ZERO
	elif watch.character != null and watch.character.get_slide_collision_count() > 0:
		_add_slide_collisions(watch, (news & MOVED) != 0)
	elif watch.rigid != null and watch.has_contacts and news & MOVED:
		_add_rigid_contacts(watch)


func _wait_for_writer() -> void:
	if _writing >= 0:
		WorkerThreadPool.wait_for_task_completion(_writing)
		_writing = -1


func _write(number: int, moved: Array, others: PackedStringArray) -> void:
	var lines := PackedStringArray(['{"tick":%d}' % number] if number >= 0 else [])
	lines.append_array(others)
	for watch: Watch in moved:
		var place := watch.place
		if not place.is_finite():
			lines.append('{"note":%s}' % _quoted("The transform of %s is not finite" % watch.name))
			continue
		var scale := place.basis.get_scale()
		var rescaled := "" if scale.is_equal_approx(watch.scale) else ',"scale":' + _vector(scale)
		watch.scale = watch.scale if rescaled.is_empty() else scale
		lines.append(watch.opening + _pose(place) + rescaled + "}")
	if not lines.is_empty():
		_file.store_line("\n".join(lines))
	_file.flush()


## Whether a step is one that the body's own motion does not account for.
func _was_put_there(watch: Watch, delta: float) -> bool:
	var own := watch.step_before.length()
	if watch.character != null:
		own = maxf(own, maxf(watch.character.get_real_velocity().length(), watch.character.velocity.length()) * delta)
	elif watch.rigid != null:
		own = maxf(own, watch.rigid.linear_velocity.length() * delta)
	return watch.step.length() > 2 * own + LEAST_TELEPORT


func _add_slide_collisions(watch: Watch, has_moved: bool) -> void:
	# They stay as they are until the next move_and_slide, which may never come.
	var first := watch.character.get_slide_collision(0).get_position()
	if first == watch.last_contact and not has_moved:
		return
	if first != watch.last_contact or watch.step.is_equal_approx(watch.character.get_real_velocity() * get_physics_process_delta_time()):
		for index in watch.character.get_slide_collision_count():
			collision(watch.node, watch.character.get_slide_collision(index))
	watch.last_contact = first


func _add_rigid_contacts(watch: Watch) -> void:
	var state := PhysicsServer3D.body_get_direct_state(watch.rigid.get_rid())
	for index in state.get_contact_count() if state != null else 0:
		# Jolt also reports contacts that it expects and that never push. Godot's own gives a new one no impulse yet.
		if not _is_jolt or state.get_contact_impulse(index) != Vector3.ZERO:
			var point := state.get_contact_collider_position(index)
			_add_contact(watch, point, state.get_contact_local_normal(index), state.get_contact_collider_object(index))


func _add_contact(watch: Watch, point: Vector3, normal: Vector3, other: Object) -> void:
	if point.is_finite() and normal.is_finite() and normal != Vector3.ZERO:
		_lines.append('{"contact":%s,"point":%s,"normal":%s%s}' % [watch.name, _vector(point), _vector(normal), _field("with", other)])


# Which nodes there are

func _on_added(node: Node) -> void:
	if node is CollisionObject3D or node is RayCast3D or node is ShapeCast3D or node.is_class("GridMap") or node.is_class("CSGShape3D"):
		_entered.append(node)
	elif (node is CollisionShape3D or node is CollisionPolygon3D) and _watches.has(node.get_parent()):
		_watches[node.get_parent()].is_stale = true


func _on_exiting(node: Node3D) -> void:
	_casts.erase(node)
	var watch: Watch = _watches.get(node)
	if watch == null:
		return
	if not watch.traits.is_empty():
		_lines.append('{"remove":%s}' % watch.name)
	watch.is_gone = true
	_has_departures = true
	_watches.erase(node)
	_names.erase(watch.name)


func _take_in_nodes() -> void:
	if _has_departures:
		for list: Array in [_everything, _active, _resting]:
			list.assign(list.filter(func(watch: Watch) -> bool: return not watch.is_gone))
		_has_departures = false
	for node: Variant in _entered:
		if not is_instance_valid(node) or not node.is_inside_tree() or node.get_world_3d() != get_tree().root.find_world_3d():
			continue
		if not node.tree_exiting.is_connected(_on_exiting):
			node.tree_exiting.connect(_on_exiting.bind(node))
		if node is RayCast3D or node is ShapeCast3D:
			if node not in _casts:
				_casts.append(node)
		elif not _watches.has(node) and (not node.is_class("CSGShape3D") or node.is_root_shape()):
			_watch(node)
	_entered.clear()


func _watch(node: Node3D) -> void:
	var watch := Watch.new()
	watch.node = node
	watch.object = node as CollisionObject3D
	watch.character = node as CharacterBody3D
	watch.rigid = node as RigidBody3D
	watch.name = _quoted(_path_of(node))
	while _names.has(watch.name):
		watch.name = watch.name.left(-1) + "'\""
	watch.opening = '{"body":' + watch.name
	watch.place = node.global_transform
	_names[watch.name] = true
	_watches[node] = watch
	_everything.append(watch)
	_describe(watch)
	if node is PhysicsBody3D and node.get_class() != "StaticBody3D":
		_wake(watch)
	else:
		_resting.append(watch)


## From now on it is looked at in every tick.
func _wake(watch: Watch) -> void:
	if not watch.is_active:
		watch.is_active = true
		_active.append(watch)


func _path_of(node: Node) -> String:
	var scene := get_tree().current_scene
	var path := str((scene if scene != null and scene.is_ancestor_of(node) else get_tree().root).get_path_to(node))
	# Names are limited to 500 bytes.
	return path.right(120)


# What a body is

func _seldom_changed(watch: Watch) -> Array:
	var node := watch.node
	if node.is_class("GridMap"):
		return [node.collision_layer, node.get_used_cells().hash()]
	if watch.object == null:
		return [node.collision_layer, node.use_collision, node.get_meshes()]
	if node is Area3D:
		return [PhysicsServer3D.area_get_shape_count(node.get_rid())]
	var is_in_world := PhysicsServer3D.body_get_space(node.get_rid()).is_valid()
	var is_swept: bool = node is CharacterBody3D or node is RigidBody3D and node.continuous_cd
	var ignored: Array = node.get_collision_exceptions().filter(is_instance_valid).map(_name_of)
	var is_limp: bool = node is PhysicalBone3D and not node.is_simulating_physics()
	return [is_in_world, is_swept, ignored, is_limp, Array(node.get_shape_owners()).map(node.is_shape_owner_disabled), node is RigidBody3D and node.contact_monitor]


## Writes all that the body is, if that has changed.
func _describe(watch: Watch) -> void:
	var node := watch.node
	watch.is_stale = false
	watch.layers = node.collision_layer
	watch.mask = node.collision_mask
	watch.frozen = watch.rigid != null and watch.rigid.freeze
	watch.has_contacts = watch.character != null or watch.rigid != null and watch.rigid.contact_monitor
	var pieces := _pieces_of(watch)
	watch.seldom = _seldom_changed(watch)
	var kind := "fixed"
	var more := ""
	var is_in_world := true
	var mask := watch.mask
	if node is Area3D:
		kind = "trigger"
	elif node is PhysicsBody3D:
		is_in_world = watch.seldom[0]
		mask = 0 if watch.seldom[3] else mask
		kind = "fixed" if node is StaticBody3D or watch.frozen else "moving"
		more = ',"continuous":%s,"ignores":[%s]' % [watch.seldom[1], ",".join(watch.seldom[2])]
		more += ',"margin":%s' % node.safe_margin if node is CharacterBody3D else ""
	# A body with no shape collides with nothing.
	var bits := [watch.layers, mask] if is_in_world and not pieces.is_empty() else [0, 0]
	var shape := '{"compound":[%s]}' % ",".join(pieces)
	var traits := ',"kind":"%s","layers":%d,"mask":%d%s,"shape":%s' % [kind, bits[0], bits[1], more, shape]
	if traits != watch.traits:
		var is_placed := watch.traits.is_empty() and watch.place.is_finite()
		var place := _pose(watch.place) + ',"scale":' + _vector(watch.place.basis.get_scale()) if is_placed else ""
		watch.scale = watch.place.basis.get_scale() if is_placed else watch.scale
		_lines.append(watch.opening + traits + place + "}")
		watch.traits = traits


func _pieces_of(watch: Watch) -> PackedStringArray:
	var node := watch.node
	var pieces := PackedStringArray()
	var add := func(shape: Shape3D, place: Transform3D) -> void:
		var named := _shape_name(shape)
		if shape is WorldBoundaryShape3D:
			place *= _place_of_plane(shape.plane)
		if not named.is_empty() and place.is_finite():
			var scale := place.basis.get_scale()
			pieces.append('{"shape":%s%s%s}' % [named, _pose(place), "" if scale.is_equal_approx(Vector3.ONE) else ',"scale":' + _vector(scale)])
	watch.holders.clear()
	watch.holder_places.clear()
	watch.holder_shapes.clear()
	if watch.object != null:
		for id in watch.object.get_shape_owners():
			var holder := watch.object.shape_owner_get_owner(id) as CollisionShape3D
			if holder != null:
				if not holder.tree_exiting.is_connected(watch.make_stale):
					holder.tree_exiting.connect(watch.make_stale)
				watch.holders.append(holder)
				watch.holder_places.append(holder.transform)
				watch.holder_shapes.append(null if holder.disabled else holder.shape)
			for index in 0 if watch.object.is_shape_owner_disabled(id) else watch.object.shape_owner_get_shape_count(id):
				add.call(watch.object.shape_owner_get_shape(id, index), watch.object.shape_owner_get_transform(id))
	elif node.is_class("GridMap"):
		for cell: Vector3i in node.get_used_cells() if node.mesh_library != null else []:
			var item: int = node.get_cell_item(cell)
			var shapes: Array = node.mesh_library.get_item_shapes(item) if item in node.mesh_library.get_item_list() else []
			var place := Transform3D(node.get_cell_item_basis(cell).scaled(Vector3.ONE * node.cell_scale), node.map_to_local(cell))
			for index in range(0, shapes.size(), 2):
				add.call(shapes[index], place * shapes[index + 1])
	elif node.use_collision and node.get_meshes().size() == 2 and node.get_meshes()[1].get_surface_count() > 0:
		add.call(node.get_meshes()[1].create_trimesh_shape(), Transform3D.IDENTITY)
	return pieces


## Defines a shape on first use. One that has no surface gets no name.
func _shape_name(shape: Shape3D) -> String:
	if shape == null:
		return ""
	var id := shape.get_instance_id()
	if not _shape_names.has(id):
		var text := _shape_text(shape)
		_shape_count += 1
		_shape_names[id] = "" if text.is_empty() else '"%d"' % _shape_count
		if not text.is_empty():
			_lines.append('{"define":%s,"shape":%s}' % [_shape_names[id], text])
		if not shape.changed.is_connected(_on_shape_changed):
			shape.changed.connect(_on_shape_changed.bind(id))
	return _shape_names[id]


func _on_shape_changed(id: int) -> void:
	var named: String = _shape_names.get(id, "")
	_shape_names.erase(id)
	for watch in _everything:
		if not watch.is_gone and (named.is_empty() or watch.traits.contains('"shape":' + named)):
			watch.is_stale = true


func _shape_text(shape: Shape3D) -> String:
	if shape is BoxShape3D:
		return '{"box":{"half_extents":%s}}' % _vector(shape.size / 2)
	if shape is SphereShape3D:
		return '{"sphere":{"radius":%s}}' % shape.radius
	if shape is CapsuleShape3D or shape is CylinderShape3D:
		return '{"%s":{"radius":%s,"height":%s}}' % ["capsule" if shape is CapsuleShape3D else "cylinder", shape.radius, shape.height]
	if shape is WorldBoundaryShape3D:
		return '{"plane":{"one_sided":true}}'
	if shape is ConvexPolygonShape3D and shape.points.size() >= 3:
		return '{"hull":{"points":%s}}' % _points(shape.points)
	if shape is ConcavePolygonShape3D and not shape.get_faces().is_empty():
		# Godot's front faces are clockwise. Reversing the whole list turns every triangle.
		var corners: PackedVector3Array = shape.get_faces().duplicate()
		corners.reverse()
		return '{"mesh":{"one_sided":%s,"points":%s}}' % [not shape.backface_collision, _points(corners)]
	if shape is HeightMapShape3D and shape.map_width > 1 and shape.map_depth > 1:
		var heights := Array(shape.map_data).map(func(height: float) -> String: return "%.4f" % height if absf(height) < 1e12 else "null")
		return '{"heightfield":{"one_sided":true,"columns":%d,"heights":[%s]}}' % [shape.map_width, ",".join(heights)]
	return ""


func _place_of_plane(plane: Plane) -> Transform3D:
	var place := Transform3D(Basis(Quaternion(Vector3.UP, plane.normal.normalized())), plane.normalized().get_center())
	return Transform3D(place.basis, -place.origin) if plane.d != 0 and _planes_are_mirrored() else place


## Under Jolt, Godot 4.6 takes a plane's distance with the wrong sign. We ask, since a later version may not.
func _planes_are_mirrored() -> bool:
	var space := PhysicsServer3D.space_create()
	var plane := PhysicsServer3D.world_boundary_shape_create()
	var body := PhysicsServer3D.body_create()
	PhysicsServer3D.shape_set_data(plane, Plane(Vector3.UP, 1))
	PhysicsServer3D.body_set_mode(body, PhysicsServer3D.BODY_MODE_STATIC)
	PhysicsServer3D.body_add_shape(body, plane)
	PhysicsServer3D.body_set_space(body, space)
	var hit := PhysicsServer3D.space_get_direct_state(space).intersect_ray(PhysicsRayQueryParameters3D.create(Vector3.UP * 5, Vector3.DOWN * 5))
	[body, plane, space].map(PhysicsServer3D.free_rid)
	return hit.get("position", Vector3.UP).y < 0


# Queries

## A cast node may have moved since it last looked, and does not tell its exceptions. So the engine is asked again,
## and its answer is recorded only where it is about the same body as the node's.
func _add_cast(cast: Node3D) -> void:
	if not cast.enabled or not cast.can_process() or not cast.collide_with_bodies:
		return
	var space := cast.get_world_3d().direct_space_state
	var parent := cast.get_parent() as CollisionObject3D if cast.exclude_parent else null
	var query: RefCounted = PhysicsRayQueryParameters3D.new() if cast is RayCast3D else PhysicsShapeQueryParameters3D.new()
	query.collision_mask = cast.collision_mask
	query.collide_with_areas = cast.collide_with_areas
	query.exclude = [parent.get_rid()] if parent != null else []
	var by: Node = parent if parent != null else cast
	if cast is RayCast3D:
		query.from = cast.global_position
		query.to = cast.global_transform * cast.target_position
		query.hit_from_inside = cast.hit_from_inside
		query.hit_back_faces = cast.hit_back_faces
		var result := space.intersect_ray(query)
		if result.get("collider") == cast.get_collider():
			ray(query, result, by)
		else:
			_add_ray(query, "", by)
	elif cast.shape != null:
		query.shape = cast.shape
		query.margin = cast.margin
		query.transform = cast.global_transform
		query.motion = cast.global_basis * cast.target_position
		var result := space.cast_motion(query)
		if result.size() == 2 and (result[0] < 1) == cast.is_colliding():
			sweep(query, result, by)
		else:
			_add_sweep(query, "", by)


func _add_ray(query: PhysicsRayQueryParameters3D, answer: String, by: Node) -> void:
	if query.from.is_finite() and query.to.is_finite():
		var faces := "" if query.hit_back_faces else ',"faces":"front"'
		_lines.append('{"op":"ray","from":%s,"to":%s%s%s%s}' % [_vector(query.from), _vector(query.to), faces, _filter(query, by), answer])


func _add_sweep(query: PhysicsShapeQueryParameters3D, answer: String, by: Node) -> void:
	var shape := query.shape
	var place := query.transform
	if not place.is_finite() or not query.motion.is_finite():
		return
	var scale := place.basis.get_scale().abs()
	var probe := '"radius":0'
	if shape is BoxShape3D:
		probe = '"half_extents":' + _vector(shape.size / 2 * scale)
	elif shape is SphereShape3D:
		probe = '"radius":%s' % (shape.radius * scale.x)
	elif shape is CapsuleShape3D:
		probe = '"radius":%s,"height":%s' % [shape.radius * scale.x, maxf(shape.height, 2.001 * shape.radius) * scale.x]
	else:
		# The format has no probe of this shape, so its way is drawn and its answer is not judged.
		answer = ""
	var margin := query.margin + SHAPE_MARGIN + CAST_PRECISION * query.motion.length()
	var ends := _pose(place).replace('"at"', '"from"') + ',"to":' + _vector(place.origin + query.motion)
	_lines.append('{"op":"sweep"%s,%s,"margin":%.4f%s%s}' % [ends, probe, margin, _filter(query, by), answer])


func _filter(query: RefCounted, by: Node) -> String:
	var ignored := []
	for rid: RID in query.exclude:
		if not (by is CollisionObject3D and by.get_rid() == rid):
			ignored.append_array(_everything.filter(func(it: Watch) -> bool: return not it.is_gone and it.object != null and it.object.get_rid() == rid))
	var names := ",".join(ignored.map(func(watch: Watch) -> String: return watch.name))
	var mask: int = query.collision_mask if query.collide_with_bodies else 0
	return ',"mask":%d%s%s' % [mask, _field("by", by) if by != null else "", ',"ignores":[%s]' % names if not names.is_empty() else ""]


# JSON

## A field that names a node. A body that has none still needs a name, which tells that it is not recorded.
func _field(key: String, node: Object) -> String:
	return ',"%s":%s' % [key, _name_of(node)]


func _name_of(node: Object) -> String:
	if _watches.has(node):
		return _watches[node].name
	return _quoted(_path_of(node) if node is Node and node.is_inside_tree() else "a body with no node")


static func _quoted(text: String) -> String:
	var quoted := '"%s"' % text.replace("\\", "\\\\").replace('"', '\\"')
	# JSON.stringify would leave some control characters as they are, which JSON forbids.
	for code in range(1, 32):
		quoted = quoted.replace(char(code), "\\u%04x" % code)
	return quoted


static func _vector(vector: Vector3) -> String:
	return "[%s]" % str(vector).substr(1).left(-1)


static func _pose(place: Transform3D) -> String:
	var turn := place.basis.get_rotation_quaternion() if place.basis.determinant() != 0 else Quaternion.IDENTITY
	return ',"at":[%s],"rotation":[%s]' % [str(place.origin).substr(1).left(-1), str(turn).substr(1).left(-1)]


static func _points(points: PackedVector3Array) -> String:
	return str(points).replace("(", "[").replace(")", "]").replace(" ", "")
