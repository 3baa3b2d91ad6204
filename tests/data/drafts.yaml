# Model-written and model-labelled test data. The evidence is made up to fit the code, which was never run.
- rejection: >-
    One file per record. Sketch: store each session record as its own file in a directory
    instead of as a row in SQLite. Rejected because small files would waste disk and be slow to write.
  code:
    run.sh: |
      #!/bin/sh
      set -e
      python3 store.py
    store.py: |
      import sqlite3, tempfile, time
      from pathlib import Path

      N, BODY = 20000, b"x" * 200
      root = Path(tempfile.mkdtemp())
      (root / "records").mkdir()
      db = sqlite3.connect(root / "store.db")
      db.execute("create table records (id integer primary key, body blob)")

      def write_files():
          for i in range(N):
              (root / "records" / str(i)).write_bytes(BODY)

      def write_sqlite():
          with db:  # one transaction
              db.executemany("insert into records values (?, ?)", ((i, BODY) for i in range(N)))

      def timed(fn):
          start = time.perf_counter()
          fn()
          return (time.perf_counter() - start) * 1000

      def disk_bytes(paths):
          return sum(p.stat().st_blocks * 512 for p in paths)

      files_ms, sqlite_ms = timed(write_files), timed(write_sqlite)
      files_size = disk_bytes((root / "records").iterdir())
      sqlite_size = disk_bytes([root / "store.db"])
      print(f"records={N}")
      print(f"record_bytes={len(BODY)}")
      print(f"files_write_ms={files_ms:.1f}")
      print(f"sqlite_write_ms={sqlite_ms:.1f}")
      print(f"files_disk_bytes={files_size}")
      print(f"sqlite_disk_bytes={sqlite_size}")
      worse = (files_ms > 2 * sqlite_ms) + (files_size > 2 * sqlite_size)
      print("verdict=" + ["refuted", "mixed", "confirmed"][worse])
  evidence: |
    records=20000
    record_bytes=200
    files_write_ms=912.4
    sqlite_write_ms=76.3
    files_disk_bytes=81920000
    sqlite_disk_bytes=4329472
    verdict=confirmed
  verdict: confirmed
  drafts:
    - sound: true
      text: |
        ## What surprised
        The space penalty outran the time penalty. Files took about 19 times the disk of SQLite but only about 12 times as long to write.

        ## Technique emerged
        Measure allocated space with `st_blocks`, since a file's length hides block rounding.

        ## Transfers to
        Thumbnail stores, mail spools and anything else made of many tiny objects.

        ## Kill verdict
        Confirmed. The file layout lost on both disk use and write time.

        ## Build shape
        `store.py` writes the same 20000 records as separate files and as SQLite rows, and `run.sh` launches it.

        ## Open questions
        Would a filesystem that inlines small files close the gap?
    - sound: true
      text: |
        Here is the memory for the one-file-per-record experiment.

        **What surprised:** Just 4 MB of payload swelled to roughly 82 MB as files, while SQLite held it in about 4.3 MB.

        **Technique emerged:** Dividing allocated bytes by the record count exposes the real unit cost, here 4 KiB for every 200-byte record.

        **Transfers to:** Capacity planning for on-disk caches whose entries are smaller than a block.

        **Kill verdict:** The team was right to reject it. Writing the files also took about 0.9 seconds, against under 0.1 for SQLite.

        **Build shape:** A single script fills a temporary directory and a database, timing each and then summing their blocks.

        **Open questions:** SQLite got to use one transaction, so what happens if it must commit every record?

        Let me know if you would like it shorter.
    - sound: true
      text: |
        # What surprised
        Nearly all the space the files occupied was padding rather than data. SQLite stayed close to the size of the payload.

        # Technique emerged
        Ask the filesystem what it allocated instead of adding up what was written.

        # Transfers to
        Other designs that map tiny values onto a coarse allocation unit.

        # Kill verdict
        The rejection holds: separate files were far bulkier and far slower to write.

        # Build shape
        A throwaway Python benchmark with a writer for each layout and a shared timer.

        # Open questions
        At what record size does the padding stop mattering?
    - sound: true
      text: |
        ## What surprised
        - Files: 78.1 MiB on disk, from 200-byte records.
        - SQLite: 4.1 MiB for the same data.

        ## Technique emerged
        - `disk_bytes` counts allocated blocks, so both stores are sized the same way.

        ## Transfers to
        - Per-key state directories and small-object archives.

        ## Kill verdict
        - Confirmed; SQLite also cut write time by about 92% (912 ms down to 76 ms).

        ## Build shape
        - `write_files` and `write_sqlite` in `store.py`, each timed once.

        ## Open questions
        - Reads, updates and crash recovery are all untested.

- rejection: >-
    One global lock for the counters. Sketch: guard the whole metrics table with a single mutex
    instead of 16 sharded locks. Rejected because contention would at least halve throughput at 8 threads.
  code:
    run.sh: |
      #!/bin/sh
      set -e
      python3 contend.py
    contend.py: |
      import threading, time

      OPS, KEYS = 200000, 64

      def trial(threads, shards):
          locks = [threading.Lock() for _ in range(shards)]
          counts = [0] * KEYS

          def worker():
              for i in range(OPS):
                  key = i % KEYS
                  with locks[key % shards]:
                      counts[key] += 1

          pool = [threading.Thread(target=worker) for _ in range(threads)]
          start = time.perf_counter()
          for t in pool:
              t.start()
          for t in pool:
              t.join()
          total = threads * OPS
          return total / (time.perf_counter() - start), total - sum(counts)

      rate = {}
      for name, shards in (("global", 1), ("sharded", 16)):
          for threads in (1, 4, 8):
              rate[name, threads], lost = trial(threads, shards)
              print(f"lock={name} threads={threads} ops_per_s={round(rate[name, threads], -4):.0f} lost_updates={lost}")
      print("verdict=" + ("confirmed" if rate["global", 8] <= rate["sharded", 8] / 2 else "refuted"))
  evidence: |
    lock=global threads=1 ops_per_s=5210000 lost_updates=0
    lock=global threads=4 ops_per_s=4480000 lost_updates=0
    lock=global threads=8 ops_per_s=3870000 lost_updates=0
    lock=sharded threads=1 ops_per_s=5140000 lost_updates=0
    lock=sharded threads=4 ops_per_s=4730000 lost_updates=0
    lock=sharded threads=8 ops_per_s=4300000 lost_updates=0
    verdict=refuted
  verdict: refuted
  drafts:
    - sound: true
      text: |
        ## What surprised
        The team expected the single mutex to halve throughput, but at 8 threads it was only 10% behind sharding. Neither design lost an update.

        ## Technique emerged
        Treating the global lock as the one-shard case keeps the worker loop identical for both.

        ## Transfers to
        Other Python registries where sharding is proposed before contention has been measured.

        ## Kill verdict
        Refuted: 3.87M ops/s with the global lock against 4.3M sharded is not the collapse that was predicted.

        ## Build shape
        `contend.py` has threads increment 64 counters, then checks the sum against the work issued.

        ## Open questions
        Is the GIL hiding contention that a free-threaded build would expose?
    - sound: true
      text: |
        1. **What surprised**
           Adding threads slowed both designs. From 1 to 8 threads the global lock fell about 26% and the sharded locks about 16%.

        2. **Technique emerged**
           Print a correctness count beside every rate, so a fast but broken variant cannot win.

        3. **Transfers to**
           Rate limiters and statistics collectors that hold a lock for a single increment.

        4. **Kill verdict**
           The rejection was wrong for this workload; sharding bought only a modest gain.

        5. **Build shape**
           Six trials in one script, with each thread doing 200k increments.

        6. **Open questions**
           Does the gap keep widening at 32 threads?
    - sound: true
      text: |
        Okay, this one was fun.

        ### What surprised
        We went looking for a pile-up and hardly found one! With a single thread the global lock was even a hair faster, and with the most threads it trailed only slightly.

        ### Technique emerged
        You can check for lost increments almost for free: add up the counters and subtract that from what you asked for.

        ### Transfers to
        Any time someone wants to split a lock that's only held for a moment.

        ### Kill verdict
        The fear didn't hold up, so this is refuted.

        ### Build shape
        Just a little threading script that swaps the number of locks and times the workers.

        ### Open questions
        We never looked at how long an unlucky thread waits, and that might matter more than the average.
    - sound: true
      text: |
        What surprised: Small gap. Global 4.48M ops/s vs sharded 4.73M at 4 threads; 3.87M vs 4.30M at 8.

        Technique emerged: Same worker, shard count as the only switch.

        Transfers to: Short critical sections in threaded Python.

        Kill verdict: Refuted. No halving, zero lost updates.

        Build shape: `run.sh`, `contend.py`, one `trial` per row.

        Open questions: Run-to-run variance, as each row is a single sample.

