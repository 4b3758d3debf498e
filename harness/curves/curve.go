// Package curves judges what a sweep measured. A curve is one kernel on one team of ranks, over message sizes.
//
// The package gathers a run's points into curves, computes the figures that each kernel declares, and finds what
// spoilt them. The files named wording_*.go turn those judgements into the findings that several kinds of report
// share. Below it, package sweep plans the measurements, and package curvereport makes the report.
package curves

import (
	"cmp"
	"slices"

	"commbench/harness/curves/carrier"
	"commbench/harness/curves/jump"
	"commbench/kernels/catalog"
	"commbench/results"
)

// A Curve is one kernel on one team, over sizes and launches.
type Curve struct {
	ID
	// Declared is the kernel's declaration.
	Declared *catalog.Kernel
	// File tells the curve from those of other runs, if there are any.
	File string
	// Start and Team are those of the first launch. They are nil for another benchmark's curve.
	Start *results.Start
	Team  []int
	// Sizes are in rising order, and there is at least one.
	Sizes []*Size

	integrity    []*results.Integrity
	alternations []*results.Alternation
	// knownLinkLoad is nil until it is first needed.
	knownLinkLoad *float64
}

// Imported reports whether another benchmark measured the curve.
func (c *Curve) Imported() bool { return c.Start == nil }

// Measured returns the curves that commbench measured itself.
func Measured(curves []*Curve) []*Curve {
	return slices.DeleteFunc(slices.Clone(curves), (*Curve).Imported)
}

// At returns one size of the curve, or nil if that size was not measured.
func (c *Curve) At(bytes int64) *Size {
	compare := func(s *Size, bytes int64) int { return cmp.Compare(s.Bytes, bytes) }
	if i, found := slices.BinarySearchFunc(c.Sizes, bytes, compare); found {
		return c.Sizes[i]
	}
	return nil
}

// Largest returns the curve's largest size.
func (c *Curve) Largest() *Size { return c.Sizes[len(c.Sizes)-1] }

// Launches is how many launches measured the curve's smallest size.
func (c *Curve) Launches() int { return len(c.Sizes[0].Points) }

// Metrics lists the figures that the curve's sizes may have, in the kernel's order.
// Another benchmark may print rates that the kernel does not declare, and those come last.
func (c *Curve) Metrics() []*catalog.Metric {
	metrics := slices.Clone(c.Declared.Metrics)
	if !c.Imported() {
		return metrics
	}
	for _, printed := range []*catalog.Metric{catalog.ByteRate, catalog.MessageRate, catalog.BusRate, catalog.Overlap} {
		if !c.Declared.Has(printed) {
			metrics = append(metrics, printed)
		}
	}
	return metrics
}

// Hosts names the hosts of a measured curve's team.
func (c *Curve) Hosts() []string { return results.HostsOf(c.Start, c.Team) }

// Distance says how far apart the two ranks of a pair within a host were. It is empty if that is not known.
func (c *Curve) Distance() results.Distance {
	if c.Imported() {
		return ""
	}
	return c.Start.Distance(c.Team)
}

// HasSeveralDistances reports whether the curve is one of those that its launch has for different distances.
func (c *Curve) HasSeveralDistances() bool {
	return c.Distance() != "" && len(c.Start.PairsWithinHost()) > 1
}

// hostOf returns the facts of a rank's host.
func (c *Curve) hostOf(rank int) results.Host { return c.Start.Hosts[c.Start.HostOf[rank]] }

// Carrier finds what carried a measured curve's bytes.
func (c *Curve) Carrier() carrier.Carrier {
	loads := make([]carrier.Load, len(c.Sizes))
	for i, s := range c.Sizes {
		loads[i] = carrier.Load{Bytes: s.Bytes, Window: s.Window(), Calls: s.Calls, Traffic: s.Traffic}
	}
	found := carrier.Identify(c.Locality, loads...).On(new(c.hostOf(c.Team[0])))
	found.OnGPUs = c.Declared.Support.CUDA
	return found
}

// Steps lists the steps in the curve that were confirmed to the byte, in rising order of size.
func (c *Curve) Steps() []jump.Gap { return jump.Confirmed(c.alternations) }

// Checked returns how many of the curve's messages were checked one by one, and the size of the largest.
func (c *Curve) Checked() (messages, largestBytes int64) {
	for _, record := range c.integrity {
		messages += record.Messages[0]
		largestBytes = max(largestBytes, record.Bytes)
	}
	return messages, largestBytes
}
