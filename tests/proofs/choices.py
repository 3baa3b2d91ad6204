"""What a person has chosen for a home, held apart from the product's own reading of it."""

from msgspec import Struct

HOUR_S = 3600
PAID = 'provider = "anthropic"\napi_key_file = "no-key"'


class Choices(Struct, frozen=True, kw_only=True):
    cadence_h: int = 72
    run_cap_micros: int = 2_000_000
    month_cap_micros: int = 25_000_000
    seat: str = "first"
    paid_expander: bool = False
    paid_distiller: bool = True
    retire_faded: bool = False
    notes: str = "notes"  # the folder of the human layer
    sandbox: str = "strong"  # what "auto" finds on the machine, so it is not in the file

    def write(self, home):
        free = 'provider = "command"\ncommand = ["true"]'
        (home / "ghost.toml").write_text(
            f'cadence = "{self.cadence_h}h"\nretire_faded = {str(self.retire_faded).lower()}\n'
            f'[layers]\n"memory/synthetic" = "synthetic"\n"{self.notes}" = "human"\n'
            f"[budget]\nrun_usd = {self.run_cap_micros / 1e6}\nmonth_usd = {self.month_cap_micros / 1e6}\n"
            f'[build]\nseat = "command"\ncommand = ["/bin/sh"]\nmodel = "{self.seat}"\n'
            f'[expand]\nmodel = "scripted"\n{PAID if self.paid_expander else free}\n'
            f'[distil]\nmodel = "scripted"\n{PAID if self.paid_distiller else free}\n'
            "[appraise]\n"  # none
            '[recall]\nstore = "files"\n'
            "[prices.scripted]\ninput = 3\noutput = 15\n"
        )
