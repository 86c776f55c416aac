package httpserver

import (
	"context"
	"log/slog"
	"net/http"
	"time"
)

type health struct {
	Status string `json:"status"`
}

// Healthz answers as long as the process serves requests.
func Healthz(w http.ResponseWriter, _ *http.Request) {
	WriteJSON(w, http.StatusOK, health{"ok"})
}

// Readyz answers 200 while ping succeeds. The cause of a failure goes to the
// log only, since the route needs no credentials.
func Readyz(ping func(context.Context) error, log *slog.Logger) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeout(r.Context(), 3*time.Second)
		defer cancel()
		if err := ping(ctx); err != nil {
			log.Warn("not ready", "error", err)
			WriteJSON(w, http.StatusServiceUnavailable, health{"unavailable"})
			return
		}
		WriteJSON(w, http.StatusOK, health{"ok"})
	}
}