- rejection: >-
    Parse the contact import by splitting on commas. Sketch: replace the csv module with
    line.split(",") in the importer. Rejected because quoted fields would be parsed incorrectly.
  code:
    run.sh: |
      #!/bin/sh
      set -e
      python3 compare.py
    cases.py: |
      CASES = {
          "plain": ("north depot", 700),
          "accented": ("caf\u00e9 annex", 75),
          "comma": ("unit 4, east wing", 180),
          "quote": ('the "old" mill', 45),
      }
    compare.py: |
      import csv, io
      from cases import CASES

      def encode(row):
          out = io.StringIO()
          csv.writer(out).writerow(row)
          return out.getvalue().rstrip("\r\n")

      def parse_split(line):
          return line.split(",")

      def parse_csv(line):
          return next(csv.reader([line]))

      total = broken = silent = 0
      for kind, (value, count) in CASES.items():
          rows = [[str(i), value, "active"] for i in range(count)]
          bad = [r for r in rows if parse_split(encode(r)) != r]
          csv_bad = sum(parse_csv(encode(r)) != r for r in rows)
          silent += sum(len(parse_split(encode(r))) == len(r) for r in bad)
          total, broken = total + count, broken + len(bad)
          print(f"case={kind} rows={count} split_failures={len(bad)} csv_failures={csv_bad}")
      print(f"total_rows={total} split_failure_rate={broken / total:.3f} wrong_with_right_field_count={silent}")
      print("verdict=" + ("confirmed" if broken else "refuted"))
  evidence: |
    case=plain rows=700 split_failures=0 csv_failures=0
    case=accented rows=75 split_failures=0 csv_failures=0
    case=comma rows=180 split_failures=180 csv_failures=0
    case=quote rows=45 split_failures=45 csv_failures=0
    total_rows=1000 split_failure_rate=0.225 wrong_with_right_field_count=45
    verdict=confirmed
  verdict: confirmed
  drafts:
    - sound: true
      text: |
        ## What surprised
        Of the 225 rows that splitting got wrong, 45 still had the right number of fields. A column-count check would have let those through.

        ## Technique emerged
        Round-trip known rows through `csv.writer` and compare values, not just lengths.

        ## Transfers to
        Home-made parsers for any format with escaping.

        ## Kill verdict
        Confirmed. Splitting failed on 22.5% of rows and the csv module failed on none.

        ## Build shape
        `cases.py` defines four kinds of field, and `compare.py` runs `parse_split` and `parse_csv` over them.

        ## Open questions
        How common are quoted fields in real imports?
    - sound: true
      text: |
        - **What surprised**: It was all or nothing. Every row with an embedded comma or quote broke under splitting, while plain and accented rows never did.
        - **Technique emerged**: Group the inputs by hazard so that each failure points to its cause.
        - **Transfers to**: Tests for log formats, query strings and shell quoting.
        - **Kill verdict**: The rejection stands, because only the real CSV reader recovered every row.
        - **Build shape**: A table of sample values, an encoder and a pair of parsers checked against the originals.
        - **Open questions**: Newlines inside fields were not tried.
    - sound: true
      text: |
        # Memory: splitting CSV on commas

        ## 1. What Surprised
        One in five of the bad parses looked structurally fine, with the expected field count but the wrong contents.

        ## 2. Technique Emerged
        Keep a separate tally of wrong answers that have the right shape.

        ## 3. Transfers To
        Data pipelines whose only guard is a schema or width check.

        ## 4. Kill Verdict
        **Confirmed.** The splitter got 775 of 1,000 rows right, and `csv.reader` got all of them.

        ## 5. Build Shape
        Synthetic three-column rows are encoded, parsed by each candidate and compared with their source.

        ## 6. Open Questions
        The mix of cases was chosen for the test, so the real failure rate is unknown.
    - sound: true
      text: |
        Sure, here's the write-up.

        **What surprised**

        The team expected quoting to break things, and it did, but not always visibly: the 45 quote rows came out wrong with their columns intact. The 180 comma rows at least changed width.

        **Technique emerged**

        Let the library write the test input, then see who can read it back.

        **Transfers to**

        Checking any shortcut decoder against its official encoder.

        **Kill verdict**

        Good call to kill it, since nearly a quarter of the rows were mangled.

        **Build shape**

        A short comparison script and a dictionary of cases, with no timing and no real customer files.

        **Open questions**

        Would falling back to the csv module on any line with a quote be enough?

- rejection: >-
    Random eviction. Sketch: when the cache is full, evict a random entry and drop the LRU
    bookkeeping. Rejected because its hit rate would be clearly worse than LRU's on any realistic workload.
  code:
    run.sh: |
      #!/bin/sh
      set -e
      python3 sim.py
    policies.py: |
      import random
      from collections import OrderedDict

      def lru(trace, capacity):
          cache, hits = OrderedDict(), 0
          for key in trace:
              hits += key in cache
              cache[key] = True
              cache.move_to_end(key)
              if len(cache) > capacity:
                  cache.popitem(last=False)
          return hits / len(trace)

      def random_evict(trace, capacity):
          slots, held, hits = [None] * capacity, set(), 0
          for key in trace:
              if key in held:
                  hits += 1
                  continue
              i = len(held) if len(held) < capacity else random.randrange(capacity)
              held.discard(slots[i])
              slots[i] = key
              held.add(key)
          return hits / len(trace)
    sim.py: |
      import random
      from policies import lru, random_evict

      random.seed(7)
      N, CAPACITY = 100000, 500
      traces = {
          "zipf": random.choices(range(5000), [1 / (k + 1) for k in range(5000)], k=N),
          "loop": [i % 600 for i in range(N)],
          "uniform": random.choices(range(5000), k=N),
      }
      print(f"requests={N} capacity={CAPACITY}")
      worse = []
      for name, trace in traces.items():
          a, b = lru(trace, CAPACITY), random_evict(trace, CAPACITY)
          worse.append(a - b > 0.02)
          print(f"workload={name} lru_hit_rate={a:.3f} random_hit_rate={b:.3f}")
      print("verdict=" + ("confirmed" if all(worse) else "mixed" if any(worse) else "refuted"))
  evidence: |
    requests=100000 capacity=500
    workload=zipf lru_hit_rate=0.652 random_hit_rate=0.601
    workload=loop lru_hit_rate=0.000 random_hit_rate=0.683
    workload=uniform lru_hit_rate=0.099 random_hit_rate=0.100
    verdict=mixed
  verdict: mixed
  drafts:
    - sound: true
      text: |
        ## What surprised
        On a loop slightly larger than the cache, LRU never hit, while random eviction hit 68.3% of the time.

        ## Technique emerged
        Include a cyclic trace just over capacity: 600 keys against 500 slots exposed LRU's worst case.

        ## Transfers to
        Page caches and batch jobs that rescan the same data.

        ## Kill verdict
        Mixed. LRU led by about 5 points on Zipf, lost badly on the loop and essentially tied on uniform traffic.

        ## Build shape
        `sim.py` feeds three synthetic traces to `lru` and `random_evict` from `policies.py`.

        ## Open questions
        Would sampling two entries and evicting the older get the best of both?
    - sound: true
      text: |
        **1. What surprised** — Random was supposed to be worse everywhere. Instead it served about two thirds of the looping requests from cache, and LRU missed every one.

        **2. Technique emerged** — Keep results separate by access pattern, since an average would bury the reversal.

        **3. Transfers to** — Choosing between heuristics where one has a pathological input.

        **4. Kill verdict** — Partly right: LRU is better on skewed traffic (65% to 60%), but the blanket claim does not survive.

        **5. Build shape** — An `OrderedDict` LRU and a slot-array random cache, each replaying 100k requests per trace.

        **6. Open questions** — How much real traffic looks like the loop?
    - sound: true
      text: |
        ### What surprised
        * Loop: LRU 0.000, random 0.683.
        * Uniform: both near 0.10, so the policy barely mattered.

        ### Technique emerged
        * Fix the seed and share each trace between the policies.

        ### Transfers to
        * DNS caches, memoisation tables, block caches.

        ### Kill verdict
        * `mixed`: the rejection holds only on Zipf (0.652 for LRU, 0.601 for random).

        ### Build shape
        * Two policy functions and a driver; hit rates only.

        ### Open questions
        * Sensitivity to capacity, which was fixed at 500.
    - sound: true
      text: |
        What surprised
        --------------
        Remembering recency can do harm. On the cyclic trace LRU always threw away a key before it came round again, whereas random eviction kept most of them.

        Technique emerged
        -----------------
        Pair a friendly workload with a hostile one and a neutral control.

        Transfers to
        ------------
        Situations where a deterministic rule can fall into step with periodic input.

        Kill verdict
        ------------
        The evidence cuts both ways: the team was right about skewed traffic and wrong about loops.

        Build shape
        -----------
        An in-memory simulation that counts hits on generated key sequences.

        Open questions
        --------------
        Would a recorded trace behave like any of the synthetic ones?

