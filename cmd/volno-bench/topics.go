package main

import (
	"volno/internal/bench"
	"volno/internal/bench/harvest"
	"volno/internal/bench/jobs"
	"volno/internal/bench/tools"
	"volno/internal/bench/update"
	"volno/internal/bench/xxl"
)

func topics() []bench.Topic {
	return []bench.Topic{
		update.Topic(),
		harvest.Topic(),
		tools.Topic(),
		jobs.Topic(),
		xxl.Topic(),
	}
}
