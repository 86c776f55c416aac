package config

// App is a group of XXL-JOB executors that share a token.
type App struct {
	Token string   `key:"token"`
	Allow []string `key:"allow"`
}

// Executor sets up `volno executor`.
type Executor struct {
	Listen  string `key:"listen"`
	Admin   string `key:"admin"`
	App     string `key:"app"`
	Token   string `key:"token"`
	Address string `key:"address"`
	// Handlers are commands by name. The names keep their letter case.
	Handlers map[string]string `key:"handlers"`
}

func defaultExecutor() Executor { return Executor{} }

func (e Executor) check(m *mistakes) {
	m.address("executor.listen", e.Listen)
}

func checkApps(m *mistakes, apps map[string]App) {
	for name, app := range apps {
		if app.Token == "" {
			m.add("scheduler.apps."+name+".token", "is required")
		}
	}
}
