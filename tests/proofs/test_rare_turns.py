"""Rare turns in a home's life, each as the shortest story that shows it."""

from proofs.choices import HOUR_S
from proofs.crash.fuse import DIED
from proofs.crash.scene import CADENCE_S
from proofs.stand_ins import Reply


def die_writing(scene, file, build=None):
    scene.pass_all_gates()
    scene.idea("idea1", build)
    point = next(number for number, (_, name) in scene.points_of("tick") if file in name)
    assert scene.play("tick", point) == DIED


def seat_calls(scene):
    """Since all five gates passed, which takes two trial builds and one ghost."""
    return [title or stage for stage, title, *_ in scene.witnessed("calls") if stage in ("gate", "build")][3:]


def test_a_paying_seat_is_not_started_with_nothing_left_under_the_cap(scene):
    scene.pass_all_gates()
    scene.idea("idea1", Reply("declines", scene.choices.run_cap_micros))
    scene.idea("idea2")
    scene.choose(paid_distiller=False)

    assert scene.command("run")["outcome"] == "paused"
    assert seat_calls(scene) == ["idea1"]


def test_a_seat_that_has_never_cost_anything_works_under_a_cap_of_nothing(scene):
    scene.choose(paid_distiller=False, run_cap_micros=0, month_cap_micros=0)
    scene.idea("idea1", Reply(cost_micros=0))

    assert scene.command("run")["outcome"] == "emitted"


def test_a_crashed_run_proves_a_changed_seat_before_it_builds(scene):
    die_writing(scene, "spec.md")
    scene.choose(seat="second")

    assert scene.command("run")["outcome"] == "emitted"
    assert seat_calls(scene) == ["gate", "idea1"]


def test_a_tick_does_not_take_a_crashed_run_into_an_unproved_sandbox(scene):
    die_writing(scene, "spec.md")
    scene.choose(sandbox="weak")

    assert scene.command("tick")["outcome"] == "gated"
    assert seat_calls(scene) == []


def test_a_crash_after_an_overrun_lets_no_gate_spend(scene):
    die_writing(scene, "evidence.txt", Reply(cost_micros=2 * scene.choices.run_cap_micros))

    assert "paused" in scene.command("gate", "executor").get("error", "")
    assert seat_calls(scene) == ["idea1"]


def test_a_clock_that_goes_back_and_is_put_right_buys_no_early_run(scene):
    scene.pass_all_gates()
    scene.idea("idea1")
    last_run_at = scene.now - CADENCE_S

    scene.now = last_run_at - 10 * CADENCE_S
    assert scene.command("tick")["outcome"] == "not_due"
    scene.now = last_run_at + 2 * HOUR_S

    assert scene.command("tick")["outcome"] == "not_due"
