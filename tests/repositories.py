"""Real git repositories, with nothing of the user's settings."""

import os
import subprocess

ENV = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
ENV |= {"GIT_CONFIG_PARAMETERS": "'maintenance.auto=false'"}  # or each commit starts a second git
ENV |= {f"GIT_{role}_{field}": "test" for role in ("AUTHOR", "COMMITTER") for field in ("NAME", "EMAIL")}


def git(folder, *arguments):
    ran = subprocess.run(["git", *arguments], cwd=folder, env=os.environ | ENV, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    return (ran.stdout + ran.stderr).strip()


def commit(folder, message, files=()):
    for name, content in dict(files).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    git(folder, "add", "--all")
    git(folder, "commit", "--quiet", "--allow-empty", "--message", message)
    return git(folder, "rev-parse", "HEAD")
