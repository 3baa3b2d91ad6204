"""The part of GitHub's REST API that an import uses, on loopback."""

import re
from urllib.parse import parse_qsl, urlencode, urlsplit

DIFF = "--- a/store.py\n+++ b/store.py\n@@ -1 +1 @@\n-store = 'table'\n+store = 'files'\n"
REASON = "Lookups get slow in a big directory."
CLOSED = "2024-03-01T12:00:00Z"


def user(login):
    return {"login": login, "type": "Bot" if login.endswith("[bot]") else "User"}


def remark(body, by="maria", association="MEMBER", at=CLOSED, **more):
    return {"body": body, "user": user(by), "author_association": association, "created_at": at, **more}


def review(body, at=CLOSED):
    when = {"state": "CHANGES_REQUESTED", "submitted_at": at} if at else {"state": "PENDING"}
    return {"body": body, "user": user("omar"), "author_association": "OWNER", **when}


class ScriptedGitHub:
    def __init__(self):
        self.url, self.page_size, self.changes = "", 100, 0
        self.pulls, self.threads, self.diffs = {}, {}, {}
        self.requests, self.tokens = [], set()
        self.mishaps = []  # (part of a path, reply); each answers one request, in turn

    def add(self, number, title="One file per event", *, said=None, reviews=(), on_lines=(), diff=DIFF, **fields):
        self.pulls[number] = {
            "number": number,
            "title": title,
            "body": "Write each event to a file of its own, named after its ID.",
            "html_url": f"https://github.example/acme/shop/pull/{number}",
            "user": user("sam"),
            "author_association": "CONTRIBUTOR",
            "state": "closed",
            "closed_at": CLOSED,
            "merged_at": None,
            "head": {"repo": {"full_name": "sam/shop"}},
            "base": {"repo": {"full_name": "acme/shop"}},
        }
        self.threads[f"issues/{number}/comments"] = [remark(REASON)] if said is None else said
        self.threads[f"pulls/{number}/reviews"], self.threads[f"pulls/{number}/comments"] = [*reviews], [*on_lines]
        self.diffs[number] = diff
        self.change(number, **fields)

    def change(self, number, **fields):
        self.changes += 1
        self.pulls[number] |= {"updated_at": f"2025-01-01T00:{self.changes:02}:00Z", **fields}

    def respond(self, request):
        self.requests.append(request.path)
        self.tokens.add(request.headers["Authorization"])
        if self.mishaps and self.mishaps[0][0] in request.path:
            return request.reply(*self.mishaps.pop(0)[1])
        address = urlsplit(request.path)
        route, query = re.sub(r"^/(repos/acme/shop|repositories/7)/", "", address.path), dict(parse_qsl(address.query))
        if route == "pulls":
            assert (query["sort"], query["direction"]) == ("updated", "desc")
            rows = [pull for pull in self.pulls.values() if query["state"] in ("all", pull["state"])]
            rows.sort(key=lambda pull: pull["updated_at"], reverse=True)
        elif route in self.threads:
            rows = self.threads[route]
        elif request.headers["Accept"] == "application/vnd.github.diff":
            diff = self.diffs[int(route.removeprefix("pulls/"))]
            return request.reply(diff.encode()) if diff else request.reply({"message": "The diff is too large"}, 406)
        else:
            return request.reply({"message": "Not Found"}, 404)
        page = int(query.get("page", 1))
        link = f'<{self.url}/repositories/7/{route}?{urlencode(query | {"page": page + 1})}>; rel="next"'
        rest = rows[(page - 1) * self.page_size :]
        return request.reply(rest[: self.page_size], 200, {"Link": link} if rest[self.page_size :] else {})
