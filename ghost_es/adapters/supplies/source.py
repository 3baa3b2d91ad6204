"""The files tracked at one commit, read from git's objects: no working tree, hook, filter or history is involved."""

import codecs
import os
import re
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import msgspec

from ghost_es.adapters.supplies import keep_as, staging_in
from ghost_es.core.config import fingerprint
from ghost_es.core.errors import Fault, SourceGone, UsageError
from ghost_es.core.secrets import redact_source
from ghost_es.core.text import count, one_line, size
from ghost_es.ports.sandbox import Snapshot
from ghost_es.storage import git

MAX_FILES, MAX_BYTES = 200_000, 1_000_000_000
LINK, SUBMODULE, EXECUTABLE = "120000", "160000", "100755"
LFS_POINTER = b"version https://git-lfs.github.com/spec/"
NAMES_SHOWN = 20
BLANKED = "secrets blanked"
RULES_VERSION = 3  # raise it when more is left out, so that no earlier snapshot is used again
UNREADABLE = "is not a git repository that can be read"
MEND = "Correct source under [build] in ghost.toml, or take it out."
SECRET_FILE = re.compile(
    r"""(?ix) (?:^|/) (?![^/]*\b(?:example|sample|template|tmpl|dist|pub|md|py|[cm]?[jt]s|go|rs|rb)\b[^/]*$)
    (?: \.env(?:rc|[._-][^/]*)? | [^/]+\.env | \.(?:flaskenv|dev\.vars|secrets?|vault[_-]pass[^/]*|vault-token)
      | [._]netrc | \.(?:npmrc|pypirc|pgpass|htpasswd|git-credentials|dockercfg|s3cfg|boto|my\.cnf)
      | id_(?:rsa|dsa|ecdsa|ed25519)[^/]* | [^/]+\.(?:key|p8|p12|pfx|ppk|jks|keystore|keytab|kdbx|tfvars|tfstate)
      | [^/]+\.(?:tfvars\.json|tfstate\.backup) | kubeconfig | \.kube/config | \.docker/config\.json
      | (?:[^/]*[._-])?(?:credentials|secrets?)(?:\.\w+)?\.(?:json|ya?ml|toml|ini|csv|txt|xml|properties|conf|cfg)
      | \.?credentials | (?:client[_-]secret|service[_-]?account)[^/]*\.json | \.(?:ssh|gnupg|aws|secrets)/.+
      | (?:secrets?|credentials)/(?:[^/]+/)*(?:[^/.]+|[^/]+\.(?:txt|json|ya?ml|toml|ini|properties|conf|cfg))
      | (?:[^/]*[._-])?(?:passwords?|passwd|api[_-]?key)\.txt | local\.settings\.json | [^/]+\.publishsettings
    )$"""
)
CODE_FILE = re.compile(r"\.(?:pyi?|[cm]?[jt]sx?|go|rs|rb|java|kt|scala|swift|php|cs|[ch](?:pp)?|cc|exs?|lua|dart|vue)")
WIDE_ENCODINGS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
PRIVATE_KEY_FILE = re.compile(rb"\s*(?:-----BEGIN [A-Z ]*PRIVATE KEY|PuTTY-User-Key-File)")


class Tracked(NamedTuple):
    mode: str
    id: str
    size_bytes: int
    path: PurePosixPath