- rejection: >-
    Offset pagination for the events API. Sketch: let clients page the newest-first feed with
    offset and limit instead of a cursor. Rejected because events arriving between requests would
    shift the pages and give clients an inconsistent listing.
  code:
    run.sh: |
      #!/bin/sh
      set -e
      node walk.js
    feed.js: |
      exports.Feed = class Feed {
        constructor(n) { this.ids = []; this.insert(n); }
        insert(n) { while (n--) this.ids.unshift(this.ids.length + 1); }
        byOffset(offset, limit) { return this.ids.slice(offset, offset + limit); }
        byCursor(before, limit) { return this.ids.filter(id => id < before).slice(0, limit); }
      };
    walk.js: |
      const { Feed } = require("./feed");
      const EVENTS = 1000, LIMIT = 50, INSERTS = 3;

      function walk(mode) {
        const feed = new Feed(EVENTS), seen = [];
        let pages = 0;
        for (;;) {
          const page = mode === "offset"
            ? feed.byOffset(seen.length, LIMIT)
            : feed.byCursor(seen.at(-1) ?? Infinity, LIMIT);
          if (!page.length) break;
          seen.push(...page);
          pages++;
          if (page.at(-1) === 1) break;
          feed.insert(INSERTS);
        }
        const unique = new Set(seen).size;
        const duplicates = seen.length - unique, missed = EVENTS - unique;
        console.log(`${mode}.pages=${pages} ${mode}.duplicates=${duplicates} ${mode}.missed=${missed}`);
        return duplicates + missed;
      }

      console.log(`events=${EVENTS} page_size=${LIMIT} inserts_between_pages=${INSERTS}`);
      const offset = walk("offset"), cursor = walk("cursor");
      console.log("verdict=" + (offset > cursor ? "confirmed" : "refuted"));
  evidence: |
    events=1000 page_size=50 inserts_between_pages=3
    offset.pages=22 offset.duplicates=63 offset.missed=0
    cursor.pages=20 cursor.duplicates=0 cursor.missed=0
    verdict=confirmed
  verdict: confirmed
  drafts:
    - sound: true
      text: |
        ## What surprised
        Offset paging repeated 63 events but skipped none. The damage was entirely duplicates, plus two extra pages.

        ## Technique emerged
        Insert between page fetches to reproduce the race deterministically, without threads.

        ## Transfers to
        Inbox listings, audit logs and other feeds that grow at the head.

        ## Kill verdict
        Confirmed. The cursor walk finished in 20 pages with no duplicates; the offset walk needed 22.

        ## Build shape
        `feed.js` is an in-memory feed with `byOffset` and `byCursor`, and `walk.js` pages through it both ways.

        ## Open questions
        Would deletions make the offset client miss events too?
    - sound: true
      text: |
        Memory follows.

        **What surprised:** A trickle of 3 inserts between pages was enough to make the offset client download 6.3% more rows than the 1,000 it wanted.

        **Technique emerged:** Count repeats and omissions separately, because they call for different remedies.

        **Transfers to:** Infinite scroll and sync clients reading a live collection.

        **Kill verdict:** The rejection was justified. Offsets cost 10% more pages and repeated events, while cursors did neither.

        **Build shape:** Two Node files simulate the feed and the client; there is no HTTP server or database.

        **Open questions:** Is de-duplicating on the client enough for an insert-only feed?

        End of memory.
    - sound: true
      text: |
        ### 1) What surprised
        I'd have bet on lost events, but nothing went missing in either mode. Each new arrival just nudged an old event onto the next offset page, so the client got it twice.

        ### 2) Technique emerged
        Play writer and reader in the same loop, and the bug shows up every time.

        ### 3) Transfers to
        Anything that remembers its place by position while the list moves underneath it.

        ### 4) Kill verdict
        Yep, the team had it right: offsets gave an inconsistent listing and cursors didn't.

        ### 5) Build shape
        An array of ids, a couple of paging methods and a client that walks to the end.

        ### 6) Open questions
        What do we offer people who really want to jump to a given page?
    - sound: true
      text: |
        - What surprised: 63 duplicates under offset, 0 under cursor; 0 missed for both.
        - Technique emerged: list length minus set size gives the repeat count.
        - Transfers to: contract tests for paged endpoints.
        - Kill verdict: confirmed, offsets drift under inserts.
        - Build shape: `run.sh` runs `walk.js` against `Feed`.
        - Open questions: deletes; query cost at deep offsets.

- rejection: >-
    Sort everything to get the top ten. Sketch: use sorted(scores, reverse=True)[:10] for the leaderboard
    instead of a heap. Rejected because a full sort would exceed the 5 ms budget on our largest boards of 10000 scores.
  code:
    run.sh: |
      #!/bin/sh
      set -e
      python3 topk.py
    topk.py: |
      import heapq, random, timeit

      BUDGET_US = 5000

      def by_sort(scores):
          return sorted(scores, reverse=True)[:10]

      def by_heap(scores):
          return heapq.nlargest(10, scores)

      def best_us(fn, scores):
          return min(timeit.repeat(lambda: fn(scores), number=50, repeat=5)) / 50 * 1e6

      random.seed(3)
      mismatches = 0
      for n in (100, 1000, 10000):
          scores = [random.random() for _ in range(n)]
          mismatches += by_sort(scores) != by_heap(scores)
          sort_us, heap_us = best_us(by_sort, scores), best_us(by_heap, scores)
          print(f"sort_us_n{n}={sort_us:.1f}")
          print(f"heap_us_n{n}={heap_us:.1f}")
      print(f"budget_us={BUDGET_US}")
      print(f"mismatches={mismatches}")
      print("verdict=" + ("confirmed" if sort_us > BUDGET_US else "refuted"))
  evidence: |
    sort_us_n100=4.2
    heap_us_n100=13.9
    sort_us_n1000=71.5
    heap_us_n1000=44.8
    sort_us_n10000=1184.0
    heap_us_n10000=207.3
    budget_us=5000
    mismatches=0
    verdict=refuted
  verdict: refuted
  drafts:
    - sound: true
      text: |
        ## What surprised
        At 100 scores the full sort was about 3.3x faster than the heap. The heap took the lead by 1000 and was 5.7x faster at 10000.

        ## Technique emerged
        Judge against the absolute budget as well as against the rival.

        ## Transfers to
        Other choices between a simple algorithm and an asymptotically better one on bounded input.

        ## Kill verdict
        Refuted. Sorting the largest board took about 1.2 ms of the 5 ms allowed.

        ## Build shape
        `topk.py` times `by_sort` and `by_heap` at three sizes and checks that their answers agree.

        ## Open questions
        Where exactly between 100 and 1000 scores is the crossover?
    - sound: true
      text: |
        **What surprised**: The team feared a blown budget, yet the sort used under a quarter of it on the biggest board. It never disagreed with the heap, either.

        **Technique emerged**: Check that the outputs match before timing, then take the best of five repeats.

        **Transfers to**: Code reviews where big-O is the only argument on offer.

        **Kill verdict**: The stated reason was mistaken. The heap is quicker at 10k scores (0.21 ms against 1.18 ms), but both fit comfortably.

        **Build shape**: A `timeit` microbenchmark on seeded random floats.

        **Open questions**: Would the sort still fit if boards grew to 100,000 scores?
    - sound: true
      text: |
        # 1. What surprised
        The supposedly wasteful method won on the smallest board. It fell further behind as boards grew past that, but never came near the limit.

        # 2. Technique emerged
        Benchmark up to the largest input you actually have, and write the budget into the verdict.

        # 3. Transfers to
        Small reporting queries where clarity is worth a little time.

        # 4. Kill verdict
        Not confirmed: the run refutes the claim that sorting is too slow for these boards.

        # 5. Build shape
        A pair of one-line selection functions inside a timing loop.

        # 6. Open questions
        Real entries are records with ties, and comparing those may cost more than comparing floats.
    - sound: true
      text: |
        ## What surprised
        The winner flips with size:

        | scores | sort (µs) | heap (µs) |
        |---|---|---|
        | 100 | 4.2 | 13.9 |
        | 1,000 | 71.5 | 44.8 |
        | 10,000 | 1,184 | 207 |

        ## Technique emerged
        A size sweep reveals a crossover that one measurement would hide.

        ## Transfers to
        Setting thresholds in hybrid algorithms.

        ## Kill verdict
        Refuted, with about 3.8 ms of headroom left on the largest board.

        ## Build shape
        `sorted` versus `heapq.nlargest` in `topk.py`; no mismatches between them.

        ## Open questions
        Best-case timings say little about the tail on a busy server.

