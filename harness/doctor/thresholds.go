package doctor

import "time"

const (
	// neededCores is one core for each rank of a ping-pong. Ranks poll, so two on one core would take turns.
	neededCores = 2
	// busySpan is how long the host's load is watched. That is 20 of the kernel's ticks, enough to count whole cores.
	busySpan = 200 * time.Millisecond
	// leastLockedBytes is what an RDMA transport may need to pin. The usual default of a few megabytes is far less.
	leastLockedBytes = 1 << 30
)

// poorClocks are the clock sources that take about a microsecond to read, or that tick only every millisecond.
var poorClocks = []string{"hpet", "acpi_pm", "jiffies"}
