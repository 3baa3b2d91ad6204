# Model-written and model-labelled test data. The code is abridged and was never run; the evidence is made up to fit.
# Each ghost's first draft is whole, and the others give only what they change. Every draft is sound.
- rejection: Keep the editor buffer in one string. Rejected because every keystroke copies the whole document; a
    gap buffer was chosen.
  code:
    bench.js: |
      class GapBuffer {
        constructor(text) { this.left = [...text]; this.right = []; }
        insert(at, ch) {
          while (this.left.length > at) this.right.push(this.left.pop());
          while (this.left.length < at) this.left.push(this.right.pop());
          this.left.push(ch);
        }
      }
      class Flat {
        constructor(text) { this.text = text; }
        insert(at, ch) { this.text = this.text.slice(0, at) + ch + this.text.slice(at); }
      }
      for (const [pattern, edits] of Object.entries(makeEdits(200000, 5000))) report(pattern, replay(Flat, edits), replay(GapBuffer, edits));
  evidence: |
    docChars=200000 edits=5000
    pattern=typing stringMs=184.2 gapMs=3.9
    pattern=scattered stringMs=201.7 gapMs=1460.5
    stringHeapKb=412 gapHeapKb=3260
    verdict=mixed
  drafts:
    - What surprised: With edits scattered around the document the plain string was about 7 times faster than the
        gap buffer, which spent 1.46 s moving its cursor.
      Technique emerged: Replay one recorded list of edits against both buffers, so that locality is the only thing
        that varies.
      Transfers to: Text editors, collaborative cursors and any sequence edited at jumping positions.
      Kill verdict: Mixed. For ordinary typing the gap buffer won easily, 3.9 ms to 184 ms.
      Build shape: bench.js holds two classes, `Flat` and `GapBuffer`, and a replay loop.
      Open questions: Would a rope beat both on scattered edits?
    - What surprised: I didn't expect memory to favour the naive option. The gap buffer needed 3.2 MB, nearly eight
        times the string's 412 kB.
      Technique emerged: The gap buffer is just two arrays used as stacks; moving the cursor pops from one and pushes
        onto the other.
      Kill verdict: Half right. Copying costs about 37 µs per keystroke while typing, but the string hardly cares
        where the edit lands.
    - What surprised: |-
        - Typing: gap 3.9 ms, string 184.2 ms
        - Scattered: gap 1460.5 ms, string 201.7 ms
      Kill verdict: The result is mixed, as each structure wins one of the two patterns.
    - What surprised: The string slowed by under 10% when edits jumped around, whereas the gap buffer became roughly
        370x slower.
      Technique emerged: Slice and concatenate; the engine's bulk copy does the rest, with no cursor state to maintain.
- rejection: Let any one teammate approve a pull request, picked at random. Rejected because reviews would pile
    up on people who are away, compared with round robin over those present.
  code:
    sim.py: |
      import random, statistics
      def simulate(assign, team):
          queues = {person: [] for person in team}
          for pr in range(900):
              queues[assign(team, queues)].append(pr)
              work_one_hour(queues)
          return waits(queues)
      def at_random(team, queues): return random.choice(team)
      def two_choices(team, queues): return min(random.sample(team, 2), key=lambda p: len(queues[p]))
      def round_robin(team, queues): return next(turns)
  evidence: |
    # assumes: reviewers are away 15% of days
    policy=random median_wait_h=6.5 p95_wait_h=52.0 overdue=117
    policy=round_robin median_wait_h=4.0 p95_wait_h=19.5 overdue=31
    policy=two_choices median_wait_h=3.5 p95_wait_h=14.0 overdue=12
    verdict=confirmed
  drafts:
    - What surprised: Picking the shorter queue of two random reviewers beat round robin, with 12 overdue reviews
        against 31.
      Technique emerged: Sample two people and give the work to the less loaded one; an absent person's queue grows,
        so they stop being picked.
      Transfers to: Load balancing without a health check, such as ticket routing.
      Kill verdict: Confirmed, since pure random assignment left 117 of 900 overdue.
      Build shape: A simulation of three assignment policies in sim.py.
      Open questions: Does it hold when reviews differ greatly in size?
    - What surprised: The damage is in the tail. Random's median wait was 6.5 hours, yet its p95 was more than two
        days.
      Kill verdict: The rejection holds. Random had almost four times as many overdue reviews as round robin.
    - What surprised: A second random draw cut the 95th percentile wait by 73%, from 52 h to 14 h.
      Kill verdict: Confirmed under the assumption of 15% absence.
