package accept

import (
	"cmp"
	"fmt"
	"strconv"

	"commbench/harness/accept/claim"
	"commbench/harness/accept/ports"
	"commbench/harness/accept/verdict"
	"commbench/harness/notation"
	"commbench/results"
	"commbench/results/words"
)

const (
	checkCable = "Check its cable, port and negotiated speed."
	checkSlot  = "Reseat the adapter, and check its slot, its riser and the firmware's PCIe settings."
	checkRDMA  = "Check that the library was built for this fabric, and then the verbs devices, " +
		"the driver and the locked-memory limit."
)

// properties has, for each thing that the hosts should agree on, its name, its unit and the remedy.
var properties = map[verdict.Property]struct{ name, unit, next string }{
	verdict.Library:   {name: "MPI library", next: "Install and load the same build on every host."},
	verdict.Transport: {name: "transport", next: "Check the RDMA port, its driver and the locked-memory limit."},
	verdict.State: {
		name: "state",
		next: "For a port that is down, check its cable and switch port. " +
			"For a missing one, check its adapter and driver.",
	},
	verdict.MTU:       {name: "MTU", next: "Set the same MTU on every host and switch port."},
	verdict.LinkSpeed: {name: "link speed", unit: " Mbit/s", next: checkCable},
	verdict.LinkWidth: {name: "link width", unit: "X", next: "Reseat or replace the cable: a lane is down."},
	verdict.PCIe:      {name: "PCIe link", next: checkSlot},
}

func (w wording) describePorts(f claim.Finding) text {
	switch cause := f.Cause.(type) {
	case verdict.OnRail:
		t := wording{Verdict: cause.Verdict, run: cause.Run}.describe(cause.Finding)
		t.message = "with only port " + f.Port + " in use, " + t.message
		return t
	case verdict.Disagreement:
		return disagreement(cause)
	case ports.Errors:
		return portErrors(cause)
	case ports.StuckCounters:
		return text{
			message: fmt.Sprintf("port %s of %s has error counters that are stuck at their maximum: %s.",
				cause.Port, notation.Compress(f.Suspects), cause.Counters),
			next: "The link has had many errors, and new ones cannot show. Reset the counters with perfquery -R, " +
				"and run again.",
		}
	case verdict.WrongMTU:
		return text{
			message: fmt.Sprintf("the MTU of %s is %s, and the spec demands %d.",
				notation.Compress(f.Hosts), words.List(cause.Found, strconv.Itoa), w.Limits.MTU),
			next: "Set it on the interfaces that carry MPI's traffic.",
		}
	case verdict.FallBack:
		return w.fallBack(cause)
	case verdict.NarrowPCIe:
		return text{
			message: fmt.Sprintf("on most hosts, port %s has %s, which carries about %d of the port's %d Mbit/s.",
				cause.Port.Name, ports.PCIeName(cause.Port), ports.UsableMbit(cause.Port), cause.Port.Mbit),
			next: "If the hosts were not designed that way, check the slots and the firmware's PCIe settings.",
		}
	case verdict.BelowPortSpeed:
		return belowPortSpeed(cause)
	}
	return text{}
}

func disagreement(cause verdict.Disagreement) text {
	property := properties[cause.Property]
	values := words.List(cause.Values, func(shared verdict.SharedValue) string {
		return shared.Value + property.unit + " on " + notation.Compress(shared.Hosts)
	})
	subject := "their " + property.name
	if cause.Port != "" {
		subject = "the " + property.name + " of port " + cause.Port
	}
	t := text{message: fmt.Sprintf("the hosts differ in %s: %s.", subject, values), next: property.next}
	switch {
	case cause.Unused:
		t.message += " MPI does not use that port."
	case cause.Ample:
		t.message += " That does not hold the port back."
	}
	return t
}

func listRises(rises []ports.CounterRise) string {
	return words.List(rises, func(r ports.CounterRise) string { return fmt.Sprintf("%s +%d", r.Counter, r.Rise) })
}

func portErrors(cause ports.Errors) text {
	rises := listRises(cause.Rises)
	t := text{
		message: fmt.Sprintf("port %s of %s counted errors during the run: %s.", cause.Port, cause.Host, rises),
		next:    "Reseat or replace its cable and transceiver, or try another switch port.",
	}
	switch {
	case cause.Allowed:
		t.message += " A link within its specification could have that many."
		t.next = "Watch whether the counter goes on rising."
	case !cause.Used:
		t.message += " It counted none of MPI's bytes."
	}
	return t
}

func (w wording) fallBack(cause verdict.FallBack) text {
	return text{
		message: fmt.Sprintf("the library has fallen back to TCP: the bytes went over %s, while %s is active.",
			namePort(cause.Used), namePort(cause.PassedOver)),
		next: checkRDMA + " If you do want to test TCP, set " + w.Choice.HowToChooseTCP() + ".",
	}
}

// namePort names a port with its kind and speed, as in "the 200 Gbit/s InfiniBand port mlx5_0:1".
func namePort(port results.Port) string {
	kind := cmp.Or(string(port.Fabric), "RDMA") + " port"
	if !port.RDMA {
		kind = cmp.Or(string(port.Fabric), "Ethernet") + " interface"
	}
	if port.Mbit > 0 {
		kind = fmt.Sprint(float64(port.Mbit)/1000, " Gbit/s ", kind)
	}
	return "the " + kind + " " + port.Name
}

func belowPortSpeed(cause verdict.BelowPortSpeed) text {
	limit := "that the ports report"
	if ports.HeldBackByPCIe(cause.Port) {
		limit = "that " + ports.PCIeName(cause.Port) + " allows"
	}
	return slowCluster(fmt.Sprintf("the best link carries %s MB/s, %s of the %d Mbit/s %s",
		words.Number(cause.BestMBPerS), words.Percent(cause.Share), ports.UsableMbit(cause.Port), limit))
}
