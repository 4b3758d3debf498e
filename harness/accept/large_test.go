package accept_test

import (
	"runtime/debug"
	"strconv"
	"testing"

	"github.com/prometheus/procfs"

	"commbench/harness/session"
	"commbench/results/report"
)

func TestLargeClusters(t *testing.T) {
	const mostMemory = 2e9
	usualGCPercent := debug.SetGCPercent(session.GCPercent)
	defer debug.SetGCPercent(usualGCPercent)
	for _, hosts := range []int{400, 4000} {
		t.Run(strconv.Itoa(hosts), func(t *testing.T) {
			if hosts > 400 && testing.Short() {
				t.Skip("it takes a while")
			}
			f := &fabric{
				Hosts:          hosts,
				HostsPerSwitch: 20,
				Seed:           1,
				Sends:          factors{17: 0.5, 230: 0.8},
				Receives:       factors{230: 0.8},
				Loss:           factors{301: 0.001},
				Links:          map[[2]int]float64{{5, 390}: 0.6},
				Uplinks:        factors{7: 0.5},
				Dead:           []int{99},
			}
			expect(t, judge(t, f, planner{}), report.Fail,
				"slow-host:n0017", "slow-host:n0230", "packet-loss:n0301",
				"slow-link:?n[0005,0390]", "slow-link:?n[0140-0159]", "unreachable:n0099")
			peak := peakMemory(t)
			t.Logf("peak memory %d MB", peak/1e6)
			if peak > mostMemory {
				t.Error("that is over 2 GB")
			}
		})
	}
}

func peakMemory(t *testing.T) uint64 {
	t.Helper()
	self, err := procfs.Self()
	if err != nil {
		t.Fatal(err)
	}
	status, err := self.NewStatus()
	if err != nil {
		t.Fatal(err)
	}
	return status.VmHWM
}
