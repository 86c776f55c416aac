package kramerius

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"sync/atomic"

	"github.com/go-json-experiment/json"
	"github.com/go-resty/resty/v2"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"volno/config"
	"volno/index"
)

// Admin works with the admin API of a Kramerius 7. After Connect it is safe for concurrent use.
type Admin struct {
	// Client is the library's client API.
	*Client
	api  *Client
	info Info
	// refusesPrefix says that lists are sent without listPrefix.
	refusesPrefix atomic.Bool
}

// NewAdmin returns a client that has not yet sent anything.
func NewAdmin(instance config.Instance, options Options) *Admin {
	client := New(instance, options)
	api := New(instance, options)
	api.base = instance.AdminURL()
	api.inFlight = client.inFlight
	api.throttle = client.throttle
	// A redirect would take the token or the secret elsewhere, and turn a POST into a GET.
	api.http.SetRedirectPolicy(resty.RedirectPolicyFunc(func(*http.Request, []*http.Request) error {
		return http.ErrUseLastResponse
	}))
	api.login = &login{http: api.http.GetClient(), credentials: clientcredentials.Config{
		ClientID: instance.Admin.ClientID, ClientSecret: instance.Admin.ClientSecret, TokenURL: instance.Admin.TokenURL,
		AuthStyle: oauth2.AuthStyleAutoDetect,
	}}
	return &Admin{Client: client, api: api}
}

// Close closes the idle connections.
func (a *Admin) Close() {
	a.Client.Close()
	a.api.Close()
}

// Connect finds the server's version, signs in, and returns the licences that the library has defined.
func (a *Admin) Connect(ctx context.Context) (defined []string, err error) {
	err = a.get(ctx, "/info", jsonType, maxObjectSize, func(reply *resty.Response) (err error) {
		a.info, err = readInfo(reply.Body())
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("read the version: %w", err)
	}
	var licenses []struct {
		Name string `json:"name"`
	}
	if err := a.getJSON(ctx, "/licenses", &licenses); err != nil {
		if IsNotFound(err) {
			err = fmt.Errorf("%w; check admin.url, which ends in /search/api/admin/v7.0", err)
		}
		return nil, fmt.Errorf("read the defined licences: %w", err)
	}
	for _, license := range licenses {
		defined = append(defined, license.Name)
	}
	return defined, nil
}

func (a *Admin) getJSON(ctx context.Context, path string, into any) error {
	return a.api.get(ctx, path, jsonType, maxObjectSize, func(reply *resty.Response) error {
		if json.Unmarshal(reply.Body(), into) != nil {
			return fmt.Errorf("the reply %.60q is not what was asked for", a.api.login.redact(reply))
		}
		return nil
	})
}

// ErrBadPID means that a pid could be taken for several, or for something else.
var ErrBadPID = errors.New("Kramerius takes no such pid") //nolint:staticcheck // a name

// Kramerius allows only these characters. It splits lists at others, puts a
// pid into Solr queries unquoted, and gives these prefixes a meaning.
var badPID = regexp.MustCompile(`[^\w.~%:-]|^(pid|pidlist|pidlist_file):|^\.*$`)

// IsBadPID reports whether a pid must stay out of every request and list for the admin API.
func IsBadPID(pid string) bool { return badPID.MatchString(pid) }

// Own returns a title's own licences and its flag, from the repository.
func (a *Admin) Own(ctx context.Context, pid string) (index.Grant, error) {
	if IsBadPID(pid) {
		return index.Grant{}, ErrBadPID
	}
	var reply struct {
		Licenses *[]string `json:"licenses"`
		Policy   string    `json:"policy"`
	}
	if err := a.getJSON(ctx, "/items/"+url.PathEscape(pid)+"/licenses", &reply); err != nil {
		return index.Grant{}, err
	}
	if reply.Licenses == nil {
		return index.Grant{}, errors.New("the reply has no list of licences")
	}
	return index.Grant{Own: index.SortedSet(*reply.Licenses), Flag: a.info.HeedsFlag() && reply.Policy == "public"}, nil
}
