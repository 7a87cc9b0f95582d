# Sends a CharacterBody3D along each path of courses.json, and writes where each one ends to ends.json.
extends SceneTree

const APART := 200.0
const MOST_TICKS := 3600

var runners := []
var ticks := 0


class Runner extends CharacterBody3D:
	var course: Dictionary
	var offset: Vector3
	var next := 1
	var flight = null
	var flown := 0.0
	var across := Vector3.ZERO
	var air_jumps := 0

	func point(index: int) -> Vector3:
		var at: Array = course.path[index]
		return offset + Vector3(at[0], at[1], at[2])

	func is_done() -> bool:
		return position.y < -30 or (next >= course.path.size() and is_on_floor())

	func step(delta: float) -> void:
		if flight != null:
			fly(delta)
		else:
			walk(delta)
		move_and_slide()

	# The speeds and times are the report's. Nothing corrects the flight once it has begun.
	func fly(delta: float) -> void:
		var time := flown + delta / 2
		flown += delta
		for jump in flight.jumps:
			if time < jump.seconds:
				velocity = across + Vector3.UP * (jump.launch - course.gravity * time)
				return
			time -= jump.seconds
		next = int(flight.to) + 1
		flight = null
		walk(delta)

	func walk(delta: float) -> void:
		velocity = Vector3(0, velocity.y - course.gravity * delta, 0)
		if is_on_floor():
			air_jumps = course.air_jumps
		while next < course.path.size():
			var way := point(next) - position
			for planned in course.flights:
				if int(planned.from) == next - 1:
					if is_on_floor():
						take_off(planned, delta)
					return
			var level := Vector3(way.x, 0, way.z)
			var leg := point(next) - point(next - 1)
			var is_steep := absf(leg.y) > 1.05 * Vector2(leg.x, leg.z).length()
			if level.length() < 0.03 and way.y < 0.15 and (way.y > -0.5 or leg.y >= 0):
				next += 1
				continue
			if way.y > 0.05 and ((is_steep and leg.y > 0) or is_on_wall()):
				if is_on_floor() or (velocity.y < 0 and air_jumps > 0):
					air_jumps -= int(not is_on_floor())
					velocity.y = sqrt(2 * course.gravity * course.jump)
			velocity += (level / delta).limit_length(course.speed)
			return

	func take_off(planned: Dictionary, delta: float) -> void:
		var seconds := 0.0
		for jump in planned.jumps:
			seconds += jump.seconds
		var way := point(int(planned.to)) - point(int(planned.from))
		flight = planned
		flown = 0.0
		across = Vector3(way.x, 0, way.z) / seconds
		fly(delta)


func _initialize() -> void:
	for course in JSON.parse_string(FileAccess.get_file_as_string("res://courses.json")):
		var offset := Vector3(APART * (runners.size() % 8), 0, APART * floorf(runners.size() / 8.0))
		var faces := ConcavePolygonShape3D.new()
		faces.backface_collision = true
		faces.set_faces(PackedVector3Array(course.corners.map(func(at): return Vector3(at[0], at[1], at[2]))))
		add(StaticBody3D.new(), faces, offset, 0.0)

		var runner := Runner.new()
		var capsule := CapsuleShape3D.new()
		capsule.radius = course.radius
		capsule.height = course.height
		runner.course = course
		runner.offset = offset
		add(runner, capsule, runner.point(0), course.height / 2)
		runners.append(runner)


func add(body: PhysicsBody3D, shape: Shape3D, at: Vector3, lift: float) -> void:
	var holder := CollisionShape3D.new()
	holder.shape = shape
	holder.position.y = lift
	body.add_child(holder)
	body.position = at
	root.add_child(body)


func _physics_process(delta: float) -> bool:
	ticks += 1
	var running := runners.filter(func(runner): return not runner.is_done())
	# The bodies enter the physics world in the first ticks.
	if ticks > 4:
		for runner in running:
			runner.step(delta)
	if ticks < MOST_TICKS and not running.is_empty():
		return false
	var ends := runners.map(func(runner):
		var at: Vector3 = runner.position - runner.offset
		return [at.x, at.y, at.z])
	FileAccess.open("res://ends.json", FileAccess.WRITE).store_string(JSON.stringify(ends))
	return true
