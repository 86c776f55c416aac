package admin

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"volno/database"
	"volno/scheduler/xxl"
)

const (
	maxAddressBytes = 255 // as in XXL-JOB's own table
	maxExecutors    = 1000
)

// Executor is a registered executor.
type Executor struct {
	App           string    `json:"app"`
	Address       string    `json:"address"`
	Online        bool      `json:"online"`
	LastHeartbeat time.Time `json:"lastHeartbeat"`

	caller, appName string
	serial          bool
}

func (e Executor) peer() peer { return peer{e.Address, e.caller, e.appName} }

// Executors lists the executors of all apps, by app and address. One that fell
// silent stays in the list for a week.
func (a *Admin) Executors(ctx context.Context) ([]Executor, error) {
	all := []Executor{}
	for _, app := range a.apps {
		executors, err := a.executorsOf(ctx, app)
		if err != nil {
			return nil, err
		}
		all = append(all, executors...)
	}
	return all, nil
}

func (a *Admin) executorsOf(ctx context.Context, app *app) ([]Executor, error) {
	scan := func(rows *sql.Rows) (Executor, error) {
		e := Executor{App: app.name}
		var seen int64
		err := rows.Scan(&e.Address, &e.caller, &e.appName, &e.serial, &seen, &e.Online)
		e.LastHeartbeat = time.UnixMilli(seen).UTC()
		return e, err
	}
	executors, err := database.QueryAll(ctx, a.db.Read, scan, `
		SELECT address, caller, app_name, serial, seen_at, seen_at > `+a.db.NowMillis()+` - $2
		FROM xxl_executors WHERE app = $1`, app.name, a.timing.deadAfter.Milliseconds())
	if err != nil {
		return nil, fmt.Errorf("list executors: %w", err)
	}
	// Not in SQL, where PostgreSQL's order would depend on its locale.
	slices.SortFunc(executors, func(a, b Executor) int { return cmp.Compare(a.Address, b.Address) })
	return executors, nil
}

func (a *Admin) register(app *app, r *http.Request) error {
	p, err := readRegistration(app, r)
	if err != nil {
		return err
	}
	if err := app.checkAddress(r.Context(), p); err != nil {
		a.log.Warn("executor refused", "app", app.name, "error", err)
		return err
	}
	online, err := a.executorsOf(r.Context(), app)
	if err != nil {
		return a.hideStoreError(err)
	}
	online = slices.DeleteFunc(online, func(e Executor) bool { return !e.Online })
	isNew := !slices.ContainsFunc(online, func(e Executor) bool { return e.Address == p.address })
	if isNew && len(online) >= maxExecutors {
		return fmt.Errorf("app %s already has %d executors", app.name, maxExecutors)
	}
	_, err = a.db.Write.ExecContext(r.Context(), `
		INSERT INTO xxl_executors (app, address, caller, app_name, serial, seen_at)
		VALUES ($1, $2, $3, $4, $5, `+a.db.NowMillis()+`)
		ON CONFLICT (app, address) DO UPDATE
		SET caller = excluded.caller, app_name = excluded.app_name, serial = excluded.serial,
			seen_at = excluded.seen_at`,
		app.name, p.address, p.caller, p.appName, isGoExecutor(r))
	if err == nil && isNew {
		a.log.Info("executor online", "app", app.name, "address", p.address)
	}
	return a.hideStoreError(err)
}

// isGoExecutor recognises the headers of xxl-job-executor-go. It keeps a run's
// log id in the handler, so two runs of one handler would swap their results.
// To mistake another executor for it costs only time.
func isGoExecutor(r *http.Request) bool {
	return strings.HasPrefix(r.UserAgent(), "Go-http-client/") &&
		r.Header.Get("Content-Type") == "application/json;charset=UTF-8"
}

func (a *Admin) unregister(app *app, r *http.Request) error {
	p, err := readRegistration(app, r)
	if err != nil {
		return err
	}
	_, err = a.db.Write.ExecContext(r.Context(), "DELETE FROM xxl_executors WHERE app = $1 AND address = $2",
		app.name, p.address)
	return a.hideStoreError(err)
}

// readRegistration takes the caller from the connection, or from a trusted proxy.
func readRegistration(app *app, r *http.Request) (peer, error) {
	body, err := xxl.ReadBody[xxl.Registration](r)
	switch {
	case err != nil:
		return peer{}, err
	case body.Group != xxl.ExecutorGroup:
		return peer{}, errors.New("registryGroup must be " + xxl.ExecutorGroup)
	case strings.TrimSpace(body.App) == "":
		return peer{}, errors.New("registryKey is blank")
	case !strings.EqualFold(strings.TrimSpace(body.App), app.name):
		return peer{}, errors.New("registryKey is not the app that this token belongs to")
	}
	text := strings.TrimRight(strings.TrimSpace(body.Address), "/") + "/"
	address, err := url.Parse(text)
	if err != nil || len(text) > maxAddressBytes || text != xxl.Shorten(text, maxAddressBytes) ||
		strings.ContainsAny(text, "?#@") || address.Hostname() == "" ||
		address.Scheme != "http" && address.Scheme != "https" {
		return peer{}, fmt.Errorf("registryValue must be an address such as http://host:9999/, of at most %d bytes",
			maxAddressBytes)
	}
	caller, _, _ := net.SplitHostPort(r.RemoteAddr)
	return peer{address: text, caller: caller, appName: r.Header.Get(xxl.AppHeader)}, nil
}
