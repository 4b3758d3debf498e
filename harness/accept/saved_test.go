package accept_test

import (
	"testing"

	"commbench/results/importer"
	"commbench/results/report"
)

// The files are made-up acceptances of three hosts, in format 1.
func TestSavedRunsOfFastFabrics(t *testing.T) {
	for name, want := range map[string]struct {
		verdict  report.Verdict
		failures []string
	}{
		// 200G InfiniBand is active, and all bytes went over 25G Ethernet.
		"tcpfallback": {report.Fail, []string{"transport:?node[01-03]"}},
		// One RoCE interface has many errors, and another a smaller MTU. The file does not tie them to their ports.
		"roce":    {report.Fail, []string{"mismatch:node03"}},
		"rocemtu": {report.Pass, nil},
		// One host has three active rails, and the others have four.
		"raildown": {report.Fail, []string{"mismatch:node02"}},
		// No counter shows the bytes.
		"cxi": {report.Incomplete, nil},
		// 200G ports carry 20 Gbit/s, with one rank on each host.
		"onerank": {report.Incomplete, nil},
		// One host has 100G as two lanes of HDR, and the others as four of EDR.
		"hdr100": {report.Pass, nil},
		// There is one symbol error in the whole run.
		"sym1": {report.Pass, nil},
	} {
		t.Run(name, func(t *testing.T) {
			run, err := importer.Open("testdata/" + name + ".jsonl")
			if err != nil {
				t.Fatal(err)
			}
			expect(t, reportOf(run), want.verdict, want.failures...)
		})
	}
}
