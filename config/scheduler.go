package config

// Scheduler sets up the job scheduler.
type Scheduler struct {
	// Listen is empty unless set: `all` runs the scheduler only when it is.
	Listen string `key:"listen"`
	// Database is a PostgreSQL URL, which may hold a password, or empty for the embedded store.
	Database  string `key:"database"`
	Password  string `key:"password"`
	RateLimit int    `key:"rateLimit"`
	// Apps are the XXL-JOB apps, by name.
	Apps map[string]App `key:"apps"`
}

// Worker sets up the process that runs commands.
type Worker struct {
	Concurrency int `key:"concurrency"`
}

func defaultScheduler() Scheduler { return Scheduler{RateLimit: 200} }

func defaultWorker() Worker { return Worker{Concurrency: 16} }

func (s Scheduler) check(m *mistakes) {
	m.address("scheduler.listen", s.Listen)
	m.between("scheduler.rateLimit", s.RateLimit, 1, 1_000_000)
	checkApps(m, s.Apps)
}

func (w Worker) check(m *mistakes) {
	m.between("worker.concurrency", w.Concurrency, 1, 10_000)
}