- rejection: >-
    Permissions as a single ladder. Sketch: give each role one integer level, with every level
    inheriting all the rights below it. Rejected because our roles are not a hierarchy, so somebody would get rights they should not have.
  code:
    run.sh: |
      #!/bin/sh
      # Conceptual: there is no system to run, so enumerate a model of the roles.
      set -e
      python3 ladder.py
    roles.json: |
      {"viewer": ["read"], "editor": ["read", "write"], "billing": ["read", "pay"],
       "auditor": ["read", "audit"], "admin": ["read", "write", "pay", "audit"]}
    ladder.py: |
      import json
      from itertools import combinations, permutations

      roles = {name: set(rights) for name, rights in json.load(open("roles.json")).items()}

      def excess(order):
          inherited, extra = set(), 0
          for name in order:
              inherited |= roles[name]
              extra += len(inherited - roles[name])
          return extra

      pairs = list(combinations(roles.values(), 2))
      clashes = sum(not (a <= b or b <= a) for a, b in pairs)
      costs = [excess(order) for order in permutations(roles)]
      print(f"roles={len(roles)} role_pairs={len(pairs)} incomparable_pairs={clashes}")
      print(f"orderings_tried={len(costs)} exact_orderings={costs.count(0)}")
      print(f"min_excess_grants={min(costs)} max_excess_grants={max(costs)}")
      print("verdict=" + ("confirmed" if min(costs) else "refuted"))
  evidence: |
    roles=5 role_pairs=10 incomparable_pairs=3
    orderings_tried=120 exact_orderings=0
    min_excess_grants=3 max_excess_grants=9
    verdict=confirmed
  verdict: confirmed
  drafts:
    - sound: true
      text: |
        ## What surprised
        Seven of the ten role pairs nest neatly, yet the remaining three are enough to spoil all 120 orderings.

        ## Technique emerged
        Turn a modelling argument into an exhaustive search, and score each candidate by the rights it leaks.

        ## Transfers to
        Pricing tiers, severity scales and other attempts to flatten a partial order.

        ## Kill verdict
        Confirmed. Even the best ladder hands out 3 excess grants.

        ## Build shape
        `roles.json` lists the rights, and `excess` in `ladder.py` scores each permutation.

        ## Open questions
        Could a ladder plus independent flags represent the roles exactly?
    - sound: true
      text: |
        This was a conceptual ghost, so the result is about a model of the roles.

        **What surprised**
        The ladder is nearly right, which makes it tempting. Viewer and admin fit at the ends, and only editor, billing and auditor refuse to line up.

        **Technique emerged**
        Test subset relations between roles before debating their ranks.

        **Transfers to**
        Any taxonomy that someone wants to store as a single integer.

        **Kill verdict**
        The rejection was correct: every possible ordering gives some role a right it should lack.

        **Build shape**
        A small role table and a brute-force enumeration, with no real authorisation service involved.

        **Open questions**
        Are some leaked rights harmless enough to accept?
    - sound: true
      text: |
        1. What surprised: The order matters but never rescues the design. The worst ladder leaks 9 grants, three times as many as the best.
        2. Technique emerged: Accumulate rights up the ladder and subtract what each role should have.
        3. Transfers to: Reviews of inherited access in nested groups.
        4. Kill verdict: Confirmed, with 0 exact orderings out of 120.
        5. Build shape: Five roles in JSON and one script built on `itertools`.
        6. Open questions: How quickly does the leak grow as roles are added?
    - sound: true
      text: |
        ### **What surprised**
        We figured a clever ordering might get away with it. Nope: just 30% of the role pairs clash, and that sinks every ladder.

        ### **Technique emerged**
        With only five roles, you can stop arguing and try all the arrangements.

        ### **Transfers to**
        Design debates small enough to enumerate, like support tiers or document classifications.

        ### **Kill verdict**
        It stays dead, and rightly so; you can't get below three unwanted grants.

        ### **Build shape**
        `ladder.py` treats rights as sets and walks each ordering from the bottom up.

        ### **Open questions**
        It counts every leaked right the same, but shouldn't `pay` weigh more than `audit`?

        Hope that helps next time this comes up!

- rejection: >-
    A fresh process for every webhook. Sketch: start a new Python interpreter for each hook instead of
    keeping a worker pool. Rejected because start-up would push the median latency above 25 ms.
  code:
    run.sh: |
      #!/bin/sh
      set -e
      python3 spawn.py
    hook.py: |
      import json, sys
      json.dump({"ok": json.load(sys.stdin)["id"]}, sys.stdout)
    spawn.py: |
      import statistics, subprocess, sys, time

      BUDGET_MS, CALLS = 25, 200

      def call_hook():
          start = time.perf_counter()
          try:
              subprocess.run([sys.executable, "hook.py"], input=b'{"id": 1}',
                             capture_output=True, timeout=0.5, check=True)
          except subprocess.TimeoutExpired:
              return None
          return (time.perf_counter() - start) * 1000

      print(f"budget={BUDGET_MS}ms calls_per_round={CALLS}")
      over = []
      for name in ("first", "second", "third"):
          times = [t for t in (call_hook() for _ in range(CALLS)) if t is not None]
          median = statistics.median(times)
          over.append(median > BUDGET_MS)
          print(f"round={name} median={median:.1f}ms slowest={max(times):.0f}ms timeouts={CALLS - len(times)}/{CALLS}")
      print("verdict=" + ("confirmed" if all(over) else "inconclusive" if any(over) else "refuted"))
  evidence: |
    budget=25ms calls_per_round=200
    round=first median=18.2ms slowest=33ms timeouts=0/200
    round=second median=41.7ms slowest=468ms timeouts=7/200
    round=third median=23.5ms slowest=96ms timeouts=0/200
    verdict=inconclusive
  verdict: inconclusive
  drafts:
    - sound: true
      text: |
        ## What surprised
        Identical rounds gave medians of 18.2, 41.7 and 23.5 ms. The second round also had 7 timeouts, while the others had none.

        ## Technique emerged
        Repeat the whole measurement and give a firm verdict only if every round lands on the same side of the budget.

        ## Transfers to
        Latency gates in CI, where a single run can mislead.

        ## Kill verdict
        Inconclusive: two rounds met the 25 ms budget and one did not.

        ## Build shape
        `spawn.py` launches `hook.py` 200 times a round with a 500 ms timeout.

        ## Open questions
        Was other load on the machine behind the slow round?
    - sound: true
      text: |
        - **What surprised**
          - The slowest round's median was about 2.3 times the fastest's, and one completed call took nearly half a second.
        - **Technique emerged**
          - Show timeouts next to the median, because those calls are left out of it.
        - **Transfers to**
          - Cold-start measurements for command-line tools and serverless functions.
        - **Kill verdict**
          - Neither confirmed nor refuted, as the rounds straddle the budget.
        - **Build shape**
          - 600 interpreter launches in sequence, each given a tiny JSON payload.
        - **Open questions**
          - Why did 3.5% of the second round's calls time out?
    - sound: true
      text: |
        Thanks for the logs. Here's what I'd keep.

        ### What surprised
        The team expected a steady start-up tax, and what we got was a moving target. The same code was under budget, then well over it with a few timeouts, then just under again.

        ### Technique emerged
        Let the script admit that it doesn't know when its own rounds disagree.

        ### Transfers to
        Performance decisions where the noise is bigger than the margin.

        ### Kill verdict
        We can't tell from this run whether the rejection was right.

        ### Build shape
        A loop that spawns a trivial hook and times it; no worker pool was built for comparison.

        ### Open questions
        Would more rounds on an idle machine settle it?
    - sound: true
      text: |
        WHAT SURPRISED
        Spread of medians (about 18 to 42 ms) nearly as wide as the budget itself. Seven timeouts in 600 calls, all in one round.

        TECHNIQUE EMERGED
        Three rounds, unanimous or no decision.

        TRANSFERS TO
        Noisy process-launch benchmarks.

        KILL VERDICT
        Inconclusive. Rerun before relying on it.

        BUILD SHAPE
        run.sh -> spawn.py -> hook.py, one interpreter per call.

        OPEN QUESTIONS
        Source of the noise; cost of real imports.
