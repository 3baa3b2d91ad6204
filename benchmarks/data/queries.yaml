# These queries are model-written, by a writer who saw neither the search code nor its results.
l01: overhead of spawning a fresh OS-level runner per periodic liveness probe
l02: appending text in a loop gets slow for long generated output
l03: API throttling lets clients burst double their quota around the boundary
l04: filtering out already encountered items goes quadratic on big inputs
l05: homemade URL parameter decoding breaks on escaped ampersands and equals signs
l06: users see the same posts twice when loading more of their timeline
l07: which entry to drop when memory is full, is arbitrary choice worse than LRU
l08: is a handwritten parser fast enough for deeply nested boolean expressions
l09: chunking a spreadsheet export for parallel import breaks quoted multiline cells
l10: is a slower, stronger codec worth the CPU for shrinking backups
l11: saving program state to disk compactly and loading it back fast
l12: millions of tiny documents on disk, one for each message, exhaust inodes
l13: picking the most urgent job next, inserts slow down as backlog grows
l14: state held in RAM and dumped periodically loses updates after a crash
m035: background workers contend for the same task in Postgres and throughput stalls
m146: one CI shard always finishes much later than the others
m017: aggregate reporting query reads everything from disk though it needs two properties
m066: response time spikes whenever the cached item's TTL runs out
m031: consumer hangs forever because notify fired before it began sleeping
m127: timers fire early or go negative after an NTP adjustment
m116: running out of ephemeral ports, thousands of sockets stuck in TIME_WAIT
m121: one sluggish instance keeps getting its full traffic share and drags p99 up
m167: editor lags while typing because markdown re-renders on each keystroke
m098: standard deviation comes out NaN for large, nearly equal floats
m054: malformed file with a bogus count field makes the parser run out of memory
m025: most cores sit unused while one thread grinds through its slow chunk
m125: cancel commands and pings get stuck behind a big upload on one socket
m008: millions of tiny images exhaust inodes and waste disk blocks
m100: card deck mixing is skewed, some orders come up far more often
m111: all clients hammer the server at once when it comes back up
m156: build broke overnight with no code edits because an upstream library released
m001: config ends up empty or truncated after power loss
m115: mysterious 40 ms delay on each tiny TCP round trip
m069: users still get old JavaScript and CSS after a deploy
m059: requests for nonexistent ids always fall through and hammer the database
m152: embedding the git version string makes everything recompile each time
m027: whole Node server freezes during logins while bcrypt runs
m082: client cannot tell which records failed in a multi-record API call
m173: viewport jumps when older messages load above the current ones
m006: erased records come back after a disconnected peer rejoins and syncs
m007: purging aged data causes long locks, bloat and vacuum pressure in Postgres
m139: cannot reproduce an intermittent threading bug that depends on timing
m003: torn write after power loss leaves garbage at the end of the WAL
m177: keyboard tabbing escapes the popup dialog and screen readers read the page behind
m056: adding await syntax makes old programs with that variable name fail to compile
m109: hybrid retrieval where BM25 numbers drown out embedding similarity
m162: protobuf stubs in the repo go stale when someone edits the schema
m136: how to be sure parsing what we wrote gives back the original for any input
m057: hundreds of identical database queries fire at once when a hot entry expires
m113: backends keep working long after the original caller has given up
m181: game runs twice as fast on a 120 Hz monitor
m142: apparent speedup may just be thermal throttling or machine noise over time
m060: a big sequential scan flushes the hot working set from the buffer pool
m089: callers keep mixing up the order of true and false arguments
m148: remote cache returns wrong binaries after a toolchain upgrade or switching to debug
m165: browser freezes with a hundred thousand DOM nodes in a data grid
m118: half-open connections pile up after mobile clients lose signal
m075: API listing skips or repeats results when items are inserted between requests
m161: production binary differs from what passed QA in staging because we rebuild
m107: drag and drop of one card forces renumbering all the other rows
m026: executor deadlocks when jobs submit subjobs and await their futures
m048: language server underlines the wrong characters on lines with emoji
m076: customer charged twice when the app resends after a timeout
m182: short spikes disappear from the graph when zoomed out
m086: new ORM column leaked password hashes through the public JSON API
m129: flaky spec fails on slow CI because the job has not finished yet
m155: Docker layers still huge after uninstalling gcc and dev packages
m130: unit specs fail only around midnight, month end or daylight saving
m049: YAML turns country code NO into false and version 1.10 into 1.1
m078: clients match on exception wording and break when we rephrase it
m073: one Redis shard is overloaded by reads of a single hot entry
m128: one lagging websocket client stalls updates for everybody else
m101: pick k representative lines at random from a huge file in one pass
m138: generated garbage gets rejected at the magic number or CRC, so coverage stays flat
