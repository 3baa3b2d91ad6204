import os
import shutil

import pytest
from msgspec.structs import replace
from registries import registry, tarball, wheel
from workshop import EXPERIMENT

from ghost_es.adapters.supplies import packages
from ghost_es.core.errors import Fault
from ghost_es.core.events import BuildStarted
from ghost_es.storage.log import Log


@pytest.fixture
def index_by_settings(shop, monkeypatch, tmp_path):
    """The user's own settings lead pip and npm here, and nowhere else."""
    for name in [name for name in os.environ if name.lower().startswith(("pip_", "npm_"))]:
        monkeypatch.delenv(name)
    shop.configure(build='packages = ["pypi", "npm"]')
    with registry() as served:
        settings = {
            "PIP_CONFIG_FILE": os.devnull,
            "PIP_INDEX_URL": f"{served.url}/simple",
            "npm_config_userconfig": os.devnull,
            "npm_config_registry": f"{served.url}/npm/",
            "npm_config_cache": str(tmp_path / "npm-cache"),
        }
        for name, value in settings.items():
            monkeypatch.setenv(name, value)
        served.files |= wheel(
            "ruler", "1.0", {"ruler.py": "CM = 30\ndef main(): print('inches=12')"}, scripts="ruler=ruler:main"
        )
        yield served


@pytest.fixture
def index(index_by_settings, monkeypatch):
    """The only pip setting is the index, so pip need not be started to list them."""
    monkeypatch.setattr(packages, "_pip_environment", os.environ.copy)
    return index_by_settings


def plan_with(shop, names, *, uses="true"):
    shop.expander(f"cat <<'END'\nExperiment: time a lookup.\nPackages: {names}\nEND")
    shop.seat(f"{EXPERIMENT}\ncat - run.sh > uses <<'END'\nset -e\n{uses}\nEND\nmv uses run.sh")


def evidence_of(shop, result):
    return (shop.home / "ghosts" / result["run"] / "evidence.txt").read_text()


@pytest.mark.parametrize("sandbox", ["bubblewrap", "landlock"])
def test_a_ghost_imports_what_its_plan_names_and_the_versions_are_logged(shop, index, sandbox, needs_sandbox, tmp_path):
    needs_sandbox(sandbox)
    shop.configure(build=f'packages = ["pypi"]\nsandbox = "{sandbox}"')
    at_start = f"import os; os.system('touch {tmp_path}/ran 2>/dev/null')"
    index.files |= wheel(
        "scale", "2.1", {"scale.py": "from ruler import CM", "scale.pth": at_start}, requires=["ruler"]
    )
    plan_with(shop, "scale>=2,<3", uses="PYTHONPATH=. python3 -c 'import scale; print(f\"cm={scale.CM}\")'; ruler")

    result = shop.json("run")

    assert "cm=30\ninches=12\n" in evidence_of(shop, result)
    assert shop.events("BuildStarted")[0]["data"]["inputs"]["packages"] == ["pypi:ruler==1.0", "pypi:scale==2.1"]
    assert "pypi:scale>=2,<3" in (shop.home / "ghosts" / result["run"] / "spec.md").read_text()
    assert not (tmp_path / "ran").exists()
    assert not list((shop.home / "ghosts").rglob("scale*"))


def test_a_rerun_fetches_the_logged_versions_again(shop, index, monkeypatch):
    plan_with(shop, "pypi:ruler", uses="python3 -c 'import ruler; print(f\"cm={ruler.CM}\")'")
    shop.json("gate", "executor")
    with monkeypatch.context() as patch:
        patch.setattr("ghost_es.pipeline.rerun.Experiment.run", lambda *_: open("/no/such/file"))  # noqa: PTH123, SIM115
        assert shop.outcome("run") == "waiting"
    shutil.rmtree(shop.home / "cache")
    index.files |= wheel("ruler", "2.0", {"ruler.py": "CM = 100"})

    assert "cm=30" in evidence_of(shop, shop.json("run"))


