class_name LockonStatusLabel
extends Label
## Shows how the connection stands and why it ended, and in play the health and the weapon.
##
## It stands in for a HUD until your game has one.

## The connection that it tells of.
@export var client: LockonClient


func _ready() -> void:
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED


func _process(_delta: float) -> void:
	if client:
		text = _describe()


func _describe() -> String:
	match client.state:
		Lockon.ClientState.CONNECTING:
			return tr("Connecting to %s") % client.address
		Lockon.ClientState.LOADING:
			return tr("Loading the map: %d%%") % roundi(100 * client.get_status().map_progress)
		Lockon.ClientState.CLOSED:
			return tr("Not connected: %s") % client._cause if client._cause else ""
	var own := client.get_living_self()
	if not own:
		return "" if client.spectator else tr("Waiting to spawn")
	return tr("Health %d    %s") % [ceili(own.health), client.get_weapon_name(own.weapon)]
