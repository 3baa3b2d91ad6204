"""What a rejection claims that could be measured, and how far that must go to bear the claim out."""

import re

from ghost_local.catalogue.bench import FAILURES, TIMINGS, Claim

OBJECTIONS: dict[Claim, str] = {
    "speed": "it would be too slow",
    "size": "it would take too many bytes",
    "memory": "it would run out of memory",
    "loss": "a crash would lose or damage saved data",
    "races": "simultaneous writers would overwrite each other",
    "deadlock": "threads would deadlock",
    "errors": "it would compute a wrong result",
    "stale": "it would serve out-of-date data",
    "load": "it would cause too many calls or bursts",
    "wait": "work would wait too long",
    "evasion": "people would fill it with meaningless text",
    "misses": "the cache would miss too often",
    "churn": "too many keys would move",
    "skew": "the outcome would be uneven or biased",
    "hiding": "real bugs would slip through",
    "conflicts": "branches would conflict or collide",
    "noise": "there would be too many false alarms",
    "exposure": "no good backup would be left",
    "effort": "it would take more test runs",
}
UNMEASURABLE = {
    "hosting": "it does not suit the servers or the deployment",
    "security": "it is a security or legal risk",
    "people": "people would not understand or follow it",
    "feature": "it lacks a needed feature",
    "upkeep": "it would be too complex or too much work",
}
_CUES: dict[Claim, str] = {
    "speed": r"slow\w*|latency|throughput|perform(ance|s? (poorly|badly|worse))|cpu|sluggish|too long|bottleneck"
    r"|not (fast|scale)|scales? (poorly|badly)|quadratic|o\(n\S*|\d ?(ms|us|µs|milliseconds|seconds)|longer|faster"
    r"|(take|took|need)s? (\w+ ){0,4}(milliseconds|seconds|minutes|hours)|sooner|speed.?up"
    r"|times as long|expensive|overhead|contention|seriali[sz]es? (all|every)\w*|deadlines?|keep up|sustain|linear\S*"
    r"|\w+-second|(of a|one) (cpu )?core|(a|per) second|tops out",
    "size": r"(larg|bigg|small)e(r|st)|too (large|big)|bloat\w*|verbose|disk (space|us\w+)|(more|wastes?) (disk|space)"
    r"|\d ?[kmg]b (\w+ )?budget|payload|file size|bandwidth|compression ratio|compress\w* (worse|poorly|less)"
    r"|(?<!would )savings?|save (under|less|little|nothing|almost)|times the size|stored again|deduplicates?"
    r"|barely shrink|compress well|(original|raw) size|\d+ bytes",
    "memory": r"(?<!in-)(?<!in )memory|ram|size in memory|oom|stacks?|heap (use|size)|footprint",
    "loss": r"crash\w*|durab\w+|acid|(data|write) loss|(lose|loses|losing|lost) (\w+ )?(data|writes|records|updates)"
    r"|corrupt\w* (the )?(file|store|database)|power (loss|cut|failure)|atomic\w*|killed|torn|mid.write|half.written",
    "races": r"concurren\w+|races?|lost updates?|overwrit\w+|simultaneous\w*"
    r"|(two|multiple|several|parallel) (writers|processes)|(undo|clobber)\w*",
    "deadlock": r"deadlock\w*|wait\w* (forever|for each other|on each other)",
    "errors": r"round(ing|ed|s)|precision|significant digits?|cancellation"
    r"|inexact|drift\w*|inaccura\w+|(not|n't) (\w+ ){0,3}exact\w*|incorrect\w*|wrong"
    r"|mis(read|pars|handl|order|sort)\w+|break(s|ing)?|quot(ed|es|ing)|escap\w+|off by|discrepanc\w+|edge cases?"
    r"|colli(de|sion)s?|duplicates?|twice|skip(s|ped)?|false positives?|fails?|mangl\w+|brittle|fragile"
    r"|miss(es)?(?! (the|our|its) (\w+ )?(deadline|target|budget))|repeats|gaps|shifted|damag\w+|garbl\w+|corrupt\w*"
    r"|cents? (short|off|out)|double.charg\w+|mismatch\w*|differs|by (a|one) cent",
    "stale": r"stale\w*|out.of.date|outdated|old (data|values?|prices?)",
    "load": r"stampede\w*|herd|dog.?pil\w+|storms?|burst\w*|spikes?|overload\w*|overwhelm\w*|hammer\w*|lock.?step"
    r"|(twice|double) the|waves?|too many (requests|calls|queries|retries)|retr(y|ies)|round.trips?|flood\w*"
    r"|(identical|duplicate|redundant) (queries|calls|requests)|(most|many|wasted|of) (attempts|tries)",
    "wait": r"wait\w*|delay\w*|bottleneck|lead time|slow\w*|pile up|backlog|queue up|(too|take|much) long\w*|stall\w*"
    r"|starv\w+",
    "evasion": r"boilerplate|filler|n/a|tbd|gam(e|ed|ing)|box.ticking|tick\w*|rubber.stamp\w*|meaningless|junk|paste\w*"
    r"|(cannot|can't|not) (be )?(\w+ )?(enforc|check|tell|guarantee|verif)\w*|placeholders?|bypass\w*|pad(s|ded|ding)?"
    r"|(no|without) (\w+ )?assert\w+|assert\w* nothing|still pass\w*",
    "friction": r"friction|false (positives|alarms)|(reject|block|refus)\w* (\w+ )?(valid|good|legitimate)|too strict",
    "misses": r"(hit|miss) (rate|ratio)|(cache|more) misses|evict(s|ed|ing)?|cold cache|thrash\w*"
    r"|(push|flush|crowd)\w* out|displac\w+",
    "churn": r"remap\w*|reshuffl\w+|rebalanc\w+|rehash\w*|reassign\w*|keys? (\w+ )?moves?d?|moves? (\S+ ){0,6}keys",
    "skew": r"uneven\w*|[iu][mn]balanced?|hot ?spots?|skew\w*|bias\w*|(not|n't) (be )?uniform\w*|lopsided",
    "hiding": r"(get|slip|sneak)s? (through|past|in)|hid(e|es|den|ing)|mask\w*|unnoticed|intermittent"
    r"|(would|could|still) pass",
    "conflicts": r"conflict\w*|colli(de|sion)s?|clash\w*|(same|duplicate) numbers?",
    "noise": r"false (pages|alarms|alerts|positives)|nois[ey]|fatigue|pages (a|per|each)|flap\w*|blips?|woken|wake",
    "exposure": r"(clean|good|remaining) (backups?|cop(y|ies))|undetected|unnoticed"
    r"|(noticed|discovered) (\w+ )?late\w*",
    "effort": r"(more|extra) (\w+ )?(runs|builds)|sav(e|es|ed|ings?)|ci (time|minutes)",
}
_CONCESSION = r"(?:^|(?<=\. ))[^.]*?\b(?:but|yet)\b|^.*\. (?:However|Unfortunately|But)\b"
_COMPLAINT = r"too \w+|slow(er)?|bloated|wasteful"  # which no "but" turns into praise
_DENIAL = (
    r"(?i)(?:\b(?:not|never|no longer)|n't) (?:(?:be|get|even|that|too|very|so|any|much|really|noticeably) )*"
    r"(?:slow|bloat|large|big|bottleneck|expensive|sluggish)\w*"
)
_GROWTH = r"grow\w*|scal(e|es|ing)|once|thousands|millions|quadratic|o\(n\S*|(a|with|on|for|in) (long|large|big)"
_WRITING = (
    r"writ\w+|wrote|insert\w*|add(s|ing)|append\w*|sav(e|es|ing)|commit\w*|encod\w+|seriali[sz]\w+|compress(ing|ion)?"
)
_READING = r"read(s|ing)?|look(s|ing)? ?ups?|search\w*|quer\w+|fetch\w*|decod\w+|pars\w+|deseriali[sz]\w+|decompress\w*"
_STARTING = r"start.?up|start(s|ing)|restart\w*|boot\w*|replay\w*|recovery|rebuil\w+"
_NUMBERS = {"twice": 2, "double": 2, "three": 3, "four": 4, "five": 5, "ten": 10, "twenty": 20, "hundred": 100}
# A factor compares: "read 500 times a day" has none.
_FACTOR = (
    rf"(?:(twice|double)|(\d+|{'|'.join(_NUMBERS)}) ?(?:times|x|×))"
    r"(?= (?:as|the|its|that|what|more|worse|slower|faster|longer|larger|bigger|smaller|higher|slowdown|overhead)\b)"
)
_FIGURE = (
    r"\d[\d,.]* ?(%|[mµu]?s|[kmg]i?b)|budget|sla|half|deadlines?|keep up|sustain|frame|target|a (third|quarter|tenth)"
    rf"|(\d[\d,.]*|an?|one|two|{'|'.join(_NUMBERS)}).(percent\w*|(milli|micro)?seconds?|minutes?|megabytes?)"
)


