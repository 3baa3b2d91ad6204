# Three sections each of real memories that the local model made.
- id: l01
  title: A new thread for each health check
  surprise: With 1000 tasks that wait 10 ms each, the most threads alive at once was 3.2 times higher than with the baseline
    (55 against 17). With 10 tasks that wait 10 ms each, finishing them all was 1.47 times faster than with the baseline
    (12.9 ms against 19.1 ms).
  technique: The trick is to use a generic worker function that can be reused for any task.
  transfers: Any system that must perform repetitive tasks with varying parameters, such as a web scraper or a data processing
    pipeline.
- id: l02
  title: Build the report with +=
  surprise: With 100000 edges, doing the job was 1.91 times faster than with the baseline (16.8 ms against 32 ms). With
    100 edges, peak Python heap use was 21.3 times lower than with the baseline (0.58 kB against 12.3 kB).
  technique: The trick is to use a string concatenation method that allows for easy reuse.
  transfers: Any system that must dynamically build strings or other data structures from multiple sources can benefit from
    the += operator trick, such as building URLs or dynamic SQL queries.
- id: l03
  title: Fixed-window rate limit
  surprise: With 1000 requests allowed a minute, Python heap use for one client was 110 times lower than with the baseline
    (0.304 kB against 33.5 kB). With 10 requests allowed a minute, the most let through in any minute, as a share of the
    limit, was 1.9 times higher than with the baseline (190% against 100%).
  technique: The trick is to track the current minute and reset the count whenever the minute changes.
  transfers: Any system that must reset a counter or a timer based on a fixed interval, such as time of day.
- id: l04
  title: Remove duplicates by checking a list
  surprise: With 10000 words, peak Python heap use was 1.27 times lower than with the baseline (761 kB against 967 kB).
    With 100 words, doing the job was 5.8 times slower than with the baseline (0.0615 ms against 0.0107 ms).
  technique: The trick is to use a list to track seen words.
  transfers: Any system that must ensure uniqueness or avoid repetition, such as data validation or caching.
- id: l05
  title: Split query strings by hand
  surprise: 'Given `''http://example.org/?q=a%26b''` it answered `{''q'': ''a%26b''}` instead of `{''q'': ''a&b''}`. With
    6 awkward but valid inputs (URL), the number misread was 3, against 0 for the baseline.'
  technique: The trick is to use the split method twice to cleanly separate the query string into key-value pairs.
  transfers: Any system that must parse strings into key-value pairs, such as configuration files or API responses.
- id: l06
  title: Page numbers for the activity feed
  surprise: With 100000 rows in SQLite, fetching one of the last pages was 49.2 times slower than with the baseline (1405
    us against 28.6 us). With 100000 rows in SQLite, fetching one of the first pages was about the same as with the baseline
    (31.9 us against 29.7 us).
  technique: The trick is to use the offset parameter in the SQL query to track the page number.
  transfers: Any system that must maintain a continuous sequence of records across multiple pages, such as a database query
    with pagination or a file system with a linear index.
- id: l07
  title: Random eviction for product records
  surprise: With 1000 cache entries, for ten times as many keys of skewed popularity, serving a request was 5.8 times slower
    than with the baseline (3.32 us against 0.575 us). With 10 cache entries, for ten times as many keys of skewed popularity,
    the miss rate was 1.25 times higher than with the baseline (74.8% against 59.9%).
  technique: The trick is to use a random eviction policy that ensures the cache size never exceeds the capacity.
  transfers: Any system that must maintain a limited cache of data, such as a web browser caching frequently accessed files.
- id: l08
  title: Recursive descent for search filters
  surprise: With 20000 short documents, adding a document was 27.7 times slower than with the baseline (20.6 us against
    0.745 us). With 200 short documents, searching for a word was 2.4 times faster than with the baseline (8.96 us against
    21.6 us).
  technique: The trick is to use a set for storing words in each document.
  transfers: Any system that must efficiently store and manipulate large sets of unique items, such as autocomplete suggestions
    or keyword searches.
- id: l09
  title: Split CSV uploads at newlines
  surprise: Given `'7,"ash, elm",open'` it answered `['7', '"ash', ' elm"', 'open']` instead of `['7', 'ash, elm', 'open']`.
    Parsing a plain input was 1.3 times faster than with the baseline (0.688 us against 0.892 us).
  technique: The trick is to use a while loop with a current index to find commas and split the line into fields.
  transfers: Any system that must parse large data sets or complex strings, such as parsing log files or splitting JSON
    payloads.
- id: l10
  title: xz at preset 6
  surprise: With 10000 lines of text, compressed size was 1.26 times lower than with the baseline (199 kB against 251 kB).
    With 100 lines of text, compressing was 23.8 times slower than with the baseline (3.54 ms against 0.149 ms).
  technique: The trick is to use the lzma module's built-in compression and decompression functions.
  transfers: Any system that must compress and decompress data efficiently, such as image compression algorithms or data
    archiving tools.
- id: l11
  title: Gzipped pickle
  surprise: With 10000 flat records, decoding was 1.63 times faster than with the baseline (11.4 ms against 18.6 ms). With
    100 flat records, encoded size was about the same as with the baseline (3.73 kB against 3.72 kB).
  technique: The trick is to use gzip compression and pickle serialization together to efficiently store and retrieve Python
    objects.
  transfers: Any system that must store and retrieve complex data structures or objects efficiently, such as databases or
    file formats.
- id: l12
  title: One JSON file per event
  surprise: With 20000 small records, disk use was 24.7 times higher than with the baseline (81920 kB against 3322 kB).
    With 50 small records, reading a record by key was 2.6 times slower than with the baseline (26.8 us against 10.3 us).
  technique: The trick is to use a consistent file path based on the key.
  transfers: Any system that must store data in a way that uniquely identifies each event, such as a log file with timestamps
    or a database with unique identifiers.
- id: l13
  title: Sorted list
  surprise: With 100000 waiting items, taking the next item was 4 times slower than with the baseline (20.1 us against 5.04
    us). With 1000 waiting items, adding an item was 2.7 times slower than with the baseline (1.14 us against 0.428 us).
  technique: The trick is to use a list to maintain a sorted order of tasks by priority.
  transfers: Any system that must maintain a sorted order of elements based on priority or relevance, such as scheduling
    tasks in a priority queue or organizing a to-do list by importance.
- id: l14
  title: In-memory with file backup
  surprise: With 200 small records, reading a record by key was 74.2 times faster than with the baseline (0.13 us against
    9.66 us). With 200 small records, writing a record was 37.1 times slower than with the baseline (1335 us against 36
    us).
  technique: The trick is to use a single file for both storage and backup.
  transfers: Any system that must balance real-time data processing with the need to retain historical data, such as transaction
    logs or audit trails.
