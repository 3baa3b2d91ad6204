"""One file for each seat. Each is made from the workspace, the sandbox and the models."""