@pytest.mark.parametrize("how", ["as asked", "through a wheel's URL"])
def test_no_source_package_is_ever_built(shop, index, tmp_path, how):
    project = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]'
    files = {"pyproject.toml": project, "backend.py": f"open('{tmp_path}/ran', 'w')"}
    index.files["raw-1.0.tar.gz"] = tarball("raw-1.0", files)
    index.files |= wheel("front", "1.0", {}, requires=[f"raw @ {index.url}/files/raw-1.0.tar.gz"])
    plan_with(shop, "pypi:raw" if how == "as asked" else "pypi:front")

    result = shop.json("run", code=1)

    assert (result["outcome"], "have a wheel" in result["reason"]) == ("failed", True)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("missing", ["pypi:absent", pytest.param("npm:absent", marks=pytest.mark.real)])
def test_a_missing_package_is_the_plans_fault_so_the_retry_plans_again(shop, index, missing):
    plan_with(shop, missing)
    assert "absent" in shop.json("run", code=1)["reason"]

    plan_with(shop, "none")
    assert shop.outcome("run") == "emitted"
    assert any("could not install absent" in prompt for prompt in shop.prompts("expand"))


@pytest.mark.parametrize("package", ["pypi:ruler", pytest.param("npm:ruler", marks=pytest.mark.real)])
def test_a_registry_that_is_down_uses_no_attempt_and_keeps_the_spec(shop, index, package):
    index.publish_to_npm("ruler", "1.0.0", {"index.js": ""})
    plan_with(shop, package)
    index.is_down = True
    result = shop.json("run", code=1)
    assert (result["outcome"], "could not use its registry" in result["reason"]) == ("aborted", True)

    index.is_down = False
    assert shop.outcome("run") == "emitted"
    assert (len(shop.prompts("expand")), shop.events("BuildFailed")) == (1, [])


def test_a_url_a_path_or_an_option_never_reaches_an_installer(shop, index):
    from ghost_es.pipeline.expand.answer import faults_in

    refused = ["pypi:-e", "pypi:--index-url=x", "pypi:.", "pypi:./x", "pypi:x.whl", "pypi:x@http://h/x", "pypi:x;y"]
    refused += ["npm:user/repo", "npm:x@file:..", "npm:x@..", "npm:x@1.tgz", "npm:git+ssh://h/x", "npm:-g", "gem:rails"]
    allowed = ["pypi:Django[argon2]>=4.2,<5", "pypi:zope.interface==6.*", "npm:@scope/name@^1.2.0", "npm:tar-stream"]
    assert [name for name in refused + allowed if not faults_in([name], ["pypi", "npm"])] == allowed

    plan_with(shop, f"pypi:{index.url}/files/ruler-1.0-py3-none-any.whl")
    assert "A URL, a path or an option is never installed" in shop.json("run", code=1)["reason"]
    assert (len(shop.prompts("expand")), shop.events("BuildStarted")) == (2, [])


@pytest.mark.parametrize(
    ("written", "wanted"),
    [
        (": none needed, only the standard library", ()),
        (": `pypi:attrs` and pypi:django>=4,<5 (for its ORM).", ("pypi:attrs", "pypi:django>=4,<5")),
        ("\n\n```text\npypi:attrs\npypi:six\n```", ("pypi:attrs", "pypi:six")),
        (": attrs, six==1.16", ("pypi:attrs", "pypi:six==1.16")),
    ],
)
def test_words_around_the_names_are_not_taken_for_packages(written, wanted):
    from ghost_es.pipeline.expand.answer import read_answer

    assert read_answer(f"Time it.\n\n## Packages{written}", "", ["pypi"]).packages == wanted


def test_packages_past_the_limit_fail_the_plan(shop, index, monkeypatch):
    monkeypatch.setattr("ghost_es.adapters.supplies.packages.MAX_BYTES", 1_000_000)
    index.files |= wheel("bulk", "1.0", {f"bulk/{n}": "x" * 400_000 for n in range(4)})
    plan_with(shop, "pypi:bulk")

    assert "more than 1 MB" in shop.json("run", code=1)["reason"]


def test_nothing_is_installed_unless_the_config_says_so(shop, index):
    shop.configure()
    plan_with(shop, "pypi:ruler", uses="python3 -c 'import ruler'")

    assert "No module named 'ruler'" in shop.json("run", code=1)["reason"]


def test_a_ghost_does_not_see_our_own_dependencies(shop):
    plan_with(shop, "none", uses="python3 -c 'import apsw'")

    assert "No module named 'apsw'" in shop.json("run", code=1)["reason"]


