"""Upload, check and start a roster's versions, and list, rename or delete rosters."""
