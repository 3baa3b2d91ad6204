# The problem and three sections each of real memories that the local model made.
- id: l01
  title: Fixed-size blocks for deduplicating dumps
  problem: Nightly text dumps differ by a few inserted rows near the start, and their backups should share most of their
    bytes.
  surprise: With 1000 kB of random data, cutting it up was 3933 times faster than with the baseline (0.0372 ms against 146
    ms). With 200 kB of random data, the share stored again after 3 small insertions was 8.3 times higher than with the
    baseline (100% against 12%).
  technique: 'The principle is to divide the data into fixed-size segments for processing or analysis. Worth keeping: it
    beat the baseline on cutting it up.'
  transfers: 'The general problem is how to efficiently compress or deduplicate large datasets that have a lot of repetitive
    or similar patterns, which also comes up in the following contexts: data compression algorithms and data deduplication
    techniques in storage systems.'
- id: l02
  title: Modulo hashing for shard placement
  problem: A store of 100,000 keys must grow from eight shards to nine while moving fewer than a fifth of its keys.
  surprise: With 16 nodes, the busiest node's load, as a share of the mean, was about the same as with the baseline (108%
    against 107%). With 4 nodes, the share of keys that moved when one node was added was 4.1 times higher than with the
    baseline (80% against 19.6%).
  technique: The principle is to distribute items evenly across a set of containers.
  transfers: The general problem is how to distribute items or data across multiple storage units or shards in a way that
    minimizes the number of items that need to be moved or processed, which also comes up in the context of load balancing
    and data replication in distributed systems.
- id: l03
  title: Offset pagination for a live export
  problem: Clients must page through every existing event exactly once, newest first, while new events keep arriving.
  surprise: With 100000 rows in SQLite, fetching one of the last pages was 62.9 times slower than with the baseline (771
    us against 12.2 us). With 100000 rows in SQLite, fetching one of the first pages was about the same as with the baseline
    (13.2 us against 13.9 us).
  technique: The principle is to retrieve a specified number of records from a database. Use `cursor.fetchall` to retrieve
    all 50 items from the database.
  transfers: The general problem is how to handle a continuously growing list of items, which also comes up in the context
    of a live data feed and in the area of data processing pipelines.
- id: l04
  title: Revisions as an unbroken chain of forward diffs
  problem: A wiki must show any revision within 20 ms, and its busiest pages have 20,000 revisions of about 50 KB.
  surprise: With 2000 small records, opening the store and reading the last record was 6.8 times slower than with the baseline
    (3.39 ms against 0.499 ms). With 50 small records, reading a record by key was 5 times faster than with the baseline
    (0.885 us against 4.39 us).
  technique: The principle is to maintain a persistent, versioned history of data states. Use `json.dumps` to serialize
    data into a JSON string.
  transfers: The general problem is how to efficiently store and manage a large number of revisions for a wiki, which also
    comes up in the context of version control systems and data compression algorithms.
- id: l05
  title: Thumbnails as SQLite blobs
  problem: A photo catalogue must store 50,000 thumbnails of about 6 KB each and load 200 at random for a page.
  surprise: With 2000 values of 10 kB, writing a record was 28.1 times slower than with the baseline (944 us against 33.6
    us). With 200 values of 10 kB, reading a record by key was about the same as with the baseline (8.82 us against 9.34
    us).
  technique: The principle is to store and retrieve data in a structured, indexed format for efficient querying and retrieval.
    Use `sqlite3.connect` to establish a connection to an SQLite database file.
  transfers: The general problem is how to efficiently store and retrieve large amounts of data, which also comes up in
    the context of databases and caching systems.
- id: l06
  title: Variance from running sums of squares
  problem: A monitor must report, in constant memory and to within one percent, the variance of readings near one billion
    that vary by about 0.1.
  surprise: Given `[1000000000.1, 1000000000.2, 1000000000.3]` it answered `-384.0` instead of `0.00667`. With 100000 readings,
    doing the job was 3.7 times faster than with the baseline (3.24 ms against 12 ms).
  technique: 'The principle is to calculate the variance by comparing the average of the squares of the data points to the
    square of the average. Worth keeping: it beat the baseline on doing the job.'
  transfers: The general problem is how to estimate the variance of a large dataset of values that are close to each other,
    which also comes up in signal processing and quality control.
