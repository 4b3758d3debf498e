package launch

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"commbench/harness/plan"
	"commbench/mpibind/locate"
)

// Run with -race: the readers of a launcher that never started must not meet its clearing up.
func TestALauncherThatCannotStart(t *testing.T) {
	for range 20 {
		if _, err := (&Side{launcher: "/no/such/launcher"}).start(plan.Even(nil, 2), true, "true"); err == nil {
			t.Fatal("it started")
		}
	}
}

func TestARollCallEndsHoweverManyHostsAreSilent(t *testing.T) {
	var hosts []string
	for i := range 10000 {
		hosts = append(hosts, fmt.Sprint("n", i))
	}
	silent := filepath.Join(t.TempDir(), "mpiexec")
	if err := os.WriteFile(silent, []byte("#!/bin/sh\nexec sleep 60\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	supervisor, side := &Supervisor{Timeout: 200 * time.Millisecond}, &Side{launcher: silent}
	if asked := len(supervisor.rollCall(t.Context(), side, hosts)); asked == 0 || asked > 32 {
		t.Errorf("%d hosts were asked", asked)
	}
	over, cancel := context.WithCancel(t.Context())
	cancel()
	if asked := len(supervisor.rollCall(over, side, hosts)); asked != 0 {
		t.Errorf("%d hosts were asked past the time limit", asked)
	}
}

func TestALoginNameReachesTheLauncher(t *testing.T) {
	for kind, want := range map[locate.LauncherKind]string{
		locate.Hydra: "a:2 user=me\nb:2\n", locate.OpenRTE: "me@a slots=2\nb slots=2\n",
	} {
		side := Side{kind: kind, Users: map[string]string{"a": "me"}}
		if got := side.hostfile(plan.Even([]string{"a", "b"}, 2)); got != want {
			t.Error(got)
		}
	}
}

func TestRepeatedErrorsAreCountedAndShownAFewTimes(t *testing.T) {
	n, log := newNoise(), &strings.Builder{}
	for i := range 94 {
		n.add(fmt.Sprintf("[host:%d] Read -1, expected %d, errno = 1", 100+i%2, 1<<(i%20)))
	}
	n.add("Warning: Permanently added 'node01' to the list of known hosts.")
	records := n.flush(log)
	if len(records) != 1 || records[0].Complaint.Lines != 94 || strings.Count(log.String(), "Read -1") != shownAlike {
		t.Error(records, log)
	}
}
