"""What a rejection claims that could be measured. Read from its own words: a small model finds a claim in anything."""

import re

from ghost_es.seats.local.rig.bench import Claim

_CUES: dict[Claim, str] = {
    "speed": r"slow\w*|latency|throughput|perform(ance|s? (poorly|badly|worse))|cpu|sluggish|too long|bottleneck"
    r"|not (fast|scale)|scales? (poorly|badly)|quadratic|o\(n\S*|\d ?(ms|us|µs|milliseconds|seconds)|longer|faster"
    r"|times as long|expensive|overhead|contention|seriali[sz]es? (all|every)\w*",
    "size": r"(larg|bigg|small)e(r|st)|too (large|big)|bloat\w*|verbose|disk (space|us\w+)|(more|wastes?) (disk|space)"
    r"|payload|file size|bandwidth|compression ratio|compress\w* (worse|poorly|less)",
    "memory": r"(?<!in-)(?<!in )memory|ram",
    "loss": r"crash\w*|durab\w+|acid|(data|write) loss|(lose|loses|losing|lost) (\w+ )?(data|writes|records|updates)"
    r"|corrupt\w*|power (loss|cut|failure)|atomic\w*|killed|torn|truncat\w+",
    "races": r"concurren\w+|races?|lost updates?|overwrit\w+|simultaneous\w*"
    r"|(two|multiple|several|parallel) (writers|processes)",
    "errors": r"rounding|precision|inexact|drift\w*|inaccura\w+|(not|n't) (\w+ ){0,3}exact\w*|incorrect\w*|wrong"
    r"|mis(read|pars|handl|order|sort)\w+|break(s|ing)?|quot(ed|es|ing)|escap\w+|off by|discrepanc\w+|edge cases?"
    r"|colli(de|sion)s?|duplicates?|twice|skip(s|ped)?|false positives?|fails?|mangl\w+|brittle|fragile|miss(es)?",
    "stale": r"stale\w*|out.of.date|outdated|old (data|values?|prices?)",
    "load": r"stampede\w*|herd|dog.?pil\w+|storms?|burst\w*|spikes?|overload\w*|overwhelm\w*|hammer\w*|lock.?step"
    r"|(twice|double) the|waves?|too many (requests|calls|queries|retries)|retr(y|ies)|round.trips?|flood\w*",
    "wait": r"wait\w*|delay\w*|bottleneck|lead time|slow\w*|pile up|backlog|queue up|(too|take|much) long\w*|stall\w*",
    "evasion": r"boilerplate|filler|n/a|tbd|gam(e|ed|ing)|box.ticking|tick\w*|rubber.stamp\w*|meaningless|junk|paste\w*"
    r"|(cannot|can't|not) (be )?(\w+ )?(enforc|check|tell|guarantee|verif)\w*|placeholders?|bypass\w*|pad(s|ded|ding)?",
    "friction": r"friction|false (positives|alarms)|(reject|block|refus)\w* (\w+ )?(valid|good|legitimate)|too strict",
    "misses": r"(hit|miss) (rate|ratio)|(cache|more) misses|evict(s|ed|ing)?|cold cache|thrash\w*",
    "churn": r"remap\w*|reshuffl\w+|rebalanc\w+|rehash\w*|reassign\w*|keys? (\w+ )?moves?d?|moves? (\w+ ){0,3}keys",
    "skew": r"uneven\w*|[iu][mn]balanced?|hot ?spots?|skew\w*",
}
_CONCESSION = r"(?:^|(?<=\. ))[^.]*?\b(?:but|yet)\b|^.*\. (?:However|Unfortunately|But)\b"
_GROWTH = r"grow\w*|scal(e|es|ing)|once|thousands|millions|quadratic|o\(n\S*|(a|with|on|for|in) (long|large|big)"
_WRITING = (
    r"writ\w+|wrote|insert\w*|add(s|ing)|append\w*|sav(e|es|ing)|commit\w*|encod\w+|seriali[sz]\w+|compress(ing|ion)?"
)
_READING = r"read(s|ing)?|look(s|ing)? ?ups?|search\w*|quer\w+|fetch\w*|decod\w+|pars\w+|deseriali[sz]\w+|decompress\w*"


def claims_in(reasons: str) -> list[Claim]:
    """In the order that they are made; for speed, the more exact claim comes first."""
    reasons = re.sub(_CONCESSION, "", reasons, flags=re.DOTALL)  # "smaller, but slow" claims only that it is slow
    found = [(cue.start(), claim) for claim, words in _CUES.items() if (cue := _find(words, reasons))]
    claims: list[Claim] = []
    for position, claim in sorted(found):
        if claim == "speed":
            sentence = _sentence_at(reasons, position)
            writes, reads = _find(_WRITING, sentence), _find(_READING, sentence)
            if bool(writes) != bool(reads):
                claims.append("write_speed" if writes else "read_speed")
        claims.append(claim)
    return claims


def is_about_growth(reasons: str) -> bool:
    return _find(_GROWTH, reasons) is not None


def _find(words: str, text: str) -> re.Match[str] | None:
    return re.search(rf"(?<![a-z])({words})(?!\w)", text, re.IGNORECASE)


def _sentence_at(text: str, position: int) -> str:
    return text[:position].rpartition(". ")[2] + text[position:].partition(". ")[0]
