#play﻿{"leftStickDeadZone": 0.2, "networkView": true}
