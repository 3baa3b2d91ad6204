"""Each workload is one kind of job, with an interface, data, a control check and a reference design."""
