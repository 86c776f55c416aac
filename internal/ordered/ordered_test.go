package ordered_test

import (
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	"volno/internal/ordered"
)

var errFailed = errors.New("failed")

// run has each task work for its time, and then fail or hand over its number.
func run(t *testing.T, limit int, times []int, failing int) (handed []int, took time.Duration, err error) {
	synctest.Test(t, func(t *testing.T) {
		started := time.Now()
		group, _ := ordered.WithContext(t.Context(), limit)
		for i, seconds := range times {
			group.Go(func(awaitTurn func() error) error {
				if time.Sleep(time.Duration(seconds) * time.Second); i == failing {
					return errFailed
				}
				if err := awaitTurn(); err != nil {
					return err
				}
				handed = append(handed, i)
				return nil
			})
		}
		err = group.Wait()
		took = time.Since(started)
	})
	return handed, took, err
}

func TestTasksWorkSideBySide(t *testing.T) {
	handed, took, err := run(t, 3, []int{3, 2, 1}, -1)
	if !slices.Equal(handed, []int{0, 1, 2}) || took != 3*time.Second || err != nil {
		t.Errorf("%v in %v, error %v", handed, took, err)
	}
}

func TestAllBeforeAFailureAndNoneAfterItHandOverInOrder(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		times := rapid.SliceOfN(rapid.IntRange(0, 5), 0, 12).Draw(r, "times")
		failing := rapid.IntRange(0, len(times)).Draw(r, "failing")
		handed, _, err := run(t, rapid.IntRange(1, 4).Draw(r, "limit"), times, failing)
		if len(handed) != failing || !slices.IsSorted(handed) || errors.Is(err, errFailed) != (failing < len(times)) {
			r.Fatalf("%v, error %v", handed, err)
		}
	})
}
