"""What each month cost, against the cap that it ended under."""

import calendar
from collections import Counter
from collections.abc import Iterable

from msgspec import Struct

from ghost_es.core import events as e
from ghost_es.projections.spend import Charge, month_of

CHARTED = 12


class Month(Struct, frozen=True, kw_only=True):
    id: str  # YYYY-MM
    micros: int
    notional_micros: int
    is_measured: bool
    cap_micros: int | None  # None before the home had one

    @property
    def name(self) -> str:
        return calendar.month_abbr[int(self.id[-2:])]

    @property
    def is_over(self) -> bool:
        return self.cap_micros is not None and self.micros > self.cap_micros


class Spending(Struct, frozen=True):
    charted: list[Month]  # the last year, ending with this month
    charged: list[Month]  # every month with a charge

    @property
    def peak_micros(self) -> int:
        return max(1, *(max(month.micros, month.cap_micros or 0) for month in self.charted))


def spending(records: Iterable[e.Record], charges: list[Charge], cap_now_micros: int, now: int) -> Spending:
    caps = {
        month_of(r.at): r.event.settings.month_cap_micros for r in records if isinstance(r.event, e.SettingsChanged)
    }
    caps[month_of(now)] = cap_now_micros
    spent: Counter[str] = Counter()
    notional: Counter[str] = Counter()
    unmeasured = {charge.month for charge in charges if not charge.is_measured}
    for charge in charges:
        spent[charge.month] += charge.micros
        notional[charge.month] += charge.micros if charge.notional else 0

    def month(id: str) -> Month:
        cap = caps.get(max((since for since in caps if since <= id), default=""))
        # A correction can take off more than was billed.
        part = min(notional[id], spent[id])
        return Month(id=id, micros=spent[id], notional_micros=part, is_measured=id not in unmeasured, cap_micros=cap)

    charged = [month(id) for id in sorted(spent) if spent[id] or id in unmeasured]
    return Spending([month(id) for id in _ending_with(month_of(now))], charged)


def _ending_with(last: str) -> list[str]:
    year, month = map(int, last.split("-"))
    end = year * 12 + month
    return [f"{number // 12:04}-{number % 12 + 1:02}" for number in range(end - CHARTED, end)]
