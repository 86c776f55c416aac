// Package alert works out what needs the operator, and tells them by webhook and e-mail.
// An alert is derived from what is stored, so it ends with its cause, and any process finds the same ones.
package alert

import (
	"strings"

	"volno/i18n"
)

// Kind is the sort of problem.
type Kind string

const (
	PublishingFailed Kind = "publishing-failed"
	OpeningsHeld     Kind = "openings-held"
	HarvestOld       Kind = "harvest-old"
	BackupOld        Kind = "backup-old"
	BackupFailed     Kind = "backup-failed"
	AuthorityOld     Kind = "authority-old"
	JobFailed        Kind = "job-failed"
	// RestartNeeded means that an approved library's settings are newer than the process, which alone finds this.
	RestartNeeded Kind = "restart-needed"
	// ModeFailed means that a mode which should keep running has exited. It is only sent, and never listed.
	ModeFailed Kind = "mode-failed"
	// CheckFailed means that a store could not be read, so other alerts may be missing.
	CheckFailed Kind = "check-failed"
	// DeliveryFailed means that the webhook or the SMTP server did not take the last message.
	DeliveryFailed Kind = "delivery-failed"
)

// Alert is one thing that needs someone. It has a Link, a Command or both, unless its Detail is all there is to say.
type Alert struct {
	Kind Kind
	// Subject tells those of a Kind apart: a library's acronym, a job's id.
	Subject string
	Text    i18n.Message
	// Detail may be zero. Its indented lines explain the line before them.
	Detail i18n.Message
	// Link is the path of a page of the console.
	Link string
	// Command is what cures it, or tries again.
	Command string

	// source names the check that found it.
	source string
}

func (a Alert) key() string { return string(a.Kind) + "/" + a.Subject }

// Worded is an Alert in one language, as the webhook and `volno alerts --json` give it.
type Worded struct {
	Kind    Kind   `json:"kind"`
	Subject string `json:"subject"`
	Text    string `json:"text"`
	Detail  string `json:"detail,omitempty"`
	Link    string `json:"link,omitempty"`
	Command string `json:"command,omitempty"`
}

// Word leaves the link out if consoleURL is empty.
func (a Alert) Word(language i18n.Language, consoleURL string) Worded {
	worded := Worded{
		Kind: a.Kind, Subject: a.Subject, Text: language.Say(a.Text), Detail: language.Say(a.Detail),
		Command: a.Command,
	}
	if a.Link != "" && consoleURL != "" {
		worded.Link = strings.TrimRight(consoleURL, "/") + a.Link
	}
	return worded
}
