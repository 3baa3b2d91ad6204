"""What a builder gets beyond the plan: more packages, the team's versions and toolchain, and a scratch that lasts."""

import subprocess
import zipfile

import pytest
from adapters.test_model_seat import block, run_with
from adapters.test_packages import evidence_of, index, index_by_settings, plan_with  # noqa: F401
from registries import wheel
from repositories import commit
from workshop import EXPERIMENT

from ghost_es.adapters.supplies import packages

USES = f'{EXPERIMENT}\nsed -i \'1i python3 -c "import ruler; print(\\\\"cm=%d\\\\" % ruler.CM)"\' run.sh'


def test_any_seat_can_ask_for_a_package_and_the_re_run_has_it(shop, index):  # noqa: F811
    shop.seat(f"python3 -c 'import ruler' || {{ echo pypi:ruler > PACKAGES; exit; }}\n{USES}")

    assert "cm=30" in evidence_of(shop, shop.json("run"))
    assert shop.events("PackagesAdded")[0]["data"]["inputs"]["packages"] == ["pypi:ruler==1.0"]


def test_it_can_ask_only_twice_and_under_the_plans_rules(shop, index):  # noqa: F811
    shop.seat(f'echo "$spec" > spec; echo pypi:--index-url=x > PACKAGES; echo once >> starts\n{EXPERIMENT}')

    build = shop.home / "ghosts" / shop.json("run")["run"] / "build"

    assert (build / "starts").read_text().count("once") == 3
    assert "never installed" in (build / "spec").read_text() and shop.events("PackagesAdded") == []


def test_the_model_seat_keeps_its_conversation_and_its_scratch(shop, index):  # noqa: F811
    asks = block("echo kept$((1+1)) > $TMPDIR/note; echo pypi:ruler > PACKAGES")

    result, calls = run_with(
        shop, asks, block(f"cat $TMPDIR/note\n{USES}"), "My last words.", build='packages = ["pypi"]'
    )

    assert "now installed" in calls[1]["messages"][-1]["content"] and "kept2" in calls[2]["messages"][-1]["content"]
    assert "cm=30" in evidence_of(shop, result)
    assert "My last words." in shop.prompts("distil")[0] and "kept2" not in shop.prompts("distil")[0]


def test_a_set_that_is_too_large_goes_back_to_be_trimmed(shop, index, monkeypatch):  # noqa: F811
    monkeypatch.setattr(packages, "MAX_BYTES", 2_000_000)
    index.files |= wheel("huge", "1.0", {f"huge{n}.py": "#" * 1_000_000 for n in range(3)})
    trimmed = f"grep -q 'take more than' {shop.tools}/expand-$$.prompt && echo pypi:ruler || echo pypi:huge"
    shop.expander(f'echo "Experiment: time a lookup.\nPackages: $({trimmed})"')

    assert (shop.outcome("run"), shop.events("BuildFailed")) == ("emitted", [])


def test_a_bare_name_takes_the_version_in_the_teams_lock_file(tmp_path):
    (tmp_path / "uv.lock").write_text('[[package]]\nname = "my-ruler"\nversion = "1.2"\n')
    (tmp_path / "web").mkdir()
    (tmp_path / "web/package-lock.json").write_text('{"packages": {"node_modules/@a/b": {\n"version": "3.0.1"}}}')

    pinned = packages.pinned(["pypi:My_Ruler[x]", "pypi:my-ruler>=1", "npm:@a/b", "npm:other"], tmp_path)

    assert pinned == ("pypi:My_Ruler[x]==1.2", "pypi:my-ruler>=1", "npm:@a/b@3.0.1", "npm:other")


@pytest.mark.real
def test_a_team_in_go_gets_its_toolchain_and_only_the_modules_of_its_lock_file(shop, tmp_path, monkeypatch, request):
    monkeypatch.setenv("PATH", f"{request.config.rootpath}/.tools/go/bin:/usr/bin:/bin")
    for name, value in {
        "GOMODCACHE": tmp_path / "mod",
        "GOPROXY": f"file://{tmp_path}/proxy",
        "GOSUMDB": "off",
    }.items():
        monkeypatch.setenv(name, str(value))
    monkeypatch.setenv("GOFLAGS", "-modcacherw")
    for name in ("Ruler", "private"):
        (versions := tmp_path / "proxy/example.org" / name.replace("R", "!r") / "@v").mkdir(parents=True)
        (module := tmp_path / f"zip-{name}/example.org/{name}@v1.0.0").mkdir(parents=True)
        (module / "a.go").write_text("package ruler\nconst CM = 30\n")
        for path in (module / "go.mod", versions / "v1.0.0.mod"):
            path.write_text(f"module example.org/{name}\n")
        (versions / "v1.0.0.info").write_text('{"Version": "v1.0.0"}')
        subprocess.run(["git", "init", "-q", tmp_path / "team"], check=True)
        with zipfile.ZipFile(versions / "v1.0.0.zip", "w") as archive:
            for path in module.iterdir():
                archive.write(path, path.relative_to(tmp_path / f"zip-{name}"))
        subprocess.run(["go", "mod", "download", f"example.org/{name}@v1.0.0"], cwd=tmp_path, check=True)
    main = 'package main\nimport r "example.org/Ruler"\nfunc main() { println("cm=" + string(rune(r.CM+21))) }\n'
    commit(
        team := tmp_path / "team",
        "First",
        {"go.mod": "module shop\nrequire example.org/Ruler v1.0.0\n", "main.go": main},
    )
    subprocess.run(["go", "mod", "tidy"], cwd=team, check=True)
    commit(team, "Lock")
    shop.configure(build='source = "../team"')
    plan_with(
        shop,
        "none",
        uses=f"(cd $GHOST_SOURCE; go run .)\nfind ${{GOPROXY#file://}} {tmp_path}/mod -name '*.zip' || true",
    )

    evidence = evidence_of(shop, shop.json("run"))

    assert "cm=3" in evidence and "!ruler" in evidence and "private" not in evidence