- rejection: |-
    Watch files by polling stat. Sketch: compare each file's whole-second mtime and size with the last poll. Rejected because saves in quick succession would be missed.
  code:
    run.sh: |
      #!/bin/sh
      python3 watch.py
    watch.py: |
      import hashlib, os, pathlib, tempfile

      def stat_signature(path):
          st = path.stat()
          return int(st.st_mtime), st.st_size

      def content_signature(path):
          return hashlib.sha256(path.read_bytes()).digest()

      def count_missed(signature, grow):
          missed, last = 0, None
          with tempfile.TemporaryDirectory() as d:
              path = pathlib.Path(d, "watched")
              for i in range(600):
                  path.write_text(str(i).zfill(4096 + i * grow))
                  os.utime(path, (i * 0.25, i * 0.25))
                  now = signature(path)
                  missed += now == last
                  last = now
          return missed

      same = count_missed(stat_signature, 0)
      print("edits=600\nedit_gap_ms=250")
      print(f"stat_missed_same_size={same}")
      print(f"stat_missed_growing={count_missed(stat_signature, 1)}")
      print(f"hash_missed_same_size={count_missed(content_signature, 0)}")
      print("verdict=" + ("confirmed" if same else "refuted"))
  evidence: |
    edits=600
    edit_gap_ms=250
    stat_missed_same_size=450
    stat_missed_growing=0
    hash_missed_same_size=0
    verdict=confirmed
  verdict: confirmed
  drafts:
    - sound: true
      text: |
        ## What surprised
        Stat polling missed 450 of 600 same-size edits, yet none when the file grew.
        ## Technique emerged
        Set timestamps with `os.utime` instead of sleeping between writes.
        ## Transfers to
        Build caches keyed on mtime and size.
        ## Kill verdict
        Confirmed. Rapid same-size saves get lost.
        ## Build shape
        `watch.py` runs two signature functions through `count_missed`.
        ## Open questions
        Would nanosecond timestamps close the gap?
    - sound: true
      text: |
        Here's what I'd keep from this experiment.

        ## What surprised
        The team worried about quick saves in general, but it turns out only the ones that keep the length hurt. At four saves a second, a full 75% of those slipped past.
        ## Technique emerged
        The handy trick was passing the signature in as a function, so stat and SHA-256 faced the very same edits.
        ## Transfers to
        I'd think of this whenever a config reloader trusts a coarse timestamp.
        ## Kill verdict
        The team called it right: you can't trust a watcher that sees one such edit in four.
        ## Build shape
        It's just a loop that rewrites a temp file and fakes its mtime.
        ## Open questions
        We never timed the hashing, so I don't know what it would cost on a big tree.

        Hope that helps next time this comes up.
    - sound: true
      text: |
        **What surprised:** Size did the work that the clock could not: growing edits were all seen, while most equal-length edits vanished.

        **Technique emerged:** Use a content hash as the control when testing a cheaper change detector.

        **Transfers to:** HTTP revalidation that relies on a last-modified date.

        **Kill verdict:** The rejection holds, since the poller loses real changes that hashing finds.

        **Build shape:** A short script writes to a temporary file, sets its time and checks whether the signature moved.

        **Open questions:** Is stat polling enough for append-only logs in practice?
    - sound: true
      text: |
        ### 1. What surprised
        - With edits 0.25 s apart, stat caught only 150 of the 600 that kept the size.
        - It had no misses once each write added a byte.
        ### 2. Technique emerged
        - Hold the size constant to expose the timestamp's resolution.
        ### 3. Transfers to
        - Make-style staleness checks.
        ### 4. Kill verdict
        - Confirmed: 450 misses for stat against 0 for the hash.
        ### 5. Build shape
        - `watch.py` rewrites a file of about 4 KiB and polls after every write.
        ### 6. Open questions
        - How would inotify compare? It was not tried.

- rejection: |-
    Compress each log record on its own. Sketch: zlib per record, with a shared preset dictionary, so that any record can be read alone. Rejected because records are too short to shrink even by half.
  code:
    run.sh: |
      #!/bin/sh
      python3 squeeze.py
    squeeze.py: |
      import random, zlib

      rng = random.Random(1)
      FORM = '{"ts":%d,"level":"info","service":"checkout","path":"/api/orders/%d","status":200}'

      def record(i):
          return (FORM % (1700000000 + i, rng.randrange(10000, 99999))).encode()

      def pack(data, **kw):
          c = zlib.compressobj(**kw)
          blob = c.compress(data) + c.flush()
          return len(blob), zlib.decompressobj(**kw).decompress(blob) != data

      zdict = b"".join(record(i) for i in range(20))
      records = [record(i) for i in range(20, 5020)]
      raw = sum(map(len, records))
      print(f"records={len(records)} raw_bytes={raw} dict_bytes={len(zdict)}")
      ratios = {}
      for mode, items, kw in [("plain", records, {}), ("preset", records, {"zdict": zdict}),
                              ("whole_file", [b"".join(records)], {})]:
          size, bad = map(sum, zip(*(pack(x, **kw) for x in items)))
          ratios[mode] = raw / size
          print(f"mode={mode} bytes={size} ratio={raw / size:.2f} roundtrip_errors={bad}")
      print("verdict=" + ("refuted" if ratios["preset"] > 2 else "confirmed"))
  evidence: |
    records=5000 raw_bytes=465000 dict_bytes=1860
    mode=plain bytes=458200 ratio=1.01 roundtrip_errors=0
    mode=preset bytes=136400 ratio=3.41 roundtrip_errors=0
    mode=whole_file bytes=31800 ratio=14.62 roundtrip_errors=0
    verdict=refuted
  verdict: refuted
  drafts:
    - sound: true
      text: |
        # Memory: per-record compression

        ## What surprised
        A dictionary of under 2 kB took 465 kB of records down to about 136 kB. Without it, zlib saved almost nothing.

        ## Technique emerged
        Build the dictionary from 20 sample records that are kept out of the measured set.

        ## Transfers to
        Message payloads that repeat the same keys and must be decoded one at a time.

        ## Kill verdict
        Refuted: the saving was roughly 71%, well past the half that the team thought out of reach.

        ## Build shape
        `pack` in `squeeze.py` compresses, decompresses and compares each item.

        ## Open questions
        Every record came from one template, so would real logs do as well?
    - sound: true
      text: |
        What surprised: Preset 3.4x, plain 1.0x. The dictionary accounts for nearly all of the per-record gain.

        Technique emerged: Prime zlib through `zdict`.

        Transfers to: Row-level compression in key-value stores.

        Kill verdict: Refuted; better than halved, with no round-trip errors.

        Build shape: One script, three modes, 5,000 synthetic records.

        Open questions: CPU cost per record is unmeasured.
    - sound: true
      text: |
        ## What Surprised
        The team expected 93-byte records to be too short to compress, and for plain zlib they were. With the dictionary they averaged about 27 bytes.
        ## Technique Emerged
        Bracket the design between a naive baseline and whole-file compression to see what independent reads cost.
        ## Transfers To
        Event stores that need random access.
        ## Kill Verdict
        The rejection was wrong on its stated grounds, although whole-file output is still about 4.3 times smaller than the preset output.
        ## Build Shape
        A Python script generates checkout log lines and totals their compressed sizes.
        ## Open Questions
        Would blocks of, say, 50 records be a better compromise?
    - sound: true
      text: |
        - **What surprised**: Shortness was no barrier once records had shared context. Plain zlib hardly helped, while the preset left less than a third of the bytes.
        - **Technique emerged**: Decompress everything you measure, so a small output cannot hide corruption.
        - **Transfers to**: Chat or sensor messages full of boilerplate.
        - **Kill verdict**: Refuted, and nothing was damaged on the way back.
        - **Build shape**: A throwaway script comparing plain, preset and whole-file zlib.
        - **Open questions**: Might zstd do better on the same records?

