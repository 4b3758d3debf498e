package carrier

import (
	"fmt"
	"strings"

	"commbench/results"
	"commbench/results/words"
)

// Name is the carrier in a table's cell, such as "eth0" or "shared memory".
func (c Carrier) Name() string {
	switch c.Kind {
	case SharedMemory:
		return c.withinHost()
	case Network:
		return c.portNames()
	case SharedMemoryThenNetwork:
		return c.withinHost() + " and " + c.portNames()
	}
	return "unknown"
}

// Phrase completes a sentence that begins "The ranks talk".
func (c Carrier) Phrase() string {
	switch c.Kind {
	case TooLittleTraffic:
		return "with too little traffic to tell what carried it"
	case SharedMemory:
		return "through " + c.withinHost() + " (no interface carried the bytes)"
	case Network:
		return c.overPorts()
	case SharedMemoryThenNetwork:
		return fmt.Sprintf("through %s, and from %s on %s", c.withinHost(), words.Bytes(c.FromBytes), c.overPorts())
	}
	return "over a path that no interface or RDMA port counts"
}

func (c Carrier) withinHost() string {
	if c.OnGPUs {
		return "GPU copies or shared memory"
	}
	return "shared memory"
}

func (c Carrier) portNames() string { return strings.Join(c.Ports, " and ") }

func (c Carrier) overPorts() string {
	if c.portNames() == results.Loopback {
		return "over loopback (lo)"
	}
	if c.Fabric != "" {
		return fmt.Sprintf("over %s (%s)", c.Fabric, c.portNames())
	}
	return "over " + c.portNames()
}
