"""The one interface. All that lies above a puzzle sees a `Space`, and asks it what it can do."""
