"""Finds each place where a document weighs options, with or without a heading that announces them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from ghost_es.intake.rules import cues, headings, options, prose, shapes
from ghost_es.intake.rules.header import Header, passages
from ghost_es.intake.rules.headings import means
from ghost_es.intake.rules.likeness import merged, overlap, words
from ghost_es.intake.rules.model import Contest, Option, Stance
from ghost_es.intake.text import joined, masked, plain, sentences
from ghost_es.intake.tree import Node, unlisted

_ALTERNATIVE = re.compile(r"\W*(?:[\d.]+ )?(?:why not\b.|alternative(?: considered| approach)?(?::| [—–-]) .)", re.I)
_REJECTED = re.compile(r"reject|kill|discard|not chosen", re.I)

_BEFORE_A_LIST = re.compile(r":\s*\n\s*(?:[-*+]|\d+[.)]) ")
_POINTS_BACK = re.compile(r"\bthe (?:first|second|third|last|former|latter)\b|\boption \w\b|\(\w\)", re.I)

_CHOSEN = r"(?:chosen|selected|preferred)"
_OVER = re.compile(
    rf"(?:(?:we|i) (?:chose|picked|selected|went with) |(?=.+ (?:was|is) {_CHOSEN} over ))"
    rf"(?P<winner>.+?)(?: (?:was|is) {_CHOSEN})? over (?P<losers>.+?)"
    r"(?:,? (?:because|since|as|due to|for)\b|[:;—]|\.?$)",
    re.I,
)


def find_contests(header: Header) -> list[Contest]:
    listed = merged(list(_search((header.root,))), header.root) or list(_outvoted(header))
    # In a rejected document no option wins, so nothing shows that a list of choices was a contest.
    return listed + [c for c in _unannounced(header.root, listed) if c.stance != "options" or not header.is_rejected]


def _search(path: tuple[Node, ...]) -> Iterator[Contest]:
    siblings = path[-1].skim(headings.has_promising_label)
    taken: set[Node] = set()
    for at, node in enumerate(siblings):
        if node in taken:
            continue
        if node.kind == "table":
            yield from _table(node, path)
        elif stance := _stance(node, path) or _announced(node, siblings[at + 1 : at + 2]):
            owned = _owned(node, siblings, at)
            taken.update(owned)
            after = siblings[at + len(owned) + 1 : at + len(owned) + 3] if node.kind == "paragraph" else []
            yield from _headed(node, owned, after, stance, path)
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


def _announced(node: Node, following: Sequence[Node]) -> Stance | None:
    """A sentence such as "We compared three designs:" heads a list as well as any label."""
    if node.kind == "paragraph" and following and following[0].kind == "list" and headings.is_promising(node.text):
        text = plain(node.text)
        if cues.WEIGHS_A_LIST.match(text):
            return "alternatives" if cues.NAMES_ALTERNATIVES.search(text) else "options"
    return None


def _owned(label: Node, siblings: Sequence[Node], at: int) -> list[Node]:
    """A heading or an item has its children. A lead-in has to be given the paragraphs after it."""
    if label.kind != "paragraph":
        return label.children
    following = (siblings[n] for n in range(at + 1, len(siblings)))
    if label.label and label.rest and not label.rest.endswith(":"):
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
    if node.label and node.rest and not (owned and node.rest.endswith(":")):
        found = prose.options_on_a_line(node.rest, node.line, is_single=means(headings.ONE_ALTERNATIVE, node.label))
        for option in found[-1:]:
            options.read_body(option, owned)
    else:
        found = shapes.options_in(owned, stance)
    if any(shapes.compares(block) and option.line == block.line for block in owned for option in found[:1]):
        stance = "options"
    restarts = [n for n, option in enumerate(found) if n == 0 or (option.position == 1 and stance == "options")]
    heading = plain(node.label or node.text).rstrip(":.")
    for start, end in pairwise([*restarts, len(found)]):  # each question numbers its options from 1
        yield Contest(stance, heading, found[start:end], (*path, node), [*owned, *after])


def _are_separate(inner: list[Contest], node: Node) -> bool:
    """Under "Options" there may be several questions, each with options of its own."""
    return all(contest.path[-2] is not node and contest.path[-2].kind == "section" for contest in inner)


def _table(table: Node, path: tuple[Node, ...]) -> Iterator[Contest]:
    if log := shapes.decision_log(table):
        for chosen, others in log:
            decision = Node("paragraph", chosen.line, chosen.text, label="Decision", rest=chosen.text)
            row = Node("row", chosen.line, parsed=[decision])
            found = prose.options_on_a_line(others.text, others.line)
            yield Contest("alternatives", "Alternatives", found, (*path, row, others))
    elif shapes.has_verdicts(table):
        yield Contest("options", "", shapes.options_in_table(table), (*path, table))


def _is_loose_option(node: Node, path: tuple[Node, ...]) -> bool:
    is_heading = node.kind == "section"
    if not node.label or (is_heading and len(path) == 1 and path[0].subsections == [node]):  # the document's title
        return False
    if headings.is_promising(node.label):
        if options.numbered_kind(node.label) or (is_heading and _ALTERNATIVE.match(plain(node.label))):
            return True
        if is_heading and _REJECTED.search(node.label) and cues.marked_verdict(node.label)[0] in ("lost", "salvage"):
            return not plain(node.label).lower().startswith("status")
    return _has_one_verdict(node)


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
    stance: Stance = "alternatives" if all(map(_is_called_an_alternative, openers)) else "options"
    blocks = [block for run in series for block in run]
    return Contest(stance, "", found, (*path, siblings[at]), blocks)


def _is_called_an_alternative(node: Node) -> bool:
    return options.numbered_kind(node.label) in ("alternative", "alt") or bool(_ALTERNATIVE.match(plain(node.label)))


def _has_one_verdict(node: Node) -> bool:
    fields = [child for child in unlisted(node.skim(lambda text: "verdict" in text.lower())) if child.label]
    rulings = [field for field in fields if "verdict" in field.label.lower() and cues.is_a_verdict(field.rest)]
    return len(rulings) == 1 and not any(options.numbered_kind(field.label) for field in fields)


def _unannounced(root: Node, listed: Sequence[Contest]) -> list[Contest]:
    """Those that the listed ones neither hold nor repeat."""
    read = {node for contest in listed for node in (contest.path[-1], *contest.blocks)}
    names = [name for contest in listed for option in contest.options[:60] if (name := words(option.title))][:200]
    found = _search_asides((root,), read, is_a_story=False)
    return [c for c in found if not any(overlap(name, words(o.title)) > 0.5 for o in c.options for name in names)]


def _search_asides(path: tuple[Node, ...], read: set[Node], *, is_a_story: bool) -> Iterator[Contest]:
    decides = means(headings.DECISION, path[-1].label)
    blocks = path[-1].skim(lambda text: is_a_story or decides or _may_hold_a_shortlist(text))
    for at, node in enumerate(blocks):
        after = blocks[at + 1 : at + 4]
        if node in read or (means(headings.AFTERWORD, node.label) and not means(headings.STORY, node.label)):
            continue
        if node.kind == "section":
            yield from _search_asides((*path, node), read, is_a_story=is_a_story or means(headings.STORY, node.label))
        elif node.kind == "paragraph" and (found := _shortlist(node, after, path)):
            yield found
        elif node.kind == "paragraph" and (is_a_story or decides) and cues.RECALLS.match(plain(node.text)):
            answer = takewhile(lambda n: n.kind in ("list", "code") or cues.CONTINUES.match(plain(n.rest)), after)
            tried = options.proposed(node, list(answer))
            if tried.objections or (not decides and cues.HARMS.search(" ".join(tried.description[1:]))):
                yield Contest("alternatives", "", [tried], (*path, node))


def _may_hold_a_shortlist(text: str) -> bool:
    leads = (text[max(0, found.start() - 120) : found.start() + 1] for found in _BEFORE_A_LIST.finditer(text))
    return any(cues.SHORTLISTS.search(" ".join(lead.split())) for lead in leads)


def _shortlist(lead: Node, after: Sequence[Node], path: tuple[Node, ...]) -> Contest | None:
    cue = cues.SHORTLISTS.search(plain(lead.text)) if lead.text.endswith(":") else None
    if not cue or not after or after[0].kind != "list" or any(means(headings.DECISION, node.label) for node in path):
        return None
    found = prose.paragraphs(after[:1], "options")
    closing = [node for node in after[1:2] if node.kind == "paragraph"]
    text = "".join(plain(node.text) for node in closing)
    choice = words(re.split(r"\b(?:but|so|[Ii]nstead)\b", text)[-1])
    shared = Counter(word for option in found for word in words(option.title))
    holds_it = _POINTS_BACK.search(text) or any(shared[word] == 1 for word in choice)
    is_dismissed = cues.DISMISSES_ALL.match(text) and not holds_it
    for option in found:
        about = [s for s in sentences(text) if words(option.title) <= words(s) and cues.OBJECTS.search(s)]
        option.objections += [text] if is_dismissed else about
    if len(found) < 2 or (cue["ways"] and not is_dismissed and not cues.HAS_CHOSEN.search(text)):
        return None  # "two ways to log in" may both be on offer
    return Contest("alternatives" if is_dismissed else "options", "", found, (*path, lead), [after[0], *closing])


def _outvoted(header: Header) -> Iterator[Contest]:
    for section in (*header.sections(headings.DECISION), *header.sections(headings.RATIONALE)):
        blocks = section.skim(lambda text: "over" in text.lower())
        for at, node in enumerate(blocks[:3]):
            said = sentences(plain(node.text)) if node.kind == "paragraph" else []
            if said and (found := _OVER.match(masked(said[0]))):
                reasons = [*said, *passages(blocks[at + 1 : at + 2] if node.text.endswith(":") else [])]
                yield _outvoted_contest(found, said[0], joined(reasons), (header.root, section, node))


def _outvoted_contest(found: re.Match[str], sentence: str, reason: str, path: tuple[Node, ...]) -> Contest:
    winner, losers = (sentence[slice(*found.span(part))] for part in ("winner", "losers"))
    names = re.split(r",? (?:or|and) |, ", losers) if "(" not in losers else [losers]
    line = path[-1].line
    lost = [Option(options.title_in(name), line, verdict="lost", objections=[reason]) for name in names]
    named = [option for option in lost if not headings.stance_of(option.title)]  # not "over the alternatives"
    return Contest("options", "", [Option(winner, line, verdict="won"), *named], path)
