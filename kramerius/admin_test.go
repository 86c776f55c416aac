package kramerius_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"volno/internal/httpserver"
	"volno/kramerius"
	"volno/kramerius/standin"
)

// newAdmin returns the client of a library that answers the paths with a suffix by reply.
func newAdmin(t *testing.T, suffix string, reply http.HandlerFunc) (*kramerius.Admin, *standin.Library) {
	library := &standin.Library{}
	library.SetAdminHooks(standin.AdminHooks{
		Intercept: func(w http.ResponseWriter, r *http.Request, serve http.HandlerFunc) {
			if strings.HasSuffix(r.URL.Path, suffix) {
				serve = reply
			}
			serve(w, r)
		},
	})
	server := httptest.NewServer(library)
	t.Cleanup(server.Close)
	options := kramerius.Options{Timeout: time.Minute, Backoff: time.Millisecond}
	admin := kramerius.NewAdmin(standin.Instance("mzk", server.URL), options)
	t.Cleanup(admin.Close)
	return admin, library
}

func TestStartReadsEitherNameOfTheProcess(t *testing.T) {
	for _, reply := range []string{`{"uuid":"p1","id":"add_license"}`, `{"processId":"p1"}`} {
		admin, _ := newAdmin(t, "/processes", standin.Body(reply))
		if uuid, err := admin.Start(t.Context(), kramerius.Add("public"), []string{"uuid:a"}); uuid != "p1" {
			t.Errorf("%s: got %q, %v", reply, uuid, err)
		}
	}
}

func TestEachVersionGetsItsFormOfAList(t *testing.T) {
	const asArray = `{"defid":"remove_license","params":{"license":"public","pidlist":["uuid:a","uuid:b"]}}`
	for version, want := range map[string]string{
		standin.Version70: asArray,
		standin.Version71: asArray,
		standin.Version72: `{"defid":"remove_license","params":{"license":"public","pid":"pidlist:uuid:a;uuid:b"}}`,
	} {
		admin, library := newAdmin(t, "/processes", func(w http.ResponseWriter, r *http.Request) {
			if body, err := io.ReadAll(r.Body); string(body) != want {
				t.Errorf("%s: got %s, %v", version, body, err)
			}
			standin.Body(`{"uuid":"p1"}`)(w, r)
		})
		library.SetVersion(version)
		_, connectErr := admin.Connect(t.Context())
		_, err := admin.Start(t.Context(), kramerius.Remove("public"), []string{"uuid:a", "uuid:b"})
		if err := errors.Join(connectErr, err); err != nil {
			t.Errorf("%s: %v", version, err)
		}
	}
}

func TestListLosesItsPrefixOnceThatIsRefused(t *testing.T) {
	var sent []bool
	admin, _ := newAdmin(t, "/processes", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // a short one fails the test
		hasPrefix := strings.Contains(string(body), "pidlist:")
		if sent = append(sent, hasPrefix); hasPrefix {
			w.WriteHeader(http.StatusForbidden)
		} else {
			standin.Body(`{"uuid":"p1"}`)(w, r)
		}
	})
	if _, err := admin.Connect(t.Context()); err != nil {
		t.Fatal(err)
	}
	for range 2 {
		if uuid, err := admin.Start(t.Context(), kramerius.Add("public"), []string{"uuid:a", "uuid:b"}); uuid != "p1" {
			t.Errorf("got %q, %v", uuid, err)
		}
	}
	if first := slices.Index(sent, false); first < 1 || !slices.Equal(sent[first:], []bool{false, false}) {
		t.Errorf("the requests had the prefix: %v", sent)
	}
}

func TestKeycloaksRefusalsAreNamed(t *testing.T) {
	for code, status := range map[string]int{
		"unauthorized_client": http.StatusUnauthorized, // a wrong secret, or no service account
		"invalid_request":     http.StatusUnauthorized, // a service account that is disabled
		"invalid_client":      http.StatusBadRequest,
	} {
		admin, _ := newAdmin(t, standin.PathToken, func(w http.ResponseWriter, _ *http.Request) {
			httpserver.WriteJSON(w, status, map[string]string{"error": code})
		})
		_, err := admin.Connect(t.Context())
		if !errors.Is(err, kramerius.ErrSignIn) || !strings.Contains(err.Error(), "("+code+"); check admin.clientId") {
			t.Errorf("%s: %v", code, err)
		}
	}
}

func TestEchoedTokenStaysOutOfErrors(t *testing.T) {
	for _, status := range []int{http.StatusOK, http.StatusForbidden, http.StatusInternalServerError} {
		admin, _ := newAdmin(t, "/licenses", func(w http.ResponseWriter, r *http.Request) {
			http.Error(w, r.Header.Get("Authorization")+" "+standin.ClientSecret, status)
		})
		_, err := admin.Connect(t.Context())
		if err == nil || !strings.Contains(err.Error(), "Bearer [secret] [secret]") {
			t.Errorf("after a %d: %v", status, err)
		}
	}
}

func TestCredentialsFollowNoRedirect(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		t.Errorf("another server got a %s", r.Method)
	}))
	defer other.Close()
	for _, path := range []string{standin.PathToken, "/licenses"} {
		admin, _ := newAdmin(t, path, standin.Status(http.StatusTemporaryRedirect, "Location", other.URL))
		if _, err := admin.Connect(t.Context()); err == nil || !strings.Contains(err.Error(), "307") {
			t.Errorf("%s: %v", path, err)
		}
	}
}

// Fifty books are looked into at once, and each may have hundreds of pages.
func TestPublicPartsFindsTensOfThousands(t *testing.T) {
	admin, library := newAdmin(t, "/none", nil)
	items := []standin.Item{{PID: "book", Model: "monograph"}}
	for i := range 20_001 {
		items = append(items, standin.Item{
			PID: fmt.Sprint("page", i), Model: "page", RootPID: "book", Licenses: []string{"public"},
		})
	}
	library.Put(items...)
	if found, err := admin.PublicParts(t.Context(), []string{"book"}); len(found["book"]) != len(items)-1 {
		t.Errorf("got %d pages, %v", len(found["book"]), err)
	}
}
