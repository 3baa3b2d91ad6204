# Model-written, independently, by a writer who saw neither the code nor the prompts.
- area: storage
  rightly: false
  title: Thumbnails as SQLite blobs
  problem: The photo catalogue needed to store 200,000 thumbnails of about 6 KB each and read them in random order.
  sketch: Keep each thumbnail as a blob in one SQLite table keyed by integer photo id. Read through one long-lived connection with a prepared statement.
  reason: Going through a database would make each read several times slower than opening and reading a plain file.
  chosen: "Sharded directories: each thumbnail is its own file in one of 256 folders picked by a hash of the photo id."

- area: storage
  rightly: true
  title: Compress each event on its own
  problem: The audit store needed to shrink millions of JSON events of about 150 bytes while still fetching any one by number.
  sketch: Compress every event separately with zlib and append it to a data file. An offset table lets a reader inflate only the event it wants.
  reason: Events this short repeat little within themselves, so the file would be more than twice the size of one compressed in blocks.
  chosen: "Compressed blocks: events are packed into 64 KB zlib blocks, with an index of the first event number in each."

- area: storage
  rightly: false
  title: Varint deltas for timestamps
  problem: The sensor archive needed a compact form for millisecond timestamps that arrive once a second with up to 20 ms of jitter.
  sketch: Store the first timestamp of each hour in full and every later one as a variable-length difference from its predecessor. Readers decode an hour at a time.
  reason: Jitter makes the differences irregular, so the saving over eight bytes a timestamp would be less than a third.
  chosen: "Fixed-width column: every timestamp is written as a 64-bit integer in an hourly file."

- area: concurrency
  rightly: true
  title: Optimistic retries on the stock counter
  problem: During a sale, 32 workers needed to reserve units of the same product without overselling it.
  sketch: A worker reads the count and its version, spends about 2 ms checking the order, and writes only if the version is unchanged. On a conflict it starts again at once.
  reason: With everyone on one counter, most attempts would be thrown away and some orders would need dozens of tries.
  chosen: "Single owner per product: reservations enter a queue and one worker applies them in arrival order."

- area: concurrency
  rightly: false
  title: Threads for checksumming
  problem: A Python backup tool needed to compute SHA-256 over hundreds of 50 MB files on a four-core machine.
  sketch: A pool of four threads takes one file each and feeds it to hashlib in 1 MB pieces. Digests are collected in the main thread.
  reason: Hashing is CPU-bound, so the global interpreter lock would leave four threads no faster than one.
  chosen: "Process pool: four child processes receive paths and send digests back over pipes."

- area: concurrency
  rightly: true
  title: Round-robin assignment of conversion jobs
  problem: Eight workers needed to convert a stream of documents at about 70% load, where most take 10 ms and one in a hundred takes a second.
  sketch: Each worker has a private queue and the dispatcher deals jobs to the queues in turn. Workers share no state.
  reason: Short jobs would sit behind long ones while other workers were idle, making the 95th-percentile wait several times that of a shared queue.
  chosen: "Shared queue: whichever worker is free takes the oldest waiting job."

- area: parsing
  rightly: true
  title: Split CSV input at newlines for parallel parsing
  problem: The importer needed to load large CSV exports of support tickets, including their free-text message bodies, more quickly.
  sketch: Cut the file at evenly spaced byte offsets and move each cut forward to the next newline. Give each piece to its own CSV parser and concatenate the rows.
  reason: Quoted fields can contain line breaks, so some cuts would land inside a record and yield wrong rows, sometimes with no error.
  chosen: "Quote-aware splitter: one sequential pass finds record boundaries before the pieces go to workers."

- area: parsing
  rightly: false
  title: Reparse the whole filter on every keystroke
  problem: The search box needed to underline syntax errors in filter expressions of up to 500 characters as the user typed.
  sketch: On each edit, run the tokenizer and a predictive recursive-descent parser over the full text. Discard the previous tree.
  reason: A full parse of a long filter would not fit in the 16 ms available for a frame.
  chosen: "Incremental parser: the tree is kept between edits and only the nodes touching the changed range are rebuilt."

- area: caching
  rightly: false
  title: Random eviction
  problem: The product service needed to bound a cache holding a tenth of the catalogue, with independent requests following a Zipf distribution of exponent about 1.
  sketch: Keep the entries in an array with a hash index. When the cache is full, replace an entry picked uniformly at random; hits need no bookkeeping.
  reason: Popular products would be evicted so often that the hit rate would be less than half that of LRU.
  chosen: "LRU list: each hit moves its entry to the front of a linked list, and eviction takes from the back."

- area: caching
  rightly: true
  title: Pick the cache node by hash modulo node count
  problem: Session look-ups needed to be spread over a cache cluster that grows and shrinks between eight and twelve nodes, one node at a time.
  sketch: Clients hash the key and take the remainder by the current number of nodes. The node list is the only shared state.
  reason: Each resize would send about nine keys in ten to a different node, leaving the cache nearly cold.
  chosen: "Rendezvous hashing: a key goes to the node with the highest hash of key and node name together."