- rejection: |-
    Fixed-window rate limiter. Sketch: one counter per clock minute, capped at 100 requests. Rejected because a burst across the minute boundary would exceed the limit.
  code:
    run.sh: |
      #!/bin/sh
      python3 replay.py
    limiters.py: |
      LIMIT, WINDOW = 100, 60

      def fixed(times):
          counts = {}
          for t in times:
              key = t // WINDOW
              if counts.get(key, 0) < LIMIT:
                  counts[key] = counts.get(key, 0) + 1
                  yield t

      def sliding(times):
          log = []
          for t in times:
              log = [x for x in log if x > t - WINDOW]
              if len(log) < LIMIT:
                  log.append(t)
                  yield t
    replay.py: |
      from limiters import LIMIT, WINDOW, fixed, sliding

      traces = {"steady": list(range(120)), "edge": [59] * 140 + [60] * 140}
      worst = 0
      for name, times in traces.items():
          for limiter in (fixed, sliding):
              ok = list(limiter(times))
              peak = max(sum(t <= x < t + WINDOW for x in ok) for t in ok)
              p = f"{name}.{limiter.__name__}"
              print(f"{p}.admitted={len(ok)} {p}.denied={len(times) - len(ok)} {p}.peak_per_min={peak}")
              if limiter is fixed:
                  worst = max(worst, peak)
      print("verdict=" + ("confirmed" if worst > LIMIT else "refuted"))
  evidence: |
    steady.fixed.admitted=120 steady.fixed.denied=0 steady.fixed.peak_per_min=60
    steady.sliding.admitted=120 steady.sliding.denied=0 steady.sliding.peak_per_min=60
    edge.fixed.admitted=200 edge.fixed.denied=80 edge.fixed.peak_per_min=200
    edge.sliding.admitted=100 edge.sliding.denied=180 edge.sliding.peak_per_min=100
    verdict=confirmed
  verdict: confirmed
  drafts:
    - sound: true
      text: |
        1. **What surprised**
           Steady traffic could not tell the limiters apart, as both admitted all 120 requests. At the boundary the fixed window let through twice its limit.
        2. **Technique emerged**
           Judge a limiter by its busiest rolling minute, whatever its own counters say.
        3. **Transfers to**
           Daily quotas that reset at midnight.
        4. **Kill verdict**
           Confirmed: a peak of 200 against a cap of 100.
        5. **Build shape**
           Two generators in `limiters.py`, fed two traces by `replay.py`.
        6. **Open questions**
           How often do real bursts straddle a reset?
    - sound: true
      text: |
        Sure, here is the memory.

        ## What surprised
        The fixed window looked busy doing its job, turning away 80 of the 280 burst requests, and it still overshot by 100%.
        ## Technique emerged
        You don't need a clock for this: just hand the limiter a list of timestamps.
        ## Transfers to
        Anywhere a budget refills all at once, like hourly email caps.
        ## Kill verdict
        Good call by the team. The sliding log held the line at 100 and the counter didn't.
        ## Build shape
        A pair of tiny limiters and a replay script, none of it deployed.
        ## Open questions
        I'd like to know whether weighting in the previous window gets close enough.
    - sound: true
      text: |
        ## What surprised
        The flaw is invisible under even load: neither limiter denied anything. Only the boundary burst separated them.
        ## Technique emerged
        Pair a friendly trace with one aimed at the moment of reset.
        ## Transfers to
        Alert thresholds computed over calendar buckets.
        ## Kill verdict
        Confirmed, because the counter admitted a full allowance on each side of the boundary.
        ## Build shape
        A per-window counter, a timestamp log and an offline replay.
        ## Open questions
        Can the service behind the limiter absorb a brief overshoot?
    - sound: true
      text: |
        ## What surprised
        * Edge trace: fixed admitted 200, sliding 100, a 2:1 split.
        * At one request a second, both peaked at 60 per minute.
        ## Technique emerged
        * Send 140 requests at second 59 and another 140 at second 60.
        ## Transfers to
        * Tests for any counter that resets on a schedule.
        ## Kill verdict
        * **Confirmed.** The boundary burst breaks the cap.
        ## Build shape
        * `run.sh` → `replay.py` → `limiters.py`.
        ## Open questions
        * The memory cost of the sliding log was not measured.

- rejection: |-
    Retry after a fixed delay. Sketch: every client waits four ticks and tries again, up to six attempts. Rejected because clients would stay in lockstep and exhaust their attempts after any spike, small or large.
  code:
    run.sh: |
      #!/bin/sh
      python3 herd.py
    herd.py: |
      import collections, random

      CAPACITY, MAX_ATTEMPTS = 10, 6

      def simulate(clients, delay):
          due = collections.defaultdict(list, {0: [0] * clients})
          attempts = gave_up = 0
          while due:
              tick = min(due)
              batch = due.pop(tick)
              attempts += len(batch)
              for n in batch[CAPACITY:]:
                  if n + 1 == MAX_ATTEMPTS:
                      gave_up += 1
                  else:
                      due[tick + delay(n)].append(n + 1)
          return attempts, gave_up, tick

      rng = random.Random(3)
      policies = {"fixed": lambda n: 4, "jitter": lambda n: rng.randint(1, 4 * 2 ** n)}
      failed = []
      for clients in (40, 200):
          for name, delay in policies.items():
              a, g, t = simulate(clients, delay)
              print(f"policy={name} clients={clients} attempts={a} gave_up={g} last_tick={t}")
              if name == "fixed":
                  failed.append(g > 0)
      print("verdict=" + ("confirmed" if all(failed) else "mixed" if any(failed) else "refuted"))
  evidence: |
    policy=fixed clients=40 attempts=100 gave_up=0 last_tick=12
    policy=jitter clients=40 attempts=71 gave_up=0 last_tick=7
    policy=fixed clients=200 attempts=1050 gave_up=140 last_tick=20
    policy=jitter clients=200 attempts=635 gave_up=0 last_tick=47
    verdict=mixed
  verdict: mixed
  drafts:
    - sound: true
      text: |
        ## What surprised
        With 200 clients the fixed policy ended sooner, at tick 20 against 47, but only because 140 clients gave up.
        ## Technique emerged
        Report abandonment beside finish time, or quitting looks like speed.
        ## Transfers to
        Load tests that compute latency from survivors alone.
        ## Kill verdict
        Mixed. The fixed delay lost nobody at 40 clients and 70% at 200.
        ## Build shape
        `simulate` takes a client count and a delay function.
        ## Open questions
        Would the cliff move if arrivals were spread out?
    - sound: true
      text: |
        **What surprised**

        The team expected lockstep to be fatal after any spike, yet the small crowd got through intact. The large one mostly ran out of attempts, while jitter served everyone.

        **Technique emerged**

        Try a load on each side of what the retry budget can drain.

        **Transfers to**

        Devices that reconnect together after a power cut.

        **Kill verdict**

        Partly right: the objection holds for the large spike and fails for the small one.

        **Build shape**

        A discrete simulation with a capped server and no network.

        **Open questions**

        Which of those crowds is closer to real traffic?
    - sound: true
      text: |
        ## 1) What surprised
        Jitter made about 40% fewer attempts in the big spike and still served all 200 clients; the fixed delay served 60.
        ## 2) Technique emerged
        Multiply capacity by the attempt limit to predict how many synchronised clients can get through.
        ## 3) Transfers to
        Sizing retry budgets for webhook senders.
        ## 4) Kill verdict
        Mixed, with no give-ups for fixed at 40 clients and 140 at 200.
        ## 5) Build shape
        One file, `herd.py`, comparing a four-tick wait with randomised exponential backoff.
        ## 6) Open questions
        Is the gain from the randomness or from the growing delay?
    - sound: true
      text: |
        ## What surprised
        Five times the clients meant more than ten times the attempts under the fixed delay, from 100 to 1,050. Ouch.
        ## Technique emerged
        A dictionary of who's due at which tick is all the simulator you need.
        ## Transfers to
        Workers fighting over a lock probably behave much the same way.
        ## Kill verdict
        It's a split decision: fine for the little spike, and seven in ten clients gave up in the big one.
        ## Build shape
        Two lambdas and a loop, launched by `run.sh`.
        ## Open questions
        There was only one seed, so how stable is jitter's clean sheet?

        Let me know if you'd like more detail.

