class_name Palette
extends RefCounted
## The colours that the mechs, the uplink and the HUD share.

const NEUTRAL := Color(0.92, 0.95, 1.0)
const CONTESTED := Color(1.0, 0.85, 0.3)
const TEAMS: Array[Color] = [Color(0.2, 0.62, 1.0), Color(1.0, 0.36, 0.14)]


static func of_team(team: int) -> Color:
	return TEAMS[team - 1] if team in [1, 2] else NEUTRAL


## The team that holds the uplink, 0 for none, or -1 while it is contested. uplink.lua publishes it.
static func holder(client: LockonClient) -> int:
	var value := client.find_value("uplink")
	if not value:
		return 0
	for team in client.get_teams():
		if team.name == value.text:
			return team.id
	return -1 if value.text == "contested" else 0


static func of_uplink(client: LockonClient) -> Color:
	return CONTESTED if holder(client) < 0 else of_team(holder(client))
