package config

import (
	"cmp"
	"fmt"
	"net/mail"
	"strings"
	"time"
)

// Alerts sets up what the operator is told, and how. The webhook is Scheduler.Webhook.
type Alerts struct {
	// The ages are those at which a thing counts as old, or 0 for never.
	HarvestAge   time.Duration `key:"harvestAge"`
	BackupAge    time.Duration `key:"backupAge"`
	AuthorityAge time.Duration `key:"authorityAge"`
	Language     string        `key:"language"`
	// ConsoleURL is where readers of a message find the console. Without it, messages have no links.
	ConsoleURL string `key:"consoleUrl"`
	Mail       Mail   `key:"mail"`
}

// Mail names an SMTP server and the recipients. With no Host, no e-mail is sent.
type Mail struct {
	Host string `key:"host"`
	// Port is 0 for the usual one of TLS.
	Port int    `key:"port"`
	TLS  string `key:"tls"`
	User string `key:"user"`
	// Password must never be printed.
	Password string   `key:"password"`
	From     string   `key:"from"`
	To       []string `key:"to"`
}

// The values of Mail.TLS.
const (
	MailStartTLS    = "starttls"
	MailImplicitTLS = "implicit"
	MailNoTLS       = "none"
)

func defaultAlerts() Alerts {
	const day = 24 * time.Hour
	return Alerts{
		HarvestAge: 2 * day, BackupAge: 2 * day, AuthorityAge: 30 * day, Language: "en", Mail: Mail{TLS: MailStartTLS},
	}
}

// forAlerts returns the defaults with the settings for sending alerts, or nil if one of those has a mistake.
func (c *Config) forAlerts(errs validationErrors) *Config {
	for _, key := range errs.keys {
		if strings.HasPrefix(key, "alerts") || key == "scheduler.webhook" {
			return nil
		}
	}
	sound := Default(c.Home)
	sound.Alerts = c.Alerts
	sound.Scheduler.Webhook = c.Scheduler.Webhook
	return sound
}

// ServerPort returns Port, or the usual one.
func (m Mail) ServerPort() int {
	return cmp.Or(m.Port, map[string]int{MailStartTLS: 587, MailImplicitTLS: 465, MailNoTLS: 25}[m.TLS])
}

func (a Alerts) validate(errs *validationErrors) {
	errs.atLeast("alerts.harvestAge", a.HarvestAge, 0)
	errs.atLeast("alerts.backupAge", a.BackupAge, 0)
	errs.atLeast("alerts.authorityAge", a.AuthorityAge, 0)
	errs.oneOf("alerts.language", a.Language, "en", "cs")
	if a.ConsoleURL != "" {
		errs.httpURL("alerts.consoleUrl", a.ConsoleURL, "https://volno.example.org")
	}
	a.Mail.validate(errs)
}

func (m Mail) validate(errs *validationErrors) {
	errs.between("alerts.mail.port", m.Port, 0, 65535)
	errs.oneOf("alerts.mail.tls", m.TLS, MailStartTLS, MailImplicitTLS, MailNoTLS)
	if m.Host+m.User+m.Password+m.From == "" && len(m.To) == 0 {
		return
	}
	// The value is not repeated, since a URL given by mistake may hold the password.
	if m.Host == "" || strings.ContainsAny(m.Host, ":/@ ") {
		errs.add("alerts.mail.host", "must be the SMTP server's name alone, such as smtp.example.org")
	}
	errs.mailAddress("alerts.mail.from", m.From)
	if len(m.To) == 0 {
		errs.add("alerts.mail.to", "is required, for example [operator@example.org]")
	}
	for i, address := range m.To {
		errs.mailAddress(fmt.Sprintf("alerts.mail.to[%d]", i), address)
	}
	switch {
	case (m.User == "") != (m.Password == ""):
		errs.add("alerts.mail.user", "and alerts.mail.password go together; set both or neither")
	case m.Password != "" && m.TLS == MailNoTLS:
		errs.add("alerts.mail.tls", "is none, so the password would travel in the open; use starttls or implicit")
	}
}

func (e *validationErrors) mailAddress(key, value string) {
	if _, err := mail.ParseAddress(value); err != nil {
		e.add(key, "is %q; use one address, such as operator@example.org", value)
	}
}
