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

type junitDocument struct {
	XMLName xml.Name   `xml:"testsuites"`
	Suite   junitSuite `xml:"testsuite"`
}

func writeJUnit(w *bufio.Writer, r *report.Report, _ int) error {
	text, err := xml.MarshalIndent(junitDocument{Suite: junitSuiteOf(r)}, "", "  ")
	if err != nil {
		return err
	}
	fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	return nil
}

// junitSuiteOf gives an undecided check as an error, since CI systems take a skipped one for a pass.
func junitSuiteOf(r *report.Report) junitSuite {
	var findings strings.Builder
	Findings(&findings, r.Findings, 0)
	suite := junitSuite{
		Name:    "commbench " + r.Title,
		Tests:   len(r.Checks) + len(r.Untested),
		Skipped: len(r.Untested),
		Output:  findings.String(),
	}
	class := "commbench." + string(r.Kind)
	for _, check := range r.Checks {
		firstLine, _, _ := strings.Cut(check.Detail, "\n")
		problem := &junitProblem{Message: firstLine, Detail: check.Detail}
		testCase := junitCase{Name: check.Name, Class: class}
		switch check.Verdict {
		case report.Fail:
			testCase.Failure = problem
			suite.Failures++
		case report.Incomplete:
			testCase.Error = problem
			suite.Errors++
		}
		suite.Cases = append(suite.Cases, testCase)
	}
	for _, what := range r.Untested {
		skipped := &junitProblem{Message: "not tested"}
		suite.Cases = append(suite.Cases, junitCase{Name: what, Class: class, Skipped: skipped})
	}
	return suite
}