def claims_in(reasons: str) -> list[Claim]:
    """In the order that they are made; for speed, the more exact claim comes first."""
    # "Smaller, but slow" claims only that it is slow; and so does "too slow, but easy".
    reasons = re.sub(_DENIAL, "", reasons)
    reasons = re.sub(_CONCESSION, lambda said: said[0] if _find(_COMPLAINT, said[0]) else "", reasons, flags=re.DOTALL)
    found = [(cue.start(), claim) for claim, words in _CUES.items() if (cue := _find(words, reasons))]
    claims: list[Claim] = []
    for position, claim in sorted(found):
        if claim == "speed":
            sentence = _sentence_at(reasons, position)
            writes, reads = _find(_WRITING, sentence), _find(_READING, sentence)
            if _find(_STARTING, sentence):
                claims.append("start_speed")
            if bool(writes) != bool(reads):
                claims.append("write_speed" if writes else "read_speed")
        claims.append(claim)
    return claims


def bar_in(reasons: str, claim: Claim) -> str:
    """One of the bars that the catalogue's judge knows."""
    if claim in FAILURES:
        return "worse"
    if claim in (*TIMINGS, "size", "memory") and (factor := _find(_FACTOR, reasons)):
        word = (factor[2] or factor[3]).lower()
        return f"x{max(_NUMBERS.get(word) or int(word), 2)}"
    if claim in (*TIMINGS, "size", "memory", "misses") and _find(_FIGURE, reasons):
        return "figure"
    return "growth" if claim in TIMINGS and _find(_GROWTH, reasons) else "worse"


def _find(words: str, text: str) -> re.Match[str] | None:
    return re.search(rf"(?<![a-z])({words})(?!\w)", text, re.IGNORECASE)


def _sentence_at(text: str, position: int) -> str:
    return text[:position].rpartition(". ")[2] + text[position:].partition(". ")[0]