- area: APIs
  rightly: true
  title: Offset pagination for the activity feed
  problem: Clients needed to page through a newest-first feed and see each existing item exactly once while new items kept arriving.
  sketch: The endpoint takes an offset and a limit and passes them to the ordered query. Clients add the limit to the offset for the next page.
  reason: Inserts and deletes between requests would shift the rows, so clients would get some items twice and miss others.
  chosen: "Keyset cursor: each page returns its last timestamp and id, and the next page starts strictly after that pair."

- area: APIs
  rightly: false
  title: Gzipped JSON objects for the bulk export
  problem: The orders endpoint needed to send 5,000 records of twelve short fields per response to clients on metered connections.
  sketch: Return an ordinary JSON array of objects with descriptive field names. Compress the response with gzip.
  reason: Repeating the field names in every record would leave the response at least twice as large as positional rows, even with both gzipped.
  chosen: "Positional rows: the gzipped response lists the field names once, followed by each record as an array of values."

- area: algorithms
  rightly: true
  title: Variance from running sums
  problem: The monitor needed a one-pass variance of readings near one billion that differ from each other by less than one.
  sketch: Keep the count, the sum and the sum of squares as doubles. Report the mean of the squares minus the square of the mean.
  reason: Subtracting two nearly equal large numbers would lose every meaningful digit and could give a negative variance.
  chosen: "Welford's method: each reading updates a running mean and a running sum of squared deviations from it."

- area: algorithms
  rightly: false
  title: Sorted array for the price levels
  problem: A Python order-book simulator needed to insert, remove and find the lowest of up to 10,000 price levels.
  sketch: Keep the prices in one sorted list. Find positions with bisect and insert or delete in place.
  reason: Every insertion shifts the rest of the list, so at 10,000 levels it would be much slower than a balanced tree written in Python.
  chosen: "AVL tree: a pure-Python tree holds one node per level and rebalances after each change."

- area: algorithms
  rightly: false
  title: Latency percentiles from a reservoir sample
  problem: The daily report needed the median and 90th percentile of ten million roughly log-normal request times, to within 5%, in bounded memory.
  sketch: Keep a uniform reservoir of 20,000 request times. Sort it at the end of the day and read off the percentiles.
  reason: A sample of only 0.2% of the traffic would miss the true percentiles by more than 5% on most days.
  chosen: "T-digest: request times are merged into weighted centroids from which percentiles are interpolated."

- area: conceptual
  rightly: true
  title: Rerun failed tests until they pass
  problem: The team needed to stop flaky tests from blocking merges without letting intermittent product bugs through.
  sketch: Any failed test is rerun up to three more times. One pass counts as success, and the earlier failures are not reported.
  reason: A real race that fails a test half the time would get through the gate more than nine times in ten.
  chosen: "Owned quarantine: tests already known to be flaky move to a non-blocking suite with an owner, and any other failure blocks the merge."

- area: conceptual
  rightly: false
  title: Pooled testing of merge candidates
  problem: The team needed to cut the CI runs spent on a busy merge queue in which about 3% of changes independently break the build.
  sketch: Test queued changes in groups of eight and merge a passing group together. Split a failing group in half and retest until the faulty changes are found.
  reason: The extra runs spent splitting failed groups would cancel the saving, leaving at least one run per change.
  chosen: "One at a time: every change gets its own full run against the current main branch."

- area: conceptual
  rightly: true
  title: Stop experiments on the first significant day
  problem: The product team wanted quicker A/B decisions while keeping false positives near 5%.
  sketch: The experiment's owner checks an ordinary significance test every morning for up to four weeks. The experiment ends as soon as p falls below 0.05.
  reason: Repeated looks would declare a difference between identical variants in more than one experiment in five.
  chosen: "Fixed horizon: the sample size is written down before launch and the result is tested once, when it is reached."

- area: conceptual
  rightly: false
  title: One changelog fragment per change
  problem: The team needed release notes written alongside each change, with about ten branches open at a time.
  sketch: Every pull request adds a short note from a template, in a new file named after its number. The release manager joins the notes and removes the files when cutting a release.
  reason: All branches would still be writing to the same folder, so merge conflicts would be about as common as with one changelog file.
  chosen: "Shared Unreleased section: each author adds a line at the top of the single changelog file."

- area: conceptual
  rightly: true
  title: Plan releases by adding up most-likely estimates
  problem: The team needed dates it could meet four times in five for releases of about twenty sequential tasks, whose overruns tend to be much larger than their underruns.
  sketch: The planning template asks each owner for the single most likely duration of their task. The promised date is the sum plus 10%.
  reason: With skewed durations the average task takes well over its most likely time, so most releases would miss the date despite the margin.
  chosen: "Forecast from history: past ratios of actual to estimated time are resampled, and the team promises the 80th percentile of the totals."
