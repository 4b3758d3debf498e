package wire

import (
	"fmt"
	"time"

	"commbench/results"
)

// A Phase is what a rank is doing.
type Phase string

// The phases.
const (
	Starting   Phase = "starting"
	Contacting Phase = "contacting"
	Measuring  Phase = "measuring"
	Idle       Phase = "idle"
)

// A Status is a rank's sign of life. It is short enough to be one frame.
type Status struct {
	Rank  int
	Host  string
	Phase Phase
	// Stuck is how long it has made no progress.
	Stuck time.Duration `json:",omitempty"`
	// Failure is a partner that first contact did not reach. Blocked says that MPI never returned from trying it.
	Failure *results.ContactFailure `json:",omitempty"`
	Blocked bool                    `json:",omitempty"`
	// Error is why the rank gives up. Damaged says that this is because its bookkeeping arrived wrong.
	Error   string `json:",omitempty"`
	Damaged bool   `json:",omitempty"`
	// Surroundings come with a rank's first status, since MPI may never get far enough to carry them.
	Surroundings *Surroundings `json:",omitempty"`
}

// Fault turns a status that has an Error into the fault that ends the launch.
func (s Status) Fault() *results.Fault {
	message := fmt.Sprintf("on %s: %s", s.Host, s.Error)
	if s.Damaged {
		return &results.Fault{Kind: results.FaultCorruption, Message: message}
	}
	return &results.Fault{Kind: results.FaultLaunch, Message: message}
}

// Surroundings are the facts of a host that can explain why MPI does not start.
type Surroundings struct {
	// Addresses maps a few of the host's addresses to their interfaces.
	Addresses map[string]string
	// FreeShm is the room in /dev/shm, or nil.
	FreeShm *int64
}