- rejection: |-
    Use SQLite as the job queue. Sketch: worker processes claim rows from one table. Rejected because concurrent workers would hit lock errors, claim jobs twice and fall below the 500 jobs a second that we need.
  code:
    run.sh: |
      #!/bin/sh
      python3 drain.py
    drain.py: |
      import multiprocessing, sqlite3, tempfile, time

      CLAIM = "UPDATE jobs SET done=1 WHERE id=(SELECT min(id) FROM jobs WHERE done=0) RETURNING id"

      def worker(path):
          db = sqlite3.connect(path, timeout=30, isolation_level=None)
          db.execute("PRAGMA synchronous=NORMAL")
          ids, errors = [], 0
          while True:
              try:
                  rows = db.execute(CLAIM).fetchall()
              except sqlite3.OperationalError:
                  errors += 1
                  continue
              if not rows:
                  return ids, errors
              ids.append(rows[0][0])

      if __name__ == "__main__":
          good = True
          print("jobs=20000")
          for n in (1, 4, 8):
              with tempfile.TemporaryDirectory() as d, multiprocessing.Pool(n) as pool:
                  db = sqlite3.connect(d + "/q.db")
                  db.executescript("PRAGMA journal_mode=WAL; CREATE TABLE jobs(id INTEGER PRIMARY KEY, done);"
                                   "CREATE INDEX pending ON jobs(done, id);")
                  db.executemany("INSERT INTO jobs VALUES(?, 0)", ((i,) for i in range(20000)))
                  db.commit()
                  start = time.perf_counter()
                  out = pool.map(worker, [d + "/q.db"] * n)
                  rate = 20000 / (time.perf_counter() - start)
              ids = [i for got, _ in out for i in got]
              errors, dupes = sum(e for _, e in out), len(ids) - len(set(ids))
              print(f"workers={n} rate={rate:.0f}/s lock_errors={errors} double_claims={dupes}")
              good &= rate >= 500 and not errors and not dupes
          print("verdict=" + ("refuted" if good else "confirmed"))
  evidence: |
    jobs=20000
    workers=1 rate=9140/s lock_errors=0 double_claims=0
    workers=4 rate=7420/s lock_errors=0 double_claims=0
    workers=8 rate=6180/s lock_errors=0 double_claims=0
    verdict=refuted
  verdict: refuted
  drafts:
    - sound: true
      text: |
        ## What surprised
        The team predicted lock errors and double claims, and neither appeared. Even eight workers cleared about 12 times the required rate.
        ## Technique emerged
        Select and mark a job in one `UPDATE ... RETURNING` statement.
        ## Transfers to
        Outbox tables and other single-host work lists.
        ## Kill verdict
        Refuted: the slowest run managed 6,180 jobs a second against a need of 500.
        ## Build shape
        `drain.py` empties a 20,000-row table in WAL mode with a process pool.
        ## Open questions
        What becomes of a claimed job if its worker dies?
    - sound: true
      text: |
        ### What surprised
        More workers, less throughput: ~9.1k/s with one, ~7.4k/s with four, ~6.2k/s with eight.
        ### Technique emerged
        Atomic claim, WAL, 30 s busy timeout.
        ### Transfers to
        Crawl frontiers on one machine.
        ### Kill verdict
        REFUTED. Zero lock errors, zero double claims, target beaten in every run.
        ### Build shape
        One table, one index, one `worker` function.
        ### Open questions
        The rate under full fsync; the rate when jobs do real work.
    - sound: true
      text: |
        Notes from the SQLite queue experiment follow.

        **1. What surprised.** Contention cost speed and left correctness alone: going from one worker to eight shed about a third of the throughput, with no job claimed twice.

        **2. Technique emerged.** Have workers return the ids they took, then look for duplicates afterwards.

        **3. Transfers to.** Checking any scheme that hands out unique tickets.

        **4. Kill verdict.** The rejection does not hold up, as even the worst case drained the table in a little over 3 seconds.

        **5. Build shape.** A disposable multiprocessing benchmark on a temporary database.

        **6. Open questions.** Would 64 workers still meet the target?
    - sound: true
      text: |
        ## What surprised
        Honestly, I was waiting for "database is locked" and it never came. Extra workers slowed things down, but that was all.
        ## Technique emerged
        If the claim is a single statement, there's no gap for another worker to sneak into.
        ## Transfers to
        Small services that would otherwise reach for Redis just to hold a to-do list.
        ## Kill verdict
        Refuted, because none of the feared failures happened and there was speed to spare.
        ## Build shape
        Some processes race to empty a table, and the jobs themselves do nothing.
        ## Open questions
        Before anyone ships this, how should it recover from a crash?

- rejection: |-
    Search notes without an index. Sketch: scan every note for the query word on each search. Rejected because p95 latency would exceed the 50 ms budget at 100,000 notes.
  code:
    run.sh: |
      #!/bin/sh
      python3 scan.py
    scan.py: |
      import random, time

      rng = random.Random(5)
      words = [f"w{i:04d}" for i in range(8000)]
      notes = [" ".join(rng.choices(words, k=60)) for _ in range(100000)]
      queries = rng.sample(words, 40)

      def scan(word):
          return [i for i, note in enumerate(notes) if word in note]

      def timed(word):
          start = time.perf_counter()
          scan(word)
          return (time.perf_counter() - start) * 1000

      print(f"notes={len(notes)}, queries={len(queries)}, budget_ms=50")
      over = []
      for name in ("first", "second", "third"):
          ms = sorted(map(timed, queries))
          print(f"{name:<7} p50_ms={ms[19]:.1f}  p95_ms={ms[37]:.1f}")
          over.append(ms[37] > 50)
      print("verdict=" + ("confirmed" if all(over) else "inconclusive" if any(over) else "refuted"))
  evidence: |
    notes=100000, queries=40, budget_ms=50
    first   p50_ms=31.4  p95_ms=38.2
    second  p50_ms=33.0  p95_ms=71.5
    third   p50_ms=31.9  p95_ms=46.8
    verdict=inconclusive
  verdict: inconclusive
  drafts:
    - sound: true
      text: |
        ## What surprised
        The median hardly moved, staying between 31 and 33 ms, while p95 swung from 38 to about 72 ms on identical queries.
        ## Technique emerged
        Give a verdict only if every round falls on the same side of the budget.
        ## Transfers to
        Any performance check decided by a tail percentile.
        ## Kill verdict
        Inconclusive: two rounds met the 50 ms budget and one missed it.
        ## Build shape
        `scan.py` runs 40 queries over 100k synthetic notes, three times.
        ## Open questions
        Would an idle machine and more queries settle it?
    - sound: true
      text: |
        **What surprised** — The typical search fitted comfortably inside the budget in every round. It was the slow tail that refused to repeat.

        **Technique emerged** — Print rounds separately, since pooling them would hide their disagreement.

        **Transfers to** — Benchmarks run on shared hardware.

        **Kill verdict** — Neither confirmed nor refuted; the tail landed on both sides of the line.

        **Build shape** — A list comprehension over in-memory notes, wrapped in a timer.

        **Open questions** — Was the slow round caused by the scan or by something else on the machine?
    - sound: true
      text: |
        # What surprised
        - The worst p95 was nearly 1.9x the best, with no change in the workload.
        # Technique emerged
        - Record p50 next to p95 to tell a general slowdown from a few slow queries.
        # Transfers to
        - Deciding whether a small collection needs an index at all.
        # Kill verdict
        - Inconclusive; the second round was 21.5 ms over budget and the others were under.
        # Build shape
        - 100,000 notes of 60 words each, searched by substring.
        # Open questions
        - No inverted index was built, so its advantage is unknown.
    - sound: true
      text: |
        Okay, here's the write-up.

        ## What surprised
        The team expected a clear miss, and instead a typical search took about 0.03 seconds. Only the middle round's p95 broke the budget.
        ## Technique emerged
        Run it more than once, because the first round alone would have looked like a win.
        ## Transfers to
        Any go/no-go call that hangs on a few slow samples.
        ## Kill verdict
        We can't tell yet, with p95s of 38.2, 71.5 and 46.8 ms against a limit of 50.
        ## Build shape
        It makes up a pile of notes and times `scan` on them.
        ## Open questions
        Would 1,000 queries a round steady the tail?

