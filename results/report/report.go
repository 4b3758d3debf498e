package report

import (
	"commbench/results"
)

// A Report is what analysis says of a run. Renderers lay it out and compute nothing.
type Report struct {
	Title string       `json:"title"`
	Kind  results.Kind `json:"kind"`
	// Verdict is set by an acceptance or a gate.
	Verdict  Verdict `json:"verdict,omitempty"`
	Complete bool    `json:"complete"`
	// Headline answers the user's question, and stands first.
	Headline []string  `json:"headline,omitempty"`
	Findings []Finding `json:"findings"`
	Untested []string  `json:"untested,omitempty"`
	// GoodHosts and BadHosts are in Slurm's notation. A host in doubt is in neither.
	GoodHosts *string   `json:"good_hosts,omitempty"`
	BadHosts  *string   `json:"bad_hosts,omitempty"`
	Sections  []Section `json:"sections,omitempty"`
	// Conclusions end the report.
	Conclusions []string `json:"conclusions,omitempty"`
	// About says how the run was made.
	About []Fact `json:"about,omitempty"`
	// Data is the one table that CSV prints and JSON has as "rows".
	Data Table `json:"-"`
	// Checks are what JUnit lists.
	Checks []Check `json:"-"`
	// OSU holds the curves by OSU's definition of the figure.
	OSU []OSUCurve `json:"-"`
}

// A Verdict is the outcome of an acceptance or a gate.
type Verdict string

// The verdicts.
const (
	Pass       Verdict = "pass"
	Fail       Verdict = "fail"
	Incomplete Verdict = "incomplete"
)

// Severity grades a finding.
type Severity string

// The severities.
const (
	SeverityFail Severity = "fail"
	SeverityWarn Severity = "warn"
	SeverityInfo Severity = "info"
)

// FindingKind is the machine-readable name of a finding.
type FindingKind string

// The kinds of finding.
const (
	SlowHost      FindingKind = "slow-host"
	SlowLink      FindingKind = "slow-link"
	PacketLoss    FindingKind = "packet-loss"
	Congestion    FindingKind = "congestion"
	Unreachable   FindingKind = "unreachable"
	MTU           FindingKind = "mtu"
	LinkErrors    FindingKind = "link-errors"
	Mismatch      FindingKind = "mismatch"
	Corruption    FindingKind = "corruption"
	BelowExpected FindingKind = "below-expected"
	Stall         FindingKind = "stall"
	SharedCore    FindingKind = "shared-core"
	Transport     FindingKind = "transport"
	Skipped       FindingKind = "skipped"
	Unfinished    FindingKind = "incomplete"
	Disturbance   FindingKind = "disturbance"
	Regression    FindingKind = "regression"
	SameLibrary   FindingKind = "same-library"
	Step          FindingKind = "step"
	Unread        FindingKind = "unread"
)

// A Finding is something that the user should know, with what to do about it.
type Finding struct {
	Kind     FindingKind `json:"kind"`
	Severity Severity    `json:"severity"`
	// Hosts are confirmed culprits. The ends of a bad link, and the hosts behind a bad uplink, are Suspects.
	Hosts    []string `json:"hosts"`
	Suspects []string `json:"suspects"`
	Message  string   `json:"message"`
	Evidence []string `json:"evidence,omitempty"`
	Next     string   `json:"next_step,omitempty"`
	// Bytes is the first size past a step.
	Bytes int64 `json:"bytes,omitempty"`
}

// A Fact is a named piece of text.
type Fact struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// A Check is one thing tested, with its outcome.
type Check struct {
	Name    string
	Verdict Verdict
	Detail  string
}

// An OSUCurve is a curve as OSU's counterpart would print it.
type OSUCurve struct {
	Title, Name, Datatype string
	Columns               []string
	Rows                  []OSURow
}

// An OSURow is one size of an OSUCurve. A barrier has no size.
type OSURow struct {
	Bytes   *int64
	Figures []float64
	// Validation is Pass or Fail, or empty where no data was checked.
	Validation string
}

// A Section is one titled part of a report.
type Section struct {
	Title string   `json:"title"`
	Lead  []string `json:"lead,omitempty"`
	Table Table    `json:"-"`
	Heat  *Heatmap `json:"-"`
	// Charts that share a title are drawn as one.
	Charts []Chart  `json:"-"`
	Notes  []string `json:"notes,omitempty"`
	// Figures repeats the numbers in Notes for programs.
	Figures map[string]float64 `json:"figures,omitempty"`
}
