# Model-written, independently, by a writer who saw neither the code nor the prompts.

- area: storage
  rightly: false
  title: Thumbnails as SQLite blobs
  problem: A photo catalogue must store 50,000 thumbnails of about 6 KB each and load 200 at random for a page.
  sketch: Keep each thumbnail as a blob in one SQLite table keyed by photo id, and read a page in one transaction.
  reason: A database layer would make small image reads several times slower than opening files.
  chosen: "Sharded directories: Write one file per thumbnail under folders named for a hash prefix."

- area: storage
  rightly: true
  title: Revisions as an unbroken chain of forward diffs
  problem: A wiki must show any revision within 20 ms, and its busiest pages have 20,000 revisions of about 50 KB.
  sketch: Store the first revision whole and each later one as a line diff from its predecessor. Rebuild a revision by replaying the chain on every read.
  reason: Read time would grow with the history, making the most requested revision, the latest, the slowest.
  chosen: "Periodic snapshots: Store every fiftieth revision whole and replay only the diffs after it."

- area: storage
  rightly: true
  title: Fixed-size blocks for deduplicating dumps
  problem: Nightly text dumps differ by a few inserted rows near the start, and their backups should share most of their bytes.
  sketch: Cut each dump into 8 KB blocks at fixed offsets and store each distinct block once under its SHA-256 hash.
  reason: An insertion would shift every later boundary and leave almost no blocks in common.
  chosen: "Content-defined chunks: Place boundaries with a rolling hash so that they realign after an edit."

- area: concurrency
  rightly: false
  title: Threads for hashing build artifacts
  problem: A Python release tool must compute SHA-256 digests of 200 files of 4 MB each, already in the page cache, on four cores.
  sketch: Give the files to a four-thread pool whose workers feed hashlib 1 MB reads.
  reason: The global interpreter lock would keep the threads from running faster than a serial loop.
  chosen: "Process pool: Send file paths to four worker processes and collect their digests."

- area: concurrency
  rightly: true
  title: Optimistic retries on a single stock row
  problem: During a sale, 32 workers reserve units of the same product, and each reservation needs 5 ms of validation.
  sketch: Read the stock count and its version, validate, and update only if the version is unchanged. On conflict, start again at once.
  reason: Most attempts would conflict, wasting validation work and leaving some buyers retrying far longer than others.
  chosen: "Conditional decrement: Validate first, then subtract in one statement that requires enough stock."

- area: concurrency
  rightly: false
  title: Copy-on-write routing table
  problem: Eight threads constantly read a table of 2,000 routes that changes once a second, and none may see a partial update.
  sketch: A single writer copies the table, edits the copy and swaps one reference. Readers take the reference once per request without locking.
  reason: Copying the whole table for each change would cost more than locking its reads.
  chosen: "Reader-writer lock: Edit one shared table under an exclusive lock and take a shared lock for each read."

- area: parsing
  rightly: true
  title: Splitting CSV at newlines for parallel import
  problem: An importer must load large CSV exports of support tickets, whose quoted descriptions often span several lines.
  sketch: Divide the file into equal byte ranges, move each boundary to the next newline, and parse the ranges independently.
  reason: A boundary could land inside a quoted field and silently split or corrupt records.
  chosen: "Single reader: Parse records in one stream and pass batches of them to workers."

- area: parsing
  rightly: false
  title: Pratt parser for search filters
  problem: A filter language with twelve operators, parentheses and function calls must report the column of each syntax error.
  sketch: Tokenize with source offsets and parse with a Pratt loop driven by a table of binding powers.
  reason: A parser written without a generator would exceed a thousand lines and could not locate errors accurately.
  chosen: "Generated LALR parser: Keep a grammar file and convert the generator's errors into user messages."

- area: caching
  rightly: true
  title: Plain LRU for a repeating report scan
  problem: A report repeatedly reads the same 12,000 records in the same order, and the cache has room for 10,000.
  sketch: Put a least-recently-used cache in front of the record store and admit every record that is read.
  reason: Each record would be evicted before its next use, so the cache would almost never hit.
  chosen: "Pinned subset: Keep the first 10,000 records and read the rest from the store on each pass."

- area: caching
  rightly: false
  title: Generation numbers for tenant invalidation
  problem: A settings change must invalidate all of one tenant's pages in a bounded, in-process LRU cache of 100,000 entries shared by 500 tenants.
  sketch: Include a per-tenant generation number in each key and increment it on a change. Old entries leave through ordinary eviction.
  reason: Even at one settings change per 10,000 reads, dead entries would crowd out live ones and halve the hit rate.
  chosen: "Reverse index: Track each tenant's keys and delete them individually on a change."

