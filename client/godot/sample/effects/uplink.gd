extends LockonEntity3D
## The objective, in the colour of whoever holds it.

@onready var _curtain: MeshInstance3D = $Curtain
@onready var _beam: MeshInstance3D = $Beam
@onready var _light: OmniLight3D = $Light


func _ready() -> void:
	_curtain.scale = Vector3(object.radius, 1, object.radius)


func _process(delta: float) -> void:
	_light.light_color = _light.light_color.lerp(Palette.of_uplink(client), 1 - exp(-5 * delta))
	for part: MeshInstance3D in [_curtain, _beam]:
		var material: ShaderMaterial = part.material_override
		material.set_shader_parameter(&"color", _light.light_color)
