package ports

import (
	"fmt"

	"commbench/results"
)

// PCIeMbit returns how much data a PCIe link carries in each direction, or 0 if it is not known.
func PCIeMbit(link results.PCIeLink) int64 {
	mbit := 1000 * link.GTPerS * float64(link.Lanes) * pcieEfficiency
	if link.GTPerS <= slowCodingGTPerS {
		mbit *= slowCoding
	}
	return int64(mbit)
}

// HeldBackByPCIe reports whether a port's adapter cannot pass the port's rate to its host.
func HeldBackByPCIe(port results.Port) bool {
	limit := PCIeMbit(port.PCIe)
	return limit > 0 && limit < port.Mbit
}

// UsableMbit returns the lower of a port's rate and its PCIe limit, or 0 if it has no real rate.
func UsableMbit(port results.Port) int64 {
	if HeldBackByPCIe(port) {
		return PCIeMbit(port.PCIe)
	}
	return port.Mbit
}

// PCIeName names a port's PCIe link, such as "PCIe x8 of x16 at 16 GT/s". It is empty for an unknown link.
func PCIeName(port results.Port) string {
	link, best := port.PCIe, port.MaxPCIe
	if link.Lanes == 0 {
		return ""
	}
	width := fmt.Sprint("x", link.Lanes)
	if link.Lanes < best.Lanes {
		width += fmt.Sprint(" of x", best.Lanes)
	}
	speed := fmt.Sprint(link.GTPerS)
	if link.GTPerS < best.GTPerS {
		speed += fmt.Sprint(" of ", best.GTPerS)
	}
	return fmt.Sprintf("PCIe %s at %s GT/s", width, speed)
}
