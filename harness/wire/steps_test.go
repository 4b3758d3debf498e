package wire

import (
	"io"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"commbench/harness/plan"
)

// A launcherPipe takes each write of a Feeder whole, and lets rank 0 read it.
type launcherPipe struct {
	writes chan []byte
	unread []byte
}

func (p *launcherPipe) Write(data []byte) (int, error) {
	p.writes <- data
	return len(data), nil
}

func (p *launcherPipe) Read(into []byte) (int, error) {
	if len(p.unread) == 0 {
		p.unread = <-p.writes
	}
	if len(p.unread) > portionBytes {
		return 0, io.ErrShortBuffer
	}
	count := copy(into, p.unread)
	p.unread = p.unread[count:]
	return count, nil
}

// answers passes each of rank 0's answers straight to the feeder.
type answers struct{ *Feeder }

func (a answers) Write(line []byte) (int, error) {
	a.Drained()
	return len(line), nil
}

func TestStepsOfAnySizeArriveInPortions(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pipe := &launcherPipe{writes: make(chan []byte)}
		feeder := NewFeeder(pipe)
		steps := NewSteps(pipe, answers{feeder})
		nearAPortion := rapid.IntRange(portionBytes-200, portionBytes)
		anySize := rapid.OneOf(nearAPortion, rapid.IntRange(0, 5*portionBytes))
		for _, size := range rapid.SliceOf(anySize).Draw(t, "sizes") {
			feeder.Send(&plan.Step{Kernel: strings.Repeat("k", size)})
			if step := steps.Next(); step == nil || len(step.Kernel) != size {
				t.Fatalf("a step of %d bytes did not arrive", size)
			}
		}
		feeder.Send(nil)
		if steps.Next() != nil {
			t.Fatal("a step came after the last")
		}
	})
}
