package index

import (
	"strings"

	"volno/i18n"
)

// The reasons that Volno gives a change when nobody gave one. A history holds their English.
var (
	ReasonEdited         = i18n.Text("edited by a curator")
	ReasonDecided        = i18n.Text("decided by a curator")
	ReasonDecidedInSheet = i18n.Text("decided in a spreadsheet")
	ReasonConfirmed      = i18n.Text("confirmed by a curator")
	ReasonUnconfirmed    = i18n.Text("the confirmed death no longer covers everyone who counts")
	ReasonHandedBack     = i18n.Text("handed back to the rules")
	ReasonBlocksChanged  = i18n.Text("someone who counts was blocked or unblocked")
	ReasonImported       = i18n.Text("replaced by an imported file")
	ReasonLastAuthor     = i18n.Text("read from the last author's cells")
	ReasonNoLastDeath    = i18n.Text("read from the last author's cells, which do not settle the last death")
	ReasonLinked         = i18n.Text("looked up in the authority file")
	ReasonRecordChanged  = i18n.Text("the library's record changed")
	ReasonRespelt        = i18n.Text("a name or its link changed, and its old record stays for what curators entered")
	ReasonReread         = i18n.Text("the stored record was read again")
	ReasonTakenDown      = i18n.Text("closed in the library by someone else")
	ReasonPublished      = i18n.Text("published to the library")
	ReasonFoundInLibrary = i18n.Text("found so in the library")

	ReasonRestored          = i18n.Text("restored from a backup")
	ReasonClosedSinceBackup = i18n.Text("open in the restored backup, but closed since")
	ReasonNotInBackup       = i18n.Text("not in the restored backup")
)

// StandardReasons lists them, so that they can be translated.
var StandardReasons = []i18n.Message{
	ReasonEdited, ReasonDecided, ReasonDecidedInSheet, ReasonConfirmed, ReasonUnconfirmed, ReasonHandedBack,
	ReasonImported, ReasonLastAuthor, ReasonNoLastDeath, ReasonLinked, ReasonRecordChanged, ReasonReread,
	ReasonTakenDown, ReasonPublished, ReasonFoundInLibrary, ReasonBlocksChanged, ReasonRespelt,
	ReasonRestored, ReasonClosedSinceBackup, ReasonNotInBackup,
}

// DefaultReason is the reason of a change for which none was given.
func (s Source) DefaultReason() i18n.Message {
	switch s {
	case SourceImport:
		return ReasonImported
	case SourceRestore:
		return ReasonRestored
	case SourceLastAuthor:
		return ReasonLastAuthor
	case SourceAuthority, SourceUpdate, SourceEndpoint:
		return ReasonLinked
	case SourceHarvest:
		return ReasonRecordChanged
	default:
		return ReasonEdited
	}
}

// ConfirmationReason is that of an entry which confirms the last death. The curator's own reason may be empty.
func ConfirmationReason(reason string) string {
	return strings.Join(Distinct([]string{ReasonConfirmed.String(), reason}), ": ")
}

// WithdrawalReason is that of an entry which withdraws a confirmation, since the death of some people is not known.
// The reason of the change that led to it may be empty.
func WithdrawalReason(reason string, names []string) string {
	why := strings.Join(Distinct([]string{ReasonUnconfirmed.String(), strings.Join(names, "; ")}), ": ")
	return strings.Join(Distinct([]string{reason, why}), "; ")
}

// UndoReason is that of the entries which take back an action. The curator's own reason may be empty.
func UndoReason(action, reason string) string {
	return strings.Join(Distinct([]string{"undo " + action, reason}), ": ")
}
