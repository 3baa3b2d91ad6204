# Model-written, independently, by a writer who saw neither the code nor the prompts.

- area: storage
  rightly: false
  title: Thumbnails as SQLite blobs
  problem: A photo catalogue needed to store about 100,000 thumbnails of 4 to 12 KB each and read them in random order.
  sketch: Keep each thumbnail as a BLOB in one SQLite table, keyed by integer photo id, and read it over a long-lived connection.
  reason: Even with a warm cache, fetching a blob through SQL would take at least three times as long as opening and reading a plain file.
  chosen: "Sharded directories: Each thumbnail is a file under two levels of directories named from a hash of its id."

- area: concurrency
  rightly: true
  title: Thread pool for address scoring
  problem: A nightly job on CPython 3.11 took too long to score 200,000 pairs of postal addresses with a pure-Python edit distance.
  sketch: Split the pairs into four batches and score them in a ThreadPoolExecutor with four workers, all sharing the address list.
  reason: The scoring holds the interpreter lock, so four threads would finish no more than 10% sooner than one.
  chosen: "Process pool: Four worker processes each load the addresses once and score a range of pairs."

- area: conceptual
  rightly: true
  title: One shared changelog section
  problem: Release notes were incomplete because they were written from memory on release day.
  sketch: Require every pull request to add one line at the top of the Unreleased section of CHANGELOG.md, with Git's merge settings left at their defaults.
  reason: Any two branches cut from the same commit would conflict in the changelog, even when their code changes were unrelated.
  chosen: "Note fragments: Each pull request adds its own small file, and the release script joins them."

- area: parsing
  rightly: true
  title: Split CSV uploads at newlines
  problem: An importer needed to divide large CSV exports of support tickets, including multi-line message bodies, among several workers.
  sketch: Seek to evenly spaced byte offsets and advance each to the next newline. Give each resulting range to its own standard CSV reader.
  reason: A boundary can land inside a quoted field, and the workers would then produce different records from a sequential read.
  chosen: "Single reader: One process parses the file and hands batches of complete records to the workers."

- area: caching
  rightly: false
  title: Random eviction for product records
  problem: A service needed a bounded cache of 10,000 entries in front of 100,000 product records whose popularity follows a Zipf distribution with an exponent near 1.
  sketch: When the cache is full, evict an entry picked uniformly at random. Hits update no bookkeeping.
  reason: Popular products would be thrown out so often that the hit rate would fall at least 15 percentage points below that of LRU.
  chosen: "LRU list: A hash map and a linked list move each entry to the front on every hit."

- area: apis
  rightly: true
  title: Page numbers for the activity feed
  problem: Clients needed to page through a newest-first activity feed while events kept arriving.
  sketch: Accept page and per_page parameters and translate them to LIMIT and OFFSET on the live table, ordered by descending event id.
  reason: Events inserted between requests would shift the offsets, so clients would receive some items twice.
  chosen: "Keyset cursor: Each response carries the last event id, and the next request asks for ids below it."

- area: algorithms
  rightly: false
  title: Brute-force nearest depot
  problem: A dispatch service had to find the nearest of 3,000 depots to a coordinate within 5 ms per request.
  sketch: Hold the depot coordinates in NumPy arrays. For each request, compute the haversine distance to every depot and take the minimum.
  reason: Doing trigonometry for every depot on every request would exceed the 5 ms budget.
  chosen: "Geohash buckets: Depots are grouped by cell, and the search widens outward from the cell containing the query."

- area: conceptual
  rightly: false
  title: Bisecting with merge commits allowed
  problem: The team wanted a merge policy under which a regression could be traced automatically to one pull request.
  sketch: Merge each pull request with a merge commit and keep its work-in-progress commits. Require only the merged result to pass the tests.
  reason: Git bisect cannot be kept to the mainline merges, so it would keep stopping on unfinished branch commits that do not build.
  chosen: "Squash only: Every pull request lands on the main branch as a single commit."

- area: storage
  rightly: true
  title: Compress each audit event separately
  problem: An audit archive of JSON events, about 200 bytes each and all with the same keys, had to shrink to a third of its size while allowing single events to be fetched.
  sketch: Gzip each event on its own, append it to a segment file and record its offset in an index.
  reason: Each event is too short to compress well alone, so the archive would stay above half of its original size.
  chosen: "Compressed blocks: Events are gzipped in 64 KB blocks, and a lookup decompresses one block."

- area: concurrency
  rightly: false
  title: One mutex for the quota table
  problem: A Go gateway handling 5,000 requests a second on four cores needed to update an in-memory usage counter for each tenant.
  sketch: Keep all counters in one map guarded by one sync.Mutex, held only for the lookup and the increment.
  reason: At that request rate, waiting for the lock would add more than a millisecond to 99th-percentile latency.
  chosen: "Striped locks: Tenants are hashed across 64 maps, each with its own mutex."

