extends SceneTree
## Draws each scene in jobs.json, a column for each moment and a row for each background.
## Saves NUMBER.png for each, and in played.json what each sprite did when left to play.
## Time passes at the rate that --fixed-fps sets, which is four steps to a frame.

const PIXELS_PER_UNIT := 100.0

var _stage: Dictionary = JSON.parse_string(FileAccess.get_file_as_string("res://jobs.json"))
var _cell := Vector2(_stage.size[0], _stage.size[1])
var _pivot := Vector2(_stage.pivot[0], _stage.pivot[1])
## The present job's.
var _direction := 0


func _initialize() -> void:
	var played: Array[Dictionary] = []
	for job: Dictionary in _stage.jobs:
		var scene: PackedScene = load(job.scene)
		var file := "res://%d.png" % played.size()
		_direction = int(job.flipbook.get("direction", 0))
		if job.has("moments"):
			(await _shoot(scene, job.moments, job.get("hdr", false))).save_png(file)
			played.append(await _play(scene))
		else:
			(await _film(scene, job)).save_png(file)
			played.append({})
	var report := FileAccess.open("res://played.json", FileAccess.WRITE)
	report.store_string(JSON.stringify(played))
	report.close()
	quit()


## Turns a new node to the job's direction, as a game would.
func _face(node: Node) -> void:
	if _direction == 0:
		return
	if node is AnimatedSprite2D:
		assert(node.animation == "dir0" and node.is_playing())
		node.play("dir%d" % _direction)
	else:
		var material: ShaderMaterial = node.material if node is Sprite2D else node.draw_pass_1.material
		material.set_shader_parameter("direction", _direction)


func _view(size: Vector2) -> SubViewport:
	var view := SubViewport.new()
	view.size = size
	view.own_world_3d = true
	view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	root.add_child(view)
	return view


func _grey(row: int) -> Color:
	return Color.from_hsv(0, 0, _stage.backgrounds[row] / 255.0)


func _shoot(scene: PackedScene, moments: Array, hdr: bool) -> Image:
	var view := _view(_cell * Vector2(moments.size(), _stage.backgrounds.size()))
	view.use_hdr_2d = hdr
	await process_frame
	for row: int in _stage.backgrounds.size():
		var background := ColorRect.new()
		background.color = _grey(row)
		background.position.y = row * _cell.y
		background.size = Vector2(view.size.x, _cell.y)
		view.add_child(background)
		for column: int in moments.size():
			var sprite: Node2D = scene.instantiate()
			sprite.position = _cell * Vector2(column, row) + _pivot
			view.add_child(sprite)
			_face(sprite)
			_hold(sprite, moments[column])
	await RenderingServer.frame_post_draw
	var picture := view.get_texture().get_image()
	view.queue_free()
	if hdr:
		for y: int in picture.get_height():
			for x: int in picture.get_width():
				picture.set_pixel(x, y, picture.get_pixel(x, y).linear_to_srgb())
		picture.convert(Image.FORMAT_RGBA8)
	return picture


## Lets a 3D scene play by itself, and takes a picture in the middle of each frame. With `past`,
## it is held that fraction past each frame instead.
func _film(scene: PackedScene, job: Dictionary) -> Image:
	var views: Array[SubViewport] = []
	var process: ParticleProcessMaterial
	await process_frame
	for row: int in _stage.backgrounds.size():
		var camera := Camera3D.new()
		camera.set_orthogonal(_cell.y / PIXELS_PER_UNIT, 0.1, 10.0)
		var centre := (_cell / 2 - _pivot) / PIXELS_PER_UNIT
		camera.position = Vector3(centre.x, -centre.y, 1)
		camera.environment = Environment.new()
		camera.environment.background_mode = Environment.BG_COLOR
		camera.environment.background_color = _grey(row)
		views.append(_view(_cell))
		views[row].add_child(camera)
		if job.has("light"):
			_light(camera, job.light)
		var particles: GPUParticles3D = scene.instantiate()
		process = particles.process_material
		views[row].add_child(particles)
		_face(particles)
	var size := _cell * Vector2(_stage.frames, views.size())
	var picture := Image.create(int(size.x), int(size.y), false, Image.FORMAT_RGB8)
	for frame: int in int(_stage.frames):
		if job.has("past"):
			process.anim_speed = Vector2.ZERO
			process.anim_offset = Vector2.ONE * (frame + job.past + 0.001) / _stage.frames
		for _step: int in 4 if frame > 0 else 3:
			await RenderingServer.frame_post_draw
		for row: int in views.size():
			var shot := views[row].get_texture().get_image()
			shot.convert(Image.FORMAT_RGB8)
			picture.blit_rect(shot, Rect2(Vector2.ZERO, _cell), _cell * Vector2(frame, row))
	for view: SubViewport in views:
		view.queue_free()
	return picture


## Lights a camera's world as a recipe's `scene.light` would, whose z runs away from the camera.
func _light(camera: Camera3D, light: Dictionary) -> void:
	var sun := DirectionalLight3D.new()
	sun.basis = Basis.looking_at(-Vector3(light.toward[0], light.toward[1], -light.toward[2]))
	camera.add_child(sun)
	camera.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	camera.environment.ambient_light_color = Color.WHITE
	camera.environment.ambient_light_energy = light.ambient


func _hold(sprite: Node2D, frame: float) -> void:
	if sprite is AnimatedSprite2D:
		sprite.pause()
		sprite.frame = int(frame)
	else:
		var player: AnimationPlayer = sprite.get_node("AnimationPlayer")
		player.seek(frame / _stage.fps, true)
		player.pause()


func _play(scene: PackedScene) -> Dictionary:
	var sprite: Node2D = scene.instantiate()
	root.add_child(sprite)
	_face(sprite)
	var later: int = await _frame_after(sprite, 2.5)
	var wrapped: int = await _frame_after(sprite, _stage.frames - 1)
	sprite.queue_free()
	return {"later": later, "wrapped": wrapped}


func _frame_after(sprite: Node2D, frames: float) -> int:
	for _step: int in int(4 * frames):
		await process_frame
	if sprite is AnimatedSprite2D:
		return sprite.frame
	return int(sprite.material.get_shader_parameter("frame"))
