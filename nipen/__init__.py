"""Ideal points, influence and vote forecasts for any legislature."""
