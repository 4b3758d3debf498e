package testbed

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"commbench/results/report"
)

// Says checks that each phrase is on standard output or standard error.
func (r *Process) Says(phrases ...string) {
	r.t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(r.Stdout()+r.Stderr(), phrase) {
			r.t.Errorf("the command does not say %q\n%s", phrase, r)
		}
	}
}

// DoesNotSay checks that none of the phrases is on standard output or standard error.
func (r *Process) DoesNotSay(phrases ...string) {
	r.t.Helper()
	for _, phrase := range phrases {
		if strings.Contains(r.Stdout()+r.Stderr(), phrase) {
			r.t.Errorf("the command says %q\n%s", phrase, r)
		}
	}
}

// LeftNoProcess checks that nothing which the command started on this host is still running.
func (r *Process) LeftNoProcess() {
	r.t.Helper()
	if pids := r.Descendants(); pids != nil {
		r.t.Errorf("the processes %v were left behind\n%s", pids, r)
	}
}

// A Row has the cells of one line of CSV, by the names of their columns.
type Row map[string]string

// Number returns a cell as a number. A cell that holds none reads as 0.
func (row Row) Number(column string) float64 {
	value, _ := strconv.ParseFloat(row[column], 64)
	return value
}

// Rows reads standard output as CSV.
func (r *Process) Rows() []Row {
	r.t.Helper()
	lines, err := csv.NewReader(strings.NewReader(r.Stdout())).ReadAll()
	if err != nil || len(lines) == 0 {
		r.t.Fatalf("the output is not CSV: %v\n%s", err, r)
	}
	var rows []Row
	for _, line := range lines[1:] {
		row := Row{}
		for i, column := range lines[0] {
			row[column] = line[i]
		}
		rows = append(rows, row)
	}
	return rows
}

// HasRows checks that the CSV on standard output has exactly these rows, in this order.
// It looks only at the given columns. The columns, and the cells of each row, have commas between them.
func (r *Process) HasRows(columns string, want ...string) {
	r.t.Helper()
	var got []string
	for _, row := range r.Rows() {
		var cells []string
		for column := range strings.SplitSeq(columns, ",") {
			cells = append(cells, row[column])
		}
		got = append(got, strings.Join(cells, ","))
	}
	if !slices.Equal(got, want) {
		r.t.Errorf("the columns %s:\n got %q\nwant %q\n%s", columns, got, want, r)
	}
}

// Findings reads standard output as a report in JSON, and returns its findings.
func (r *Process) Findings() []report.Finding {
	r.t.Helper()
	var parsed report.Report
	if err := json.Unmarshal([]byte(r.Stdout()), &parsed); err != nil {
		r.t.Fatalf("the output is not JSON: %v\n%s", err, r)
	}
	return parsed.Findings
}

// Finds checks that the report in JSON has a finding of that kind.
func (r *Process) Finds(kind report.FindingKind) {
	r.t.Helper()
	if !r.hasFinding(kind) {
		r.t.Errorf("there is no finding of kind %s\n%s", kind, r)
	}
}

// DoesNotFind checks that the report in JSON has no finding of that kind.
func (r *Process) DoesNotFind(kind report.FindingKind) {
	r.t.Helper()
	if r.hasFinding(kind) {
		r.t.Errorf("there is a finding of kind %s\n%s", kind, r)
	}
}

func (r *Process) hasFinding(kind report.FindingKind) bool {
	r.t.Helper()
	return slices.ContainsFunc(r.Findings(), func(finding report.Finding) bool { return finding.Kind == kind })
}

// HasFailures checks that the report in JSON has exactly these findings of severity fail, in alphabetical order.
// Each is written as KIND:CULPRITS, or as KIND:CULPRITS?SUSPECTS if it has suspects. Equal ones count once.
func (r *Process) HasFailures(want ...string) {
	r.t.Helper()
	var got []string
	for _, finding := range r.Findings() {
		if finding.Severity != report.SeverityFail {
			continue
		}
		failure := fmt.Sprintf("%s:%s", finding.Kind, strings.Join(finding.Hosts, ","))
		if len(finding.Suspects) > 0 {
			failure += "?" + strings.Join(finding.Suspects, ",")
		}
		got = append(got, failure)
	}
	slices.Sort(got)
	got = slices.Compact(got)
	if !slices.Equal(got, want) {
		r.t.Errorf("got the failures %v, want %v\n%s", got, want, r)
	}
}

// HasNoFailures checks that the report in JSON has no finding of severity fail.
func (r *Process) HasNoFailures() {
	r.t.Helper()
	r.HasFailures()
}
