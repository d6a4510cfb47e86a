"""The bundle format: what the compiler writes and the runtime reads. It knows neither."""
