package claim

import "slices"

// A Gap is something that the run did not test.
type Gap struct {
	Kind GapKind
	// Blocks lists the checks that cannot pass because of it. A gap that blocks none is only mentioned.
	Blocks []Check
	// Hosts are those that it is about. The comment on each kind says what Name, Count and Total hold.
	Hosts        []string
	Name         string
	Count, Total int
	// Rail is the port on which it was not tested, if that is not so on all.
	Rail string
}

// A GapKind says what was not tested, and why.
type GapKind int

// The kinds of gap.
const (
	// TooFewHosts says that fewer than two hosts were heard from.
	TooFewHosts GapKind = iota
	// UnmeasuredHosts were not fully measured with any partner.
	UnmeasuredHosts
	// UnmeasuredPairs are Count of the Total pairs.
	UnmeasuredPairs
	// LastLaunchBroke and CutShort say that the run ended before its plan did.
	LastLaunchBroke
	CutShort

	// UnknownMTU says that the spec demands an MTU, and the hosts' traffic used no interface that has one.
	UnknownMTU
	// IdlePort says that the port Name is active and carried nothing.
	IdlePort
	// UncountedResends says that no counter would have shown a lost packet.
	UncountedResends
	// UncountedDrops says the same of drops under load, which the spec forbids.
	UncountedDrops
	// UncountedPort says that no port is known to have carried MPI's bytes and to count its errors.
	UncountedPort
	// StuckCounter says that such a port has an error counter that can rise no further.
	StuckCounter
	// UnknownInterface says that the interface Name had errors, and may lie beneath the port that MPI used.
	UnknownInterface
	// TooFewStreams says that Count streams a host did not fill its port, and cannot be expected to.
	TooFewStreams
	// SilentRail says that nothing could be measured on the port Name alone.
	SilentRail
	// UnsteeredRail says that the library did not keep to the port Name.
	UnsteeredRail

	// NoRetest says that the hosts looked bad in the check Name, and had no retest.
	NoRetest
	// CrowdedLinks are Count links that were slow beside others in the check Name. Total others were healthy alone.
	CrowdedLinks
	// UndecidedTrials says that the hosts looked a little slow, and their trials neither confirmed nor cleared them.
	UndecidedTrials
	// ScatteredStreams says that healthy streams vary by the share Name, which hides a host that is a little slow.
	ScatteredStreams
	// NoStallRetest says that the hosts stalled, and had no retest.
	NoStallRetest
	// StarvedStalls says that the host stalled only while its ranks waited for a processor.
	StarvedStalls

	// UnusedTopology says that the topology does not put the hosts on several switches.
	UnusedTopology
	// UnmeasuredUplink says that the uplink of the hosts, on the switch Name, was not measured or not confirmed.
	UnmeasuredUplink
	// NoGroups says that the spec limits the uplinks, and none is known.
	NoGroups
	// UntestedCables are Count of the Total cables between switches, which no measured path crossed.
	UntestedCables
	// UnroutedHosts have no path in the routes.
	UnroutedHosts
	// NoCableRetest says that Count cables looked bad, and had no retest. Name is the first of them.
	NoCableRetest
	// WrongRoutes says that the measurements contradict the routes.
	WrongRoutes
	// MissingLoad says that the kernel Name did not run under load.
	MissingLoad

	// FewChecked says that the hosts checked fewer than Count messages one by one.
	FewChecked
	// BatchesOnly says that the run is from a release that checked only the last message of each batch.
	BatchesOnly

	// UnmetLimit says that the limit Name was not measured on all hosts, or was missed and had no retest.
	UnmetLimit
	// NotInBaseline says that the baseline has no figures of the hosts.
	NotInBaseline
	// TooUnsteady says that the streams vary too much to show a loss of the share Name.
	TooUnsteady
	// NoBaselineLinks says that the baseline measured too many links to keep them.
	NoBaselineLinks
	// ShortWatch says that a burn-in watched for only Count of its Total seconds.
	ShortWatch
	// NoNetwork says that one host was checked by itself, and NoSharedMemory that its ranks measured nothing.
	NoNetwork
	NoSharedMemory

	// GapKinds is the number of kinds.
	GapKinds
)

// Blocking returns the gap, with those checks kept from passing.
func (g Gap) Blocking(checks ...Check) Gap {
	g.Blocks = checks
	return g
}

// Keeps reports whether the gap keeps a check from passing.
func (g Gap) Keeps(check Check) bool { return slices.Contains(g.Blocks, check) }