- area: APIs
  rightly: true
  title: Offset pagination for a live export
  problem: Clients must page through every existing event exactly once, newest first, while new events keep arriving.
  sketch: Accept offset and limit parameters and apply them to a fresh query ordered by descending event id.
  reason: Inserts between requests would shift the pages and return some events twice.
  chosen: "Keyset cursor: Return the last id of each page and fetch only lower ids for the next."

- area: APIs
  rightly: false
  title: Long polling for job completion
  problem: Up to 300 clients need to learn within 200 ms that their jobs, which last several seconds, have finished.
  sketch: An asynchronous HTTP endpoint holds each status request until the job finishes or 25 seconds pass. Clients ask again after a timeout.
  reason: One server process could not hold 300 requests open and still answer within the deadline.
  chosen: "WebSocket subscriptions: Push completions over persistent connections and resubscribe after a disconnect."

- area: algorithms
  rightly: false
  title: Exhaustive search for similar articles
  problem: A help centre must find the ten nearest of 20,000 normalized, 128-dimensional vectors within 20 ms.
  sketch: Keep the vectors in one float32 matrix, multiply it by the query, and select the top ten with a partial sort.
  reason: Comparing the query with every vector would take hundreds of milliseconds.
  chosen: "HNSW index: Maintain an approximate neighbour graph and tune its search width for recall."

- area: algorithms
  rightly: true
  title: Variance from running sums of squares
  problem: A monitor must report, in constant memory and to within one percent, the variance of readings near one billion that vary by about 0.1.
  sketch: Accumulate the count, sum and sum of squares of the raw readings as doubles, then subtract the squared mean from the mean square.
  reason: Subtracting two nearly equal large numbers would erase the variance and could give a negative result.
  chosen: "Welford's method: Update a running mean and a sum of squared deviations with each reading."

- area: algorithms
  rightly: true
  title: Modulo hashing for shard placement
  problem: A store of 100,000 keys must grow from eight shards to nine while moving fewer than a fifth of its keys.
  sketch: Place each key on the shard given by its stable hash modulo the number of shards.
  reason: Changing the divisor would move nearly nine keys in ten.
  chosen: "Rendezvous hashing: Score each key against every shard and place it on the highest scorer."

- area: conceptual
  rightly: false
  title: One changelog fragment per change
  problem: Parallel branches keep conflicting because each adds a release note at the top of the same file.
  sketch: Authors add a short note in a file named for their branch and its change category. At release, the notes are joined by category and removed.
  reason: Separate files would only postpone the same conflicts until release day.
  chosen: "Release editor: One person writes the changelog from the commit history before each release."

- area: conceptual
  rightly: true
  title: Passing any test that succeeds within three tries
  problem: A team wants fewer failures from flaky tests while still blocking changes that introduce intermittent bugs.
  sketch: Adopt a policy of running each failing test up to twice more and recording an ordinary pass if any attempt succeeds.
  reason: A real race that fails three runs in ten would pass the gate about 97 percent of the time.
  chosen: "Named quarantine: Exempt only listed flaky tests, each with an owner and an expiry date, and block on all other failures."

- area: conceptual
  rightly: false
  title: Five-field shift handover template
  problem: The incoming on-call engineer needs the state and next step of each open incident without reading its chat history.
  sketch: For each incident, the outgoing engineer fills in impact, current state, actions tried, next step with its deadline, and owner.
  reason: Outages, data repairs and vendor delays differ too much for the same five fields to carry what the next shift needs.
  chosen: "Free-form summary: The outgoing engineer writes a paragraph and links to the incident chat."

- area: conceptual
  rightly: true
  title: Review depth set by lines changed
  problem: A team wants to shorten its review queue while keeping a second reader on every change to permissions or stored data.
  sketch: Changes under ten lines merge without review, those up to 200 lines need one approval, and larger ones need two.
  reason: A one-line permission or migration change would skip review while a harmless bulk rename would need two readers.
  chosen: "Review by affected area: Require an owner's approval for sensitive paths, whatever the size of the change."

- area: conceptual
  rightly: false
  title: Tiered backup retention policy
  problem: A team may keep 40 full backups and needs daily restore points for two weeks and monthly ones for a year.
  sketch: Keep the latest 14 daily backups, the first backup of each of the latest eight weeks, and the first of each of the latest 13 months. Delete a backup only when no tier claims it.
  reason: Overlapping tiers would exceed the quota or leave a month without a restore point where weeks cross month boundaries.
  chosen: "Rolling window with archives: Keep 27 daily backups and have an operator copy one each month to a 13-slot archive."
