// Package claim has the three things that the judges of an acceptance say: the checks, what they found, and what they
// could not test. They are values, and package accept words them.
package claim

import (
	"slices"
	"time"

	"commbench/results/report"
)

// A Check is one thing that an acceptance tests. Its value is its name in JUnit's output.
type Check string

// The checks.
const (
	CheckContact      Check = "contact"
	CheckAgreement    Check = "hosts agree"
	CheckLatency      Check = "latency"
	CheckBandwidth    Check = "bandwidth"
	CheckLoss         Check = "packet loss"
	CheckErrors       Check = "link errors"
	CheckUplinks      Check = "uplinks"
	CheckCables       Check = "cables"
	CheckLoad         Check = "load"
	CheckIntegrity    Check = "data integrity"
	CheckLimits       Check = "limits"
	CheckBaseline     Check = "baseline"
	CheckBurnIn       Check = "burn-in"
	CheckPorts        Check = "ports"
	CheckSharedMemory Check = "shared memory"
)

// Checks lists those of a cluster, in the order of a report.
var Checks = []Check{
	CheckContact, CheckAgreement, CheckLatency, CheckBandwidth, CheckLoss,
	CheckErrors, CheckUplinks, CheckCables, CheckLoad, CheckIntegrity,
	CheckLimits, CheckBaseline, CheckBurnIn,
}

// A Finding is something that was seen.
type Finding struct {
	Check    Check
	Kind     report.FindingKind
	Severity report.Severity
	// Hosts are confirmed culprits. The ends of a bad link, and the hosts behind a bad uplink, are Suspects.
	Hosts, Suspects []string
	// Port is the port of those hosts that is at fault, and Cables are the cables that are, where that is known.
	Port   string
	Cables []string
	Cause  Cause
	// From and To bound the time in which a burn-in saw it.
	From, To time.Time
	// Because is another finding that explains this one, or nil.
	Because *Finding
}

// A Cause says what was seen, with its figures. It has one of a judge's types, such as verdict.DeadHost.
type Cause any

// Fails reports whether the finding fails its check.
func (f Finding) Fails() bool { return f.Severity == report.SeverityFail }

// Failure makes a finding that fails its check.
func Failure(check Check, kind report.FindingKind, cause Cause) Finding {
	return Finding{Check: check, Kind: kind, Severity: report.SeverityFail, Cause: cause}
}

// Warning makes a finding that does not.
func Warning(check Check, kind report.FindingKind, cause Cause) Finding {
	return Finding{Check: check, Kind: kind, Severity: report.SeverityWarn, Cause: cause}
}

// Note makes a finding that is no fault.
func Note(check Check, kind report.FindingKind, cause Cause) Finding {
	return Finding{Check: check, Kind: kind, Severity: report.SeverityInfo, Cause: cause}
}

// Blaming returns the finding with those culprits.
func (f Finding) Blaming(names ...string) Finding {
	f.Hosts = names
	return f
}

// Suspecting returns the finding with those suspects.
func (f Finding) Suspecting(names ...string) Finding {
	f.Suspects = names
	return f
}

// Repeats reports whether two findings say the same of the same hosts and cables.
func (f Finding) Repeats(other Finding) bool {
	return f.Kind == other.Kind && f.Severity == other.Severity && slices.Equal(f.Cables, other.Cables) &&
		(f.Cables != nil || slices.Equal(f.Hosts, other.Hosts) && slices.Equal(f.Suspects, other.Suspects))
}

// Outcome says how a check ends, given all the findings and gaps.
func Outcome(check Check, findings []Finding, gaps []Gap) report.Verdict {
	switch {
	case slices.ContainsFunc(findings, func(f Finding) bool { return f.Check == check && f.Fails() }):
		return report.Fail
	case slices.ContainsFunc(gaps, func(gap Gap) bool { return gap.Keeps(check) }):
		return report.Incomplete
	}
	return report.Pass
}