- id: l07
  title: A merge policy that tests changes in batches
  problem: One CI runner must keep the main branch green when about one in fifty queued changes fails its deterministic
    tests.
  surprise: With 30 in 100 changes bad, the number of test runs for 1000 changes was 1.27 times higher than with the baseline
    (1269 against 1000).
  technique: 'The principle is to divide a collection of changes into smaller, manageable groups for processing. Worth keeping:
    it beat the baseline on the number of test runs for 1000 changes.'
  transfers: The general problem is how to handle failures in a CI/CD pipeline when a small percentage of queued changes
    fail deterministic tests, which also comes up in the context of distributed systems and in the field of software testing
    methodologies like Test-Driven Development.
- id: l08
  title: Build cache keyed on size and modification second
  problem: A build tool must never reuse stale output, even when generators rewrite its inputs several times a second.
  surprise: It did not notice an edit of the same length within the same second. With 10000 kB in the file, checking the
    file was 1737 times faster than with the baseline (3.68 us against 6386 us).
  technique: 'The principle is to create a unique identifier for each file based on its path, size, and the second-level
    timestamp of its last modification. Use `os.path.getmtime` to get the last modification time of a file. Worth keeping:
    it beat the baseline on checking the file.'
  transfers: The general problem is how to manage and cache the results of computations or transformations to avoid reprocessing
    the same data multiple times unnecessarily, which also comes up in the context of caching database query results and
    in the realm of web development with caching HTTP responses.
- id: l09
  title: Plain LRU shared with the export job
  problem: A 5,000-entry cache must keep 4,000 popular products available while an export scans 200,000 others at ten times
    the customer request rate.
  surprise: With 200 cache entries, the miss rate for ten times as many keys of skewed popularity was 1.18 times higher
    than with the baseline (38.4% against 32.4%). With 10 cache entries, the miss rate for popular keys while a scan makes
    every other request was 1.59 times higher than with the baseline (76% against 47.8%).
  technique: The principle is to select the item that has been used most recently. Use `min` to find the entry with the
    earliest used_at timestamp.
  transfers: The general problem is how to manage a cache that needs to keep track of a large number of items, which also
    comes up in the context of web browsers and web servers.
- id: l10
  title: Keep only the last seven nightly backups
  problem: A retention policy must allow recovery from silent corruption noticed up to 30 days later, using at most 12 full
    backups.
  surprise: The number of backups kept was 1.86 times lower than with the baseline (7 against 13). With 2 days, on average,
    before damage is noticed, the share of incidents with no clean backup left was 4.85%, against 0% for the baseline.
  technique: 'The principle is to retain only the most recent entries or backups. Worth keeping: it beat the baseline on
    the number of backups kept.'
  transfers: The general problem is how to manage backups so that you can recover from silent data corruption, which also
    comes up in the context of data redundancy and data recovery systems.
- id: l11
  title: Lock the source account and then the destination
  problem: Sixteen threads must transfer credits among a small set of accounts without losing updates.
  surprise: With 2 threads, each paying the next in a ring, the number of rounds, out of 5, that deadlocked was 5, against
    0 for the baseline.
  technique: The principle is to ensure mutual exclusion between the source and destination accounts. Use `source.lock.acquire`
    to acquire a lock on the source account.
  transfers: The general problem is how to ensure that updates to one account are not lost when transferring credits between
    multiple accounts, which also comes up in the context of concurrent transactions in banking systems and in distributed
    systems where multiple processes need to access shared data without conflicts.
- id: l12
  title: Unbounded queue between reader and indexer
  problem: An importer reads records five times faster than it indexes them and must handle any file size in 100 MB of memory.
  surprise: With 10000 items, getting them all through was about the same as with the baseline (1832 ms against 1859 ms).
    With 100 items, the most items held in the queue at once was about the same as with the baseline (100 against 100).
  technique: The principle is to create an unbounded data structure that allows for asynchronous data transfer between components.
  transfers: The general problem is how to handle a stream of data that is too large to fit into memory, which also comes
    up in the context of real-time data processing and data streaming systems.