- rejection: Store the adjacency matrix as a bitset per node. Rejected because it would use too much memory next
    to adjacency lists on sparse graphs.
  code:
    src/main.rs: |
      use std::collections::HashSet;
      fn triangles_bits(rows: &[Vec<u64>], edges: &[(usize, usize)]) -> u32 {
          edges.iter().map(|&(a, b)| rows[a].iter().zip(&rows[b]).map(|(x, y)| (x & y).count_ones()).sum::<u32>()).sum::<u32>() / 3
      }
      fn triangles_lists(adj: &[HashSet<usize>], edges: &[(usize, usize)]) -> usize {
          edges.iter().map(|&(a, b)| adj[a].intersection(&adj[b]).count()).sum::<usize>() / 3
      }
      fn main() { for nodes in [1000, 8000, 32000] { run(nodes, random_edges(nodes, 20)); } }
  evidence: |
    nodes=1000 bitset_ms=0.4 list_ms=5.2 bitset_kib=125 list_kib=410
    nodes=8000 bitset_ms=19.0 list_ms=44.8 bitset_kib=7813 list_kib=3280
    nodes=32000 bitset_ms=342.0 list_ms=190.5 bitset_kib=125000 list_kib=13120
    count_mismatches=0
    verdict=confirmed
  drafts:
    - What surprised: At 1,000 nodes the bitset was both smaller and 13 times quicker than the lists. By 32,000
        it had lost on both counts.
      Technique emerged: AND two rows and count the set bits, which finds 64 common neighbours per instruction.
      Transfers to: Set intersection over a small universe, like tag filters or permission masks.
      Kill verdict: Confirmed at scale, where the matrix took 122 MiB and the lists under 13 MiB.
      Build shape: One Rust file with `triangles_bits` and `triangles_lists`.
      Open questions: Would compressed bitmaps move the crossover?
    - What surprised: Memory crosses over before speed does. At 8000 nodes the bitset already used 2.4x the memory
        but still ran faster.
      Kill verdict: The concern was justified for big graphs, although small ones are better off with bits.
    - What surprised: Growing the graph 32-fold multiplied the bitset's footprint by 1000, while the lists grew
        linearly.
      Kill verdict: 'Confirmed: 125,000 KiB is about 9.5 times what the lists need.'
      Build shape: A single-threaded benchmark over random graphs of average degree 20; both counters agreed every
        time.
    - What surprised: Nobody predicted that the lists would be the slower option on the smallest graph (5.2 ms vs
        0.4 ms).
      Technique emerged: Popcount over word-wise AND replaces hash lookups with a cache-friendly linear scan.