class Repository:
    def __init__(self, folder: Path, cache: Path, private: Sequence[Path] = ()) -> None:
        """`folder` may be one inside a repository. `private` paths stay out of a snapshot even if they are tracked."""
        self._folder, self._cache = folder.resolve(), cache
        inside = (path.resolve() for path in private if path.resolve().is_relative_to(self._folder))
        self._private = sorted({path.relative_to(self._folder).as_posix() for path in inside})

    def head(self) -> str:
        self._git("rev-parse", "--git-dir")
        commit = self._git("rev-parse", "--verify", "--quiet", "HEAD^{commit}", failure="has no commit yet")
        return commit.decode().strip()

    def has(self, commit: str) -> bool:
        answer = self._git("cat-file", "--batch-check", stdin=f"{commit}^{{commit}}\n".encode())
        return answer.split()[1:2] == [b"commit"]

    def snapshot(self, commit: str) -> Snapshot:
        kept = self._cache / f"{commit[:12]}-{fingerprint(commit, str(self._folder), self._private, RULES_VERSION)[:8]}"
        if not ((kept / "left-out.json").is_file() and (kept / "tree").is_dir()):
            if not self.has(commit):
                raise SourceGone(
                    f"The source {self._folder} no longer has the commit {commit[:12]}, as happens after a rebase.\n"
                    "Fetch that commit from a clone that still has it."
                )
            entries = self.entries(commit)
            with staging_in(self._cache) as staging:
                left_out = self._write(entries, staging / "tree")
                rows = (f"{kind}: {path}\n" for kind, paths in left_out.items() for path in paths)
                (staging / "left-out.txt").write_bytes(os.fsencode("".join(rows)))
                (staging / "left-out.json").write_bytes(msgspec.json.encode(_in_words(left_out, kept / "left-out.txt")))
                keep_as(staging, kept)
        return Snapshot(commit, kept / "tree", msgspec.json.decode((kept / "left-out.json").read_bytes(), type=str))

    def entries(self, commit: str) -> list[Tracked]:
        listed = self._git("ls-tree", "-r", "-l", "-z", commit, failure=f"cannot be read at {commit[:12]}")
        entries = []
        for row in os.fsdecode(listed).split("\0")[:-1]:
            facts, _, name = row.partition("\t")
            mode, _, id, length = facts.split()
            path = PurePosixPath(name)
            is_safe = not path.is_absolute() and {"..", ".git"}.isdisjoint(map(str.lower, path.parts))
            if is_safe and not any(path.is_relative_to(private) for private in self._private):
                entries.append(Tracked(mode, id, int(length) if length.isdigit() else 0, path))
        total_bytes = sum(entry.size_bytes for entry in entries)
        if all(entry.mode == SUBMODULE for entry in entries):
            raise UsageError(f"The source {self._folder} has no committed file.\n{MEND}")
        if len(entries) > MAX_FILES or total_bytes > MAX_BYTES:
            raise UsageError(
                f"The source {self._folder} has {count(len(entries), 'file')} and {size(total_bytes)}; the limit is "
                f"{count(MAX_FILES, 'file')} and {size(MAX_BYTES)}.\nSet source under [build] to a folder inside it."
            )
        return entries

    def _write(self, entries: list[Tracked], tree: Path) -> dict[str, list[PurePosixPath]]:
        """Returns what was left out. Links are made last, so that nothing is ever written through one."""
        blobs = [entry for entry in entries if entry.mode != SUBMODULE]
        links, pointers, secret, blanked = {}, [], [], []
        for folder in {entry.path.parent for entry in blobs}:
            (tree / folder).mkdir(parents=True, exist_ok=True)
        for entry, content in self._contents(blobs):
            if entry.mode == LINK:
                links[entry.path] = os.fsdecode(content)
            elif SECRET_FILE.search(str(entry.path)) or PRIVATE_KEY_FILE.match(content):
                secret.append(entry.path)
            elif content.startswith(LFS_POINTER):
                pointers.append(entry.path)
            else:
                if (safe := _without_secrets(entry.path, content)) != content:
                    blanked.append(entry.path)
                (tree / entry.path).write_bytes(safe)
                (tree / entry.path).chmod(0o755 if entry.mode == EXECUTABLE else 0o644)
        outward = _link_within(tree, links)
        secret += _remove_linked_secrets(tree, links, secret)
        return {
            "submodule": [entry.path for entry in entries if entry.mode == SUBMODULE],
            "Git LFS file": pointers,
            "outward link": outward,
            "secret file": sorted(secret),
            BLANKED: blanked,
        }

    def _contents(self, blobs: list[Tracked]) -> Iterator[tuple[Tracked, bytes]]:
        with tempfile.TemporaryFile() as wanted:
            wanted.write("".join(f"{entry.id}\n" for entry in blobs).encode())
            wanted.seek(0)
            with git.started(self._folder, "cat-file", "--batch", "--buffer", stdin=wanted) as batch:
                assert batch.stdout
                for entry in blobs:
                    if batch.stdout.readline().split()[1:2] != [b"blob"]:
                        raise Fault(f"The source {self._folder} lacks {entry.path}.\nUse a clone with no --filter.")
                    yield entry, batch.stdout.read(entry.size_bytes + 1)[:-1]

    def _git(self, *arguments: str, failure: str = UNREADABLE, stdin: bytes = b"") -> bytes:
        try:
            return git.ask(self._folder, *arguments, stdin=stdin)
        except git.GitFailed as error:
            said = f" ({error})" if str(error) else ""
            raise UsageError(f"The source {self._folder} {failure}{said}.\n{MEND}") from None


