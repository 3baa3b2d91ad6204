"""One repository's pull requests, from GitHub's REST API. No request leaves for any other host."""

import time
from collections.abc import Iterator
from datetime import datetime
from itertools import count
from typing import Annotated, TypeVar

import httpx
import msgspec
from msgspec import Meta, Struct
from socksio import SOCKSError

from ghost_es.adapters.network import client_for
from ghost_es.core.config import is_loopback
from ghost_es.core.errors import Fault, UsageError
from ghost_es.core.progress import Reporter
from ghost_es.core.secrets.shapes import BLANK
from ghost_es.core.text import one_line, redact, span
from ghost_es.ports.forge import Forge, PullRequest, Remark
from ghost_es.storage import clock

MAINTAINERS = ("OWNER", "MEMBER", "COLLABORATOR")
JSON, DIFF = "application/vnd.github+json", "application/vnd.github.diff"
NO_DIFF = (404, 406, 422, 500)  # its commits are gone, or it is too large or too slow for GitHub to make
TIMEOUT_S, MAX_WAIT_S, MAX_RETRIES = 60, 3700, 3
MAX_PAGES, MAX_PAGE_BYTES = 10_000, 50_000_000
CARRY_ON = "Run the same command later, and it carries on."

Row = TypeVar("Row")
Time = Annotated[datetime, Meta(tz=True)]


class _User(Struct, frozen=True):
    login: str = "a deleted account"
    type: str = "User"


class _Written(Struct, kw_only=True):
    user: _User | None = None
    body: str | None = None
    author_association: str = "NONE"

    @property
    def author(self) -> _User:
        return self.user or _User()


class _Repository(Struct):
    full_name: str


class _Branch(Struct, frozen=True):
    repo: _Repository | None = None  # None once a fork is deleted


class _Pull(_Written, kw_only=True):
    number: Annotated[int, Meta(ge=1)]
    title: str
    html_url: str
    state: str
    updated_at: Time
    closed_at: Time | None
    merged_at: Time | None
    head: _Branch = _Branch()
    base: _Branch = _Branch()


class _Comment(_Written, kw_only=True):
    created_at: Time | None = None
    submitted_at: Time | None = None  # a review's; one that is still a draft has neither
    path: str = ""


class _Elsewhere(Fault):
    """A redirect or a next page was on another host."""


