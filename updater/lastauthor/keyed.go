package lastauthor

import (
	"cmp"
	"iter"
	"math/bits"
	"slices"
)

// keyed finds names by hashed keys. It holds millions of keys, so they lie in
// one sorted list that the garbage collector need not read.
type keyed[T any] struct {
	values  []T
	entries []keyEntry
	// starts says where the entries of each run of keys begin. It is made by the first find.
	starts []int32
	shift  int
}

type keyEntry struct {
	key     uint64
	value   int32
	letters letterSet
}

// add files a value under its keys, before any find.
func (k *keyed[T]) add(value T, keys []uint64, letters letterSet) {
	for _, key := range keys {
		k.entries = append(k.entries, keyEntry{key, int32(len(k.values)), letters})
	}
	k.values = append(k.values, value)
}

func (k *keyed[T]) sort() {
	slices.SortFunc(k.entries, func(a, b keyEntry) int { return cmp.Compare(a.key, b.key) })
	width := bits.Len(uint(len(k.entries)))
	k.starts, k.shift = make([]int32, 1<<width+1), 64-width
	for _, entry := range k.entries {
		k.starts[entry.key>>k.shift+1]++
	}
	for i := 1; i < len(k.starts); i++ {
		k.starts[i] += k.starts[i-1]
	}
}

// find yields the values under any of the keys, unless their letters take more than mostEdits.
func (k *keyed[T]) find(keys []uint64, letters letterSet, mostEdits int) iter.Seq[T] {
	if k.starts == nil {
		k.sort()
	}
	return func(yield func(T) bool) {
		for _, key := range keys {
			run := key >> k.shift
			for _, entry := range k.entries[k.starts[run]:k.starts[run+1]] {
				if entry.key == key && entry.letters.leastEdits(letters) <= mostEdits && !yield(k.values[entry.value]) {
					return
				}
			}
		}
	}
}

// letterSet rules out most pairs of names at almost no cost.
type letterSet uint32

func lettersOf(n name) (set letterSet) {
	for _, word := range n {
		for _, letter := range word {
			set |= 1 << (letter % 32)
		}
	}
	return set
}

func (s letterSet) leastEdits(other letterSet) int {
	return max(bits.OnesCount32(uint32(s&^other)), bits.OnesCount32(uint32(other&^s)))
}