def _without_secrets(path: PurePosixPath, content: bytes) -> bytes:
    """Binary files are left alone. Latin-1 gives every byte of the others back, whatever their narrow encoding."""
    encoding = next((name for mark, name in WIDE_ENCODINGS.items() if content.startswith(mark)), "latin-1")
    try:
        text = content.decode(encoding, "surrogatepass")
    except UnicodeDecodeError:
        return content
    if "\0" in text:
        return content
    return redact_source(text, is_code=bool(CODE_FILE.fullmatch(path.suffix))).encode(encoding, "surrogatepass")


def _in_words(left_out: dict[str, list[PurePosixPath]], full_list: Path) -> str:
    phrases = []
    for kind, paths in left_out.items():
        names = one_line(", ".join(map(str, paths[:NAMES_SHOWN])), 1000)
        if names != ", ".join(map(str, paths)):
            names += f", …; all are listed in {full_list}"
        if paths and kind == BLANKED:
            phrases.append(f"the secrets in {count(len(paths), 'file')} ({names})")
        elif paths:
            phrases.append(f"{count(len(paths), kind)} ({names})")
    return ", ".join(phrases)


def _remove_linked_secrets(
    tree: Path, links: Iterable[PurePosixPath], unwritten: Sequence[PurePosixPath]
) -> list[PurePosixPath]:
    """If .env is a link, the file that it leads to holds the secrets. Returns those files, and all links to any."""
    root = tree.resolve()
    targets = {link: Path(os.path.realpath(root / link)) for link in links if (root / link).is_symlink()}
    files = set()
    for link, target in targets.items():
        if target.is_file() and SECRET_FILE.search(str(link)):
            files.add(target)
        elif target.is_dir() and link.name.startswith("."):
            inside = (path for path in target.rglob("*") if path.is_file() and not path.is_symlink())
            files |= {path for path in inside if SECRET_FILE.search(f"{link}/{path.relative_to(target)}")}
    gone = files | {root / path for path in unwritten}
    removed = files | {root / link for link, target in targets.items() if target in gone}
    for path in removed:
        path.unlink()
    return [PurePosixPath(path.relative_to(root)) for path in removed]


def _link_within(tree: Path, links: dict[PurePosixPath, str]) -> list[PurePosixPath]:
    """Makes the links that stay inside the tree, and returns the others. One link can lead through another."""
    for path, target in links.items():
        with suppress(FileExistsError, FileNotFoundError, ValueError):
            (tree / path).symlink_to(target)
    made = [path for path in links if (tree / path).is_symlink()]
    outward = [path for path in made if not Path(os.path.realpath(tree / path)).is_relative_to(tree.resolve())]
    for path in outward:
        (tree / path).unlink()
    return outward


def check_source(folder: Path) -> None:
    """Raises UsageError unless a snapshot could be made of it."""
    repository = Repository(folder, cache=Path())
    repository.entries(repository.head())
