package plan

import (
	"fmt"
	"math"

	"github.com/docker/go-units"

	"commbench/kernels/catalog"
	"commbench/results"
)

// budgeted returns the step, or a Skip in its place if its buffers would not fit.
// Deciding here, before any rank hears of the step, is what makes all ranks agree.
// Buffers may take half of what is available: libraries allocate as much again inside a collective.
func budgeted(start *results.Start, step Step) Step {
	kernel := catalog.Find(step.Kernel)
	skip := func(reason string, values ...any) Step {
		return Step{Skip: &results.Skip{Kernel: step.Kernel, Ranks: len(step.Teams[0]), Bytes: step.Bytes, Reason: fmt.Sprintf(reason, values...)}}
	}
	if element := catalog.FindType(step.Type); step.Bytes%int64(element.Size) != 0 {
		return skip("a %s has %d bytes", element.Name, element.Size)
	}
	needs := map[string]int64{}
	for _, team := range step.Teams {
		need := func(rank int) (total, largest int64) {
			send, receive := kernel.Memory(step.Variant, catalog.Place{Rank: rank, Ranks: len(team), Root: step.Root}, step.Bytes)
			return send + receive, max(send, receive)
		}
		ofRoot, largest := need(step.Root)
		ofOthers, _ := need((step.Root + len(team) - 1) % len(team))
		if kernel.Collective() && largest > math.MaxInt32 {
			return skip("a rank's buffer would pass 2 GiB, where MPI libraries overflow")
		}
		for i, rank := range team {
			if needs[start.Hosts[start.HostOf[rank]].Machine] += ofOthers; i == step.Root {
				needs[start.Hosts[start.HostOf[rank]].Machine] += ofRoot - ofOthers
			}
		}
	}
	for _, host := range start.Hosts {
		if need := needs[host.Machine]; need > host.Memory/2 {
			return skip("the buffers would take over half of the %s of memory available on %s", units.BytesSize(float64(host.Memory)), host.Name)
		}
	}
	return step
}
