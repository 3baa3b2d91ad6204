# Rejected designs that the local seat and its prompts were developed on. Model-written.
# `rightly` is the writer's opinion, before any build, of whether the stated reason holds.
- {area: storage, rightly: true, title: Rewrite one JSON file on every save,
   problem: A desktop notes app must keep a few thousand notes between sessions.,
   sketch: "Hold all notes in a dict, and on each save open the one JSON file for writing and dump the whole dict.",
   reason: A crash in the middle of a save truncates the file and loses every note.,
   chosen: "SQLite: one row for each note, committed on save."}
- {area: storage, rightly: false, title: Append-only log with an in-memory index,
   problem: A sensor gateway stores readings and serves them by ID.,
   sketch: "Append each record as a JSON line to one file. Keep a dict of all records in memory, rebuilt by reading the file at start.",
   reason: Reads will be slower than with a real database.,
   chosen: "SQLite: a table keyed by ID."}
- {area: storage, rightly: false, title: Compress archived logs with bz2,
   problem: Old request logs are archived and almost never read.,
   sketch: Run each day's log through bz2 at its default level before it is moved to the archive disk.,
   reason: It is an old algorithm and its output will be larger than gzip's.,
   chosen: "gzip: compress each log with gzip."}
- {area: concurrency, rightly: true, title: One global lock around all balance updates,
   problem: Many request threads update account balances held in a database.,
   sketch: "Take a single process-wide lock, read the balance, add to it, write it back and release the lock.",
   reason: "Unrelated accounts wait for each other, so throughput will not scale with threads.",
   chosen: "Per-account locks: keep a lock for each account."}
- {area: concurrency, rightly: true, title: Plain read-modify-write for view counts,
   problem: Page views are counted by several worker threads.,
   sketch: "Each worker reads the count, adds one and writes it back, with no lock.",
   reason: Concurrent workers will overwrite each other and views will be lost.,
   chosen: "A lock for each page, held during the update."}
- {area: concurrency, rightly: false, title: A new thread for each health check,
   problem: A monitor probes several hundred hosts each minute and mostly waits on the network.,
   sketch: "Start one thread for each probe, then join them all and collect the results.",
   reason: Creating that many threads is too slow compared with a pool.,
   chosen: "A thread pool of 16 workers."}
- {area: parsing, rightly: true, title: Pull links out of pages with a regex,
   problem: A link checker needs every href from our HTML pages.,
   sketch: Use one regular expression that matches an anchor tag and captures the quoted href.,
   reason: Real HTML has too many edge cases and the pattern will miss links.,
   chosen: "html.parser: walk the start tags."}
- {area: parsing, rightly: false, title: Split query strings by hand,
   problem: An edge filter reads the query parameters of each URL.,
   sketch: "Cut the URL at the question mark, split on ampersands and then on the equals sign.",
   reason: Hand-written Python will be slower than the standard library's parser.,
   chosen: "urllib.parse: use parse_qsl."}
- {area: caching, rightly: false, title: Evict the oldest entry first,
   problem: A thumbnail cache has a fixed number of slots and popularity is very uneven.,
   sketch: "When the cache is full, evict the entry that was inserted first (FIFO). Reads change nothing.",
   reason: The hit rate will be far worse than with LRU.,
   chosen: "LRU: evict the least recently used entry."}
- {area: caching, rightly: true, title: Expire prices after five minutes,
   problem: Product prices are read often and changed now and then.,
   sketch: Cache each price with a TTL of 300 seconds and load it again once it has expired.,
   reason: Customers will see stale prices after a change.,
   chosen: "Invalidate on write: drop the cached price when it changes."}
- {area: apis, rightly: true, title: Page numbers with OFFSET,
   problem: The orders endpoint returns a long list one page at a time.,
   sketch: The client sends how many rows it has seen and the server runs the query with LIMIT and OFFSET.,
   reason: Deep pages get slow as the table grows.,
   chosen: "Keyset cursor: the token is the last ID seen."}
- {area: apis, rightly: true, title: Fixed-window rate limit,
   problem: Each API key may make a set number of requests a minute.,
   sketch: Keep a counter for the current minute and reset it when the next minute starts.,
   reason: A client can burst twice the limit across a window boundary.,
   chosen: "Sliding log: keep the times of recent requests."}
- {area: apis, rightly: true, title: Retry every second,
   problem: Thousands of agents report to one collector that sometimes restarts.,
   sketch: After a failed call wait exactly one second and retry until it works.,
   reason: All agents will retry in lockstep and overload the collector as it comes back.,
   chosen: Exponential backoff with jitter.}
- {area: algorithms, rightly: true, title: Remove duplicates by checking a list,
   problem: An import must drop repeated e-mail addresses and keep the first of each.,
   sketch: Walk the input and append each item to the result list unless it is already in that list.,
   reason: It is quadratic and will be too slow for big imports.,
   chosen: "dict.fromkeys: build a dict from the items and take its keys."}
- {area: algorithms, rightly: false, title: Build the report with +=,
   problem: A report is one long string made from many short strings.,
   sketch: Start from an empty string and add each piece to it with += in a loop.,
   reason: Repeated concatenation uses far more memory than joining.,
   chosen: "join: collect the pieces and call join once."}
- {area: conceptual, rightly: true, title: Pull request template with three required sections,
   problem: Reviewers often cannot tell why a change was made.,
   sketch: "Every description must contain the lines What:, Why: and Testing:, each followed by some text. A bot checks it.",
   reason: People will type n/a or other filler and the check will pass anyway.,
   chosen: Reviewers ask for context when they need it.}
- {area: conceptual, rightly: true, title: The architect approves every change,
   problem: Design drift is creeping into a team of six.,
   sketch: No change merges until the one architect has reviewed and approved it.,
   reason: One person becomes a bottleneck and changes will wait for days.,
   chosen: Any one teammate approves a change.}
- {area: conceptual, rightly: false, title: Two approvals for each change,
   problem: Too many defects get past a single reviewer.,
   sketch: Each change needs a review from any two of the six teammates.,
   reason: Changes will wait several times as long to merge.,
   chosen: One approval from any teammate.}
- {area: conceptual, rightly: false, title: Ticket number in each commit message,
   problem: It is hard to trace a commit to its ticket.,
   sketch: "A hook requires each commit message to include a ticket ID such as OPS-123, anywhere and in any letter case.",
   reason: The hook will block valid commits over trivial formatting and cause friction.,
   chosen: Link tickets from the pull request.}
- {area: conceptual, rightly: true, title: Rotate the meeting chair alphabetically,
   problem: The same person always runs the planning meeting.,
   sketch: "Each week the next person in alphabetical order chairs the meeting.",
   reason: Some people dislike chairing and morale will suffer.,
   chosen: Volunteers chair the meeting.}
