# Model-written, independently, by a writer who saw neither the code nor the prompts.
- area: storage
  rightly: true
  title: One JSON file rewritten on every update
  problem: A device registry must durably record 100 small updates a second across 200,000 records.
  sketch: Hold all records in memory. On each update, write the whole set to a temporary file, sync it and rename it over the old one.
  reason: Each write costs as much as the entire registry, so it cannot keep up with the update rate.
  chosen: "SQLite rows: Keep one row per device and commit each update in WAL mode."
- area: storage
  rightly: false
  title: Thumbnails as database blobs
  problem: A photo catalogue must store 50,000 thumbnails of about 6 KB and read them in random order.
  sketch: Put the bytes in a SQLite table keyed by photo id and read them through one long-lived connection.
  reason: Reading blobs through a database will be several times slower than opening plain files.
  chosen: "Sharded directories: Write one file per thumbnail under a two-level hash prefix."
- area: storage
  rightly: false
  title: Compressed blocks for the event archive
  problem: An archive of a million JSON events must be small on disk and return any event by sequence number within 10 ms.
  sketch: Compress every 256 events as an independent zlib block and keep a table of block offsets.
  reason: Decompressing neighbouring events for every lookup would exceed the latency budget.
  chosen: "Plain JSON Lines: Store events uncompressed with a byte offset for each."
- area: storage
  rightly: true
  title: Keep only the newest twelve backups
  problem: The team needs a backup policy that can recover from corruption noticed up to 30 days late, using at most twelve snapshots.
  sketch: Adopt a written rule to take a snapshot into a dated folder every night and keep only the newest twelve.
  reason: Corruption that goes unnoticed for two weeks would be present in every remaining snapshot.
  chosen: "Tiered retention: Keep six nightly snapshots and six weekly ones."
- area: concurrency
  rightly: true
  title: Lock the sender and then the receiver
  problem: Sixteen threads must transfer money among a small set of accounts without losing updates or stalling.
  sketch: Give each account a mutex. A transfer locks its source, validates the balance and then locks its destination.
  reason: Simultaneous transfers in opposite directions can wait on each other forever.
  chosen: "Ordered locking: Acquire both account locks in ascending id order."
- area: concurrency
  rightly: false
  title: Python threads for checksumming
  problem: A Python tool must compute SHA-256 for several hundred cached 4 MB files using four cores.
  sketch: Hand the paths to a four-thread pool whose workers feed 1 MB chunks to hashlib.
  reason: The global interpreter lock will leave the threads no faster than a serial loop.
  chosen: "Process pool: Send paths to four worker processes and collect their digests."
- area: concurrency
  rightly: true
  title: Fixed round-robin assignment of jobs
  problem: Eight workers must promptly finish a batch of 200 jobs in which an unpredictable few take a hundred times longer than the rest.
  sketch: Deal the jobs into eight private lists before starting, and let each worker run only its own list.
  reason: A worker dealt several slow jobs will hold up the batch while the others sit idle.
  chosen: "Shared queue: Each worker takes the next job whenever it becomes free."
- area: concurrency
  rightly: false
  title: A merge policy that tests changes in batches
  problem: One CI runner must keep the main branch green when about one in fifty queued changes fails its deterministic tests.
  sketch: The person on merge duty tests up to eight changes together and lands them if they pass. A failing batch is halved and retested until the culprit is found.
  reason: Retesting failed batches will use more CI runs than batching saves.
  chosen: "Serial merge queue: Rebase, test and land one change at a time."
- area: parsing
  rightly: true
  title: Split CSV at newlines for parallel import
  problem: An importer must load large support-ticket CSV exports whose quoted fields contain free-form messages.
  sketch: Cut the file into equal byte ranges, move each boundary to the next newline and parse the ranges independently.
  reason: A boundary can fall inside a quoted multiline field and corrupt the records around it.
  chosen: "Streaming reader: Parse in one quote-aware pass and hand complete rows to workers."
- area: parsing
  rightly: false
  title: A Pratt parser for filter expressions
  problem: A search box needs expressions with six precedence levels, parentheses and errors that identify the offending column.
  sketch: Tokenise with source offsets and parse with one loop driven by a table of binding powers.
  reason: Without a parser generator, correct precedence and error positions would take over a thousand lines.
  chosen: "Generated LALR parser: Maintain a grammar file and build the parser from it."
