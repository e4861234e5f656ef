"""Features that join a workspace after its first paint. Each module has `install(workspace)`."""