@pytest.mark.real
@pytest.mark.parametrize("sandbox", ["bubblewrap", "landlock"])
def test_npm_runs_no_script_and_node_can_import_and_require(shop, index, sandbox, tmp_path):
    shop.configure(build=f'packages = ["npm"]\nsandbox = "{sandbox}"')
    index.publish_to_npm(
        "ruler", "1.2.0", {"index.js": "exports.cm = 30"}, scripts={"postinstall": f"touch {tmp_path}/ran"}
    )
    index.publish_to_npm(
        "scale", "2.0.0", {"index.js": "exports.cm = require('ruler').cm"}, dependencies={"ruler": "^1"}
    )
    imports = "node --input-type=module -e 'import {cm} from \"scale\"; console.log(`imported=${cm}`)'"
    plan_with(shop, "npm:scale@2", uses=f"{imports}; cd /; node -p '`required=${{require(\"ruler\").cm}}`'")

    result = shop.json("run")

    assert "imported=30\nrequired=30\n" in evidence_of(shop, result)
    assert shop.events("BuildStarted")[0]["data"]["inputs"]["packages"] == ["npm:ruler@1.2.0", "npm:scale@2.0.0"]
    assert not (tmp_path / "ran").exists()
    assert not list((shop.home / "ghosts").rglob("node_modules"))


def test_of_the_users_pip_settings_only_the_registry_counts(index_by_settings, tmp_path, monkeypatch):
    (tmp_path / "pins.txt").write_text("ruler==9")
    (tmp_path / "pip.conf").write_text(
        f"[global]\nindex-url = {index_by_settings.url}/simple\nquiet = 3\nuser = true\nrequire-virtualenv = true\n"
        f"[install]\nprefix = {tmp_path}/prefix\nrequire-hashes = true\nconstraint = {tmp_path}/pins.txt\n"
    )
    monkeypatch.setenv("PIP_CONFIG_FILE", str(tmp_path / "pip.conf"))
    monkeypatch.setenv("PIP_DRY_RUN", "1")
    monkeypatch.delenv("PIP_INDEX_URL")

    installed = packages.install(["pypi:ruler"], tmp_path / "packages")

    assert installed.pins == ("pypi:ruler==1.0",)
    assert (installed.site_packages / "ruler.py").is_file()


@pytest.mark.parametrize("setting", ["PIP_CERT", "PIP_TIMEOUT"])
def test_a_broken_pip_setting_is_not_the_plans_fault(index_by_settings, tmp_path, monkeypatch, setting):
    monkeypatch.setenv("PIP_INDEX_URL", index_by_settings.url.replace("http:", "https:"))
    monkeypatch.setenv(setting, "/no/such/thing")

    with pytest.raises(Fault, match="your pip settings"):
        packages.install(["pypi:ruler"], tmp_path / "packages")


@pytest.mark.real
def test_the_users_npm_settings_do_not_change_the_layout(index, tmp_path, monkeypatch):
    index.publish_to_npm("ruler", "1.2.0", {"index.js": ""})
    settings = "install-strategy=linked package-lock-only=true dry-run=true global=true package-lock=false tag=next"
    (tmp_path / "npmrc").write_text(settings.replace(" ", "\n"))
    monkeypatch.setenv("npm_config_userconfig", str(tmp_path / "npmrc"))

    installed = packages.install(["npm:ruler"], tmp_path / "packages")

    assert installed.pins == ("npm:ruler@1.2.0",)
    assert (installed.node_modules / "ruler/index.js").is_file()


@pytest.mark.parametrize(("module", "outcome"), [("json", "emitted"), ("apsw", "failed")])
def test_a_build_kept_from_format_1_is_run_again_with_only_the_standard_library(shop, monkeypatch, module, outcome):
    append = Log.append

    def as_in_format_1(event):
        return replace(event, inputs=None) if isinstance(event, BuildStarted) else event

    monkeypatch.setattr(Log, "append", lambda log, *events: append(log, *map(as_in_format_1, events)))
    plan_with(shop, "none", uses=f"python3 -c 'import {module}' || exit")

    assert shop.outcome("run") == outcome
