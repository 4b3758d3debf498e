package render

import (
	"bufio"
	"encoding/xml"
	"fmt"
	"strings"

	"commbench/results/report"
)

type junitProblem struct {
	Message string `xml:"message,attr"`
	Detail  string `xml:",chardata"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
	Skipped *junitProblem `xml:"skipped"`
}

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Cases    []junitCase `xml:"testcase"`
	Output   string      `xml:"system-out"`
}

// writeJUnit gives an undecided check as an error, since CI systems take a skipped one for a pass.
func writeJUnit(w *bufio.Writer, r *report.Report, _ int) error {
	var findings strings.Builder
	Findings(&findings, r.Findings, 0)
	suite := junitSuite{Name: "commbench " + r.Title, Skipped: len(r.Untested), Output: findings.String()}
	class := "commbench." + string(r.Kind)
	for _, check := range r.Checks {
		summary, _, _ := strings.Cut(check.Detail, "\n")
		c, problem := junitCase{Name: check.Name, Class: class}, &junitProblem{summary, check.Detail}
		switch check.Verdict {
		case report.Fail:
			c.Failure, suite.Failures = problem, suite.Failures+1
		case report.Incomplete:
			c.Error, suite.Errors = problem, suite.Errors+1
		}
		suite.Cases = append(suite.Cases, c)
	}
	for _, what := range r.Untested {
		suite.Cases = append(suite.Cases, junitCase{Name: what, Class: class, Skipped: &junitProblem{Message: "not tested"}})
	}
	suite.Tests = len(suite.Cases)
	text, err := xml.MarshalIndent(struct {
		XMLName xml.Name   `xml:"testsuites"`
		Suite   junitSuite `xml:"testsuite"`
	}{Suite: suite}, "", "  ")
	fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	return err
}
