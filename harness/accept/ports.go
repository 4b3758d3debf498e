package accept

import (
	"fmt"
	"strconv"

	"commbench/harness/accept/verdict"
	"commbench/harness/notation"
	"commbench/results/words"
)

const checkCable = "Check its cable, port and negotiated speed."

// properties has, for each thing that the hosts should agree on, its name, its unit and the remedy.
var properties = map[verdict.Property]struct{ name, unit, next string }{
	verdict.Library:   {name: "MPI library", next: "Install and load the same build on every host."},
	verdict.Transport: {name: "transport", next: "Check the RDMA port, its driver and the locked-memory limit."},
	verdict.MTU:       {name: "MTU", next: "Set the same MTU on every host and switch port."},
	verdict.LinkSpeed: {name: "link speed", unit: " Mbit/s", next: checkCable},
	verdict.LinkWidth: {name: "link width", unit: "X", next: "Reseat or replace the cable: a lane is down."},
}

func (w wording) describePorts(f verdict.Finding) text {
	switch cause := f.Cause.(type) {
	case verdict.Disagreement:
		return disagreement(cause)
	case verdict.PortErrors:
		return portErrors(cause)
	case verdict.WrongMTU:
		return text{
			message: fmt.Sprintf("the MTU of %s is %s, and the spec demands %d.",
				notation.Compress(f.Hosts), words.List(cause.Found, strconv.Itoa), w.Limits.MTU),
			next: "Set it on the interface that carries MPI's traffic.",
		}
	case verdict.BelowPortSpeed:
		return slowCluster(fmt.Sprintf("the best link carries %s MB/s, %s of the %d Mbit/s that the ports report",
			words.Number(cause.BestMBPerS), words.Percent(cause.Share), cause.PortMbit))
	}
	return text{}
}

func disagreement(cause verdict.Disagreement) text {
	property := properties[cause.Property]
	values := words.List(cause.Values, func(shared verdict.SharedValue) string {
		return shared.Value + property.unit + " on " + notation.Compress(shared.Hosts)
	})
	return text{
		message: fmt.Sprintf("the hosts differ in their %s: %s.", property.name, values),
		next:    property.next,
	}
}

func portErrors(cause verdict.PortErrors) text {
	rises := words.List(cause.Rises, func(r verdict.CounterRise) string {
		return fmt.Sprintf("%s +%d", r.Counter, r.Rise)
	})
	t := text{
		message: fmt.Sprintf("port %s of %s counted errors during the run: %s.", cause.Port, cause.Host, rises),
		next:    "Reseat or replace its cable and transceiver, or try another switch port.",
	}
	if !cause.Used {
		t.message += " MPI did not use that port."
	}
	return t
}