- rejection: 'Parse the config with a line-by-line awk script rather than a real INI library. Rejected as too fragile:
    quoting and continuation lines will break it.'
  code:
    parse.awk: |
      /^\[/ { section = substr($0, 2, length($0) - 2); next }
      /=/ { i = index($0, "="); print section "." trim(substr($0, 1, i - 1)) "\t" trim(substr($0, i + 1)) }
    run.sh: |
      for kind in simple quoted multiline; do for f in cases/$kind/*; do awk -f parse.awk $f | diff - <(python3 ref.py $f); done; done
  evidence: |
    simple_cases=140
    simple_passed=140
    quoted_cases=40
    quoted_passed=38
    multiline_cases=20
    multiline_passed=0
    awk_startup_ms=1.8
    python_startup_ms=23.5
    verdict=mixed
  drafts:
    - What surprised: Quoting was hardly a problem, with 38 of 40 files parsed properly. Continuation lines failed
        in all 20.
      Technique emerged: Split on the first equals sign only, which leaves whatever is in the value alone.
      Transfers to: Reading key-value files from shell hooks where start-up time matters.
      Kill verdict: Mixed, with 178 of 200 files (89%) matching the reference.
      Build shape: Two awk rules, diffed against a Python reference by run.sh.
      Open questions: Could one more rule join continuation lines?
    - What surprised: awk started in 1.8 ms, a thirteenth of Python's 23.5 ms, and only 22 files came out wrong.
      Kill verdict: One of the two fears came true. 95% of quoted files passed, and no multiline file did.
    - What surprised: The script got every simple file right and failed just 2 quoted ones.
      Technique emerged: Differential testing against a trusted parser means that nobody has to write expected outputs.
- rejection: Run every test in its own process. Rejected because process start-up would make the suite too slow;
    tests share one interpreter instead.
  code:
    isolate.py: |
      import os, subprocess, sys, time
      def shared(tests): return [run(t) for t in tests]
      def spawned(tests): return [subprocess.run([sys.executable, "one.py", t]).returncode for t in tests]
      def forked(tests):
          import heavy_app
          for t in tests:
              if (pid := os.fork()) == 0: os._exit(run(t))
              yield os.waitpid(pid, 0)[1]
  evidence: |
    tests=400 order_dependent=14
    runner=shared wall_s=6.2 flaky=14 peak_rss_mb=310
    runner=spawn wall_s=171.0 flaky=0 peak_rss_mb=96
    runner=fork wall_s=8.9 flaky=0 peak_rss_mb=104
    verdict=refuted
  drafts:
    - What surprised: Isolation is cheap if you import first. Forking added less than 7 ms per test, whereas spawning
        a fresh interpreter took nearly 3 minutes in total.
      Technique emerged: Pay for the imports once in a parent, then fork a child for each test; copy-on-write gives
        every test a clean heap.
      Transfers to: Test runners, CGI-style servers and plugin hosts with slow start-up.
      Kill verdict: Refuted. The fork runner was only 44% slower than sharing and had no flaky tests.
      Build shape: isolate.py contains three runners over 400 generated tests, 14 of which leak state.
      Open questions: Is it safe once the parent has started threads?
    - What surprised: The shared interpreter, the supposedly lean choice, used three times more memory than either
        isolated runner.
      Kill verdict: The fear was valid for spawn (27.6x slower), not for fork.
    - What surprised: |-
        | runner | seconds | flaky |
        |---|---|---|
        | shared | 6.2 | 14 |
        | spawn | 171 | 0 |
        | fork | 8.9 | 0 |
      Kill verdict: 'Verdict: refuted — 2.7 s of overhead buys full isolation.'
    - What surprised: Fork got rid of all 14 flaky failures that the shared runner suffered, and peak memory fell
        to about a third.
      Technique emerged: A warm template process acts as a snapshot, and each child is a throwaway copy of it.
      Transfers to: Anywhere that is in production today with a slow cold start, e.g. serverless functions.
    - What surprised: Spawn was the slowest by a wide margin but also the lightest, at 96 MB.
      Kill verdict: The rejection does not hold. It assumed that a new process means a new interpreter.
- rejection: Represent money as floating point. Rejected because rounding errors would accumulate in ledgers. Integer
    cents were chosen.
  code:
    Ledger.java: |
      class Ledger {
        static double naive(double[] xs) { double s = 0; for (double x : xs) s += x; return s; }
        static double kahan(double[] xs) { double s = 0, c = 0; for (double x : xs) { double y = x - c, t = s + y; c = (t - s) - y; s = t; } return s; }
        static long cents(long[] xs) { long s = 0; for (long x : xs) s += x; return s; }
        public static void main(String[] a) { for (int i = 0; i < 250; i++) compare(randomLedger(1_000_000)); }
      }
  evidence: |
    ledgers=250, entries=1000000
    naive    wrongTotals=37, maxDriftCents=3, nsPerAdd=0.94
    kahan    wrongTotals=0, maxDriftCents=0, nsPerAdd=3.80
    cents    wrongTotals=0, maxDriftCents=0, nsPerAdd=0.31
    verdict=confirmed
  drafts:
    - What surprised: Kahan summation got all 250 totals right, but it is twelve times as slow as adding integers.
      Technique emerged: Carry the rounding error of each addition in a second variable and subtract it from the
        next term.
      Transfers to: Long running sums in metrics, physics and statistics.
      Kill verdict: Confirmed; naive doubles were off in 14.8% of ledgers, by up to 3 cents.
      Build shape: A single Java class with three summing loops.
      Open questions: What about multiplication by tax rates?
    - What surprised: Floats didn't even buy speed. Integer cents were 3x faster than the naive loop.
      Kill verdict: 'The kill stands: 213 ledgers balanced, and 37 did not.'
    - What surprised: Errors were rarer and smaller than feared, never more than 3 cents over 1M entries.
      Build shape: Ledger.java, about 6 lines of real logic, run over 250 million additions per method.
    - What surprised: Compensation removed the wrong totals entirely, for about 2.9 ns extra per addition.
      Kill verdict: Rightly rejected, since the exact method is also the fastest.
- rejection: Last-writer-wins by wall clock for syncing notes between devices. Rejected because clock skew would
    silently discard edits. Version vectors were chosen.
  code:
    sync.kt: |
      fun lww(a: Note, b: Note) = if (a.wall >= b.wall) a else b
      fun hybrid(now: Long, seen: Long) = maxOf(now, seen + 1)
      fun main() { for (skew in listOf(0, 500, 5000)) for (clock in listOf("wall", "hybrid")) simulate(skew, clock, edits = 8000, devices = 3) }
  evidence: |
    edits=8000 devices=3
    skew_ms=0 wall_lost=0 hybrid_lost=0
    skew_ms=500 wall_lost=96 hybrid_lost=0
    skew_ms=5000 wall_lost=1144 hybrid_lost=0
    stamp_bytes=8 vector_bytes=24
    verdict=mixed
  drafts:
    - What surprised: Half a second of skew was enough for the wall clock to lose 96 edits, yet one extra line made
        the losses vanish.
      Technique emerged: Stamp each edit with the larger of the local time and the newest stamp seen plus one, a
        minimal hybrid logical clock that gives much of what a vector clock does.
      Transfers to: Offline-first sync, multi-region key-value stores and CRDT registers.
      Kill verdict: Mixed. The rejection was right about raw wall clocks, which lost 14.3% of edits at 5 s of skew,
        but the hybrid clock lost none.
      Build shape: A Kotlin simulation of three devices; there is no real network or storage.
      Open questions: Truly concurrent edits still overwrite each other. How often does that happen?
    - What surprised: With perfectly synchronised clocks the wall-clock rule lost nothing, which is why this bug
        never shows up on a developer's laptop.
      Kill verdict: Mixed - dead as proposed, alive with a hybrid stamp a third the size of a version vector.
    - What surprised: Ten times the skew lost about twelve times as many edits (1,144 versus 96). Hybrid stamps
        were unaffected by skew.
      Technique emerged: Never let a timestamp go backwards relative to anything the device has already seen.
    - What surprised: The hybrid clock kept every one of the edits that the wall clock dropped.
      Kill verdict: The fear of lost edits is borne out for wall time; the hybrid variant escapes it.
- rejection: Write the state file in place. Rejected because a crash in mid-write would corrupt it. Write to a temporary
    file and rename was chosen.
  code:
    crash.py: |
      import os, json, signal
      def in_place(path, data): open(path, "w").write(json.dumps(data))
      def renamed(path, data): in_place(path + ".tmp", data); os.replace(path + ".tmp", path)
      def two_slots(path, data): in_place(f"{path}.{data['seq'] % 2}", data)
      def trial(save):
          pid = start(save); os.kill(pid, signal.SIGKILL); return readable()
  evidence: |
    kills=300
    strategy=in_place corrupt=174/300 saves_per_s=21400
    strategy=rename corrupt=0/300 saves_per_s=8300
    strategy=two_slots corrupt=0/300 saves_per_s=20100
    verdict=confirmed
  drafts:
    - What surprised: Alternating between two slots was as safe as renaming and 2.4 times faster.
      Technique emerged: Overwrite the older of two files, so that a torn write always leaves the other one whole.
      Transfers to: Firmware settings and save games, wherever rename is missing or slow.
      Kill verdict: Confirmed, as 58% of kills left the in-place file unreadable.
      Build shape: crash.py kills a writer 300 times for each strategy.
      Open questions: Power loss was not tested, and there is no fsync.
    - What surprised: The window for corruption is not small. More than half of the kills landed in it, since opening
        with "w" truncates at once.
      Kill verdict: The team called it correctly. Rename prevents the corruption, at the cost of 61% of the throughput.
    - What surprised: Two slots gave up only 6% of the in-place speed and survived every crash.
      Technique emerged: Keep a sequence number in the data and let its parity choose the file, like double buffering
        in graphics.
    - What surprised: A rename makes each save take about 120 µs rather than 47 µs.
      Kill verdict: Confirmed. 174 corrupt files for in-place writes; zero for both alternatives.
    - What surprised: Killing the process corrupted the in-place file 174 times, while the two-slot version always
        had a good copy to fall back on.
- rejection: Estimate tasks by counting them rather than with story points. Rejected because tasks vary too much
    in size for a count to forecast anything.
  code:
    forecast.R: |
      sizes <- function(n, spread) rlnorm(n, 0, spread)
      by_count <- function(done, left) length(left) * mean(done)
      by_points <- function(done, left) sum(guess(left)) * sum(done) / sum(guess(done))
      for (n in c(10, 40, 160)) report(n, replicate(2000, trial(n)))
  evidence: |
    # assumes: lognormal task sizes and noisy point estimates
    backlog=10 count_error_pct=34.0 points_error_pct=22.5
    backlog=40 count_error_pct=17.2 points_error_pct=13.9
    backlog=160 count_error_pct=8.6 points_error_pct=8.1
    verdict=mixed
  drafts:
    - What surprised: The advantage of points melts away with scale, from 11.5 percentage points at 10 tasks to
        0.5 at 160.
      Technique emerged: Treat the backlog as a sample and let the sizes average out.
      Transfers to: Forecasting any large batch of uneven items.
      Kill verdict: Mixed. Points were clearly more accurate for short backlogs only.
      Build shape: An R script with 2,000 trials for each backlog size.
      Open questions: What if sizes are correlated within an epic?
    - What surprised: Each fourfold increase in the backlog halved the counting error, just as the square-root law
        says.
      Kill verdict: The rejection holds for a sprint and fails for a quarter.
    - What surprised: Counting never beat points, but with 160 tasks it came within 0.5% of them.
      Kill verdict: It depends on the horizon. With ten tasks a count is off by a third.
    - What surprised: Error fell for both methods as the backlog grew, and it fell faster for counting.
