package main

import (
	"context"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// releaseMemoryWhenIdle hands the garbage of a burst of work, or of hashing a
// password, back to the system. Left alone, a quiet process keeps it for minutes.
func releaseMemoryWhenIdle(ctx context.Context) error {
	const quiet, worthReleasing = 1 << 20, 4 << 20 // bytes allocated
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	var atLastTick, atLastRelease uint64
	for tick := time.Tick(time.Second); ; {
		select {
		case <-ctx.Done():
			return nil
		case <-tick:
		}
		metrics.Read(sample)
		allocated := sample[0].Value.Uint64()
		if allocated-atLastTick < quiet && allocated-atLastRelease > worthReleasing {
			debug.FreeOSMemory()
			atLastRelease = allocated
		}
		atLastTick = allocated
	}
}
