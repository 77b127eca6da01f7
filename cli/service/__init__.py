"""The HTTP service: routes in front, warm worker processes behind, and the game's page."""
