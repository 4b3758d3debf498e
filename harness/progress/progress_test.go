package progress

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"commbench/harness/plan"
)

func newLine(width int) (*Line, *strings.Builder) {
	terminal := &strings.Builder{}
	elapsed := func() time.Duration { return 2400 * time.Millisecond }
	return &Line{Terminal: terminal, Width: width, Elapsed: elapsed}, terminal
}

func TestWhatIsDrawn(t *testing.T) {
	var step plan.Step
	step.Kernel = "kernel"
	step.Purpose = "survey"
	step.Bytes = 1024
	step.Planned = 9
	cases := []struct {
		width, launch, done int
		step                plan.Step
		want                string
	}{
		{width: 80, launch: 1, want: "[2s] starting ranks"},
		{width: 80, launch: 2, want: "[2s] launch 2: starting ranks"},
		{width: 80, launch: 1, step: step, done: 2, want: "[2s] survey kernel at 1 KiB, step 3 of 9"},
		{width: 80, launch: 1, step: step, done: 9, want: "[2s] survey kernel at 1 KiB, step 10"},
		{width: 10, launch: 1, want: "[2s] star"},
	}
	for _, c := range cases {
		line, terminal := newLine(c.width)
		line.Show(c.launch, c.step, c.done)
		if got := terminal.String(); got != eraseLine+c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestOtherTextErasesTheLineOnce(t *testing.T) {
	line, terminal := newLine(80)
	line.ManyLaunches = true
	line.Show(1, plan.Step{}, 0)
	fmt.Fprintln(line, "a warning")
	line.Clear()
	want := eraseLine + "[2s] launch 1: starting ranks" + eraseLine + "a warning\n"
	if got := terminal.String(); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAPipeGetsOnlyOtherText(t *testing.T) {
	line, pipe := newLine(0)
	line.Show(1, plan.Step{}, 0)
	fmt.Fprintln(line, "a warning")
	if got := pipe.String(); got != "a warning\n" {
		t.Errorf("got %q, want only the warning", got)
	}
}
