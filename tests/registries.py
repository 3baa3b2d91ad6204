"""A package index and an npm registry on loopback, for the real pip and npm."""

import io
import json
import tarfile
import zipfile
from contextlib import contextmanager

from servers import serving


def wheel(name, version, files, *, requires=(), scripts=""):
    info = f"{name}-{version}.dist-info"
    needs = "".join(f"Requires-Dist: {each}\n" for each in requires)
    files = files | {
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{needs}",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{info}/entry_points.txt": f"[console_scripts]\n{scripts}",
        f"{info}/RECORD": "",
    }
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for path, text in files.items():
            archive.writestr(path, text)
    return {f"{name}-{version}-py3-none-any.whl": content.getvalue()}


def tarball(folder, files):
    with tarfile.open(fileobj=(content := io.BytesIO()), mode="w:gz") as archive:
        for path, text in files.items():
            member = tarfile.TarInfo(f"{folder}/{path}")
            member.size = len(text.encode())
            archive.addfile(member, io.BytesIO(text.encode()))
    return content.getvalue()


class Registry:
    def __init__(self):
        self.files, self.manifests, self.is_down = {}, {}, False

    def publish_to_npm(self, name, version, files, **fields):
        manifest = {"name": name, "version": version, **fields}
        self.files[f"{name}-{version}.tgz"] = tarball("package", files | {"package.json": json.dumps(manifest)})
        dist = {"tarball": f"{self.url}/files/{name}-{version}.tgz"}
        self.manifests.setdefault(name, {})[version] = manifest | {"dist": dist}

    def respond(self, request):
        kind, name = request.path.split("/")[1:3]
        links = [f'<a href="/files/{file}">{file}</a>' for file in self.files if file.startswith(f"{name}-")]
        if self.is_down:
            request.reply({}, status=503)
        elif kind == "files" and name in self.files:
            request.reply(self.files[name])
        elif kind == "simple" and links:
            request.reply("".join(links).encode(), headers={"Content-Type": "text/html"})
        elif kind == "npm" and (versions := self.manifests.get(name)):
            request.reply({"name": name, "versions": versions, "dist-tags": {"latest": max(versions)}})
        else:
            request.reply({}, status=404)


@contextmanager
def registry():
    served = Registry()
    with serving(served.respond) as served.url:
        yield served
