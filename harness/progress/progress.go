// Package progress draws one line on a terminal that says what a run is doing.
package progress

import (
	"fmt"
	"io"
	"slices"
	"time"

	"commbench/harness/plan"
	"commbench/harness/runinfo"
	"commbench/results"
	"commbench/results/words"
)

// eraseLine moves a terminal's cursor to the start of its line, and erases the line.
const eraseLine = "\r\x1b[K"

// A Line is drawn between steps, and never by a timer, so that no thread wakes during a measurement.
type Line struct {
	Terminal io.Writer
	// Width is the terminal's. If it is 0, nothing is drawn.
	Width int
	// ManyLaunches says that more launches are expected, so that the first one is numbered too.
	ManyLaunches bool
	// Suite has the forms that a run of many kernels goes through. They are counted in place of the steps.
	Suite []results.Variant
	// Elapsed returns how long the run has taken so far.
	Elapsed func() time.Duration

	drawn bool
}

// Show draws the step that is about to run, after done steps of that launch.
// A step without a kernel stands for the start of the launch.
func (l *Line) Show(launch int, step plan.Step, done int) {
	if l.Width <= 0 || step.Skip != nil {
		return
	}
	text := describe(step, done)
	if l.Suite != nil && step.Kernel != "" {
		text = l.describeInSuite(step)
	}
	if l.ManyLaunches || launch > 1 {
		text = fmt.Sprintf("launch %d: %s", launch, text)
	}
	text = fmt.Sprintf("[%s] %s", l.Elapsed().Round(time.Second), text)
	// The last column stays free, since some terminals begin a new line when it is written.
	fmt.Fprintf(l.Terminal, "%s%.*s", eraseLine, l.Width-1, text)
	l.drawn = true
}

func describe(step plan.Step, done int) string {
	text := "starting ranks"
	if step.Kernel != "" {
		text = fmt.Sprintf("%s %s at %s, step %d", step.Purpose, step.Kernel, words.Size(step.Bytes).Text(), done+1)
	}
	if done < step.Planned {
		text += fmt.Sprintf(" of %d", step.Planned)
	}
	return text
}

func (l *Line) describeInSuite(step plan.Step) string {
	text := fmt.Sprintf("%s at %s", runinfo.NameForm(step.Variant), words.Size(step.Bytes).Text())
	if step.Purpose != "" {
		return fmt.Sprintf("%s %s", step.Purpose, text)
	}
	return fmt.Sprintf("%d of %d: %s", slices.Index(l.Suite, step.Variant)+1, len(l.Suite), text)
}

// Clear erases the line, if it is drawn.
func (l *Line) Clear() {
	if l.drawn {
		fmt.Fprint(l.Terminal, eraseLine)
	}
	l.drawn = false
}

// Write erases the line and then prints other text, such as a library's own output.
func (l *Line) Write(text []byte) (int, error) {
	l.Clear()
	return l.Terminal.Write(text)
}