- area: parsing
  rightly: true
  title: A commit template as the source of version bumps
  problem: Release tooling must identify every breaking change from commit messages written by many contributors.
  sketch: Provide a template with a free-text Impact section, and treat any commit whose section contains the word breaking as a major change.
  reason: Phrases such as "nothing breaking" and "removes the old flag" would both be misclassified.
  chosen: "Validated trailer: Require a Bump trailer of major, minor or patch and reject other values."
- area: caching
  rightly: true
  title: Plain LRU shared with the export job
  problem: A 5,000-entry cache must keep 4,000 popular products available while an export scans 200,000 others at ten times the customer request rate.
  sketch: Send all reads through one least-recently-used cache that admits every miss.
  reason: Entries the export reads only once will push out the popular products.
  chosen: "Segmented LRU: Admit entries on probation and protect those that are read again."
- area: caching
  rightly: false
  title: Random eviction for rendered pages
  problem: A cache holding a fifth of 50,000 pages under steady Zipf-distributed traffic needs a hit rate within ten percentage points of LRU.
  sketch: Keep entries in an array with a key index and overwrite a uniformly random slot when full.
  reason: Evicting popular pages by chance will cut the hit rate to about half that of LRU.
  chosen: "Linked-list LRU: Move an entry to the front on every hit and evict from the back."
- area: caching
  rightly: true
  title: Build cache keyed on size and modification second
  problem: A build tool must never reuse stale output, even when generators rewrite its inputs several times a second.
  sketch: Key each result on the input's path, byte length and modification time in whole seconds.
  reason: Two edits of equal length within one second have the same key.
  chosen: "Content keys: Hash the input bytes together with the compiler options."
- area: APIs
  rightly: true
  title: Offset pagination for a live feed
  problem: Clients must see each existing item exactly once while paging through a newest-first feed that receives inserts and deletes.
  sketch: Accept offset and limit parameters and apply them to a fresh sorted query on each request.
  reason: Changes between requests shift positions, so clients will skip or repeat items.
  chosen: "Keyset cursor: Resume after the timestamp and id of the last item returned."
- area: APIs
  rightly: false
  title: Long polling for job completion
  problem: Two hundred clients must learn within 250 ms that their jobs have finished, each job taking several seconds.
  sketch: An asynchronous HTTP endpoint holds each status request until the job changes or thirty seconds pass. Clients send the last version they saw.
  reason: Clients will miss completions that occur between one request and the next.
  chosen: "WebSocket subscriptions: Push status changes over a persistent connection and resynchronise on reconnect."
- area: APIs
  rightly: true
  title: Retire endpoints after a quiet week
  problem: The team needs a retirement policy that does not break active clients, some of which run only monthly or quarterly.
  sketch: Review the access log every Monday and remove any deprecated endpoint with no calls in the preceding seven days.
  reason: A week of silence cannot distinguish an abandoned endpoint from one used by an infrequent job.
  chosen: "Full-cycle sunset: Announce a removal date and require 100 days without calls."
- area: algorithms
  rightly: false
  title: Linear scan for nearest embeddings
  problem: A help centre must find the ten closest of 20,000 normalised 128-dimensional vectors within 20 ms.
  sketch: Keep the vectors in one float32 matrix, multiply it by the query and select the ten highest scores.
  reason: Comparing against every vector will take hundreds of milliseconds per query.
  chosen: "HNSW index: Search an approximate neighbour graph built at startup."
- area: algorithms
  rightly: false
  title: Fixed logarithmic buckets for latency percentiles
  problem: Workers must report mergeable latency summaries under 16 KB that give p99 within 2 percent for values from 0.1 ms to 60 s.
  sketch: Count samples in shared buckets whose boundaries grow by 2 percent, and merge summaries by adding the counts.
  reason: Fixed buckets cannot cover so wide a range accurately within the size limit.
  chosen: "T-digest: Keep adaptive centroids on each worker and merge them centrally."
- area: algorithms
  rightly: false
  title: Review five random records per import
  problem: An acceptance procedure must catch at least 95 percent of 100,000-row imports in which half or more of the rows are mismapped.
  sketch: A checklist has the operator compare five uniformly chosen rows with their source and reject the import if any differs.
  reason: Five rows are too tiny a fraction of the import to reach the required detection rate.
  chosen: "One-percent audit: Compare a random thousand rows with their source before accepting."