- rejection: |-
    Store sensor samples as JSON. Sketch: write each batch of floats as a JSON array instead of packed doubles. Rejected because it would be at least twice the size and slower to read.
  code:
    run.sh: |
      #!/bin/sh
      python3 formats.py
    formats.py: |
      import json, random, struct, time

      rng = random.Random(9)
      values = [rng.random() for _ in range(200000)]

      def measure(name, encode, decode):
          t0 = time.perf_counter()
          blob = encode(values)
          t1 = time.perf_counter()
          back = decode(blob)
          t2 = time.perf_counter()
          print(f"{name}_size={len(blob)}B")
          print(f"{name}_encode={(t1 - t0) * 1e3:.1f}ms {name}_decode={(t2 - t1) * 1e3:.1f}ms")
          print(f"{name}_mismatches={sum(a != b for a, b in zip(values, back))}/{len(values)}")
          return len(blob), t2 - t1

      j = measure("json", lambda v: json.dumps(v, separators=(",", ":")).encode(), json.loads)
      p = measure("packed", lambda v: struct.pack("<200000d", *v), lambda b: struct.unpack("<200000d", b))
      print("verdict=" + ("confirmed" if j[0] >= 2 * p[0] and j[1] > p[1] else "refuted"))
  evidence: |
    json_size=3853900B
    json_encode=118.0ms json_decode=61.5ms
    json_mismatches=0/200000
    packed_size=1600000B
    packed_encode=4.2ms packed_decode=3.9ms
    packed_mismatches=0/200000
    verdict=confirmed
  verdict: confirmed
  drafts:
    - sound: true
      text: |
        ## What surprised
        The team worried about reading, but writing had the wider gap: JSON was about 28 times slower to encode and 16 times slower to decode.
        ## Technique emerged
        Time each direction separately and check the values that come back.
        ## Transfers to
        Storing embeddings or other long numeric arrays.
        ## Kill verdict
        Confirmed, at 3.85 MB against 1.6 MB and with slower reads.
        ## Build shape
        `formats.py` passes `json` and `struct` codecs to one `measure` function.
        ## Open questions
        Would gzip narrow the size gap?
    - sound: true
      text: |
        __What surprised__: All 200k floats survived JSON exactly. The price was ~19 bytes a value versus 8.

        __Technique emerged__: Compact separators, same seeded input for both codecs.

        __Transfers to__: Waveform and coordinate payloads.

        __Kill verdict__: Confirmed. 2.4x the bytes; decode ~62 ms versus ~4 ms.

        __Build shape__: Standard library only, in memory, one timing per step.

        __Open questions__: Readings with few decimal places might favour text.
    - sound: true
      text: |
        ## I. What surprised
        Accuracy turned out to be no reason to avoid text, as every value came back unchanged. JSON's largest penalty was in writing, which the rejection never mentioned.
        ## II. Technique emerged
        Treat size, speed and fidelity as separate measurements of a format.
        ## III. Transfers to
        Choosing a wire format for bulk numeric data.
        ## IV. Kill verdict
        The rejection was justified: packed doubles were less than half the size and far quicker to read.
        ## V. Build shape
        A single script encodes and decodes random floats in memory.
        ## VI. Open questions
        How would each format treat infinities and missing readings?
    - sound: true
      text: |
        ## What surprised
        A JSON round trip took about 0.18 s, where packing and unpacking took roughly 8 ms. Still, it didn't mangle a single float!
        ## Technique emerged
        Zip the decoded list against the original, and your benchmark doubles as a correctness check.
        ## Transfers to
        Worth remembering for APIs that return big arrays of numbers.
        ## Kill verdict
        Yep, confirmed: JSON is around 140% larger and slower to read too.
        ## Build shape
        Just `formats.py` and a `run.sh` to start it.
        ## Open questions
        Nothing touched a disk, so would I/O swamp the difference?

        That's all for this one.

- rejection: |-
    Lint templates with a regular expression. Sketch: extract each {{ name }} and check it against the known context, with no parser. Rejected because it would both miss undefined names and raise false alarms on valid templates.
  code:
    run.sh: |
      #!/bin/sh
      python3 check.py
    lint.py: |
      import re

      NAME = re.compile(r"\{\{\s*(\w+)")

      def undefined_names(template, context):
          return [n for n in NAME.findall(template) if n not in context]
    check.py: |
      from lint import undefined_names

      CONTEXT = {"user", "title", "items"}
      TYPOS = "usr uesr titel ttle itms item_s User Title tilte".split()
      GROUPS = {
          "typos": ["{{ %s }}" % n for n in TYPOS],
          "plain": ["{{ %s%s }}" % (n, f) for n in CONTEXT for f in ("", "|e", "|length", "|string")],
          "loops": ["{% for V in items %}{{ V }}{% endfor %}".replace("V", v) for v in "abcde"],
          "comments": ["{# {{ old }} #}", "{# {{ draft }} #}", "{# {{ title }} #}", "{# note #}"],
      }
      flagged = {g: sum(bool(undefined_names(t, CONTEXT)) for t in ts) for g, ts in GROUPS.items()}
      missed = len(TYPOS) - flagged.pop("typos")
      print(f"broken_templates={len(TYPOS)} missed={missed}")
      for g, n in flagged.items():
          print(f"valid_group={g} templates={len(GROUPS[g])} false_alarms={n}")
      alarms = sum(flagged.values())
      print(f"false_alarm_rate={alarms / sum(len(GROUPS[g]) for g in flagged):.0%}")
      print("verdict=" + ("confirmed" if missed and alarms else "mixed" if missed or alarms else "refuted"))
  evidence: |
    broken_templates=9 missed=0
    valid_group=plain templates=12 false_alarms=0
    valid_group=loops templates=5 false_alarms=5
    valid_group=comments templates=4 false_alarms=2
    false_alarm_rate=33%
    verdict=mixed
  verdict: mixed
  drafts:
    - sound: true
      text: |
        ## What surprised
        The errors all ran one way: no typo escaped, yet every valid loop was flagged.
        ## Technique emerged
        Sort the examples by construct, so that a wrong answer points to the missing concept.
        ## Transfers to
        Grep-based checks on any language with local scope.
        ## Kill verdict
        Mixed. The fear of false alarms was borne out, and the fear of missed names was not.
        ## Build shape
        A regular expression and a set lookup, with no notion of scope or comments.
        ## Open questions
        How much scope tracking can be added before it becomes a parser?
    - sound: true
      text: |
        - What surprised: 9/9 typos caught. False alarms came only from loops (5/5) and comments (2/4).
        - Technique emerged: Capture just the leading identifier, which lets filters pass untouched.
        - Transfers to: Flat substitution formats such as mail-merge fields.
        - Kill verdict: Mixed; no misses, but 7 of 21 valid templates flagged.
        - Build shape: `undefined_names` in `lint.py`, 30 cases in `check.py`.
        - Open questions: Typos inside block tags were not tested.
    - sound: true
      text: |
        Here is the memory, in the six sections requested.

        ## **What surprised**
        We expected a leaky checker and got an overeager one. It found all nine misspellings, then complained about a third of the perfectly good templates.
        ## **Technique emerged**
        Keep misses and false alarms as separate scores, because one accuracy figure would blur them.
        ## **Transfers to**
        Sizing up other quick text checks, like secret scanners.
        ## **Kill verdict**
        The team was half right, so it's mixed: noisy, yes, but it missed nothing in this set.
        ## **Build shape**
        There's a tiny linter, plus a script that makes up templates for it.
        ## **Open questions**
        Would stripping comments first and remembering loop variables quiet it down?
    - sound: true
      text: |
        What surprised
        --------------
        Filters caused no trouble at all, whereas half of the comment cases and 100% of the loops were wrongly flagged.

        Technique emerged
        -----------------
        Include commented-out placeholders among the valid cases to show whether a checker understands its surroundings.

        Transfers to
        ------------
        Dead-link and unused-key checks that read source as raw text.

        Kill verdict
        ------------
        Mixed: recall was perfect on the typos, but only about 56% of the flagged templates were really broken.

        Build shape
        -----------
        Two Python files, using `re` and no template engine.

        Open questions
        --------------
        Would Jinja's own parser be just as little code?
