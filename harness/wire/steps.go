package wire

import (
	"bufio"
	"encoding/json"
	"io"

	"commbench/harness/plan"
)

// portionBytes is the most input that is on its way to rank 0 at any time. Hydra does not wait for a rank whose
// input pipe is full, but aborts the job, and that pipe holds 64 KiB.
const portionBytes = 16 << 10

// A Feeder sends steps to rank 0, a line for each, through the launcher's standard input.
// After each portion of that stream it waits until rank 0 says that it has read it.
type Feeder struct {
	launcher io.Writer
	unsent   []byte
	// room is what is left of the present portion.
	room int
}

// NewFeeder makes a feeder that writes to a launcher's standard input.
func NewFeeder(launcher io.Writer) *Feeder { return &Feeder{launcher: launcher, room: portionBytes} }

// Send begins to send a step, once rank 0 has answered the one before. A nil step says that there are no more.
func (f *Feeder) Send(step *plan.Step) {
	text, _ := json.Marshal(step) // plain data
	f.unsent = append(text, '\n')
	f.write()
}

// Drained sends the next portion.
func (f *Feeder) Drained() {
	f.room = portionBytes
	f.write()
}

// write does not wait, since a launcher that no longer reads must not block the supervisor.
// Writes cannot overtake each other, because each follows rank 0's answer to the one before.
func (f *Feeder) write() {
	part := f.unsent[:min(len(f.unsent), f.room)]
	f.unsent = f.unsent[len(part):]
	f.room -= len(part)
	if len(part) > 0 {
		go func() { _, _ = f.launcher.Write(part) }() // the supervisor notices that no answer comes
	}
}

// Steps is rank 0's end of what a Feeder sends.
type Steps struct{ lines *bufio.Reader }

// NewSteps reads steps from an input, and asks for each further portion of it through the answers.
func NewSteps(input io.Reader, answers io.Writer) *Steps {
	return &Steps{bufio.NewReaderSize(&drain{input: input, answers: answers}, portionBytes)}
}

// Next returns the next step. It returns nil at the end, or if the supervisor is gone.
func (s *Steps) Next() (step *plan.Step) {
	line, err := s.lines.ReadBytes('\n')
	if err != nil || json.Unmarshal(line, &step) != nil {
		return nil
	}
	return step
}

// A drain reads an input, and answers each time that it has read a whole portion.
type drain struct {
	input   io.Reader
	answers io.Writer
	// read is how much of the present portion has been read.
	read int
}

func (d *drain) Read(into []byte) (int, error) {
	count, err := d.input.Read(into[:min(len(into), portionBytes-d.read)])
	d.read += count
	if d.read < portionBytes {
		return count, err
	}
	d.read = 0
	return count, Write(d.answers, Message{Drained: true})
}
