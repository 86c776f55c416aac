package main

import (
	"volno/bench"
	"volno/bench/authority"
	"volno/bench/harvest"
	"volno/bench/jobs"
	"volno/bench/people"
	"volno/bench/publishing"
	"volno/bench/survey"
	"volno/bench/tools"
	"volno/bench/update"
	"volno/bench/xxl"
)

func topics() []bench.Topic {
	return []bench.Topic{
		update.Topic(),
		publishing.Topic(),
		harvest.Topic(),
		authority.Topic(),
		people.Topic(),
		tools.Topic(),
		jobs.Topic(),
		xxl.Topic(),
		survey.Topic(),
	}
}
