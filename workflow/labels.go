package workflow

import (
	"slices"

	"volno/index"
)

// The labels that the rules keep. They are in Czech, as KAPP's pages show them.
const (
	// SuspectLabel marks a title with no root title: "not from Kramerius, or has suspect data".
	SuspectLabel = "Kniha není z krameria, nebo má podezřelá data"
	// ConfirmLabel marks a waiting title for which "confirming the author's death is enough".
	ConfirmLabel = "Stačí potvrdit úmrtí autora"
	// BlockLabel marks a title that is blocked because "an author is blocked".
	BlockLabel = "Autor je blokován"
	// ContradictionLabel marks a review for "new data about an author".
	ContradictionLabel = "Nový údaj o autorovi"
	// HeldLabel marks a title whose "early opening awaits approval".
	HeldLabel = "Předčasné otevření čeká na schválení"
)

// KeepsLabel reports whether the rules set and remove a label.
func KeepsLabel(label string) bool {
	kept := []string{ConfirmLabel, index.ConfirmedLabel, BlockLabel, ContradictionLabel, HeldLabel}
	return slices.Contains(kept, label)
}

// labels returns the stored labels as the decision leaves them.
func (d Decision) labels(stored []string) []string {
	if d.isSuspect {
		stored = index.With(stored, SuspectLabel)
	}
	if len(stored) == 0 && !d.onlyNeedsConfirming && d.Ground != Blocked && d.Ground != Contradicted {
		return nil
	}
	keeps := func(label string, state index.State) bool {
		return d.isUnread && d.To == state && slices.Contains(stored, label)
	}
	stored = index.WithIf(stored, ConfirmLabel, d.onlyNeedsConfirming)
	stored = index.WithIf(stored, BlockLabel, d.Ground == Blocked || keeps(BlockLabel, index.ControlledBlocked))
	stored = index.WithIf(stored, ContradictionLabel,
		d.Ground == Contradicted || keeps(ContradictionLabel, index.ForReview))
	return index.WithIf(stored, HeldLabel, false)
}

// Hold marks a title whose early opening is not made. Its state and release year stay, so the next run sees the same.
func Hold(t *index.Draft) { t.Labels = index.With(t.Labels, HeldLabel) }
