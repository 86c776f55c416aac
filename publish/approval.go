package publish

import (
	"errors"
	"strings"
	"time"

	"volno/config"
	"volno/i18n"
)

// Approval is someone's consent that Volno writes to a library. It holds for one address of the admin API.
type Approval struct {
	User    string    `json:"user"`
	Date    time.Time `json:"date"`
	Address string    `json:"address"`
}

// Approve lets Volno write to a library from now on. An approval that holds already stays as it is.
func (p *Publisher) Approve(library, user string) error {
	instance, err := p.instance(library)
	switch {
	case err != nil:
		return err
	case !instance.Admin.IsSet():
		return i18n.Errorf("%s: %w", library, ErrNotConfigured)
	case strings.TrimSpace(user) == "":
		return i18n.Errorf("an approval needs the name of its user")
	}
	if approval, _ := p.approval(instance); approval != nil { // one that cannot be read is replaced
		return nil
	}
	if err := save(p.path(library, approvalFile), Approval{user, p.Now(), instance.AdminURL()}); err != nil {
		return err
	}
	p.Log.Info("publishing approved", "library", library, "user", user, "address", instance.AdminURL())
	return nil
}

var errApprovalLapsed = errors.New("it was approved for another address, so nothing is sent, not even a closing; " +
	"approve it anew, in the console or with `volno publish --approve`")

// approval returns nil unless one holds.
func (p *Publisher) approval(instance config.Instance) (*Approval, error) {
	approval, err := load[*Approval](p.path(instance.Acronym, approvalFile))
	switch {
	case approval == nil || !instance.Admin.IsSet():
		return nil, err
	case approval.Address != instance.AdminURL():
		return nil, errApprovalLapsed
	default:
		return approval, nil
	}
}
