package session

import (
	"runtime/debug"
	"time"
)

// GCPercent is the garbage collector's setting for a process that holds a Run. A large run is columns of plain
// numbers. They are cheap to mark, and would take twice their size under Go's default.
const GCPercent = 40

const (
	// A run gathers few records in its first briefRun. With briefGCPercent, a heap under 32 MB is left alone.
	briefRun       = 2 * time.Second
	briefGCPercent = 800
)

// CollectLater sets GCPercent once a run has turned out not to be brief. A small heap would be collected every few
// steps, on a core that a rank may need.
func CollectLater() {
	debug.SetGCPercent(briefGCPercent)
	time.AfterFunc(briefRun, func() { debug.SetGCPercent(GCPercent) })
}
