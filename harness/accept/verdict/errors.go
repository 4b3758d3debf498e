package verdict

import (
	"commbench/harness/accept/claim"
	"commbench/harness/accept/ports"
	"commbench/results"
	"commbench/results/report"
)

func (j *judge) judgeErrors(n *ports.Node, port results.Port) {
	// A bond or a VLAN repeats the errors of the ports beneath it.
	if port.Lower != nil || (!ports.IsReal(port) && !n.Uses(port)) {
		return
	}
	cause := n.ErrorsOf(port)
	if cause.Rises == nil {
		return
	}
	f := claim.Warning(claim.CheckErrors, report.LinkErrors, cause).Suspecting(n.Name)
	if cause.Used && !cause.Allowed {
		f = claim.Failure(claim.CheckErrors, report.LinkErrors, cause).Blaming(n.Name)
	}
	f.Port = port.Name
	j.find(f)
	if !cause.Used && !cause.Allowed && mayLieBeneath(port, n.Carrier) {
		j.leave(claim.Gap{Kind: claim.UnknownInterface, Name: port.Name, Hosts: []string{n.Name}}, claim.CheckErrors)
	}
}

// mayLieBeneath reports whether an interface may be that of an RDMA port of which the file says too little.
func mayLieBeneath(port, carrier results.Port) bool {
	return carrier.RDMA && carrier.Fabric == "" && !port.RDMA && port.Mbit == carrier.Mbit
}
