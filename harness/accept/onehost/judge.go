package onehost

import (
	"slices"
	"time"

	"commbench/harness/accept/claim"
	"commbench/harness/accept/ports"
	"commbench/results"
	"commbench/results/report"
)

// Checks are those that one host can pass.
var Checks = []claim.Check{
	claim.CheckContact, claim.CheckPorts, claim.CheckErrors, claim.CheckSharedMemory, claim.CheckIntegrity,
	claim.CheckLimits, claim.CheckBaseline,
}

// leastFreeShm is the room in /dev/shm that the libraries want for even a few ranks.
const leastFreeShm = 32 << 20

// The causes.
type (
	// NoActivePort says that the host has adapters for a fabric that serves nothing but MPI and storage,
	// and that all their Ports are down.
	NoActivePort struct{ Ports []string }
	// A NarrowSlot keeps an adapter from the PCIe link that it could have, and from its port's rate.
	NarrowSlot struct{ Port results.Port }
	// A SlowerPort has a lower rate than a Sibling of the same kind.
	SlowerPort struct{ Port, Sibling results.Port }
	// OldErrors are more than a link should have had since the host started.
	OldErrors struct {
		ports.Errors
		Uptime time.Duration
	}
	// DamagedData was copied wrongly between two of the host's ranks.
	DamagedData struct{ Fault *results.Fault }
	// FullShm says that /dev/shm has only FreeBytes left.
	FullShm struct{ FreeBytes int64 }
)

// Judge takes every active port with an adapter to be one that MPI may use, and marks it so in the host's node.
func Judge(run *results.Run, nodes []*ports.Node) (findings []claim.Finding, gaps []claim.Gap) {
	gaps = []claim.Gap{{Kind: claim.NoNetwork}}
	if _, mbPerS := SharedMemory(run); mbPerS == 0 || run.Last().Integrity == nil {
		gap := claim.Gap{Kind: claim.NoSharedMemory}
		gaps = append(gaps, gap.Blocking(claim.CheckSharedMemory, claim.CheckIntegrity))
	}
	if len(nodes) == 0 {
		return nil, append(gaps, claim.Gap{Kind: claim.LastLaunchBroke}.Blocking(Checks...))
	}
	n := nodes[0]
	markUsed(n)
	findings = slices.Concat(portFindings(n), errorFindings(n), memoryFindings(run, n))
	for i := range findings {
		findings[i].Hosts = []string{n.Name}
	}
	stuck, blind := ports.JudgeStuckCounters(nodes)
	if slices.ContainsFunc(n.Used, func(name string) bool { return n.Port(name).NoErrorCounters }) {
		gaps = append(gaps, claim.Gap{Kind: claim.UncountedPort, Hosts: []string{n.Name}}.Blocking(claim.CheckErrors))
	}
	return append(findings, stuck...), append(gaps, blind...)
}

// markUsed takes the RDMA ports and what lies beneath them, or else the fastest interfaces.
// The others are probably for management.
func markUsed(n *ports.Node) {
	active := slices.DeleteFunc(slices.Clone(n.Ports), func(p results.Port) bool { return p.Down })
	n.Used = nil
	n.Carrier = results.Port{}
	for _, port := range active {
		if n.Carrier.Name == "" || ports.IsBetterCarrier(port, n.Carrier) {
			n.Carrier = port
		}
	}
	for _, port := range active {
		if port.RDMA == n.Carrier.RDMA && (port.RDMA || port.Mbit == n.Carrier.Mbit) && port.Name != results.Loopback {
			n.Used = append(n.Used, port.Name)
			n.Used = append(n.Used, n.Beneath(port)...)
		}
	}
}

func onPort(f claim.Finding, port results.Port) claim.Finding {
	f.Port = port.Name
	return f
}

// portFindings says nothing of a port that is down beside an active one, since many adapters have a spare.
func portFindings(n *ports.Node) (findings []claim.Finding) {
	var down []string
	for _, port := range n.Ports {
		switch {
		case port.Down && port.RDMA && !port.Fabric.OnEthernet():
			down = append(down, port.Name)
		case !port.Down && n.Uses(port) && port.RDMA == n.Carrier.RDMA:
			findings = append(findings, rateFindings(port, n.Carrier)...)
		}
	}
	if down != nil && !n.Carrier.RDMA {
		findings = append(findings, claim.Failure(claim.CheckPorts, report.Unreachable, NoActivePort{down}))
	}
	return findings
}

// rateFindings judges a port by its own PCIe link, and by the host's fastest port.
func rateFindings(port, fastest results.Port) (findings []claim.Finding) {
	if ports.HeldBackByPCIe(port) && port.PCIe != port.MaxPCIe {
		findings = append(findings, onPort(claim.Failure(claim.CheckPorts, report.Mismatch, NarrowSlot{port}), port))
	}
	if port.Fabric == fastest.Fabric && port.Mbit < fastest.Mbit {
		cause := SlowerPort{Port: port, Sibling: fastest}
		findings = append(findings, onPort(claim.Warning(claim.CheckPorts, report.Mismatch, cause), port))
	}
	return findings
}

// errorFindings only warns of the errors from before the run, since their cause may have been mended.
func errorFindings(n *ports.Node) (findings []claim.Finding) {
	uptime := time.Duration(n.UptimeS * float64(time.Second))
	sinceStart := ports.Node{Host: n.Host, Counters: n.Errors, Watched: uptime, Used: n.Used}
	for _, port := range n.Ports {
		if !n.Uses(port) || port.Lower != nil {
			continue
		}
		if rising := n.ErrorsOf(port); !rising.Allowed {
			findings = append(findings, onPort(claim.Failure(claim.CheckErrors, report.LinkErrors, rising), port))
		} else if old := sinceStart.ErrorsOf(port); !old.Allowed && port.Stuck == nil {
			cause := OldErrors{Errors: old, Uptime: uptime}
			findings = append(findings, onPort(claim.Warning(claim.CheckErrors, report.LinkErrors, cause), port))
		}
	}
	return findings
}

func memoryFindings(run *results.Run, n *ports.Node) []claim.Finding {
	for _, fault := range run.Last().Faults {
		if fault.Kind == results.FaultCorruption {
			return []claim.Finding{claim.Failure(claim.CheckIntegrity, report.Corruption, DamagedData{fault})}
		}
	}
	if n.FreeShm != nil && *n.FreeShm < leastFreeShm {
		return []claim.Finding{claim.Warning(claim.CheckSharedMemory, report.Transport, FullShm{*n.FreeShm})}
	}
	return nil
}