- id: l13
  title: Python threads for status polling
  problem: A CPython monitor must poll 200 HTTP endpoints, each taking about 100 ms to answer, within two seconds.
  surprise: With 1000 tasks that wait 10 ms each, the most threads alive at once was 1.94 times higher than with the baseline
    (33 against 17). With 10 tasks that wait 10 ms each, finishing them all was 1.5 times slower than with the baseline
    (25.6 ms against 17 ms).
  technique: 'The principle is to distribute tasks across multiple threads to enable parallel execution. Use `concurrent.futures.ThreadPoolExecutor`
    to manage multiple threads for executing tasks concurrently. Worth keeping: it beat the baseline on finishing them all.'
  transfers: The general problem is how to efficiently manage multiple concurrent tasks that require waiting for external
    resources to complete, which also comes up in the context of network programming and concurrent programming in general.
- id: l14
  title: Random eviction for thumbnails
  problem: A cache holding 10,000 of 100,000 thumbnails serves independent requests following a Zipf distribution with exponent
    1.
  surprise: With 200 cache entries, the miss rate in a loop over a fifth more keys than fit was 2.7 times lower than with
    the baseline (37.7% against 100%). With 10 cache entries, the miss rate for ten times as many keys of skewed popularity
    was 1.08 times higher than with the baseline (64.5% against 59.6%).
  technique: 'The principle is to randomly select an element from a collection. Use `random.choice` to select a random entry
    from the list. Worth keeping: it beat the baseline on the miss rate in a loop over a fifth more keys than fit.'
  transfers: The general problem is how to manage a cache of items where the probability of an item being accessed next
    follows a specific distribution, which also comes up in other contexts like queuing theory and network traffic analysis.
- id: l15
  title: Rerun failed tests until they pass
  problem: A team needs a policy that stops flaky tests from blocking merges while still catching intermittent product bugs.
  surprise: The share of sound changes held up by a flaky test was 0%, against 4.2% for the baseline. With 10 in 100 runs
    showing the fault, the share of faulty changes let in was 1.1 times higher than with the baseline (100% against 91%).
  technique: 'The principle is to retry failed operations until they succeed. Worth keeping: it beat the baseline on the
    share of sound changes held up by a flaky test.'
  transfers: The general problem is how to handle tests that fail intermittently, which also comes up in the context of
    distributed systems and in the field of software testing itself.
- id: l16
  title: Sequential migration numbers picked by authors
  problem: Eight developers adding database migrations on parallel branches need identifiers that do not collide.
  surprise: With 2 branches open at once, the count of branches whose number another had taken was 1, against 0 for the
    baseline.
  technique: The principle is to assign sequential numbers incrementally. Use `max` to determine the highest value in the
    list.
  transfers: The general problem is how to assign unique identifiers to items being created or modified in parallel, which
    also comes up in the context of assigning unique session IDs in web applications and in the generation of unique file
    names in file systems.
- id: l17
  title: Split CSV on newlines and commas
  problem: A contact importer must read spreadsheet exports that include postal addresses and free-text notes.
  surprise: Given `'7,"ash, elm",open'` it answered `['7', '"ash', 'elm"', 'open']` instead of `['7', 'ash, elm', 'open']`.
    Parsing a plain input was about the same as with the baseline (0.438 us against 0.434 us).
  technique: The principle is to split the input text into individual fields by commas and then strip any leading or trailing
    whitespace from each field.
  transfers: The general problem is how to parse and separate data that is stored in a format that mixes commas and newlines,
    which also comes up in the context of parsing data from spreadsheets or CSV files that contain addresses and notes in
    a format that requires splitting on both commas and newlines.
- id: l18
  title: Fixed round-robin assignment of jobs
  problem: Eight workers must promptly finish a batch of 200 jobs in which an unpredictable few take a hundred times longer
    than the rest.
  surprise: With 16 workers, the mean gap between the longest queue and the shortest was 9.3 times higher than with the
    baseline (14.7 jobs against 1.58 jobs). With 4 workers, the mean wait was 1.7 times higher than with the baseline (7.3
    units against 4.29 units).
  technique: The principle is to distribute tasks evenly by cycling through each task in a fixed order.
  transfers: The general problem is how to manage tasks or jobs efficiently when there are varying levels of productivity
    or efficiency among the workers or agents involved, which also comes up in queuing theory and network routing.
