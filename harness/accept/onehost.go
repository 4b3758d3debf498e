package accept

import (
	"fmt"
	"slices"
	"time"

	"commbench/harness/accept/claim"
	"commbench/harness/accept/onehost"
	"commbench/harness/accept/ports"
	"commbench/results"
	"commbench/results/report"
	"commbench/results/words"
)

func (w wording) oneHostHeadline() []string {
	if len(w.Nodes) == 0 {
		return []string{"The host was not checked: its ranks did not start."}
	}
	lines := []string{w.Nodes[0].Name + " was checked by itself: its ports, their counters and its shared memory."}
	if latencyUs, mbPerS := onehost.SharedMemory(w.run); mbPerS > 0 {
		lines = append(lines, fmt.Sprintf("Shared memory carries %s MB/s, with a latency of %s.",
			words.Number(mbPerS), words.Duration(latencyUs)))
	}
	return lines
}

func (w wording) describeOneHost(f claim.Finding) text {
	switch cause := f.Cause.(type) {
	case onehost.NoActivePort:
		return text{
			message: fmt.Sprintf("all the RDMA ports of %s are down: %s.", f.Hosts[0], words.Names(cause.Ports)),
			next:    "Check its cable and switch port, and that a subnet manager is running.",
		}
	case onehost.NarrowSlot:
		return text{
			message: fmt.Sprintf("port %s of %s has %s, which carries about %d of the port's %d Mbit/s.",
				f.Port, f.Hosts[0], ports.PCIeName(cause.Port), ports.UsableMbit(cause.Port), cause.Port.Mbit),
			next: checkSlot,
		}
	case onehost.SlowerPort:
		return text{
			message: fmt.Sprintf("port %s of %s runs at %d Mbit/s, and its port %s at %d.",
				f.Port, f.Hosts[0], cause.Port.Mbit, cause.Sibling.Name, cause.Sibling.Mbit),
			next: "If they should be alike, check its cable. With --baseline, a port that has changed fails.",
		}
	case onehost.OldErrors:
		return text{
			message: fmt.Sprintf("port %s of %s has counted errors in the %s since the host started: %s.",
				f.Port, f.Hosts[0], cause.Uptime.Round(time.Minute), listRises(cause.Rises)),
			next: "If the cause has been mended, reset the counters. Otherwise reseat or replace its cable.",
		}
	case onehost.DamagedData:
		return text{
			message:  "data arrived wrong through the shared memory of " + f.Hosts[0] + ".",
			evidence: []string{cause.Fault.Message},
			next:     "Run no job there. Test its memory, and try another MPI build.",
		}
	case onehost.FullShm:
		return text{
			message: fmt.Sprintf("/dev/shm on %s has only %s free.", f.Hosts[0], words.Volume(cause.FreeBytes)),
			next:    "Remove what earlier jobs have left there, or make it larger.",
		}
	}
	return text{}
}

func (w wording) oneHostSections() []report.Section {
	if !w.run.Header.Acceptance.OneHost || len(w.Nodes) == 0 {
		return nil
	}
	n := w.Nodes[0]
	columns := []report.Column[results.Port]{
		{Name: "port", Cell: func(p results.Port) any { return p.Name }},
		{Name: "state", Cell: func(p results.Port) any { return portState(p) }},
		{Name: "judged", Cell: func(p results.Port) any { return report.CellIf(n.Uses(p), "yes") }},
	}
	return []report.Section{{Title: "Ports", Table: report.TableOf(columns, slices.Values(n.Ports))}}
}