class GitHub(Forge):
    def __init__(self, api_url: str, repository: str, token: str, reporter: Reporter) -> None:
        self._api, self._repository, self._token, self._reporter = _checked(api_url), repository, token, reporter
        self._root = f"{str(self._api).rstrip('/')}/repos/{repository}"
        self._client = client_for(
            api_url,
            headers={"user-agent": "ghost-es"} | ({"authorization": f"Bearer {token}"} if token else {}),
            timeout=TIMEOUT_S,
            follow_redirects=True,  # as after a repository is renamed
            event_hooks={"request": [self._refuse_another_host]},
        )

    def close(self) -> None:
        self._client.close()

    def pull_requests(self) -> Iterator[PullRequest]:
        for pull in self._rows("pulls?state=all&sort=updated&direction=desc&per_page=100", list[_Pull]):
            # A maintainer can open one from anybody's fork, so the branch counts as well as the author.
            is_in_the_repository = pull.head.repo is not None and pull.head.repo == pull.base.repo
            yield PullRequest(
                number=pull.number,
                title=pull.title,
                description=pull.body or "",
                link=pull.html_url,
                author=pull.author.login,
                is_a_bots=pull.author.type == "Bot",
                is_a_strangers=not (pull.author_association in MAINTAINERS and is_in_the_repository),
                updated_at=pull.updated_at,
                rejected_at=pull.closed_at if pull.state == "closed" and not pull.merged_at else None,
            )

    def maintainers_remarks(self, number: int) -> list[Remark]:
        remarks = [
            Remark(author=comment.author.login, text=comment.body, at=at, path=comment.path)
            for route in (f"issues/{number}/comments", f"pulls/{number}/reviews", f"pulls/{number}/comments")
            for comment in self._rows(f"{route}?per_page=100", list[_Comment])
            if comment.author_association in MAINTAINERS and comment.author.type != "Bot"
            if comment.body and (at := comment.created_at or comment.submitted_at)
        ]
        return sorted(remarks, key=lambda remark: remark.at)

    def diff(self, number: int, max_bytes: int) -> str:
        try:
            answer, text = self._get(f"{self._root}/pulls/{number}", DIFF, max_bytes)
        except _Elsewhere:
            return ""
        if answer.status_code in NO_DIFF:
            return ""
        self._require_success(answer, text)
        return text

    def _rows(self, route: str, page: type[list[Row]]) -> Iterator[Row]:
        url, fetched = f"{self._root}/{route}", set[str]()
        while url not in fetched and len(fetched) < MAX_PAGES:
            fetched.add(url)
            answer, text = self._get(url, JSON, MAX_PAGE_BYTES)
            self._require_success(answer, text)
            try:
                yield from msgspec.json.decode(text, type=page)
            except msgspec.DecodeError as error:
                raise Fault(
                    f"{self._api} does not answer as GitHub's API does: {error}.\n"
                    "Check --api-url. For GitHub Enterprise Server it is https://HOST/api/v3."
                ) from None
            if not (url := answer.links.get("next", {}).get("url", "")):
                return
        raise Fault(f"The pages from {self._api} do not end.\nCheck --api-url.")

    def _get(self, url: str, accept: str, max_bytes: int) -> tuple[httpx.Response, str]:
        for retries in count():
            answer, text = self._get_once(url, accept, max_bytes)
            wait_s = _wait_s(answer, text, retries)
            if wait_s is None or wait_s > MAX_WAIT_S or retries == MAX_RETRIES:
                break
            why = "failed" if answer.is_server_error else "has reached its rate limit"
            self._reporter.note(f"{self._api.host} {why}. Waiting {span(wait_s)}; you can stop, and carry on later.")
            time.sleep(wait_s)
        return answer, text

    def _get_once(self, url: str, accept: str, max_bytes: int) -> tuple[httpx.Response, str]:
        """The text is empty if there is too much of it."""
        received = bytearray()
        try:
            with self._client.stream("GET", self._api.join(url), headers={"accept": accept}) as answer:
                for piece in answer.iter_bytes():
                    received += piece
                    if len(received) > max_bytes:
                        return answer, ""
        except (httpx.HTTPError, httpx.InvalidURL, SOCKSError) as error:
            why = redact(self._without_the_token(str(error)))
            raise Fault(f"No answer from {self._api} ({why}).\nCheck the network and --api-url. {CARRY_ON}") from None
        return answer, self._without_the_token(received.decode(errors="replace"))

    def _refuse_another_host(self, request: httpx.Request) -> None:
        if (request.url.scheme, request.url.netloc) != (self._api.scheme, self._api.netloc):
            raise _Elsewhere(
                f"{self._api} pointed to another host, and nothing was sent there.\n"
                "If the API has moved, give its new address as --api-url."
            )

    def _require_success(self, answer: httpx.Response, text: str) -> None:
        if answer.is_success:
            return
        said = f"{self._api.host} answered {answer.status_code} for {self._repository}: {one_line(redact(text), 200)}"
        if _wait_s(answer, text, 0) is not None:
            raise Fault(f"{said}\n{CARRY_ON}")
        raise UsageError(
            f"{said}\nCheck the repository's name. If it is private, --token-file or --token-env must give "
            "a valid token that can read its pull requests and contents."
        )

    def _without_the_token(self, text: str) -> str:
        return text.replace(self._token, BLANK) if self._token else text


def _checked(api_url: str) -> httpx.URL:
    try:
        url = httpx.URL(api_url)
    except httpx.InvalidURL:
        url = httpx.URL()
    if not (url.host and (url.scheme == "https" or is_loopback(api_url))) or url.userinfo or url.query:
        raise UsageError("--api-url must be an https address with no password.\nWrite it as https://HOST/api/v3.")
    return url


def _wait_s(answer: httpx.Response, text: str, retries: int) -> int | None:
    """As GitHub's manual asks. None if asking again would not help."""
    if answer.is_server_error:
        return 1 << retries
    if answer.status_code not in (403, 429):
        return None
    retry_after, reset = answer.headers.get("retry-after", ""), answer.headers.get("x-ratelimit-reset", "")
    if retry_after.isdecimal():
        return int(retry_after)
    if answer.headers.get("x-ratelimit-remaining") == "0" and reset.isdecimal():
        return max(int(reset) - clock.now(), 0) + 1
    # With no header, only its words tell a secondary limit from a refusal.
    return 60 << retries if answer.status_code == 429 or "rate limit" in text.lower() else None
