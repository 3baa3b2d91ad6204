"""Finds each place where a document weighs options, with or without a heading that announces them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, takewhile

from ghost_es.intake.rules import Contest, Option, Stance, cues, headings, options, prose, shapes
from ghost_es.intake.rules.header import Header
from ghost_es.intake.rules.headings import means
from ghost_es.intake.rules.likeness import mentions, merged, opens_with, overlap, words
from ghost_es.intake.text import any_of, first_sentence, joined, masked, plain, sentences
from ghost_es.intake.tree import Node, passages, unlisted

_REJECTED = re.compile(r"reject|kill|discard|not chosen", re.I)
_REJECTS_BY_NAME = re.compile(
    r"\W*(?:rejected|discarded|ruled out|not chosen)(?: \w+)?(?::| [—–-]) \w|\S+ .*\w \(rejected\)", re.I
)
_PICKS = re.compile(
    r"\b(?:use|adopt|cho(?:se|ose|sen)|pick(?:ed)?|select(?:ed)?|go(?:ing)? with|went with)\b(?=(.*))", re.I
)
_LIST = re.compile(r"[:.]\s*\n\s*(?:[-*+]|1[.)]) ")
_POINTS_BACK = re.compile(r"\bthe (?:first|second|third|last|former|latter)\b|\boption \w\b|\(\w\)", re.I)

_OVER = re.compile(
    r"(?:\bwe (?:chose|picked|selected|went with|(?P<y>(?:decided|opted) (?:for|on|to)))\b:? |^(?=[^.]+ chosen over ))"
    r"(?P<winner>[^.]+?)(?: (?:was|is) chosen)?[,.]? (?:(?:and )?(?:we )?neglect\w+|and against|(?(y)(?!)|over)):? "
    r"(?P<losers>.+?)(?:,? (?:because|since|as|due to|to achieve|in order|accepting)\b|[:;—]|\. |\.?$)",
    re.I,
)
_STATES_A_CHOICE = any_of(headings.DECISION.pattern, headings.RATIONALE.pattern, "summary|y statement")


def find_contests(header: Header) -> list[Contest]:
    listed = merged(list(_search((header.root,))), header.root)
    read = {node for contest in listed for node in (contest.path[-1], *contest.blocks)}
    names = [name for contest in listed for option in contest.options[:60] if (name := words(option.title))][:200]
    for aside in _asides((header.root,), read, header):
        is_repeat = any(overlap(name, words(option.title)) > 0.5 for option in aside.options for name in names)
        # In a rejected document no option wins, so nothing shows that a list of choices was a contest.
        if not is_repeat and not (aside.stance == "options" and header.is_rejected):
            listed.append(aside)
    return listed or list(_outvoted(header))


def _search(path: tuple[Node, ...]) -> Iterator[Contest]:
    siblings = path[-1].skim(headings.has_promising_label)
    taken: set[Node] = set()
    for at, node in enumerate(siblings):
        if node in taken or (means(headings.NEXT_STEPS, node.label) and path[0].subsections != [node]):
            continue
        if node.kind == "table" and shapes.has_verdicts(node):
            yield Contest("shared", "", shapes.options_in_table(node), (*path, node))
        elif stance := _stance(node, path):
            owned = _owned(node, siblings, at)
            taken.update(owned)
            after = siblings[at + len(owned) + 1 : at + len(owned) + 3] if node.kind == "paragraph" else []
            yield from _headed(node, owned, after, stance, path)
        elif node.kind == "paragraph" and _REJECTS_BY_NAME.match(node.label):
            yield Contest("rejected", "", [options.from_block(node, _owned(node, siblings, at)[:1])], (*path, node))
        elif _is_loose_option(node, path):
            contest = _loose_contest(siblings, at, path)
            taken.update(contest.blocks)
            yield contest
        else:
            yield from _search((*path, node))


def _stance(node: Node, path: tuple[Node, ...]) -> Stance | None:
    if not headings.is_promising(node.label) or options.numbered_kind(node.label):
        return None
    stance = headings.stance_of(node.label)
    if stance != "rejected" or " " in headings.name_of(node.label):
        return stance
    # Alone, the word is also a status, an entry in a glossary, or the state of a request.
    if node.kind == "section":
        return None if headings.name_of(path[-1].label).endswith(("status", "states", "statuses")) else stance
    neighbours = (path[-1], *unlisted(path[-1].children[:50]))
    return stance if any(re.search("decision|chosen|selected", other.label, re.I) for other in neighbours) else None


def _owned(label: Node, siblings: Sequence[Node], at: int) -> list[Node]:
    """A heading or an item has its children. A lead-in has to be given the paragraphs after it."""
    if label.kind != "paragraph":
        return label.children
    following = (siblings[n] for n in range(at + 1, len(siblings)))
    if label.rest and not label.rest.endswith(":"):
        return list(takewhile(lambda node: node.kind in ("list", "code") or _objects(node), following))
    owned = list(takewhile(lambda node: not _ends_a_lead_in(node), following))
    return list(takewhile(lambda n: n.kind != "paragraph", owned)) if owned and owned[0].kind != "paragraph" else owned


def _objects(node: Node) -> bool:
    fields = (headings.WHY_IT_LOST, headings.AGAINST, headings.IN_FAVOUR)
    return node.kind == "paragraph" and any(means(field, node.label) for field in fields)


def _ends_a_lead_in(node: Node) -> bool:
    if node.kind == "section" or not node.label:
        return node.kind == "section"
    if headings.is_field(node.label):
        return means(headings.DECISION, node.label) and not cues.is_a_verdict(node.rest)
    return shapes.is_aside(node.label) or bool(headings.stance_of(node.label))


def _headed(
    node: Node, owned: list[Node], after: list[Node], stance: Stance, path: tuple[Node, ...]
) -> Iterator[Contest]:
    if stance == "options" and (inner := list(_search((*path, node)))) and _are_separate(inner, node):
        yield from inner
        return
    if node.rest and not (owned and node.rest.endswith(":")):
        found = prose.options_on_a_line(node.rest, node.line, is_single=means(headings.ONE_ALTERNATIVE, node.label))
        for option in found[-1:]:
            options.read_body(option, owned)
    else:
        found = shapes.options_in(owned, stance)
    restarts = [n for n, option in enumerate(found) if n == 0 or (option.position == 1 and stance == "options")]
    heading = plain(node.label).rstrip(":.")
    for start, end in pairwise([*restarts, len(found)]):  # each question numbers its options from 1
        yield Contest(stance, heading, found[start:end], (*path, node), [*owned, *after])


def _are_separate(inner: list[Contest], node: Node) -> bool:
    """Under "Options" there may be several questions, each with options of its own."""
    return all(contest.path[-2] is not node and contest.path[-2].kind == "section" for contest in inner)


def _is_loose_option(node: Node, path: tuple[Node, ...]) -> bool:
    """One that shows what it is by itself: "Option B", "Redis (rejected)", "Why not Redis?"."""
    is_heading = node.kind == "section"
    if not node.label or (is_heading and len(path) == 1 and path[0].subsections == [node]):  # the document's title
        return False
    if options.numbered_kind(node.label):
        return True
    if is_heading and headings.is_promising(node.label) and not plain(node.label).lower().startswith("status"):
        option = options.named(node.label, node.line)
        is_rejected = option.verdict in ("lost", "salvage") and _REJECTED.search(node.label)
        if option.is_called_alternative or is_rejected:
            return True
    return _has_one_verdict(node) and not shapes.is_aside(node.label)


def _loose_contest(siblings: Sequence[Node], at: int, path: tuple[Node, ...]) -> Contest:
    """The options from here on, until the numbering starts again for another question."""
    starts: dict[str | Node, int] = {}  # by ID
    end = len(siblings)
    for n in (n for n in range(at, end) if _is_loose_option(siblings[n], path)):
        if starts.setdefault(options.named(siblings[n].label, 0).id or siblings[n], n) != n:
            end = n
            break
    openers = {siblings[n] for n in starts.values()}
    series = shapes.runs(siblings[at:end], openers.__contains__)
    found = [options.from_block(first, following) for first, *following in series]
    last = max(starts.values()) + 1
    shapes.add_cons(found, [*siblings[at:last], *takewhile(shapes.appraises, siblings[last:end])])
    stance: Stance = "alternatives" if all(option.is_called_alternative for option in found) else "options"
    blocks = [block for run in series for block in run]
    return Contest(stance, "", found, (*path, siblings[at]), blocks)


def _has_one_verdict(node: Node) -> bool:
    fields = [child for child in unlisted(node.skim(lambda text: "verdict" in text.lower())) if child.label]
    verdicts = [field for field in fields if "verdict" in field.label.lower() and cues.is_a_verdict(field.rest)]
    return len(verdicts) == 1 and not any(options.numbered_kind(field.label) for field in fields)


def _asides(path: tuple[Node, ...], read: set[Node], header: Header) -> Iterator[Contest]:
    """Options under a heading that does not announce them: short lists, and earlier attempts."""
    is_a_story = any(means(headings.STORY, node.label) for node in path)
    decides, is_context = (means(meaning, path[-1].label) for meaning in (headings.DECISION, headings.PROBLEM))
    picked = _PICKS.findall(first_sentence(header.first(headings.DECISION))) if is_context else []
    blocks = path[-1].skim(lambda text: bool(is_a_story or decides or picked or _may_hold_a_shortlist(text)))
    for at, node in enumerate(blocks):
        after = blocks[at + 1 : at + 4]
        if node in read or (means(headings.AFTERWORD, node.label) and not means(headings.STORY, node.label)):
            continue
        if node.kind == "section":
            yield from _asides((*path, node), read, header)
        elif node.kind == "paragraph" and (found := _shortlist(node, after, path, picked)):
            yield found
        elif is_a_story or decides:
            yield from _attempts((block for block in unlisted([node]) if block not in read), after, path)


def _may_hold_a_shortlist(text: str) -> bool:
    leads = (text[max(0, found.start() - 120) : found.start() + 1] for found in _LIST.finditer(text))
    return any(cues.SHORTLISTS.search(" ".join(lead.split())) for lead in leads)


def _attempts(blocks: Iterable[Node], after: Sequence[Node], path: tuple[Node, ...]) -> Iterator[Contest]:
    """Designs that are told of in the past, and then found fault with."""
    answer = takewhile(lambda n: n.kind in ("list", "code") or cues.CONTINUES.match(plain(n.rest)), after)
    for block in blocks:
        if block.kind != "code" and not headings.stance_of(block.label) and cues.RECALLS.match(plain(block.text)):
            tried = options.proposed(block, block.children or list(answer))
            if tried.objections or cues.HARMS.search(" ".join(tried.description[1:])):
                yield Contest("alternatives", "", [tried], (*path, block))


def _shortlist(lead: Node, after: Sequence[Node], path: tuple[Node, ...], picked: list[str]) -> Contest | None:
    """A list is one of candidates if the sentence before it says so, or if the decision picks one of its items."""
    if not after or after[0].kind != "list" or any(means(headings.DECISION, node.label) for node in path):
        return None
    cue = cues.SHORTLISTS.search(plain(lead.text))
    found = prose.paragraphs(after[:1], "options") if cue or picked else []
    is_picked = any(opens_with(choice, option.title) for choice in picked for option in found)
    closing = [node for node in after[1:2] if node.kind == "paragraph"]
    text = "".join(plain(node.text) for node in closing)
    choice = words(re.split(r"\b(?:but|so|[Ii]nstead)\b", text)[-1])
    shared = Counter(word for option in found for word in words(option.title))
    holds_it = _POINTS_BACK.search(text) or any(shared[word] == 1 for word in choice)
    is_dismissed = cue and cues.DISMISSES_ALL.match(text) and not holds_it
    if len(found) < 2 or not (is_picked or is_dismissed or (cue and (not cue["ways"] or cues.HAS_CHOSEN.search(text)))):
        return None  # "two ways to log in" may both be on offer
    for option in found:
        about = [s for s in sentences(text) if mentions(s, option.title) and cues.OBJECTS.search(s)]
        option.objections += [text] if is_dismissed else about
    return Contest("alternatives" if is_dismissed else "options", "", found, (*path, lead), [after[0], *closing])


def _outvoted(header: Header) -> Iterator[Contest]:
    """Options that only the choice names: "We chose a stream over polling", "we decided for X and neglected Y"."""
    for section in dict.fromkeys((*header.root.subsections[:1], *header.sections(_STATES_A_CHOICE))):
        blocks = section.skim(lambda text: bool(re.search("over|neglect|against", text, re.I)))
        text = joined(passages((node for node in blocks if node.kind != "section"), most=8))
        if found := _OVER.search(masked(text)):
            winner, losers = (text[slice(*found.span(part))] for part in ("winner", "losers"))
            names = re.split(r",? (?:or|and) |, ", losers) if "(" not in losers else [losers]
            line, reason = blocks[0].line, first_sentence(text[found.start() :])
            named = [Option(winner, line, verdict="won", description=[winner])]
            for name in (name for name in names if not headings.stance_of(name)):  # not "over the alternatives"
                named.append(Option(options.title_in(name), line, verdict="lost", objections=[reason]))
            yield Contest("options", "", named, (header.root, section, blocks[0]))
