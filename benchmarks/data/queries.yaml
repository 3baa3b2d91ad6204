# These queries are model-written, by a writer who saw neither the search code nor its results.
l01: incremental backup uploads almost everything again when a small edit shifts file contents
l02: adding a server remaps most cache keys, how to partition with minimal reshuffling
l03: API list returns duplicates or skips items when rows are inserted between page fetches
l04: reconstructing a document version gets slow replaying a long history of deltas
l05: should lots of small images live in the database or on the filesystem
l06: streaming standard deviation goes negative or NaN for large values, floating point cancellation
l07: merge queue too slow, validate several pull requests together and bisect on failure
l08: incremental rebuild misses quick successive file changes because mtime resolution is too coarse
l09: bulk crawl pushes hot items out of cache and hit ratio collapses
l10: how to rotate limited snapshots so late-discovered data damage is still restorable
l11: concurrent money movements in opposite directions hang, each holding the other's mutex
l12: fast producer slow consumer, RAM keeps growing during big file ingestion
l13: check hundreds of URLs concurrently in Python, does the GIL matter for IO
l14: which cache replacement policy works best for long-tail image popularity, random versus LRU
l15: do automatic CI retries on nondeterministic failures hide real regressions
l16: two pull requests add schema change scripts with the same version prefix
l17: columns misaligned when delimited file has quoted fields containing separators or line breaks
l18: load balancing uneven task durations, work piles up behind slow ones while others sit idle
m116: cannot assign requested address, thousands of TIME_WAIT sockets from HTTP client
m144: brittle XPath and CSS selectors make UI automation fail after every layout refactor
m120: dual-stack host takes ages to connect before falling back to v4
m182: reduce millions of time series samples for plotting while preserving peaks
m131: integration test passes in full suite but fails alone because of leftover data
m151: tarball hash changes each time I package identical source, want deterministic output
m049: YAML parser turns NO into a boolean and drops trailing zeros from strings
m048: language server diagnostic ranges are off on lines with non-ASCII characters, UTF-8 versus UTF-16
m132: address already in use when running integration suites concurrently on one CI machine
m122: scatter-gather query p99 dominated by whichever backend node happens to be slowest
m162: detect when generated code in the repo is out of date with its spec
m158: GLIBC version not found when customers run our executable on an old distro
m175: isLoading and isError flags get out of sync and component renders contradictory UI
m025: thread pool underused at end of batch, straggler holds up statically partitioned work
m115: tiny TCP RPC round trips stall for a constant 40ms on a fast network
m078: callers string-match our exception text, how to make REST failure responses machine-readable
m037: spawned command blocks forever when captured stdout is large
m024: OOM from backlog building up between processing steps, how to add backpressure
m138: fuzzer coverage stuck because CRC and magic number checks reject all generated cases
m163: exec format error running code generation tool while building for ARM on x86
m011: gzip gives poor ratio or expands small JSON records, how to do better
m153: codegen touches file timestamps and make recompiles everything although nothing changed
m102: efficiently merge matching duplicates into connected components incrementally without repeated BFS
m179: Japanese or Chinese IME users trigger chat send prematurely with the return key
m171: avoid flicker of progress animation when data arrives almost instantly
m041: decoder crashes with maximum call depth exceeded on deeply nested JSON
m004: GUID keys cause page splits and fragmentation, insertion throughput drops as table grows
m136: property-based testing to verify deserialize of serialize returns the original for any input
m017: aggregating a single property over large row-oriented logs is slow and IO heavy
m016: dual write problem, row saved but Kafka notification lost when service dies
m010: read from the middle of a huge gzip file without decompressing from the start
m176: single-page app resets sort and facet choices on refresh or browser history navigation
m062: page cache serves wrong locale variant to users, ignoring request headers
m008: no space left on device with millions of tiny files though disk isn't full
m119: app stuck on stale DNS IP after primary switchover until restarted
m084: fixed window throttling lets twice the permitted traffic through around counter rollover
m113: propagate time budget through microservice call chain so abandoned requests get cancelled
m051: tokenizer slow from too many mallocs, how to do zero-copy lexing
m133: stubbed third-party API passes our tests but behaves differently in production
m060: scan-resistant buffer pool replacement so batch reads don't flush frequently used data
m076: prevent duplicate transactions when caller resends after a network timeout
m128: one lagging websocket connection blocks message delivery to all other listeners
m002: fsync per transaction caps write-ahead log at few hundred operations per second
m022: hot metrics counter scales badly on multicore due to cache line contention
m118: half-open TCP connections leave ghost users in presence list after network drop
m072: attach extra info to instances in a dictionary without preventing garbage collection
m105: efficient moving max or min over the last N samples of a stream
m139: how to deterministically trigger a timing-dependent multithreading bug seen only once
m066: periodic response time spikes whenever cache TTL lapses and callers wait on origin
m081: 504 gateway timeout on slow report generation endpoint, async job API design
m059: queries for missing IDs always bypass the cache and hammer the database
m074: deserialization errors from Redis values during rolling deploy after class format changed
m149: make doesn't recompile C sources when an included .h file is edited
m018: cleanup of orphaned objects deletes layers from a push still in progress
m028: two nodes both think they hold the lock after GC stall exceeds TTL
m052: PEG or parser combinator syntax error points at wrong location, far before actual mistake
m014: cp of live SQLite db in WAL mode is missing recent transactions
m109: hybrid retrieval, how to fuse BM25 and embedding similarity so neither dominates
m038: process occasionally hangs on SIGTERM when callback calls malloc or logging
m050: out of memory parsing multi-gigabyte JSON array, need to iterate incrementally
