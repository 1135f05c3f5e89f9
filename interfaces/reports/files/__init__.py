"""The files that Byline writes for spreadsheets and other programs."""
