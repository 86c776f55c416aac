package console

import (
	"errors"
	"net/url"

	"volno/account"
	"volno/i18n"
)

const accountsPath = "/console/accounts"

type accountsPage struct {
	Accounts []account.Account
	Form     *form
	Roles    []choice
}

type accountPage struct {
	Account account.Account
	// Fixed marks admin, which cannot be removed or given another role.
	Fixed bool
	Form  *form
	Roles []choice
}

func (c *console) accounts(r *request) error { return c.showAccounts(r, newForm(nil)) }

func (c *console) showAccounts(r *request, f *form) error {
	all, err := c.Accounts.List(r.Context())
	if err != nil {
		return err
	}
	return r.show("accounts", "accounts", r.T("Accounts"), accountsPage{all, f, choicesOf(account.Roles(), r.role)})
}

func (c *console) addAccount(r *request) error {
	f := r.typed()
	err := c.Accounts.Add(r.Context(), f.Get("name"), account.Role(f.Get("role")), f.Get("password"))
	if r.rejectAccount(f, err) {
		return c.showAccounts(r, f)
	} else if err != nil {
		return err
	}
	return r.done("added", accountsPath)
}

func (c *console) accountForm(r *request) error { return c.showAccount(r, newForm(nil)) }

func (c *console) showAccount(r *request, f *form) error {
	one, err := c.Accounts.Get(r.Context(), r.Form.Get("name"))
	if err != nil {
		return err
	}
	f.Values = url.Values{"role": {string(one.Role)}}
	return r.show("accounts", "account", one.Name, accountPage{
		one, one.Name == account.AdminName, f, choicesOf(account.Roles(), r.role),
	})
}

func (c *console) changeAccount(r *request) error {
	f := r.typed()
	one, err := c.Accounts.Get(r.Context(), r.Form.Get("name"))
	if err != nil {
		return err
	}
	// A change to one's own account may shut one out of this page, so it leads to another.
	isOwn := one.Name == r.user()
	var notice string
	next := accountsPath
	switch f.Get("action") {
	case "role":
		role := account.Role(f.Get("role"))
		err = c.Accounts.SetRole(r.Context(), one.Name, role)
		if notice = "saved"; isOwn && role != account.Admin {
			notice = "own-role"
			next = "/"
		}
	case "password":
		err = c.Accounts.SetPassword(r.Context(), one.Name, f.Get("password"))
		if notice = "password"; isOwn {
			notice = "own-password"
			next = signInPath
		}
	case "remove":
		err = c.Accounts.Remove(r.Context(), one.Name)
		if notice = "deleted"; isOwn {
			notice = "own-account"
			next = signInPath
		}
	default:
		return errBadForm
	}
	if r.rejectAccount(f, err) {
		return c.showAccount(r, f)
	} else if err != nil {
		return err
	}
	return r.done(notice, next)
}

// accountFields says which field each refusal is about.
var accountFields = map[error]string{
	account.ErrBadName: "name", account.ErrExists: "name", account.ErrNotFound: "name",
	account.ErrBadPassword: "password", account.ErrAdminPassword: "password",
	account.ErrBadRole: "role", account.ErrAdminProtected: "role",
	account.ErrBadTokenName: "name", account.ErrTooManyTokens: "name", account.ErrTokenRole: "role",
}

// rejectAccount puts a refusal beside its field, and reports whether err was one.
func (r *request) rejectAccount(f *form, err error) bool {
	for refusal, field := range accountFields {
		if errors.Is(err, refusal) {
			r.reject(f, field, r.sentence(i18n.MessageOf(refusal)))
			return true
		}
	}
	return false
}