- area: apis
  rightly: true
  title: Order ids as JSON numbers
  problem: A public API needed to return 64-bit order ids, with a timestamp in the high bits, to browser and Node.js clients.
  sketch: Emit each id as a bare JSON number so that the response type matches the database column.
  reason: The ids exceed 2^53, so a default JSON.parse would silently round most of them and clients would send back the wrong id.
  chosen: "String ids: The API sends and accepts ids as decimal strings."

- area: conceptual
  rightly: true
  title: Full line coverage as the only test gate
  problem: Boundary errors in discount rules kept reaching production, and the team wanted an objective standard for tests.
  sketch: Require 100% line coverage of the pricing module in CI, and remove test adequacy from the review checklist.
  reason: A suite can execute every line and still pass after a threshold comparison is changed from >= to >, which is the kind of error the policy was meant to stop.
  chosen: "Boundary tables: Each rule ships with expected results just below, at and just above every threshold."

- area: parsing
  rightly: false
  title: Recursive descent for search filters
  problem: A Python service needed to parse filters of up to 500 characters, with comparisons, AND, OR, NOT and at most ten levels of parentheses.
  sketch: Tokenise with one regular expression, then parse with one function per precedence level and one token of lookahead.
  reason: Recursive descent takes time exponential in nesting depth, so a filter nested ten levels deep would take over 100 ms to parse.
  chosen: "Generated parser: An LALR parser is built from a grammar file."

- area: caching
  rightly: true
  title: Size and timestamp as the build cache key
  problem: A documentation builder needed to skip unchanged source files, some of which a generator rewrites several times a second.
  sketch: Key each cached page on its source path, byte size and modification time in whole seconds.
  reason: A same-length edit within the same second would keep the key unchanged, and the builder would serve a stale page.
  chosen: "Content hashes: Each page is keyed on the SHA-256 of its source."

- area: conceptual
  rightly: false
  title: Sentence-per-line documentation rule
  problem: Small edits to Markdown guides produced large diffs because authors rewrapped whole paragraphs.
  sketch: Require each sentence to start on a new source line, with no trailing spaces and with blank lines only between paragraphs.
  reason: The site's CommonMark renderer, at its default settings, would show each sentence on a separate line and break up the paragraphs.
  chosen: "Unwrapped paragraphs: Each paragraph is one long source line, and changes are reviewed with word diffs."

- area: algorithms
  rightly: true
  title: Variance from running sums
  problem: A metrics agent needed a one-pass variance of readings near one billion with a standard deviation of about 0.1.
  sketch: Accumulate the count, sum and sum of squares in 64-bit floats. Report the mean of the squares minus the square of the mean.
  reason: Subtracting two nearly equal large values would lose every significant digit and could produce a negative variance.
  chosen: "Welford's method: The agent updates a running mean and a sum of squared deviations from it."

- area: storage
  rightly: false
  title: Replay the whole log at startup
  problem: A device registry written in Python had to recover its state within five seconds from a lifetime maximum of 200,000 updates of about 150 bytes each.
  sketch: Append every update to a JSON Lines file and take no snapshots. At startup, read the file from the beginning and apply each update to a dictionary.
  reason: Replaying a full-sized log would take well over the five seconds allowed.
  chosen: "Snapshot and tail: The registry writes a snapshot every 10,000 updates and replays only what follows it."

- area: concurrency
  rightly: true
  title: Unbounded queue before the indexer
  problem: A backfill had to pass a million 2 KB documents from a reader to an indexer one fifth as fast, within 512 MB of memory.
  sketch: Run the reader and the indexer in separate threads joined by an unbounded in-memory queue, so that the reader never blocks.
  reason: The backlog would grow until it exceeded the memory limit, well before the reader had finished.
  chosen: "Bounded queue: The reader blocks whenever 1,000 documents are waiting."

- area: apis
  rightly: false
  title: Whole catalogue in one response
  problem: A mobile client needed a list of 2,000 shops, each with an id, name, street address and coordinates, within a 250 KB transfer budget.
  sketch: Serve every shop from one endpoint as a single gzipped JSON array, with an ETag and no pagination.
  reason: Repeating the field names in every record would push the response over 250 KB even after compression.
  chosen: "Packed binary feed: The endpoint returns Protocol Buffers, decoded by a generated client."

- area: conceptual
  rightly: false
  title: Reformat the repository in one commit
  problem: The team wanted to adopt a code formatter without losing the ability to find which change introduced a line.
  sketch: Format every file in one dedicated commit that mostly changes indentation, spacing and quotes. Require formatted code in all later pull requests.
  reason: Git blame would attribute every touched line to the formatting commit, with no way to configure it to show the earlier change instead.
  chosen: "Format on touch: Authors format only the lines that they are already changing."
